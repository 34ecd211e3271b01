"""The end of an nweek under many working sentences, beside ordinary letters."""

import time
from datetime import timedelta
from itertools import islice, product
from statistics import median

from bot.game.evaluator.program import program_of
from tests.benchmarks.club import Club
from tests.benchmarks.rows import Row, duration, timed
from tests.benchmarks.traffic import PLAYERS

LETTERS = 100
LINEAR = 15
# One rule, for a number and a state of its own. Six of its ten sentences run at each period's end.
RULE = """
Each player has {noun}s, starting at 20.
Each player is {state} or Un{noun}ed, starting as {state}.
At the end of each nweek, each {state} player gains 5 {noun}s.
At the end of each nweek, each player with more than 10 {noun}s loses 10% of their {noun}s.
At the end of each nweek, each player with the most {noun}s gains 1 {noun}.
At the end of each nweek, each player who did not vote and has no {noun}s becomes Un{noun}ed.
At the start of each nweek, each player gains 1 {noun} for every 10 {noun}s they have.
When a proposal is adopted, its author gains 1 {noun} for each vote FOR it.
A player may polish a {noun}, once each nweek, by paying 2 {noun}s.
Un{noun}ed players may not vote.
"""


def _words(count):
    syllables = [first + vowel for first in "bdfgklmnprtvz" for vowel in "aeiou"]
    every = (f"{first}{second}{last}" for first, second, last in product(*[syllables] * 2, "k"))
    return list(islice(every, 0, 7 * count, 7))


def _cpu(work, *arguments):
    return timed(work, *arguments, clock=time.process_time)


def _set_up(club, sentences, players):
    (game,), traffic = club.games, club.traffic
    names = [f"{word}{word[::-1]}".title() for word in _words(players - len(PLAYERS["nomic"]))]
    club.deliver(
        [traffic.post(game, name, f"I join as {name}.", club.now) for name in names], trusted=True
    )
    texts = (RULE.format(noun=w, state=f"{w.title()}ed") for w in _words(sentences // 10))
    decrees = [f"Create a rule that reads: {{{text}}}" for text in texts]
    for start in range(0, len(decrees), 10):
        text = "\n".join(decrees[start : start + 10])
        club.deliver([traffic.private(game, "Referee", text, club.now)], trusted=True)
    state = club.engine.state(game.name)
    live = [each for each in program_of(state).all if each.provision.kind != "settings"]
    assert len(state.players()) == players and not program_of(state).dormant()
    assert len([each for each in live if each.provision.kind != "exemption"]) == sentences


def _period_end(club):
    """Seconds of CPU from the deadline to the queued reports, and how many balances changed."""
    (game,) = club.games
    club.reach_voting(proposals=4)
    club.deliver(club.letters(club.games, 40))
    while club.engine.state(game.name).clock.nday < 12:
        club.pass_days(1)
    before = club.engine.state(game.name)
    club.now += timedelta(days=1)
    seconds = _cpu(club.engine.tick, club.now)
    club.empty_outbox()
    after = club.engine.state(game.name)
    assert after.clock.nweek == before.clock.nweek + 1 and len(after.results[-1].proposals) >= 4
    assert not [task for task in after.tasks.values() if task.what.code == "working.overrun"]
    changed = sum(
        amount != before.balances.get(noun, {}).get(holder)
        for noun, held in after.balances.items()
        for holder, amount in held.items()
    )
    return seconds, changed


def _measured(folder, sentences, players, repeats):
    with Club(folder / f"{sentences}-{players}", ["nomic"], days_ago=90) as club:
        _set_up(club, sentences, players)
        ends = [_period_end(club) for _ in range(repeats)]
    return median(seconds for seconds, _ in ends), {"balances": ends[0][1]}


def _letters(folder, repeats):
    """One at a time, during a vote, in a game with the starter rules."""
    with Club(folder / "letters", ["nomic"]) as club:
        club.reach_voting(proposals=4)
        rounds = [club.letters(club.games, LETTERS) for _ in range(repeats)]
        return median(sum(_cpu(club.deliver, [raw]) for raw in raws) for raws in rounds)


def measure(folder, quick):
    sentences, players, times, repeats = (10, 12, 2, 1) if quick else (200, 50, 10, 3)
    letters = _letters(folder, repeats)
    ours, counts = _measured(folder, sentences, players, repeats)
    yield Row(
        f"the end of an nweek, with {sentences} working sentences and {players} players",
        f"{duration(ours)} ({LETTERS * ours / letters:.0f} letters)",
        f"{duration(letters)} for {LETTERS} letters",
        f"at most {LETTERS} letters",
        ours <= letters,
        counts,
    )
    for what, size in (
        (f"{times * sentences:,} sentences", (times * sentences, players)),
        (f"{times * players} players", (sentences, times * players)),
    ):
        larger, counts = _measured(folder, *size, repeats=1)
        yield Row(
            f"the same, with {what}",
            f"{duration(larger)} ({larger / ours:.1f} times)",
            f"{duration(ours)} above",
            f"linear: within {LINEAR} times",
            larger <= LINEAR * ours,
            counts,
        )
