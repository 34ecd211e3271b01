"""Repeated requests, spam and responders."""

from email import message_from_bytes, policy
from email.message import EmailMessage

import pytest

from bot.service.incoming.requests import MOST_QUESTIONS
from bot.service.incoming.responders import REPLIES_TO_SAME_WORDS
from tests.table import BOT, REFEREE, Mail


@pytest.fixture
def game(dip):
    return dip


def with_pdf(game, who, text, subject="hello"):
    message = message_from_bytes(game.letter(who, text, subject=subject), policy=policy.default)
    message.add_attachment(b"%PDF-1.4", "application", "pdf", filename="terms.pdf")
    return bytes(message)


def test_a_repeated_request_is_answered_once(game):
    receipt = game.mail("Moth", "picture\n" * 40).receipt("Moth")
    assert len(list(receipt.message.iter_attachments())) == 1
    assert "more than once" in receipt
    assert len(game.mail("Moth", "new key\n" * 400).to("Moth", "key")) == 1


def test_a_letter_may_ask_only_so_many_questions(game):
    asked = "\n".join(f"{what} {n}" for what in ("rule", "history of rule") for n in range(1, 25))
    text = "".join(mail.text for mail in game.mail("Moth", asked).to("Moth"))
    assert text.count("ASKED ") == MOST_QUESTIONS and "Send the rest" in " ".join(text.split())


def test_a_picture_is_for_players(game):
    receipt = game.mail("stranger@example.org", "picture").one("stranger@example.org")
    assert "REFUSED" in receipt and not list(receipt.message.iter_attachments())


def test_spam_with_an_attachment_gets_no_reply(game):
    for text in ("", "Invoice attached."):
        assert game.deliver(with_pdf(game, "spam@example.org", text, "Cheap pills")) == []
    assert "terms.pdf" in game.deliver(with_pdf(game, "Moth", "")).one("Moth")


def test_alerts_about_spam_are_summed_up(game):
    before = len(game.engine.unsent())

    def spam(number):
        message = EmailMessage()
        message["From"], message["To"] = "a@example.org, b@example.org", BOT
        message["Message-ID"] = f"<offer{number}@example.org>"
        message.set_content(f"Offer {number}")
        return bytes(message)

    game.engine.deliver(map(spam, range(299)), game.now, False)
    game.engine.deliver([spam(299)], game.now, False)
    first, summary = (Mail(row.recipient, row.raw) for row in game.engine.unsent()[before:])
    assert first.to == summary.to == REFEREE
    assert "more times" not in first and "299 more times" in summary


@pytest.mark.parametrize(
    "text", ["", "I am away, ticket {n}.", "Ticket {n} is open.\nhelp", "A Xyzzy - Qwerty"]
)
def test_a_players_responder_is_answered_a_few_times(game, text):
    rounds = [game.deliver(with_pdf(game, "Moth", text.format(n=71000 + n))) for n in range(12)]
    assert sum(len(sent.to("Moth")) for sent in rounds) == REPLIES_TO_SAME_WORDS
    unit = next(u for u in game.state.position.units if u.power in game.state.countries("Moth"))
    assert "DONE" in game.mail("Moth", f"{unit.at} holds").receipt("Moth")


def test_a_help_desk_whose_address_changes_is_answered_a_few_times(game):
    rounds = [
        game.mail(f"t{n}@example.org", f"Ticket {n}.\nhelp", trusted=False) for n in range(12)
    ]
    assert sum(map(len, rounds)) == REPLIES_TO_SAME_WORDS
    assert game.mail("t1@example.org", "I join as Desk.", trusted=False).one("t1@example.org")


def test_a_player_may_ask_the_same_question_again(game):
    assert all(game.mail("Moth", "status").to("Moth") for _ in range(REPLIES_TO_SAME_WORDS + 2))
