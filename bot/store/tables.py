"""The tables as they are today. Change one, and add a migration beside migrations/versions/."""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)


class UtcDateTime(TypeDecorator[datetime]):
    """An instant, kept in UTC with no zone, since SQLite cannot keep one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def storable(text: str | None, longest: int = 500) -> str | None:
    """Text from a header, without what a database refuses: NUL, bad Unicode, too long an index."""
    if text is None:
        return None
    return text[:longest].encode(errors="replace").decode().replace("\0", "?")


metadata = MetaData()

# One row. Its revision goes up with each commit that changes a game.
ledger = Table(
    "ledger",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False),
    Column("ticked_at", UtcDateTime),
    Column("send_tried_at", UtcDateTime),
)

games = Table(
    "games",
    metadata,
    Column("name", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("length", Integer, nullable=False),
    # The ledger's revision when this journal was begun, and when it last changed.
    Column("origin", BigInteger, nullable=False),
    Column("revision", BigInteger, nullable=False),
    # A deadline that raised, and of which the referee has been told.
    Column("stuck_at", UtcDateTime),
)

journal = Table(
    "journal",
    metadata,
    Column("game", Text, ForeignKey("games.name"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("at", UtcDateTime, nullable=False),
    Column("letter", Text),
    Column("event", Text, nullable=False),
    Column("data", Text, nullable=False),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("game", Text, ForeignKey("games.name"), primary_key=True),
    Column("number", Integer, nullable=False),
    Column("code", Text, nullable=False),
    Column("data", Text, nullable=False),
)

inbox = Table(
    "inbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("arrived_at", UtcDateTime, nullable=False),
    Column("trusted", Boolean, nullable=False),
    Column("by_hand", Boolean, nullable=False),
    Column("oversized", Boolean, nullable=False),
    Column("status", Text, nullable=False),
    Column("reason", Text),
    Column("key", Text),
    Column("reference", Text),
    Column("sender", Text),
    Column("game", Text),
    # Null for mail of which only the fact that it was handled is kept.
    Column("raw", LargeBinary),
    Index("inbox_by_digest", "digest", unique=True),
    Index("inbox_by_status", "status", "arrived_at", "id"),
    Index("inbox_by_key", "key"),
    Index("inbox_by_reference", "reference"),
    Index("inbox_by_sender", "sender", "arrived_at"),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("status", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("purpose", Text, nullable=False),
    Column("game", Text),
    Column("message_id", Text, nullable=False),
    Column("recipient", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("queued_at", UtcDateTime, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("failing_since", UtcDateTime),
    Column("not_before", UtcDateTime),
    Column("sent_at", UtcDateTime),
    # Counts up with each send, so that a day's sends are a subtraction, not a scan.
    Column("sent_number", BigInteger),
    Column("problem", Text),
    # Emptied once sent.
    Column("raw", LargeBinary, nullable=False),
    Index("outbox_by_status", "status", "priority", "id", "not_before"),
    Index("outbox_by_sent_at", "sent_at", "sent_number"),
    Index("outbox_by_recipient", "recipient", "sent_at"),
    Index("outbox_by_purpose", "purpose", "queued_at"),
)

mailboxes = Table(
    "mailboxes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("uid_validity", BigInteger, nullable=False),
    Column("last_uid", BigInteger, nullable=False),
    Column("read_at", UtcDateTime),
    # Whether the referee has been told that it cannot be read.
    Column("alerted", Boolean, nullable=False),
)
