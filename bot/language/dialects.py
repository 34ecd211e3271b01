"""What the reader does differently in each kind of game."""

from dataclasses import dataclass

from bot.game.actions import Kind

# Rules of grammar/ that are statements in one game, and mere words in the other.
_NOMIC_ONLY = frozenset({
    "stand", "stand_down", "take_post", "nominate", "approve",
    "judge", "verdict", "appeal", "recuse", "reassign",
    "endorse", "endorse_here", "condition_first", "retract_vote",
})  # fmt: skip
_DIPNOMICY_ONLY = frozenset({
    "turn", "season", "ready", "not_ready", "draw", "no_draw", "concede", "no_concession",
    "retreat_ahead", "build_ahead", "disband_ahead", "cancel_ahead",
    "away", "away_somehow", "back", "prefer", "no_preference", "choose_map", "choose_copies",
    "replace_player", "rule_on_order", "resolve_season", "roll_back_season",
})  # fmt: skip


@dataclass(frozen=True)
class Dialect:
    kind: Kind
    lacks: frozenset[str]
    has_posts: bool = False
    has_conditional_votes: bool = False
    has_orders: bool = False
    has_press: bool = False
    # A letter is a move on a prompt's form, and not a post among talk. So a bare instruction or
    # plain prose is a proposal, "Vote for 3" is the sender's own vote, and no author is kept.
    by_submission: bool = False


DIALECTS: dict[Kind, Dialect] = {
    "nomic": Dialect("nomic", _DIPNOMICY_ONLY, has_posts=True, has_conditional_votes=True),
    "dipnomicy": Dialect(
        "dipnomicy", _NOMIC_ONLY, has_orders=True, has_press=True, by_submission=True
    ),
}
