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
    import json

    from bot.game.public import public_view
    from bot.reports.summary import summary

    with open_engine(config, game) as engine:
        view = public_view(engine.state(game))
    print(json.dumps(summary(view), indent=2))
