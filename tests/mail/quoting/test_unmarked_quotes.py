"""Quotes and signatures that carry no ">" or "-- "."""

import pytest

from bot.mail.reader import read_mail
from tests.mail.samples import mail, own

MINE, THEIRS = "I vote FOR proposal 1.", "I vote AGAINST proposal 2."


def page(html):
    return read_mail(mail(html, Content_Type="text/html"))


@pytest.mark.parametrize(
    "attribution",
    [
        "Il giorno mar 11 mar 2025 alle ore 09:10 Birch <birch@example.org> ha scritto:",
        "Il giorno martedì Birch ha scritto:",
        "In data martedì 11 marzo 2025 09:10:00 CET, Birch ha scritto:",
        "Birch ha scritto:",
        "Il martedì 11 marzo, Birch ha scritto:",
        "2025-03-11 9:10 GMT+01:00 Birch",
        "2025-03-11 9:10 GMT+01:00 Birch <birch@example.org>",
        "2025/3/11 Birch <birch@example.org>",
        "Pada tanggal Sel, 11 Mar 2025 pukul 09.10 Birch <birch@example.org> menulis:",
        "Pada 11 Mar 2025, pukul 09.10, Birch menulis:",
        "Vào Th 3, 11 thg 3, 2025 vào lúc 09:10 Birch <birch@example.org> đã viết:",
        "2025/03/11 9:10、Birch <birch@example.org>のメール:",
        "Birch <birch@example.org> 于2025年3月11日周二 09:10写道：",
        "בתאריך יום ג׳, 11 במרץ 2025 ב-9:10 מאת Birch <birch@example.org>:",
        "Ar Maw, 11 Maw 2025 am 09:10 Birch <birch@example.org> ysgrifennodd:",
        "Missatge de Birch <birch@example.org> del dia dt., 11 de març 2025 a les 9:10:",
        "Vào Th 3, 11 thg 3, 2025 vào lúc 09:10 Birch <\\nbirch@example.org> đã viết:",
    ],
)
def test_an_attribution_in_any_language_quotes_all_below_it(attribution):
    assert own(read_mail(mail(f"{MINE}\n\n{attribution}\n\nKites.\n\n{THEIRS}\n"))) == [MINE]


@pytest.mark.parametrize(
    "heading",
    [
        "Votes of Birch <birch@example.org> as of 2025-03-11 09:10:",
        "My votes, sent 2025-03-11 09:10 from fir@example.org:",
        "2025-03-11 09:10 UTC is the deadline",
        "2025-03-11 09:10 UTC",
        "2025-03-11 09:10 UTC Deadline",
        "Orders for 11 March 2025, 09:10:",
        "Act for Birch <birch@example.org>:",
        "2025-03-10 9:10 GMT+01:00 Birch\n2025-03-11 9:10 GMT+01:00 Cedar",
        "2025/3/10 Birch <birch@example.org>\n\n2025/3/11 Cedar <cedar@example.org>",
        "11 March 2025 09:10, France moves:",
    ],
)
def test_the_senders_own_dated_heading_quotes_nothing(heading):
    text = f"Hello.\n\n{heading}\n\n{MINE}\n"
    assert own(read_mail(mail(text))) == [line for line in text.splitlines() if line]


@pytest.mark.parametrize("name", ['name="messageReplySection"', 'id="OLK_SRC_BODY_SECTION"'])
def test_a_reply_section_is_quoted_unless_it_marks_its_own_quotes(name):
    assert own(page(f"<p>{MINE}</p><div {name}><p>{THEIRS}</p></div>")) == [MINE]
    assert own(page(f"<div {name}><blockquote>{THEIRS}</blockquote>{MINE}</div>")) == [MINE]


@pytest.mark.parametrize("dashes", ["", "-- <br>"])
@pytest.mark.parametrize("name", ['class="gmail_signature"', 'name="messageSignatureSection"'])
def test_a_signature_element_reads_as_a_plain_signature(name, dashes):
    letter = page(f"<div>{MINE}</div>{dashes}<div {name}>Moth<br>{THEIRS}</div><div>Bye.</div>")
    assert own(letter) == [MINE, "Bye."]
    assert [line.text for line in letter.lines if line.role == "tail"] == ["--", "Moth", THEIRS]


def test_a_table_row_with_an_empty_first_cell_is_the_senders():
    table = ["No. | Title     | Vote", "61  | Lamps and | FOR", "    | lanterns  |"]
    assert own(read_mail(mail("\n".join(table)))) == table
    wrapped = f"  | Their words, and then\nso|\n  | {THEIRS}"
    assert THEIRS not in " ".join(own(read_mail(mail(wrapped))))
