import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.reports.diffs import Span, plain_diff, word_diff


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("A lamp burns oil.", "A lamp\nburns  gas.", "A lamp burns [-oil-]{+gas+}."),
        ("A lamp burns.", "A red lamp burns.", "A {+red+} lamp burns."),
        ("A red lamp burns.", "A lamp burns.", "A [-red-] lamp burns."),
        ("See rule 3-4.", "See rule 3-5.", "See rule [-3-4-]{+3-5+}."),
        ("", "One.\n\nTwo.", "{+One.+}\n\n{+Two.+}"),
        ("One.", "", "[-One.-]"),
        ("", "", ""),
        ("One.", "One.\n\nTwo.", "One.\n\n{+Two.+}"),
        ("One.\n\nTwo.\n\nSix.", "One.\n\nSix.", "One.\n\n[-Two.-]\n\nSix."),
        ("One. Two.", "One.\n\nTwo.", "One. {+¶+}\n\nTwo."),
        ("One.\n\nTwo.", "One. Two.", "One. [-¶-] Two."),
        (
            "The wick is lit.",
            "The oil is in. The wick is lit.",
            "{+The oil is in.+} The wick is lit.",
        ),
        (
            "OIL\nUse:\n- a\n  jar;\n- tin.",
            "OIL\nUse:\n- a jar;\n- can.",
            "OIL\nUse:\n- a jar;\n- [-tin-]{+can+}.",
        ),
        (
            "Note: each holder of the lamp must trim the wick at dusk.",
            "Note: no moth of the night may eat the wool at all.",
            "Note: [-each holder of the lamp must trim the wick at dusk-]"
            "{+no moth of the night may eat the wool at all+}.",
        ),
        (
            "Red lamps are lit at the start of day one.",
            "Blue lamps are lit at the start of day two.",
            "[-Red-]{+Blue+} lamps are lit at the start of day [-one-]{+two+}.",
        ),
    ],
)
def test_plain_diff(old, new, marked):
    assert plain_diff(old, new, None) == marked


def test_spans_carry_their_spacing():
    assert word_diff("Burn oil now.", "Burn gas now.") == [
        Span("same", "Burn "),
        Span("removed", "oil"),
        Span("added", "gas"),
        Span("same", " now."),
    ]


def test_unchanged_stretches_are_elided_on_request():
    old = " ".join(f"w{n}" for n in range(60))
    new = old.replace("w20", "x").replace("w40", "y")
    assert plain_diff(old, new, context=2) == (
        "[...] w18 w19 [-w20-]{+x+} w21 w22 [...] w38 w39 [-w40-]{+y+} w41 w42 [...]"
    )


@pytest.mark.parametrize("repetitive", [False, True])
def test_small_changes_far_apart_in_a_long_text_stay_small(repetitive):
    words = [f"w{n % 7 if repetitive else n}" for n in range(20_000)]
    changed = [*words[:50], "first", *words[50:-60], "second", *words[-59:]]
    spans = word_diff(" ".join(words), " ".join(changed))
    assert [span.text.strip() for span in spans if span.kind != "same"] == [
        "first",
        words[-60],
        "second",
    ]


texts = st.lists(
    st.sampled_from(["a ", "b ", "oil ", "the ", "wax", ". ", ",", "- ", "2. ", "\n", "\n\n"]),
    max_size=40,
).map("".join)


def paragraphs(text):
    return [piece.split() for piece in text.split("\n\n") if piece.strip()]


@given(texts, texts, texts, texts)
def test_both_texts_can_be_read_back(before, old, new, after):
    old, new = before + old + after, before + new + after
    spans = word_diff(old, new)
    for text, hidden in ((old, "added"), (new, "removed")):
        assert paragraphs("".join(s.text for s in spans if s.kind != hidden)) == paragraphs(text)


@given(texts, st.integers(5, 60))
def test_rewrapping_is_no_change(text, width):
    wrapped = "\n\n".join(
        textwrap.fill(" ".join(words), width, break_long_words=False, break_on_hyphens=False)
        for words in paragraphs(text)
    )
    assert all(span.kind == "same" for span in word_diff(text, wrapped))


def test_a_small_change_to_a_long_text_is_marked_as_in_a_short_one():
    paragraphs = [f"Lamp {n} burns oil from dusk until dawn." for n in range(400)]
    old = "\n\n".join(paragraphs)
    new = old.replace("Lamp 200 burns oil", "Lamp 200 burns gas")
    assert plain_diff(old, new, 2) == "[...] 200 burns [-oil-]{+gas+} from dusk [...]"
    assert plain_diff(old, new, None) == old.replace("200 burns oil", "200 burns [-oil-]{+gas+}")
