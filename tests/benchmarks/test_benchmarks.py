"""The benchmarks that need no outside program still do the work that they claim to time."""

from tests.benchmarks import (
    backlog,
    commands,
    costs,
    games,
    history,
    pictures,
    reading,
    understanding,
    working,
)
from tests.benchmarks.rows import slowdown_row


def handled(row):
    return row.counts["accepted"] + row.counts.get("discarded", 0)


def test_a_backlog_is_handled_whole_and_most_of_it_is_answered(tmp_path):
    rows = list(backlog.measure(tmp_path, quick=True))
    assert [handled(row) for row in rows] == [60, 60]
    assert all(row.counts["sent"] >= row.counts["accepted"] > 30 for row in rows)


def test_the_history_is_really_played(tmp_path):
    rows = list(history.measure(tmp_path, quick=True))
    counts = rows[0].counts
    assert len(rows) == 5
    assert (counts["handled"], counts["nweeks"], counts["turns"]) == (80, 2, 3)
    assert counts["proposals"] > 0


def test_every_message_among_many_games_is_handled(tmp_path):
    assert [handled(row) for row in games.measure(tmp_path, quick=True)] == [20, 20]


def test_the_timed_commands_find_the_actions(tmp_path):
    rows = commands.measure(tmp_path, quick=True)
    assert [row.counts.get("actions") for row in rows] == [None, 2, 4]


def test_the_long_proposal_is_read_to_its_end(tmp_path):
    rows = list(reading.measure(tmp_path, quick=True))
    assert [row.counts["changes"] for row in rows[:3]] == [20, 20, 20]


def test_the_picture_fits_its_allowance(tmp_path):
    _, png = pictures.measure(tmp_path, quick=True)
    assert 0 < png.counts["bytes"] <= 25_000


def test_every_working_sentence_runs_for_every_player(tmp_path):
    rows = working.measure(tmp_path, quick=True)
    assert [row.counts["balances"] for row in rows] == [12, 24, 24]


def test_the_dear_letters_are_really_handled(tmp_path):
    dearest, _ = costs.measure(tmp_path, quick=True)
    assert dearest.counts["failed"] == 0
    assert all(dearest.counts[mark] for mark in ("DONE", "REFUSED", "ASKED"))


def test_a_missed_target_is_shown():
    assert str(slowdown_row("a message", 0.0014, 0.001, "at first", {})) == (
        "| a message | 1.40 ms (1.40 times) | 1.00 ms at first | within 1.3 times | **no** |"
    )


def test_the_reading_score_tells_its_faults_apart():
    def vote(number, choice="for"):
        return {"kind": "vote", "proposal": number, "vote": choice}

    labelled = [vote("1"), vote("2"), {"kind": "join", "name": "Moth"}]
    read = [vote("1"), vote("2", "against"), {"kind": "forfeit"}]
    counts = understanding.score(labelled, {"actions": read, "unclear": []})
    assert [counts[column] for column in understanding.COLUMNS] == [1, 3, 1, 1, 0, 1, 1]
