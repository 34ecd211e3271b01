"""Builds what a rule's text says about precedence, from grammar/stances.lark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from lark import Lark, Token, Tree

from bot.game.rulebook.prose import HIDDEN, masked, outline, sentences
from bot.game.rulebook.rules import Rule
from bot.game.rulebook.stances import AllRules, NumberedRules, PrecedenceStatement, RulesMeant
from bot.language.grammar_files import cached_parser, grammar_text

_VERBS = {"OVERRIDES", "PREVAILS", "DEFERS", "NOTWITHSTANDING"}
_BREAKS = {"COMMA", "AND", "BUT", "NEW_CLAUSE"}
_NEGATIONS = {"NOT", "NOR", "NEVER", "NO"}
_AUXILIARIES = {"AUXILIARY", "IS", "ALSO", "NOT", "NOR", "NEVER"}
_EXCEPTIONS = {"EXCEPT", "BUT", "NOT"}
_BETWEEN_NAMES = {"BETWEEN_NAMES", "RULE", "THIS_RULE", "AND", "OR", "NOR", "ALSO", "COMMA"}
_PRONOUNS = {"IT", "THEM", "THAT_RULE"}
_BRACKETS = {"OPEN", "CLOSE"}
# In characters: how far from a verb its subject may be, and the longest aside or rule title.
_REACH, _LONGEST_ASIDE, _LONGEST_TITLE = 240, 62, 81


@dataclass(frozen=True, slots=True)
class _Piece:
    """`kind` is a terminal's name. Of a range of numbers, `text` is the first."""

    kind: str
    text: str
    start: int
    last: str | None = None


_Pieces = Sequence[_Piece]
_THIS_RULE = (_Piece("THIS_RULE", "this rule", 0),)


@cache
def _parser() -> Lark:
    return cached_parser(grammar_text("stances"), lexer="basic")


def read_stances(rule: Rule) -> list[PrecedenceStatement]:
    law, own, found = masked(rule.text), rule.number.lower(), []
    for paragraph in outline(rule.text).paragraphs:
        for start, end in sentences(law, paragraph):
            sentence = " ".join(law[start:end].replace(HIDDEN, " ").split())
            tree = _parser().parse(sentence.lower().replace("–", "-"))
            for wins, over in _statements(list(map(_piece, tree.children)), own):
                found.append(PrecedenceStatement(wins, tuple(_rules_meant(over)), sentence))
    return found


def _piece(node: Token | Tree[Token]) -> _Piece:
    if isinstance(node, Token):
        return _Piece(node.type, str(node), node.start_pos or 0)
    first, *last = (each for each in map(_piece, node.children) if each.kind == "NUMBER")
    return _Piece("NUMBER", first.text, first.start, last[0].text if last else None)


def _statements(pieces: _Pieces, own: str) -> Iterator[tuple[bool | None, _Pieces]]:
    """Whether this rule wins (None where that is denied), and words that start with over what."""
    places = [-1, *(at for at, piece in enumerate(pieces) if piece.kind in _VERBS), len(pieces)]
    names_itself = any(piece.text == "this rule" for piece in pieces)
    subject: _Pieces = ()
    for previous, at, following in zip(places, places[1:], places[2:], strict=False):
        verb, after = pieces[at], pieces[at + 1 : following]
        near = [each for each in pieces[previous + 1 : at] if verb.start - each.start <= _REACH]
        before = _without_aside(near)
        subject = _subject(before) or subject
        if verb.kind == "NOTWITHSTANDING":
            trailing = not after or after[0].kind in ("COMMA", "FULL_STOP")
            rules = _cited(before) if trailing else after
            if _starts(rules, "RULE") or _is_citation(rules):
                yield True, rules
            continue
        denied = any(piece.kind in _NEGATIONS for piece in _last_clause(before))
        refers_back = len(subject) == 1 and subject[0].kind == "THAT_RULE"
        others = _cited(before if refers_back else subject)
        is_subject = _ends_with_itself(subject, own)
        has_object = verb.kind != "PREVAILS" and not (after and after[0].kind in _PRONOUNS)
        if not has_object:
            over_itself = others and not is_subject and (refers_back or names_itself)
            after = _THIS_RULE if over_itself else _cited(before) or _cited(after)
        wins = verb.kind != "DEFERS"
        if is_subject:
            yield None if denied else wins, after
        elif others and _starts_with_itself(after, own):
            yield None if denied else not wins, others
        elif not others and has_object and _starts(after, "RULE", "NUMBER"):
            # "Support overrides rule 22" is a claim. "The older rule overrides other rules" is not.
            yield None if denied else wins, after


def _starts(pieces: _Pieces, *kinds: str) -> bool:
    return tuple(piece.kind for piece in pieces[: len(kinds)]) == kinds


def _without_aside(before: _Pieces) -> _Pieces:
    """ "This rule, being newer, overrides" is about this rule."""
    commas = [at for at, piece in enumerate(before) if piece.kind == "COMMA"][-2:]
    if len(commas) < 2 or commas[1] != len(before) - 1:
        return before
    opening, kept = before[commas[0]], before[: commas[0]]
    is_short = before[-1].start - opening.start <= _LONGEST_ASIDE
    return kept if is_short and kept and kept[-1].text == "this rule" else before


def _last_clause(pieces: _Pieces) -> _Pieces:
    breaks = (at for at, piece in enumerate(pieces) if piece.kind in _BREAKS)
    return pieces[max(breaks, default=-1) + 1 :]


def _subject(before: _Pieces) -> _Pieces:
    """The last clause, or the list of rules that ends it, whose commas and "and" end no clause."""
    bare = [piece for piece in before if piece.kind not in _AUXILIARIES]
    return max(_last_clause(bare), _closing_list(bare), key=len)


def _closing_list(pieces: _Pieces) -> _Pieces:
    found: _Pieces = ()
    if not pieces or pieces[-1].kind != "NUMBER":
        return found
    for at in reversed(range(len(pieces))):
        if pieces[at].kind not in ("NUMBER", "RULE", "COMMA", "AND", "OR"):
            break
        if _starts(pieces[at:], "RULE", "NUMBER"):
            found = pieces[at:]
    return found


def _starts_with_itself(pieces: _Pieces, own: str) -> bool:
    return _starts(pieces, "THIS_RULE") or [each.text for each in pieces[:2]] == ["rule", own]


def _ends_with_itself(pieces: _Pieces, own: str) -> bool:
    if pieces and pieces[-1].kind in ("THIS_RULE", "IT"):
        return True
    return [each.text for each in pieces[-2:]] == ["rule", own] and not pieces[-1].last


def _is_citation(pieces: _Pieces) -> bool:
    abbreviated = _starts(pieces, "NUMBER") and pieces[0].text.startswith("r")
    return abbreviated or _starts(pieces, "RULE", "NUMBER") or _starts(pieces, "ALL_RULES")


def _cited(pieces: _Pieces) -> _Pieces:
    """From the first mention of other rules on."""
    for at, first in enumerate(pieces):
        if _is_citation(pieces[at : at + 2]):
            return [each for each in pieces[at:] if each.start - first.start < _REACH]
    return ()


def _rules_meant(pieces: _Pieces) -> Iterator[RulesMeant]:
    """The list of rules that the words start with."""
    excepted, at = False, 0
    while at < len(pieces) and not _opens_clause(pieces[at : at + 4]):
        piece = pieces[at]
        if piece.kind in _EXCEPTIONS:
            excepted = True
        elif piece.kind == "NUMBER":
            last = piece.last and piece.last.lstrip("r")
            yield NumberedRules(piece.text.lstrip("r"), last, excepted)
        elif piece.kind in ("ALL_RULES", "EACH_RULE"):
            mutable = "immutable" not in piece.text if "mutable" in piece.text else None
            yield AllRules(mutable, excepted)
        elif piece.kind not in _BETWEEN_NAMES | _BRACKETS:
            return
        at += _title_length(pieces[at : at + _LONGEST_TITLE]) or 1


def _opens_clause(pieces: _Pieces) -> bool:
    """As in "over rule 21, and rule 22 is unaffected"."""
    return any(
        _starts(pieces, joint, "RULE", "NUMBER", verb) and pieces[1].text == "rule"
        for joint in ("AND", "BUT")
        for verb in ("IS", "STAYS")
    )


def _title_length(pieces: _Pieces) -> int:
    """Of the "(Collisions)" in "rule 22 (Collisions)", if they start with one; or else 0."""
    if not _starts(pieces, "OPEN") or any(
        _starts(pieces[1:], kind) for kind in ("EXCEPT", "BUT", "RULE")
    ):
        return 0
    for at, piece in enumerate(pieces[1:], 1):
        if piece.start - pieces[0].start > _LONGEST_TITLE or piece.kind in ("OPEN", "NUMBER"):
            break
        if piece.kind == "CLOSE":
            return at + 1
    return 0
