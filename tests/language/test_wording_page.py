"""Every example in docs/wording.md is read as the action in its row."""

import re
from pathlib import Path

import pytest

from tests.language.notation import read

PAGE = (Path(__file__).parents[2] / "docs" / "wording.md").read_text(encoding="utf-8")
EXAMPLES = [
    (section.partition("\n")[0], name.replace(" ", ""), example)
    for section in PAGE.split("\n## ")[1:]
    for name, cell in re.findall(r"^\| ([a-z ]+) \| (.*) \|$", section, re.M)
    for example in re.findall("`(.*?)`", cell)
]


@pytest.mark.parametrize(("section", "name", "example"), EXAMPLES)
def test_example(section, name, example):
    if section == "Inside a proposal":
        found = read(f"I propose: {{ {example} }}").understood[0].action.draft.changes
    else:
        reading = read(example, "nomic" if section == "Players" else "dipnomicy")
        found = [item.action for item in reading.understood]
    assert {type(item).__name__.lower() for item in found} == {name}
