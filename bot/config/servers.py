"""The [imap], [smtp] and [listener] tables."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, PrivateAttr, ValidationInfo, model_validator

from bot.config.fields import (
    AnyCase,
    Command,
    Host,
    Line,
    LocalPath,
    Port,
    Seconds,
    Table,
    Variable,
    folder_of,
    is_loopback,
)

_SECRET_SOURCES = ("password_env", "password_command", "token_env", "token_command")


class Account(Table):
    """A mail server, and how to log in to it. Secrets are fetched at each login."""

    table: ClassVar[str]
    usual_ports: ClassVar[dict[str, int]]

    host: Host
    port: Port = 0  # Unless given, the usual one for `security`.
    security: str
    ca_file: LocalPath | None = None
    user: Line | None = None
    password_env: Variable | None = None
    password_command: Command | None = None
    token_env: Variable | None = None
    token_command: Command | None = None
    timeout_seconds: Seconds = 60

    _command_folder: Path | None = PrivateAttr(None)

    @property
    def command_folder(self) -> Path | None:
        return self._command_folder

    @property
    def secret_source(self) -> str | None:
        """The key that says where the password or token comes from."""
        return next((key for key in _SECRET_SOURCES if getattr(self, key)), None)

    @property
    def uses_oauth(self) -> bool:
        return bool(self.token_env or self.token_command)

    @model_validator(mode="before")
    @classmethod
    def _fill_in_port_or_security(cls, table: object) -> object:
        if not isinstance(table, dict):
            return table
        implied = "tls" if table.get("port") == 465 else cls.model_fields["security"].default
        port = cls.usual_ports.get(str(table.get("security", implied)).strip().lower())
        return {"security": implied, **({"port": port} if port else {}), **table}

    @model_validator(mode="after")
    def _is_safe_and_complete(self, info: ValidationInfo) -> Self:
        if self.security == "plain" and not is_loopback(self.host):
            raise ValueError(
                'has security = "plain", which would expose the password and secret moves. '
                'It is allowed only on loopback (127.0.0.1): use "tls"'
            )
        sources = [key for key in _SECRET_SOURCES if getattr(self, key)]
        if len(sources) > 1:
            raise ValueError(f"has {' and '.join(sources)}. Keep one")
        if not sources and (self.user or self.table == "imap"):
            raise ValueError(f"needs a way to log in. Add one of {', '.join(_SECRET_SOURCES)}")
        if sources and not self.user:
            raise ValueError(f"has {sources[0]} but no user. Add the login name as user")
        if info.context:
            self._command_folder = folder_of(info)
        return self


class ImapConfig(Account):
    table = "imap"
    usual_ports: ClassVar[dict[str, int]] = {"tls": 993, "plain": 143}

    security: Annotated[Literal["tls", "plain"], AnyCase] = "tls"
    folder: Line = "INBOX"
    read_junk: bool = True
    junk_folder: Line | None = None  # Unless given, the one that the server marks as \Junk.
    idle: bool = True
    poll_seconds: Seconds | None = None

    @property
    def poll_interval(self) -> float:
        # Dovecot holds back IDLE notices for half a second, and on loopback asking is cheap.
        return self.poll_seconds or (0.2 if is_loopback(self.host) else 30)


class SmtpConfig(Account):
    table = "smtp"
    usual_ports: ClassVar[dict[str, int]] = {"tls": 465, "starttls": 587, "plain": 25}

    security: Annotated[Literal["tls", "starttls", "plain"], AnyCase] = "starttls"


class ListenerConfig(Table):
    protocol: Annotated[Literal["smtp", "lmtp"], AnyCase] = "smtp"
    host: Host = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535, strict=True)] = 8025  # 0: any free port
