"""The one table of settings. Checking, the mailed list and the docs all come from it.

What each setting means is worded in templates/notes/settings.txt, by a macro of its name.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from difflib import get_close_matches
from fractions import Fraction
from typing import Literal

from bot.game.notes import Refusal

Value = bool | int | str
Form = Literal["switch", "number", "choice", "duration", "threshold", "share", "name", "names"]


@dataclass(frozen=True)
class Setting:
    """`rule` is the number or title of the initial rule that governs it.

    Settings of one `topic` belong together in a proposal. `about` describes a plug-in's setting.
    `before` is how games behaved until the setting came, where the default is otherwise.
    """

    name: str
    form: Form
    default: Value
    topic: str = ""
    rule: str | None = None
    choices: tuple[str, ...] = ()
    minimum: int = 0
    maximum: int = 1_000_000
    about: str = ""
    before: Value | None = None

    @property
    def fallback(self) -> Value:
        """Its value in a game that was founded without it."""
        return self.default if self.before is None else self.before


_NDAYS = (
    "Breakday, Winday, Mulberry, Tango, Wonko, Halfday, Joel, Rushnight, Ballotday, Teucer, "
    "Zarpint, Thirnight"
)
_ELECTION_METHODS = ("borda", "instant_runoff", "plurality", "approval", "schulze")
_PRESS = ("off", "public", "named", "anonymous")
_ATTRIBUTES = (
    Setting("vote_weight", "name", "none", "attributes"),
    Setting("winning_attribute", "name", "none", "attributes"),
    Setting("winning_amount", "number", 100, "attributes", minimum=1),
)
_WORKING_RULES = (
    Setting("working_rules", "switch", True, "working rules", before=False),
    Setting("objection_period", "duration", "4 days", "working rules"),
)
_NOMIC = (
    Setting("nweek_length", "number", 12, "clock", "The Clock", minimum=2, maximum=100),
    Setting("nday_names", "names", _NDAYS, "clock", "The Clock"),
    Setting("nday_length", "duration", "1 day", "clock", "The Clock"),
    Setting("nday_hour", "number", 0, "clock", "The Clock", maximum=23),
    Setting("voting_starts", "number", 9, "clock", "Voting", minimum=2, maximum=100),
    Setting("voting_ends", "number", 12, "clock", "Voting", minimum=2, maximum=100),
    Setting("open_to_newcomers", "switch", True, "players", "Players"),
    Setting("name_changes", "switch", True, "players", "Players", before=False),
    Setting("agents", "switch", True, "players", "Game Actions", before=False),
    Setting("transactions", "switch", True, "players", "Game Actions", before=False),
    Setting("deputies", "switch", True, "players", before=False),
    Setting("coauthors", "switch", True, "proposals", "Proposals", before=False),
    Setting("proposals_per_nweek", "number", 0, "proposals", "Proposals"),
    Setting("late_proposals", "choice", "wait", "proposals", "Proposals", ("wait", "open")),
    Setting("vote_changes", "switch", True, "voting", "Voting"),
    Setting("endorsements", "switch", True, "voting", "Voting", before=False),
    Setting("conditional_votes", "switch", True, "voting", "Voting", before=False),
    Setting("vote_retraction", "switch", True, "voting", "Voting", before=False),
    Setting("threshold", "threshold", "majority", "voting", "Adoption"),
    Setting("transmutation_threshold", "threshold", "unanimous", "voting", "Adoption"),
    Setting("quorum", "number", 0, "voting", "Adoption"),
    Setting("quorum_share", "share", "none", "voting", "Adoption"),
    Setting("rule_power", "switch", False, "voting", "Adoption"),
    Setting("conflicts", "choice", "margin", "voting", "Adoption", ("margin", "newer", "older")),
    Setting("changes_beside_prose", "switch", True, "voting", "Adoption", before=False),
    Setting("candidatures_open", "number", 1, "elections", "Elections", minimum=1, maximum=100),
    Setting("candidatures_close", "number", 8, "elections", "Elections", minimum=1, maximum=100),
    Setting("elect_held_posts", "switch", True, "elections", "Elections"),
    Setting("nominations", "switch", True, "elections", "Elections", before=False),
    Setting("election_method", "choice", "borda", "elections", "Elections", _ELECTION_METHODS),
    Setting("partial_rankings", "switch", True, "elections", "Elections"),
    Setting("unlisted_rank_below", "switch", True, "elections", "Elections"),
    Setting("election_ties", "choice", "draw", "elections", "Elections", ("draw", "earliest")),
    Setting("sole_candidate_wins", "switch", True, "elections", "Elections"),
    Setting("elections_first", "switch", True, "elections", "Elections"),
    Setting("take_vacant_posts", "switch", False, "posts", "Posts"),
    Setting("judge_post", "name", "Oracle", "judgments", "Judgments"),
    Setting("appeals", "switch", True, "judgments", "Judgments", before=False),
    Setting("recusals", "switch", True, "judgments", "Judgments", before=False),
    Setting("points", "switch", False, "attributes", "Points and Winning"),
    Setting("points_for_voting", "number", 1, "attributes", "Points and Winning"),
    Setting("points_for_adoption", "number", 5, "attributes", "Points and Winning"),
    Setting("win_ends_game", "switch", False, "attributes", "Points and Winning"),
    *_ATTRIBUTES,
    *_WORKING_RULES,
)
_DIPNOMICY = (
    Setting("support", "switch", False, "combat", "22"),
    Setting("cut_support", "switch", False, "combat", "22"),
    Setting("dislodgement", "choice", "off", "combat", "22", ("off", "destroy", "retreat")),
    Setting("no_swapping", "switch", False, "combat", "22"),
    Setting("convoy_disruption", "switch", False, "combat", "29"),
    Setting("convoy_from_coast", "switch", True, "combat", "29"),
    Setting("capture", "choice", "off", "centres", "23", ("off", "each_turn", "each_second_turn")),
    Setting("builds", "choice", "off", "centres", None, ("off", "home", "any")),
    Setting("disbands", "switch", False, "centres"),
    Setting("elimination", "switch", False, "centres"),
    Setting("victory_centres", "number", 0, "centres"),
    Setting("agreed_draws", "switch", False, "centres"),
    Setting("draw_absentee_turns", "number", 3, "centres", maximum=100, before=0),
    Setting("concessions", "switch", True, "centres", before=False),
    Setting("threshold", "threshold", "majority", "voting", "9"),
    Setting("transmutation_threshold", "threshold", "unanimous", "voting", "8"),
    Setting("quorum", "number", 0, "voting"),
    Setting("quorum_share", "share", "none", "voting"),
    Setting("anonymous_proposals", "switch", True, "secrecy", "17"),
    Setting("anonymous_votes", "switch", True, "secrecy", "18"),
    Setting("anonymous_players", "switch", False, "secrecy"),
    Setting("press", "choice", "anonymous", "press", None, _PRESS, before="off"),
    Setting("proposals_per_turn", "number", 1, "proposals", "17", maximum=20),
    Setting("turn_length", "duration", "7 days", "clock"),
    Setting("phase_length", "duration", "2 days", "clock"),
    Setting("absentees", "choice", "hold", "clock", "19", ("hold", "extend", "remove")),
    Setting("absentee_turns", "number", 1, "clock", "19", minimum=1, maximum=100),
    Setting("away_limit", "number", 14, "clock", maximum=366, before=0),
    Setting("orders_ahead", "switch", True, "clock", before=False),
    Setting("resolve_early", "switch", False, "clock"),
    Setting("first_year", "number", 0, "clock", maximum=9999),
    Setting("country_preferences", "switch", False, "players"),
    Setting("review", "switch", False, "clock"),
    Setting("name_changes", "switch", True, "players", before=False),
    Setting("agents", "switch", True, "players", before=False),
    Setting("transactions", "switch", True, "players", before=False),
    Setting("deputies", "switch", True, "players", before=False),
    *_ATTRIBUTES,
    *_WORKING_RULES,
)
SETTINGS = {
    "nomic": {setting.name: setting for setting in _NOMIC},
    "dipnomicy": {setting.name: setting for setting in _DIPNOMICY},
}

# Other words that people reach for.
_SYNONYMS = {
    "supports": "support",
    "cutting_support": "cut_support",
    "support_cutting": "cut_support",
    "dislodgment": "dislodgement",
    "centre_capture": "capture",
    "center_capture": "capture",
    "victory": "victory_centres",
    "victory_centers": "victory_centres",
    "draws": "agreed_draws",
    "adoption_index": "rule_power",
    "power": "rule_power",
    "co_authors": "coauthors",
    "teammates": "agents",
}
_ON = {"on", "true", "yes", "enabled"}
_OFF = {"off", "false", "no", "disabled", "none"}
_UNITS = {"minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORDS = {word: str(n) for n, word in enumerate(_SMALL_NUMBERS.split())}


def identifier(words: str) -> str:
    return "_".join(words.lower().replace("-", " ").replace("_", " ").split())


def find_setting(table: Mapping[str, Setting], written: str) -> Setting:
    name = identifier(written)
    found = table.get(name) or table.get(_SYNONYMS.get(name, ""))
    if found is None:
        raise Refusal("law.unknown_setting", name=written, near=get_close_matches(name, table, 2))
    return found


def duration(value: Value) -> timedelta:
    count, unit = str(value).split()
    return timedelta(seconds=int(count) * _UNITS[unit.rstrip("s")])


def checked_value(setting: Setting, written: str) -> Value:
    """The value in the one form that is stored."""
    value = _convert(setting, " ".join(written.split()))
    if value is None:
        raise Refusal(
            "law.bad_value",
            name=setting.name,
            value=written,
            form=setting.form,
            choices=list(setting.choices),
            minimum=setting.minimum,
            maximum=setting.maximum,
        )
    return value


def _convert(setting: Setting, written: str) -> Value | None:
    word = " ".join(_NUMBER_WORDS.get(piece, piece) for piece in written.lower().split())
    match setting.form:
        case "switch":
            return True if word in _ON else False if word in _OFF else None
        case "number":
            digits = re.fullmatch(r"([0-9]{1,9})(?: [a-z]+)?", "0" if word in _OFF else word)
            fits = digits and setting.minimum <= int(digits[1]) <= setting.maximum
            return int(digits[1]) if digits and fits else None
        case "choice":
            choice = "off" if word in _OFF else identifier(word).replace("every_", "each_")
            return choice if choice in setting.choices else None
        case "duration":
            return _duration_text(word)
        case "threshold":
            return _threshold_text(word)
        case "share":
            share = _threshold_text("1/2" if word in ("half", "one-half") else word)
            return "none" if word in _OFF else None if share in ("majority", "unanimous") else share
        case "name":
            return "none" if word in _OFF else written or None
        case "names":
            names = [name.strip() for name in written.split(",")]
            return ", ".join(names) if all(names) else None


def _duration_text(word: str) -> str | None:
    found = re.fullmatch(r"([0-9]{1,5}|an?) ?(minute|hour|day|week)s?", word)
    if found is None:
        return None
    count = int(found[1]) if found[1].isdigit() else 1
    text = f"{count} {found[2]}{'' if count == 1 else 's'}"
    return text if timedelta(minutes=10) <= duration(text) <= timedelta(days=366) else None


def _threshold_text(word: str) -> str | None:
    word = word.removeprefix("a ").removeprefix("simple ").replace("unanimity", "unanimous")
    if word in ("majority", "unanimous"):
        return word
    word = word.replace("two-thirds", "2/3").replace("2 thirds", "2/3").replace("%", "/100")
    found = re.fullmatch(r"([0-9]{1,3}) ?/ ?([0-9]{1,3})", word)
    if found is None or not 0 < int(found[1]) <= int(found[2]):
        return None
    return str(Fraction(int(found[1]), int(found[2])))
