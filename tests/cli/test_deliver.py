import pytest

from tests.bots import START, join


@pytest.mark.parametrize(
    "content",
    [b"I vote FOR 1.\n", b"Proposal: lamps\n", b"%PDF-1.7\n\xe2\xe3", b"\x89PNG\r\n\x1a\n"],
)
def test_a_file_that_is_not_mail_is_named_and_the_rest_is_delivered(lone_bot, tmp_path, content):
    (tmp_path / "notes").write_bytes(content)
    (tmp_path / "join.eml").write_bytes(b"\xef\xbb\xbf" + join("Moth"))
    files = tmp_path / "notes", tmp_path / "join.eml"
    result = lone_bot.command("deliver", *files, "--at", START.isoformat())
    assert (result.exit_code, "notes is not mail" in result.output) == (1, True)
    assert lone_bot.statuses() == ["accepted"]
