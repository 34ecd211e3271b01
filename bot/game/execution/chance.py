"""Dice and cards, as draws that anyone can check."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bot.game.decision import Announced, Decision
from bot.game.evaluator.holders import Holder, shown
from bot.game.evaluator.program import Linked
from bot.game.notes import note
from bot.game.records import Draw
from bot.game.shared.draws import draw, keyed, standing_draw
from bot.game.state import Event
from bot.game.working import tree
from bot.game.working.glossary import Glossary


def _data(decision: Decision[Any], linked: Linked[Any]) -> str:
    """Differs for each draw, since each adds a notice."""
    at = f"{decision.request.at:%Y-%m-%d %H:%M:%S}"
    return f"rule {linked.rule} at {at}, notice {len(decision.state.notices) + 1}"


def _public_draw(decision: Decision[Any], linked: Linked[Any], sides: Sequence[int]) -> Draw:
    """The draws of one moment share a secret: no later commitment has been published yet."""
    request = decision.request
    for notice in reversed(decision.state.notices):
        if notice.at != request.now:
            break
        if notice.draw and f" at {request.at:%Y-%m-%d %H:%M:%S}, notice " in notice.draw.data:
            return draw(notice.draw.secret, _data(decision, linked), sides)
    return standing_draw(decision, _data(decision, linked), sides)


def roll(
    decision: Decision[Any], linked: Linked[Any], dice: tree.DiceRoll, roller: Holder | None
) -> int:
    made = _public_draw(decision, linked, [dice.sides] * dice.count)
    faces = [number + 1 for number in made.numbers]
    by = roller and shown(decision.state, roller)
    rolled = note("working.rolled", rule=linked.rule, sides=dice.sides, faces=faces, by=by)
    decision.announce(rolled, draw=made)
    return sum(faces)


def cards_in(deck: Mapping[str, int], numbers: Sequence[int]) -> list[str]:
    """Each number takes one card from those that are left, in order of name."""
    left, cards = dict(sorted(deck.items())), []
    for number in numbers:
        for card, count in left.items():
            if number < count:
                cards.append(card)
                left[card] -= 1
                break
            number -= count
    return cards


def deal(
    decision: Decision[Any], linked: Linked[Any], glossary: Glossary, drawers: Sequence[Holder]
) -> list[str]:
    """One card for each drawer, while the deck lasts."""
    state, rule = decision.state, linked.rule
    deck = {card: max(0, n - state.working.drawn.get(card, 0)) for card, n in glossary.deck.items()}
    size = sum(deck.values())
    sides = range(size, max(0, size - len(drawers)), -1)
    names = [shown(state, drawer) for drawer in drawers[: len(sides)]]
    if len(sides) < len(drawers):
        decision.announce(note("working.deck_empty", rule=rule), urgent=False)
    if not sides:
        return []
    if glossary.secret & deck.keys():
        # Its secret can never be revealed, since that would show the cards.
        secret = keyed(state.secret, f"secret cards {state.draws_made}")
        cards = cards_in(deck, draw(secret, _data(decision, linked), sides).numbers)
        decision.announce(note("working.drew_secretly", rule=rule, names=names), urgent=False)
        return cards
    made = _public_draw(decision, linked, sides)
    cards = cards_in(deck, made.numbers)
    drew = note("working.drew", rule=rule, names=names, cards=cards, deck=deck)
    decision.announce(drew, draw=made)
    return cards


def took_a_chance(events: Iterable[Event]) -> bool:
    """Whether a rule rolled dice or dealt cards among these."""
    said = (event.notice.what.code for event in events if isinstance(event, Announced))
    return not {"working.rolled", "working.drew", "working.drew_secretly"}.isdisjoint(said)
