"""amendments.json, which is made up and model-labelled, played by mail."""

import json
from pathlib import Path

import pytest

from tests.benchmarks.amendments import replay

FILE = json.loads((Path(__file__).parent / "amendments.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", FILE["cases"], ids=lambda case: case["class"])
def test_the_rules_come_out_as_a_rulekeeper_would_write_them(case):
    outcome, receipt, differences = replay(case | {"before": FILE["before"]})
    assert (outcome, differences) == ("exact", []), receipt
    assert ("cannot carry out" in receipt) == ("note" in case)
