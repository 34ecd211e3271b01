"""The public state as the JSON of `spoonbot show --json`. Its keys are a promise."""

from typing import Any

from bot.game.records import Proposal
from bot.game.view import View
from bot.reports.kinds import reports_for


def summary(view: View) -> dict[str, Any]:
    return {
        "name": view.name,
        "kind": view.kind,
        "players": [{"name": name, "countries": held} for name, held in view.players.items()],
        "rules": [
            {
                "number": r.number,
                "revision": r.revision,
                "title": r.title,
                "mutable": r.mutable,
                "power": r.power,
                "text": r.text,
                "working": [
                    s.text for text in view.law.working_in(r.number) for s in text.sentences
                ],
            }
            for r in view.law.rulebook.rules.values()
        ],
        "proposals": [_proposal(proposal) for proposal in view.proposals.values()],
        "settings": {"working_rules": False} | view.law.settings,
        "attributes": view.balances,
        "states": view.states,
        "intents": [
            {"number": i.number, "player": i.player, "text": i.attempt.text, "status": i.status}
            for i in view.intents
        ],
        "winners": [name for win in view.wins for name in win.winners],
        "deputies": list(view.deputies),
        "agents": view.agents,
        "over": view.over,
        "deadline": view.deadline.isoformat() if view.deadline else None,
        **reports_for(view).summary(view),
    }


def _proposal(proposal: Proposal) -> dict[str, Any]:
    tally = proposal.tally
    return {
        "number": proposal.number,
        "title": proposal.draft.title,
        "status": proposal.status,
        "revision": proposal.revision,
        "author": proposal.author,
        "coauthors": list(proposal.coauthors),
        "text": proposal.draft.text,
        "votes": tally
        and {"for": tally.in_favour, "against": tally.against, "abstain": tally.abstaining},
    }
