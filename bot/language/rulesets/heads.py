"""Which lines start a rule. A file has one layout, and each layout has a function here."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from bot.game.rulebook.prose import is_list_item
from bot.language.rulesets.lines import RulesetLine, filled, size

Layout = Literal["labelled", "marked", "numbered", "unnumbered"]

SHORTEST_WRAPPED_LINE = 45
_BEFORE_A_NUMBER = frozenset({"rule", "rules", "and", "or", "to", "than", "of", "is", "by", "see"})
_LOOKAHEAD = 30
_FEWEST_OF_A_KIND = 3


class Heads(NamedTuple):
    layout: Layout
    lines: list[RulesetLine]


def find_heads(lines: list[RulesetLine]) -> Heads:
    labelled, marked = _labelled(lines), list(_marked(lines))
    numbered = list(_numbered(_outside_asides(lines), lines))
    rival = max(marked, numbered, key=len)
    # One stray "Rule 4: ..." among numbered rules does not set the layout.
    stray = len(labelled) == 1 and len(rival) > 1 and rival[0].at < labelled[0].at
    if labelled and not stray:
        return Heads("labelled", labelled)
    if len(marked) > 1 and not _mostly_unnumbered(lines, marked) and _holds_all(marked, numbered):
        return Heads("marked", marked)
    if _mostly_unnumbered(lines, numbered) and (unnumbered := _unnumbered(lines)):
        return Heads("unnumbered", unnumbered)
    return Heads("numbered", numbered) if numbered else Heads("marked", marked)


# "Rule 12: Title"


def _labelled(lines: list[RulesetLine]) -> list[RulesetLine]:
    candidates = [line for line in lines if _is_label(line)]
    counts = Counter(mark for line in candidates for mark in _marks(line))
    # A table of contents may name each rule once more, without the marks.
    usual = {mark for mark, count in counts.items() if 3 * count >= len(candidates)}
    typical = [line for line in candidates if _marks(line) & usual]
    if typical:
        margin = Counter(line.indent for line in typical).most_common(1)[0][0]
        taken = {line.key for line in typical if line.indent <= margin + 2}
        candidates = [
            line
            for line in candidates
            if line.indent <= margin + 2
            and (
                _marks(line) & usual or (line.key not in taken and _stands_out(line, lines, usual))
            )
        ]
    heads: list[RulesetLine] = []
    for line in candidates:
        previous = lines[line.at - 1]
        titled = line.fields.get("SEPARATOR") == ":" and not line.words.startswith("rule")
        onward = not heads or line.key > heads[-1].key
        if (
            line.depth
            or _is_apart(line, lines)
            or ("terms" in _marks(line) & usual and not line.rest)
            or (titled and (previous.at_rest or not _leads_to_number(previous)))
            or (onward and previous.at_rest)
        ):
            heads.append(line)
    return heads


def _is_label(line: RulesetLine) -> bool:
    if line.kind != "labelled":
        return False
    if line.emphasised:
        return not line.after[:1].islower()
    sentence = line.rest and "SEPARATOR" not in line.fields and not line.rest[0].isupper()
    return bool(line.depth) or not (sentence or is_list_item(line.text.lstrip()))


def _marks(line: RulesetLine) -> set[str]:
    marks = {
        "revision": "REVISION" in line.fields,
        "terms": "TERMS" in line.fields,
        "heading": line.depth > 0,
        "emphasis": line.emphasised,
    }
    return {mark for mark, present in marks.items() if present}


def _stands_out(line: RulesetLine, lines: list[RulesetLine], usual: set[str]) -> bool:
    """Whether a line that lacks the file's usual marks is still plainly no sentence."""
    # In Markdown, a line that follows text is published as part of that paragraph.
    after_text = lines[line.at - 1].at_rest and "heading" not in usual
    if line.depth or (line.fields.get("SEPARATOR") == ":" and after_text):
        return True
    return _is_apart(line, lines) and line.could_be_title and ". " not in line.rest


def _is_apart(line: RulesetLine, lines: list[RulesetLine]) -> bool:
    previous = lines[line.at - 1]
    return line.at == 0 or previous.is_gap or _is_heading(previous)


def _is_heading(line: RulesetLine) -> bool:
    return line.depth > 0 or line.kind in ("section", "mutability")


def _leads_to_number(line: RulesetLine) -> bool:
    last = line.text.rstrip().lower().rpartition(" ")[2]
    return last in _BEFORE_A_NUMBER | {"in", "under", "with"}


# "### 12. Title" and "**12** Text"


def _marked(lines: list[RulesetLine]) -> Iterator[RulesetLine]:
    written = filled(lines)
    last: RulesetLine | None = None
    for line, below in zip(written, [*written[1:], None], strict=False):
        if line.kind != "numbered" or not line.is_marked:
            continue
        if line.emphasised and (not lines[line.at - 1].at_rest or line.after[:1].islower()):
            continue
        if line.depth and below and below.kind == "numbered" and _is_under(below, line):
            continue
        if last and last.depth and _is_under(line, last) and len(line.key) == 1:
            continue
        yield (last := line)


def _is_under(line: RulesetLine, heading: RulesetLine) -> bool:
    return line.emphasised or line.depth > heading.depth


def _holds_all(marked: list[RulesetLine], numbered: list[RulesetLine]) -> bool:
    """False if the marked numbers only head groups of rules, as "## 1. Basics" over "101."."""
    keys = [line.key for line in numbered]
    return len(keys) <= len(marked) or keys != sorted(set(keys)) or keys[0] == (1,) != marked[0].key


# "12. Text"


def _outside_asides(lines: list[RulesetLine]) -> list[RulesetLine]:
    """The numbered lines, but for those in a list of players or a table of contents."""
    found, aside = [], False
    for line in lines:
        if _is_heading(line):
            aside = line.kind == "aside"
        elif line.kind == "numbered" and not aside and not line.emphasised:
            found.append(line)
    stopped = [line for line in found if _has_stop(line)]
    bare = [
        line
        for line in found
        if not _has_stop(line)
        and (line.rest[:1].isupper() or "TERMS" in line.fields)
        and _is_apart(line, lines)
    ]
    return bare if len(bare) >= max(_FEWEST_OF_A_KIND, len(stopped)) else stopped


def _has_stop(line: RulesetLine) -> bool:
    return line.fields.get("STOP", "").endswith((".", ")", ":"))


def _numbered(candidates: list[RulesetLine], lines: list[RulesetLine]) -> Iterator[RulesetLine]:
    last: RulesetLine | None = None
    item = 0
    for index, line in enumerate(candidates):
        since = lines[candidates[index - 1].at if index else 0 : line.at]
        if last and not _under_heading(since):
            if line.indent > last.indent + 2 or line.fields.get("STOP") != last.fields.get("STOP"):
                continue
            ahead = [each.key for each in candidates[index + 1 : index + _LOOKAHEAD]]
            if _is_item(line, since[-1], last, item, ahead):
                item += 1
                continue
            if _is_wrapped(line, since[-1], last, ahead):
                continue
        item = 0
        yield (last := line)


def _under_heading(before: list[RulesetLine]) -> bool:
    return any(line.kind in ("section", "mutability") for line in filled(before)[-1:])


def _is_item(
    line: RulesetLine,
    previous: RulesetLine,
    rule: RulesetLine,
    item: int,
    ahead: list[tuple[int, ...]],
) -> bool:
    """Whether the line belongs to a numbered list inside `rule`, which has had `item` items."""
    if line.key != (item + 1,):
        return False
    if item == 0:
        introduced = previous.text.rstrip().endswith(":")
        return introduced or line.indent > rule.indent or ahead[:1] == [(2,)]
    run = ahead[: ahead.index((1,))] if (1,) in ahead else ahead
    return line.key <= rule.key or any(rule.key < key <= line.key for key in run)


def _is_wrapped(
    line: RulesetLine, previous: RulesetLine, rule: RulesetLine, ahead: list[tuple[int, ...]]
) -> bool:
    """Whether the number only ends a sentence that the line before began."""
    if previous.at_rest:
        return False
    if line.key <= rule.key:
        return _leads_to_number(previous) or len(previous.text) >= SHORTEST_WRAPPED_LINE
    follows = line.key == (*rule.key[:-1], rule.key[-1] + 1)
    if not follows and (_leads_to_number(previous) or not line.rest):
        return True
    return bool(ahead) and rule.key < ahead[0] <= line.key


# "== Title ==", where the wiki supplied the numbers


def _mostly_unnumbered(lines: list[RulesetLine], heads: list[RulesetLine]) -> bool:
    """Whether most of the text is under a heading, with no number between the two."""
    starts = {head.at for head in heads}
    loose: list[RulesetLine] = []
    open_depth = None
    in_rule = False
    for line in lines:
        if line.at in starts:
            in_rule, open_depth = True, line.depth or None
        elif line.depth and (open_depth is None or line.depth <= open_depth):
            in_rule = False
        elif not in_rule:
            loose.append(line)
    return 2 * size(loose) > size([line for line in lines if not line.depth])


def _unnumbered(lines: list[RulesetLine]) -> list[RulesetLine]:
    """The outermost level at which headings mostly have text of their own, numbered in order."""
    written = filled(lines)
    with_text = {line.at for line, below in pairwise(written) if not below.depth}
    levels: dict[int, list[RulesetLine]] = {}
    for line in written:
        if line.depth and line.kind not in ("aside", "mutability", "history"):
            levels.setdefault(line.depth, []).append(line)
    for _, level in sorted(levels.items()):
        texts = sum(heading.at in with_text for heading in level)
        if len(level) >= _FEWEST_OF_A_KIND and 3 * texts > 2 * len(level):
            return [
                replace(line, kind="numbered", fields={"NUMBER": str(n), "REST": line.words})
                for n, line in enumerate(level, 1)
            ]
    return []
