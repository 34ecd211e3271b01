"""Orders as people write them, and what only looks like one."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.game.actions import UnknownOrder, WrittenOrder
from bot.game.notes import Refusal
from bot.language.orders.orders import order_json, read_orders
from bot.service.maps import load_map
from tests.game.board.boards import STANDARD, read, say


def meaning(text, board=STANDARD):
    return "; ".join(
        " ".join(
            "by-sea" if value is True else value
            for value in list(order_json(each, board).values())[1:]
        )
        for each in read(text, board)
    )


WORDINGS = {
    "hold par": [
        "Par H.",
        "A Par holds",
        "a par h",
        "A Par – hold",
        "Hold A Par",
        "army Paris stands",
        "I order the army in Paris to hold.",
        "A Par stays put",
        "A Par H (or: Bur, Gas)",
    ],
    "move par bur": [
        "Par--Bur",
        "A Par -- Bur",
        "A PAR-BUR",
        "A Par -> Bur",
        "A Par => Bur",
        "A Par → Bur",
        "A Par—Bur",
        "A Par – Bur",
        "Paris to Burgundy",
        "Army Paris moves to Burgundy",
        "A(Par)-Bur",
        "Move the army in Paris to Burgundy",
        "I order A Par to Bur",
        "my Paris army attacks Burgundy",
        "I'd like to move my army from Paris to Burgundy.",
        "1. A Par - Bur",
        "a) A Par - Bur",
        "* A Par - Bur",
        "- A Par - Bur",
        "**A Par** - Bur",
        "France: A Par - Bur",
        "French A Par - Bur",
        "France's orders: A Par - Bur",
        "My moves are A Par - Bur",
        "Orders for turn 2: A Par - Bur",
        "Actually, make that A Par - Bur instead.",
        "A Par - Bur (to keep Germany out)",
        "A Par - Bur # a block",
        "A Par R Bur",
        "Retreat A Par to Bur",
    ],
    "move stp sc bot": [
        "F StP/sc - Bot",
        "F StP(sc)-GoB",
        "N Stp sc - Bot",
        "Fleet St. Petersburg (south coast) to the Gulf of Bothnia",
        "navy Saint Petersburg South Coast -> Bothnia",
    ],
    "move mao spa nc": ["F Mid-Atlantic Ocean-Spain/nc", "F MAO - the north coast of Spain"],
    "move lon eng": ["F Lon - English", "F London - English Channel"],
    "move naf tun": ["N Afr - Tun", "A N. Africa - Tunis"],
    "move lon nwy by-sea": [
        "A Lon - Nwy via convoy",
        "A Lon - Nth - Nwy",
        "A Lon - Nwy (by convoy)",
        "A Lon - Nwy via Nth",
        "A Lon - Nwy via Eng, Nth",
        "A Lon - Nwy convoyed by F Nth",
    ],
    "convoy nth lon nwy": [
        "Nth C Lon--Nwy",
        "F Nth C English A Lon - Nwy",
        "F Nth C (A Lon - Nwy)",
        "Fleet North Sea convoys the army from London to Norway",
        "Convoy A Lon to Nwy with F Nth",
    ],
    "support mar par bur": [
        "Mar S Par-Bur",
        "A Mar S French A Par - Bur",
        "A Mar supports Paris into Burgundy",
        "A Mar supports the move from Paris to Burgundy",
        "Support A Par - Bur with A Mar",
    ],
    "support mar gas": ["A Mar S A Gas", "A Mar S Gas H", "A Mar supports A Gas to hold"],
    "build par; build bre": [
        "Build A Par, F Bre",
        "Build an army in Paris and a fleet in Brest",
        "A Par B; F Bre B",
    ],
    "disband par": [
        "Disband A Par",
        "Remove Paris",
        "A Par disbands",
        "A Par retreats off the board",
    ],
    "waive; waive": ["Waive 2 builds", "waive, waive"],
    "move par bur; hold mar; move bre mao": [
        "Par-Bur Mar H Bre-MAO",
        "A Par - Bur A Mar H F Bre - Mao",
        "Par--Bur. Mar H. Bre--Mid.",
        "A Par to Bur, A Mar holds and F Bre to Mid Atlantic",
        "1. Par-Bur 2. Mar H 3. Bre-Mao",
    ],
    "move lon nth": ["F Lon - nor"],
    "move lvp yor": ["A liv - Yor"],
    "move bot lvn": ["F Bot - liv"],
}


@pytest.mark.parametrize(
    ("text", "meant"), [(t, meant) for meant, ts in WORDINGS.items() for t in ts]
)
def test_wordings(text, meant):
    assert meaning(text) == meant


CONVERSATION = [
    "Thanks - Bob",
    "Talk to you",
    "A long way to go",
    "Paris to Burgundy would be silly",
    "Should A Par - Bur?",
    "A Par - Bur?",
    "A Par - Bur would be silly",
    "Don't move A Par to Bur",
    "I'd move A Par to Bur",
    "Hold on",
    "A war looms",
    "A war to end all wars",
    "A Paris trip",
    "A Paris trip sounds nice",
    "I hold Paris",
    "Both hold",
    "I want to hold Paris",
    "Back to London",
    "From Paris to Berlin",
    "Bob said: A Par - Bur",
    "East - West",
    "Example: A Par - Bur",
    "e.g. A Par - Bur",
    "Last turn: A Par - Bur",
    "I think Germany plays A Mun - Bur",
    "Build a port",
    "Remove rule 5",
    "P1 - FOR",
    "A Modest Proposal",
    "Russia supports Turkey",
    "> A Par - Bur",
]


@pytest.mark.parametrize("text", CONVERSATION)
def test_conversation_is_not_an_order(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("A Par - Bru", "Did you mean Burgundy (Bur)"),
        ("Lon--Nht", "Did you mean North Sea (Nth)"),
        ("F Sev - Black See", "Did you mean Black Sea (Bla)"),
        ("A Pariss to Burgundy", "Did you mean Paris (Par)"),
        ("A Xyz - Qrs", 'no territory called "Xyz"'),
        ("A Mun - Swi", "no unit can enter it"),
        ("F Edi - nor", "North Sea (Nth) or Norwegian Sea (Nwg)"),
        ("A Par hodls", 'Did you mean "holds"'),
        ("A Par - Bur if Germany agrees", "cannot depend"),
        ("A Par - Bur (unless Germany objects)", "cannot depend"),
        ("If Germany agrees, A Par - Bur", "cannot depend"),
        ("A Par - Bur or Pic", "could not read"),
        ("A Par Bur", "could not read"),
        ("Let's go with A Par - Pic", "could not read"),
        ("F Nth C A Lon", "could not read"),
        ("F Lon fortifies F Edi - Nth", "could not read"),
        ("All units hold", "Name each unit"),
    ],
)
def test_near_misses_are_asked_about(text, answer):
    with pytest.raises(Refusal) as caught:
        meaning(text)
    assert answer in say(caught.value.note)


@pytest.mark.parametrize("text", ["A Par fortifies", "A Par bombard Bre", "A Par builds a fort"])
def test_an_unknown_verb_is_kept_for_the_referee(text):
    assert read(text) == [UnknownOrder("Par", text)]


def test_an_odd_order_does_not_spoil_its_neighbours():
    move = WrittenOrder("move", "Edi", to="Nth", unit_type="navy")
    assert read("F Lon fortifies and F Edi - Nth") == [UnknownOrder("Lon", "F Lon fortifies"), move]
    assert read("F Lon - Egn, F Edi - Nth")[1] == move


def test_other_maps_have_their_own_names_and_countries():
    ring = load_map("ring")
    assert meaning("Avenor: F Akran Sea C Brennan A Bixley - Ambry", ring) == "convoy akr bix amb"
    assert read("Paris to Burgundy", ring) is None


def test_abbreviations_are_read_with_no_map():
    assert read_orders("Lon--Nth") == [WrittenOrder("move", "Lon", to="Nth")]


PIECES = (
    "A F Par Bur nor Nth St. /nc (sc) - -- to S C H Build waive via , : ( ) the if xyz 2 é ? of"
)


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join))
def test_any_text_is_read_ignored_or_refused_in_words(text):
    try:
        kinds = {order_json(each, STANDARD)["kind"] for each in read(text) or []}
    except Refusal as refusal:
        assert say(refusal.note)
    else:
        assert kinds <= {"order", "unknown_order"}


def test_the_manuals_wordings_are_orders_of_the_kind_that_it_says():
    manual = (Path(__file__).parents[3] / "docs" / "maps.md").read_text(encoding="utf-8")
    rows = [line for line in manual.split("## Mechanics")[0].splitlines() if "| `" in line]
    assert len(rows) == 9
    for row in rows:
        for text in row.split("`")[1::2]:
            assert meaning(text).split()[0] in {row.split()[1], text.lower()}


def test_a_not_with_only_spaces_after_it_is_asked_about():
    with pytest.raises(Refusal):
        read("A Par - Bur, not   ")
