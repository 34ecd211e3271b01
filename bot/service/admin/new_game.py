"""Creating a game."""

import secrets
from datetime import datetime

from bot.game.dipnomicy import rules as dipnomicy
from bot.game.nomic import rules as nomic
from bot.game.public import public_view
from bot.game.rulebook.rules import Rulebook
from bot.language.rulesets import read_ruleset
from bot.resources import RULESETS
from bot.service import credentials
from bot.service.maps import load_map
from bot.service.session import GameSession
from bot.service.unit_of_work import OpenGame, UnitOfWork


def create_game(
    work: UnitOfWork,
    name: str,
    at: datetime,
    rulebook: Rulebook | None = None,
    secret: str | None = None,
) -> OpenGame:
    """With no `rulebook`, the starter rules. Give a `secret` only to make a run repeatable."""
    config = work.config.games[name]
    rulebook = rulebook or read_ruleset((RULESETS / f"{config.kind}.txt").read_bytes())[0]
    secret = secret or secrets.token_hex(32)
    if config.kind == "nomic":
        first, *rest = nomic.found(name, at, secret, rulebook)
    else:
        first, *rest = dipnomicy.found(name, at, secret, rulebook, load_map("standard"))
    game = work.create(name, first, at)
    session = GameSession(work, game, at)
    session.record(rest)
    if config.kind == "dipnomicy":
        session.mailer.post("invitation", public_view(game.state))
    key = credentials.key_of(game.state, credentials.referee_of(config, game.state))
    session.mailer.tell_referee("key", key=key, renewed=False, referee=True)
    return game
