"""The part of the public view that both games have."""

from datetime import datetime
from typing import Any

from bot.game.evaluator.holders import all_states
from bot.game.evaluator.program import program_of
from bot.game.notes import Note
from bot.game.shared.attributes import all_balances
from bot.game.shared.draws import standing_commitment
from bot.game.shared.players.agents import known_agents
from bot.game.state import Game


def shared_view(state: Game, deadline: datetime | None) -> dict[str, Any]:
    """The fields of a View."""
    return {
        "kind": state.kind,
        "name": state.name,
        "founded_at": state.founded_at,
        "era": state.era,
        "law": state.law,
        "players": {name: state.countries(name) for name in state.players()},
        "waiting": tuple(name for name, person in state.people.items() if person.waiting),
        "proposals": dict(sorted((state.settled | state.live).items())),
        "balances": all_balances(state),
        "states": all_states(state),
        "intents": tuple(state.working.intents.values()),
        "dormant": _dormant(state),
        "deputies": tuple(each.name for each in state.serving_deputies()),
        "agents": known_agents(state),
        "notices": state.notices,
        "wins": state.wins,
        "over": state.over,
        "deadline": deadline,
        "commitment": standing_commitment(state),
    }


def _dormant(state: Game) -> dict[str, dict[int, Note]]:
    found: dict[str, dict[int, Note]] = {}
    for linked in program_of(state).dormant() if state.law.working else ():
        rule = linked.rule or ""
        for place, text in enumerate(state.law.working_in(rule)):
            if text.provision is linked.provision and linked.checked.fault:
                found.setdefault(rule, {})[place] = linked.checked.fault
    return found
