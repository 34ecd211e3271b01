"""What the corpus cannot show: stored text, limits, plug-ins, and properties of any text."""

import textwrap
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.game.actions import Custom
from bot.game.notes import Refusal
from bot.language import grammar_files
from bot.language.limits import MAX_ACTIONS, MAX_BRACE_DEPTH
from bot.language.parser.phrases import Phrase
from bot.language.reader import read_letter
from bot.mail.reader import read_mail
from bot.reports.wording import wording
from tests.language.notation import outcome, read, show
from tests.language.test_wordings import CHANGES, LETTERS
from tests.shared import shared

KEY = "spoon-abcd-efgh-jkmn-pqrs"


def test_the_real_revision():
    letter = read_mail(shared("real/amend-elections.txt").read_bytes())
    reading = read_letter(letter, "nomic")
    (revision,) = [item.action for item in reading.understood]
    removal, replacement = revision.draft.changes
    assert (revision.proposal, reading.unclear) == ("more elections", ())
    assert show(removal) == "RemovePart(3-3, Part(paragraph, -1, VACANCIES))"
    assert (replacement.kind, replacement.rule) == ("replace", "3-4")
    assert "[[" in replacement.text
    assert revision.draft.text.startswith("[[")
    assert revision.draft.text.endswith("}")


def test_rule_text_keeps_its_lines_comments_and_quotation_marks():
    text = "=== Wicks ===\nA “wick” [[ or\nstring ]] burns.\n\n  * slowly"
    (item,) = read(f"I propose: {{{{\nAmend rule 5-2 to read:\n{{\n{text}\n}}\n}}}}").understood
    assert item.action.draft.changes[0].text == text


@pytest.mark.parametrize(
    "ending",
    ["A Par - Bur", "P3: FOR", f"Key: {KEY}", "Cheers,\nMoth", "\n-- Moth", "I hope you like it."],
)
def test_an_anonymous_draft_ends_before_the_senders_own_business(ending):
    reading = read(f"A Mar H\nProposal: Units may\nsupport.\n{ending}", "dipnomicy")
    assert reading.understood[1].action.draft.text == "Units may\nsupport."


@pytest.mark.parametrize(
    "text",
    [
        "Subject: Proposal: Lamps {}\nRepeal rule 1.",
        "I join as Moth {}",
        "I vote FOR {}",
        "CFJ: {} x",
    ],
)
def test_a_key_is_never_repeated(text):
    assert "abcd" not in repr(read(text.format(KEY.upper()))).lower()


def test_lines_and_labels():
    reading = read("Game: Autumn War\n> Hello\nTurn 3 builds\nI vote FOR\nP3.", "dipnomicy")
    assert (reading.game, reading.turn, reading.phase) == ("Autumn War", 3, "adjustment")
    assert [(item.line, item.text) for item in reading.understood] == [(4, "I vote FOR P3.")]


@pytest.mark.parametrize("nature", ["automatic", "bounce", "digest", "notice", "spoonbot"])
def test_only_personal_mail_acts(nature):
    assert outcome(read("I forfeit.", nature=nature)) == "nothing"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("{" * (MAX_BRACE_DEPTH + 1), "reading.too_deep"),
        ("1-999999999 FOR", "reading.too_many"),
        ("I forfeit.\n" * (MAX_ACTIONS + 1), "reading.too_many"),
        ("I propose: {" + "Repeal rule 1.\n" * (MAX_ACTIONS + 1) + "}", "reading.too_many"),
    ],
    ids=["braces", "range", "actions", "changes"],
)
def test_limits(text, code):
    with pytest.raises(Refusal) as refusal:
        read(text)
    assert refusal.value.note.code == code


def test_a_very_long_lead_in_is_read():
    assert outcome(read("so " * 3000 + "here goes:\n\nI forfeit.")) == "Forfeit"


def test_up_to_the_limit_is_read():
    assert len(read(f"1-{MAX_ACTIONS} FOR").understood) == MAX_ACTIONS


@pytest.mark.parametrize(
    ("kind", "text"), [("dipnomicy", "A Par fortifies"), ("nomic", "Hello. A Par fortifies.")]
)
def test_a_plug_ins_phrase(kind, text):
    phrase = Phrase("fortify", 'start: "a" place "fortifies"\nplace: /\\w+/')
    (item,) = read(text, kind, [phrase]).understood
    assert item.action == Custom("fortify", "A Par fortifies", {"place": "Par"})


def test_a_cache_that_others_can_write_is_not_used(tmp_path, monkeypatch):
    (tmp_path / "spoonbot").mkdir()
    (tmp_path / "spoonbot").chmod(0o777)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "spoonbot" / "file"))
    (tmp_path / "spoonbot" / "file").touch()
    assert grammar_files.load('start: "a"').terminals
    assert [path.name for path in (tmp_path / "spoonbot").iterdir()] == ["file"]


def test_every_question_has_its_wording():
    asked = [item.why for kind, text, _ in LETTERS for item in read(text, kind).unclear]
    assert len(asked) > 30
    assert all(wording().say(why) for why in asked)


TEXTS = [text for _, text, _ in LETTERS] + [text for text, _ in CHANGES]
PIECES = sorted({word for text in TEXTS for word in text.split(" ")} | set("{}\n\"'_[]()>:²٣"))
SALAD = st.lists(st.sampled_from(PIECES) | st.sampled_from(TEXTS) | st.text(max_size=4), max_size=9)


@settings(max_examples=100)
@given(SALAD, st.sampled_from([" ", "\n", ""]), st.integers(0, 300))
def test_no_text_crashes_the_reader(pieces, between, length):
    text = between.join(pieces)
    for kind in ("nomic", "dipnomicy"):
        try:
            readings = [read(text, kind), read(text[:length], kind)]
        except Refusal as refusal:
            assert refusal.note.code in ("reading.too_many", "reading.too_deep")
        else:
            assert all(item.line <= text.count("\n") + 1 for item in readings[0].understood)


SENTENCES = [
    text
    for kind, text, expected in LETTERS
    if kind == "nomic" and text.startswith("I ") and text.endswith((".", "}"))
    if "?" not in expected and not set("\n>") & set(text) and "to strike" not in text
    if "Propose" not in expected or text.endswith("}")
]


def test_rewrapping_never_changes_the_actions():
    random = Random(1)
    for _ in range(150):
        text = " ".join(random.choices(SENTENCES, k=random.randint(1, 4)))
        width = random.randint(30, 100)
        wrapped = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
        assert outcome(read(wrapped)) == outcome(read(text)), wrapped


def test_a_number_wrapped_from_its_proposal_starts_no_list():
    text = "I vote FOR 60 and\n62 and 63. I replace proposal\n61 with this: {Repeal rule 1.}"
    assert "Revise(61," in outcome(read(text))


VOTES = [text for text in SENTENCES if text.startswith("I vote ") and text.count(".") == 1]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(VOTES), min_size=2, max_size=2), st.sampled_from(["{}.", "({})"]))
def test_the_numbers_of_a_list_are_no_proposals(votes, bullet):
    listed = "\n".join(f"{bullet.format(number)} {vote}" for number, vote in enumerate(votes, 1))
    expected = [item.action for item in read("\n\n".join(votes)).understood]
    assert [item.action for item in read(listed).understood] == expected


@pytest.mark.parametrize("frame", ["> {}", "| {}", "[[ {} ]]", "Quill wrote:\n{}"])
def test_other_peoples_words_never_act(frame):
    acting = [text for text in SENTENCES if read(frame.format(text)).understood]
    assert acting == []


def test_a_post_under_a_quote_with_no_marks_is_asked_about():
    body = 'On 11 Mar 2025 09:10, "Birch" <birch@example.org> wrote:\n\nNo kites.\n\nI vote FOR 2.'
    letter = read_mail(f"From: moth@example.org\nSubject: Re: votes\n\n{body}\n".encode())
    assert outcome(read_letter(letter, "nomic")) == "?quoted_action"


@pytest.mark.parametrize(
    "text", ['I join. My name is "".', 'I join, my name is "".', 'My name is " ". I join.']
)
def test_an_empty_name_beside_a_join_is_no_name(text):
    assert outcome(read(text)) == "Join"
