import re

from hypothesis import given
from hypothesis import strategies as st

from bot.reports.prose import fenced, fenced_diff, marked_diff, prose, reflowed
from tests.reports.site.games import Page

PIECES = ["<b>", "&lt;", "{0}", "}", "[[", "]]", "rule 3", "\n", "\n\n", " ", "\r", "\1", "\x85"]
TEXTS = st.lists(st.sampled_from([*PIECES, "LAMPS", "lamp ", "x" * 50]), max_size=40).map("".join)


def test_wrapped_lines_are_joined_and_lists_are_kept():
    long = "A Player who lights a lamp before dusk, or after dawn, must then"
    assert reflowed(f"{long}\npay.\nShort\nlines") == f"{long} pay.\nShort\nlines"
    assert reflowed(f"{long}\n1. pay\n2. weep") == f"{long}\n1. pay\n2. weep"


def test_headings_and_comments_are_marked():
    html = prose("LAMPS\nSee rule 3, not rule 4. [[<why>]]", {"3": "rules/3.html"}, "../")
    assert html == ("<b>LAMPS</b>\nSee rule 3, not rule 4. <i>[[&lt;why&gt;]]</i>")


@given(TEXTS, TEXTS)
def test_every_line_of_fenced_text_is_behind_a_bar(old, new):
    for html in (fenced(new), fenced_diff(old, new, {})):
        assert all(line.startswith("| ") for line in html.splitlines())
        assert {tag for tag, _ in Page(html).tags} <= {"br", "del", "ins"}


@given(TEXTS, TEXTS)
def test_text_is_shown_whole_and_as_text(old, new):
    kept = re.sub(r"(?s)<del>.*?</del>", "", marked_diff(old, new))
    for html in (prose(new, {"3": "3.html"}, ""), kept):
        assert Page(html).text.replace(" ", "") == "".join(new.split())
