"""The portable game file: JSON, private or public. Every later release must read version 1."""

import hashlib
import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError, model_validator

from bot.game.actions import Kind
from bot.game.audit import PublicRecord
from bot.store.errors import StoreError
from bot.store.files import replacing
from bot.store.outbox import Purpose

FORMAT = "spoonbot game"
VERSION = 1


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")


class JournalLine(_Part):
    number: int
    at: AwareDatetime
    letter: str | None = None
    event: str
    data: dict[str, Any]


class Received(_Part):
    """An inbox row. Most keep only enough to be known if they arrive again."""

    digest: str
    arrived_at: AwareDatetime
    status: Literal["waiting", "set aside", "accepted", "held", "rejected", "discarded"]
    key: str | None = None
    trusted: bool = False
    by_hand: bool = False
    oversized: bool = False
    reason: str | None = None
    reference: str | None = None
    sender: str | None = None
    game: str | None = None
    raw: bytes | None = None

    @model_validator(mode="after")
    def _can_be_handled(self) -> Self:
        if self.raw is None and self.status in ("waiting", "set aside"):
            raise ValueError("an unhandled message needs its text")
        return self


class Unsent(_Part):
    purpose: Purpose
    game: str | None = None
    message_id: str
    recipient: str
    subject: str
    queued_at: AwareDatetime
    raw: bytes


class _Heading(_Part):
    format: str
    version: int
    public: bool
    name: str
    kind: Kind


class PrivateFile(_Heading):
    created_at: AwareDatetime
    checksum: str | None = None
    journal: list[JournalLine]
    received: list[Received]
    unsent: list[Unsent]


class PublicFile(_Heading):
    record: PublicRecord


def heading(name: str, kind: Kind, *, public: bool) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "public": public, "name": name, "kind": kind}


def checksum(journal: list[JournalLine]) -> str:
    """An editor or a JSON tool can change a game and leave it valid, as by sorting its keys."""
    digest = hashlib.sha256()
    for line in journal:
        digest.update(json.dumps([line.letter, line.event, line.data]).encode())
    return digest.hexdigest()


def write_game_file(file: PrivateFile | PublicFile, path: Path) -> None:
    if path.is_file() and path.stat().st_size and not _is_earlier_export(path, file):
        sort = "public" if file.public else "private"
        raise StoreError(
            f"{path} exists, and is not an earlier {sort} export of {file.name}. Give another name."
        )
    with replacing(path, 0o644 if file.public else 0o600) as draft:
        draft.write_text(file.model_dump_json(indent=1, warnings=False) + "\n", encoding="utf-8")


def read_game_file(path: Path) -> PrivateFile | PublicFile:
    content = _content(path)
    try:
        model = PublicFile if content.get("public") else PrivateFile
        return model.model_validate_json(json.dumps(content))
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"])) or "its text"
        raise StoreError(f"{path} is damaged at {place}. Export the game again.") from None


def _content(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise StoreError(f"Cannot read {path}: {error.strerror}.") from None
    if data.startswith(b"SQLite format 3"):
        raise StoreError(
            f"{path} is a database, not a game file. Name it as `database` in a config."
        )
    try:
        content = json.loads(data)
    except (ValueError, RecursionError):
        content = None
        if FORMAT.encode() in data[:200]:
            raise StoreError(f"{path} is cut short or damaged. Copy or export it again.") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise StoreError(f"{path} is not a game file. Make one with `spoonbot export`.")
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise StoreError(
            f"{path} has format {version}, which is newer than this spoonbot's {VERSION}. "
            "Nothing was changed. Upgrade spoonbot."
        )
    if version != VERSION:
        raise StoreError(f"{path} is damaged at version. Export the game again.")
    return content


def _is_earlier_export(path: Path, file: _Heading) -> bool:
    try:
        content = _content(path)
    except StoreError:
        return False
    return (content.get("name"), content.get("public")) == (file.name, file.public)
