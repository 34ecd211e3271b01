"""Nomic's actions beyond the plain vote and Candidature. Names and numbers are as written."""

from dataclasses import dataclass

from bot.game.actions import Action, Choice, Vote


@dataclass(frozen=True)
class Endorsement:
    """Stands for that player's final vote on the same proposal."""

    endorse: str


VoteValue = Choice | Endorsement


@dataclass(frozen=True)
class VoteCondition:
    """That `player` votes `vote` on `proposal`, or, with no player, that `proposal` is adopted.

    No `proposal` means the one that is being voted on.
    """

    proposal: str | None = None
    player: str | None = None
    vote: Choice | None = None
    negated: bool = False


@dataclass(frozen=True)
class Endorse(Action, json_kind="endorse"):
    """`proposal` may be "all", less those in `excluding`."""

    proposal: str
    player: str
    excluding: tuple[str, ...] = ()


@dataclass(frozen=True)
class ConditionalVote(Action, json_kind="conditional_vote"):
    """With no `otherwise`, what the letter has already said stands, or else an abstention."""

    proposal: str
    vote: VoteValue
    condition: VoteCondition
    otherwise: VoteValue | None = None
    excluding: tuple[str, ...] = ()


AnyVote = Vote | Endorse | ConditionalVote


@dataclass(frozen=True)
class RetractVote(Action, json_kind="retract_vote"):
    """On a `proposal`, on "all", or in the Election for a `post`. With neither, the only vote."""

    proposal: str | None = None
    post: str | None = None
    excluding: tuple[str, ...] = ()


@dataclass(frozen=True)
class Nominate(Action, json_kind="nominate"):
    """The nominee accepts by standing, and declines by standing down."""

    player: str
    post: str | None


@dataclass(frozen=True)
class TakePost(Action, json_kind="take_post"):
    post: str


@dataclass(frozen=True)
class Approve(Action, json_kind="approve"):
    """A Vote that gives no order, and so only suits an Election by approval."""

    post: str
    candidates: tuple[str, ...]
