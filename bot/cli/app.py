"""The list of commands."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from bot.cli import adjudicate, demo, init, parse, publish, queues, records, running, show
from bot.cli.common import ConfigOption, GameOption, without_tracebacks

# In the order of --help.
COMMANDS: dict[str, Callable[..., None]] = {
    "demo": demo.demo,
    "init": init.init,
    "check": running.check,
    "run": running.run,
    "health": running.health,
    "deliver": running.deliver,
    "tick": running.tick,
    "show": show.show,
    "publish": publish.publish,
    "inbox": queues.inbox,
    "outbox": queues.outbox,
    "retry": queues.retry,
    "dismiss": queues.dismiss,
    "verify": records.verify,
    "export": records.export,
    "import": records.import_,
    "backup": records.backup,
    "parse": parse.parse,
    "adjudicate": adjudicate.adjudicate,
}

# Rich's help would double the start-up time, and its tracebacks can show secret moves.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"spoonbot {version('spoonbot')}")
        raise typer.Exit


@app.callback()
def spoonbot(
    config: ConfigOption = None,
    game: GameOption = None,
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """A referee for Nomic and Dipnomicy games played on a mailing list."""


for _name, _command in COMMANDS.items():
    _summary = (_command.__doc__ or "").partition("\n")[0]
    app.command(_name, short_help=_summary)(without_tracebacks(_command))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    app(prog_name="spoonbot")
