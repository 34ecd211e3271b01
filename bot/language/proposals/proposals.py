"""Turns the shapes of grammar/proposals.lark, and the text after them, into actions."""

import re
from dataclasses import replace
from itertools import takewhile

from bot.game.actions import Action, Draft, Propose, Repropose, Revise, Withdraw
from bot.game.notes import note
from bot.language.context import Context, Meaning
from bot.language.parser.grammar import Match
from bot.language.parser.values import proposal_number, references, title, without_take
from bot.language.proposals.drafts import DraftBody, DraftReader
from bot.language.proposals.instructions import instruction_at
from bot.language.text.tone import Tone, tone
from bot.language.text.vocabulary import cues

OPENERS = frozenset({"propose", "propose_rule", "label", "revise", "repropose", "several"})

_NUMBERED = re.compile(r"(?:proposal |prop |p)?#?(\d{1,9}(?:/\d+)?)", re.I)
_BY_EDITING = re.compile(r"\bby [a-z]+ing\b")
_NO_PROPOSAL = frozenset({"none", "nothing", "no", "n/a", "pass", "tbd", "nil"})


def _body_start(match: Match) -> int:
    tokens, at = match.passage.tokens, match.said
    if not match.has("INLINE") and tokens[at - 1].word != ":":
        while at < match.stop and tokens[at].word != ":":
            at += 1
    return next((first for name, first, _ in match.labels if name == "BLOCK"), at)


def propose(match: Match, context: Context, drafts: DraftReader) -> Meaning | None:
    words = match.words
    name = match.get("TITLE", "LABEL", "PROPER", "BLOCK_TITLE")
    announced = ":" in words or ":" in _after(match)
    # "This is a good proposal" opens nothing, unless the text plainly follows.
    weak = not match.first_person and not announced and match.shape != "label"
    if (match.has("PROPER") and ":" in words[:-1]) or not _may_open(match, weak):
        return None
    body = _body(match, name, drafts)
    titled = {word for label in match.labels for word in match.text(label).lower().split()}
    drafted = context.drafting and not match.first_person and (body.marked or body.instructs)
    placeholder = name is not None and name.startswith("<") and name.endswith(">")
    if (
        drafted
        or placeholder
        or any(word in cues("DRAFT") and word not in titled for word in words)
    ):
        return Meaning(max(body.stop, match.stop), problem=note("reading.draft"))
    if weak and not (body.marked or body.instructs or (match.has("INLINE") and words[0] == "my")):
        return None
    if body.problem:
        return Meaning(body.stop, problem=body.problem)
    if body.draft is None and match.first_person and _label_follows(match, body.stop):
        return Meaning(body.stop)
    if body.draft is None or _declines(body.draft):
        if context.dialect.by_submission and not match.first_person:
            return Meaning(max(body.stop, match.said))
        return Meaning(max(match.stop, body.stop * body.marked), problem=note("reading.no_text"))
    if not _is_meant(body, match, context, announced or name is not None):
        return Meaning(match.limit, problem=note("reading.no_text"))
    said = set(match.passage.words(match.first, match.limit))
    again = context.withdrawn if "it" in words or {"same", "title"} <= said else None
    name = body.draft.title or _title_above(match) or context.subject_title or again
    return Meaning(body.stop, [Propose(replace(body.draft, title=name))])


def _label_follows(match: Match, at: int) -> bool:
    """ "I submit this proposal." may stand over "Proposal: Lamps", which opens it again."""
    return match.passage.words(at, at + 2) == ["proposal", ":"]


def _title_above(match: Match) -> str | None:
    passage, at = match.passage, match.first - 1
    if at < 0 or passage.tokens[at].kind != "title" or not passage.starts_line(at):
        return None
    return title(passage.source.phrase(*passage.tokens[at].inner))


def _may_open(match: Match, weak: bool) -> bool:
    passage, at, words = match.passage, match.said, match.words
    if _submits_something_else(match):
        return False
    if match.has("INLINE"):
        if words[-1] in ("to", "that") and words[0] not in ("for", "as"):
            return not weak or words[0] == "my" or passage.starts_line(match.first)
        # "I propose a toast" and "I propose that we attack" are conversation.
        if at >= match.limit:
            return False
        return bool(instruction_at(passage, at, passage.tokens[at].stop, one_sentence=True))
    if not weak or match.has("BLOCK"):
        return True
    block = any(token.kind == "block" for token in passage.tokens[at : match.stop + 1])
    return block or (words[0] != "this" and passage.starts_line(match.stop))


def _submits_something_else(match: Match) -> bool:
    """ "I submit the following ***-delimited charter"."""
    tokens, words = match.passage.tokens, match.words
    if words[-1] not in ("following", "this") or any(word.startswith("propos") for word in words):
        return False
    rest = tokens[match.said : tokens[match.said - 1].stop]
    described = [*takewhile(lambda token: token.word not in (":", ",", "("), rest)]
    named = [token.word for token in described if token.kind == "word"]
    return bool(named) and described[0].kind == "mark" and not {"proposal", "prop"} & {*named}


def _body(match: Match, name: str | None, drafts: DraftReader) -> DraftBody:
    as_rule, inline = match.shape == "propose_rule", match.has("INLINE")
    body = drafts.read(_body_start(match), name and title(name), as_rule=as_rule, inline=inline)
    length = len(match["LABEL"].split())
    if length < 3 or match.tokens("LABEL")[0].kind != "quoted":
        return body
    sentence = match["LABEL"].endswith(".") and length > 7 and not (body.marked or body.instructs)
    alone = not (body.draft or body.problem) and (
        ":" in match.words or match.words[-2] == "propose"
    )
    # What looked like a title may be the whole proposal, in quotation marks.
    return drafts.read(match.labels[-1].first, as_rule=as_rule) if sentence or alone else body


def _declines(draft: Draft) -> bool:
    """ "Proposal: none this turn"."""
    words = draft.text.lower().strip("().-").split()
    if words[:1] == ["no"] and words[1:2] not in ([], ["proposal"]):
        return False
    return not words or (words[0] in _NO_PROPOSAL and (len(words) == 1 or words[1] in _AFTER_NONE))


_AFTER_NONE = frozenset({"this", "yet", "for", "from", "proposal", "today"})


def _is_meant(body: DraftBody, match: Match, context: Context, announced: bool) -> bool:
    """ "I propose that we all calm down" is conversation."""
    if body.marked or body.instructs:
        return True
    if not match.has("INLINE"):
        return announced or context.dialect.by_submission or match.first_person
    passage, first = match.passage, match.said
    sounds = tone(passage, first, passage.tokens[first].stop)
    if passage.tokens[match.first].word == "my" and context.dialect.by_submission:
        return True
    if not context.dialect.by_submission:
        return sounds is Tone.LAW and passage.tokens[first - 1].word == "that"
    return sounds is not Tone.TALK


def repropose(match: Match, context: Context, drafts: DraftReader) -> Meaning | None:
    tokens = match.passage.tokens
    if any(t.word == ":" or t.kind == "block" for t in tokens[match.said : match.said + 2]):
        return None
    return Meaning(match.stop, [Repropose(references(match)[0])])


def revise(match: Match, context: Context, drafts: DraftReader) -> Meaning | None:
    named = references(match)
    words = set(match.words)
    if match.has("PROPER", "TITLE") and named[0].lower().split()[:1] in (["rule"], ["rules"]):
        return None
    if match.has("TITLE") and _BY_EDITING.search(match["TITLE"]):
        return None
    plain = match.has("P_ID") or words & {"proposal", "prop", "revise", "revising", "revision"}
    proposal = named[0] if named else context.thread_title or context.thread_number
    if plain and (patch := drafts.patch(match.said)) and patch.draft:
        return Meaning(patch.stop, [Revise(proposal, patch.draft, patch=True)])
    body = drafts.read(_body_start(match))
    if body.problem:
        return Meaning(body.stop, problem=body.problem)
    given = body.marked or ":" in _after(match)
    if body.draft and ((given or body.instructs) if plain else (body.marked and body.instructs)):
        if context.has_withdrawn and not named and "it" in words:
            draft = replace(body.draft, title=body.draft.title or context.withdrawn)
            return Meaning(body.stop, [Propose(draft)])
        return Meaning(body.stop, [Revise(proposal, body.draft)])
    return Meaning(match.stop, problem=note("reading.revise")) if plain else None


def _after(match: Match) -> list[str]:
    return match.passage.words(match.said - 1, match.said + 1)


def withdraw(match: Match, context: Context, drafts: DraftReader) -> Meaning | None:
    named: list[str | None] = [*references(match)]
    words = set(match.words)
    # "I retract that" may be about a remark.
    ballot = context.ballot
    if not named and context.answering and ballot.direct and ballot.items == 1 and "this" in words:
        named = [ballot.proposal] if ballot.proposal else []
    about_one = words & {"proposal", "prop"} or ("one" in words and context.thread_number)
    if not named and not about_one and not context.thread_title:
        return Meaning(match.stop, problem=note("reading.withdraw"))
    if named and match.has("TITLE") and (named[0] or "").split()[:1] in (["and"], ["from"]):
        return None
    if match.has("TITLE") and set(match["TITLE"].split()) & cues("LATER"):
        return Meaning(match.stop, problem=note("reading.intention"))
    following = match.passage.tokens[match.said : match.said + 2]
    # "Please withdraw P3, Moth" asks someone else to.
    if not match.first_person and following[1:] and following[0].word == ",":
        return Meaning(match.stop, problem=note("reading.withdraw"))
    if not named:
        named = [None if "my" in words else context.thread_title or context.thread_number]
    return Meaning(match.stop, [Withdraw(proposal) for proposal in named])


def from_subject(verb: str, name: str | None, draft: Draft) -> Action:
    if verb == "proposing":
        return Propose(replace(draft, title=draft.title or name))
    return Revise(reference(name) if name else draft.title, draft)


def reference(name: str) -> str:
    name = without_take(name)
    return proposal_number(found[1]) if (found := _NUMBERED.fullmatch(name)) else name


BUILDERS = {
    "propose": propose,
    "propose_rule": propose,
    "label": propose,
    "repropose": repropose,
    "revise": revise,
    "withdraw": withdraw,
}
