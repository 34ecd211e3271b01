"""The plain sentence that the bot writes for each setting. grammar/settings.lark reads it back.

These become rule text, which is stored and amended, so no template may reword them. In a table of
values, `...` stands for any other.
"""

from collections.abc import Mapping

from bot.game.rulebook.settings import Value

Wording = str | Mapping[object, str]


def _may(who: str, what: str) -> Wording:
    return {True: f"{who} may {what}.", False: f"{who} may not {what}."}


def _needs(what: str) -> Wording:
    return {
        "majority": f"{what} needs more votes FOR than AGAINST.",
        "unanimous": f"{what} needs a vote FOR from every player.",
        ...: f"{what} needs {{}} of the votes FOR and AGAINST.",
    }


def _one_of(frame: str, **words: str) -> Wording:
    return {value: frame.format(each) for value, each in words.items()}


def _either(frame: str, on: str, off: str) -> Wording:
    return {True: frame.format(on), False: frame.format(off)}


_BOTH_GAMES: dict[str, Wording] = {
    "threshold": _needs("A proposal"),
    "transmutation_threshold": _needs("A transmutation"),
    "quorum": {0: "There is no quorum.", 1: "Quorum is 1 player.", ...: "Quorum is {} players."},
    "quorum_share": {
        "none": "Quorum does not depend on the number of players.",
        ...: "Quorum is {} of the players.",
    },
    "vote_weight": {"none": "Votes are not weighted.", ...: "Votes are weighted by {}."},
    "winning_attribute": {
        "none": "There is no winning attribute.",
        ...: "The winning attribute is {}.",
    },
    "winning_amount": "The winning amount is {}.",
    "working_rules": _either("The bot {} out working sentences.", "carries", "does not carry"),
    "objection_period": "An intent stays open for {}.",
    "name_changes": _may("Players", "change their names"),
    "agents": _may("Players", "authorise others to act for them"),
    "transactions": _may("Players", "make transactions"),
    "deputies": _may("The referee", "appoint deputies"),
}
_NOMIC: dict[str, Wording] = {
    "nweek_length": "An nweek has {} ndays.",
    "nday_names": "The ndays are called {}.",
    "nday_length": "An nday lasts {}.",
    "nday_hour": {0: "The nday changes at midnight UTC.", ...: "The nday changes at {:02}:00 UTC."},
    "voting_starts": "Voting starts at the start of nday {}.",
    "voting_ends": "Voting ends at the end of nday {}.",
    "open_to_newcomers": _either("{} may become a Player.", "Anyone", "Nobody new"),
    "proposals_per_nweek": {
        0: "A Player may have any number of proposals on one ballot.",
        1: "A Player may have 1 proposal on one ballot.",
        ...: "A Player may have up to {} proposals on one ballot.",
    },
    "late_proposals": _one_of(
        "A proposal submitted during Voting {}.", wait="waits for the next", open="opens at once"
    ),
    "vote_changes": _may("A Player", "change their vote"),
    "endorsements": _may("A Player", "endorse another Player"),
    "conditional_votes": _may(
        "A Player", "make a vote wait on a proposal's adoption or on another Player's vote"
    ),
    "vote_retraction": _may("A Player", "retract a vote"),
    "rule_power": _either(
        "A proposal's adoption index {} be at least the power of what it changes.",
        "must",
        "need not",
    ),
    "conflicts": _one_of(
        "Of two proposals that conflict, the one with the {} prevails.",
        margin="greater margin, or else the higher number,",
        newer="higher number",
        older="lower number",
    ),
    "changes_beside_prose": _either(
        "Rule changes {} effect though a proposal also has prose.", "take", "do not take"
    ),
    "candidatures_open": "Candidatures open at the start of nday {}.",
    "candidatures_close": "Candidatures close at the end of nday {}.",
    "elect_held_posts": _may("A Post that has a holder", "be contested"),
    "nominations": _may("A Player", "nominate another"),
    "election_method": _one_of(
        "Elections are counted by {}.",
        borda="the Borda count",
        instant_runoff="instant runoff",
        plurality="plurality",
        approval="approval",
        schulze="the Schulze method",
    ),
    "partial_rankings": _may("A Vote", "leave Candidates out"),
    "unlisted_rank_below": _either(
        "Candidates left out {} as below all who are listed.", "count", "do not count"
    ),
    "election_ties": _one_of(
        "A tie in an Election {}.",
        draw="is drawn at random",
        earliest="goes to whoever stood first",
    ),
    "sole_candidate_wins": _either("A sole Candidate needs {}.", "no votes", "at least one vote"),
    "elections_first": _either(
        "Elections are counted {} that nweek's proposals take effect.", "before", "after"
    ),
    "take_vacant_posts": _may("A Player", "take a vacant Post without an Election"),
    "judge_post": {
        "none": "No Post judges calls for judgment.",
        ...: "Calls for judgment go to the {}.",
    },
    "coauthors": _may("Proposals", "have co-authors"),
    "appeals": _may("Judgments", "be appealed"),
    "recusals": _may("Judges", "recuse themselves"),
    "points": _either("Points are {}.", "on", "off"),
    "points_for_voting": (
        "While points are on, a Player gains {} point{s} for each nweek in which they vote."
    ),
    "points_for_adoption": (
        "While points are on, a Player gains {} point{s} for each adopted proposal."
    ),
    "win_ends_game": {True: "A win ends the game.", False: "After a win the game goes on."},
}
_DIPNOMICY: dict[str, Wording] = {
    "support": _may("Units", "support each other"),
    "cut_support": _either(
        "An attack on a supporting unit {} its support.", "cuts", "does not cut"
    ),
    "dislodgement": {
        "off": "Units are never dislodged.",
        "destroy": "A stronger attack dislodges a unit, which is destroyed.",
        "retreat": "A stronger attack dislodges a unit, which must retreat.",
    },
    "no_swapping": _either("Two units {} swap places without a convoy.", "may not", "may"),
    "convoy_disruption": _either(
        "A convoy {} if its navies are dislodged.", "fails", "does not fail"
    ),
    "convoy_from_coast": _may("A navy in a coastal territory", "convoy"),
    "capture": {
        "off": "Centres are never captured.",
        "each_turn": "At the end of each turn, a unit captures the centre that it stands on.",
        "each_second_turn": (
            "At the end of each even turn, a unit captures the centre that it stands on."
        ),
    },
    "builds": {
        "off": "A country may not build units.",
        "home": "A country with more centres than units may build in its home centres.",
        "any": "A country with more centres than units may build in any centre that it owns.",
    },
    "disbands": _either(
        "A country with more units than centres {} disband the excess.", "must", "need not"
    ),
    "elimination": _either("A country with no centres {} eliminated.", "is", "is not"),
    "victory_centres": {
        0: "No number of centres wins.",
        ...: "A country that owns {} centre{s} wins.",
    },
    "agreed_draws": _may("The survivors", "agree to a draw"),
    "anonymous_proposals": _either("Proposals are published {} their authors.", "without", "with"),
    "anonymous_players": _either("Who plays which country is {}.", "secret", "public"),
    "press": {
        "off": "There is no press.",
        "public": "Press must be public and signed.",
        "named": "Press must be signed.",
        "anonymous": "Press may be anonymous.",
    },
    "anonymous_votes": _either(
        "Votes are published {}.", "only as totals", "with the voters' names"
    ),
    "proposals_per_turn": {
        0: "The game has no proposals.",
        ...: "A player may submit {} proposal{s} each turn.",
    },
    "draw_absentee_turns": {
        0: "An absent player blocks a draw.",
        ...: "A player who has missed {} turn{s} in a row no longer blocks a draw.",
    },
    "concessions": _may("A player", "concede"),
    "absentee_turns": "Where absentees are removed, it is after {} missed turn{s} in a row.",
    "away_limit": {
        0: "Players who are away may not put a deadline off.",
        ...: "Players who are away may put a deadline off by up to {} day{s} in all.",
    },
    "orders_ahead": _may("Retreats, builds and disbands", "be given ahead"),
    "first_year": {0: "Turns are numbered.", ...: "Turns are called Spring and Fall, from {}."},
    "country_preferences": _may("Players", "say which countries they prefer"),
    "turn_length": "Turns last {}.",
    "phase_length": "Retreats and builds each last {}.",
    "absentees": _one_of(
        "If a player sends nothing, {}.",
        hold="their units hold",
        extend="the deadline is put off once",
        remove="they are removed",
    ),
    "resolve_early": _either("A phase {} as soon as everyone is ready.", "ends", "does not end"),
    "review": _either(
        "Each report {} until the Secretary General has seen it.", "waits", "does not wait"
    ),
}
SENTENCES = _BOTH_GAMES | _NOMIC | _DIPNOMICY


def sentence_for(name: str, value: Value) -> str:
    """A plug-in's setting has only the general one."""
    wording = SENTENCES.get(name)
    if wording is None:
        return general_sentence(name, value)
    frame = wording if isinstance(wording, str) else wording.get(value) or wording[...]
    return frame.format(value, s="" if value == 1 else "s")


def general_sentence(name: str, value: Value) -> str:
    shown = ("on" if value else "off") if isinstance(value, bool) else value
    return f"The setting {name} is {shown}."
