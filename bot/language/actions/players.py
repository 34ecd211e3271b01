"""Turns the shapes of grammar/players.lark into actions."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any, Literal

from bot.game import actions
from bot.game.actions import Action
from bot.game.actions.ballots import TakePost
from bot.game.notes import note
from bot.language.actions.free_text import free_text, prose_end
from bot.language.context import Builder, Context, Meaning, simply
from bot.language.parser.grammar import Match, grammar
from bot.language.parser.slots import past_own_name
from bot.language.parser.subjects import CASE
from bot.language.parser.values import number, proposal_number, rule_number, title
from bot.language.text.passage import Passage
from bot.language.text.tokens import BULLETS, ENCLOSED, Gap
from bot.language.text.tone import is_sign_off
from bot.language.text.vocabulary import cues, names_an_office

_JUDGMENT = ("judgment", "judgement", "ruling")
_CALLING = frozenset({"call", "request", "cfj", "cfjs", "inquiry", "for", "invoke"})
_INTRODUCTION = re.compile(r"""the following|(the|this) statement ["“'{:]""")
_TOPICS = {"commands": "help", "ruleset": "rules", "map": "picture", "tasks": "todo", "to": "todo"}


def _join(match: Match, _: Context) -> Meaning | None:
    passage, stop = match.passage, match.stop
    name = match.get("NAME")
    if name is None and stop < len(passage.tokens):
        at = stop + (passage.tokens[stop].word in (",", ";", "and"))
        if found := _own_name_at(passage, at):
            name, stop = found.get("NAME", "PROPER"), found.stop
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
            found = _own_name_at(passage, at)
            if found and (found.has("PROPER") or _is_name(found)):
                return found.get("NAME", "PROPER")
    return None


def _own_name_at(passage: Passage, at: int) -> Match | None:
    found = _following(passage, at, "my_name")
    name = found and found.get("NAME", "PROPER")
    return found if name and name.lower() not in cues("NOT_A_NAME") else None


def _is_name(match: Match) -> bool:
    """ "As soon as I can" and "as well" name nobody."""
    words = match["NAME"].split()
    return not (words[0] in cues("NOT_A_NAME") or (len(words) > 2 and words[-1].islower()))


def _following(passage: Passage, at: int, shape: str) -> Match | None:
    if at >= len(passage.tokens):
        return None
    return grammar("follow_ups").longest(shape, passage, at, passage.tokens[at].stop)


def _posts(build: Callable[[str | None], Action]) -> Builder:
    def each(match: Match, context: Context) -> Meaning | None:
        posts = match.names("POST") + match.names("ANY_POST")
        after = match.passage.phrase(match.stop, min(match.stop + 2, len(match.passage.tokens)))
        # "I nominate myself and Moth for Oracle" does name a Post.
        if not posts and after[:4] == "and " and after[4:].istitle() and after[4:] != "I":
            return None
        named: list[str | None] = [post if post.count(".") > 1 else title(post) for post in posts]
        return Meaning(match.stop, [build(post) for post in named or [None]])

    return each


def _resign(match: Match, context: Context) -> Meaning | None:
    if not context.dialect.has_posts:
        return Meaning(match.stop, problem=note("reading.forfeit"))
    # "I cease to be an Entrant" gives up no Post.
    if "cease" in match.words and {"a", "an"}.intersection(match.words):
        return None
    return _posts(actions.Resign)(match, context)


def _take_post(match: Match, _: Context) -> Meaning | None:
    words = match["POST"].lower().split()
    if match.has("VACANT") or any(names_an_office(word) for word in words):
        return Meaning(match.stop, [TakePost(title(match["POST"]))])
    return None


def _call(match: Match, context: Context) -> Meaning | None:
    passage, tokens, at = match.passage, match.passage.tokens, match.stop
    if match.has("REST") and _only_introduces(match):
        return None
    if _gives_judgment(match):
        return None
    start = match.labels[-1].first if match.has("PROSE") else at
    calls: list[str] = []
    if "cfjs" in match.words and _heads_calls(passage, start):
        return Meaning(start)
    if match.has("TEXT"):
        calls = [match["TEXT"]]
    elif match.has("REST") or (match.has("PROSE") and not _following(passage, start, "statement")):
        calls, at = _unbraced_statement(passage, match.labels[-1].first, context)
    elif _following(passage, start, "statement"):
        calls, at = _listed_statements(passage, start)
    elif at < len(tokens) and tokens[at].kind in ("block", "quoted"):
        calls, at = [passage.source.phrase(*tokens[at].inner)], at + 1
    elif _heads_calls(passage, match.limit):
        return Meaning(match.limit)
    elif at == match.limit and _points_to_statement(match):
        calls, at = _unbraced_statement(passage, at, context)
    elif at < match.limit:
        return None
    if not calls or not all(any(map(str.isalpha, text)) for text in calls):
        return Meaning(max(at, match.stop), problem=note("reading.judgment"))
    several = any(word in ("statements", "questions", "cfjs") for word in match.words)
    while more := _next_enclosed(passage, at, several=several):
        calls, at = [*calls, passage.source.phrase(*tokens[more].inner)], more + 1
    # A list is read whole or not at all.
    rest = range(at, passage.next_gap(at - 1, Gap.PARAGRAPH, most=200) if several else at)
    if any(tokens[index].kind == "quoted" and passage.starts_line(index) for index in rest):
        return Meaning(rest.stop, problem=note("reading.judgment"))
    cut_short = len(calls) == 1 and at < len(tokens) and tokens[at - 1].kind not in ENCLOSED
    if several and cut_short and not is_sign_off(passage, at):
        return Meaning(at, problem=note("reading.judgment"))
    return Meaning(at, [actions.CallJudgment(text) for text in calls])


def _gives_judgment(match: Match) -> bool:
    """ "I issue the following ruling" and "I make a judgment on the facts" call for nothing."""
    said = match.words
    noun = next((at for at, word in enumerate(said) if word in _JUDGMENT), None)
    if noun is None or not _CALLING.isdisjoint(said[:noun]):
        return False
    return match.has("DETAILS") or said[noun - 1] in ("following", "this")


def _next_enclosed(passage: Passage, at: int, *, several: bool) -> int:
    """Where a further statement is: after "and", or in a list after any remark. 0 if nowhere."""
    tokens = passage.tokens
    words = [token.word for token in tokens[at : at + 40]]
    if words[:1] == ["and"]:
        at += 1
    elif not several:
        return 0
    elif words[:1] == ["["] and "]" in words:
        at += words.index("]") + 1
    return at if at < len(tokens) and tokens[at].kind in ("block", "quoted") else 0


def _points_to_statement(match: Match) -> bool:
    """ "On the following sentence." does, but "the following CFJ." may go on to bar a judge."""
    said = set(pairwise(match.words))
    return not said.isdisjoint({("following", "statement"), ("following", "sentence")})


def _only_introduces(match: Match) -> bool:
    """ "On the following:" and "on the statement "..."" are no part of the statement."""
    rest = match["REST"].lower()
    first, passage = match.labels[-1].first, match.passage
    whole = match.said - first <= 2 or passage.starts_line(first + 1) or '."' in rest
    quoted = passage.tokens[first].kind == "quoted" and whole
    return quoted or rest.endswith(":") or bool(_INTRODUCTION.match(rest))


def _heads_calls(passage: Passage, at: int) -> bool:
    """ "I call two CFJs:" may stand over lines that each start "CFJ:"."""
    return passage.words(at, at + 2) in (["cfj", ":"], ["cfi", ":"])


def _unbraced_statement(passage: Passage, first: int, context: Context) -> tuple[list[str], int]:
    """It ends before its arguments, and before anything else that the caller does."""
    tokens = passage.tokens
    first += first < len(tokens) and tokens[first].kind == "ruler"
    if first >= len(tokens) or (tokens[first].word == "-" and is_sign_off(passage, first)):
        return [], first
    if _heads_calls(passage, first):
        first += 2 * (first + 2 < len(tokens))
    end, at = prose_end(passage, first, context), tokens[first].stop
    # "G. is a player" opens no list.
    initial = tokens[first].is_initial and tokens[first].text != "A"
    if (passage.past_bullet(first) > first and not initial) or tokens[first].word in BULLETS:
        return _bulleted(passage, first, end), end
    while at < end:
        words = [token.word for token in tokens[at : at + 3]]
        if words[0] in cues("ARGUING") and ":" in words:
            break
        if words[0] == "i" and words[1:] and words[1] not in cues("NO_DEED"):
            break
        at = tokens[at].stop
    return [passage.phrase(first, min(at, end))], min(at, end)


def _bulleted(passage: Passage, first: int, end: int) -> list[str]:
    """Each item of a list is a statement."""
    tokens = passage.tokens
    starts = {
        at: at + 1 if tokens[at].word in BULLETS else passage.past_bullet(at)
        for at in range(first, end)
        if at == first or passage.starts_line(at)
    }
    items = [at for at, text in starts.items() if text > at]
    return [passage.phrase(starts[at], stop) for at, stop in pairwise([*items, end])]


def _listed_statements(passage: Passage, at: int) -> tuple[list[str], int]:
    calls = []
    while found := _following(passage, at, "statement"):
        first = found.labels[-1].first
        if found.has("TEXT") or first >= len(passage.tokens):
            calls.append(found["TEXT"])
            at = found.stop
        else:
            at = passage.tokens[first].stop
            calls.append(passage.phrase(first, at))
    return calls, at


def _judge(match: Match, context: Context) -> Meaning | None:
    passage, at = match.passage, match.stop
    cases = [int(each) for each in match.all("NUMBER")]
    verdict = match.get("VERDICT", "DISMISSING") or ""
    # "I find it true" and "My answer is no" may be conversation.
    loose = {"answer", "find", "rule", "declare", "decide"}.intersection(match.words[1:])
    if not (cases or context.case or verdict.isupper()) and (loose or match.words[0] == "my"):
        return None
    reasons = ""
    if at < match.limit:
        at += passage.tokens[at].kind == "mark"
        if at < len(passage.tokens) and passage.tokens[at].word in cues("REASON"):
            stop = prose_end(passage, at, context)
            reasons, at = passage.phrase(at, stop), stop
        else:
            at = match.stop
    elif found := _following(passage, at, "reasons"):
        reasons, at = free_text(found, context)
    judged: list[int | None] = [*cases] or [context.case or _case_quoted(context)]
    return Meaning(at, [actions.Judge(case, verdict.upper(), reasons) for case in judged])


def _case_quoted(context: Context) -> int | None:
    cases = {int(case) for line in context.quote.lines[-200:] for case in CASE.findall(line.text)}
    return cases.pop() if len(cases) == 1 else None


def _verdict(match: Match, context: Context) -> Meaning | None:
    """ "TRUE" is a whole sentence, unless it answers a case."""
    word, opening = match["VERDICT"], match.passage.tokens[match.first]
    case = context.case or _case_quoted(context)
    whole = opening.opens and match.stop == opening.stop
    if not word.isupper() or word in ("YES", "NO") or not (whole or (case and context.unanswered)):
        return None
    return Meaning(match.stop, [actions.Judge(case, word)])


def _gives_one(match: Match, context: Context) -> bool:
    """Only a game that has hats can tell "I give Quill a hat" from "I give Quill a hand"."""
    thing = next(label for label in match.labels if label.name == "THING")
    formal = "transfer" in match.words and thing == match.labels[0]
    known = formal or context.background.knows_holding(match.text(thing))
    return known and match.passage.tokens[thing.first - 1].word in ("a", "an")


def _transfer(match: Match, context: Context) -> Meaning | None:
    to, source = match.get("PERSON", "PROPER") or "", match.get("OTHER")
    third_person = match.labels[0].name == "OTHER"
    if third_person and (not context.dialect.by_submission or (source or "").islower()):
        return None
    tokens, amount_written = match.passage.tokens, match.get("AMOUNT", "THOUSANDS")
    if to.islower() and not match.tokens("PERSON", "PROPER")[0].names:
        # "I pay 5 coins to move" and "I give it two days" name nobody.
        goes_on = match.said < match.limit and tokens[match.said].kind == "word"
        person_first = match.labels[0].name == "PERSON"
        buys = "pay" in match.words and not person_first and (goes_on or context.background.players)
        if buys or ("transfer" not in match.words and not (amount_written or "").isdigit()):
            return None
    if amount_written is None and not _gives_one(match, context):
        return None
    gifts: list[Action] = []
    amount: list[str] = []
    for label in match.labels:
        if label.name in ("AMOUNT", "THOUSANDS", "SCALE"):
            amount.append(match.text(label))
        elif label.name == "THING":
            count, amount = number(" ".join(amount) or "1"), []
            gifts.append(actions.Transfer(match.text(label), count, to, source))
    return Meaning(match.stop, gifts)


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
    "take_post": _take_post,
    "call_judgment": _call,
    "judge": _judge,
    "verdict": _verdict,
    "transfer": _transfer,
    "ready": simply(lambda _: actions.Ready()),
    "not_ready": simply(lambda _: actions.Ready(False)),
    "draw": simply(lambda _: actions.AgreeToDraw()),
    "no_draw": simply(lambda _: actions.AgreeToDraw(False)),
    "confirm": simply(lambda match: actions.Confirm(match.get("CODE"))),
    "disown": simply(lambda match: actions.Disown(match["MESSAGE"].upper() or None)),
    "new_key": simply(lambda _: actions.NewKey()),
    "add_address": _address("add"),
    "change_address": _address("change"),
    "remove_address": _address("remove"),
    "query": simply(_query),
}
