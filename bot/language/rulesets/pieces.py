"""Cutting a file at its heads, so that each line is a rule's, a heading, or knowingly left out."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from bot.game.rulebook.prose import is_list_item
from bot.language.rulesets.heads import Heads
from bot.language.rulesets.lines import RulesetLine, filled

Reason = Literal["preamble", "description", "history", "footer", "loose"]

_FOOTER_LINES = 6
_LONGEST_BANNER = 12
_LONGEST_MINOR_WORD = 4


class LeftOut(NamedTuple):
    reason: Reason
    lines: list[RulesetLine]


@dataclass
class RuleLines:
    head: RulesetLine
    mutable: bool
    body: list[RulesetLine]


@dataclass
class Pieces:
    rules: list[RuleLines] = field(default_factory=list)
    sections: dict[str, str] = field(default_factory=dict)
    categories: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


class RulesetCutter:
    def __init__(self, lines: list[RulesetLine], heads: Heads) -> None:
        self._lines, self._heads, self._layout = lines, heads.lines, heads.layout
        self._end = _footer(lines, self._heads[-1].at)
        starts = [head.at for head in self._heads]
        self._preamble = lines[: starts[0]]
        self._bodies = [lines[a + 1 : b] for a, b in pairwise([*starts, self._end])]
        self._indented = self._layout != "numbered" and self._texts_are_indented()
        above = [filled(part)[-1:] for part in (self._preamble, *self._bodies[:-1])]
        # Headings like one that stands right above a rule are the ruleset's, and not a rule's.
        self._outer = {_style(line): line.depth for each in above for line in each if line.depth}
        plain = [bool(each) and self._is_plain_heading(each[0]) for each in above]
        self._plain_headings = plain[0] and any(plain[1:])
        self._pieces = Pieces()
        self._mutable = True
        self._headed = False

    def cut(self) -> Pieces:
        self._between(self._preamble, self._heads[0], "preamble")
        for head, body, following in zip(
            self._heads, self._bodies, [*self._heads[1:], None], strict=True
        ):
            end = self._end_of_rule(head, body, following)
            end_of_text = _start_of_history(body[:end])
            self._pieces.rules.append(RuleLines(head, self._mutable, body[:end_of_text]))
            self._leave_out("history", body[end_of_text:end])
            self._between(body[end:], following, "loose")
        self._leave_out("footer", self._lines[self._end :])
        return self._pieces

    def _texts_are_indented(self) -> bool:
        """Agora's way: a rule's text is set in, so what is at the margin is not its text."""
        votes: Counter[bool] = Counter()
        for head, body in zip(self._heads, self._bodies, strict=True):
            first = _paragraph_after_title(head, body)
            votes[bool(first) and all(line.indent > head.indent for line in first)] += 1
        powers = any("TERMS" in head.fields for head in self._heads)
        return votes[True] > 2 * votes[False] and (powers or votes[True] > 2)

    def _end_of_rule(
        self, head: RulesetLine, body: list[RulesetLine], following: RulesetLine | None
    ) -> int:
        written = filled(body)
        text = _paragraph_after_title(head, body)
        set_in = self._indented and text and text[0].indent > head.indent
        for index, line in enumerate(body):
            if line.kind == "blank":
                continue
            if set_in and line.at > text[0].at and line.indent <= head.indent:
                return index
            if set_in and line.indent > head.indent:
                continue
            has_text = bool(head.rest or head.after) and not (head.depth or head.kind == "labelled")
            has_text = has_text or (bool(written) and line.at > written[0].at)
            if self._ends_rule(line, head, following, has_text):
                return index
        return len(body)

    def _ends_rule(
        self, line: RulesetLine, head: RulesetLine, following: RulesetLine | None, has_text: bool
    ) -> bool:
        if line.kind == "ruler":
            return has_text and self._opens_banner(line, following)
        if line.depth and head.depth and not head.underlined and not line.underlined:
            if line.depth <= head.depth:
                return True
            if not self._is_just_above(line, following):
                return False
        its_status = line.kind == "mutability" and not has_text and " " not in line.words
        if line.kind in ("section", "mutability") and following and not its_status:
            return self._is_ruleset_heading(line, head, following)
        if not has_text:
            return False
        if line.depth:
            return line.depth <= self._outer.get(_style(line), 0) and (
                not head.depth or line.depth <= head.depth
            )
        if not self._is_just_above(line, following):
            return False
        if line.kind == "numbered" and following:
            return _numbers_section(line, following) and line.key != head.key[:-1]
        apart = self._lines[line.at - 1].is_gap
        return (line.kind == "division" and apart and line.could_be_title) or (
            self._plain_headings and self._is_plain_heading(line)
        )

    def _below(self, line: RulesetLine) -> RulesetLine | None:
        rest = (self._lines[at] for at in range(line.at + 1, len(self._lines)))
        return next((each for each in rest if not each.is_gap), None)

    def _is_just_above(self, line: RulesetLine, head: RulesetLine | None) -> bool:
        below = self._below(line)
        return bool(head and below and below.at == head.at)

    def _is_plain_heading(self, line: RulesetLine) -> bool:
        """A few capitalised words that stand alone."""
        alone = line.at == 0 or self._lines[line.at - 1].is_gap
        if not (alone and line.could_be_title and line.kind in ("text", "division")):
            return False
        words = line.words.split()
        capitals = all(w[0].isupper() or len(w) <= _LONGEST_MINOR_WORD for w in words)
        return (
            line.words[0].isupper() and line.words[-1].isalnum() and (capitals or line.emphasised)
        )

    def _opens_banner(self, ruler: RulesetLine, following: RulesetLine | None) -> bool:
        """A double rule, a category's name and perhaps a description, and another rule."""
        if following is None or following.at - ruler.at > _LONGEST_BANNER:
            return False
        if not ruler.text.startswith("=") or not self._lines[ruler.at - 1].at_rest:
            return False
        name, *rest = self._lines[ruler.at + 1 : following.at + 1]
        closing = [line for line in rest[:-1] if line.kind != "blank"][-1:]
        return name.could_be_title and any(line.kind == "ruler" for line in closing)

    def _is_ruleset_heading(
        self, line: RulesetLine, head: RulesetLine, following: RulesetLine
    ) -> bool:
        """Whether "Section 2" or "Mutable rules" heads the rules below, and is no part of one."""
        plain = line.text.strip()
        if is_list_item(plain) and not plain.endswith(plain[0]):
            return False
        previous, below = self._lines[line.at - 1], self._below(line)
        if not previous.at_rest and plain[0].islower():
            return False
        if line.kind == "section" and not _names_section(line):
            return False
        if below and (below.at == following.at or below.kind in ("section", "mutability")):
            return True
        if line.kind == "section":
            return following.key[:-1] == line.key != head.key[:-1]
        if line.depth:
            return line.depth <= self._outer.get(_style(line), 0)
        opens_text = not filled(self._lines[head.at + 1 : line.at]) and head.kind == "labelled"
        return previous.at_rest and not (plain.isupper() or opens_text)

    def _between(
        self, lines: list[RulesetLine], following: RulesetLine | None, reason: Reason
    ) -> None:
        """Take the headings from lines that are no rule's, and leave out the remainder."""
        run: list[RulesetLine] = []
        for line in filled(lines):
            if self._take_heading(line, following, reason):
                self._leave_out(reason, run)
                run = []
                in_banner = self._lines[line.at - 1].kind == "ruler" and not line.depth
                reason = "description" if in_banner and "NUMBER" not in line.fields else "loose"
            elif line.kind in ("history", "change") and reason == "loose":
                self._leave_out(reason, run)
                run, reason = [line], "history"
            else:
                run.append(line)
        self._leave_out(reason, run)

    def _take_heading(
        self, line: RulesetLine, following: RulesetLine | None, reason: Reason
    ) -> bool:
        if following is None or (self._indented and line.indent > following.indent):
            return False
        if line.kind == "mutability":
            self._mutable = line.fields["MUTABILITY"].lower() == "mutable"
            self._drop_list_in_preamble(following)
        elif _names_section(line) or _numbers_section(line, following):
            self._pieces.sections[line.number] = line.rest
        elif self._is_category(line, following, reason):
            self._pieces.categories.append(line.words)
        else:
            return False
        return True

    def _is_category(self, line: RulesetLine, following: RulesetLine, reason: Reason) -> bool:
        above = self._lines[line.at - 1]
        if line.at and above.kind == "ruler" and self._opens_banner(above, following):
            return True
        if reason == "preamble":
            if not self._is_just_above(line, following):
                return False
            # The file's own title is no category.
            if not (filled(self._lines[: line.at]) or self._plain_headings):
                return False
        if line.depth:
            return line.kind not in ("labelled", "history")
        plain = line.kind == "division" or (self._plain_headings and self._is_plain_heading(line))
        return plain and self._is_just_above(line, following)

    def _drop_list_in_preamble(self, following: RulesetLine) -> None:
        """A numbered list above the first heading, if the rules then start from its number."""
        rules = self._pieces.rules
        restarts = rules and following.key == rules[0].head.key
        if restarts and not self._headed and self._layout == "numbered":
            self._leave_out("loose", [line for rule in rules for line in (rule.head, *rule.body)])
            rules.clear()
        self._headed = True

    def _leave_out(self, reason: Reason, lines: list[RulesetLine]) -> None:
        if written := filled(lines):
            self._pieces.left_out.append(LeftOut(reason, written))


def _style(heading: RulesetLine) -> str:
    return "underlined" if heading.underlined else heading.text.lstrip()[0]


def _names_section(line: RulesetLine) -> bool:
    """Not "Section 2 of the map is wet"."""
    titled = line.is_marked or "SEPARATOR" in line.fields or not line.rest
    return line.kind == "section" and titled


def _numbers_section(line: RulesetLine, following: RulesetLine) -> bool:
    """As "2. Voting" does, above rule 2.1."""
    return line.kind == "numbered" and line.could_be_title and following.key[:-1] == line.key


def _paragraph_after_title(head: RulesetLine, body: list[RulesetLine]) -> list[RulesetLine]:
    """Up to three lines from the start of the text, past any title below the head."""
    start = 0
    if not head.rest:
        while start < min(2, len(body)) and body[start].words and body[start].indent <= head.indent:
            start += 1
    paragraph: list[RulesetLine] = []
    for line in body[start:]:
        if (line.is_gap and paragraph) or len(paragraph) > 2:
            break
        if not line.is_gap:
            if paragraph and line.kind in ("history", "change"):
                break
            paragraph.append(line)
    return paragraph


def _start_of_history(body: list[RulesetLine]) -> int:
    """Where a rule's history or annotations begin. A rule may have a section on history, too."""
    written = filled(body)
    start = len(body)
    for index in reversed(range(len(body))):
        line = body[index]
        if not written or (line.at <= written[0].at and line.kind != "change"):
            break
        if line.kind == "history" and body[index - 1].at_rest:
            entries = " ".join(each.text for each in body[index : index + 4])
            if any(map(str.isdigit, entries)) or not filled(body[index + 1 : start]):
                start = index
        elif line.kind == "change" and index and body[index - 1].at_rest:
            run = body[index:start]
            opening = (b for a, b in pairwise(run) if a.is_gap and not b.is_gap)
            if all(each.kind == "change" for each in opening):
                start = index
    return start


def _footer(lines: list[RulesetLine], last_head: int) -> int:
    """Where a signature or the mailing list's footer starts."""
    for line in lines[last_head + 1 :]:
        if line.text.rstrip() == "--" or line.text.startswith("END OF THE "):
            return line.at
        if line.text.startswith(("_" * 20, "-" * 20)):
            below = lines[line.at + 1 : line.at + _FOOTER_LINES]
            words = " ".join(each.text for each in below).lower()
            if "listinfo" in words or "unsubscribe" in words or _names_a_list(below):
                return line.at
    return len(lines)


def _names_a_list(lines: list[RulesetLine]) -> bool:
    return any(a.words.endswith(" mailing list") and "@" in b.text for a, b in pairwise(lines))
