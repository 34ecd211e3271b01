import pytest

from bot.game.referee.mail_events import AddressMarked
from bot.store.errors import StoreError
from bot.store.journal import SNAPSHOT_EVERY
from tests.bots import NOMIC, START, join


def mark(work, address):
    work.game(NOMIC).record(AddressMarked(address, True), START, "M1")


@pytest.fixture
def snapped(bot):
    with bot.engine() as engine, engine.unit_of_work() as work:
        for number in range(SNAPSHOT_EVERY):
            mark(work, f"{number}@example.org")
    bot.deliver(join("Moth"))
    assert bot.sql("SELECT count(*) FROM snapshots") == [(1,)]
    return bot


def test_a_failed_transaction_leaves_nothing_in_memory_or_on_disk(bot):
    with bot.engine() as engine:
        with pytest.raises(ZeroDivisionError), engine.unit_of_work() as work:
            mark(work, "a@example.org")
            raise ZeroDivisionError
        with engine.unit_of_work() as work:
            mark(work, "b@example.org")
        assert engine.state().failing == bot.state().failing == ("b@example.org",)


def test_a_failed_attempt_spares_the_rest_of_its_transaction(bot):
    with bot.engine() as engine, engine.unit_of_work() as work:
        mark(work, "a@example.org")
        with pytest.raises(ZeroDivisionError), work.attempt():
            mark(work, "b@example.org")
            raise ZeroDivisionError
        mark(work, "c@example.org")
        steps = list(work.game(NOMIC).past())
    assert bot.state().failing == ("a@example.org", "c@example.org")
    assert (steps[-1].letter, steps[-1].before.failing) == ("M1", ("a@example.org",))


def test_a_process_notices_what_another_has_written(bot):
    with bot.engine() as first, bot.engine() as second:
        for engine, name in zip((first, second, first), ("Moth", "Wren", "Newt"), strict=True):
            engine.deliver([join(name)], START)
        assert list(second.state().people) == ["Moth", "Wren", "Newt"]
        assert first.state() == second.state() == bot.state()


def test_a_game_is_created_once(bot):
    with pytest.raises(StoreError, match="already has"):
        bot.found()


def test_start_up_reads_the_snapshot_and_not_the_entries_before_it(snapped):
    state = snapped.state()
    snapped.sql("UPDATE journal SET data = 'torn' WHERE number = 5")
    assert snapped.state() == state and "Moth" in state.people
    result = snapped.command("verify")
    assert result.exit_code == 1 and "Entry 5 " in result.stderr


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM snapshots",
        "UPDATE snapshots SET data = '{\"name\": 3'",
        "UPDATE snapshots SET code = 'older', data = replace(data, '7@example', 'x@example')",
    ],
)
def test_a_snapshot_is_only_a_cache(snapped, damage):
    state = snapped.state()
    snapped.sql(damage)
    assert snapped.state() == state


def test_verify_finds_a_snapshot_that_differs_and_rebuild_mends_it(snapped):
    state = snapped.state()
    assert snapped.command("verify").exit_code == 0
    snapped.sql("UPDATE snapshots SET data = replace(data, '7@example', 'x@example')")
    result = snapped.command("verify")
    assert result.exit_code == 1 and "failing" in result.stdout
    assert snapped.command("verify", "--rebuild").exit_code == 0
    assert snapped.state() == state


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("DELETE FROM journal WHERE number = 2", "Entry 2 is missing"),
        ("DELETE FROM journal WHERE number = (SELECT max(number) FROM journal)", "is missing"),
        ("UPDATE journal SET event = 'Unheard' WHERE number = 2", "newer spoonbot"),
    ],
)
def test_a_damaged_journal_stops_play_and_loses_no_mail(bot, damage, complaint):
    bot.deliver(join("Moth"))
    bot.sql(damage)
    with pytest.raises(StoreError, match=complaint):
        bot.deliver(join("Wren"))
    assert bot.statuses() == ["accepted", "waiting"]
