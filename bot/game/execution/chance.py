"""Dice and cards, as draws that anyone can check."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bot.game.decision import Announced, Decision
from bot.game.evaluator.holders import Holder, as_sort, place_of, shown
from bot.game.evaluator.program import Linked
from bot.game.evaluator.sight import fog_of
from bot.game.execution.events import UseCounted, times_used
from bot.game.notes import note
from bot.game.records import Draw
from bot.game.shared.draws import draw, keyed, standing_draw
from bot.game.shared.players.telling import tell_privately
from bot.game.state import Event, Game
from bot.game.working import tree
from bot.game.working.glossary import Glossary
from bot.game.working.records import UseCount


def _time(decision: Decision[Any]) -> str:
    return f"{decision.state.time_of_draws(decision.request.at):%Y-%m-%d %H:%M:%S}"


def _data(decision: Decision[Any], linked: Linked[Any], sort: str) -> str:
    """Each rule counts its own draws of each sort, so that nothing else can change them."""
    key, at = f"{sort}s|{linked.rule}", _time(decision)
    number = times_used(decision.state, key, at) + 1
    decision.record(UseCounted(key, UseCount(at, number)))
    return f"rule {linked.rule} at {at}, {sort} {number}"


def _public_draw(decision: Decision[Any], linked: Linked[Any], sides: Sequence[int]) -> Draw:
    """The draws of one moment share a secret: no later commitment has been published yet."""
    data = _data(decision, linked, "draw")
    for notice in reversed(decision.state.notices):
        if notice.at != decision.request.now:
            break
        if notice.draw and f" at {_time(decision)}, draw " in notice.draw.data:
            return draw(notice.draw.secret, data, sides)
    return standing_draw(decision, data, sides)


def _secret_draw(decision: Decision[Any], linked: Linked[Any], sides: Sequence[int]) -> Draw:
    """Its secret can never be revealed, since that would show what was drawn."""
    secret = keyed(decision.state.secret, f"secret cards {decision.state.draws_made}")
    return draw(secret, _data(decision, linked, "secret draw"), sides)


def _is_in_fog(state: Game, holder: Holder | None) -> bool:
    return bool(place_of(holder) and fog_of(state))


def roll(
    decision: Decision[Any],
    linked: Linked[Any],
    dice: tree.DiceRoll,
    roller: Holder | None,
    *,
    named: bool,
) -> int:
    """A unit's roll in fog is secret, and the list does not even hear that it was made."""
    state, rule = decision.state, linked.rule
    in_fog = _is_in_fog(state, roller)
    secret = dice.secret or in_fog
    made = (_secret_draw if secret else _public_draw)(decision, linked, [dice.sides] * dice.count)
    faces = [number + 1 for number in made.numbers]
    by = shown(state, roller) if roller and (named or secret) else None
    rolled = note("working.rolled", rule=rule, sides=dice.sides, faces=faces, by=by)
    if not secret:
        decision.announce(rolled, draw=made)
        return sum(faces)
    for player in as_sort(state, roller, "player") if roller else ():
        tell_privately(decision, player.name, rolled)
    if not in_fog:
        decision.announce(note("fog.rolled_secretly", rule=rule), urgent=False)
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
    decision: Decision[Any],
    linked: Linked[Any],
    glossary: Glossary,
    drawers: Sequence[Holder],
    unnamed: Sequence[Holder],
) -> list[str]:
    """One card for each drawer, while the deck lasts."""
    state, rule = decision.state, linked.rule
    deck = {card: max(0, n - state.working.drawn.get(card, 0)) for card, n in glossary.deck.items()}
    size = sum(deck.values())
    sides = range(size, max(0, size - len(drawers)), -1)
    names = [
        "somebody" if each in unnamed or _is_in_fog(state, each) else shown(state, each)
        for each in drawers[: len(sides)]
    ]
    if len(sides) < len(drawers):
        decision.announce(note("working.deck_empty", rule=rule), urgent=False)
    if not sides:
        return []
    if glossary.secret & deck.keys():
        cards = cards_in(deck, _secret_draw(decision, linked, sides).numbers)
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
