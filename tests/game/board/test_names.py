"""`knows` turns most words away by the first, and must still agree with the full look-up."""

import pytest

from bot.game.board.names import knows, places_named
from bot.game.notes import Refusal
from tests.game.board.boards import STANDARD


def is_found(name):
    try:
        return bool(places_named(STANDARD, name))
    except Refusal:
        return False


@pytest.mark.parametrize("form", ["{}", "The {}", "{} north coast", "{}/sc", "({})", "near {}"])
def test_a_name_is_known_exactly_when_it_can_be_found(form):
    territories = STANDARD.territories.values()
    written = [name for each in territories for name in (each.id, each.name, *each.aliases)]
    names = [form.format(name) for name in (*written, "Pàris", "Atlantis")]
    assert [name for name in names if knows(STANDARD, name) != is_found(name)] == []
