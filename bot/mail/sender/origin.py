"""Which list delivered a message, and who wrote it, when the list has put itself in From."""

import re

from bot.mail.fields import NamedAddress, addresses, mailboxes, read_subject
from bot.mail.mime import ATTACHED_MAIL, MimePart

_VIA = re.compile(r"(.*\S) \(?via \S.*", re.IGNORECASE)
_MAILTO = re.compile(r"mailto:\s*([^\s<>?,]+)", re.IGNORECASE)
_LIST_ID = re.compile(r"<([^<>\s]+)>")


def lists_of(message: MimePart) -> tuple[str, ...]:
    """The posting address, then the List-Id."""
    found: list[str] = []
    for value in message.every("list-post"):
        found += _MAILTO.findall(value) or [
            word.strip("<>") for word in value.split() if "@" in word
        ]
    if not found and "x-mailman-version" in message.fields:
        found += addresses(message, "x-beenthere")[:1]
    for value in message.every("list-id"):
        found += _LIST_ID.findall(value)[-1:] or value.split()[-1:]
    return tuple(dict.fromkeys(name.lower() for name in found if name.isprintable()))


def has_two_authors(message: MimePart) -> bool:
    senders = mailboxes(message, "from")
    run_together = not senders and message.get("from").count("@") > 1
    return len(message.every("from")) > 1 or len(senders) > 1 or run_together


def is_list_address(address: str, lists: tuple[str, ...]) -> bool:
    return address in lists or address.replace("@", ".") in lists


def author_of(message: MimePart, lists: tuple[str, ...]) -> NamedAddress | None:
    senders = mailboxes(message, "from")
    if len(senders) != 1 or len(message.fields["from"]) != 1:
        return None
    sender = senders[0]
    if not lists:
        return sender
    via = _VIA.fullmatch(sender.name)
    name = via[1].strip("'\"") if via else ""
    if is_list_address(sender.address, lists):
        return _munged_author(message, name or _name_within(sender.name, message, lists), lists)
    local, _, domain = sender.address.rpartition("@")
    if via and "=" in local and any(each.endswith(domain) for each in lists):
        return NamedAddress(
            name, "@".join(local.rsplit("=", 1))
        )  # Groups.io: a=example.org@groups.io
    return sender


def _name_within(shown: str, message: MimePart, lists: tuple[str, ...]) -> str:
    """The author's part of a name such as "Wren über Liste", whatever the list's language.

    It is how someone in Reply-To or Cc is called, at one end of `shown`, with a word for "via"
    and the list's name left over.
    """
    names = {
        name
        for box in mailboxes(message, "reply-to", "cc")
        if not is_list_address(box.address, lists)
        for local in [box.address.partition("@")[0]]
        for name in ([box.name.strip("'")] if box.name else [box.address, local, f"{local}---"])
    }
    words = [word.strip("'()").casefold() for word in shown.split()]
    spellings = {name: [word.strip("'()") for word in name.casefold().split()] for name in names}
    fitting = {name: own for name, own in spellings.items() if 0 < len(own) <= len(words) - 2}
    leading = [name for name, own in fitting.items() if words[: len(own)] == own]
    trailing = [name for name, own in fitting.items() if words[-len(own) :] == own]
    return max(sorted(leading or trailing), key=len, default="")


def _munged_author(message: MimePart, name: str, lists: tuple[str, ...]) -> NamedAddress | None:
    # Mailman passes these headers on from any sender; Google Groups and Sympa write their own.
    if "x-mailman-version" not in message.fields:
        for header in ("x-original-from", "x-original-sender"):
            originals = mailboxes(message, header)
            if len(originals) == 1 and not is_list_address(originals[0].address, lists):
                return NamedAddress(originals[0].name or name, originals[0].address)
    if not name:
        return None
    reply_to = mailboxes(message, "reply-to")
    others = [box for box in reply_to if not is_list_address(box.address, lists)]
    copied = [box for box in mailboxes(message, "cc") if not is_list_address(box.address, lists)]
    wanted = name.casefold()
    named = {box.address for box in others + copied if box.name.strip("'").casefold() == wanted}
    if not named:
        # The author goes into Cc only where replies go to the list.
        pool = others + copied if len(others) < len(reply_to) or not reply_to else others
        envelope = addresses(message, "x-mailfrom")[-1:]
        for box in pool:
            spelt = wanted.removesuffix("---") in (box.address, box.address.partition("@")[0])
            vouched = box.address in envelope
            alone = len(pool) == 1
            if (spelt and (vouched or alone or not envelope)) or (
                alone and (vouched or (pool == reply_to and not box.name))
            ):
                named.add(box.address)
    return NamedAddress(name, named.pop()) if len(named) == 1 else None


def wrapped_post(message: MimePart, lists: tuple[str, ...]) -> MimePart | None:
    """The original inside a list's DMARC wrapper. A post that forwards another is no wrapper."""
    if not lists or not any(is_list_address(each, lists) for each in addresses(message, "from")):
        return None
    parts = message.children if message.media_type == "multipart/mixed" else [message]
    enclosed = [part for part in parts if part.media_type != "text/plain"]
    if len(enclosed) != 1 or enclosed[0].media_type not in ATTACHED_MAIL:
        return None
    if enclosed[0].is_attachment or enclosed[0].filename or not enclosed[0].children:
        return None
    original = enclosed[0].children[0]
    outer, inner = read_subject(message), read_subject(original)
    if outer.text != inner.text or outer.forwarded != inner.forwarded:
        return None
    writers = addresses(original, "from")
    claimed = author_of(message, lists)
    possible = (claimed.address,) if claimed else addresses(message, "reply-to", "cc")
    return original if any(writer in possible for writer in writers) else None
