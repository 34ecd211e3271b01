"""Answers to questions. None changes the game."""

from typing import Any

from bot.game.actions import Query
from bot.game.board.pieces import Outcome
from bot.game.decision import settings_table
from bot.game.dipnomicy.schedule import under_way
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submissions import on_call, submission_of
from bot.game.nomic.state import Nomic
from bot.game.notes import Refusal
from bot.game.public import public_view
from bot.game.rulebook.amend import find_rule
from bot.game.rulebook.precedence import precedence
from bot.game.rulebook.rules import Rule
from bot.game.shared.proposals import find_proposal
from bot.game.state import Game
from bot.mail.compose import Attachment
from bot.reports.receipts import Answer
from bot.service.incoming.authorisation import VerifiedLetter
from bot.service.outgoing.notifier import preview
from bot.service.plugins import plugins_for
from bot.service.session import GameSession


def answer(session: GameSession, verified: VerifiedLetter, query: Query) -> Answer:
    state = session.state
    if query.topic == "picture":
        return Answer(
            attachments=(_picture(session, verified),),
            text=session.mailer.write("answers/picture").body,
        )
    context = _context(session, verified, query)
    return Answer(
        text=session.mailer.write(f"answers/{query.topic}", view=public_view(state), **context).body
    )


def _context(session: GameSession, verified: VerifiedLetter, query: Query) -> dict[str, Any]:
    state, rulebook = session.state, session.state.law.rulebook
    match query.topic:
        case "help":
            return {"referee": verified.party.referee}
        case "rule":
            return {"rules": [find_rule(rulebook, number) for number in query.about]}
        case "history":
            return {"histories": [_history(state, number) for number in query.about]}
        case "proposal":
            return {"proposals": [find_proposal(state, reference) for reference in query.about]}
        case "settings":
            return {"table": settings_table(state, plugins_for(state.kind))}
        case "precedence":
            referee = "Administrator" if isinstance(state, Nomic) else "Secretary General"
            one, other = query.about
            return {"verdict": precedence(rulebook, one, other, referee=referee)}
        case "todo":
            return {"tasks": list(state.tasks.values())}
        case "held":
            return {"holds": list(state.holds.values())}
        case "missing":
            playing = _in_play(state)
            files = [submission_of(playing, player) for player in on_call(playing)]
            failing = [p.name for p in state.people.values() if p.addresses[0] in state.failing]
            return {"files": files, "failing": failing, "holds": list(state.holds.values())}
        case "preview":
            return {
                "draft": preview(session.mailer, _in_play(state), session.request(verified.at)).body
            }
    return {}


def _history(state: Game, reference: str) -> tuple[Rule, ...]:
    """A repealed rule has one too."""
    rulebook = state.law.rulebook
    return rulebook.revisions_of(reference) or rulebook.revisions_of(
        find_rule(rulebook, reference).number
    )


def _in_play(state: Game) -> Dipnomicy:
    if not isinstance(state, Dipnomicy):
        raise Refusal("game.unregulated", kind=state.kind)
    if state.over:
        raise Refusal("game.over")
    under_way(state)
    return state


def _picture(session: GameSession, verified: VerifiedLetter) -> Attachment:
    """The board with the asker's own orders, and nobody else's."""
    from bot.reports.picture.drawing import draw_png, draw_svg

    state = _in_play(session.state)
    orders = submission_of(state, verified.party.name).orders if verified.party.name else ()
    outcomes = [Outcome(filed.order, why is None, why) for filed, why in orders]
    png = draw_png(
        draw_svg(
            state.board, state.position, outcomes, title=state.name, wording=session.mailer.wording
        )
    )
    assert png is not None
    return Attachment(f"turn-{state.turn}-orders.png", "image/png", png)
