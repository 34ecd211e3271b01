"""One object for each kind of game, which answers all that the service does differently for it."""

from typing import Any

from bot.game.actions import Kind
from bot.service.kinds.base import GameKind
from bot.service.kinds.dipnomicy import DipnomicyKind
from bot.service.kinds.nomic import NomicKind

_KINDS: dict[Kind, GameKind[Any]] = {kind.name: kind for kind in (NomicKind(), DipnomicyKind())}


def kind_of(name: Kind) -> GameKind[Any]:
    return _KINDS[name]
