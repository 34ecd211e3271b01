"""The whole config, and its tables other than the mail servers."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, PrivateAttr, ValidationInfo, field_validator, model_validator

from bot.config.errors import ConfigError, did_you_mean
from bot.config.fields import (
    Address,
    AnyCase,
    Count,
    Host,
    Line,
    ListId,
    LocalPath,
    Table,
    Url,
    folder_of,
    with_home,
)
from bot.config.servers import ImapConfig, ListenerConfig, SmtpConfig

_DATABASE_URL = re.compile(
    r"(?P<sqlite>sqlite(?:\+pysqlite)?:///)(?P<file>[^?]+)(?P<query>\?.*)?"
    r"|postgres(?:ql)?(?P<driver>\+\w+)?://"
    r"(?P<server>(?:[^@]*@)?(?:\[[^\]]+\]|[^:/@?]*)(?::\d+)?(?:[/?].*)?)"
)


class ProofConfig(Table):
    authserv_id: Line | None = None
    dkim: bool = False
    strict: bool = False


class Limits(Table):
    message_bytes: Count = 25_000_000
    messages_per_sender_per_hour: Count = 5000
    replies_per_stranger_per_day: Count = 10
    replies_per_address_per_hour: Count = 200
    sends_per_minute: Count = 6000
    sends_per_day: Count = 100_000
    post_bytes: Annotated[int, Field(ge=2000, strict=True)] = 40_000


class GameConfig(Table):
    name: Line  # In the file, the NAME of [games.NAME].
    kind: Annotated[Literal["nomic", "dipnomicy"], AnyCase]
    list_address: Address
    list_id: ListId | None = None
    referee: Address
    referee_name: Line | None = None
    list_dkim_domain: Host | None = None
    list_envelope_sender: Address | None = None
    site_dir: LocalPath | None = None
    site_url: Url | None = None

    @property
    def expected_list_id(self) -> str:
        """`list_id`, or else the one that lists usually make from their address."""
        return self.list_id or self.list_address.replace("@", ".")


class Config(Table):
    address: Address
    name: Line = "spoonbot"
    database: Line = Field("sqlite:///spoonbot.db", repr=False)
    templates: LocalPath | None = None
    maps: LocalPath | None = None
    pictures: bool = True
    plus_addressing: bool = False
    imap: ImapConfig | None = None
    smtp: SmtpConfig | None = None
    listener: ListenerConfig | None = None
    proof: ProofConfig = ProofConfig()
    limits: Limits = Limits()
    games: dict[str, GameConfig]

    _folder: Path = PrivateAttr(default_factory=Path.cwd)

    @property
    def folder(self) -> Path:
        """What relative paths are relative to."""
        return self._folder

    @property
    def database_path(self) -> Path | None:
        """The SQLite file, or None for PostgreSQL."""
        file = self._database_parts["file"]
        return self._folder / with_home(file) if file else None

    @property
    def database_url(self) -> str:
        """`database` as SQLAlchemy needs it. It may hold a password: never show it."""
        parts = self._database_parts
        if parts["sqlite"]:
            path = str(self.database_path).replace("%", "%25").replace("?", "%3F")
            return f"sqlite:///{path}{parts['query'] or ''}"
        return f"postgresql{parts['driver'] or '+psycopg'}://{parts['server']}"

    @property
    def _database_parts(self) -> re.Match[str]:
        parts = _DATABASE_URL.fullmatch(self.database)
        assert parts
        return parts

    def game(self, name: str | None = None) -> GameConfig:
        """The game of that name, in any case; with no name, the only game."""
        names = ", ".join(self.games)
        if name is None:
            if len(self.games) > 1:
                raise ConfigError(f"There are several games. Pick one with --game: {names}.")
            return next(iter(self.games.values()))
        if name in self.games:
            return self.games[name]
        for game in self.games.values():
            if game.name.casefold() == name.strip().casefold():
                return game
        guess = did_you_mean(name, self.games)
        raise ConfigError(f'No game is called "{name}".{guess} The config has: {names}.')

    @field_validator("database")
    @classmethod
    def _is_a_database_url(cls, url: str) -> str:
        if ":" not in url and "=" not in url:
            url = f"sqlite:///{url}"
        parts = _DATABASE_URL.fullmatch(url)
        if not parts or parts["file"] == ":memory:":
            raise ValueError('must be "sqlite:///FILE" or "postgresql://USER@HOST/NAME"')
        with_home(parts["file"] or "")  # Refuses an unknown user.
        return url

    @field_validator("games", mode="before")
    @classmethod
    def _name_games_after_their_tables(cls, games: object) -> object:
        if not isinstance(games, dict):
            return games
        if not games:
            raise ValueError("is empty. Add a table [games.NAME]")
        if any(not isinstance(table, dict | GameConfig) for table in games.values()):
            raise ValueError("must hold one table for each game. Head it [games.NAME]")
        return {
            name: {"name": name, **table} if isinstance(table, dict) else table
            for name, table in games.items()
        }

    @model_validator(mode="after")
    def _games_are_sound(self, info: ValidationInfo) -> Self:
        self._folder = folder_of(info)
        seen: set[str] = set()
        for name, game in self.games.items():
            where = f"games.{name}"
            if game.name != name:
                raise ValueError(f"{where}.name differs from the name in its heading. Remove it")
            if name.casefold() in seen:
                raise ValueError(f"{where} differs from another game only in case. Rename one")
            seen.add(name.casefold())
            if len({self.address, game.list_address, game.referee}) < 3:
                raise ValueError(
                    f"address, {where}.list_address and {where}.referee must be three different "
                    "addresses: otherwise mail would loop, or secrets reach the list"
                )
            needs_header = game.list_envelope_sender or (
                game.list_dkim_domain and not self.proof.dkim
            )
            if needs_header and not self.proof.authserv_id:
                raise ValueError(
                    f"{where} asks for proof of the list's origin, which is read from your "
                    "mail server's Authentication-Results. Set proof.authserv_id"
                )
        return self
