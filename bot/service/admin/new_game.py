"""Creating a game."""

import secrets
from dataclasses import replace
from datetime import datetime

from bot.game.rulebook.rules import Rulebook
from bot.game.shared.enacting.enactment import first_ties, settings_as_stated
from bot.game.shared.enacting.working_rules import first_compilation
from bot.language.rulesets import read_ruleset
from bot.language.stances import read_stances
from bot.language.working.compiler import compile_rules
from bot.resources import RULESETS
from bot.service.kinds import kind_of
from bot.service.outgoing.referee_key import greet_referee
from bot.service.session import GameSession
from bot.service.unit_of_work import OpenGame, UnitOfWork

# Each is a ruleset that states its settings, and the kind of game that it is for.
PRESETS = {"classic": "dipnomicy"}


def create_game(
    work: UnitOfWork,
    name: str,
    at: datetime,
    rulebook: Rulebook | None = None,
    secret: str | None = None,
    preset: str | None = None,
) -> OpenGame:
    """With no `rulebook`, the starter rules. Imported ones stay prose.

    A `preset` gives its rules, or beside a `rulebook` only its settings.
    Give a `secret` only to make a run repeatable.
    """
    config = work.config.games[name]
    imported = rulebook is not None
    rulebook = rulebook or _shipped(preset or config.kind)
    secret = secret or secrets.token_hex(32)
    kind = kind_of(config.kind)
    first, *rest = kind.first_events(name, at, secret, rulebook)
    game = work.create(name, first, at)
    session = GameSession(work, game, at)
    if preset:
        law = replace(game.state.law, rulebook=_shipped(preset))
        stating = first_compilation(law, compile_rules, read_stances)
        session.record(settings_as_stated(game.state, stating, own_rules=not imported))
    if not imported:
        compiled = first_compilation(game.state.law, compile_rules, read_stances)
        rest = [compiled, *first_ties(game.state, compiled), *rest]
    session.record(rest)
    kind.invite_players(session.mailer, game.state)
    greet_referee(session.mailer)
    return game


def _shipped(name: str) -> Rulebook:
    return read_ruleset((RULESETS / f"{name}.txt").read_bytes())[0]
