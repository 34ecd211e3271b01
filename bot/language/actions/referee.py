"""Turns the shapes of grammar/referee.lark into commands."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from bot.game import actions
from bot.game.actions.last_word import AfterMoves, ChooseCopies, RevealRolls, RollSecretly
from bot.game.effects import Effect, SetSetting
from bot.game.notes import note
from bot.game.rulebook.changes import Freeform, RuleChange
from bot.game.rulebook.numbering import read_number
from bot.language.actions import last_word
from bot.language.actions.free_text import enclosed, free_text
from bot.language.actions.people import acting_for
from bot.language.actions.voting.votes import numbers_in
from bot.language.context import Builder, Context, Meaning, simply
from bot.language.parser.grammar import Match
from bot.language.parser.values import number, owner, phase_of, proposal_number, rule_number
from bot.language.proposals.instructions import read_contents

_MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
_DATES = ("%Y-%m-%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I%p", " %I:%M%p", " %I %p", " %H:%M %z")
_IN_SECRET = re.compile(
    r"\b(secretly|privately|in (secret|private)|(it|this|result) secret)\b|[(,]\s*secret\W*$", re.I
)
_DECORATION = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)\w*|(?<=\d)(?:st|nd|rd|th)\b|\b(?:at|of|the|utc|gmt)\b|,",
    re.I,
)


def _set_clock(match: Match) -> actions.Action:
    nweek, _, nday = match["NDATE"].partition(".")
    nweek = nweek or match["NUMBER"]
    return actions.SetClock(int(nweek) if nweek else None, match.get("NDAY", "DAY_NAME") or nday)


def _moment(text: str) -> tuple[datetime, bool] | None:
    """A time, in UTC unless it says otherwise, and whether it was a date alone."""
    text = " ".join(_DECORATION.sub(" ", text[:100].rstrip(". ")).split())
    for date in _DATES:
        for time in _TIMES:
            try:
                return _in_utc(datetime.strptime(text, date + time)), not time  # noqa: DTZ007
            except (ValueError, OverflowError):
                continue
    try:
        return _in_utc(datetime.fromisoformat(text)), False
    except (ValueError, OverflowError):
        return None


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _deadline_to(match: Match, _: Context) -> Meaning:
    if found := _moment(match["REST"]):
        return Meaning(match.stop, [actions.MoveDeadline(to=found[0], keep_time=found[1])])
    return Meaning(match.stop, problem=note("reading.deadline"))


def _deadline_by(match: Match, _: Context) -> Meaning:
    minutes, amount = 0, 1
    for label in match.labels:
        if label.name == "AMOUNT":
            amount = number(match.text(label))
        elif label.name == "TIME_UNIT":
            minutes, amount = minutes + amount * _MINUTES[match.text(label)[0].lower()], 1
    if minutes > 520 * _MINUTES["w"]:
        return Meaning(match.stop, problem=note("reading.deadline"))
    by = timedelta(minutes=-minutes if match.has("SOONER", "SHORTEN") else minutes)
    return Meaning(match.stop, [actions.MoveDeadline(by=by)])


def _veto(match: Match) -> actions.Action:
    proposal = proposal_number(match["ID"]) if match.has("ID") else None
    return actions.Veto(proposal, match.get("PERSON") or owner(match) or None, match["REST"])


def _clarify(match: Match, context: Context) -> Meaning | None:
    text, stop = free_text(match, context)
    rule = rule_number(match["RULE_NO"]) or None
    return Meaning(stop, [actions.Clarify(text, rule)]) if text else None


def _number_rule(match: Match) -> actions.Action:
    proposal = proposal_number(match["ID"]) if match.has("ID") else None
    new = read_number(match["NEW_NUMBER"]) or match["NEW_NUMBER"]
    return actions.NumberRule(new, rule_number(match["RULE_NO"]) or None, proposal)


def _replace_player(match: Match, _: Context) -> Meaning | None:
    leaving, joining = match.get("PERSON", "PROPER") or "", match.get("OTHER")
    quoted = any(token.kind != "word" for token in match.tokens("PERSON", "OTHER"))
    if quoted or leaving.islower() or leaving.lower().startswith(("rule", "prop")):
        return None
    return Meaning(match.stop, [actions.ReplacePlayer(leaving, joining)])


def _message(match: Match) -> str:
    return match["MESSAGE"].upper() or match["MESSAGE_ID"]


def _roll(match: Match) -> actions.Action:
    count, _, sides = (match["DICE"].lower() or "d6").partition("d")
    count = count or match["AMOUNT"] or ("2" if match["SIX_SIDED"].lower() == "dice" else "1")
    # The purpose may have taken the word in, and a roll cannot be unpublished.
    secret = match.has("SECRETLY") or _IN_SECRET.search(match["REST"])
    roll = RollSecretly if secret else actions.RollDice
    return roll(number(count), int(sides), match["REST"].rstrip("."))


def _review(value: str) -> Builder:
    return simply(lambda _: actions.Decree((SetSetting("review", value),)))


def _instructions(
    match: Match,
    context: Context,
    make: Callable[[tuple[RuleChange | Effect, ...]], actions.Action],
) -> Meaning:
    inside, stop = enclosed(match, context, holds_actions=False)
    braced = stop > 0 and match.passage.tokens[stop - 1].end > inside.end
    found = read_contents(inside, 0, len(inside.tokens), strict=braced).changes
    changes = tuple(change for change in found if not isinstance(change, Freeform))
    if changes and len(changes) == len(found):
        return Meaning(stop, [make(changes)])
    unread = [change.text for change in found if isinstance(change, Freeform)]
    part = " ".join((unread or [inside.phrase(0, len(inside.tokens))])[0].split())[:200]
    return Meaning(
        stop, problem=note("reading.unread_instruction", part=part, kind=context.dialect.kind)
    )


def _decree(match: Match, context: Context) -> Meaning | None:
    after = match.shape == "after_moves"
    if (after or match.has("BEFORE_MOVES")) and not _is_timed_decree(match, context):
        return None
    return _instructions(match, context, AfterMoves if after else actions.Decree)


def _is_timed_decree(match: Match, context: Context) -> bool:
    """A player's "After the moves, we shall see" is talk."""
    following = match.passage.tokens[match.said : match.said + 2]
    braced = any(token.kind == "block" for token in following)
    return context.dialect.has_orders and (braced or context.background.from_referee)


def _attach(match: Match, context: Context) -> Meaning:
    proposal = proposal_number(match["ID"])
    return _instructions(match, context, lambda changes: actions.AttachEffects(proposal, changes))


def _act_for(match: Match, context: Context) -> Meaning:
    inside, stop = enclosed(match, context, holds_actions=True)
    return acting_for(match, context, inside, stop)


def _each(build: Callable[[str], actions.Action]) -> Builder:
    """A command that may name several numbers, or a range of them."""

    def each(match: Match, _: Context) -> Meaning:
        if not (numbers := numbers_in(match)):
            return Meaning(match.stop, problem=note("reading.command"))
        return Meaning(match.stop, [build(number) for number in numbers])

    return each


BUILDERS: dict[str, Builder] = {
    "start_game": simply(lambda _: actions.StartGame()),
    "choose_map": simply(lambda match: actions.ChooseMap(match["VALUE"])),
    "stop_clock": simply(lambda _: actions.StopClock()),
    "pause": simply(lambda _: actions.StopClock()),
    "start_clock": simply(lambda _: actions.StartClock()),
    "resume": simply(lambda _: actions.StartClock()),
    "set_clock": simply(_set_clock),
    "deadline_to": _deadline_to,
    "deadline_by": _deadline_by,
    "resolve": simply(lambda match: actions.ResolveTurn(int(match["NUMBER"]), phase_of(match))),
    "review": _review("on"),
    "no_review": _review("off"),
    "publish": simply(lambda match: actions.PublishReport(int(match["NUMBER"] or 0) or None)),
    "veto": simply(_veto),
    "clarify": _clarify,
    "number_rule": simply(_number_rule),
    "roll_back": simply(lambda match: actions.RollBack(int(match["NUMBER"]))),
    "undo_roll_back": simply(lambda _: actions.UndoRollBack()),
    "replace_player": _replace_player,
    "text_only": _each(actions.MarkTextOnly),
    "keep_setting": simply(
        lambda match: actions.KeepSetting(
            "_".join(match["SETTING"].lower().split()), rule_number(match["RULE_NO"]) or None
        )
    ),
    "close_task": _each(lambda task: actions.CloseTask(int(task))),
    "void": simply(lambda match: actions.VoidMessage(_message(match))),
    "accept": simply(
        lambda match: actions.RuleOnMessage(_message(match), True, match.get("PERSON", "ADDRESS"))
    ),
    "discard": simply(lambda match: actions.RuleOnMessage(_message(match), False)),
    "roll": simply(_roll),
    "reveal_rolls": simply(lambda _: RevealRolls()),
    "rule_on_order": last_word.rule_on_order,
    "tell": last_word.tell,
    "choose_copies": simply(lambda match: ChooseCopies(match.has("DAILY"))),
    "decree": _decree,
    "after_moves": _decree,
    "attach": _attach,
    "act_for": _act_for,
}
