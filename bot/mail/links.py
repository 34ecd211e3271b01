"""What comes back of the bot's mailto: links.

Many clients ignore In-Reply-To in a link. So a private link ends its subject with the labels and
token of the bot's message, and a letter that has them is taken to answer that message.
"""

import re

from bot.mail.mime import MimePart

_TOKEN = r"sb-[0-9a-f]{8}-\d{1,9}-[0-9a-f]{20}"
_PROOF = re.compile(rf" ?\[?((?:M[0-9A-F]{{8}}\.)?(?:c7[a-z2-9]{{12}}\.)?{_TOKEN})\]?", re.I)
_ANY_TOKEN = re.compile(_TOKEN.encode(), re.I)
_DOMAIN = "@link.invalid>"
_LINE_BREAK = re.compile(rb"\r?\n[> ]*")
# A client's plain text gives a link's target after its words, and may break it anywhere.
# Votes go with their targets: a wrap could set one free of its quote marks.
_TARGET = re.compile(
    r"(?:\b(?:FOR|AGAINST|ABSTAIN)[\s>]{0,12})?"
    r"<(?:mailto:)?[^\s<>?]{3,320}\?subject=(?:%5B|\[)(?:[^\s<>]| ?\n(?:> ?){0,9}){1,6000}+>"
)


def without_proof(subject: str) -> tuple[str, list[str]]:
    """The subject, and as a message id each proof that was taken out of it."""
    if "sb-" not in subject.lower():
        return subject, []
    ids = [f"<link.{proof}{_DOMAIN}" for proof in _PROOF.findall(subject)]
    return _PROOF.sub("", subject), ids


def is_from_link(reference: str) -> bool:
    return reference.endswith(_DOMAIN)


def without_targets(text: str) -> str:
    """Plain text, without what a client has spelt out of the bot's links."""
    return _TARGET.sub("", text) if "?subject=" in text else text


def tokens_in_links(part: MimePart) -> tuple[str, ...]:
    """From every part, read or not: whoever gets the message can follow its links."""
    found = [token for child in part.children for token in tokens_in_links(child)]
    if part.media_type.startswith("text/") and b"subject" in part.content:
        found += map(bytes.decode, _ANY_TOKEN.findall(_LINE_BREAK.sub(b"", part.content)))
    return tuple(dict.fromkeys(found))
