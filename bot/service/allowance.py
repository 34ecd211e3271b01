"""How much work on rule text one letter may ask for.

Work is counted, never timed, and counts the same whether or not a cache saves it. So a letter has
the same result on any machine, and after a restart.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial

from bot.game.decision import Request
from bot.game.notes import Refusal
from bot.game.records import Amendment, Law
from bot.game.working.tree import WorkingText
from bot.language.working import compiler
from bot.language.working.near_misses import suggest

MOST_DRAFTS = 40
# Characters in the rules that the drafts change, once for each change. The draft that passes it
# still counts.
MOST_CHANGED = 100_000
# The parser's steps: for new sentences, and for suggestions.
MOST_READING, MOST_SUGGESTING = 55_000, 15_000
# Characters of rule text, to find which other proposals a draft overlaps.
MOST_TRACED = 100_000
_LEAST_STEPS = 100


class _TooMuchToRead(Exception):
    """Not a Refusal, which the game would take to mean that the text is prose."""


class Allowance:
    """`law` is as the letter found it. Paragraphs that are in force are free."""

    def __init__(self, law: Law) -> None:
        self._law = law
        self._drafts = self._changed = self._reading = self._suggesting = self._traced = 0

    @contextmanager
    def drafting(self, request: Request, drafts: int = 1) -> Iterator[Request]:
        """For deciding proposals, decrees or trials. Raises Refusal past a limit."""
        self._drafts += drafts
        if self._drafts > MOST_DRAFTS or self._changed > MOST_CHANGED:
            raise Refusal("receipts.drafted_too_much", most=MOST_DRAFTS)
        try:
            yield replace(
                request,
                compiler=self._compile,
                suggest=partial(suggest, afford=self._afford),
                may_search=self._may_search,
            )
        except _TooMuchToRead:
            raise Refusal("receipts.too_much_to_read") from None
        except Refusal as refusal:
            if refusal.note.code in ("rulebook.too_much", "rulebook.too_long"):
                self._changed += MOST_CHANGED // 2
            raise

    @staticmethod
    def without_marks(request: Request) -> Request:
        """For a proposal that is too long to mark now. It is parsed when its ballot opens."""

        def decline(texts: Sequence[str]) -> list[tuple[WorkingText, ...]]:
            raise Refusal("authors.not_marked_yet", most=MOST_READING)

        return replace(request, compiler=decline, may_search=lambda characters: False)

    def count_text(self, amendments: Iterable[Amendment], changes: int = 1) -> None:
        """Each of the `changes` may have searched the longest of the rules."""
        lengths = [len(each.after.text) for each in amendments]
        self._changed += max(sum(lengths), changes * max(lengths, default=0))

    @cached_property
    def _paid(self) -> set[str]:
        rules = self._law.rulebook.rules.values()
        return {block for rule in rules for block in compiler.blocks_of(rule.text)}

    def _compile(self, texts: Sequence[str]) -> list[tuple[WorkingText, ...]]:
        compiler.check_length(texts)
        for block in (block for text in texts for block in compiler.blocks_of(text)):
            if block not in self._paid:
                self._pay_for(block)
        return compiler.compile_rules(texts)

    def _pay_for(self, block: str) -> None:
        if self._reading > MOST_READING:
            raise _TooMuchToRead
        for sentence in compiler.sentences_of(block):
            self._reading += max(_LEAST_STEPS, compiler.parse_sentence(sentence.text).steps)
            if self._reading > MOST_READING:
                raise _TooMuchToRead
        self._paid.add(block)

    def _may_search(self, characters: int) -> bool:
        self._traced += characters
        return self._traced <= MOST_TRACED

    def _afford(self, steps: int) -> bool:
        self._suggesting += steps
        return self._suggesting <= MOST_SUGGESTING
