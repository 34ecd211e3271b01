"""All use of Lark's internals, which are not public. So pyproject.toml caps Lark's version.

Its LALR table is walked without parsing, to find which labellings of a statement's words can fit.

Its Earley parser is made to look one word ahead, and to count its steps. By itself it predicts
every rule that could start at each word, and nearly all fail at once. Leaving those out changes no
result.
"""

import re
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Tree
from lark.grammar import NonTerminal, Rule
from lark.lexer import PatternRE, TerminalDef
from lark.parsers import xearley
from lark.parsers.lalr_analysis import Shift

Stack = tuple[int, ...]


class LalrTable:
    """`expected` has, for each state, the terminals that may come next."""

    def __init__(self, lark: Lark) -> None:
        table = lark.parse_interactive("").parser_state.parse_conf
        self.expected: dict[int, dict[str, Any]] = table.states
        self.start: Stack = (table.start_state,)
        self.rule_names = {str(rule.alias or rule.origin.name) for rule in lark.rules}

    def shifted(self, stack: Stack, terminal: str) -> Stack | None:
        while step := self.expected[stack[-1]].get(terminal):
            action, target = step
            if action is Shift:
                return (*stack, target)
            if target.origin.name == "start":
                return stack
            stack = stack[: len(stack) - len(target.expansion)]
            stack = (*stack, self.expected[stack[-1]][target.origin.name][1])
        return None


def whole_words(terminal: TerminalDef) -> None:
    """For Lark's `edit_terminals`."""
    terminal.pattern = PatternRE(rf"(?:{terminal.pattern.to_regexp()})(?!(?<=\w)[\w-])")


class TooManySteps(Exception):
    """The text can be taken in so many ways that the parser has given up."""


class EarleyTables:
    """`lark` has a dynamic lexer that ignores spaces. A set of terminals is an int of bits."""

    def __init__(self, lark: Lark) -> None:
        self.parser: xearley.Parser = lark.parser.parser
        flags = lark.options.g_regex_flags
        self.bits = {each.name: 1 << place for place, each in enumerate(lark.terminals)}
        self._patterns = [
            (self.bits[each.name], re.compile(each.pattern.to_regexp(), flags).match)
            for each in lark.terminals
        ]
        self.firsts = {
            symbol: sum(self.bits.get(each.name, 0) for each in first)
            for symbol, first in self.parser.FIRST.items()
        }
        self._starts = {rule: self._start_of(rule) for rule in lark.rules}
        self._predictions: dict[tuple[str, int], list[Rule]] = {}
        self._among = lru_cache(maxsize=4096)(self._patterns_among)

    def terminals_at(self, text: str, at: int, among: int) -> int:
        return sum(bit for bit, match in self._among(among) if match(text, at))

    def _patterns_among(self, terminals: int) -> list[tuple[int, Callable[[str, int], object]]]:
        return [(bit, match) for bit, match in self._patterns if bit & terminals]

    def predictions(self, symbol: NonTerminal, ahead: int) -> list[Rule]:
        """Those that can start with one of the terminals `ahead`, or be empty."""
        if (key := (symbol.name, ahead)) not in self._predictions:
            self._predictions[key] = [
                rule
                for rule in self.parser.predictions[symbol]
                if (start := self._starts[rule]) is None or start & ahead
            ]
        return self._predictions[key]

    def _start_of(self, rule: Rule) -> int | None:
        """None for a rule that can be empty."""
        terminals = 0
        for symbol in rule.expansion:
            terminals |= self.firsts[symbol]
            if symbol not in self.parser.NULLABLE:
                return terminals
        return None


@cache
def grammar_of(lark: Lark) -> EarleyTables:
    return EarleyTables(lark)


class EarleyParse:
    """One text's. A step is one way of having read the text up to some word."""

    def __init__(self, grammar: EarleyTables, text: str, most_steps: int) -> None:
        self.steps = 0
        self._grammar, self._text, self._most_steps = grammar, text, most_steps
        # Where the next word is, the terminals that have been tried there, and those that match.
        self._word = self._tried = self._found = 0
        self._predicted: set[str] = set()

    def tree(self) -> Tree[Token]:
        """Raises UnexpectedInput or TooManySteps."""
        parser: Any = copy(self._grammar.parser)
        self._advance = parser.predict_and_complete
        parser.predictions, parser.predict_and_complete = self, self._at
        parsed: Tree[Token] = parser.parse(self._text, "start")
        return parsed

    def __getitem__(self, symbol: NonTerminal) -> Sequence[Rule]:
        """Stands in for the parser's table of predictions. Once at each word is enough."""
        if symbol.name in self._predicted:
            return ()
        self._predicted.add(symbol.name)
        rules = self._grammar.predictions(symbol, self._ahead(self._grammar.firsts[symbol]))
        self._predicted.update(rule.origin.name for rule in rules)
        return rules

    def _at(self, at: int, to_scan: Any, columns: Any, *rest: Any) -> None:
        if not columns[at]:
            return
        if at:
            self._word, self._tried, self._found = _past_spaces(self._text, at), 0, 0
            self._predicted.clear()
        self._advance(at, to_scan, columns, *rest)
        self.steps += len(columns[at]) + len(to_scan)
        if self.steps > self._most_steps:
            raise TooManySteps
        bits = self._grammar.bits
        for item in [each for each in to_scan if not self._ahead(bits[each.expect.name])]:
            to_scan.remove(item)

    def _ahead(self, terminals: int) -> int:
        if untried := terminals & ~self._tried:
            self._found |= self._grammar.terminals_at(self._text, self._word, untried)
            self._tried |= untried
        return terminals & self._found


def _past_spaces(text: str, at: int) -> int:
    while text.startswith(" ", at):
        at += 1
    return at
