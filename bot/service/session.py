"""One letter's or one deadline's dealings with a game: its events, and the mail they call for."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from bot.game.board.map import Board
from bot.game.decision import Decision, Request
from bot.game.notes import Refusal
from bot.game.state import Event, Game
from bot.language.stances import read_stances
from bot.language.working.compiler import compile_rules
from bot.language.working.near_misses import rule_sentences, suggest
from bot.language.working.wishes import read_wish
from bot.service.allowance import Allowance
from bot.service.kinds import kind_of
from bot.service.maps import MapError, load_map, map_names
from bot.service.outgoing.mailer import Mailer
from bot.service.plugins import plugins_for
from bot.service.unit_of_work import OpenGame, UnitOfWork


class GameSession:
    def __init__(self, work: UnitOfWork, game: OpenGame, now: datetime) -> None:
        self.work, self.game, self.now = work, game, now
        self.mailer = Mailer(work, game, now)
        self._notifier = kind_of(game.config.kind).notifier(self.mailer)

    @property
    def state(self) -> Game:
        return self.game.state

    @cached_property
    def allowance(self) -> Allowance:
        """A letter has a session of its own."""
        return Allowance(self.state.law)

    def request(
        self, at: datetime, address: str | None = None, name: str = "", *, referee: bool = False
    ) -> Request:
        maps = _maps(self.work.config.maps) if referee else {}
        plugins = plugins_for(self.game.config.kind)
        past = self.game.past
        return Request(
            at,
            self.now,
            address,
            name,
            referee,
            past,
            maps,
            plugins,
            compiler=compile_rules,
            read_stances=read_stances,
            cut_sentences=rule_sentences,
            suggest=suggest,
            read_wish=read_wish,
        )

    def commit(self, decision: Decision[Any], letter: str | None = None) -> None:
        self.record(decision.events, decision.request, letter)

    def record(
        self, events: list[Event], request: Request | None = None, letter: str | None = None
    ) -> None:
        before, request = self.state, request or self.request(self.now)
        for event in events:
            self.game.record(event, request.at, letter)
        self._notifier.follow(before, events, request)

    def close(self) -> None:
        """Send what is gathered into one message, however many actions led to it."""
        self._notifier.finish()


def _maps(folder: Path | None) -> Mapping[str, Callable[[], Board]]:
    return {name: partial(_load, name, folder) for name in map_names(folder)}


def _load(name: str, folder: Path | None) -> Board:
    try:
        return load_map(name, folder)
    except MapError as error:
        raise Refusal("dipnomicy.broken_map", name=name, problems=list(error.problems)) from error
