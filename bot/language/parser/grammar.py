"""Parses one statement with a Lark LALR grammar.

In English any keyword may also be part of a name, so no lexer can label a word by itself. Here each
labelling that the parse table allows is tried, keywords first, and Lark parses the one that fits.
No state is visited twice, and a statement is at most LONGEST tokens, which bounds the work.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import lark

from bot.language.grammar_files import grammar_text, is_pattern, load, phrases, tree_of
from bot.language.parser.lark_tables import LalrTable, Stack
from bot.language.parser.slots import SLOTS, Slot, may_end, past_own_name
from bot.language.text.passage import Passage
from bot.language.text.tokens import ENCLOSED, LONGEST_WORD, Gap, Token
from bot.language.text.vocabulary import cues

LONGEST = 300
# These mark where the caller reads on, so no word may be skipped on either side of them.
_HANDOVERS = ("INLINE", "PROSE", "_TAIL")
_FIRST_PERSON = frozenset({"_I", "_I_AM", "_I_WILL"})

Trie = dict[str, Any]
# The labels tried so far, as plain tuples, which are quicker to make.
_Path = tuple[tuple[str, int, int], ...]


class Label(NamedTuple):
    """A terminal, and the tokens that it took."""

    name: str
    first: int
    stop: int


@dataclass(slots=True)
class Match:
    """`shape` names the grammar's rule. `labels` are its named terminals, with their tokens."""

    shape: str
    passage: Passage
    first: int
    stop: int
    labels: list[Label]
    # Where its last terminal ends, before any punctuation or filler.
    said: int = 0
    first_person: bool = False

    @property
    def words(self) -> list[str]:
        return self.passage.words(self.first, self.said)

    @property
    def limit(self) -> int:
        """Where its sentence ends."""
        return self.passage.tokens[self.first].stop

    def text(self, label: Label) -> str:
        _, first, stop = label
        if stop == first + 1 and (token := self.passage.tokens[first]).kind in ENCLOSED:
            return self.passage.source.phrase(*token.inner)
        return self.passage.phrase(first, stop)

    def all(self, *names: str) -> list[str]:
        return [self.text(label) for label in self.labels if label.name in names]

    def get(self, *names: str) -> str | None:
        return next((self.text(label) for label in self.labels if label.name in names), None)

    def __getitem__(self, name: str) -> str:
        return self.get(name) or ""

    def has(self, *names: str) -> bool:
        return any(label.name in names for label in self.labels)

    def names(self, name: str) -> list[str]:
        """A list of names. Words with nothing between them are one name."""
        spans: list[list[int]] = []
        for label, first, stop in self.labels:
            if label != name:
                continue
            token = self.passage.tokens[first]
            if spans and spans[-1][1] == first and token.kind == "word" and token.gap < Gap.LINE:
                spans[-1][1] = stop
            else:
                spans.append([first, stop])
        return [self.text(Label(name, first, stop)) for first, stop in spans]

    def tokens(self, *names: str) -> list[Token]:
        """The first token of each."""
        return [self.passage.tokens[label.first] for label in self.labels if label.name in names]


class Grammar:
    def __init__(self, *names: str) -> None:
        start = "start: " + " | ".join(f"_{name}" for name in names)
        self.text = f"{start}\n{grammar_text('words', *names)}"
        self._lark = load(self.text)
        self._table = LalrTable(self._lark)
        self._keywords: Trie = {}
        self._patterns: dict[str, str] = {}
        self._slots: dict[int, list[tuple[str, Slot]]] = {}
        # These follow from the grammar alone. Statements come in few shapes, and words recur.
        self._shift = lru_cache(maxsize=8192)(self._table.shifted)
        self._outline = lru_cache(maxsize=1024)(self._parsed)
        self._fitting = lru_cache(maxsize=8192)(self._patterns_for)
        self._fillers = cues("FILLER") | set(",:;-*#()[]=.!")
        for terminal in self._lark.terminals:
            value = terminal.pattern.value
            literal = terminal.pattern.type == "str"
            if not literal and is_pattern(value):
                self._patterns[terminal.name] = value
                continue
            for phrase in [value] if literal else phrases(value):
                node = self._keywords
                for word in phrase.split():
                    node = node.setdefault(word, {})
                node.setdefault(" ", []).append(terminal.name)

    @property
    def shapes(self) -> set[str]:
        """Every rule that a match can be named after. Each needs a builder."""
        return {name for name in self._table.rule_names if not name.startswith("_")} - {"start"}

    def matches(
        self, passage: Passage, first: int, limit: int, *, implied_i: bool = False
    ) -> Iterator[Match]:
        """Every reading of a statement that starts at `first`, the longest first.

        With `implied_i`, its subject may be missing, as after the "and" of "I do this and that".
        """
        tokens = passage.tokens
        if first >= limit:
            return
        todo: list[tuple[int, Stack, _Path]] = [(first, self._table.start, ())]
        if implied_i and (stack := self._shift(self._table.start, "_I")):
            todo.append((first, stack, (("_I", first, first),)))
        seen: set[tuple[int, Stack]] = set()
        shorter: list[tuple[int, _Path]] = []
        while todo:
            at, stack, labels = todo.pop()
            if (at, stack) in seen:
                continue
            seen.add((at, stack))
            expected = self._table.expected[stack[-1]]
            if "$END" in expected and self._shift(stack, "$END"):
                if labels[-1][0] in _HANDOVERS:
                    shorter.append((at, labels))
                    continue
                if at == limit:
                    yield self._parse(passage, first, at, labels)
                elif may_end(tokens, at):
                    shorter.append((at, labels))
            if at - first > LONGEST:
                continue
            if at < limit and self._skippable(tokens, at, limit, labels):
                todo.append((at + 1, stack, labels))
            if labels and labels[-1][0] == "_I" and (past := past_own_name(tokens, at, limit)):
                todo.append((past, stack, labels))
            for name, stop in reversed(self._labellings(tokens, at, limit, stack[-1])):
                if name in _HANDOVERS and not _only_marks(tokens[labels[-1][2] : at]):
                    continue
                if shifted := self._shift(stack, name):
                    todo.append((stop, shifted, (*labels, (name, at, stop))))
        for at, labels in sorted(shorter, key=lambda found: -found[0]):
            yield self._parse(passage, first, at, labels)

    def longest(self, shape: str, passage: Passage, first: int, limit: int) -> Match | None:
        return next(
            (each for each in self.matches(passage, first, limit) if each.shape == shape), None
        )

    def _skippable(self, tokens: list[Token], at: int, limit: int, labels: _Path) -> bool:
        token = tokens[at]
        if token.word not in self._fillers:
            return token.kind == "mark" and len(token.word) > 1
        if token.kind == "mark":
            if token.word == "(" and at + 1 < limit and tokens[at + 1].word[-1:].isdigit():
                return False
            return token.word not in "([" or bool(labels)
        # The "A" of "Plan A" belongs to the name.
        after_name = bool(labels) and labels[-1][0] in SLOTS and labels[-1][1] < labels[-1][2] == at
        return token.text.islower() or not after_name

    def _labellings(
        self, tokens: list[Token], at: int, limit: int, state: int
    ) -> list[tuple[str, int]]:
        expected = self._table.expected[state]
        if state not in self._slots:
            self._slots[state] = [(name, slot) for name, slot in SLOTS.items() if name in expected]
        found: list[tuple[str, int]] = []
        node = self._keywords
        for index in range(at, limit):
            word = tokens[index].word
            if word in node:
                node = node[word]
                found[:0] = [(name, index + 1) for name in node.get(" ", ()) if name in expected]
            elif index == at or word not in cues("FILLER"):
                break
        if at < limit:
            word = tokens[at].word
            for name in (self._fitting if len(word) <= LONGEST_WORD else self._patterns_for)(word):
                if name in expected:
                    found.append((name, at + 1))
        for name, slot in self._slots[state]:
            for stop in slot(tokens, at, limit):
                found.append((name, stop))
        return found

    def _patterns_for(self, word: str) -> tuple[str, ...]:
        return tuple(name for name, each in self._patterns.items() if re.fullmatch(each, word))

    def _parse(self, passage: Passage, first: int, stop: int, labels: _Path) -> Match:
        terminals = tuple([label[0] for label in labels])
        shape, named = self._outline(terminals)
        kept = [Label(*labels[index]) for index in named]
        first_person = not _FIRST_PERSON.isdisjoint(terminals[:2])
        return Match(shape, passage, first, stop, kept, labels[-1][2], first_person)

    def _parsed(self, terminals: tuple[str, ...]) -> tuple[str, tuple[int, ...]]:
        """The rule that these make, and which of them are named in its tree."""
        tree = tree_of(self._lark, terminals)
        assert tree  # The parse table has allowed them.
        named: list[int] = []
        return _flatten(tree, named), tuple(named)


def _only_marks(tokens: list[Token]) -> bool:
    return all(token.kind == "mark" for token in tokens)


def _flatten(tree: lark.Tree[Any], named: list[int]) -> str:
    shape = str(tree.data)
    for child in tree.children:
        if isinstance(child, lark.Tree):
            shape = _flatten(child, named)
        elif child.type[0] != "_":
            named.append(child.start_pos)
    return shape


@cache
def grammar(*names: str) -> Grammar:
    """The grammar made of these files. Each has a rule named after it, with an underscore."""
    return Grammar(*names)
