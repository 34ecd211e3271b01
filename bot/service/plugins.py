"""The plug-ins that are installed."""

from functools import cache

from bot.config import ConfigError
from bot.game.actions import Kind
from bot.game.extension import Plugin

GROUP = "spoonbot.plugins"


@cache
def plugins_for(kind: Kind) -> tuple[Plugin, ...]:
    """A broken one is an error: going on without it would misread its players' mail."""
    from importlib.metadata import entry_points

    found = []
    for entry in sorted(entry_points(group=GROUP), key=lambda each: each.name):
        try:
            plugin = entry.load()
        except Exception as error:
            raise ConfigError(
                f"The plug-in {entry.name} does not load ({error}). Mend or uninstall it."
            ) from error
        if not isinstance(plugin, Plugin):
            raise ConfigError(
                f"The plug-in {entry.name} is not a bot.plugin.Plugin. Mend or uninstall it."
            )
        if kind in plugin.kinds:
            found.append(plugin)
    return tuple(found)
