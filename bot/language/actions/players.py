"""Turns the shapes of grammar/players.lark into actions."""

from collections.abc import Callable
from typing import Any, Literal

from bot.game import actions
from bot.game.actions import Action
from bot.game.notes import note
from bot.language.actions.free_text import free_text, prose_end
from bot.language.context import Builder, Context, Meaning
from bot.language.parser.grammar import Match, grammar
from bot.language.parser.slots import past_own_name
from bot.language.parser.values import number, proposal_number, rule_number, title
from bot.language.text.passage import Passage
from bot.language.text.vocabulary import cues, names_an_office

_TOPICS = {"commands": "help", "ruleset": "rules", "map": "picture", "tasks": "todo", "to": "todo"}


def simply(build: Callable[[Match], Action]) -> Builder:
    return lambda match, _: Meaning(match.stop, [build(match)])


def only_in(kind: actions.Kind, build: Builder) -> Builder:
    return lambda match, context: build(match, context) if context.kind == kind else None


def _join(match: Match, _: Context) -> Meaning | None:
    passage, stop = match.passage, match.stop
    name = match.get("NAME")
    if name is None and stop < len(passage.tokens):
        at = stop + (passage.tokens[stop].word in (",", ";", "and"))
        for shape in _following(passage, at, "my_name"):
            if (shape.get("NAME", "PROPER") or "").lower() not in cues("NOT_A_NAME"):
                name, stop = shape.get("NAME", "PROPER"), shape.stop
    elif name and match.tokens("NAME")[0].kind == "word" and not _is_name(match):
        return None
    name = name or _name_nearby(match)
    if name and len(name.rstrip(".")) > 1 and name.count(".") == 1:
        name = title(name)
    return Meaning(stop, [actions.Join(name and name.rstrip(","))])


def _name_nearby(match: Match) -> str | None:
    """From "I, Moth, join", or a "My name is Moth" a sentence or two away."""
    passage, tokens = match.passage, match.passage.tokens
    if past := past_own_name(tokens, match.first + 1, match.stop):
        return passage.phrase(match.first + 2, past).partition(",")[0]
    for at in range(max(0, match.first - 40), min(len(tokens), match.stop + 40)):
        if tokens[at].opens or tokens[at - 1].word in (",", "and"):
            for found in _following(passage, at, "my_name"):
                name = found.get("NAME", "PROPER") or ""
                if name.lower() not in cues("NOT_A_NAME") and (
                    found.has("PROPER") or _is_name(found)
                ):
                    return name
    return None


def _is_name(match: Match) -> bool:
    """ "As soon as I can" and "as well" name nobody."""
    words = match["NAME"].split()
    return not (words[0] in cues("NOT_A_NAME") or (len(words) > 2 and words[-1].islower()))


def _following(passage: Passage, at: int, shape: str) -> list[Match]:
    if at >= len(passage.tokens):
        return []
    found = grammar("follow_ups").matches(passage, at, passage.tokens[at].stop)
    return [match for match in found if match.shape == shape][:1]


def _posts(build: Callable[[str | None], Action]) -> Builder:
    def each(match: Match, context: Context) -> Meaning | None:
        posts = match.names("POST") + match.names("ANY_POST")
        after = match.passage.phrase(match.stop, min(match.stop + 2, len(match.passage.tokens)))
        # "I nominate myself and Moth for Oracle" does name a Post.
        if not posts and after[:4] == "and " and after[4:].istitle() and after[4:] != "I":
            return None
        said = {token.word for token in match.passage.tokens[match.first : match.said]}
        if posts and posts[0].lower() in cues("IDEAL") and not said & {"post", "office"}:
            return Meaning(match.stop, problem=note("reading.stand"))
        named: list[str | None] = [title(post) for post in posts]
        return Meaning(match.stop, [build(post) for post in named or [None]])

    return only_in("nomic", each)


def _resign(match: Match, context: Context) -> Meaning | None:
    if context.kind == "dipnomicy":
        return Meaning(match.stop, problem=note("reading.forfeit"))
    return _posts(actions.Resign)(match, context)


def _take_post(match: Match, _: Context) -> Meaning | None:
    words = match["POST"].lower().split()
    if match.has("VACANT") or any(names_an_office(word) for word in words):
        return Meaning(match.stop, problem=note("reading.take_post", post=match["POST"]))
    return None


def _call(match: Match, context: Context) -> Meaning | None:
    if match["REST"].endswith(":") or match["REST"].lower().startswith("the following"):
        return None
    passage, at = match.passage, match.stop
    tokens = passage.tokens
    start = match.labels[-1][1] if match.has("PROSE") else at
    calls: list[str] = []
    if match.has("TEXT", "REST") or not _statement_lines(passage, start):
        if match.has("TEXT", "REST", "PROSE"):
            text, at = free_text(match, context)
            calls = [text] if text else []
        elif at < len(tokens) and tokens[at].kind in ("block", "quoted"):
            calls, at = [passage.source.phrase(*tokens[at].inner)], at + 1
    else:
        at = start
        while found := _statement_lines(passage, at):
            first = found[0].labels[-1][1]
            if found[0].has("TEXT"):
                text, at = found[0]["TEXT"], found[0].stop
            else:
                at = tokens[first].stop
                text = passage.phrase(first, at)
            calls.append(text)
    if not calls or not all(calls):
        return Meaning(at, problem=note("reading.judgment"))
    return Meaning(at, [actions.CallJudgment(text) for text in calls])


def _statement_lines(passage: Passage, at: int) -> list[Match]:
    return _following(passage, at, "statement")


def _judge(match: Match, context: Context) -> Meaning | None:
    passage, at = match.passage, match.stop
    case = int(match["NUMBER"]) if match.has("NUMBER") else context.case
    verb = passage.tokens[match.first + match.first_person].word
    if case is None and verb in ("answer", "find", "rule", "my") and not match["VERDICT"].isupper():
        return None
    reasons = ""
    if at < passage.tokens[match.first].stop:
        at += passage.tokens[at].kind == "mark"
        if at < len(passage.tokens) and passage.tokens[at].word in cues("REASON"):
            stop = prose_end(passage, at, context)
            reasons, at = passage.phrase(at, stop), stop
        else:
            at = match.stop
    elif found := _following(passage, at, "reasons"):
        reasons, at = free_text(found[0], context)
    return Meaning(at, [actions.Judge(case, match["VERDICT"].upper(), reasons)])


def _transfer(match: Match, context: Context) -> Meaning | None:
    to, source = match["PERSON"], match.get("OTHER")
    third_person = match.labels[0][0] == "OTHER"
    if third_person and (context.kind == "nomic" or (source or "").islower()):
        return None
    if to.islower() and not match["AMOUNT"].isdigit():
        return None
    amount = number(match["AMOUNT"])
    return Meaning(match.stop, [actions.Transfer(match["THING"], amount, to, source)])


def _query(match: Match) -> Action:
    if match.has("RIVAL"):
        return actions.Query("precedence", tuple(map(rule_number, match.all("RIVAL"))))
    if match.has("RULE_NO"):
        about = (rule_number(match["RULE_NO"]),)
        return actions.Query("history" if match.has("HISTORY") else "rule", about)
    if match.has("ID", "P_ID"):
        return actions.Query("proposal", (proposal_number(match.get("ID", "P_ID") or ""),))
    word = (match["TOPIC"] or "missing").lower().replace("-", " ").split()[0]
    topic: Any = _TOPICS.get(word, word)
    return actions.Query(topic)


def _address(how: Literal["add", "change", "remove"]) -> Builder:
    return simply(lambda match: actions.SetAddress(match["ADDRESS"].strip("<>").lower(), how))


BUILDERS: dict[str, Builder] = {
    "join": _join,
    "forfeit": simply(lambda _: actions.Forfeit()),
    "stand": _posts(actions.Stand),
    "stand_down": _posts(actions.StandDown),
    "resign": _resign,
    "take_post": only_in("nomic", _take_post),
    "call_judgment": _call,
    "judge": only_in("nomic", _judge),
    "transfer": _transfer,
    "ready": only_in("dipnomicy", simply(lambda _: actions.Ready())),
    "not_ready": only_in("dipnomicy", simply(lambda _: actions.Ready(False))),
    "draw": only_in("dipnomicy", simply(lambda _: actions.AgreeToDraw())),
    "no_draw": only_in("dipnomicy", simply(lambda _: actions.AgreeToDraw(False))),
    "confirm": simply(lambda match: actions.Confirm(match.get("CODE"))),
    "disown": simply(lambda match: actions.Disown(match["MESSAGE"].upper() or None)),
    "new_key": simply(lambda _: actions.NewKey()),
    "add_address": _address("add"),
    "change_address": _address("change"),
    "remove_address": _address("remove"),
    "query": simply(_query),
}
