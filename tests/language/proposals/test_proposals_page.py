"""Every example in the tables of instructions and conditions in docs/proposals.md is understood."""

import re
from pathlib import Path

import pytest

from bot.language.proposals.body import read_body

PAGE = (Path(__file__).parents[3] / "docs" / "proposals.md").read_text(encoding="utf-8")
SECTIONS = [part for part in PAGE.split("\n## ") if part.startswith(("Instructions", "Conditions"))]
ROWS = re.findall(r"^\|.*", "\n".join(SECTIONS), re.M)


@pytest.mark.parametrize("example", re.findall("`(.*?)`", "\n".join(ROWS)))
def test_example(example):
    body = read_body(example, enclosed=True)
    assert body.changes and body.changes == body.recognised
