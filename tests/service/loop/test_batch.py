"""Letters and deadlines, when something raises."""

import logging
from email import message_from_bytes, policy

import pytest

from bot.store.errors import Unavailable
from tests.bots import (
    BALLOT,
    DIPNOMICY,
    RESULTS,
    START,
    day,
    join,
    letter,
    orders,
    post,
    propose,
)

BROKEN = "Subject\n{{ 1 / 0 }}"


def alerts(bot, about):
    mails = [message_from_bytes(mail.raw, policy=policy.default) for mail in bot.unsent("alert")]
    texts = [" ".join(m.get_body(("plain",)).get_content().split()) for m in mails]
    return [text for text in texts if about in text]


def start_dipnomicy(bot):
    start = letter("Referee", f"Game: {DIPNOMICY}\nStart the game.")
    bot.deliver(join("Wren", DIPNOMICY), join("Newt", DIPNOMICY), start)
    return bot


@pytest.fixture
def fussy(bot):
    fussy_about_wren = "{% if 'Wren' in lines[0].text %}{{ {}[lines[0].text].boom }}{% endif %}"
    return bot.override("mail/receipt.txt", f"Receipt\n{fussy_about_wren}")


def test_a_letter_that_raises_is_set_aside_and_the_next_is_handled(fussy, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    with fussy.engine() as engine:
        engine.deliver([join("Moth"), join("Wren"), join("Newt")], START)
        assert list(engine.state().people) == ["Moth", "Newt"]
        assert engine.state() == fussy.state()
    assert fussy.statuses() == ["accepted", "set aside", "accepted"]
    assert [mail.recipient for mail in fussy.unsent("receipt")] == [
        "moth@example.org",
        "newt@example.org",
    ]
    (alert,) = alerts(fussy, "set aside")
    assert "mail/receipt.txt, line 2" in alert and "mail/receipt.txt" in caplog.text
    assert "Wren" not in alert + caplog.text


def test_a_set_aside_letter_is_listed_and_can_be_retried(fussy):
    fussy.deliver(join("Wren"))
    assert "set aside" in fussy.command("inbox").stdout
    assert "Set aside: 1" in fussy.command("health").stdout
    fussy.configure(templates=None)
    assert fussy.command("retry", "--inbox", 1, "--inbox", 2).exit_code == 1
    assert fussy.statuses() == ["set aside"]
    assert fussy.command("retry", "--inbox", 1).exit_code == 0
    fussy.tick(day(1))
    assert list(fussy.state().people) == ["Wren"] and fussy.statuses() == ["accepted"]


def test_a_set_aside_letter_can_be_dismissed(fussy):
    fussy.deliver(join("Wren"))
    assert fussy.command("dismiss", "--all").exit_code == 0
    assert fussy.statuses() == ["discarded"] and not fussy.state().people


def test_a_database_error_sets_nothing_aside(bot):
    bot.sql("CREATE UNIQUE INDEX jammed ON outbox (recipient)")
    with bot.engine() as engine:
        with pytest.raises(Unavailable):
            engine.deliver([join("Moth"), propose("Moth", "Lamp Tax")], START)
        assert not engine.state().people and bot.statuses() == ["waiting", "waiting"]
        bot.sql("DROP INDEX jammed")
        assert engine.tick(START).outcomes == {"accepted": 2}
        assert len(engine.state().live) == 1 and engine.state() == bot.state()


def test_a_letter_takes_effect_once_by_whichever_route(bot):
    raw = propose("Moth", "Lamp Tax")
    bot.deliver(join("Moth"), raw, raw, b"Received: by another road\r\n" + raw)
    assert bot.deliver(raw, at=day(1)).repeats == 1
    assert len(bot.state().live) == 1 and len(bot.unsent("receipt")) == 2


def test_a_letter_at_the_very_deadline_comes_after_it(bot):
    bot.deliver(join("Moth"), propose("Moth", "Early"))
    bot.deliver(propose("Moth", "Late"), at=BALLOT)
    assert [proposal.status for proposal in bot.state().live.values()] == ["open", "pending"]


def test_an_oversized_letter_is_answered_from_its_headers(bot):
    bot.configure(limits={"message_bytes": 2000})
    bot.deliver(post("Moth", "I join as Moth.\n" + "padding\n" * 1000), join("Wren"))
    assert bot.statuses() == ["rejected", "accepted"] and list(bot.state().people) == ["Wren"]
    assert bot.sql("SELECT max(length(raw)) FROM inbox")[0][0] < 2000


def test_a_deadline_that_raises_stops_no_other_game_and_loses_no_mail(two_games):
    bot = start_dipnomicy(two_games)
    bot.deliver(join("Moth"), propose("Moth", "Lamp Tax"))
    bot.override("mail/move_report.txt", BROKEN)
    bot.tick(day(7, 1))
    bot.tick(BALLOT)
    tally = bot.deliver(orders(bot, "Wren"), post("Moth", "I vote FOR proposal 1."), at=day(9))
    assert tally.outcomes == {"delayed": 1, "accepted": 1} and tally.stuck == [DIPNOMICY]
    assert bot.command("tick", "--at", RESULTS.isoformat()).exit_code == 1
    assert bot.state().settled[1].status == "adopted" and bot.state(DIPNOMICY).turn == 1
    assert len(alerts(bot, "mail/move_report.txt")) == 1
    assert "stuck" in bot.command("health").stdout

    tally = bot.configure(templates=None).tick(RESULTS)
    assert bot.state(DIPNOMICY).turn == 2 and not tally.stuck
    assert tally.outcomes.total() == 1 and "delayed" not in bot.statuses()


def test_mail_that_waited_for_a_stuck_game_goes_before_its_later_deadlines(two_games):
    bot = start_dipnomicy(two_games)
    # The reminder, a day before the deadline, is what fails.
    bot.override("mail/prompt.txt", BROKEN)
    assert bot.deliver(orders(bot, "Wren"), at=day(6, 6)).outcomes == {"delayed": 1}
    bot.configure(templates=None).tick(day(7, 1))
    (report,) = bot.state(DIPNOMICY).reports
    assert sum(outcome.given for outcome in report.outcomes) == 1


def test_the_referee_can_command_a_stuck_game(bot):
    bot.override("mail/ballot.txt", BROKEN)
    bot.deliver(join("Moth"), letter("Referee", "Stop the clock."), at=day(9))
    assert bot.statuses() == ["accepted", "accepted"]
    assert bot.state().clock.ends is None and list(bot.state().people) == ["Moth"]


def test_replies_to_strangers_are_capped_but_not_a_players(bot):
    bot.configure(limits={"replies_per_stranger_per_day": 2})
    bot.deliver(join("Moth"), *(letter(name, "status") for name in ("Moth", "Vole") * 2))
    bot.deliver(letter("Moth", "status"), letter("Vole", "status"), at=day(0, 1))
    assert (len(bot.unsent("stranger")), len(bot.unsent("receipt"))) == (2, 4)
    bot.deliver(letter("Vole", "status"), at=day(1, 1))
    assert len(bot.unsent("stranger")) == 3


def test_a_site_that_cannot_be_written_stops_no_mail(bot, caplog):
    bot.configure(games={"site_dir": "config.toml/site"})
    bot.tick(BALLOT)
    assert bot.state().voting and "site" in caplog.text
