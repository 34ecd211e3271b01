"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    ledger = op.create_table(
        "ledger",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("ticked_at", sa.DateTime),
        sa.Column("send_tried_at", sa.DateTime),
    )
    op.bulk_insert(ledger, [{"id": 1, "revision": 0}])
    op.create_table(
        "games",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("origin", sa.BigInteger, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("stuck_at", sa.DateTime),
    )
    op.create_table(
        "journal",
        sa.Column("game", sa.Text, sa.ForeignKey("games.name"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("letter", sa.Text),
        sa.Column("event", sa.Text, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
    )
    op.create_table(
        "snapshots",
        sa.Column("game", sa.Text, sa.ForeignKey("games.name"), primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("code", sa.Text, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
    )
    op.create_table(
        "inbox",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("arrived_at", sa.DateTime, nullable=False),
        sa.Column("trusted", sa.Boolean, nullable=False),
        sa.Column("by_hand", sa.Boolean, nullable=False),
        sa.Column("oversized", sa.Boolean, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("key", sa.Text),
        sa.Column("reference", sa.Text),
        sa.Column("sender", sa.Text),
        sa.Column("game", sa.Text),
        sa.Column("raw", sa.LargeBinary),
    )
    op.create_index("inbox_by_digest", "inbox", ["digest"], unique=True)
    op.create_index("inbox_by_status", "inbox", ["status", "arrived_at", "id"])
    op.create_index("inbox_by_key", "inbox", ["key"])
    op.create_index("inbox_by_reference", "inbox", ["reference"])
    op.create_index("inbox_by_sender", "inbox", ["sender", "arrived_at"])
    op.create_table(
        "outbox",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("priority", sa.Integer, nullable=False),
        sa.Column("purpose", sa.Text, nullable=False),
        sa.Column("game", sa.Text),
        sa.Column("message_id", sa.Text, nullable=False),
        sa.Column("recipient", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("queued_at", sa.DateTime, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("failing_since", sa.DateTime),
        sa.Column("not_before", sa.DateTime),
        sa.Column("sent_at", sa.DateTime),
        sa.Column("sent_number", sa.BigInteger),
        sa.Column("problem", sa.Text),
        sa.Column("raw", sa.LargeBinary, nullable=False),
    )
    op.create_index("outbox_by_status", "outbox", ["status", "priority", "id", "not_before"])
    op.create_index("outbox_by_sent_at", "outbox", ["sent_at", "sent_number"])
    op.create_index("outbox_by_recipient", "outbox", ["recipient", "sent_at"])
    op.create_index("outbox_by_purpose", "outbox", ["purpose", "queued_at"])
    op.create_table(
        "mailboxes",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("uid_validity", sa.BigInteger, nullable=False),
        sa.Column("last_uid", sa.BigInteger, nullable=False),
        sa.Column("read_at", sa.DateTime),
        sa.Column("alerted", sa.Boolean, nullable=False),
    )
