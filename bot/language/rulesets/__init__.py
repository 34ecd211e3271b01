"""Reading a ruleset file as people publish them: a list post, a wiki page, Markdown, a report.

`lines` reads each line alone, `heads` finds those that start a rule, `pieces` says whose each other
line is, `texts` makes the rules, and `doubts` warns. docs/rulesets.md has the layouts. A fault that
would change the law is refused, by line number.
"""

from dataclasses import dataclass, replace

from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.phrases import excerpt
from bot.game.rulebook.rules import Rulebook, numeric
from bot.language.rulesets import doubts
from bot.language.rulesets.heads import find_heads
from bot.language.rulesets.lines import filled, read_lines, size
from bot.language.rulesets.pieces import Pieces, RuleLines, RulesetCutter
from bot.language.rulesets.texts import make_rules


@dataclass(frozen=True)
class RulesetFile:
    """`found` and `warnings` are for the operator."""

    rulebook: Rulebook
    found: Note
    warnings: list[Note]


def read_ruleset(data: bytes) -> tuple[Rulebook, list[Note]]:
    """The rules, and warnings for the operator."""
    read = read_ruleset_file(data)
    return read.rulebook, read.warnings


def read_ruleset_file(data: bytes) -> RulesetFile:
    lines = read_lines(data)
    heads = find_heads(lines)
    if not heads.lines:
        first = (filled(lines) or lines)[0]
        raise Refusal("rulebook.file_no_rules", line=first.at + 1, text=excerpt(first.text, 40))
    pieces = RulesetCutter(lines, heads).cut()
    distinct = _distinct(pieces.rules)
    warnings = list(doubts.left_out(pieces.left_out))
    title_only: list[Note] = []
    rules = make_rules(distinct, title_only)
    placed = [(each.head.at + 1, rule) for each, rule in zip(distinct, rules, strict=True)]
    warned = {warning.facts["line"] for warning in title_only}
    warnings += title_only
    warnings += doubts.oversized(placed)
    warnings += doubts.cut_off([(line, rule) for line, rule in placed if line not in warned])
    if heads.layout == "unnumbered":
        warnings.append(note("ruleset.numbers_given"))
    else:
        warnings += doubts.near_misses(lines, heads)
    if not any(rule.mutable for rule in rules):
        warnings.append(note("rulebook.file_all_immutable"))
    in_order = sorted(rules, key=lambda rule: numeric(rule.number))
    rulebook = replace(Rulebook().revised(in_order), sections=pieces.sections)
    return RulesetFile(rulebook, _found(rulebook, pieces), warnings)


def _distinct(rules: list[RuleLines]) -> list[RuleLines]:
    seen: dict[tuple[int, ...], RuleLines] = {}
    for rule in rules:
        earlier = seen.get(rule.head.key)
        if earlier and not _is_contents_entry(earlier, rule):
            raise Refusal(
                "rulebook.file_repeated_number",
                rule=rule.head.number,
                line=rule.head.at + 1,
                first=earlier.head.at + 1,
            )
        seen[rule.head.key] = rule
    return list(seen.values())


def _is_contents_entry(entry: RuleLines, rule: RuleLines) -> bool:
    bare = not filled(entry.body)
    return entry.head.kind == "labelled" and bare and rule.head.rest in ("", entry.head.rest)


def _found(rulebook: Rulebook, pieces: Pieces) -> Note:
    rules = list(rulebook.rules.values())
    longest = max(rules, key=lambda rule: len(rule.text.split()))
    return note(
        "ruleset.found",
        rules=len(rules),
        first=[rules[0].number, rules[0].title],
        last=[rules[-1].number, rules[-1].title],
        titled=sum(bool(rule.title) for rule in rules),
        immutable=sum(not rule.mutable for rule in rules),
        powers=sum(rule.power is not None for rule in rules),
        revised=sum(rule.revision > 0 for rule in rules),
        longest=[longest.number, len(longest.text.split())],
        sections=list(pieces.sections.values()),
        categories=list(dict.fromkeys(pieces.categories)),
        kept=sum(len(rule.text.split()) for rule in rules),
        left_out=sum(size(lines) for _, lines in pieces.left_out),
    )
