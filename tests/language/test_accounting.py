"""Nothing that a sender writes vanishes. Both properties are seeded."""

import random
import re
from pathlib import Path

import pytest

from bot.language.intent.rules import FOR_STATEMENTS, FOR_TALK
from tests.language.notation import letter, outcome, read
from tests.language.test_wordings import LETTERS

CHAT = [
    "Hello, all.",
    "Sorry for the silence, work has been dreadful.",
    "Nice wording, by the way!",
    "Is anybody else going to the meeting on Thursday?",
    "Quill said that the weather would turn.",
    "I think the last report had a typo in it.",
    "That was a long nweek, and nobody seems to have enjoyed very much of it at all.",
    "For example, my cat has opinions about lamps.",
    "Suppose it rains.",
    "If only there were more time.",
    "Just kidding.",
    "Here is what I wrote on the back of an envelope:",
    "The results were as follows:",
    "no punctuation here at all because this was typed on a phone in a hurry",
    "Thanks,\nMoth",
]
LEAD_INS = ["As always,", "Nice wording,", "Quill joked,", "For example,", "Sorry about that", "Oh"]
TAILS = [", as usual.", ", he said.", " (sorry).", ", if it rains.", ", and good luck to all.", "?"]
ACTIONS = [
    ("nomic", "I vote FOR on Proposal 61."),
    ("nomic", "I join as Moth."),
    ("nomic", "I forfeit."),
    ("nomic", "I stand for Oracle."),
    ("nomic", "I resign as Oracle."),
    ("nomic", "I withdraw Proposal 61."),
    ("nomic", "I vote Quill > Moth for Oracle."),
    ("nomic", "I give 3 gold to Moth."),
    ("nomic", "I judge 12 FALSE."),
    ("nomic", 'I call for judgment on "A lamp is a player."'),
    ("nomic", 'I propose "Lamp Tax": { Repeal rule 5-2. }'),
    ("nomic", "61 AGAINST"),
    ("nomic", "Stop the clock."),
    ("nomic", "Status"),
    ("dipnomicy", "A Par - Bur"),
    ("dipnomicy", "F Nth C A Lon - Nwy"),
    ("dipnomicy", "P3: FOR"),
    ("dipnomicy", "I agree to a draw."),
    ("dipnomicy", "Resolve turn 3"),
]
RULES = {rule.name: rule.outcome for rule in (*FOR_STATEMENTS, *FOR_TALK)}
RULES |= {"misspelt_place": "asked", "subject_only": "asked", "transaction": "asked"}


def characters(text):
    return re.findall(r"[^\W_]", text)


def mixed_letters(count):
    draw = random.Random(12)
    texts = [(kind, text) for kind, text, _ in LETTERS if "spoon-" not in text.lower()]
    yield from texts
    bodies = [text for _, text in texts if not text.startswith("Subject:")] + CHAT * 10
    for _ in range(count):
        pieces = draw.sample(bodies, draw.randint(2, 4))
        yield draw.choice(["nomic", "dipnomicy"]), draw.choice([" ", "\n", "\n\n"]).join(pieces)


@pytest.mark.parametrize("private", [False, True])
def test_every_own_sentence_has_exactly_one_outcome(private):
    for kind, text in mixed_letters(200):
        reading = read(text, kind, known={"private": private})
        body = [sentence for sentence in reading.sentences if sentence.line]
        own = " ".join(line.text for line in letter(text).lines if line.role == "own")
        # Each word is in one sentence, once, and in the order written.
        assert characters(" ".join(each.text for each in body)) == characters(own), text
        assert all(RULES[each.rule] == each.outcome for each in reading.sentences), text
        outcomes = {sentence.outcome for sentence in reading.sentences}
        assert bool(reading.noted) == ("noted" in outcomes), text
        assert "asked" not in outcomes or reading.unclear, text
        assert "acted" not in outcomes or reading.understood, text
        assert not reading.understood or outcomes & {"acted", "asked"}, text


@pytest.mark.parametrize(("kind", "action"), ACTIONS)
def test_chat_around_an_action_never_silences_it(kind, action):
    draw = random.Random(action)
    (meant,) = [item.action for item in read(action, kind).understood]
    spoken = action.startswith("I ")
    for _ in range(40):
        said = action
        if spoken and draw.random() < 0.4:
            said = f"{draw.choice(LEAD_INS)} {said}"
        if spoken and said.endswith(".") and draw.random() < 0.4:
            said = said[:-1] + draw.choice(TAILS)
        between = draw.choice(["\n", "\n\n", " "] if spoken else ["\n", "\n\n"])
        above, below = (draw.sample(CHAT, draw.randint(0, 3)) for _ in range(2))
        text = between.join([*above, said, *below])
        reading = read(text, kind)
        acted = [item.action for item in reading.understood]
        assert acted == [meant] or (reading.unclear and not acted), text


def test_chat_alone_gets_no_reply():
    assert [text for text in CHAT if outcome(read(text)) != "nothing"] == []


def test_every_suggestion_gives_its_best_reading():
    asked = [(kind, item) for kind, text, _ in LETTERS for item in read(text, kind).unclear]
    offers = [(kind, item) for kind, item in asked if item.suggestion or item.best]
    assert len(offers) > 30
    for kind, item in offers:
        assert tuple(each.action for each in read(item.suggestion, kind).understood) == item.best


def test_a_deed_keeps_its_place_among_the_actions():
    reading = read("I buy a Hat and give 3 coins to Cy. I object. I forfeit.")
    items = sorted([*reading.understood, *reading.noted], key=lambda item: item.offset)
    expected = ["I buy a Hat and", "give 3 coins to Cy.", "I object.", "I forfeit."]
    assert [item.text for item in items] == expected


def test_only_courtesies_and_headings_are_idle():
    request = "can the deadline be put off by a day"
    text = f"Hi all,\n\nTurn 3\nA Par H\nP3: FOR, and {request}\n\nCheers,\nMoth"
    sentences = read(text, "dipnomicy", known={"private": True}).sentences
    left = [each.text for each in sentences if each.outcome != "acted" and not each.idle]
    assert left == [request]


def test_the_manual_lists_the_rules_in_order_with_true_examples():
    page = (Path(__file__).parents[2] / "docs" / "reading.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| (acted|asked|noted|chat) \| (.*) \|$", page, re.M)
    listed = [name for name, _, _ in rows]
    assert listed == list(dict.fromkeys(rule.name for rule in (*FOR_STATEMENTS, *FOR_TALK)))
    examples = {name: cell[1:-1] for name, _, cell in rows if re.fullmatch("`[^`]*`", cell)}
    judged = {name: read(text).sentences[0].rule for name, text in examples.items()}
    assert judged == {name: name for name in examples}
