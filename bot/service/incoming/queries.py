"""Answers to questions. None changes the game."""

from typing import Any

from bot.game.actions import Query, TryText
from bot.game.decision import Decision, settings_table
from bot.game.execution.forecast import forecast
from bot.game.execution.options import options
from bot.game.games import new_decision
from bot.game.notes import Refusal
from bot.game.rulebook.amend import find_rule
from bot.game.rulebook.precedence import precedence
from bot.game.rulebook.rules import Rule
from bot.game.shared.attributes import secret_holdings
from bot.game.shared.proposals import find_proposal
from bot.game.state import Game
from bot.game.working.tree import WorkingText
from bot.language.stances import read_stances
from bot.language.working.compiler import compile_rules
from bot.reports.receipts import Answer
from bot.service.kinds import kind_of
from bot.service.plugins import plugins_for
from bot.service.recipes import recipes_for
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
    state = session.state
    if not verified.party.referee:
        state = kind_of(state.kind).as_published(state)
    rulebook = state.law.rulebook
    if isinstance(query, TryText):
        if not verified.party.known:
            raise Refusal("authors.try_players_only")
        sender = _as_sender(session, verified)
        with session.allowance.drafting(sender.request) as limited:
            tried = forecast(new_decision(sender.state, limited), query)
        session.allowance.count_text(tried.amendments, len(query.changes))
        return {"forecast": tried}
    match query.topic:
        case "help":
            return {"referee": verified.party.referee}
        case "status":
            return _private(state, verified)
        case "actions":
            return {"options": options(_as_sender(session, verified)), **_private(state, verified)}
        case "recipes":
            return {"recipes": recipes_for(state.kind)}
        case "rule":
            rules = [find_rule(rulebook, number) for number in query.about]
            return {"rules": rules, "unstarted": _unstarted(state, rules)}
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


def _as_sender(session: GameSession, verified: VerifiedLetter) -> Decision[Any]:
    """Never committed."""
    party, state, address = verified.party, session.state, verified.address
    if party.agent and party.name:
        address = state.people[party.name].addresses[0]
    if not party.referee:
        state = kind_of(state.kind).as_published(state)
    return new_decision(state, session.request(verified.at, address, referee=party.referee))


def _private(state: Game, verified: VerifiedLetter) -> dict[str, Any]:
    """What the sender alone may see, if the letter is proved to be theirs."""
    party = verified.party
    if verified.proof < Proof.TOKEN or not (party.referee or party.name):
        return {"secrets": []}
    secrets = secret_holdings(state, None if party.referee else party.name)
    return {"secrets": secrets, "view": kind_of(state.kind).view_for(state, party)}


def _unstarted(state: Game, rules: list[Rule]) -> dict[str, tuple[WorkingText, ...]]:
    """The sentences that "Carry out rule 12" would start."""
    prose = [rule for rule in rules if state.law.works and rule.number not in state.law.working]
    try:
        compiled = compile_rules([rule.text for rule in prose])
    except Refusal:
        return {}
    return {rule.number: texts for rule, texts in zip(prose, compiled, strict=True)}


def _history(state: Game, reference: str) -> tuple[Rule, ...]:
    """A repealed rule has one too."""
    rulebook = state.law.rulebook
    return rulebook.revisions_of(reference) or rulebook.revisions_of(
        find_rule(rulebook, reference).number
    )
