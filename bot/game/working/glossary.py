"""The numbers, states and cards that the rules in force define."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bot.game.effects import DefineAttribute
from bot.game.notes import Note, note
from bot.game.working import tree
from bot.game.working.nouns import forms, plural, same_noun


class Glossary:
    """`numbers` has the attributes that effects defined too. The first definition stands.

    `faults` says, by a provision's id, why it defines nothing.
    """

    def __init__(
        self, attributes: Mapping[str, DefineAttribute], provisions: Iterable[tree.Provision]
    ) -> None:
        self.numbers = dict(attributes)
        self.secret: set[str] = set()
        self.deck: dict[str, int] = {}
        self.state_definitions: list[tree.StateDefinition] = []
        self.faults: dict[int, Note] = {}
        self._names = {form: name for name in attributes for form in forms(name)}
        self._names |= {name: name for name in attributes}
        self._stated: set[str] = set()
        self._states: dict[tuple[str, str], tuple[tree.StateDefinition, str]] = {}
        self._game_states: set[str] = set()
        provisions = list(provisions)
        # In this order, since a deck or a trait may speak of what a later rule defines.
        for provision in provisions:
            if isinstance(provision, tree.NumberDefinition):
                self._note_fault(provision, self._define_number(provision))
            elif isinstance(provision, tree.StateDefinition):
                self._note_fault(provision, self._define_states(provision))
        for provision in provisions:
            if isinstance(provision, tree.DeckDefinition):
                self._note_fault(provision, self._fill_deck(provision))
        for provision in provisions:
            if isinstance(provision, tree.NumberTrait):
                self._note_fault(provision, self._give_trait(provision))

    def number(self, noun: str) -> DefineAttribute | None:
        name = self._names.get(noun.lower())
        return self.numbers[name] if name else None

    def numbers_called(self, noun: str) -> list[DefineAttribute]:
        """Unless a rule defines them, "cards" are all that the deck holds."""
        if terms := self.number(noun):
            return [terms]
        return [self.numbers[card] for card in self.deck] if same_noun("card", noun) else []

    def currency(self, noun: str | None) -> str | None:
        """The noun, or else the only number that players or countries hold."""
        held = [n for n, terms in self.numbers.items() if terms.held_by in ("player", "country")]
        return noun or (held[0] if len(held) == 1 else None)

    def state(self, owner: str, written: str) -> tuple[tree.StateDefinition, str] | None:
        """Its definition and its spelling there. `owner` is a sort, or a state of the game."""
        return self._states.get((owner, written.lower()))

    def is_game_state(self, name: str) -> bool:
        return name in self._game_states

    def _note_fault(self, provision: tree.Provision, fault: Note | None) -> None:
        if fault:
            self.faults[id(provision)] = fault

    def _add(self, terms: DefineAttribute) -> None:
        name = terms.attribute
        self.numbers[name] = terms
        for form in forms(name):
            self._names.setdefault(form, name)
        self._names[name] = name

    def _define_number(self, stated: tree.NumberDefinition) -> Note | None:
        low, high = stated.minimum, stated.maximum
        if (low is not None and stated.start < low) or (high is not None and stated.start > high):
            return note("working.starts_out_of_range", noun=stated.noun, start=stated.start)
        earlier = self.number(stated.noun) or DefineAttribute(stated.noun.lower())
        if earlier.attribute in self._stated:
            return note("working.defined_twice", name=stated.noun)
        self._stated.add(earlier.attribute)
        self._add(
            replace(earlier, held_by=stated.sort, minimum=low, maximum=high, default=stated.start)
        )
        return None

    def _define_states(self, stated: tree.StateDefinition) -> Note | None:
        owner = (stated.name or stated.sort).lower()
        spelled = {state.lower(): state for state in stated.states}
        if stated.start.lower() not in spelled:
            return note("working.starts_in_no_state", start=stated.start, states=[*stated.states])
        for state in stated.states:
            if self.state(owner, state):
                return note("working.defined_twice", name=state)
        stated = replace(stated, start=spelled[stated.start.lower()], name=stated.name and owner)
        self.state_definitions.append(stated)
        self._states |= {(owner, key): (stated, state) for key, state in spelled.items()}
        if stated.name:
            self._game_states.add(owner)
        return None

    def _fill_deck(self, deck: tree.DeckDefinition) -> Note | None:
        for card in deck.cards:
            terms = self.number(card.noun)
            if terms and terms.held_by not in ("player", "country"):
                return note("working.not_held", sort="player", noun=card.noun, by=terms.held_by)
        for card in deck.cards:
            name = plural(card.noun) if card.count == 1 else card.noun.lower()
            terms = self.number(card.noun) or DefineAttribute(name)
            self._add(terms)
            self.deck[terms.attribute] = self.deck.get(terms.attribute, 0) + card.count
        return None

    def _give_trait(self, trait: tree.NumberTrait) -> Note | None:
        """What is defined gets the trait even so: a slip beside it must not publish a secret."""
        for terms in (terms for noun in trait.nouns for terms in self.numbers_called(noun)):
            if trait.trait == "secret":
                self.secret.add(terms.attribute)
            else:
                self.numbers[terms.attribute] = replace(terms, transferable=False)
        unknown = [noun for noun in trait.nouns if not self.numbers_called(noun)]
        return note("working.unknown_noun", noun=unknown[0], near=[]) if unknown else None
