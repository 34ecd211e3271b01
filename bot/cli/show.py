"""spoonbot show."""

from typing import Annotated

import typer

from bot.cli.common import ConfigOption, GameOption, open_engine


def show(
    as_json: Annotated[bool, typer.Option("--json", help="For other programs.")] = False,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Show the public state of a game."""
    from bot.game.games import public_view

    with open_engine(config, game) as engine:
        state = engine.state(game)
    view = public_view(state)
    if as_json:
        import json

        from bot.reports.summary import summary

        print(json.dumps(summary(view), indent=2))
        return

    from rich.console import Console

    from bot.game.decision import settings_table
    from bot.reports.terminal import overview
    from bot.reports.wording import wording
    from bot.service.plugins import plugins_for

    settings = settings_table(state, plugins_for(state.kind))
    words = wording(engine.config.templates, state.first_year())
    Console().print(overview(words, view, settings))
