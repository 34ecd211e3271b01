"""Answers to questions. None changes the game."""

from typing import Any

from bot.game.actions import Query
from bot.game.decision import settings_table
from bot.game.rulebook.amend import find_rule
from bot.game.rulebook.precedence import precedence
from bot.game.rulebook.rules import Rule
from bot.game.shared.attributes import secret_holdings
from bot.game.shared.proposals import find_proposal
from bot.game.state import Game
from bot.language.stances import read_stances
from bot.reports.receipts import Answer
from bot.service.kinds import kind_of
from bot.service.plugins import plugins_for
from bot.service.session import GameSession
from bot.service.verified_letter import Proof, VerifiedLetter


def answer(session: GameSession, verified: VerifiedLetter, query: Query) -> Answer:
    if query.topic in ("picture", "missing", "preview"):
        kind = kind_of(session.state.kind)
        return kind.answer_about_turn(
            session.mailer, session.state, verified, query, session.request(verified.at)
        )
    return Answer(session.mailer.answer(query.topic, **_context(session, verified, query)))


def _context(session: GameSession, verified: VerifiedLetter, query: Query) -> dict[str, Any]:
    state, rulebook = session.state, session.state.law.rulebook
    match query.topic:
        case "help":
            return {"referee": verified.party.referee}
        case "status":
            party, proved = verified.party, verified.proof >= Proof.TOKEN
            entitled = proved and (party.referee or party.name)
            whose = None if party.referee else party.name
            if not entitled:
                return {"secrets": []}
            view = kind_of(state.kind).view_for(state, party)
            return {"secrets": secret_holdings(state, whose), "view": view}
        case "rule":
            return {"rules": [find_rule(rulebook, number) for number in query.about]}
        case "history":
            return {"histories": [_history(state, number) for number in query.about]}
        case "proposal":
            return {"proposals": [find_proposal(state, reference) for reference in query.about]}
        case "settings":
            return {"table": settings_table(state, plugins_for(state.kind))}
        case "precedence":
            one, other = query.about
            return {"verdict": precedence(read_stances, rulebook, one, other, state.referee_title)}
        case "todo":
            return {"tasks": list(state.tasks.values())}
        case "held":
            return {"holds": list(state.holds.values())}
    return {}


def _history(state: Game, reference: str) -> tuple[Rule, ...]:
    """A repealed rule has one too."""
    rulebook = state.law.rulebook
    return rulebook.revisions_of(reference) or rulebook.revisions_of(
        find_rule(rulebook, reference).number
    )
