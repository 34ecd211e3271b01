"""The system clock is the one part here that is not real."""

import time
from datetime import timedelta

import pytest

from bot.service.loop.engine import Engine
from tests.table import LIST, REFEREE, START


@pytest.fixture(autouse=True)
def system_clock(monkeypatch):
    """Set it with `system_clock(time)`. The clock that nobody can set runs on as it was."""
    moment = [START]
    monkeypatch.setattr(time, "time", lambda: moment[0].timestamp())
    return lambda to: moment.__setitem__(0, to)


def run_at(table, system_clock, moment, *, restart=False):
    system_clock(moment)
    if restart:
        table.engine.close()
        table.engine = Engine(table.config)
    table.now = moment
    return table.wait(seconds=0)


@pytest.mark.parametrize(("days", "restart"), [(365, True), (365, False), (9, False)])
def test_no_deadline_passes_in_a_jump_and_play_goes_on_when_it_ends(
    dip, system_clock, days, restart
):
    sent = run_at(dip, system_clock, START + timedelta(days=days), restart=restart)
    assert "I have stopped the game" in sent.one(REFEREE)
    assert len(sent) == 1 and dip.state.turn == 1

    sent = run_at(dip, system_clock, START + timedelta(minutes=30), restart=restart)
    assert "No deadline passed too early" in sent.one(REFEREE)
    dip.order(France="A Par - Bur")
    assert dip.state.halt is None and dip.state.turn == 1


def test_after_long_downtime_the_referee_says_to_go_on(nomic, system_clock):
    run_at(nomic, system_clock, START + timedelta(days=45), restart=True)
    assert not nomic.post("Moth", "I forfeit.", trusted=True)
    sent = nomic.rule("Resume.")
    assert sent.to(LIST) and nomic.state.voting
    assert "Moth" not in nomic.state.players()


def test_a_week_of_downtime_is_caught_up_as_usual(nomic, system_clock):
    sent = run_at(nomic, system_clock, START + timedelta(days=9), restart=True)
    assert not sent.to(REFEREE) and nomic.state.voting


def test_a_jump_over_no_deadline_is_only_reported(dip, system_clock):
    sent = run_at(dip, system_clock, START + timedelta(days=2))
    assert "No deadline falls in between" in sent.one(REFEREE)
    dip.order(France="A Par - Bur")


def test_the_referee_recovers_nomic_from_a_deadline_that_passed_early(nomic, system_clock):
    run_at(nomic, system_clock, START + timedelta(days=20), restart=True)
    assert nomic.state.voting
    sent = run_at(nomic, system_clock, START + timedelta(hours=1), restart=True)
    assert "A deadline passed too early" in sent.one(REFEREE)
    nomic.rule("Set the clock to nday 1.")
    nomic.do("Moth", "I stand for Oracle.")
    assert nomic.view.deadline < START + timedelta(days=9)


def test_the_referee_recovers_dipnomicy_by_a_rollback(dip, system_clock):
    run_at(dip, system_clock, START + timedelta(days=20), restart=True)
    assert dip.state.turn == 2
    run_at(dip, system_clock, START + timedelta(hours=1), restart=True)
    dip.rule("Roll back to turn 1.")
    dip.wait(hours=2)
    dip.order(France="A Par - Bur")
    assert dip.view.deadline < START + timedelta(days=9)
