"""The guide to moving in is followed, from its ruleset to its first result."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from bot.language.rulesets import read_ruleset
from tests.docs.test_docs import ROOT, play
from tests.shared import shared
from tests.table import LIST, Table, flat

PAGE = (ROOT / "docs" / "moving-in.md").read_text(encoding="utf-8")


def example(kind):
    return re.search(rf"^```{kind}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)[1]


def test_init_says_what_the_guide_shows(tmp_path):
    (tmp_path / "rules.md").write_text(example("markdown"))
    _, *arguments = shlex.split(example("sh").replace("\\\n", ""))
    done = subprocess.run(
        [sys.executable, "-m", "bot", *arguments],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    for line in example("text").splitlines():
        assert line in flat(done.stdout + done.stderr)


@pytest.mark.parametrize("published", [None, "rulesets/b-nomic-2008-08-27.md"])
def test_from_the_ruleset_to_the_first_result(tmp_path, published):
    rules = shared(published).read_text(encoding="utf-8") if published else example("markdown")
    # The guide's proposal needs these words in the rule that it amends.
    rules = re.sub("(Rule 4E7: Game.*\n)", r"\1\nEach has one lamp.\n", rules)
    with Table(tmp_path, "nomic", rulebook=read_ruleset(rules.encode())[0]) as table:
        assert play("moving-in.md", {"nomic": table}) == PAGE.count("```mail")
        assert list(table.view.players) == ["Wren", "Moth", "Quill"]
        assert any("480" in mail and "More light" in mail for mail in table.sent.to(LIST, "allot"))
        assert table.status(480) == "adopted"
        assert "two lamps" in table.text("4E7")
