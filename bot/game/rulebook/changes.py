"""What a proposal can do to the text of the rules.

`rule` is a number without its revision ("3-4", "22") or, where the author named it so, a title.
These are stored in the journal: `kind` tells them apart, and a new field needs a default.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Part:
    """A piece of a rule: "the last paragraph of the VACANCIES section".

    `position` counts from 1, or from -1 at the end. `section` is a heading: it names the part
    when `unit` is "section", and otherwise says where to count. `quoting` picks the part by words
    in it.
    """

    unit: Literal["section", "paragraph", "sentence"]
    position: int | None = None
    section: str | None = None
    quoting: str | None = None


@dataclass(frozen=True)
class Create:
    text: str
    title: str | None = None
    rule: str | None = None
    section: str | None = None
    kind: Literal["create"] = "create"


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
    rule: str
    part: Part
    kind: Literal["remove_part"] = "remove_part"


@dataclass(frozen=True)
class Append:
    rule: str
    text: str
    part: Part | None = None
    kind: Literal["append"] = "append"


@dataclass(frozen=True)
class Insert:
    rule: str
    part: Part
    text: str
    before: bool = False
    kind: Literal["insert"] = "insert"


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


RuleChange = (
    Create
    | Repeal
    | Replace
    | ReplaceText
    | ReplacePart
    | RemovePart
    | Append
    | Insert
    | Retitle
    | Transmute
)


@dataclass(frozen=True)
class Freeform:
    """An instruction that only a person can carry out."""

    text: str
    rule: str | None = None
    kind: Literal["freeform"] = "freeform"
