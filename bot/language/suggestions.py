"""A wording that works, for actions that the reader was not sure were meant."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.game.actions import Action, Judge, Rank, Vote, WrittenOrder
from bot.game.board.orders import unit_prefix
from bot.language.reading import Unclear

_LONGEST = 2000


def with_suggestion(question: Unclear, read: Callable[[str], Sequence[Action]]) -> Unclear:
    """The usual wording, or else the sender's own without the words around it, which the question
    comes with. Either is kept only if `read` gives the best reading back."""
    if not question.best:
        return question
    usual = [_usual_wording(action) for action in question.best]
    for wording in (" ".join(usual) if all(usual) else None, question.suggestion):
        if wording and len(wording) <= _LONGEST and tuple(read(wording)) == question.best:
            return replace(question, suggestion=wording)
    return replace(question, suggestion=None, best=())


def _usual_wording(action: Action) -> str:
    match action:
        case Vote("all", choice, excluding):
            but = f" but {', '.join(excluding)}" if excluding else ""
            return f"I vote {choice.upper()} on all{but}."
        case Vote(proposal, choice):
            name = proposal if proposal.isdigit() else f'"{proposal}"'
            return f"I vote {choice.upper()} on Proposal {name}."
        case Rank(post, ranking):
            names = " > ".join(ranking)
            return f"I vote {names} for {post}." if post else f"I vote [{names}]."
        case Judge(case, answer, ""):
            return f"I judge CFJ {case} {answer}." if case else f"I judge {answer}."
        case WrittenOrder():
            return _notation(action)
    return ""


def _notation(order: WrittenOrder) -> str:
    unit = unit_prefix(order.unit_type) + (order.at or "")
    to = f" - {order.to}" if order.to else ""
    return {
        "hold": f"{unit} H.",
        "move": f"{unit}{to}{' via convoy' * order.via_convoy}.",
        "support": f"{unit} S {order.origin}{to}.",
        "convoy": f"{unit} C {order.origin}{to}.",
        "build": f"Build {unit}.",
        "disband": f"Disband {unit}.",
        "waive": "Waive.",
    }[order.order]
