"""The working sentences in force, checked against each other and in the order that they run."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Generic, TypeVar

from bot.game.evaluator.built_in import provisions_of_settings
from bot.game.evaluator.checker import check
from bot.game.evaluator.expression_checker import CheckResult
from bot.game.evaluator.vocabulary import Vocabulary, hidden_people
from bot.game.state import Game
from bot.game.working import tree
from bot.game.working.nouns import deed_key

P = TypeVar("P", bound=tree.Provision)


@dataclass(frozen=True)
class Linked(Generic[P]):
    """A provision in its game. One that a setting or an attribute gives has no `rule` or `text`."""

    provision: P
    rule: str | None
    text: str
    checked: CheckResult
    # As it was compiled, which was without knowing the game's kinds of unit.
    stored: tree.Provision


class Program:
    """`all` has the dormant provisions too. `actions` is by the key of their wording."""

    def __init__(self, state: Game) -> None:
        self.vocabulary, self.glossary = Vocabulary(state), state.law.glossary
        stated = [(text.provision, rule, text.text) for rule, text in state.law.working_texts()]
        built_in = [(provision, None, "") for provision in provisions_of_settings(state.law)]
        meant = [self._meant(each) for each, _, _ in (*built_in, *stated)]
        self._periods = list(state.calendar())
        self._deeds = [each.deed for each in meant if isinstance(each, tree.Permission)]
        self.all: list[Linked[Any]] = [
            Linked(provision, rule, text, self._checked(provision), stored)
            for provision, (stored, rule, text) in zip(meant, (*built_in, *stated), strict=True)
        ]
        self._live: dict[type, list[Linked[Any]]] = {}
        self.actions: dict[str, list[Linked[tree.Permission]]] = {}
        for linked in self.all:
            if isinstance(linked.provision, tree.Permission):
                self.actions.setdefault(deed_key(linked.provision.deed), []).append(linked)
            if linked.checked.fault is None:
                self._live.setdefault(type(linked.provision), []).append(linked)

    def _meant(self, provision: tree.Provision) -> tree.Provision:
        if isinstance(provision, tree.Permission):
            return self.vocabulary.unit_kinds.aimed(provision, self.glossary)
        return provision

    def check(self, provision: tree.Provision) -> CheckResult:
        return self._checked(self._meant(provision))

    def _checked(self, meant: tree.Provision) -> CheckResult:
        return check(meant, self.vocabulary, self._periods, self._deeds)

    def live(self, sort: type[P]) -> list[Linked[P]]:
        return self._live.get(sort, [])

    def dormant(self) -> list[Linked[Any]]:
        return [linked for linked in self.all if linked.checked.fault and linked.rule]


@dataclass(frozen=True)
class _Inputs:
    """All that a Program depends on. Holding the state keeps the ids from being used again."""

    identity: tuple[object, ...]
    state: Game = field(compare=False)


def program_of(state: Game) -> Program:
    names = (tuple(state.post_holders()), tuple(state.people), hidden_people(state))
    return _linked(_Inputs((id(state.law), id(state.game_board()), names), state))


@lru_cache(maxsize=32)
def _linked(inputs: _Inputs) -> Program:
    return Program(inputs.state)
