"""The public state as the JSON of `spoonbot show --json`. Its keys are a promise."""

from typing import Any

from bot.game.nomic.state import Election
from bot.game.public import DipnomicyView, NomicView, View
from bot.game.records import Proposal


def summary(view: View) -> dict[str, Any]:
    shared = {
        "name": view.name,
        "kind": view.kind,
        "players": [{"name": name, "countries": held} for name, held in view.players.items()],
        "rules": [
            {
                "number": r.number,
                "revision": r.revision,
                "title": r.title,
                "mutable": r.mutable,
                "text": r.text,
            }
            for r in view.law.rulebook.rules.values()
        ],
        "proposals": [_proposal(proposal) for proposal in view.proposals.values()],
        "settings": view.law.settings,
        "attributes": view.balances,
        "winners": [name for win in view.wins for name in win.winners],
        "over": view.over,
        "deadline": view.deadline.isoformat() if view.deadline else None,
    }
    if isinstance(view, NomicView):
        return shared | _nomic(view)
    assert isinstance(view, DipnomicyView)
    return shared | _dipnomicy(view)


def _proposal(proposal: Proposal) -> dict[str, Any]:
    tally = proposal.tally
    return {
        "number": proposal.number,
        "title": proposal.draft.title,
        "status": proposal.status,
        "revision": proposal.revision,
        "author": proposal.author,
        "text": proposal.draft.text,
        "votes": tally
        and {"for": tally.in_favour, "against": tally.against, "abstain": tally.abstaining},
    }


def _election(election: Election) -> dict[str, Any]:
    return {
        "post": election.post,
        "ndate": election.ndate,
        "status": election.status,
        "candidates": list(election.candidates),
        "ranks": election.ranks,
        "winner": election.winner,
    }


def _nomic(view: NomicView) -> dict[str, Any]:
    resolved = [election for results in view.results for election in results.elections]
    return {
        "clock": {"nweek": view.clock.nweek, "nday": view.clock.nday},
        "paused": view.clock.ends is None,
        "posts": [{"name": post.name, "holder": post.holder} for post in view.posts],
        "elections": [_election(election) for election in (*resolved, *view.elections)],
        "judgments": [
            {"number": j.number, "statement": j.statement, "judge": j.judge, "answer": j.answer}
            for j in view.judgments
        ],
    }


def _dipnomicy(view: DipnomicyView) -> dict[str, Any]:
    position = view.position
    return {
        "turn": view.turn,
        "phase": view.phase,
        "paused": view.paused,
        "map": view.board.name,
        "waiting": list(view.waiting),
        "units": [{"power": u.power, "type": u.type, "at": u.at} for u in position.units],
        "dislodged": [
            {"power": d.unit.power, "type": d.unit.type, "at": d.unit.at}
            for d in position.dislodged
        ],
        "centres": position.owners,
    }
