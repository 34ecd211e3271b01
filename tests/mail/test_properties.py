import email
import email.policy
import html
import textwrap
from contextlib import suppress
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.game.notes import Refusal
from bot.mail.reader import read_headers, read_mail
from bot.mail.sender.proof import check_sender
from bot.mail.sources import messages_in
from bot.reports.wording import fence, wrap
from tests.mail.samples import BODIES, HERE, labelled_body, mail, own

SEEDS = [path.read_bytes() for path in sorted(HERE.glob("messages/*"))]
SEEDS += [mail(labelled_body(name)[0]) for name in BODIES]
SCRAPS = [
    b"\n",
    b"\n\n",
    b'"',
    b"<",
    b">",
    b"(",
    b"=?",
    b"--b\n",
    b"\0",
    b"\xff",
    b"{",
    b"&#",
    b":",
]


@st.composite
def damaged_mail(draw):
    raw = draw(st.sampled_from(SEEDS))
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(raw)))
        scrap = draw(st.sampled_from(SCRAPS) | st.binary(max_size=8))
        raw = raw[:start] + scrap + raw[start + draw(st.integers(0, 20)) :]
    return raw


@given(st.binary() | st.text().map(mail) | damaged_mail())
def test_no_bytes_crash_the_reader(raw):
    letter = read_headers(raw)
    with suppress(Refusal):
        letter = read_mail(raw)
    text = "".join([letter.subject, letter.author_name, *(line.text for line in letter.lines)])
    assert b"\0" not in text.encode()  # so that any database will store it
    assert check_sender(raw, letter, "mx.example.org", lambda name: None) == "none"
    assert sum(map(len, messages_in(raw))) <= 3 * len(raw)


@pytest.mark.parametrize(
    ("content_type", "text"),
    [
        ("text/html", "&#" + "9" * 5000),
        ("text/html", "<![lamp"),
    ],
    ids=["entity", "section"],
)
def test_what_makes_the_standard_library_raise_is_read_as_text(content_type, text):
    assert own(read_mail(mail(text, Content_Type=content_type))) == [text]


@pytest.mark.parametrize("name", BODIES)
def test_re_encoding_changes_no_line(name):
    text, _ = labelled_body(name)
    expected = read_mail(mail(text))
    for charset, encoding in [
        ("utf-8", "base64"),
        ("utf-8", "quoted-printable"),
        ("utf-7", "8bit"),
    ]:
        message = email.message_from_bytes(mail(""), EmailMessage, policy=email.policy.SMTP)
        message.set_content(text, charset=charset, cte=encoding)
        message.make_mixed()
        letter = read_mail(message.as_bytes())
        assert (letter.lines, letter.fingerprint) == (expected.lines, expected.fingerprint)
    page = f"<pre>{html.escape(text)}</pre>"
    assert own(read_mail(mail(page, Content_Type="text/html"))) == own(expected)


WORDS = st.sampled_from(
    [
        "I vote",
        "FOR",
        "61",
        "Zoë’s",
        "lamps,",
        "{",
        "}",
        "“a”",
        "–",
        "From",
        "wrote",
        "=",
        "&",
        "<b>",
    ]
)
PARAGRAPHS = st.lists(st.lists(WORDS, min_size=1, max_size=40).map(" ".join), min_size=1)


@given(PARAGRAPHS, st.integers(20, 78))
def test_wrapping_flowing_and_html_keep_the_senders_words(paragraphs, width):
    paragraphs = [f"So {each}." for each in paragraphs]
    wrapped = [textwrap.wrap(each, width) for each in paragraphs]
    flowed = "\n".join(" \n".join(lines) for lines in wrapped)
    page = "".join(f"<div>{html.escape(each)}</div>" for each in paragraphs)
    assert own(read_mail(mail(flowed, Content_Type="text/plain; format=flowed"))) == paragraphs
    assert own(read_mail(mail(page, Content_Type="text/html"))) == paragraphs
    hard = [line for lines in wrapped for line in lines]
    assert own(read_mail(mail("\n".join(hard)))) == hard


SMUGGLED = st.lists(
    st.sampled_from(
        ["I forfeit.", "FOR", "lamps", "confirm", "}", "{", "(so)", "[end of spoonbot's message]"]
    ),
    min_size=1,
    max_size=40,
).map(" ".join)


@given(SMUGGLED, st.sampled_from(["", "> "]), st.integers(50, 76))
def test_the_bots_mail_never_comes_back_as_own_however_it_is_wrapped(smuggled, mark, width):
    advice = "To take back what you sent, which you may do at any time, answer with: I withdraw 61."
    sent = [
        "[spoonbot] Proposals",
        wrap(advice),
        fence(smuggled),
        "",
        "[end of spoonbot's message]",
    ]
    lines = [mark + line for line in "\n".join(sent).split("\n")]
    returned = "\n".join(textwrap.fill(line, width) for line in lines)
    letter = read_mail(mail(f"Thanks.\n\n{returned}\n\nI vote FOR 61.\n"))
    assert own(letter) == ["Thanks.", "I vote FOR 61."]
