"""How far the mailbox has been read, and when the service last ran."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from bot.config import ImapConfig
from bot.store.tables import ledger, mailboxes


@dataclass(frozen=True, slots=True)
class Bookmark:
    uid_validity: int = 0
    last_uid: int = 0
    read_at: datetime | None = None
    alerted: bool = False


def mailbox_name(imap: ImapConfig) -> str:
    """A bookmark is good for one folder only: UIDs mean nothing in another."""
    return f"{imap.user} {imap.host} {imap.folder}"


def bookmark(connection: Connection, mailbox: str) -> Bookmark:
    query = select(*(mailboxes.c[field.name] for field in fields(Bookmark)))
    row = connection.execute(query.where(mailboxes.c.name == mailbox)).first()
    return Bookmark(*row) if row else Bookmark()


def save_bookmark(connection: Connection, mailbox: str, mark: Bookmark) -> None:
    change = update(mailboxes).where(mailboxes.c.name == mailbox)
    if not connection.execute(change, asdict(mark)).rowcount:
        connection.execute(insert(mailboxes), {"name": mailbox, **asdict(mark)})


def _withheld_prefix(mailbox: str) -> str:
    return f"{mailbox}\twithheld "  # No folder's name holds a tab.


def note_withheld(connection: Connection, mailbox: str, place: Bookmark) -> None:
    """A message that the server would not hand over keeps a bookmark of its own."""
    save_bookmark(connection, f"{_withheld_prefix(mailbox)}{place.last_uid}", place)


def forget_withheld(connection: Connection, mailbox: str, uid: int) -> None:
    name = f"{_withheld_prefix(mailbox)}{uid}"
    connection.execute(delete(mailboxes).where(mailboxes.c.name == name))


def withheld(connection: Connection, mailbox: str) -> list[Bookmark]:
    query = select(mailboxes.c.uid_validity, mailboxes.c.last_uid).where(
        mailboxes.c.name.startswith(_withheld_prefix(mailbox), autoescape=True)
    )
    return [Bookmark(*row) for row in connection.execute(query.order_by(mailboxes.c.last_uid))]


def last_tick(connection: Connection) -> datetime | None:
    at: datetime | None = connection.scalar(select(ledger.c.ticked_at))
    return at


def note_tick(connection: Connection, at: datetime) -> None:
    connection.execute(update(ledger), {"ticked_at": at})


def note_sending(connection: Connection, at: datetime) -> None:
    connection.execute(update(ledger), {"send_tried_at": at})
