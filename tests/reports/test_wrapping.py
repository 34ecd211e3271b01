from bot.reports.wording import fence

WIDE = """\
When a lamp would be left with more than one wick in it, every wick that was put
in last goes out, and the others burn on as if nothing at all had happened to
them.
1. A list keeps its lines.
2. So does this."""


def test_text_that_was_wrapped_too_wide_is_reflowed_without_stray_words():
    assert fence(WIDE).splitlines() == [
        "| When a lamp would be left with more than one wick in it, every wick",
        "| that was put in last goes out, and the others burn on as if nothing at",
        "| all had happened to them.",
        "| 1. A list keeps its lines.",
        "| 2. So does this.",
    ]


def test_text_that_fits_keeps_its_line_breaks():
    assert fence("one line\nand another") == "| one line\n| and another"
