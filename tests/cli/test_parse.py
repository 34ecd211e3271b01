"""spoonbot parse."""

import json

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.parse import parse
from tests.mail.samples import mail

LETTER = mail('I vote FOR 61.\n\nI propose "Lamps": { Repeal rule 5-2. }\n\nI endorse Quill.\n')


def run(*arguments, stdin=None):
    app = typer.Typer()
    app.command()(parse)
    return CliRunner().invoke(app, list(arguments), input=stdin, catch_exceptions=False)


def test_json_has_the_actions_in_order_and_what_is_unclear(tmp_path):
    (tmp_path / "letter.eml").write_bytes(LETTER)
    result = run(str(tmp_path / "letter.eml"), "--kind", "nomic", "--json")
    printed = json.loads(result.stdout)
    (vote, proposal), (unclear,) = printed["actions"], printed["unclear"]
    assert result.exit_code == 0
    assert vote == {"kind": "vote", "proposal": "61", "vote": "for", "line": 1}
    assert (proposal["kind"], proposal["title"]) == ("propose", "Lamps")
    assert [(each["kind"], each["rule"]) for each in proposal["changes"]] == [("repeal", "5-2")]
    assert (unclear["line"], unclear["text"]) == (5, "I endorse Quill.")
    assert "I vote FOR" in unclear["why"]


def test_orders_come_with_the_maps_ids_from_plain_text_on_standard_input():
    result = run("-", "--kind", "dipnomicy", "--json", stdin="North Sea C London--Norway\n")
    assert json.loads(result.stdout)["actions"] == [
        {"kind": "order", "order": "convoy", "at": "nth", "from": "lon", "to": "nwy", "line": 1}
    ]


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        (LETTER, "line 1: vote (proposal 61; vote for)"),
        (LETTER, "line 5: unclear: I endorse Quill."),
        (mail("Lovely weather."), "No actions."),
        (mail("{" * 100), "refused:"),
    ],
    ids=["action", "unclear", "conversation", "refused"],
)
def test_text_for_people(raw, shown):
    result = run("-", "--kind", "nomic", stdin=raw)
    assert (result.exit_code, shown in result.stdout) == (0, True)


def test_a_missing_file_is_named(tmp_path):
    result = run(str(tmp_path / "lost.eml"), "--kind", "nomic")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "lost.eml" in result.stderr


def test_explain_gives_each_sentence_its_outcome_and_rule():
    text = "Hi all,\n\nI buy a Hat. I vote FOR 61.\nQuill joked, I forfeit.\n"
    printed = json.loads(run("-", "--kind", "nomic", "--json", "--explain", stdin=text).stdout)
    assert printed["noted"] == [{"line": 3, "text": "I buy a Hat."}]
    assert [each["suggestion"] for each in printed["unclear"]] == ["I forfeit."]
    assert [tuple(each.values()) for each in printed["sentences"]] == [
        (1, "Hi all,", "chat", "courtesy"),
        (3, "I buy a Hat.", "noted", "deed"),
        (3, "I vote FOR 61.", "acted", "plain"),
        (4, "Quill joked, I forfeit.", "asked", "reported"),
    ]
    assert "asked (reported)" in run("-", "--kind", "nomic", "--explain", stdin=text).stdout


def test_an_order_off_the_map_is_asked_about_with_any_best_reading():
    text = "A Ruh - Holand\nA Par - Atlantis\n"
    printed = json.loads(run("-", "--kind", "dipnomicy", "--json", "--explain", stdin=text).stdout)
    assert [each.get("suggestion") for each in printed["unclear"]] == ["A Ruh - Holland.", None]
    assert [each["outcome"] for each in printed["sentences"]] == ["asked", "asked"]
