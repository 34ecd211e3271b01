"""The actions that bring a running game's players and numbering in, and keep them right."""

from dataclasses import dataclass

from bot.game.actions import AboutIdentity, Command


@dataclass(frozen=True)
class Enrol(Command, json_kind="enrol"):
    name: str
    address: str


@dataclass(frozen=True)
class Decline(AboutIdentity, json_kind="decline"):
    """The answer of someone who was enrolled, and does not want to play."""


@dataclass(frozen=True)
class RenamePlayer(Command, json_kind="rename_player"):
    player: str
    name: str


@dataclass(frozen=True)
class RemovePlayer(Command, json_kind="remove_player"):
    player: str


@dataclass(frozen=True)
class SetNextProposal(Command, json_kind="set_next_proposal"):
    number: int
