"""Votes laid out as a table: a proposal's number, perhaps its title, and a vote on each row."""

import re

from bot.game.actions import Vote
from bot.language.actions.voting.votes import choice_of
from bot.language.context import Context, Meaning
from bot.language.parser.grammar import grammar
from bot.language.parser.values import proposal_number
from bot.language.text.passage import Passage, passage_of
from bot.language.text.tokens import Gap
from bot.language.text.vocabulary import cues

_BETWEEN_CELLS = re.compile(r" *(?:\||\t|\.{3,}|  )[ \t.]*")
_NUMBER = re.compile(r"[p#]?(\d{1,9}(?:/\d{1,4})?)", re.I)
_WIDEST = 200
_MOST_TOKENS = 40


def table_row(passage: Passage, at: int, context: Context) -> Meaning | None:
    """A table may as well be a record of other people's votes, so the subject must vouch for it."""
    tokens, text = passage.tokens, passage.source.text
    if not (tokens[at].word[-1:].isdigit() and passage.starts_line(at)):
        return None
    start = tokens[at].start
    cells = _cells(text[start : start + _WIDEST].partition("\n")[0])
    # With two cells it is an ordinary vote.
    if len(cells) < 3 or not (vote := _vote(cells)):
        return None
    stop = passage.next_gap(at, Gap.WRAP, most=_MOST_TOKENS)
    nearby = text[max(0, start - 2 * _WIDEST) : start + 2 * _WIDEST].split("\n")
    if context.reporting or sum(_cells(other)[:1] == cells[:1] for other in nearby) > 1:
        return Meaning(stop, tally=True)
    return Meaning(stop, [vote]) if context.submitting else None


def is_boxed_vote(line: str) -> bool:
    """ "| 61 | FOR |" never counts: it may be a player's text, which the bot fences so."""
    cells = _cells(line[:_WIDEST])
    return line.strip()[:1] == line.strip()[-1:] == "|" and bool(cells and _vote(cells))


def _cells(line: str) -> list[str]:
    return [cell for cell in _BETWEEN_CELLS.split(line.strip()) if cell]


def _vote(cells: list[str]) -> Vote | None:
    number = _NUMBER.fullmatch(cells[0])
    words = " ".join(cells[1:]).lower().split()
    if not number or cues("CONDITION").intersection(words):
        return None
    choices = []
    for cell in cells[1:]:
        if cell.isdecimal():
            return None
        if len(cell.split()) <= 2 and "{" not in cell and (cut := passage_of(cell)).tokens:
            found = grammar("votes").matches(cut, 0, len(cut.tokens))
            whole = [m for m in found if m.shape == "answer" and m.stop == len(cut.tokens)]
            choices += [choice_of(match) for match in whole[:1]]
    if len(choices) != 1 or choices[0] is None:
        return None
    return Vote(proposal_number(number[1]), choices[0])
