"""Builds whole sentences: things, events and standing rules, and those that complete another."""

from dataclasses import dataclass, replace
from typing import cast

from lark import Token

from bot.game.working import tree
from bot.game.working.tree import Amount, Condition, Party
from bot.language.working.consequences import Alternative, Consequences, extended
from bot.language.working.expressions import NounText, StateText, narrowed, sort_in, times, total
from bot.language.working.parsing import Parts, Unreadable
from bot.language.working.permissions import PermissionBuilder, WrittenDeed, condition_in


@dataclass(frozen=True)
class IfDone:
    """ "If they do, ..."."""

    effects: Consequences


@dataclass(frozen=True)
class FaceCases:
    """ "On 1, ...; otherwise ...", as a sentence of its own."""

    parts: Parts


Sequel = IfDone | FaceCases | Alternative


def _whole_sort(parts: Parts) -> tree.Sort:
    """Armies alone cannot have something: all units do, or none."""
    if not (parts.token("UNIT") or "unit").startswith("unit"):
        raise Unreadable
    return sort_in(parts)


def _defined_number(sort: tree.Sort, parts: Parts) -> tree.NumberDefinition:
    terms = {name: value for each in parts.every(dict) for name, value in each.items()}
    if len(terms) < sum(map(len, parts.every(dict))):
        raise Unreadable
    return tree.NumberDefinition(sort, parts.first(NounText), **terms)


def _defined_states(sort: tree.Sort, parts: Parts) -> tree.StateDefinition:
    *states, start = map(str, parts.every(StateText))
    return tree.StateDefinition(sort, tuple(states), start, parts.first(NounText))


def _victory(group: Party, condition: Condition | None) -> tree.Victory:
    if not isinstance(group, tree.Group) or not (group.condition or condition):
        raise Unreadable
    return tree.Victory(narrowed(group, condition))


class ProvisionBuilder(PermissionBuilder):
    # Things

    def build_number_definition(self, parts: Parts) -> tree.NumberDefinition:
        return _defined_number(_whole_sort(parts), parts)

    build_starting_stock = build_number_definition

    def build_game_number(self, parts: Parts) -> tree.NumberDefinition:
        return _defined_number("game", parts)

    def build_starting(self, parts: Parts) -> dict[str, int]:
        return {"start": parts.first(int, 0)}

    def build_between(self, parts: Parts) -> dict[str, int]:
        return {"minimum": parts[0], "maximum": parts[1]}

    def build_lowest(self, parts: Parts) -> dict[str, int]:
        return {"minimum": parts[0]}

    def build_highest(self, parts: Parts) -> dict[str, int]:
        return {"maximum": parts[0]}

    def build_no_lowest(self, parts: Parts) -> dict[str, None]:
        return {"minimum": None}

    def build_trait(self, parts: Parts) -> tree.NumberTrait:
        nouns = tuple(parts.every(NounText))
        return tree.NumberTrait(nouns, "secret" if parts.token("SECRET") else "untransferable")

    def build_state_definition(self, parts: Parts) -> tree.StateDefinition:
        return _defined_states(_whole_sort(parts), parts)

    def build_game_state(self, parts: Parts) -> tree.StateDefinition:
        return _defined_states("game", parts)

    def build_deck(self, parts: Parts) -> tree.DeckDefinition:
        return tree.DeckDefinition(tuple(parts))

    # Sentences that complete the one before

    def build_if_done(self, parts: Parts) -> IfDone:
        return IfDone(parts[0])

    def build_on_roll(self, parts: Parts) -> FaceCases:
        return FaceCases(parts)

    # Events

    def build_trigger(self, parts: Parts) -> tree.Trigger:
        return tree.Trigger(parts.first(tree.Timing | tree.Happening), extended((), parts))

    def build_timing(self, parts: Parts) -> tree.Timing:
        timing = parts.first(tree.Timing) or tree.Timing(
            "start", cast(tree.Period, parts.token("PERIOD")), parts.first(int, 1)
        )
        if frequency := parts.token("FREQUENCY"):
            timing = replace(timing, every=2, remainder=int(frequency.startswith("odd")))
        if timing.period == "game" or timing.every == 0:
            raise Unreadable
        return replace(timing, edge="end" if parts.token("EDGE") == "end" else "start")

    def build_numbered_period(self, parts: Parts) -> tree.Timing:
        return tree.Timing("start", cast(tree.Period, parts.token("PERIOD")), only=parts.first(int))

    def build_decided(self, parts: Parts) -> tree.Happening:
        return tree.Happening("adopted" if parts.token("ADOPTED") else "rejected")

    def build_befalls(self, parts: Parts) -> tree.Happening:
        what = parts.every(Token)[-1].type.lower()
        return tree.Happening(cast(tree.Occurrence, what), parts.first(tree.Group))

    def build_elected(self, parts: Parts) -> tree.Happening:
        post = parts.first(tree.Named)
        return tree.Happening("elected", parts.first(tree.Group), post and post.name)

    def build_changes_state(self, parts: Parts) -> tree.Happening:
        return tree.Happening("becomes", parts.first(Party), str(parts.first(StateText)))

    def build_acts(self, parts: Parts) -> tree.Happening:
        return tree.Happening("does", parts.first(tree.Group), deed=parts.first(WrittenDeed).deed)

    # Standing rules

    def build_vote_weight(self, parts: Parts) -> tree.VoteWeight:
        return tree.VoteWeight(parts.first(Party), total(parts.of(Amount)), condition_in(parts))

    def build_weight(self, parts: Parts) -> Amount:
        return times(parts.first(int, 2), parts.first(Amount))

    def build_victory(self, parts: Parts) -> tree.Victory:
        return _victory(parts.first(Party), condition_in(parts))

    def build_victory_if(self, parts: Parts) -> tree.Victory:
        return _victory(parts.first(tree.Group), parts.first(Condition))

    def build_sight(self, parts: Parts) -> tree.Sight:
        if sort_in(parts) not in ("player", "country"):
            raise Unreadable
        distance = parts.first(int, 1 if parts.token("ADJOINING") else 0)
        return tree.Sight(distance, bool(parts.token("UNITS")), bool(parts.token("CENTRES")))
