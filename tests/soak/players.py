"""Seeded players of both games, who look at the game and write their next letters."""

import itertools
from dataclasses import dataclass
from datetime import datetime

from bot.game.games import next_deadline
from tests.bots import DIPNOMICY, KINDS, NOMIC, START, a_move, day, join, letter, post
from tests.bots import propose as propose_on_list

NAMES = ("Moth", "Wren", "Newt", "Vole", "Crow", "Hare", "Toad")
POSTS = ("Rulekeeper", "Registrar", "Oracle")


@dataclass(frozen=True)
class Scene:
    """The letters arrive `at`. With `down_until`, the bot cannot read them before that time."""

    at: datetime
    letters: list[bytes]
    down_until: datetime | None = None


def scenes(chance, state_of, nweeks):
    numbers = itertools.count(1)
    joins = [join(name, game, number=next(numbers)) for game in KINDS for name in NAMES]
    start = letter("Referee", f"Game: {DIPNOMICY}\nStart the game.", number=next(numbers))
    yield Scene(START, [*joins, start])
    for today in range(0, 12 * nweeks, 2):
        at = day(today, 3)
        # The clock moves first, so that the players see what is open today.
        yield Scene(at, [])
        letters = [
            *_nomic(chance, state_of(NOMIC), numbers),
            *_dipnomicy(chance, state_of(DIPNOMICY), numbers),
        ]
        chance.shuffle(letters)
        # Each turn and Voting ends during an outage, with the last letters still in the mailbox.
        back = day(today + 2, 2)
        closing = [state_of(DIPNOMICY), *([state_of(NOMIC)] if state_of(NOMIC).voting else [])]
        yield Scene(at, letters, back if any(next_deadline(s) <= back for s in closing) else None)


def _nomic(chance, state, numbers):
    for name in chance.sample(NAMES, 4):
        number = next(numbers)
        if not state.voting:
            yield propose_on_list(name, f"Tax {number}", number=number)
            yield post(name, f"I stand for {chance.choice(POSTS)}.", number=next(numbers))
            continue
        lines = [
            f"I vote {chance.choice(('FOR', 'FOR', 'AGAINST'))} proposal {proposal.number}."
            for proposal in state.open_proposals()
        ]
        for work in state.elections:
            candidates = list(state.candidates(work))
            chance.shuffle(candidates)
            lines.append(f"For {work} I vote: {', '.join(candidates)}")
        yield post(name, "\n\n".join(lines), number=number)


def _dipnomicy(chance, state, numbers):
    for name in chance.sample(NAMES, 4):
        number = next(numbers)
        lines = [f"Game: {DIPNOMICY}", f"Turn {state.turn}", a_move(state, name, chance.choice)]
        lines += [
            f"I vote {chance.choice(('FOR', 'AGAINST'))} P{proposal.number}."
            for proposal in state.open_proposals()
        ]
        if chance.random() < 0.3:
            lines.append(f"I propose:\n{{\nCreate a rule:\n{{\nFlag {number} may be flown.\n}}\n}}")
        yield letter(name, "\n\n".join(lines), number=number)
