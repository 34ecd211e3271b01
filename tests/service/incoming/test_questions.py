"""A question shows its best reading, and "yes" files it."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.game.actions import Forfeit, Stand
from bot.game.dipnomicy.submitting.submissions import submission_of
from bot.game.notes import Refusal
from bot.game.records import Hold
from bot.language.reading import Reading, Understood
from bot.service.incoming.held_mail import as_held
from tests.service.incoming.test_leftovers import marks
from tests.table import REFEREE, START

SLIP = "Turn 1\nA Par - Picardi"


def moves(table, power="France"):
    orders = submission_of(table.state, table.player(power)).orders
    return {filed.order.at: filed.order.to for filed, _ in orders}


def asked(table, text=SLIP, **letter):
    france = table.player("France")
    return table.mail(france, text, **letter).receipt(france)


def answer(table, receipt, text="yes", **letter):
    text = f"{text}\n\n{receipt.quoted()}"
    return table.mail(receipt.to, text, reply_to=receipt, trusted=False, **letter)


def test_yes_files_the_best_reading_once_and_the_referee_gets_it(dip):
    receipt = asked(dip)
    assert 'best reading is: "A Par - Picardy' in receipt and moves(dip) == {}
    sent = answer(dip, receipt)
    assert marks(sent.receipt(receipt.to)) == ["DONE"] and moves(dip) == {"par": "pic"}
    assert "A Par - Pic" in sent.one(REFEREE, "submission")
    assert marks(answer(dip, receipt).receipt(receipt.to)) == ["PASSED ON"]


def test_yes_counts_from_the_first_message_and_overwrites_nothing_newer(dip):
    receipt = asked(dip)
    dip.order(France="A Par - Bur")
    assert marks(answer(dip, receipt).receipt(receipt.to)) == ["REFUSED"]
    assert moves(dip) == {"par": "bur"}


def test_a_question_in_the_last_hour_can_be_answered_after_the_deadline(dip):
    dip.now = dip.view.deadline - timedelta(minutes=5)
    dip.wait(seconds=0)
    receipt = asked(dip)
    dip.wait(minutes=30)
    answer(dip, receipt)
    dip.wait(hours=1)
    assert dip.unit("pic") == "France"


def test_an_answer_after_the_report_goes_to_the_referee(dip):
    receipt = asked(dip)
    dip.deadline()
    sent = answer(dip, receipt)
    assert "only the referee can" in sent.receipt(receipt.to) and moves(dip) == {}
    assert "A Par - Picardy" in sent.one(REFEREE)


def test_yes_is_not_offered_for_a_turn_that_is_over(dip):
    dip.deadline()
    receipt = asked(dip)
    assert 'reply "yes"' not in receipt
    answer(dip, receipt)
    assert moves(dip) == {}


def test_no_files_nothing(dip):
    assert "no" in answer(dip, asked(dip), "no").one(REFEREE)
    assert moves(dip) == {}


def test_a_forger_cannot_answer_but_the_receipts_reader_can(dip):
    receipt = asked(dip, trusted=False)
    guess = [("In-Reply-To", f"<0.{receipt.reference}.c7aaaaaaaaaaaa@example.org>")]
    dip.mail(receipt.to, "yes", trusted=False, headers=guess)
    dip.mail(receipt.to, "yes", trusted=False)
    dip.mail(dip.player("Italy"), "yes", reply_to=receipt)
    assert moves(dip) == {}
    answer(dip, receipt)
    assert moves(dip) == {"par": "pic"}


def test_a_bare_yes_with_the_key_needs_no_thread(dip):
    receipt = asked(dip)
    dip.mail(receipt.to, f"Yes.\n{dip.key(receipt.to)}", trusted=False)
    assert moves(dip) == {"par": "pic"}


def test_yes_does_not_confirm_what_is_held_and_says_so(dip):
    receipt = asked(dip, f"{SLIP}\nA Mar - Spa", trusted=False)
    assert "still held" in answer(dip, receipt).receipt(receipt.to)
    assert moves(dip) == {"par": "pic"}
    answer(dip, receipt, "confirm")
    assert moves(dip) == {"par": "pic", "mar": "spa"}


def test_a_question_about_a_post_is_answered_privately(nomic):
    receipt = nomic.post("Moth", "Quill joked, I stand for Oracle.").receipt("Moth")
    assert nomic.state.candidates("Oracle") == ()
    answer(nomic, receipt)
    assert nomic.state.candidates("Oracle") == ("Moth",)


def test_held_lines_are_found_again_when_the_letter_reads_as_more_actions():
    hold = Hold("M0", None, "grave", START, 1, (0,), ("I forfeit.",))
    stand = Understood(1, "I stand for Oracle.", Stand("Oracle"))
    forfeit = Understood(2, "I forfeit", Forfeit())
    assert as_held(Reading((stand, forfeit)), hold).understood == (forfeit,)
    with pytest.raises(Refusal):
        as_held(Reading((stand, forfeit)), replace(hold, lines=("I resign.",)))
