"""The guides' examples are played, in order, in real games."""

import re
import runpy
from collections import Counter
from pathlib import Path

import pytest

from tests.table import LIST, REFEREE, Table

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
HEADING = re.compile(r"Turn|(BEGIN|END) TRANSACTION")
# An example, or a comment with a step that the reader need not see.
STEP = re.compile(
    r"^```(?P<info>[^\n]*)\n(?P<text>.*?)^```"
    r"|^<!-- (?P<aside>\w+ \w+)(?:: (?P<said>.*?))? -->",
    re.MULTILINE | re.DOTALL,
)


def play(page, tables):
    examples = 0
    for step in STEP.finditer((ROOT / "docs" / page).read_text()):
        if not (step["aside"] or step["info"].startswith("mail ")):
            continue
        kind, who, *how = (step["aside"] or step["info"].removeprefix("mail ")).split()
        table, text = tables[kind], step["said"] or step["text"]
        who = {"referee": REFEREE, **getattr(table.view, "holders", {})}.get(who, who)
        examples += bool(step["text"])
        if who == "deadline":
            table.deadline()
        elif how == ["unclear"]:
            assert "UNCLEAR (" in table.post(who, text).receipt(who)
        else:
            sent = table.mail(who, text) if how == ["private"] else table.do(who, text)
            receipt = "".join(mail.text for mail in sent.to(who, "Re: "))
            assert not re.search(r"(?m)^(REFUSED|UNCLEAR|HELD) |ILLEGAL", receipt), receipt
            assert step["aside"] or "cannot carry out" not in receipt, receipt
            if not any(mark in text for mark in ("{", ">", "Endpress")):
                lines = [line for line in text.splitlines() if not HEADING.match(line)]
                assert len(re.findall(r"(?m)^(DONE|ASKED) ", receipt)) >= len(lines), receipt
    return examples


@pytest.fixture
def tables(tmp_path):
    with Table(tmp_path / "n", "nomic") as nomic, Table(tmp_path / "d", "dipnomicy") as dipnomicy:
        yield {"nomic": nomic, "dipnomicy": dipnomicy}


def test_the_players_guide(tables):
    tables["nomic"].do("Quill", "I join as Quill.")
    tables["dipnomicy"].start()
    assert play("players.md", tables) == (ROOT / "docs/players.md").read_text().count("```") // 2
    assert [p["status"] for p in tables["nomic"].shown["proposals"]] == ["adopted", "adopted"]
    assert tables["nomic"].text("1-4").endswith("Lamps are lit at dusk.")
    assert tables["dipnomicy"].unit("eng") == "France"


def test_the_guide_to_voting(tables):
    nomic = tables["nomic"]
    nomic.join(3)
    assert play("voting.md", tables) == (ROOT / "docs/voting.md").read_text().count("```") // 2
    assert nomic.view.proposals[2].tally.votes == {"Quill": "for", "Tansy": "for"}
    assert nomic.state.law.rulebook.rules["2-3"].power == "2"
    assert nomic.state.setting("election_method") == "instant_runoff"
    assert nomic.state.posts["Registrar"].holder == "Tansy"


def test_the_guide_to_people(tables):
    nomic, dipnomicy = tables["nomic"], tables["dipnomicy"]
    nomic.join(3)
    dipnomicy.start()
    assert play("people.md", tables) == (ROOT / "docs/people.md").read_text().count("```") // 2
    assert nomic.view.balances["coins"] == {"Moth": 2, "Quill": 13, "Hawthorn": 15}
    assert nomic.view.proposals[1].coauthors == ("Quill", "Hawthorn")
    assert nomic.state.judgments[1].former_judges == ("Quill", "Hawthorn")
    assert dipnomicy.sent.to(LIST, "Deputy Robin has moved the deadline")
    dipnomicy.deadline()
    assert dipnomicy.unit("bur") == "France"


def test_the_referees_guide(tables):
    tables["nomic"].join(2)
    tables["dipnomicy"].join(7)
    assert play("referees.md", tables) > 10
    assert tables["dipnomicy"].unit("nth") == "France"
    assert tables["nomic"].view.balances["gold"] == {"Moth": 10, "Quill": 5}


def test_the_guide_to_press(tables):
    game = tables["dipnomicy"]
    game.start()
    assert play("press.md", tables) == 2
    assert len([mail for mail in game.sent if "(press " in mail.subject]) == 3


def test_the_guide_to_review(tables):
    game = tables["dipnomicy"]
    game.start()
    assert play("review.md", tables) == 4
    assert [game.unit(place) for place in ("tus", "pie", "gas")] == [None, "France", "France"]


def test_the_settings_page_is_current():
    script = runpy.run_path(str(ROOT / "scripts/write_settings_doc.py"))
    assert script["text"]() == script["DOC"].read_text(), "run scripts/write_settings_doc.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_architecture_names_only_files_and_classes_that_exist():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    source = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "bot").rglob("*.py"))
    for path in re.findall(r"`(\w+/[\w/.]*)`", page):
        folders = (ROOT, ROOT / "bot", ROOT / "bot" / "mail", ROOT / "bot" / "language")
        assert any((folder / path).exists() for folder in folders), path
    for name in re.findall(r"`([A-Z][a-z]+(?:[A-Z][a-z]+)*)`", page):
        assert re.search(rf"^class {name}\b", source, re.MULTILINE), name


def test_no_two_classes_have_one_name():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "bot").rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class (\w+)", source))
    assert [name for name, count in names.items() if count > 1] == []
