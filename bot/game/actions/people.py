"""Actions about who someone is, and who acts in whose place. Names are as written."""

from dataclasses import dataclass

from bot.game.actions import AboutIdentity, Action, Command


@dataclass(frozen=True)
class ChangeName(Action, json_kind="change_name"):
    name: str


@dataclass(frozen=True)
class Authorise(Action, json_kind="authorise"):
    """With an `address`, the agent need not be a player."""

    agent: str
    address: str | None = None


@dataclass(frozen=True)
class Revoke(Action, json_kind="revoke"):
    """With no `agent`, every authority that the sender has given."""

    agent: str | None = None


@dataclass(frozen=True)
class StopActing(Action, json_kind="stop_acting"):
    """An agent gives up their authority."""

    player: str


@dataclass(frozen=True)
class OnBehalf(Action, json_kind="on_behalf"):
    """A player's action, taken by their agent."""

    player: str
    action: Action


@dataclass(frozen=True)
class Appeal(Action, json_kind="appeal"):
    number: int | None
    grounds: str = ""


@dataclass(frozen=True)
class Recuse(Action, json_kind="recuse"):
    number: int | None


@dataclass(frozen=True)
class Reassign(Command, json_kind="reassign"):
    """With no `judge`, one is drawn."""

    number: int
    judge: str | None = None


@dataclass(frozen=True)
class AppointDeputy(Command, json_kind="appoint_deputy"):
    """With no `address`, `name` is a player's."""

    name: str
    address: str | None = None


@dataclass(frozen=True)
class DismissDeputy(Command, json_kind="dismiss_deputy"):
    name: str


@dataclass(frozen=True)
class ResignAsDeputy(AboutIdentity, json_kind="resign_as_deputy"):
    pass
