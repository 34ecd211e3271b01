"""What the reader makes of the game's own names, its phase, its questions and its wordings."""

import pytest

from bot.game.actions import Custom
from bot.game.notes import Refusal
from tests.language.notation import outcome, read

NAMES = {
    "players": ("Moth", "the dude", "All In", "Quill", "Moth for Oracle"),
    "posts": ("Oracle", "Chief of Staff", "Truth"),
    "titles": ("Lamp Tax", "P1 and P2"),
}
REFEREE = {"from_referee": True, "private": True}
RETREAT = {"phase": "retreat", "units": ("mun",)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I vote the dude > all in for chief of staff", "Rank(chief of staff, [the dude, All In])"),
        ("I vote for lamp tax and against 7.", "Vote(lamp tax, for); Vote(7, against)"),
        ("I withdraw lamp tax.", "Withdraw(lamp tax)"),
        ("I stand for Truth.", "Stand(Truth)"),
        ("I give 3 gold to the dude.", "Transfer(gold, 3, the dude)"),
        ("I pay 3 gold to win.", "!"),
        # A name cannot be chosen so as to take the votes meant for others.
        ("I vote Quill > Moth for Oracle.", "Rank(Oracle, [Quill, Moth])"),
        ("I vote FOR P1 and P2.", "Vote(1, for); Vote(2, for)"),
    ],
)
def test_the_games_own_names(text, expected):
    assert outcome(read(text, known=NAMES)) == expected


@pytest.mark.parametrize(
    ("text", "known", "expected"),
    [
        ("Retreat to Kiel!", RETREAT, "WrittenOrder(move, mun, Kiel)"),
        ("Kiel, please", RETREAT, "WrittenOrder(move, mun, Kiel)"),
        ("Disband it.", RETREAT, "WrittenOrder(disband, mun)"),
        ("Retreat to Kiel!", {"phase": "retreat", "units": ("mun", "ber")}, "?which_unit"),
        ("Kiel", {"phase": "movement", "units": ("mun",)}, "nothing"),
        ("A Mos", {"phase": "adjustment", "builds": 1}, "WrittenOrder(build, Mos, army)"),
        ("A Mos", {"phase": "adjustment", "builds": -1}, "WrittenOrder(disband, Mos, army)"),
        ("A Mos - - ?x", {"phase": "adjustment"}, "?unreadable_adjustment"),
        (
            "All units hold.",
            {"phase": "movement", "units": ("par", "bre")},
            "WrittenOrder(hold, par); WrittenOrder(hold, bre)",
        ),
        ("The rest hold.", {"phase": "movement", "units": ("par",)}, "?name_each_unit"),
        ("Make Brest impassable.", REFEREE, "?command"),
        ("Repeal rule 17.\nStart the game.", REFEREE, "Decree([Repeal(17)]); StartGame"),
    ],
)
def test_the_phase_and_the_sender(text, known, expected):
    assert outcome(read(text, "dipnomicy", known=known)) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("yes", [(0, "Holland"), (1, "Belgium")]),
        ("Yes, Holland and Belgium.", [(0, "Holland"), (1, "Belgium")]),
        ("Belgium", [(1, "Belgium")]),
        ("Yes, but make it Kiel", []),
        ("Yes?", []),
        ("No.", []),
    ],
)
def test_a_reply_to_questions(reply, expected):
    asked = read("A Ruh - Holand\nA Bur - Belgum", "dipnomicy").unclear
    reading = read(reply, "dipnomicy", known={"asked": asked})
    assert [(item.answers, item.action.to) for item in reading.understood] == expected


def test_a_reply_may_name_another_place():
    asked = read("A Ruh - Holand", "dipnomicy").unclear
    reading = read("No, I meant Kiel.", "dipnomicy", known={"asked": asked})
    assert outcome(reading) == "WrittenOrder(move, Ruh, Kiel, army)"


def buying(text):
    if text == "I buy 99 hats":
        raise Refusal("reading.transfer")
    return [Custom("buy", text)] if text in ("I buy 2 hats", "A Par digs in") else []


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("nomic", "I buy 2 hats. I buy a Cat.", "Custom(buy, I buy 2 hats, {}); !"),
        ("nomic", "I buy 2 hats and I forfeit.", "Custom(buy, I buy 2 hats, {}); Forfeit"),
        ("nomic", "For example:\nI buy 2 hats.", "?on_show"),
        ("nomic", "If it rains, I buy 2 hats.", "?conditional"),
        ("nomic", "Well then, I buy 2 hats, as it is cold.", "Custom(buy, I buy 2 hats, {})"),
        ("nomic", "I buy 99 hats.", "?transfer"),
        ("dipnomicy", "A Par digs in", "Custom(buy, A Par digs in, {})"),
    ],
)
def test_a_wording_of_the_games_own(kind, text, expected):
    assert outcome(read(text, kind, known={"wordings": [buying]})) == expected
