"""Calling a plug-in's actions and orders."""

from collections.abc import Mapping

from bot.game.actions import Custom
from bot.game.board.pieces import Unit
from bot.game.decision import Decision, G
from bot.game.extension import Call, Declined, NewAction
from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.rules import Origin
from bot.game.shared.attributes import all_balances
from bot.game.shared.enacting.enactment import current_value, enact


def enabled(decision: Decision[G], name: str) -> NewAction:
    for plugin in decision.request.plugins:
        for action in plugin.actions:
            if action.name == name:
                if not current_value(decision, action.setting):
                    raise Refusal("game.switched_off", setting=action.setting)
                return action
    raise Refusal("game.plugin_missing", name=name)


def call(
    decision: Decision[G],
    name: str,
    player: str,
    words: Mapping[str, str],
    unit: Unit | None = None,
) -> tuple[Note, ...]:
    state = decision.state
    settings = {setting: current_value(decision, setting) for setting in decision.settings()}
    position = state.board_position()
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
        effects = list(enabled(decision, name).carry_out(asked))
    except Declined as declined:
        raise Refusal("game.declined", why=str(declined)) from declined
    return enact(decision, effects, Origin()).remarks


def custom_action(decision: Decision[G], action: Custom) -> None:
    player = decision.player()
    remarks = call(decision, action.name, player, action.words)
    decision.announce(
        note("game.custom", by=player, text=action.text), details=remarks, urgent=False
    )
