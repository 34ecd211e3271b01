"""Calling a plug-in's actions and orders."""

from collections.abc import Mapping

from bot.game.actions import Custom
from bot.game.board.pieces import Position, Unit
from bot.game.decision import G, Minutes
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.extension import Call, Declined, NewAction
from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.rules import Origin
from bot.game.shared.attributes import all_balances
from bot.game.shared.enactment import current_value, enact


def enabled(minutes: Minutes[G], name: str) -> NewAction:
    for plugin in minutes.request.plugins:
        for action in plugin.actions:
            if action.name == name:
                if not current_value(minutes, action.setting):
                    raise Refusal("game.switched_off", setting=action.setting)
                return action
    raise Refusal("game.plugin_missing", name=name)


def call(
    minutes: Minutes[G], name: str, player: str, words: Mapping[str, str], unit: Unit | None = None
) -> tuple[Note, ...]:
    state = minutes.state
    settings = {setting: current_value(minutes, setting) for setting in minutes.settings()}
    position = state.position if isinstance(state, Dipnomicy) else Position()
    asked = Call(
        player,
        tuple(state.countries(player)),
        dict(words),
        settings,
        all_balances(state),
        position.units,
        dict(position.owners),
        unit,
    )
    try:
        effects = list(enabled(minutes, name).carry_out(asked))
    except Declined as declined:
        raise Refusal("game.declined", why=str(declined)) from declined
    return enact(minutes, effects, Origin()).remarks


def custom_action(minutes: Minutes[G], action: Custom) -> None:
    player = minutes.player()
    remarks = call(minutes, action.name, player, action.words)
    minutes.announce(
        note("game.custom", by=player, text=action.text), details=remarks, urgent=False
    )
