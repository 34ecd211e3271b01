"""Reads the text of a proposal or decree into changes.

What cannot be classified but reads as law becomes Freeform, so a proposal is never half applied.
"""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from bot.game.actions import Change
from bot.game.effects import SetSetting
from bot.game.notes import Refusal
from bot.game.rulebook.changes import Freeform, ReplaceText
from bot.language.limits import MAX_ACTIONS
from bot.language.parser.grammar import Match, grammar
from bot.language.parser.values import references, rule_number, title
from bot.language.proposals import changes, effects
from bot.language.proposals.changes import NOWHERE, Scope
from bot.language.text.passage import Passage
from bot.language.text.qualifiers import is_qualified
from bot.language.text.tokens import BARRIERS, ENCLOSED, Gap
from bot.language.text.tone import Tone, is_sign_off, tone
from bot.language.text.vocabulary import cues

_LONGEST_PASSAGE = 600


@dataclass
class Instruction:
    """`sure` is false for what only counts as an instruction inside a proposal."""

    changes: list[Change]
    stop: int
    scope: Scope
    sure: bool = True


@dataclass
class Contents:
    changes: list[Change] = field(default_factory=list)
    title: str | None = None
    depends: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)

    @property
    def recognised(self) -> list[Change]:
        return [change for change in self.changes if not isinstance(change, Freeform)]

    def add(self, more: list[Change]) -> None:
        self.changes += more
        if len(self.changes) > MAX_ACTIONS:
            raise Refusal("reading.too_many", limit=MAX_ACTIONS)


def past_bullet(passage: Passage, at: int) -> int:
    """Past a "2.", "b)", "(iii)" or "Second," that numbers a sentence."""
    tokens = passage.tokens
    if tokens[at].text == "o" and passage.starts_line(at) and at + 1 < tokens[at].stop:
        return at + 1
    if tokens[at].word in cues("SEQUENCE") and at + 2 < tokens[at].stop:
        return at + 2 if tokens[at + 1].word == "," else at
    label = at + (tokens[at].word == "(")
    if label + 2 < tokens[at].stop and tokens[label + 1].word in (".", ")", "/"):
        word = tokens[label].word
        lettered = len(word) == 1 or word in ("ii", "iii", "iv")
        if word.isdigit() or (lettered and tokens[label + 1].word != "/"):
            return label + 2
    return at


def instruction_at(
    passage: Passage, at: int, end: int, outer: Scope = NOWHERE, *, depth: int = 0
) -> Instruction | None:
    """The instruction that starts here. Unbraced text in it may run on as far as `end`."""
    at = past_bullet(passage, at)
    limit = min(passage.tokens[at].stop, end)
    for match in grammar("changes", "effects").matches(passage, at, limit):
        if not (match.has("PROSE", "INLINE") or _ends_cleanly(match, limit)):
            continue
        if match.shape == "set_settings":
            if several := effects.settings(match):
                return Instruction([*several], match.stop, outer)
        elif match.shape in effects.BUILDERS:
            if effect := effects.BUILDERS[match.shape](match):
                return Instruction([effect], match.stop, outer, effects.is_sure(match))
        elif found := _rule_change(match, end, outer, depth):
            return found
    return None


def _ends_cleanly(match: Match, limit: int) -> bool:
    """Whether what is left of the sentence leaves the instruction's sense alone."""
    tokens, at = match.passage.tokens, match.stop
    if at == limit:
        return True
    if is_qualified(match.passage, at, limit):
        return False
    while at < limit and (tokens[at].word in ("and", "then", "also") or tokens[at].word in ",;-"):
        if not tokens[at].word:
            break
        at += 1
    if at == limit or tokens[match.stop - 1].word == ";":
        return True
    word = tokens[at].word
    if _turns_to_a_rule(match, at):
        return True
    if word in cues("IMPERATIVE") or word in ("in", "by", "because", "since", "("):
        rescopes = word == "in" and tokens[at].gap >= Gap.WRAP and _names_rule_again(match, at)
        return word not in ("in", "by") or rescopes or tokens[at - 1].word in ("and", "then", ",")
    if word in ("as", "which", "it", "it's"):
        return word != "as" or (at + 1 < limit and tokens[at + 1].word in cues("PRONOUN"))
    after_block = tokens[match.stop - 1].kind == "block" or tokens[at].kind == "block"
    return tokens[at].gap >= Gap.WRAP and (after_block or not tokens[at].text.islower())


def _turns_to_a_rule(match: Match, at: int) -> bool:
    """A line that starts "rule 30 now reads", or "in rule 30" under a new rule's block."""
    words = [token.word for token in match.passage.tokens[at : at + 2]]
    opens = words[0] == "rule" or (words == ["in", "rule"] and match.shape == "create")
    enclosed = match.passage.tokens[at - 1].kind in ENCLOSED
    return opens and enclosed and match.passage.starts_line(at)


def _names_rule_again(match: Match, at: int) -> bool:
    """Whether "In rule 2" follows an instruction that already has its rule."""
    following = match.passage.tokens[at + 1 : at + 2]
    return match.has("RULE_NO", "DASHED_RULE") and [t.word for t in following] == ["rule"]


def _rule_change(match: Match, end: int, outer: Scope, depth: int) -> Instruction | None:
    passage, stop = match.passage, match.stop
    text = changes.text_of(match)
    if match.shape in ("replace_prose", "with_prose"):
        return _replace_prose(match, end, outer) if depth >= 0 else None
    if match.has("PROSE") or (match.has("INLINE") and match.shape == "create"):
        if depth < 0:
            return Instruction([], stop, outer)
        stop = _prose_end(passage, stop, end)
        if not (text := passage.excerpt(match.stop, stop)):
            return None
    if match.shape == "create":
        return Instruction([changes.create(match, text)], stop, NOWHERE)
    if match.shape == "create_several":
        return _several_rules(match, end)
    if match.shape == "remove_several":
        removals: list[Change] = [*changes.several_removals(match, outer)]
        return Instruction(removals, stop, outer) if removals else None
    scope = changes.scope_of(match, outer)
    if scope is None or not scope.rules:
        return None
    if match.shape == "scope":
        return _scoped(match, end, scope, depth)
    found: list[Change] = [*changes.rule_changes(match, scope, text)]
    carried = outer if scope.rules == outer.rules else Scope(scope.rules)
    return Instruction(found, stop, carried) if found else None


def _replace_prose(match: Match, end: int, outer: Scope) -> Instruction | None:
    """ "Replace this text:", a passage, "with:" and another passage."""
    passage, scope = match.passage, changes.scope_of(match, outer)
    if match.shape != "replace_prose" or scope is None or not scope.rules:
        return None
    for at in range(match.stop + 1, min(end, match.stop + _LONGEST_PASSAGE)):
        if passage.tokens[at].word not in ("with", "by", "to") or not passage.starts_line(at):
            continue
        for link in grammar("changes", "effects").matches(passage, at, passage.tokens[at].stop):
            if link.shape == "with_prose" and (stop := _prose_end(passage, link.stop, end)):
                old, new = passage.excerpt(match.stop, at), passage.excerpt(link.stop, stop)
                found: list[Change] = [
                    ReplaceText(rule, old, new, part=scope.part) for rule in scope.rules
                ]
                return Instruction(found, stop, Scope(scope.rules)) if new else None
    return None


def _several_rules(match: Match, end: int) -> Instruction:
    passage, stop = match.passage, match.stop
    blocks = match.tokens("TEXT")
    inner = passage.inside(blocks[0]).tokens
    if inner and all(token.kind in ("block", "mark") or token.word == "and" for token in inner):
        blocks = [token for token in inner if token.kind == "block"] or blocks
    names: dict[int, str] = {}
    for index in range(stop, end):
        token = passage.tokens[index]
        if token.kind == "block":
            blocks.append(token)
            stop = index + 1
        elif token.kind == "title":
            names[len(blocks)] = title(passage.source.phrase(*token.inner))
        elif token.kind != "mark" and token.word != "and":
            break
    texts = [passage.source.excerpt(*block.inner) for block in blocks]
    if len(texts) == 1:
        return Instruction([Freeform(passage.excerpt(match.first, stop))], stop, NOWHERE)
    rules = [changes.create(match, text) for text in texts]
    named: list[Change] = [
        replace(rule, title=names.get(index, rule.title)) for index, rule in enumerate(rules)
    ]
    return Instruction(named, stop, NOWHERE)


def _scoped(match: Match, end: int, scope: Scope, depth: int) -> Instruction | None:
    passage, at = match.passage, match.stop
    while at < end and passage.tokens[at].kind == "mark":
        at += 1
    if at >= end or depth > 3:
        return None
    if depth < 0 and not passage.tokens[at].word.isalpha():
        return Instruction([], at, scope)
    if depth < 0:
        word = passage.tokens[at].word
        return Instruction([], at, scope) if word in cues("IMPERATIVE") else None
    if passage.tokens[at].kind != "block":
        return instruction_at(passage, at, end, scope, depth=depth + 1)
    inside = passage.inside(passage.tokens[at])
    contents = read_contents(inside, 0, len(inside.tokens), scope, strict=True, depth=depth + 1)
    return Instruction(contents.changes, at + 1, NOWHERE) if contents.recognised else None


def _prose_end(passage: Passage, first: int, end: int) -> int:
    """Unbraced text runs to the next instruction on a line of its own, or to closing talk."""
    tokens = passage.tokens
    at = tokens[first].stop if first < end else end
    while at < end:
        token = tokens[at]
        if token.kind in BARRIERS or is_sign_off(passage, at):
            break
        chatty = any(word.word in cues("CHATTY") for word in tokens[at : token.stop])
        if token.gap == Gap.PARAGRAPH and chatty and tone(passage, at, token.stop) is Tone.TALK:
            break
        if heading_at(passage, at, ("depends", "conflicts")):
            break
        if token.word == "then" and _tells_to_change_a_rule(passage, at, token.stop):
            break
        # A negative depth only looks, so that a run of such instructions stays linear.
        if found := instruction_at(passage, at, end, depth=-1):
            setting = any(isinstance(change, SetSetting) for change in found.changes)
            if found.sure and (setting or token.gap >= Gap.LINE):
                break
        at = token.stop
    return min(at, end)


def heading_at(passage: Passage, at: int, shapes: tuple[str, ...]) -> Match | None:
    limit = passage.tokens[at].stop
    for match in grammar("headings").matches(passage, at, limit):
        if match.shape in ("titled", "byline") and match.shape in shapes and match.has("REST"):
            # A title never takes the block or the line that comes after it.
            first = match.labels[-1][1]
            stop = min(limit, passage.next_gap(first, Gap.WRAP, most=limit - first))
            stop = next((i for i in range(first, stop) if passage.tokens[i].kind == "block"), stop)
            return Match(match.shape, passage, at, max(stop, first + 1), [("TITLE", first, stop)])
        if match.shape in shapes and (match.stop == limit or match.shape == "titled"):
            return match
    return None


def note_heading(passage: Passage, at: int, contents: Contents) -> int:
    """Records a title, byline or dependency that starts here, and says where it ends."""
    token = passage.tokens[at]
    if token.kind == "title" and not contents.changes and not contents.title:
        contents.title = title(passage.source.phrase(*token.inner))
        return at + 1
    match = heading_at(passage, at, ("titled", "byline", "depends", "conflicts"))
    if match is None:
        return at
    if match.shape == "titled":
        contents.title = contents.title or title(match["TITLE"]) or None
    elif match.shape == "depends":
        contents.depends += references(match)
    elif match.shape == "conflicts":
        contents.conflicts += ["all"] if match.has("EVERY_OTHER") else references(match)
    return match.stop


def looks_like_title(passage: Passage, first: int, stop: int) -> bool:
    tokens = passage.tokens[first:stop]
    if not tokens or len(tokens) > 12 or tokens[-1].word in (".", ","):
        return False
    if len(tokens) == 1 and tokens[0].kind == "quoted":
        text = tokens[0].text
        return len(text) < 80 and not (text[-2] == "." and len(text.split()) > 5)
    if len(tokens) > 1 and tokens[-1].word == ":" and tokens[-2].text in cues("INTRODUCING"):
        return False
    if tokens[0].word in cues("CHATTY") or any(token.kind == "block" for token in tokens):
        return False
    return not any(token.text in cues("LAWLIKE") for token in tokens)


def read_contents(
    passage: Passage, at: int, end: int, scope: Scope = NOWHERE, *, strict: bool, depth: int = 0
) -> Contents:
    """With `strict`, as inside braces, only plain talk is left out; otherwise all but plain law."""
    tokens, contents = passage.tokens, Contents()
    first, outer = at, scope
    # Neighbouring sentences of prose make one Freeform, whose text is filled in at the end.
    spans: dict[int, tuple[int, int]] = {}
    loose = False
    while at < end:
        token = tokens[at]
        stop = min(token.stop, end)
        joins = token.word in (".", ",", ";", ":", "and", "then", "by") and not token.opens
        if token.kind in BARRIERS or joins:
            at += 1
            continue
        if found := instruction_at(passage, at, end, scope, depth=depth):
            contents.add(found.changes)
            scope, at, loose = found.scope, found.stop, False
            if at < end and not tokens[at].opens and tokens[at].word in cues("REASON"):
                at = tokens[at].stop
            continue
        if (past := note_heading(passage, at, contents)) > at:
            at = past
            continue
        if token.kind == "block" and depth < 4:
            inside = passage.inside(token)
            inner = read_contents(inside, 0, len(inside.tokens), strict=True, depth=depth + 1)
            # A block with a title of its own is a rule, and a rule's text is never an instruction.
            if inner.recognised and not (inner.title and (contents.title or contents.changes)):
                contents.add(inner.changes)
                contents.title = contents.title or inner.title
                contents.depends += inner.depends
                contents.conflicts += inner.conflicts
                at, loose = at + 1, False
                continue
        if at == first and stop < end and not depth and _heads(passage, at, stop, end):
            contents.title = title(passage.phrase(at, stop).strip("=#"))
        elif _is_law(passage, at, stop, strict):
            if not loose:
                contents.add([Freeform("")])
            if _names_a_rule(passage, at, stop):
                # What follows may be about that rule, and not about the last one that was read.
                scope = outer
            index = len(contents.changes) - 1
            spans[index], loose = (spans[index][0] if loose else at, stop), True
        at = stop
    for index, (start, stop) in spans.items():
        text = passage.source.excerpt(tokens[start].start, tokens[stop - 1].end)
        contents.changes[index] = Freeform(text, _rule_named(passage, start, stop))
    return contents


def _heads(passage: Passage, first: int, stop: int, end: int) -> bool:
    """Whether this is a bare title, on a line of its own above an instruction."""
    if not (passage.starts_line(stop) and looks_like_title(passage, first, stop)):
        return False
    return tone(passage, first, stop) is Tone.NEUTRAL and bool(
        instruction_at(passage, stop, end, depth=-1)
    )


def _is_law(passage: Passage, first: int, stop: int, strict: bool) -> bool:
    if passage.tokens[first].kind in ("block", "quoted"):
        return strict or passage.tokens[first].kind == "block"
    sounds = tone(passage, first, stop)
    if sounds is Tone.NEUTRAL and any(t.kind == "block" for t in passage.tokens[first:stop]):
        return True
    introduces = any(token.word == ":" for token in passage.tokens[first:stop])
    if (sounds is Tone.NEUTRAL or (strict and introduces)) and _tells_to_change_a_rule(
        passage, first, stop
    ):
        return True
    return sounds is Tone.LAW or (strict and sounds is Tone.NEUTRAL)


def _names_a_rule(passage: Passage, first: int, stop: int) -> bool:
    words = [token.word for token in passage.tokens[first:stop]]
    return any(one in ("rule", "rules") and two[:1].isdigit() for one, two in pairwise(words))


def _tells_to_change_a_rule(passage: Passage, first: int, stop: int) -> bool:
    told = any(token.word in cues("IMPERATIVE") for token in passage.tokens[first:stop])
    return told and _names_a_rule(passage, first, stop)


def _rule_named(passage: Passage, first: int, stop: int) -> str | None:
    """The rule that a sentence sets out to change, as against one that it only mentions."""
    words = [token.word for token in passage.tokens[first:stop]]
    if words[0] not in cues("IMPERATIVE") and words[0] not in ("in", "if", "rule"):
        return None
    for word, following in pairwise(words):
        if word == "rule" and following[:1].isdigit():
            return rule_number(following)
    return None
