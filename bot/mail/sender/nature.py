"""Whether a person wrote the message, and what a bounce says."""

import re

from bot.mail.fields import addresses, message_ids, parse_mailboxes
from bot.mail.letter import Nature
from bot.mail.mime import MimePart
from bot.mail.sender.origin import is_list_address

_DAEMON = re.compile(r"<?mailer-daemon\b|.*<mailer-daemon[@>]", re.IGNORECASE)
_FAILURE_SUBJECT = re.compile(
    r"undeliver|returned mail|failure notice|delivery (?:status|fail|has failed)|unzustellbar", re.I
)
_LIST_ROBOT = re.compile(
    r"[-+](?:bounces|request|owner|confirm|admin|help|noreply|subconfirm)(?:\+[^@]*)?@"
)
_NO_REPLY = re.compile(r"(?:no[-_.]?reply|do[-_.]?not[-_.]?reply)(?:\+[^@]*)?@")
_DIGEST_SUBJECT = re.compile(
    r"\bdigest, vol \d+, issue \d+|^digest for \S+@|^abridged summary of \S+@|\bdigest #\d+", re.I
)
_AWAY_SUBJECT = re.compile(
    r"(?:\[[^\]]*\] )*(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office"
    r"(?: auto ?reply| reply)|automatische antwort|abwesenheitsnotiz|réponse automatique"
    r"|respuesta automática|risposta automatica|automatisch antwoord|resposta automática"
    r"|automatiskt svar|autosvar) ?:",
    re.IGNORECASE,
)
# A person may write "Out of office:" too. A responder goes on with the subject that it answers.
_AWAY_ECHO = re.compile(r"(?i)(?:\[[^\]]*\] )*out of (?:the )?office ?: *(?:re ?:|\[)")
_AUTOMATIC_FIELDS = frozenset(["x-autoreply", "x-autorespond", "x-autoresponder", "x-vacation"])
_STATUS_FIELD = re.compile(
    r"(?im)^(final-recipient|original-recipient|action|status)[ \t]*:[ \t]*(?:\n[ \t]+)?(.*)|^$"
)
_RETURNED_ID = re.compile(r"(?im)^[> \t]{0,8}message-id:\s{0,20}(<[^<>\s]+>)")
_RETURNED_MAIL = re.compile(r"(?im)^(?:received|return-path|from|message-id|dkim-signature):")
_FAILED_LINE = re.compile(r"(?m)^[ \t]{0,8}<?([\w.+=\-]{1,64}@[\w.\-]{1,255})>?(?::|[ \t]*$)")
_ANY_ADDRESS = re.compile(r"(?<![\w.+=\-])[\w.+=\-]{1,64}@[\w.\-]{0,254}\w")
_DELAY = re.compile(r"(?i)\bdelay|\bwarning\b|will (?:be )?retr|not yet been delivered")


def nature_of(message: MimePart, subject: str, lists: tuple[str, ...]) -> Nature:
    sender = next(iter(addresses(message, "from")), "")
    if _is_bounce(message, sender, subject):
        return "bounce"
    if "x-spoonbot" in message.fields:
        return "spoonbot"
    precedence = message.get("precedence").lower()
    if lists or "x-mailman-version" in message.fields:
        robot = _is_list_robot(sender, lists)
        from_list = robot or sender in lists
        if from_list and _is_digest(message, subject):
            return "digest"
        if robot or message.get("x-list-administrivia").lower() == "yes":
            return "notice"
    submitted = message.get("auto-submitted").lower()
    automatic = (
        (submitted and not re.match(r"no\b", submitted))
        or precedence in ("auto_reply", "auto-reply")
        # Some lists mark every post as bulk.
        or (precedence in ("bulk", "junk") and not lists)
        or message.get("return-path") == "<>"
        or message.media_type == "multipart/report"
        or not _AUTOMATIC_FIELDS.isdisjoint(message.fields)
        or _AWAY_SUBJECT.match(subject)
        or _AWAY_ECHO.match(subject)
        or _NO_REPLY.match(sender)
    )
    return "automatic" if automatic else "personal"


def _is_list_robot(sender: str, lists: tuple[str, ...]) -> bool:
    """`game-owner@` is the list's own address, but `lamp-owner@` may be a player's."""
    stem = _LIST_ROBOT.sub("@", sender)
    return stem != sender and (not lists or is_list_address(stem, lists))


def _is_digest(message: MimePart, subject: str) -> bool:
    if _DIGEST_SUBJECT.search(subject) and not re.match(r"(?i)(?:\[[^\]]*\] )*re:", subject):
        return True
    return any(part.media_type == "multipart/digest" for part in message.walk())


def _is_bounce(message: MimePart, sender: str, subject: str) -> bool:
    if message.media_type == "multipart/report":
        return "delivery-status" in message.parameter("report-type").lower() or any(
            part.media_type.endswith("delivery-status") for part in message.children
        )
    if "x-failed-recipients" in message.fields or _DAEMON.match(message.get("from")):
        return True
    robot = sender.startswith("postmaster@") or message.get("return-path") == "<>"
    return robot and bool(_FAILURE_SUBJECT.match(subject))


def failed_recipients(bounce: MimePart) -> tuple[str, ...]:
    """Those for whom delivery has been given up. A warning of delay names nobody."""
    reports = [part for part in bounce.walk() if part.media_type.endswith("delivery-status")]
    if reports:
        failed = [address for report in reports for address in _reported_failures(report.text())]
        return tuple(dict.fromkeys(failed))
    if named := addresses(bounce, "x-failed-recipients"):
        return named
    text = next((part.text() for part in bounce.walk() if part.media_type == "text/plain"), "")
    explanation = _RETURNED_MAIL.split(text, maxsplit=1)[0]
    if _DELAY.search(bounce.get("subject")) or _DELAY.search(explanation):
        return ()
    # An address on a line of its own is the surer sign. Failing that, it is within a sentence.
    found = _FAILED_LINE.findall(explanation) or _ANY_ADDRESS.findall(explanation)
    parties = addresses(bounce, "from", "to")
    return tuple(each for each in dict.fromkeys(map(str.lower, found)) if each not in parties)


def _reported_failures(report: str) -> list[str]:
    failed: list[str] = []
    entry: dict[str, str] = {}
    for name, value in _STATUS_FIELD.findall(report + "\n\n"):
        if name:
            entry[name.lower()] = value.strip().lower()
            continue
        action = entry.get("action", "")
        if action.startswith("fail") or (not action and entry.get("status", "").startswith("5")):
            # The original is the address that we wrote to, before any forwarding.
            recipient = entry.get("original-recipient") or entry.get("final-recipient", "")
            failed += [box.address for box in parse_mailboxes(recipient.rpartition(";")[2])]
        entry = {}
    return failed


def returned_ids(bounce: MimePart) -> list[str]:
    """The Message-ID of the mail that came back, wherever the server put it."""
    found = message_ids(bounce.get("x-original-message-id"))
    for part in bounce.walk():
        if not part.media_type.startswith("multipart/"):
            found += _RETURNED_ID.findall(part.text())[:1]
    return [each for text in found for each in message_ids(text)]
