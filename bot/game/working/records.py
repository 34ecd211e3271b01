"""What working rules keep track of. These are stored in the journal: a new field needs a default.

Numbers are kept with the game's other balances. Nothing here goes when its rule is repealed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from bot.game.actions.working import Attempt
from bot.game.names import same_name
from bot.game.working.tree import Consent


@dataclass(frozen=True)
class FiledAttempt:
    """Part of a secret submission. `place` is its rank among the player's actions."""

    attempt: Attempt
    place: int = 0
    kind: Literal["attempt"] = "attempt"


@dataclass(frozen=True)
class Intent:
    """Public from the start. `seat` tells its player from a newcomer of the same name."""

    number: int
    player: str
    seat: int
    attempt: Attempt
    rule: str
    consent: Consent
    due: datetime
    status: Literal["open", "done", "failed"] = "open"
    supporters: tuple[str, ...] = ()
    objectors: tuple[str, ...] = ()


@dataclass(frozen=True)
class UseCount:
    """How often an action was taken in the period that `during` names."""

    during: str
    times: int


@dataclass(frozen=True)
class WorkingState:
    """`states` is by a holder's key, and `drawn` counts the cards that have left the deck.

    `winning` has the players who met a condition for winning when last checked, and have had
    their win for it. `voted` are those who voted in the last Voting of a Nomic.
    """

    states: dict[str, tuple[str, ...]] = field(default_factory=dict)
    drawn: dict[str, int] = field(default_factory=dict)
    uses: dict[str, UseCount] = field(default_factory=dict)
    intents: dict[int, Intent] = field(default_factory=dict)
    winning: tuple[str, ...] = ()
    voted: tuple[str, ...] = ()

    def without_player(self, name: str) -> "WorkingState":
        """A newcomer who takes the name starts afresh, except for limits."""
        states = {key: held for key, held in self.states.items() if key != f"player:{name}"}
        winning = tuple(player for player in self.winning if player != name)
        return replace(self, states=states, winning=winning)

    def renamed(self, names: Mapping[str, str]) -> "WorkingState":
        """With players' new names. Keys hold a name as one part, and a target is as written."""

        def players(old: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(names.get(player, player) for player in old)

        def key(written: str) -> str:
            holder, bar, rest = written.partition("|")
            sort, _, name = holder.partition(":")
            return f"{sort}:{names.get(name, name)}{bar}{rest}" if sort == "player" else written

        def intent(old: Intent) -> Intent:
            target = same_name(old.attempt.target or "", names)
            attempt = old.attempt
            if target:
                # Another player may take the old name while the intent is open.
                before, _, after = attempt.text.rpartition(attempt.target or "")
                attempt = replace(
                    attempt, target=names[target], text=before + names[target] + after
                )
            return replace(
                old,
                player=names.get(old.player, old.player),
                attempt=attempt,
                supporters=players(old.supporters),
                objectors=players(old.objectors),
            )

        new = replace(
            self,
            states={key(holder): held for holder, held in self.states.items()},
            uses={key(use): count for use, count in self.uses.items()},
            intents={number: intent(each) for number, each in self.intents.items()},
            winning=players(self.winning),
            voted=players(self.voted),
        )
        return self if new == self else new

    def open_intents(self) -> list[Intent]:
        return [intent for intent in self.intents.values() if intent.status == "open"]
