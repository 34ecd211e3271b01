import gzip
import mailbox

import pytest

from bot.mail.reader import read_mail
from bot.mail.sources import messages_in
from tests.mail.samples import mail, own

MESSAGES = [mail("One\n\nFrom here on\n"), mail("Two\n"), mail("Three\n")]


@pytest.fixture
def mbox(tmp_path):
    box = mailbox.mbox(tmp_path / "box")
    for raw in MESSAGES:
        box.add(raw)
    box.close()
    return tmp_path / "box"


def test_one_message_is_given_unchanged(tmp_path):
    (tmp_path / "a.eml").write_bytes(MESSAGES[0])
    assert list(messages_in(tmp_path / "a.eml")) == list(messages_in(MESSAGES[0])) == MESSAGES[:1]
    assert list(messages_in(b"From now on\nI vote FOR 61.")) == [b"From now on\nI vote FOR 61."]
    assert list(messages_in(b"\n")) == []


def test_an_mbox(mbox):
    assert list(messages_in(mbox)) == list(messages_in(mbox.read_bytes())) == MESSAGES
    mbox.with_suffix(".gz").write_bytes(gzip.compress(mbox.read_bytes()))
    assert list(messages_in(mbox.with_suffix(".gz"))) == MESSAGES


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b">From", b"From"),
        lambda data: data.decode().encode("utf-16"),
        lambda data: b"\xef\xbb\xbf" + data,
    ],
)
def test_an_mbox_saved_another_way(mbox, resave):
    texts = [own(read_mail(raw)) for raw in messages_in(resave(mbox.read_bytes()))]
    assert texts == [["One", "From here on"], ["Two"], ["Three"]]


def test_a_maildir_is_read_in_order_of_delivery(tmp_path):
    names = ["new/1772532900.M99P7.a", "cur/1772532900.M100P1.a:2,S", "new/1772532901.M1P1.a"]
    for name, raw in reversed([*zip(names, MESSAGES, strict=True), ("tmp/1.a", b"half")]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(raw)
    assert list(messages_in(tmp_path)) == MESSAGES


def test_a_folder_of_files(tmp_path):
    with pytest.raises(OSError, match=r"no \.eml files"):
        list(messages_in(tmp_path))
    for number, raw in zip([2, 9, 10], MESSAGES, strict=True):
        (tmp_path / f"{number}.eml").write_bytes(raw)
    assert list(messages_in(tmp_path)) == MESSAGES
