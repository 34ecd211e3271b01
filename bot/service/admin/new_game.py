"""Creating a game."""

import secrets
from datetime import datetime

from bot.game.rulebook.rules import Rulebook
from bot.game.shared.enactment import first_ties
from bot.game.shared.working_rules import first_compilation
from bot.language.rulesets import read_ruleset
from bot.language.stances import read_stances
from bot.language.working.compiler import compile_rules
from bot.resources import RULESETS
from bot.service.kinds import kind_of
from bot.service.outgoing.referee_key import greet_referee
from bot.service.session import GameSession
from bot.service.unit_of_work import OpenGame, UnitOfWork


def create_game(
    work: UnitOfWork,
    name: str,
    at: datetime,
    rulebook: Rulebook | None = None,
    secret: str | None = None,
) -> OpenGame:
    """With no `rulebook`, the starter rules. Imported ones stay prose.

    Give a `secret` only to make a run repeatable.
    """
    config = work.config.games[name]
    imported = rulebook is not None
    rulebook = rulebook or read_ruleset((RULESETS / f"{config.kind}.txt").read_bytes())[0]
    secret = secret or secrets.token_hex(32)
    kind = kind_of(config.kind)
    first, *rest = kind.first_events(name, at, secret, rulebook)
    game = work.create(name, first, at)
    session = GameSession(work, game, at)
    if not imported:
        compiled = first_compilation(game.state.law, compile_rules, read_stances)
        rest = [compiled, *first_ties(game.state, compiled), *rest]
    session.record(rest)
    kind.invite_players(session.mailer, game.state)
    greet_referee(session.mailer)
    return game
