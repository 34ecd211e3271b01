"""Where the grammars, templates, maps and rulesets are, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

GRAMMAR = _ROOT / "grammar"
TEMPLATES = _ROOT / "templates"
MAPS = _ROOT / "maps"
RULESETS = _ROOT / "rulesets"
EXAMPLE_CONFIG = _ROOT / "config.example.toml"
