"""spoonbot's public Python interface: all that a plug-in may import. See docs/plugins.md."""

from bot.game.board.pieces import Unit
from bot.game.effects import AddUnit, MoveUnit, RemoveUnit, SetAttribute, SetOwner
from bot.game.extension import Call, Declined, NewAction, NewOrder, Plugin
from bot.game.rulebook.settings import Setting

__all__ = [
    "AddUnit",
    "Call",
    "Declined",
    "MoveUnit",
    "NewAction",
    "NewOrder",
    "Plugin",
    "RemoveUnit",
    "SetAttribute",
    "SetOwner",
    "Setting",
    "Unit",
]
