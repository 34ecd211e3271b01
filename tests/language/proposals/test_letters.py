"""Whole letters that submit a proposal. letters.json is made up and model-labelled."""

import json
from pathlib import Path

import pytest

from bot.service.admin.parsing import parse_message
from tests.language.notation import read

CASES = json.loads((Path(__file__).parent / "letters.json").read_text(encoding="utf-8"))


def cut_to(found, wanted):
    """Without the keys that the case does not mention."""
    if isinstance(wanted, dict):
        return {key: cut_to(found.get(key), value) for key, value in wanted.items()}
    if isinstance(wanted, list) and len(found) == len(wanted):
        return list(map(cut_to, found, wanted))
    return found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["class"])
def test_letter(case):
    actions = parse_message(case["body"].encode(), "nomic", explain=False)["actions"]
    assert cut_to(actions, case["want"]) == case["want"]


@pytest.mark.parametrize(
    "text",
    [
        'I propose "Tides" (AI=2):\n{\nRepeal rule 3.\n}',
        'I propose "Tides (AI=2)":\n{\nRepeal rule 3.\n}',
        'Proposal "Tides" (AI=2)\n{\nRepeal rule 3.\n}',
        "Proposal: Tides (AI=2)\n\nRepeal rule 3.",
        "I submit this proposal, Tides (AI=2):\n{\nRepeal rule 3.\n}",
        "I propose:\n{\nTides (AI=2)\n\nRepeal rule 3.\n}",
        "I propose:\n{\n__Tides__ (AI=2)\n\nRepeal rule 3.\n}",
        "I propose:\n{\nProposal: Tides (AI=2)\n\nRepeal rule 3.\n}",
    ],
)
def test_an_adoption_index_beside_the_title(text):
    (item,) = read(text).understood
    draft = item.action.draft
    assert (draft.title, draft.headers) == ("Tides", (("Adoption index", "2"),))
    assert [change.kind for change in draft.changes] == ["repeal"]
