"""What the operator should check in a ruleset that has been read."""

import re
from collections.abc import Iterator

from bot.game.notes import Note, note
from bot.game.rulebook.phrases import excerpt
from bot.game.rulebook.prose import is_list_item, without_comments
from bot.game.rulebook.rules import RULE_NUMBER, Rule
from bot.language.rulesets.heads import Heads
from bot.language.rulesets.lines import RulesetLine, size
from bot.language.rulesets.pieces import LeftOut

_DANGLING = frozenset({"a", "an", "the", "and", "or", "of", "not", "which", "that", "if"})
_NAMED = re.compile(rf"\brule ({RULE_NUMBER})", re.IGNORECASE)
# In words.
_SIZEABLE = 60
_LONG_FOR_AN_ONLY_RULE = 150
_LONG_AMONG_OTHERS = 600


def left_out(pieces: list[LeftOut]) -> Iterator[Note]:
    """Text of no known kind is always named, and the known kinds when there is much of them."""
    for reason, lines in pieces:
        if reason == "loose" and size(lines) < _SIZEABLE:
            yield note("rulebook.file_left_out", line=lines[0].at + 1)
        elif reason in ("loose", "preamble", "footer") and size(lines) >= _SIZEABLE:
            yield note(
                "ruleset.passage_left_out",
                first=lines[0].at + 1,
                last=lines[-1].at + 1,
                words=size(lines),
                text=excerpt(lines[0].text.strip(), 40),
            )
    for kind in ("description", "history"):
        found = [lines for reason, lines in pieces if reason == kind]
        words = sum(map(size, found))
        if words >= (_SIZEABLE if kind == "description" else 1):
            yield note("ruleset.kind_left_out", kind=kind, words=words, line=found[0][0].at + 1)


def oversized(rules: list[tuple[int, Rule]]) -> Iterator[Note]:
    """A rule that holds nearly the whole file has probably swallowed others."""
    sizes = [len(rule.text.split()) for _, rule in rules]
    words = max(sizes)
    long = _LONG_FOR_AN_ONLY_RULE if len(rules) == 1 else _LONG_AMONG_OTHERS
    if words >= long and 3 * words > 2 * sum(sizes):
        line, rule = rules[sizes.index(words)]
        yield note("ruleset.oversized", rule=rule.number, line=line, words=words)


def cut_off(rules: list[tuple[int, Rule]]) -> list[Note]:
    unfinished = []
    for line, rule in rules:
        law = without_comments(rule.text).strip()
        last = law.rpartition("\n")[2]
        # A list or a table needs no full stop, and nor does the indented remainder of an item.
        listed = is_list_item(last.lstrip()) or last[:1].isspace() or "   " in last
        if last and (last[-1].isalnum() or last[-1] in ",:") and not listed:
            unfinished.append((line, rule.number, law.split()[-6:]))
    # Some people end no rule with a full stop, and then only a dangling word is a sign.
    unusual = 2 * len(unfinished) <= len(rules)
    return [
        note("rulebook.file_cut_off", rule=number, line=line, ending=" ".join(words))
        for line, number, words in unfinished
        if unusual or words[-1].lower() in _DANGLING
    ]


def near_misses(lines: list[RulesetLine], heads: Heads) -> Iterator[Note]:
    starts = {head.at for head in heads.lines}
    numbers = {head.number for head in heads.lines}
    plain = [head.key[0] for head in heads.lines if len(head.key) == 1]
    missing = {str(number + 1) for number in plain} - numbers
    for line in lines:
        if line.at in starts or not line.words:
            continue
        label, colon, _ = line.words.partition(":")
        first, *others = label.lower().split() or [""]
        if line.kind == "labelled" and line.number in numbers:
            close = False
        elif heads.layout == "labelled":
            numbered = first == "rule" and bool(others) and others[0][0].isdigit()
            shaped = (colon and len(others) == 1) or line.depth or "(power" in label.lower()
            named = _NAMED.search(line.words) if line.depth else None
            close = bool(numbered and shaped) or bool(named and named[1].upper() not in numbers)
        else:
            skipped = line.at > heads.lines[0].at and first in missing
            close = skipped or (line.is_marked and first.rstrip(".)") in missing)
        if close:
            yield note("rulebook.file_near_miss", line=line.at + 1, text=excerpt(line.text, 40))
