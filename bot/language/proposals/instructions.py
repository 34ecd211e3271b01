"""Instructions as they stand in a letter, for the rest of the reader."""

import re
from dataclasses import dataclass

from bot.game.actions import Change
from bot.game.rulebook.changes import Freeform
from bot.language.parser.grammar import grammar
from bot.language.proposals.body import ProposalBody, first_instruction, read_body
from bot.language.proposals.layout import UnclearProposal
from bot.language.text.passage import Passage
from bot.language.text.source import KEY_MARK, QUOTE_MARK, Source
from bot.mail.letter import Line


@dataclass
class Instruction:
    """`sure` is false for what only counts as an instruction inside a proposal."""

    changes: list[Change]
    stop: int
    sure: bool = True


def written(passage: Passage, start: int, end: int) -> str:
    """The text between these offsets, with its quoted lines back in place behind their marks."""
    source = passage.source
    quotes = (
        source.quotes[start + found.start()]
        for found in re.finditer(QUOTE_MARK, source.text[start:end])
    )
    pieces = source.text[start:end].split(QUOTE_MARK)
    text = pieces[0]
    for lines, piece in zip(quotes, pieces[1:], strict=True):
        marked = [
            f"{'>' * max(1, line.depth)} {line.text}".rstrip()
            for line in lines
            if line.role != "own"
        ]
        text += "\n".join(marked) + piece
    restored = Source([Line(0, text)])
    return restored.excerpt(0, len(restored.text))


def instruction_at(
    passage: Passage, at: int, end: int, *, one_sentence: bool = False
) -> Instruction | None:
    """The instruction that starts here. One that only leads to others is read on to `end`, unless
    `one_sentence` is all that is wanted."""
    tokens = passage.tokens
    at = passage.past_bullet(at)
    limit = min(tokens[at].stop, end)
    if not _may_be_one(passage, at, limit):
        return None
    start = tokens[at].start
    found = first_instruction(
        passage.source.text[start : tokens[limit - 1].end]
        .replace(QUOTE_MARK, " ")
        .replace(KEY_MARK, " ")
    )
    if found is None:
        return None
    sense, length = found
    if not (one_sentence or sense.changes) and end > at:
        contents = read_contents(passage, at, end, strict=False)
        return Instruction(contents.changes, end) if contents.recognised else None
    stop = min(limit, passage.token_at(start + length))
    return Instruction(sense.changes, stop, sense.sure)


def _may_be_one(passage: Passage, at: int, limit: int) -> bool:
    """A quick look, as this is asked of most sentences in most letters."""
    if at < limit and passage.tokens[at].word in ("amend", "repeal", "enact", "retitle"):
        return True
    return next(grammar("changes", "effects").matches(passage, at, limit), None) is not None


def read_contents(passage: Passage, at: int, end: int, *, strict: bool) -> ProposalBody:
    """These tokens as a body of instructions. One that raises a question is all prose."""
    text = text_between(passage, at, end)
    try:
        return read_body(text, enclosed=strict)
    except UnclearProposal:
        return ProposalBody([Freeform(text)])


def text_between(passage: Passage, first: int, stop: int) -> str:
    """The text of these tokens, with the comments that stand among and around them."""
    start = passage.tokens[first - 1].end if first else passage.start
    end = passage.tokens[stop].start if stop < len(passage.tokens) else passage.end
    return written(passage, start, end)
