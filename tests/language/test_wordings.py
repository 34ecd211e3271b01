"""The corpus in wordings/, which is made up and model-labelled."""

from pathlib import Path

import pytest

from tests.language.notation import cases, outcome, read

WORDINGS = Path(__file__).parent / "wordings"
LETTERS = [
    (path.stem.split("-")[0], text, expected)
    for path in sorted(WORDINGS.glob("*.txt"))
    if path.stem != "changes"
    for text, expected in cases(path)
]
CHANGES = list(cases(WORDINGS / "changes.txt"))


@pytest.mark.parametrize(("kind", "text", "expected"), LETTERS)
def test_letter(kind, text, expected):
    assert outcome(read(text, kind)) == expected


@pytest.mark.parametrize(("text", "expected"), CHANGES)
def test_change(text, expected):
    assert outcome(read(f"I propose: {{{{\n{text}\n}}}}")) == f"Propose(-, {expected})"
