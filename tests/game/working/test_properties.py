"""What holds whatever rules the players write. Each seed is one set of rules and one game."""

from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest

from bot.game import actions
from bot.game.audit import audit, public_record
from bot.game.evaluator.evaluation import LARGEST
from bot.game.evaluator.holders import balances_of
from bot.game.evaluator.program import program_of
from bot.game.games import public_view
from bot.game.notes import Refusal
from bot.game.shared.attributes import BalancesSet
from bot.game.shared.enacting.working_rules import exposures
from bot.game.working.tree import Permission
from bot.language.working.compiler import compile_rule, sentences_of
from bot.store.codec import adapter, dump, load_event
from tests.game.working.generated import BareGame, random_sentence

TAX = "each player with more than 9 gems loses 10% of their gems."
KINDS = ["nomic", "dipnomicy"]
seeded = pytest.mark.parametrize("seed", range(8))
both = pytest.mark.parametrize("kind", KINDS)


def rules_for(kind, seed):
    random = Random(f"{kind} {seed}")
    return [random_sentence(random, kind) for _ in range(12)], random


def holdings(state):
    """All that working rules can change, whether or not a default has been written down."""
    numbers = {name: balances_of(state, terms) for name, terms in state.law.numbers.items()}
    uses = {key: count for key, count in state.working.uses.items() if count.times}
    drawn = {card: count for card, count in state.working.drawn.items() if count}
    opened = [(i.number, {*i.supporters}, {*i.objectors}) for i in state.working.open_intents()]
    return numbers, public_view(state).states, uses, drawn, opened, state.wins


@both
@seeded
def test_the_parts_compose(kind, seed):
    rules, _ = rules_for(kind, seed)
    for text in rules:
        (compiled,) = compile_rule(text)
        assert list(compiled.sentences) == sentences_of(text), text
    faults = {each.checked.fault.code for each in program_of(BareGame(kind, rules).state).dormant()}
    assert faults <= {"working.unknown_deed"}


@both
@seeded
def test_play_ends_stays_in_range_and_replays(kind, seed):
    rules, random = rules_for(kind, seed)
    game = BareGame(kind, rules)
    for _ in range(50):
        game.step(random)
        for terms in game.state.law.numbers.values():
            for amount in balances_of(game.state, terms).values():
                assert terms.minimum <= amount <= (terms.maximum or LARGEST)
        assert sum(game.state.working.drawn.values()) <= 5
    assert game.state.period > 1 or game.state.clock.nday > 5
    state = None
    for step in game.steps:
        state = load_event(step.event.stored_as, dump(step.event)).apply(state)
    assert state == game.state == adapter(type(state)).validate_json(dump(state))
    assert audit(public_record(state)).problems == []


@both
@seeded
def test_a_refused_action_changes_nothing(kind, seed):
    rules, random = rules_for(kind, seed)
    game, refusals = BareGame(kind, [*rules, "A player may nap, by paying 99 favour."]), 0
    for _ in range(30):
        game.step(random)
        copied = deepcopy((game.state.balances, game.state.working, game.state.file))
        state, length = game.state, len(game.steps)
        try:
            game.do(random.choice(game.players), game.random_action(random))
        except Refusal:
            refusals += 1
            assert game.state is state and len(game.steps) == length
            assert (state.balances, state.working, state.file) == copied
    assert refusals


@both
@seeded
def test_the_public_view_is_the_same_whatever_is_held_in_secret(kind, seed):
    """Unless a sentence drew a warning, or a player is seen to pay or qualify."""
    rules, _ = rules_for(kind, seed)
    state = BareGame(kind, rules).state
    discreet = [
        each.text
        for each in program_of(state).all
        if not any(exposures(state, each))
        and each.text in rules
        and not (isinstance(each.provision, Permission) and "gems" in each.text.split(". ")[0])
    ]
    discreet.append(f"At the start of each {'nday' if kind == 'nomic' else 'turn'}, {TAX}")
    views = []
    for gems in (0, 1000):
        game, random = BareGame(kind, discreet), Random(seed)
        game.record([BalancesSet("gems", {game.players[0]: gems})])
        for _ in range(30):
            game.step(random)
        views.append(public_view(game.state))
    assert views[0] == views[1] and "gems" not in views[0].balances


@seeded
def test_voiding_the_last_action_restores_what_it_changed(seed):
    rules, random = rules_for("nomic", seed)
    game = BareGame("nomic", [*rules, "A player may nap. If they do, the actor gains 1 acorn."])
    voided = 0
    for _ in range(60):
        before = holdings(game.state)
        if (reference := game.step(random)) and random.random() < 0.6:
            game.do(None, actions.VoidMessage(reference))
            assert holdings(game.state) == before
            voided += 1
    assert voided


@seeded
def test_a_rollback_restores_the_start_of_the_turn_and_can_be_undone(seed):
    rules, random = rules_for("dipnomicy", seed)
    game, starts = BareGame("dipnomicy", rules), {}
    while game.state.turn < 5:
        starts.setdefault(game.state.turn, holdings(game.state))
        game.step(random)
    with suppress(Refusal):
        game.do(game.players[0], game.random_action(random))
    latest, turn = holdings(game.state), random.randint(1, 4)
    game.do(None, actions.RollBack(turn))
    assert holdings(game.state) == starts[turn]
    game.do(None, actions.UndoRollBack())
    assert holdings(game.state) == latest


def test_a_sentence_past_its_budget_does_nothing_and_the_rest_run():
    costly = "each player pays 1 acorn to each other player and " * 3
    game = BareGame(
        "nomic",
        [
            f"At the end of each nday, {costly} the pot gains 1.",
            "At the end of each nday, the sky becomes Grey.",
        ],
    )
    for number in range(200):
        name = "Guest " + "".join("bcdfghjkpq"[int(digit)] for digit in str(number))
        game.do(f"guest{number}", actions.Join(name))
    game.tick()
    view = public_view(game.state)
    assert (view.balances["pot"], view.states["sky"], view.clock.nday) == ({"game": 3}, ["Grey"], 2)
    assert [task.what.code for task in game.state.tasks.values()] == ["working.overrun"]


def test_a_number_that_multiplies_each_nday_stops_growing():
    game = BareGame("nomic", ["At the end of each nday, each player gains 900% of their acorns."])
    for _ in range(25):
        game.tick()
    assert set(public_view(game.state).balances["acorns"].values()) == {LARGEST}
