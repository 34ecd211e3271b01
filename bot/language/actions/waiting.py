"""Turns the shapes of grammar/waiting.lark into actions."""

from functools import partial

from bot.game import actions
from bot.game.actions import waiting as waiting_actions
from bot.game.actions.waiting import Away, Concede, PreferCountries, WrittenDay
from bot.game.board.pieces import Phase
from bot.game.notes import note
from bot.game.seasons import Season, turn_of
from bot.language.context import Builder, Context, Meaning, simply
from bot.language.orders import ahead
from bot.language.parser.grammar import Match
from bot.language.parser.values import number, phase_of
from bot.language.text.tokens import Gap
from bot.language.text.vocabulary import cues

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAYS = {"d": 1, "w": 7, "f": 14}
_SEASONS: dict[str, Season] = {"s": "spring", "f": "fall", "a": "fall", "w": "winter"}
_PHASES: dict[str, Phase] = {"m": "movement", "r": "retreat", "a": "adjustment", "b": "adjustment"}
_BETWEEN_COUNTRIES = frozenset({",", ";", ":", ">", "-", ".", ")", "then", "or", "and", "else"})
_LONGEST_LIST = 120


def _away(match: Match, _: Context) -> Meaning:
    days: list[dict[str, int]] = [{}]
    for label in match.labels:
        name, word = label.name, match.text(label).lower()
        if name == "UNTIL":
            days.append({})
        elif name == "ISO_DATE":
            days[-1] |= zip(("year", "month", "day"), map(int, word.split("-")), strict=True)
        elif name in ("DAY", "YEAR"):
            days[-1][name.lower()] = int(word.rstrip("stndrh"))
        elif name in ("MONTH", "WEEKDAY"):
            index = _MONTHS.index(word[:3]) + 1 if name == "MONTH" else _WEEKDAYS.index(word[:3])
            days[-1][name.lower()] = index
    start = WrittenDay(**days[0]) if days[0] else None
    if match.has("SPAN"):
        length = number(match.get("AMOUNT") or "1") * _DAYS[match["SPAN"][0].lower()]
        return Meaning(match.stop, [Away(start, days=length)])
    return Meaning(match.stop, [Away(start, WrittenDay(**days[1]))])


def _away_somehow(match: Match, context: Context) -> Meaning | None:
    """On the list, an absence with no figure in it is only news."""
    tokens, limit = match.passage.tokens, match.limit
    dated = any(token.word[:1].isdigit() for token in tokens[match.stop : limit])
    if not (dated or context.background.private):
        return None
    return Meaning(limit, problem=note("waiting.unreadable_date"))


def _prefer(match: Match, context: Context) -> Meaning | None:
    """Only before the start, and only a list of the map's countries: any other wish is talk."""
    tokens, at, powers = match.passage.tokens, match.stop, context.background.undealt
    names = sorted((power.lower().split() for power in powers), key=len, reverse=True)
    countries, stop = list[str](), 0
    while at < min(len(tokens), match.stop + _LONGEST_LIST):
        token = tokens[at]
        if countries and token.gap == Gap.PARAGRAPH:
            break
        name = next((n for n in names if [t.word for t in tokens[at : at + len(n)]] == n), None)
        if name:
            countries.append(match.passage.phrase(at, at + len(name)))
            stop = at = at + len(name)
        elif token.word in _BETWEEN_COUNTRIES or token.word.isdecimal():
            at += 1
        else:
            break
    if not countries:
        return None
    limit = tokens[stop - 1].stop
    rest = [token for token in tokens[stop:limit] if token.word not in cues("FILLER")]
    words = [token for token in rest if token.kind == "word"]
    if not words or words[0].gap >= Gap.WRAP:
        return Meaning(stop, [PreferCountries(tuple(countries))])
    if len(countries) == 1 and tokens[stop].word not in _BETWEEN_COUNTRIES:
        return None  # "I'd like Germany to help me."
    # Never part of a list: a misspelt country must not cut it short.
    return Meaning(limit, problem=note("waiting.unreadable_countries", powers=list(powers)))


def _named_turn(match: Match, context: Context) -> tuple[int, Phase | None] | None:
    first_year = context.background.first_year
    short = match["SHORT_SEASON"].lower()
    season = _SEASONS[(short or match["SEASON"].lower())[0]]
    year = int(short[1:5] or match["NUMBER"])
    if year < 100 <= first_year:
        year += first_year - first_year % 100
    if not first_year or year < first_year:
        return None
    phase = _PHASES.get(short[5:]) or phase_of(match)
    return turn_of(season, year, first_year), "adjustment" if season == "winter" else phase


def _season(match: Match, context: Context) -> Meaning | None:
    named = _named_turn(match, context)
    if not named or not match.passage.tokens[match.first].opens:
        return None
    opener = match.labels[0].name == "PROPER" and match["PROPER"]
    if opener and opener.casefold() not in map(str.casefold, context.background.players):
        return None
    return Meaning(match.stop, turn=named[0], phase=named[1])


def _resolve_season(match: Match, context: Context) -> Meaning | None:
    named = _named_turn(match, context)
    return Meaning(match.stop, [actions.ResolveTurn(*named)]) if named else None


def _roll_back_season(match: Match, context: Context) -> Meaning | None:
    named = _named_turn(match, context)
    return Meaning(match.stop, [actions.RollBack(named[0])]) if named else None


BUILDERS: dict[str, Builder] = {
    "retreat_ahead": ahead.retreat_ahead,
    "build_ahead": partial(ahead.adjustment_ahead, "build"),
    "disband_ahead": partial(ahead.adjustment_ahead, "disband"),
    "cancel_ahead": simply(lambda _: waiting_actions.CancelOrdersAhead()),
    "away": _away,
    "away_somehow": _away_somehow,
    "back": simply(lambda _: waiting_actions.Back()),
    "concede": simply(lambda match: Concede(match.get("PERSON"))),
    "no_concession": simply(lambda _: waiting_actions.WithdrawConcession()),
    "prefer": _prefer,
    "no_preference": lambda match, context: (
        Meaning(match.stop, [PreferCountries(())]) if context.background.undealt else None
    ),
    "season": _season,
    "resolve_season": _resolve_season,
    "roll_back_season": _roll_back_season,
}
