"""Fetching a password or token. It is done at each login, since tokens expire."""

import asyncio
import contextlib
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE
from pathlib import Path

from bot.config import Account
from bot.transport.errors import ServerError, Trouble


async def read_secret(account: Account) -> str:
    key = f"{account.table}.{account.secret_source}"
    if command := account.password_command or account.token_command:
        secret = await _first_line(command, key, account)
    else:
        variable = account.password_env or account.token_env or ""
        secret = os.environ.get(variable, "").rstrip("\r\n")
        if not secret:
            # Anything unlike a variable's usual name may be the password itself, misplaced.
            name = f" {variable}" if variable.isupper() else ""
            raise _failure(f"the environment variable{name}, named by {key}, is unset or empty")
    if any(c in "\0\r\n" or "\ud800" <= c <= "\udfff" for c in secret):
        raise _failure(f"the secret from {key} is not one line of UTF-8 text")
    return secret


async def _first_line(command: tuple[str, ...], key: str, account: Account) -> str:
    words = [str(Path.home() / word[2:]) if word.startswith("~/") else word for word in command]
    try:
        # Its stderr could hold the secret, so that stays out of our logs.
        process = await asyncio.create_subprocess_exec(
            *words,
            cwd=account.command_folder,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        raise _failure(f"{key} cannot be run: {error.strerror}") from None
    try:
        async with asyncio.timeout(account.timeout_seconds):
            output, _ = await process.communicate()
    except (TimeoutError, asyncio.CancelledError) as error:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), 1)
        if isinstance(error, TimeoutError):
            raise _failure(f"{key} did not finish in {account.timeout_seconds:g} s") from None
        raise
    if process.returncode:
        raise _failure(f"{key} failed with exit status {process.returncode}")
    secret = output.split(b"\n")[0].rstrip(b"\r").decode(errors="surrogateescape")
    if not secret:
        raise _failure(f"{key} printed nothing on its first line")
    return secret


def _failure(message: str) -> ServerError:
    return ServerError(Trouble.SECRET, message)
