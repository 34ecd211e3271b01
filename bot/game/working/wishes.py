"""What a proposal in plain prose asks for, as the reader gives it to the game."""

from collections.abc import Callable
from typing import Literal, NamedTuple


class Wish(NamedTuple):
    """A `repeal` names a rule by its `subject`, and a `removal` only the thing to be rid of."""

    kind: Literal["repeal", "removal", "classic", "fog"]
    subject: str = ""


WishReader = Callable[[str], Wish | None]
