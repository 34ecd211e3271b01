"""spoonbot demo."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import Failure, Misuse


def demo(
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="Where to leave the mail and the sites.")
    ] = Path("demo-output"),
) -> None:
    """Watch scripted players play both games by real mail, on loopback. Needs no set-up."""
    if out.exists() and not out.is_dir():
        raise Misuse(f"{out} is a file. Give --out a folder.")

    import asyncio

    from bot.demo.both_games import perform
    from bot.demo.folder import FolderConflict
    from bot.demo.people import OffScript

    try:
        asyncio.run(perform(out))
    except FolderConflict as problem:
        raise Failure(str(problem)) from None
    except OffScript as problem:
        raise Failure(f"The demo went wrong, and the mail so far is in {out}: {problem}") from None
