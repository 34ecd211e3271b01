# Needs only Python 3.11 or later. To choose one: make test PYTHON=python3.13
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --use-pep517 -c constraints.txt

# The test through a real Mailman runs in CI, and with: make test MAILMAN=1
MAILMAN_VENV ?= .venv-mailman
export MAILMAN MAILMAN_VENV
MAILMAN_IF_WANTED := $(if $(MAILMAN)$(filter true True TRUE,$(CI)),$(MAILMAN_VENV)/.installed)

# So does the site's accessibility check, which needs npm: make test AXE=1
AXE_DIR ?= .axe
export AXE_DIR
AXE_IF_WANTED := $(if $(AXE)$(filter true True TRUE,$(CI)),$(AXE_DIR)/node_modules/axe-core)

.PHONY: demo test lint bench installs versions

demo: $(VENV)/.installed
	$(BIN)/spoonbot demo $(ARGS)

test: $(VENV)/.installed-dev $(MAILMAN_IF_WANTED) $(AXE_IF_WANTED)
	$(BIN)/python -m pytest -n 2 --dist loadgroup $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict bot
	$(BIN)/lint-imports

bench: $(VENV)/.installed-dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

versions: $(BIN)/pip
	sh .ci/versions $(BIN)/python

installs: $(VENV)/.installed-dev
	sh .ci/installs $(BIN)/python

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing spoonbot into $(VENV), which happens only once."
	@$(INSTALL) -e .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e '.[dev,postgres]'
	@touch $(VENV)/.installed $@

$(MAILMAN_VENV)/.installed: .ci/mailman.txt | $(BIN)/pip
	$(BIN)/python -m venv $(MAILMAN_VENV)
	$(MAILMAN_VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

$(AXE_DIR)/node_modules/axe-core:
	npm install --silent --no-save --no-audit --ignore-scripts --prefix $(AXE_DIR) axe-core@4.14.1

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "spoonbot needs Python 3.11 or later. Name one, as in: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
