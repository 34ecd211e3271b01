"""The habits of real providers and lists, each written once, for any test that moves mail.

They follow the providers' documentation and public bug reports. A test's own mail system calls a
profile at each step of a message's way:

    with dovecot(DOVECOT_CONFIG) as imap, smtp_sink() as sink:
        profile.prepare(imap, user, sink)        # once the game exists
        raw = profile.as_sent(raw)               # for all that the bot hands to the sink
        profile.copies(the_list, raw, members)   # for each post: who gets what
        profile.deliver(imap, user, raw, at)     # for all that reaches the bot

What a profile does to a message depends on that message alone, so a run can be repeated.
`combined` makes one profile of several.
"""

import hashlib
from email import message_from_bytes, policy
from email.utils import getaddresses
from typing import ClassVar

from tests.servers.sink import USER

JUNK = "Courrier ind&AOk-sirable"  # as IMAP spells it
DOVECOT_CONFIG = """
imap_fetch_failure = no-after
namespace inbox {
  inbox = yes
  mailbox "Courrier indésirable" {
    special_use = \\Junk
  }
}
"""
_UNCHANGED = policy.compat32.clone(linesep="\r\n", max_line_length=None)


def _parsed(raw):
    return message_from_bytes(raw, policy=_UNCHANGED)


def _addresses(raw, *headers):
    message = _parsed(raw)
    values = [str(value) for header in headers for value in message.get_all(header, [])]
    return [address.lower() for _, address in getaddresses(values)]


def _with_header(raw, name, value):
    message = _parsed(raw)
    del message[name]
    message[name] = value
    return message.as_bytes()


class Profile:
    """A provider and a list with no habits."""

    proof: ClassVar[dict] = {}  # the [proof] table that suits it
    mailman: ClassVar[dict] = {}  # the same habit, as settings for tests.servers.mailman
    copies_bot = False  # Whether players Cc the bot on their posts, which the habit needs.
    holds_mail = False  # Whether honest mail may need a `confirm`.

    def prepare(self, imap, user, sink):
        """Set up the servers."""

    def as_sent(self, raw):
        """The bot's message as it leaves its provider."""
        return raw

    def copies(self, the_list, raw, members):
        """A post as each member gets it, by address."""
        return dict.fromkeys(members, the_list.distributed(raw))

    def deliver(self, imap, user, raw, arrived, folder="INBOX"):
        imap.append(raw, user=user, arrived=arrived, folder=folder)


class ReplacesMessageId(Profile):
    """Outlook.com and Amazon SES."""

    def as_sent(self, raw):
        theirs = f"<{hashlib.sha256(raw).hexdigest()[:32]}@provider.example.org>"
        return _with_header(super().as_sent(raw), "Message-ID", theirs)


class WithholdsListCopy(Profile):
    """Mailman 2, Mailman 3 with receive_list_copy off, and Microsoft 365 groups."""

    mailman: ClassVar[dict] = {"receive_list_copy": False}
    copies_bot = holds_mail = True

    def copies(self, the_list, raw, members):
        addressed = _addresses(raw, "To", "Cc")
        return super().copies(the_list, raw, [each for each in members if each not in addressed])


class AddsItselfToReplyTo(Profile):
    """Mailman's "Reply goes to list"."""

    mailman: ClassVar[dict] = {"reply_goes_to_list": True}

    def copies(self, the_list, raw, members):
        reply_to = ", ".join(dict.fromkeys([*_addresses(raw, "Reply-To"), the_list.address]))
        return super().copies(the_list, _with_header(raw, "Reply-To", reply_to), members)


class MungesFromInGerman(Profile):
    """Mailman's DMARC mitigation, on a list whose language is not English."""

    mailman: ClassVar[dict] = {"munge": True, "language": "de"}

    def copies(self, the_list, raw, members):
        message = message_from_bytes(raw, policy=policy.SMTP.clone(refold_source="none"))
        author = message["From"].addresses[0]
        shown = f"{author.display_name or author.username + '---'} über {the_list.name}"
        message.replace_header("From", f"{shown} <{the_list.address}>")
        copied = ", ".join([str(author), *_addresses(raw, "Cc")])
        del message["Cc"]
        message["Cc"] = copied
        return super().copies(the_list, message.as_bytes(), members)


class DropsAutomaticPosts(Profile):
    """Sympa, which takes them for the start of a loop."""

    def copies(self, the_list, raw, members):
        automatic = _parsed(raw).get("Auto-Submitted", "no").lower() != "no"
        return {} if automatic else super().copies(the_list, raw, members)


class FilesAsJunk(Profile):
    """Outlook, whose filter cannot be turned off. The folder appears with its first message."""

    holds_mail = True

    def is_junk(self, raw):
        """About half of the senders, always the same ones."""
        return hashlib.sha256("".join(_addresses(raw, "From")).encode()).digest()[0] % 2 == 0

    def deliver(self, imap, user, raw, arrived, folder="INBOX"):
        if self.is_junk(raw):
            folder = f'"{JUNK}"'
            with imap.client(user) as client:
                client.create(folder)
        super().deliver(imap, user, raw, arrived, folder)


class SplitsAuthenticationResults(Profile):
    """Fastmail and iCloud: a header for each method, from a server whose name varies."""

    proof: ClassVar[dict] = {"authserv_id": "*.mx.example.org"}

    def deliver(self, imap, user, raw, arrived, folder="INBOX"):
        domain = "".join(_addresses(raw, "From")[:1]).rpartition("@")[2]
        server = f"in{hashlib.sha256(raw).digest()[0] % 8}.mx.example.org"
        results = ("bimi=none", "arc=none", f"dkim=none; dmarc=pass header.from={domain}; spf=none")
        block = "".join(f"Authentication-Results: {server};\r\n {each}\r\n" for each in results)
        stamped = f"{block}Received: from outside by {server}\r\n".encode() + raw
        super().deliver(imap, user, stamped, arrived, folder)


class RefusesOverQuota(Profile):
    """The account is blocked for a while, and then one recipient is put off."""

    def prepare(self, imap, user, sink):
        super().prepare(imap, user, sink)
        sink.refuse(
            "DATA", "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException", times=2
        )
        sink.refuse("RCPT", "554 5.7.1 Relay access denied", times=1)
        limited = "450 4.7.1 <moth@example.org>: Recipient address rejected: Rate limit exceeded"
        sink.refuse("RCPT", limited, to="moth@example.org", times=1)


class WithholdsOneMessage(Profile):
    """Gmail and Yahoo, which can answer NO for one message for ever."""

    def prepare(self, imap, user, sink):
        super().prepare(imap, user, sink)
        imap.withhold(f"From: cress@example.org\r\nTo: {USER}\r\n\r\nHello.\r\n".encode(), user)


PROFILES = {
    "replaced Message-ID": ReplacesMessageId(),
    "no list copy": WithholdsListCopy(),
    "list in Reply-To": AddsItselfToReplyTo(),
    "German munging": MungesFromInGerman(),
    "no automatic posts": DropsAutomaticPosts(),
    "junk folder": FilesAsJunk(),
    "split results": SplitsAuthenticationResults(),
    "quota": RefusesOverQuota(),
    "withheld message": WithholdsOneMessage(),
}


def combined(*profiles):
    settings = {key: value for each in profiles for key, value in each.mailman.items()}
    return type("Combined", tuple(map(type, profiles)), {"mailman": settings})()
