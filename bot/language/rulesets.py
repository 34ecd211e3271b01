"""Reading a ruleset file, as people keep them: a list post, a wiki page, a file from Notepad.

docs/rulesets.md has the layouts. A fault that would change the law is refused, by line number.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from lark import Lark, Token, UnexpectedInput

from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.edits import tidy
from bot.game.rulebook.numbering import read_number
from bot.game.rulebook.phrases import excerpt
from bot.game.rulebook.prose import comments, is_list_item, marked_heading, without_comments
from bot.game.rulebook.rules import Rule, Rulebook, numeric
from bot.resources import GRAMMAR
from bot.textfiles import file_text

_DOCUMENTS = (b"%PDF", b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_DECORATION = "-*#=_~ "
_BEFORE_A_NUMBER = frozenset({"rule", "rules", "and", "or", "to", "than", "of", "is", "by", "see"})
_DANGLING = frozenset({"a", "an", "the", "and", "or", "of", "not", "which", "that", "if"})
_SHORTEST_WRAPPED_LINE = 45
_LOOKAHEAD = 30
_FOOTER_LINES = 6


class _Line(NamedTuple):
    """`kind` is a rule of grammar/ruleset.lark, "text", "comment" or "gap" (blank or ruled)."""

    at: int
    text: str
    kind: str
    fields: dict[str, str]

    @property
    def number(self) -> str:
        return read_number(self.fields["NUMBER"]) or ""

    @property
    def key(self) -> tuple[int, ...]:
        return numeric(self.number)

    @property
    def rest(self) -> str:
        return self.fields.get("REST") or self.fields.get("CAPITALISED", "")

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def at_rest(self) -> bool:
        """Whether the next line cannot be the remainder of a wrapped sentence."""
        if self.kind in ("gap", "section", "mutability"):
            return True
        return self.text.rstrip("\"')”’").endswith((".", "!", "?", "]]", "*/", "=="))


@dataclass
class _Draft:
    head: _Line
    mutable: bool
    body: list[_Line] = field(default_factory=list)


def read_ruleset(data: bytes) -> tuple[Rulebook, list[Note]]:
    """The rules, and warnings for the operator."""
    lines = _lines(_decoded(data))
    labelled, numbered = list(_labelled_heads(lines)), list(_numbered_heads(lines))
    # One stray "Rule 4: ..." among numbered rules does not set the layout.
    stray = len(labelled) == 1 and len(numbered) > 1 and numbered[0].at < labelled[0].at
    heads = numbered if stray or not labelled else labelled
    if not heads:
        first = next((line for line in lines if line.kind != "gap"), lines[0])
        raise Refusal("rulebook.file_no_rules", line=first.at + 1, text=excerpt(first.text, 40))
    warnings: list[Note] = []
    drafts, sections = _drafts(lines[: _footer(lines, heads[-1].at)], heads, warnings)
    rules = [(draft.head.at + 1, _rule(draft, warnings)) for draft in drafts]
    warned = {warning.facts["line"] for warning in warnings}
    warnings += _cut_off([(line, rule) for line, rule in rules if line not in warned])
    warnings += _near_misses(lines, heads)
    if not any(rule.mutable for _, rule in rules):
        warnings.append(note("rulebook.file_all_immutable"))
    in_order = sorted((rule for _, rule in rules), key=lambda rule: numeric(rule.number))
    return replace(Rulebook().revised(in_order), sections=sections), warnings


def _decoded(data: bytes) -> str:
    text = file_text(data)
    if "\0" in text or data.startswith(_DOCUMENTS):
        raise Refusal("rulebook.file_not_text")
    return re.sub("\r*\n|[\r\f\u2028]", "\n", text.replace("\ufeff", "").rstrip("\x1a"))


@cache
def _parser() -> Lark:
    return Lark((GRAMMAR / "ruleset.lark").read_text(encoding="utf-8"), parser="lalr")


def _lines(text: str) -> list[_Line]:
    commented: set[int] = set()
    line = counted = 0
    for start, end in comments(text):
        line += text.count("\n", counted, start)
        counted = start
        # With a second opener inside, this one was never closed, and must not swallow rules.
        if text.find(text[start : start + 2], start + 2, end) < 0:
            commented.update(range(line + 1, line + 1 + text.count("\n", start, end)))
    lines = []
    for at, raw in enumerate(text.split("\n")):
        kind, fields = ("comment", {}) if at in commented else _parsed(raw.strip())
        lines.append(_Line(at, raw.rstrip(), kind, fields))
    return lines


def _parsed(line: str) -> tuple[str, dict[str, str]]:
    if not line.strip(_DECORATION + "─━═—"):
        return "gap", {}
    try:
        tree = _parser().parse(line)
    except UnexpectedInput:
        return "text", {}
    return str(tree.data), {t.type: str(t) for t in tree.children if isinstance(t, Token)}


def _labelled_heads(lines: list[_Line]) -> Iterator[_Line]:
    last: _Line | None = None
    for line in lines:
        if line.kind != "labelled" or is_list_item(line.text.lstrip()):
            continue
        previous = lines[line.at - 1]
        titled = line.fields.get("SEPARATOR") == ":" and not line.text.lstrip().startswith("rule")
        apart = line.at == 0 or previous.kind in ("gap", "section", "mutability")
        onward = last is None or line.key > last.key
        if (
            apart
            or (titled and (previous.at_rest or not _leads_to_number(previous)))
            or (onward and previous.at_rest)
        ):
            yield (last := line)


def _leads_to_number(line: _Line) -> bool:
    return line.text.lower().rpartition(" ")[2] in _BEFORE_A_NUMBER | {"in", "under", "with"}


def _numbered_heads(lines: list[_Line]) -> Iterator[_Line]:
    candidates = [line for line in lines if line.kind == "numbered"]
    last: _Line | None = None
    item = 0
    for index, line in enumerate(candidates):
        since = lines[candidates[index - 1].at if index else 0 : line.at]
        if last and not _under_heading(since):
            if line.indent > last.indent + 2 or line.fields["STOP"] != last.fields["STOP"]:
                continue
            ahead = [each.key for each in candidates[index + 1 : index + _LOOKAHEAD]]
            if _is_item(line, since[-1], last, item, ahead):
                item += 1
                continue
            if _is_wrapped(line, since[-1], last, ahead):
                continue
        item = 0
        yield (last := line)


def _under_heading(before: list[_Line]) -> bool:
    previous = next((line for line in reversed(before) if line.kind != "gap"), None)
    return previous is not None and previous.kind in ("section", "mutability")


def _is_item(
    line: _Line, previous: _Line, rule: _Line, item: int, ahead: list[tuple[int, ...]]
) -> bool:
    """Whether the line belongs to a numbered list inside `rule`, which has had `item` items."""
    if line.key != (item + 1,):
        return False
    if item == 0:
        return previous.text.endswith(":") or line.indent > rule.indent or ahead[:1] == [(2,)]
    run = ahead[: ahead.index((1,))] if (1,) in ahead else ahead
    return line.key <= rule.key or any(rule.key < key <= line.key for key in run)


def _is_wrapped(line: _Line, previous: _Line, rule: _Line, ahead: list[tuple[int, ...]]) -> bool:
    """Whether the number only ends a sentence that the line before began."""
    if previous.at_rest:
        return False
    if line.key <= rule.key:
        return _leads_to_number(previous) or len(previous.text) >= _SHORTEST_WRAPPED_LINE
    follows = line.key == (*rule.key[:-1], rule.key[-1] + 1)
    if not follows and (_leads_to_number(previous) or not line.rest):
        return True
    return bool(ahead) and rule.key < ahead[0] <= line.key


def _footer(lines: list[_Line], last_head: int) -> int:
    """Where a signature or the mailing list's footer starts."""
    for line in lines[last_head + 1 :]:
        if line.text == "--":
            return line.at
        if line.text.startswith(("_" * 20, "-" * 20)):
            below = lines[line.at + 1 : line.at + _FOOTER_LINES]
            words = " ".join(each.text for each in below).lower()
            if "listinfo" in words or "unsubscribe" in words or _names_a_list(below):
                return line.at
    return len(lines)


def _names_a_list(lines: list[_Line]) -> bool:
    return any(a.text.endswith(" mailing list") and "@" in b.text for a, b in pairwise(lines))


def _drafts(
    lines: list[_Line], heads: list[_Line], warnings: list[Note]
) -> tuple[list[_Draft], dict[str, str]]:
    drafts: list[_Draft] = []
    sections: dict[str, str] = {}
    current: _Draft | None = None
    mutable, headed, warned = True, False, False
    upcoming = heads[::-1]
    for line in lines:
        if upcoming and line is upcoming[-1]:
            drafts.append(current := _Draft(upcoming.pop(), mutable))
        elif upcoming and _is_heading(lines, line, current, upcoming[-1]):
            if line.kind == "section":
                sections[line.number] = line.rest.strip(_DECORATION)
            else:
                mutable = line.fields["MUTABILITY"].lower() == "mutable"
                restarts = drafts and upcoming[-1].key == drafts[0].head.key
                if not headed and restarts and upcoming[-1].kind == "numbered":
                    warnings.append(note("rulebook.file_left_out", line=drafts[0].head.at + 1))
                    drafts.clear()
                headed = True
            current, warned = None, False
        elif current:
            current.body.append(line)
        elif line.kind != "gap" and (drafts or sections or headed) and not warned:
            warnings.append(note("rulebook.file_left_out", line=line.at + 1))
            warned = True
    return _distinct(drafts), sections


def _is_heading(lines: list[_Line], line: _Line, rule: _Draft | None, following: _Line) -> bool:
    """Whether a line that looks like a heading of the ruleset is one, and not part of a rule."""
    if line.kind not in ("section", "mutability"):
        return False
    below = next(lines[n] for n in range(line.at + 1, len(lines)) if lines[n].kind != "gap")
    plain = line.text.lstrip()
    if rule and (is_list_item(plain) and plain[-1] not in _DECORATION):
        return False
    if rule and not lines[line.at - 1].at_rest and plain[0].islower():
        return False
    if rule is None or below is following or below.kind in ("section", "mutability"):
        return True
    if line.kind == "section":
        return following.key[:-1] == line.key != rule.head.key[:-1]
    return lines[line.at - 1].at_rest and not (marked_heading(plain) or plain.isupper())


def _distinct(drafts: list[_Draft]) -> list[_Draft]:
    seen: dict[tuple[int, ...], _Draft] = {}
    for draft in drafts:
        earlier = seen.get(draft.head.key)
        if earlier and not _is_contents_entry(earlier, draft):
            raise Refusal(
                "rulebook.file_repeated_number",
                rule=draft.head.number,
                line=draft.head.at + 1,
                first=earlier.head.at + 1,
            )
        seen[draft.head.key] = draft
    return list(seen.values())


def _is_contents_entry(entry: _Draft, rule: _Draft) -> bool:
    bare = all(line.kind == "gap" for line in entry.body)
    return entry.head.kind == "labelled" and bare and entry.head.rest == rule.head.rest


def _rule(draft: _Draft, warnings: list[Note]) -> Rule:
    head, body = draft.head, draft.body
    filled = [index for index, line in enumerate(body) if line.kind != "gap"]
    start, end = (filled[0], filled[-1] + 1) if filled else (0, 0)
    title, status = head.rest, head.fields.get("STATUS", "")
    runs_on = filled[:1] == [0] and _runs_on(head, body[0])
    if head.kind == "numbered" or runs_on or not filled:
        below = textwrap.dedent("\n".join(line.text for line in body[:end]))
        title, text = "", f"{head.rest}\n{below}".strip()
        if head.kind == "labelled" and text and not filled and not head.at_rest:
            warnings.append(note("rulebook.file_title_only", rule=head.number, line=head.at + 1))
    else:
        text = tidy("\n".join(line.text for line in body[start:end]))
        if head.text.lstrip()[0] in _DECORATION:
            title = title.strip(_DECORATION)
        if title.lower().endswith(("(immutable)", "(mutable)", "[immutable]", "[mutable]")):
            title, _, status = title.rpartition(" ")
    if not text:
        raise Refusal("rulebook.file_empty_rule", rule=head.number, line=head.at + 1)
    mutable = "immutable" not in status.lower() if status else draft.mutable
    revision = int(head.fields.get("REVISION", "/0")[1:])
    return Rule(head.number, " ".join(title.split()), text, mutable, revision)


def _runs_on(head: _Line, below: _Line) -> bool:
    """Whether what follows "Rule 4:" is the start of its text, and not a title."""
    sentence = below.text.lstrip()[:1].islower() or ". " in head.rest + " "
    return sentence and len(head.text) >= _SHORTEST_WRAPPED_LINE


def _cut_off(rules: list[tuple[int, Rule]]) -> list[Note]:
    unfinished = []
    for line, rule in rules:
        law = without_comments(rule.text).strip()
        last = law.rpartition("\n")[2].lstrip()
        if last and (last[-1].isalnum() or last[-1] in ",:") and not is_list_item(last):
            unfinished.append((line, rule.number, law.split()[-6:]))
    # Some people end no rule with a full stop, and then only a dangling word is a sign.
    unusual = 2 * len(unfinished) <= len(rules)
    return [
        note("rulebook.file_cut_off", rule=number, line=line, ending=" ".join(words))
        for line, number, words in unfinished
        if unusual or words[-1].lower() in _DANGLING
    ]


def _near_misses(lines: list[_Line], heads: list[_Line]) -> Iterator[Note]:
    """A mistyped first line, such as "Rule 12a: Oil" or "12 Oil burns.", would hide a rule."""
    missing = {str(head.key[-1] + 1) for head in heads} - {head.number for head in heads}
    for line in lines:
        if line.kind != "text" or (line.at and not lines[line.at - 1].at_rest):
            continue
        if heads[0].kind == "labelled":
            label, colon, _ = line.text.partition(":")
            words = label.lower().split()
            close = bool(colon) and len(words) == 2 and words[0] == "rule" and words[1][0].isdigit()
        else:
            close = line.at > heads[0].at and line.text.split()[0] in missing
        if close:
            yield note("rulebook.file_near_miss", line=line.at + 1, text=excerpt(line.text, 40))
