import pytest

from bot.config import ImapConfig
from bot.transport.credentials import read_secret
from bot.transport.errors import ServerError


def account(folder, **source):
    table = {"host": "127.0.0.1", "user": "bot", **source}
    return ImapConfig.model_validate(table, context={"folder": folder})


async def test_a_command_runs_beside_the_config_and_gives_its_first_line(tmp_path):
    (tmp_path / "my secret").write_bytes(b" two words \r\nnotes\n")
    assert await read_secret(account(tmp_path, password_command="cat 'my secret'")) == " two words "


async def test_no_shell_reads_the_command(tmp_path):
    assert await read_secret(account(tmp_path, token_command=["echo", "$HOME;*"])) == "$HOME;*"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"password_env": "NOT_SET_ANYWHERE"}, "NOT_SET_ANYWHERE, named by imap.password_env"),
        ({"password_env": "hunter2"}, "unset or empty"),
        ({"password_command": ["./hunter2"]}, "cannot be run"),
        ({"password_command": ["sh", "-c", "echo hunter2; echo hunter2 >&2; exit 3"]}, "status 3"),
        ({"password_command": ["true"]}, "printed nothing"),
        ({"password_command": ["printf", r"hunter2\377"]}, "UTF-8"),
        ({"token_command": ["sh", "-c", "sleep 100; true"], "timeout_seconds": 0.1}, "not finish"),
    ],
)
async def test_a_failure_names_its_cause_but_not_the_secret(tmp_path, capfd, source, cause):
    with pytest.raises(ServerError, match=cause) as failure:
        await read_secret(account(tmp_path, **source))
    assert "hunter2" not in str(failure.value) + capfd.readouterr().err
