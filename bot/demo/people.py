"""Scripted people. Like real ones, they know only what is in their inbox."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formataddr, make_msgid


class OffScript(Exception):
    """Something did not happen as the script needs it to."""


def expect(condition: object, what: str) -> None:
    if not condition:
        raise OffScript(f"expected {what}")


class Mail:
    """A message as a mail client shows it."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self.message = message_from_bytes(raw, policy=policy.default)
        self.subject = self.header("Subject")
        self.id = self.header("Message-ID")
        self.answers = self.header("In-Reply-To")
        body = self.message.get_body(("plain",))
        self.text: str = body.get_content().replace("\r\n", "\n") if body else ""

    def header(self, name: str) -> str:
        return str(self.message.get(name, "")).strip()

    def find(self, pattern: str) -> str:
        """The pattern's first group. `^` and `$` match at every line."""
        found = re.search(pattern, self.text, re.MULTILINE)
        if not found:
            raise OffScript(f'expected {pattern} in "{self.subject}":\n\n{self.text}')
        return found[1]

    def troubles(self) -> list[str]:
        """The lines of a receipt that were not carried out."""
        return re.findall(r"(?m)^(?:REFUSED|UNCLEAR|HELD) \(.*", self.text)

    def quoted(self, answers: Mapping[str, str] | None = None) -> str:
        """With each of `answers` typed under the line that has its key."""
        waiting = dict(answers or {})
        lines = [f"On {self.header('Date')}, {self.header('From')} wrote:"]
        for line in self.text.splitlines():
            lines.append(f"> {line}".rstrip())
            if item := next((item for item in waiting if item in line), None):
                lines += ["", waiting.pop(item), ""]
        expect(not waiting, f'{", ".join(waiting)} in "{self.subject}"')
        return "\n".join(lines)


@dataclass
class ScriptedPerson:
    name: str
    inbox: list[Mail] = field(default_factory=list)

    @property
    def address(self) -> str:
        return f"{self.name.lower().replace(' ', '.')}@example.org"

    @property
    def key(self) -> str:
        return self.latest("Your key").find(r"Your key is:\s+(\S+)")

    def latest(self, subject: str) -> Mail:
        for mail in reversed(self.inbox):
            if subject in mail.subject and not mail.answers:
                return mail
        raise OffScript(f'expected {self.name} to have mail about "{subject}"')

    def write(self, to: str, subject: str, text: str) -> EmailMessage:
        message = EmailMessage(policy.SMTP)
        message["From"] = formataddr((self.name, self.address))
        message["To"] = to
        message["Subject"] = subject
        message["Message-ID"] = make_msgid(domain="example.org")
        message.set_content(text)
        return message

    def reply(
        self, mail: Mail, text: str = "", inline: Mapping[str, str] | None = None, to: str = ""
    ) -> EmailMessage:
        """`text` goes above the quoted message, and `inline` into it."""
        to = to or mail.header("Reply-To") or mail.header("From")
        subject = f"Re: {mail.subject.removeprefix('Re: ')}"
        message = self.write(to, subject, f"{text}\n\n{mail.quoted(inline)}".lstrip())
        message["In-Reply-To"] = mail.id
        message["References"] = f"{mail.header('References')} {mail.id}".lstrip()
        return message


def as_sent(message: EmailMessage, at: datetime) -> tuple[str, str, bytes]:
    """The envelope's sender and recipient, and the dated message."""
    message["Date"] = at
    sender, recipient = (message[name].addresses[0].addr_spec for name in ("From", "To"))
    return sender, recipient, bytes(message)
