import email
import email.policy
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.mail.compose import Attachment, Outgoing, compose
from bot.mail.reader import read_mail

RECEIPT = Outgoing(
    sender="bot@example.org",
    sender_name="Spoonbot",
    to="moth@example.org",
    subject="Receipt",
    text="Your vote is counted.\n",
    message_id="<receipt@example.org>",
    date=datetime(2026, 3, 3, 10, 15, tzinfo=UTC),
)


def parsed(**changes):
    """As the standard library reads it, having checked what SMTP requires."""
    raw = compose(replace(RECEIPT, **changes))
    assert raw.isascii()
    assert all(len(line) <= 998 and len(line.splitlines()) <= 1 for line in raw.split(b"\r\n"))
    message = email.message_from_bytes(raw, policy=email.policy.default)
    assert not any(part.defects for part in message.walk())
    return message


def test_a_receipt_is_marked_as_automatic_and_as_ours():
    message = parsed()
    assert message["Auto-Submitted"] == "auto-generated"
    assert message["X-Auto-Response-Suppress"] == "OOF, AutoReply"
    assert message["Date"].datetime == RECEIPT.date
    assert message.get_content() == "Your vote is counted.\r\n"
    assert read_mail(compose(RECEIPT)).nature == "spoonbot"


def test_a_reply_keeps_its_thread_and_drops_bad_ids():
    older = tuple(f"<{number}@x>" for number in range(50))
    message = parsed(in_reply_to="last@x", references=(*older, "<a\r\nBcc: b@x>"))
    assert (message["Auto-Submitted"], message["In-Reply-To"]) == ("auto-replied", "<last@x>")
    assert message["References"].split() == [
        older[0],
        *older[-17:],
        "<last@x>",
        message["Message-ID"],
    ]


@given(st.text(max_size=120) | st.sampled_from(["a\r\nBcc: b@x", "=?utf-8?q?=0A?=", '"a" <b@x>,']))
def test_text_cannot_add_a_header_or_an_address(text):
    message = parsed(subject=text, sender_name=text)
    assert message.keys() == parsed().keys()
    assert [each.addr_spec for each in message["From"].addresses] == ["bot@example.org"]
    if text.isprintable():
        assert message["Subject"] == " ".join(text.split())


@pytest.mark.parametrize("address", ["a@x\r\nBcc: b@x", "a@x, b@x", "", "moth"])
def test_a_bad_address_is_an_error(address):
    with pytest.raises(ValueError, match="not a mail address"):
        compose(replace(RECEIPT, to=address))


@given(
    st.lists(st.text(st.characters(categories=["L", "P", "S", "Zs"])), min_size=1), st.booleans()
)
def test_any_text_comes_back(lines, long):
    text = "".join(line * (400 if long else 1) + "\n" for line in lines)
    assert parsed(text=text).get_content().replace("\r\n", "\n") == text


def test_the_shorter_encoding_is_chosen():
    assert parsed(text="Zoë votes for it.\n" * 9)["Content-Transfer-Encoding"] == "quoted-printable"
    assert parsed(text="лампа\n" * 9)["Content-Transfer-Encoding"] == "base64"


def test_html_with_a_picture_and_a_file():
    changes = {
        "html": '<img src="cid:map@example.org">',
        "attachments": (
            Attachment("map.png", "image/png", b"\x89PNG\n", "map@example.org"),
            Attachment('Zoë’s "rules".txt', "text/plain", b"1. Lamps"),
        ),
    }
    parts = list(parsed(**changes).walk())
    assert [part.get_content_subtype() for part in parts] == [
        *["mixed", "alternative", "plain", "related", "html", "png", "plain"]
    ]
    assert (parts[5]["Content-ID"], parts[5].get_content()) == ("<map@example.org>", b"\x89PNG\n")
    assert parts[6].get_filename() == 'Zoë’s "rules".txt'
    assert compose(replace(RECEIPT, **changes)) == compose(replace(RECEIPT, **changes))
