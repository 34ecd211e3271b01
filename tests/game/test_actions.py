"""An action that nothing carries out must fail here, and not when mail meets it."""

from dataclasses import is_dataclass

from bot.game import actions, games
from bot.game.state import EVENTS, Event
from bot.reports.wording import wording

# These concern mail and not the game, so the service's ActionRunner answers them itself.
BY_THE_SERVICE = {
    actions.Query,
    actions.TryText,
    actions.Confirm,
    actions.RuleOnMessage,
    actions.NewKey,
}


def concrete(base):
    for child in base.__subclasses__():
        if is_dataclass(child):
            yield child
        yield from concrete(child)


def test_every_action_has_a_decider_in_some_game():
    decided = {action for rules in games._RULES.values() for action in rules.deciders}
    assert set(concrete(actions.Action)) == decided | set(games._SHARED) | BY_THE_SERVICE


def test_every_action_has_a_json_kind_of_its_own():
    kinds = [action.json_kind for action in concrete(actions.Action)]
    assert all(kinds)
    assert len(set(kinds)) == len(kinds)


def test_every_event_has_a_stored_name():
    assert set(concrete(Event)) == set(EVENTS.values())


def test_every_query_has_the_wording_of_its_answer():
    topics = actions.Query.__annotations__["topic"].__args__
    templates = wording().environment.list_templates()
    assert {f"mail/answers/{topic}.txt" for topic in topics} <= set(templates)
