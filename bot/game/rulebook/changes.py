"""What a proposal can do to the text of the rules.

`rule` is a number without its revision ("3-4", "22") or, where the author named it so, a title.
These are stored in the journal: `kind` tells them apart, and a new field needs a default.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

Unit = Literal["section", "paragraph", "sentence", "item", "list", "passage", "definition"]
# What the author called an added text, which decides how it is set off from its neighbours.
Form = Literal["paragraph", "sentence", "item"]


@dataclass(frozen=True)
class Part:
    """A piece of a rule: "the last paragraph of the VACANCIES section".

    `position` counts from 1, or from -1 at the end. `section` is a heading: it names the part
    when `unit` is "section", and otherwise says where to count. `quoting` picks the part by words
    in it, and `edge` says where in it they stand. `count` takes in several parts, on from the
    position or, at the end, back from it. A passage is the quoted words themselves, and runs on
    `through` any others. `label` is the number or letter that an item bears. `within` is a larger
    part to look in. A definition is the item or paragraph that says what the quoted term means.
    """

    unit: Unit
    position: int | None = None
    section: str | None = None
    quoting: str | None = None
    edge: Literal["start", "end"] | None = None
    count: int = 1
    through: str | None = None
    label: str | None = None
    within: "Part | None" = None


@dataclass(frozen=True)
class Create:
    """With `reenacts`, a repealed rule's last title and text stand in for any not given."""

    text: str
    title: str | None = None
    rule: str | None = None
    section: str | None = None
    kind: Literal["create"] = "create"
    reenacts: bool = False
    power: str | None = None


@dataclass(frozen=True)
class Repeal:
    rule: str
    kind: Literal["repeal"] = "repeal"


@dataclass(frozen=True)
class Replace:
    rule: str
    text: str
    kind: Literal["replace"] = "replace"


@dataclass(frozen=True)
class ReplaceText:
    """An empty `new` deletes the phrase. Without `every`, it must occur once."""

    rule: str
    old: str
    new: str
    every: bool = False
    part: Part | None = None
    kind: Literal["replace_text"] = "replace_text"


@dataclass(frozen=True)
class ReplacePart:
    rule: str
    part: Part
    text: str
    kind: Literal["replace_part"] = "replace_part"


@dataclass(frozen=True)
class RemovePart:
    """With `renumbers`, the later items of its list close the gap."""

    rule: str
    part: Part
    kind: Literal["remove_part"] = "remove_part"
    renumbers: bool = False


@dataclass(frozen=True)
class MovePart:
    """`side` is None where the author did not say. The part must then adjoin `to` already."""

    rule: str
    part: Part
    to: Part
    side: Literal["before", "after", "start", "end"] | None = None
    kind: Literal["move_part"] = "move_part"


@dataclass(frozen=True)
class Append:
    rule: str
    text: str
    part: Part | None = None
    kind: Literal["append"] = "append"
    form: Form | None = None


@dataclass(frozen=True)
class Insert:
    """With `renumbers`, the later items of the list make room for a numbered one."""

    rule: str
    part: Part
    text: str
    before: bool = False
    kind: Literal["insert"] = "insert"
    form: Form | None = None
    renumbers: bool = False


@dataclass(frozen=True)
class Retitle:
    rule: str
    title: str
    kind: Literal["retitle"] = "retitle"


@dataclass(frozen=True)
class Transmute:
    """`mutable` is what the rule is to become; None means the opposite of what it is."""

    rule: str
    mutable: bool | None = None
    kind: Literal["transmute"] = "transmute"


@dataclass(frozen=True)
class SetPower:
    rule: str
    power: str
    kind: Literal["set_power"] = "set_power"


@dataclass(frozen=True)
class BreakParagraph:
    """Start a new paragraph before or after a part."""

    rule: str
    part: Part
    before: bool = False
    kind: Literal["break_paragraph"] = "break_paragraph"


@dataclass(frozen=True)
class ReplaceThroughout:
    """Replace a phrase wherever a rule in force has it."""

    old: str
    new: str
    rule: None = None
    kind: Literal["replace_throughout"] = "replace_throughout"


@dataclass(frozen=True)
class Condition:
    """A test of the rule `subject` or a `part` of it, of the whole ruleset, or of a proposal.

    "reads" compares the whole text with `words`. So does "says", but as that may also mean
    "contains", it refuses where the two differ. "in_one_rule" and "in_any_rule" have no subject.
    """

    test: Literal[
        "exists",
        "contains",
        "reads",
        "says",
        "ends",
        "titled",
        "in_one_rule",
        "in_any_rule",
        "adopted",
    ]
    subject: str
    words: str = ""
    negated: bool = False
    part: Part | None = None


@dataclass(frozen=True)
class Conditional:
    """The condition is tested once, after the changes that stand before it."""

    condition: Condition
    then: "tuple[RuleChange, ...]"
    otherwise: "tuple[RuleChange, ...]" = ()
    rule: None = None
    kind: Literal["conditional"] = "conditional"


RuleChange = (
    Create
    | Repeal
    | Replace
    | ReplaceText
    | ReplacePart
    | RemovePart
    | MovePart
    | Append
    | Insert
    | Retitle
    | Transmute
    | SetPower
    | BreakParagraph
    | ReplaceThroughout
    | Conditional
)


def possible(changes: Iterable[object]) -> Iterator[RuleChange]:
    """The rule changes among these, with both branches in place of each Conditional."""
    for change in changes:
        if isinstance(change, Conditional):
            yield from possible((*change.then, *change.otherwise))
        elif isinstance(change, RuleChange):
            yield change


@dataclass(frozen=True)
class Freeform:
    """An instruction that only a person can carry out.

    One that `rewrites` gives words for a rule, so the other rule changes may depend on it.
    """

    text: str
    rule: str | None = None
    kind: Literal["freeform"] = "freeform"
    rewrites: bool = False
