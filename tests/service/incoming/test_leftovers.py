"""What a letter says beyond its actions reaches the referee."""

import re
import zipfile

import pytest

from bot.service.admin.export_import import export_private, export_public, replayed
from bot.service.incoming.leftovers import PASSED_AT_ONCE
from bot.service.incoming.responders import REPLIES_TO_REPLIES
from bot.service.loop.engine import Engine
from bot.service.outgoing.digest import LETTERS_FROM_STRANGERS, LETTERS_PER_PLAYER
from tests.released.samples import RELEASE
from tests.service.incoming.test_policy import SECOND_GAME
from tests.table import LIST, REFEREE, Table

HOLIDAY = "I'm on holiday, can the deadline be put off?"


def marks(mail):
    return re.findall(r"(?m)^([A-Z ]+) \((?:line \d+|subject)\)$", mail.text)


def test_a_deed_is_noted_in_its_place_and_reaches_the_referee_once(nomic):
    sent = nomic.post("Moth", "I buy a Hat. I stand for Oracle. I object.\nWhat a fine day.")
    assert marks(sent.receipt("Moth")) == ["NOTED", "DONE", "NOTED"]
    assert not sent.to(REFEREE)
    nomic.post("Quill", "I become inactive.")
    digest = nomic.wait(hours=23).one(REFEREE, "Digest")
    assert all(deed in digest for deed in ("I buy a Hat.", "I object.", "I become inactive."))
    assert "Oracle" not in digest and "fine day" not in digest
    assert not nomic.wait(days=2).to(REFEREE)


def test_the_digest_survives_a_restart_and_an_export_and_is_not_public(nomic):
    nomic.post("Moth", "I buy a Hat.")
    nomic.rule("Stop the clock.")
    nomic.engine.close()
    nomic.engine = Engine(nomic.config)
    assert replayed(export_private(nomic.engine, "Lamp")).digest.excerpts[0].sender == "Moth"
    assert "Hat" not in export_public(nomic.engine, "Lamp").model_dump_json()
    assert "I buy a Hat." in nomic.wait(days=1).one(REFEREE, "Digest")


def test_nobody_can_flood_the_digest_or_crowd_a_player_out(nomic):
    replies = [nomic.post(f"spam{n}@example.org", "I buy a Hat.") for n in range(20)]
    assert sum(map(bool, replies)) == LETTERS_FROM_STRANGERS
    for number in range(LETTERS_PER_PLAYER + 2):
        sent = nomic.post("Quill", f"I buy {number + 2} Kites.")
    assert "has no room" in sent.receipt("Quill")
    nomic.post("Moth", "I buy a Lamp.")
    digest = nomic.wait(days=1).one(REFEREE, "Digest")
    assert digest.text.count("not a player") == LETTERS_FROM_STRANGERS
    assert "I buy a Lamp." in digest and "no room for 2 more from Quill" in digest


@pytest.mark.parametrize("game", ["nomic", "dip"])
def test_private_words_are_passed_on_but_not_greetings_or_the_key(game, request):
    table = request.getfixturevalue(game)
    table.mail("Moth", "new key")
    key = table.key("Moth")
    sent = table.mail("Moth", f"Hello,\n\n{HOLIDAY}\nIs {key} my key?\n\nThanks!", trusted=False)
    assert marks(sent.receipt("Moth")) == ["PASSED ON"]
    copy = sent.one(REFEREE, "Passed on from Moth")
    assert HOLIDAY in copy and "my key?" in copy
    assert key not in copy and "Hello" not in copy and "Nothing proves" not in copy
    assert not sent.to(LIST)
    assert table.mail("Moth", "Thanks!") == []


def test_a_confirmation_code_is_not_passed_on(dip):
    code = re.search(r"c7\w+", dip.mail("Moth", "I forfeit.", trusted=False)[0].text)[0]
    copy = dip.mail("Moth", f"What is {code} for?").one(REFEREE)
    assert "What is ... for?" in copy


def test_a_strangers_private_words_go_nowhere(dip):
    assert dip.mail("spam@example.org", "I sell watches. Buy one today.") == []
    assert not dip.wait(days=1).to(REFEREE)


def test_a_newcomers_words_are_passed_on_once_they_have_confirmed(dip):
    held = dip.mail("Zinnia", "I join as Zinnia.\nHow long is the wait?", trusted=False)
    assert not held.to(REFEREE)
    sent = dip.mail("Zinnia", "confirm", reply_to=held.receipt("Zinnia"), trusted=False)
    assert "How long is the wait?" in sent.one(REFEREE, "Passed on")


def test_unproved_words_are_marked_and_a_flood_of_them_waits_for_the_digest(dip):
    sent = [dip.mail("Moth", f"Is it day {n} yet?", trusted=False) for n in range(8)]
    copies = [mail for each in sent for mail in each.to(REFEREE)]
    assert len(copies) == PASSED_AT_ONCE[False] and "Nothing proves" in copies[0]
    assert "within a day" in sent[-1].receipt("Moth")
    assert dip.mail("Moth", HOLIDAY).one(REFEREE)
    assert "Is it day 7 yet?" in dip.wait(days=1).one(REFEREE, "Digest")


@pytest.mark.parametrize("who", ["Moth", REFEREE])
def test_a_responder_is_not_answered_for_ever(dip, who):
    last, receipts = dip.mail(who, "status").receipt(who), []
    while answers := dip.mail(who, f"Ticket {len(receipts)} is open.", reply_to=last).to(who):
        last = answers[0]
        receipts.append(last)
        assert len(receipts) <= REPLIES_TO_REPLIES
    assert "talking to a machine" in receipts[-1]
    assert marks(dip.mail(who, "status", reply_to=last).receipt(who)) == ["ASKED"]


def test_words_from_a_player_of_two_games_need_the_games_name(tmp_path):
    with Table(tmp_path, "dipnomicy", more=lambda text: text + SECOND_GAME) as table:
        table.do("Moth", "Game: Lamp\nI join as Moth.")
        assert HOLIDAY in table.mail("Moth", HOLIDAY).one(REFEREE)
        table.do("Moth", "Game: Wick\nI join as Moth.")
        asked = [table.mail("Moth", HOLIDAY) for _ in range(REPLIES_TO_REPLIES + 1)]
        assert "which game" in asked[0].one("Moth") and asked[-1] == []
        assert HOLIDAY in table.mail("Moth", f"Game: Wick\n{HOLIDAY}").one("other@example.org")


def test_the_copy_and_the_sheet_have_the_whole_submission(dip):
    france = dip.player("France")
    rest = ["I nuke London.", "P5 sure", "A Mun - Ruh", "Spies are " + "very " * 200 + "sly."]
    sent = dip.mail(france, "\n".join(["Turn 1", "A Par - Bur", *rest]))
    assert marks(sent.receipt(france)) == ["DONE", "PASSED ON", "UNCLEAR", "REFUSED", "PASSED ON"]
    closing = dip.deadline()
    for mail in (sent.one(REFEREE), closing.one(REFEREE, "sheet")):
        assert all(words in mail for words in ("A Par - Bur", *rest)), mail
    assert not any("nuke" in mail for mail in dip.sent if mail.to not in (REFEREE, sent[0].to))
    assert "nuke" not in dip.deadline().one(REFEREE, "sheet")


def test_a_player_who_wrote_is_not_removed_and_the_report_does_not_show_it(dip):
    dip.rule("Change the setting absentees to remove.")
    wrote = {"France": HOLIDAY, "Italy": "All units hold.", "Russia": "A Mos - Xyzzy"}
    wrote["Turkey"] = "Proposal: " + "{" * 200
    for power, text in wrote.items():
        dip.mail(dip.player(power), text)
    report = dip.deadline().one(LIST)
    assert set(dip.view.holders) == set(wrote)
    assert "France, Germany, Russia and Turkey sent no orders" in report
    dip.order(Italy="A Rom H")
    dip.deadline()
    assert set(dip.view.holders) == {"Italy"}


def test_every_line_of_the_referees_is_answered(dip):
    sent = dip.mail(REFEREE, "Dear bot,\n\nPause.\nThe weather is foul.\nResume.\nThanks!")
    assert marks(sent.receipt(REFEREE)) == ["DONE", "UNCLEAR", "DONE"]
    assert "not read as a command" in dip.mail(REFEREE, "Brest is closed.").receipt(REFEREE)
    assert dip.post(REFEREE, "The weather is foul.") == []


def test_an_operators_older_receipt_still_shows_a_noted_line(tmp_path):
    zipfile.ZipFile(RELEASE / "templates.zip").extractall(tmp_path / "old")
    old = next((tmp_path / "old").rglob("receipt.txt")).parents[1]
    with Table(tmp_path, "nomic", more=lambda text: f'templates = "{old}"\n{text}') as table:
        table.join(1)
        receipt = table.post("Moth", "I buy a Hat.").receipt("Moth")
        assert marks(receipt) == ["UNCLEAR"] and "noted for the Administrator" in receipt
        assert "I buy a Hat." in table.wait(days=1).one(REFEREE, "Digest")
