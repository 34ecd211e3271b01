"""spoonbot adjudicate."""

import json
import re
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.adjudicate import adjudicate

MANUAL = (Path(__file__).parents[2] / "docs" / "maps.md").read_text(encoding="utf-8")
CASES, PRINTED = map(json.loads, re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL))
PARIS = {"power": "France", "type": "army", "at": "par"}


@pytest.fixture
def run(tmp_path):
    def run(cases, *options):
        file = tmp_path / "cases.json"
        if cases is not None:
            file.write_text(cases if isinstance(cases, str) else json.dumps(cases), "utf-8-sig")
        app = typer.Typer()
        app.command()(adjudicate)
        result = CliRunner().invoke(app, [str(file), *options], catch_exceptions=False)
        return (
            result.exit_code,
            [json.loads(line) for line in result.stdout.splitlines()],
            result.stderr,
        )

    return run


def test_the_manuals_example(run):
    assert run(CASES, "--rules", "dipnomicy") == (0, [PRINTED], "")


def test_rules_and_single_mechanics(run):
    orders = [{"power": "France", "text": text} for text in ("A Par - Bur", "A Bur - Par")]
    swap = [{"units": [PARIS, PARIS | {"at": "bur"}], "orders": orders}]
    for options, swapped in (
        ([], True),
        (["--rules", "classic"], False),
        (["--set", "no_swapping=on"], False),
    ):
        assert run(swap, *options)[1][0]["results"][0]["succeeded"] is swapped


def test_every_order_has_a_result(run):
    texts = ["A Par - Pic", "A Par - Bur", "A Mun H", "A Par - Bru", "hello", "A Par sings"]
    orders = [{"power": "France", "text": text} for text in texts]
    code, (line,), _ = run([{"units": [PARIS], "orders": orders}])
    assert (code, line["units"]) == (0, [PARIS | {"at": "bur"}])
    assert [each["order"] for each in line["results"]] == texts
    assert [each["order"] for each in line["results"] if not each["why"]] == ["A Par - Bur"]


def test_retreats_and_adjustments(run):
    orders = [{"power": "France", "text": "A Par - Gas"}]
    retreat = {"phase": "retreat", "units": [], "dislodged": [PARIS], "orders": orders}
    build = {"phase": "adjustment", "units": [], "centres": {"par": "France"}}
    build["orders"] = [{"power": "France", "text": "Build A Par"}] * 2
    _, lines, _ = run([retreat, build], "--rules", "classic")
    assert [line["units"] for line in lines] == [[PARIS | {"at": "gas"}], [PARIS]]
    assert [each["succeeded"] for each in lines[1]["results"]] == [True, False]


@pytest.mark.parametrize(
    ("case", "answer"),
    [
        (3, "must be an object"),
        ({}, 'no "units"'),
        ({"units": "par"}, "list of objects"),
        ({"units": [PARIS], "orders": [{"text": 3}]}, "list of objects"),
        ({"units": [PARIS], "phase": []}, '"phase" must be'),
        ({"units": [PARIS], "centres": ["par"]}, '"centres" must be'),
        ({"units": [PARIS, PARIS]}, "more than one unit"),
        ({"units": [PARIS | {"at": "xyz"}]}, "no territory"),
        ({"units": [PARIS | {"at": "nth"}]}, "No army can stand"),
        ({"units": [PARIS | {"type": "tank"}]}, '"army" or "navy"'),
        ({"units": [PARIS | {"power": "Spain"}]}, "no country"),
    ],
)
def test_a_bad_case_is_named_and_the_rest_are_resolved(run, case, answer):
    code, lines, errors = run([case, *CASES])
    assert (code, lines) == (1, [PRINTED])
    assert errors.startswith("Case 1") and answer in errors


@pytest.mark.parametrize(
    ("cases", "options", "code", "answer"),
    [
        (None, [], 2, "Cannot read"),
        ("[{", [], 1, "not valid JSON"),
        ("3", [], 1, "array of cases"),
        ([], ["--rules", "chess"], 2, "chess"),
        ([], ["--map", "mars"], 2, "no map called"),
        ([], ["--set", "magic=on"], 2, "no mechanic"),
        ([], ["--set", "support=maybe"], 2, "on or off"),
    ],
)
def test_bad_usage(run, cases, options, code, answer):
    exit_code, lines, errors = run(cases, *options)
    assert (exit_code, lines) == (code, [])
    assert answer in errors
