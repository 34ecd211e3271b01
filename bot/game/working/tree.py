"""What a working sentence means. These are stored in the journal when its rule is enacted.

`kind` tells the members of a union apart, and a new field needs a default. Nouns, states and names
are as the author wrote them: what they stand for depends on the other rules, so the checker looks
them up. A condition or an amount is about the *subject*: whoever is being tested or changed.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Sort = Literal["player", "country", "unit", "territory", "game"]
Period = Literal["nday", "nweek", "turn", "game"]
Operator = Literal["<", "<=", "=", ">=", ">"]
RoleName = Literal[
    "actor", "target", "author", "owner", "subject", "they", "it", "unclear", "recipient"
]
Occurrence = Literal[
    "count",
    "adopted",
    "rejected",
    "joins",
    "forfeits",
    "elected",
    "dislodged",
    "captures",
    "becomes",
    "wins",
    "does",
]

# Who


@dataclass(frozen=True)
class Role:
    """The `actor` takes an action, or is whom a happening is about.

    `they` and `it` are the nearest subject other than the game. `unclear` is a pronoun that could
    mean two parties.
    """

    name: RoleName
    kind: Literal["role"] = "role"


@dataclass(frozen=True)
class Mentioned:
    """Such as "that player": the target if it is of this sort, or else the actor."""

    sort: Sort
    kind: Literal["mentioned"] = "mentioned"


@dataclass(frozen=True)
class Named:
    """A number or state of the game, a Post's holder, a country, a territory or a player."""

    name: str
    kind: Literal["named"] = "named"


@dataclass(frozen=True)
class Group:
    """All of a sort who meet the condition. `other` leaves out the nearest subject.

    A `unit_type` that a rule defines is as written, with any states before it: "Tired tanks".
    """

    sort: Sort
    condition: Condition | None = None
    unit_type: str | None = None
    other: bool = False
    kind: Literal["group"] = "group"


Party = Role | Mentioned | Named | Group

# How many


@dataclass(frozen=True)
class Constant:
    value: int
    kind: Literal["constant"] = "constant"


@dataclass(frozen=True)
class Holding:
    """A number of the game needs no `noun`."""

    who: Party
    noun: str | None
    kind: Literal["holding"] = "holding"


@dataclass(frozen=True)
class Headcount:
    group: Group
    kind: Literal["headcount"] = "headcount"


@dataclass(frozen=True)
class VoteCount:
    """On the proposal that has just been decided."""

    choice: Literal["for", "against"]
    kind: Literal["vote_count"] = "vote_count"


@dataclass(frozen=True)
class Share:
    """Rounded down."""

    amount: Amount
    numerator: int
    denominator: int
    kind: Literal["share"] = "share"


@dataclass(frozen=True)
class Product:
    left: Amount
    right: Amount
    kind: Literal["product"] = "product"


@dataclass(frozen=True)
class Total:
    parts: tuple[Amount, ...]
    kind: Literal["total"] = "total"


@dataclass(frozen=True)
class ThatMany:
    """The number that the actor named, or else the last one rolled, gained, lost or paid."""

    kind: Literal["that_many"] = "that_many"


@dataclass(frozen=True)
class Rolled:
    kind: Literal["rolled"] = "rolled"


@dataclass(frozen=True)
class PostsHeld:
    who: Party
    kind: Literal["posts_held"] = "posts_held"


@dataclass(frozen=True)
class PeriodNumber:
    """Of the nday, nweek or turn that is under way."""

    period: Period
    kind: Literal["period_number"] = "period_number"


@dataclass(frozen=True)
class Deduction:
    """The part of a total that is taken away."""

    amount: Amount
    kind: Literal["deduction"] = "deduction"


Amount = (
    PostsHeld
    | PeriodNumber
    | Deduction
    | Constant
    | Holding
    | Headcount
    | VoteCount
    | Share
    | Product
    | Total
    | ThatMany
    | Rolled
)


@dataclass(frozen=True)
class Lot:
    """So many of something. A number of the game needs no `noun`."""

    amount: Amount
    noun: str | None


# Whether


@dataclass(frozen=True)
class Comparison:
    left: Amount
    operator: Operator
    right: Amount
    kind: Literal["comparison"] = "comparison"


@dataclass(frozen=True)
class Extreme:
    """The subject has the most, or the fewest. Ties count, but none at all is never the most."""

    noun: str
    most: bool = True
    kind: Literal["extreme"] = "extreme"


@dataclass(frozen=True)
class InState:
    state: str
    kind: Literal["in_state"] = "in_state"


@dataclass(frozen=True)
class Voted:
    """In this nweek or turn. A `choice` is on the proposal that has just been decided."""

    choice: Literal["for", "against"] | None = None
    kind: Literal["voted"] = "voted"


@dataclass(frozen=True)
class Among:
    """The subject is this party, or one of them."""

    party: Party
    kind: Literal["among"] = "among"


@dataclass(frozen=True)
class Located:
    """The subject is a unit in one of these territories."""

    place: Party
    kind: Literal["located"] = "located"


@dataclass(frozen=True)
class NextTo:
    """The subject is, or stands in, a territory that borders where one of these is."""

    party: Party
    kind: Literal["next_to"] = "next_to"


@dataclass(frozen=True)
class OwnedBy:
    """The subject is a unit or a centre of one of these, or of a unit's country."""

    party: Party
    kind: Literal["owned_by"] = "owned_by"


@dataclass(frozen=True)
class About:
    """The condition, with another subject: any of the party, or `every` one."""

    who: Party
    condition: Condition
    every: bool = False
    kind: Literal["about"] = "about"


@dataclass(frozen=True)
class AllOf:
    parts: tuple[Condition, ...]
    kind: Literal["all_of"] = "all_of"


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[Condition, ...]
    kind: Literal["any_of"] = "any_of"


@dataclass(frozen=True)
class Negation:
    condition: Condition
    kind: Literal["negation"] = "negation"


@dataclass(frozen=True)
class Proposed:
    """The subject has a proposal in the Voting or turn that `Voted` speaks of."""

    kind: Literal["proposed"] = "proposed"


Condition = (
    Comparison
    | Extreme
    | InState
    | Voted
    | Proposed
    | Among
    | Located
    | NextTo
    | OwnedBy
    | About
    | AllOf
    | AnyOf
    | Negation
)

# What a subject does


@dataclass(frozen=True)
class Gain:
    lot: Lot
    kind: Literal["gain"] = "gain"


@dataclass(frozen=True)
class Loss:
    lot: Lot
    kind: Literal["loss"] = "loss"


@dataclass(frozen=True)
class Payment:
    """To each of `to`, as far as the payer can."""

    lot: Lot
    to: Party
    kind: Literal["payment"] = "payment"


@dataclass(frozen=True)
class Assignment:
    lot: Lot
    kind: Literal["assignment"] = "assignment"


@dataclass(frozen=True)
class Becoming:
    state: str
    kind: Literal["becoming"] = "becoming"


@dataclass(frozen=True)
class CardDraw:
    count: Amount
    kind: Literal["card_draw"] = "card_draw"


@dataclass(frozen=True)
class Winning:
    kind: Literal["winning"] = "winning"


@dataclass(frozen=True)
class Destruction:
    kind: Literal["destruction"] = "destruction"


@dataclass(frozen=True)
class ForcedHold:
    """A unit holds this turn, whatever its order."""

    kind: Literal["halt"] = "halt"


@dataclass(frozen=True)
class TurnStrength:
    """A unit's strength in this turn's moves, or what is `added` to it."""

    amount: Amount
    added: bool = False
    kind: Literal["turn_strength"] = "turn_strength"


@dataclass(frozen=True)
class Handover:
    """A unit changes its country."""

    to: Party
    kind: Literal["handover"] = "handover"


UnitPredicate = ForcedHold | TurnStrength | Handover


@dataclass(frozen=True)
class Collection:
    """The subjects share out a number of the game. Its `noun` goes unsaid where only one fits."""

    source: Named
    noun: str | None = None
    kind: Literal["collection"] = "collection"


@dataclass(frozen=True)
class Appointment:
    post: str
    kind: Literal["appointment"] = "appointment"


@dataclass(frozen=True)
class Vacating:
    kind: Literal["vacating"] = "vacating"


@dataclass(frozen=True)
class Departure:
    kind: Literal["departure"] = "departure"


Predicate = (
    Collection
    | Appointment
    | Vacating
    | Departure
    | Gain
    | Loss
    | Payment
    | Assignment
    | Becoming
    | CardDraw
    | Winning
    | Destruction
    | UnitPredicate
)

# What follows


@dataclass(frozen=True)
class Doing:
    """Each of `who` that meets the condition does all of these."""

    who: Party
    predicates: tuple[Predicate, ...]
    condition: Condition | None = None
    kind: Literal["doing"] = "doing"


@dataclass(frozen=True)
class Branch:
    condition: Condition
    then: tuple[Consequence, ...]
    otherwise: tuple[Consequence, ...] = ()
    kind: Literal["branch"] = "branch"


@dataclass(frozen=True)
class DiceRoll:
    count: int = 1
    sides: int = 6
    secret: bool = False
    kind: Literal["dice_roll"] = "dice_roll"


@dataclass(frozen=True)
class Announcement:
    text: str
    kind: Literal["announcement"] = "announcement"


@dataclass(frozen=True)
class RefereeRequest:
    text: str
    kind: Literal["referee_request"] = "referee_request"


@dataclass(frozen=True)
class Afterwards:
    """A new sentence, or "then": what follows is worked out from the game as it now stands."""

    kind: Literal["afterwards"] = "afterwards"


@dataclass(frozen=True)
class Stage:
    """Says that its action is taken before a turn's moves, or after them."""

    edge: Literal["before", "after"]
    kind: Literal["stage"] = "stage"


Consequence = Stage | Doing | Branch | DiceRoll | Announcement | RefereeRequest | Afterwards

# The wording of an action


@dataclass(frozen=True)
class FixedWord:
    text: str
    kind: Literal["word"] = "word"


@dataclass(frozen=True)
class Goods:
    """Such as "a lamp". A player who names a multiple takes the action that many times."""

    count: int
    noun: str
    kind: Literal["goods"] = "goods"


@dataclass(frozen=True)
class AnyNumber:
    noun: str
    kind: Literal["any_number"] = "any_number"


@dataclass(frozen=True)
class Target:
    group: Group
    kind: Literal["target"] = "target"


Piece = FixedWord | Goods | AnyNumber | Target


@dataclass(frozen=True)
class Deed:
    """The words after "may"."""

    verb: str
    pieces: tuple[Piece, ...] = ()

    @property
    def target(self) -> Group | None:
        return next((piece.group for piece in self.pieces if isinstance(piece, Target)), None)

    @property
    def recipient(self) -> Group | None:
        """The second target, which only a gift has."""
        groups = [piece.group for piece in self.pieces if isinstance(piece, Target)]
        return groups[1] if len(groups) > 1 else None


@dataclass(frozen=True)
class Cost:
    """An `optional` one is paid only where a rule defines its noun."""

    lot: Lot
    to: Party | None = None
    optional: bool = False


@dataclass(frozen=True)
class UseLimit:
    times: int
    period: Period


@dataclass(frozen=True)
class Consent:
    """It fails at so many `objections`, needs so much `support`, and waits so many hours."""

    objections: int | None = None
    support: int = 0
    notice_hours: int = 0


# When


@dataclass(frozen=True)
class Timing:
    """The periods whose number leaves `remainder` when divided by `every`, or just `only`.

    The edges "before" and "after" are those of a turn's moves.
    """

    edge: Literal["start", "end", "before", "after"]
    period: Period
    every: int = 1
    remainder: int = 0
    only: int | None = None
    kind: Literal["timing"] = "timing"


@dataclass(frozen=True)
class Happening:
    """`detail` is the state that `who` becomes, or the Post that they are elected to."""

    what: Occurrence
    who: Group | Named | None = None
    detail: str | None = None
    deed: Deed | None = None
    kind: Literal["happening"] = "happening"


# Whole sentences


@dataclass(frozen=True)
class NumberDefinition:
    sort: Sort
    noun: str
    start: int
    minimum: int | None = 0
    maximum: int | None = None
    kind: Literal["number"] = "number"


@dataclass(frozen=True)
class NumberTrait:
    nouns: tuple[str, ...]
    trait: Literal["secret", "untransferable"]
    kind: Literal["trait"] = "trait"


@dataclass(frozen=True)
class StateDefinition:
    """A state of the game has a `name`."""

    sort: Sort
    states: tuple[str, ...]
    start: str
    name: str | None = None
    kind: Literal["states"] = "states"


@dataclass(frozen=True)
class DeckDefinition:
    cards: tuple[Goods, ...]
    kind: Literal["deck"] = "deck"


@dataclass(frozen=True)
class Permission:
    """An action. `bought` is gained where a rule defines it.

    One that is `instead_of_moving` is a unit's order. Nobody is told who took a `secret` one.
    """

    who: Party
    deed: Deed
    limits: tuple[UseLimit, ...] = ()
    costs: tuple[Cost, ...] = ()
    condition: Condition | None = None
    consent: Consent | None = None
    bought: Lot | None = None
    effects: tuple[Consequence, ...] = ()
    instead_of_moving: bool = False
    secret: bool = False
    kind: Literal["permission"] = "permission"


@dataclass(frozen=True)
class Exemption:
    """Leave to do what the game itself provides for. It matters only against a prohibition."""

    who: Party
    deed: Deed
    condition: Condition | None = None
    kind: Literal["exemption"] = "exemption"


@dataclass(frozen=True)
class Prohibition:
    who: Party
    deeds: tuple[Deed, ...]
    condition: Condition | None = None
    kind: Literal["prohibition"] = "prohibition"


@dataclass(frozen=True)
class Trigger:
    when: Timing | Happening
    effects: tuple[Consequence, ...]
    kind: Literal["trigger"] = "trigger"


@dataclass(frozen=True)
class VoteWeight:
    who: Party
    weight: Amount
    condition: Condition | None = None
    kind: Literal["vote_weight"] = "vote_weight"


@dataclass(frozen=True)
class Victory:
    who: Group
    kind: Literal["victory"] = "victory"


@dataclass(frozen=True)
class Sight:
    """Fog: players see no farther than `distance` borders from what is theirs."""

    distance: int
    from_units: bool
    from_centres: bool
    kind: Literal["sight"] = "sight"


@dataclass(frozen=True)
class StatedValue:
    """`words` are those of the sentence that give the value, where they can be changed alone."""

    name: str
    value: str
    words: str = ""


@dataclass(frozen=True)
class SettingStatement:
    stated: tuple[StatedValue, ...]
    kind: Literal["settings"] = "settings"


@dataclass(frozen=True)
class UnitDefinition:
    name: str
    terrain: Literal["land", "sea", "any"] = "land"
    range: int = 1
    passes_over: bool = True
    strength: int = 1
    kind: Literal["unit_kind"] = "unit_kind"


@dataclass(frozen=True)
class UnitTrait:
    """Changes how a kind of unit moves. What is None stays as it was."""

    name: str
    terrain: Literal["land", "sea", "any"] | None = None
    range: int | None = None
    passes_over: bool | None = None
    kind: Literal["unit_trait"] = "unit_trait"


@dataclass(frozen=True)
class StrengthRule:
    who: Group
    amount: Amount
    kind: Literal["strength_rule"] = "strength_rule"


@dataclass(frozen=True)
class Fee:
    """What it costs to do something that the game itself provides for."""

    who: Party
    deed: Deed
    costs: tuple[Cost, ...]
    condition: Condition | None = None
    kind: Literal["fee"] = "fee"


Provision = (
    NumberDefinition
    | NumberTrait
    | StateDefinition
    | DeckDefinition
    | Permission
    | Exemption
    | Fee
    | Prohibition
    | Trigger
    | VoteWeight
    | Victory
    | UnitDefinition
    | UnitTrait
    | StrengthRule
    | SettingStatement
    | Sight
)


@dataclass(frozen=True)
class SentenceSpan:
    """Where a sentence stands in its rule's text. `text` is on one line, without comments."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class WorkingText:
    """A working sentence, with those that complete it, such as "If they do, ..."."""

    sentences: tuple[SentenceSpan, ...]
    provision: Provision

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


ACTOR, SUBJECT, THEY, IT = Role("actor"), Role("subject"), Role("they"), Role("it")


def predicates_of(effects: tuple[Consequence, ...]) -> list[Predicate]:
    """Without those inside a Branch."""
    return [p for effect in effects if isinstance(effect, Doing) for p in effect.predicates]


def all_of(*conditions: Condition | None) -> Condition | None:
    parts = tuple(condition for condition in conditions if condition)
    return AllOf(parts) if len(parts) > 1 else next(iter(parts), None)
