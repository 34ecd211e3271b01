"""Proof of who sent a message: the receiving server's verdict, or the author's DKIM signature."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from bot.game.notes import Refusal
from bot.mail.fields import addresses
from bot.mail.letter import Letter
from bot.mail.mime import MimePart, parse_headers
from bot.mail.sender.results import SenderCheck, authserv_id_of, trusted_results

Verdict = Literal["pass", "fail", "none"]
KeyLookup = Callable[[bytes], bytes | None]

MAX_SIGNATURES = 8
DNS_TIMEOUT = 5

# A signature covers the last of two such headers, and the reader takes the first.
_ONLY_ONCE = (
    "from",
    "subject",
    "to",
    "cc",
    "date",
    "message-id",
    "in-reply-to",
    "references",
    "content-type",
    "content-transfer-encoding",
)


def check_sender(
    raw: bytes, letter: Letter, authserv_id: str | None, dkim_lookup: KeyLookup | None
) -> Verdict:
    """Whether the author's domain vouches for the message. "none" means that nothing is known."""
    if not letter.author or not (authserv_id or dkim_lookup):
        return "none"
    message = _headers(raw)
    senders = addresses(message, "from")
    if len(senders) != 1:
        return "none"
    domain = senders[0].rpartition("@")[2]
    checks = trusted_results(message, authserv_id)
    verdict = _list_verdict(checks, domain, letter) if letter.lists else _verdict(checks, domain)
    if senders[0] != letter.author:
        # The list put itself in From, so a pass speaks only for the list.
        return "fail" if verdict == "fail" else "none"
    if verdict != "pass" and dkim_lookup and _signed(raw, message, domain, letter, dkim_lookup):
        return "pass"
    return verdict


def check_list_origin(
    raw: bytes, authserv_id: str | None, dkim_domain: str | None, envelope_sender: str | None
) -> bool:
    """Whether the trusted header shows either mark of the list. True if neither is asked for."""
    if not dkim_domain and not envelope_sender:
        return True
    for check in trusted_results(_headers(raw), authserv_id):
        if check.result != "pass":
            continue
        if check.method == "dkim" and dkim_domain and check.domain == dkim_domain.lower():
            return True
        if check.method == "spf" and envelope_sender and _same_envelope(check, envelope_sender):
            return True
    return False


def provider_results(raw: bytes, authserv_id: str | None) -> tuple[str | None, list[SenderCheck]]:
    """The authserv-id that suits the topmost header, and the results that `authserv_id` trusts."""
    message = _headers(raw)
    return authserv_id_of(message), trusted_results(message, authserv_id)


def dns_lookup(name: bytes) -> bytes | None:
    """The DKIM key published at a name, or None. It blocks for up to DNS_TIMEOUT seconds."""
    import dkim
    import dns.exception

    try:
        key: bytes | None = dkim.get_txt(name, timeout=DNS_TIMEOUT)
    except (dkim.DKIMException, dns.exception.DNSException, OSError):
        return None
    return key


def _headers(raw: bytes) -> MimePart:
    try:
        return parse_headers(raw)
    except Refusal:
        return MimePart({})


def _same_envelope(check: SenderCheck, expected: str) -> bool:
    expected = expected.lower().lstrip("@")
    if "@" not in expected or "@" not in check.identity:
        return check.domain == expected.rpartition("@")[2]
    # Lists put the recipient after a plus, to match bounces to subscribers.
    return expected in (check.identity, re.sub(r"\+[^@]*@", "@", check.identity))


def _aligned(signer: str, domain: str) -> bool:
    """A domain speaks for itself and its subdomains. Wider alignment is for DMARC to find."""
    return "." in signer and f".{domain}".endswith(f".{signer}")


def _is_the_lists(signer: str, letter: Letter) -> bool:
    """A list signs whatever it is sent, even in the name of someone at its own domain."""
    return any(name.endswith(f"@{signer}") for name in letter.lists)


def _verdict(checks: list[SenderCheck], domain: str) -> Verdict:
    dmarc = {
        each.result for each in checks if each.method == "dmarc" and each.domain in ("", domain)
    }
    if "fail" in dmarc:
        return "fail"
    results = {each.result for each in checks if _aligned(each.domain, domain)}
    return "pass" if "pass" in results else "fail" if "fail" in results else "none"


def _list_verdict(checks: list[SenderCheck], domain: str, letter: Letter) -> Verdict:
    """A footer breaks the author's signature, so DMARC fails for honest posts too.

    That failure is excused where the same header shows that the list really sent this copy.
    """
    passed = [each for each in checks if each.result == "pass" and each.domain]
    for check in passed:
        by_author = _aligned(check.domain, domain) and not _is_the_lists(check.domain, letter)
        if by_author and check.method != "spf":
            return "pass"
    for check in passed:
        site = "." + ".".join(check.domain.split(".")[-2:])
        if all(name.replace("@", ".").endswith(site) for name in letter.lists):
            return "none"
    dmarc = [each for each in checks if each.method == "dmarc"]
    return "fail" if _verdict(dmarc, domain) == "fail" else "none"


def _signed(raw: bytes, message: MimePart, domain: str, letter: Letter, lookup: KeyLookup) -> bool:
    if "dkim-signature" not in message.fields:
        return False
    if any(len(message.fields.get(name, ())) > 1 for name in _ONLY_ONCE):
        return False
    import dkim

    def key(name: bytes, timeout: float = 0) -> bytes | None:
        return lookup(name)

    needed = {b"from", b"subject"} if "subject" in message.fields else {b"from"}
    try:
        verifier = dkim.DKIM(raw)
    except (dkim.DKIMException, IndexError):
        return False
    # The signatures are read as dkimpy reads them, so that we judge the one that it verifies.
    signatures = [value for name, value in verifier.headers if name.lower() == b"dkim-signature"]
    for index, signature in enumerate(signatures[:MAX_SIGNATURES]):
        with suppress(Exception):  # dkimpy lets many kinds escape on a malformed signature or key
            tags = dkim.util.parse_tag_value(signature)
            signer = tags[b"d"].decode().lower()
            covered = {name.strip() for name in tags[b"h"].lower().split(b":")}
            authors = _aligned(signer, domain) and not _is_the_lists(signer, letter)
            whole = b"l" not in tags and needed <= covered
            if authors and whole and tags[b"a"] != b"rsa-sha1" and verifier.verify(index, key):
                return True
    return False
