"""The Authentication-Results that the bot's own provider wrote, and none that a sender did."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bot.mail.mime import MimePart

# The authserv-id to configure for Microsoft 365, whose header names no server.
UNNAMED_SERVER = "(none)"
# These write one header for each method, under names that vary within their domain.
_SPLITTING_PROVIDERS = ("messagingengine.com", "icloud.com")
_MOST_HEADERS = 12
_FIELD = "authentication-results"

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|\\.|[^"();\\]+|.')
_PAIR = re.compile(r'(?<![\w./\-])([\w./\-]++)\s*+=\s*+((?>(?:"(?:[^"\\]|\\.)*+"|[^\s"])+))')
_IDENTITY = {
    "dkim": ("header.d", "header.i"),
    "spf": ("smtp.mailfrom",),
    "dmarc": ("header.from",),
}


class SenderCheck(NamedTuple):
    """One result in the trusted header. `identity` is the address or domain that was checked."""

    method: str
    result: str
    identity: str

    @property
    def domain(self) -> str:
        return self.identity.rpartition("@")[2]


def trusted_results(message: MimePart, authserv_id: str | None) -> list[SenderCheck]:
    """Those in the topmost header; or, for "*.example.org", in that provider's block of them.

    A sender can write any header below the provider's. So the block ends at a Received or at
    another server's name, and a method counts only in the first header that reports it.
    """
    if not authserv_id:
        return []
    trusted = _widened(authserv_id.lower())
    found: list[SenderCheck] = []
    for server, clauses in islice(_block(message), _MOST_HEADERS if trusted[0] == "*" else 1):
        if not _is_named(server, trusted):
            break
        reported = {check.method for check in found}
        found += [each for each in map(_check, clauses) if each and each.method not in reported]
    return found


def authserv_id_of(message: MimePart) -> str | None:
    """What to configure so as to trust the server that wrote the topmost header."""
    return next((_widened(server) for server, _ in _block(message)), None)


def _widened(name: str) -> str:
    families = (f"*.{domain}" for domain in _SPLITTING_PROVIDERS)
    return next((family for family in families if _is_named(name, family)), name)


def _is_named(server: str, trusted: str) -> bool:
    return f".{server}".endswith(trusted[1:]) if trusted.startswith("*.") else server == trusted


def _block(message: MimePart) -> Iterator[tuple[str, list[str]]]:
    """The server and clauses of each header, from the topmost down to the next Received."""
    if _FIELD not in message.field_order:
        return
    values = iter(message.every(_FIELD))
    for name in message.field_order[message.field_order.index(_FIELD) :]:
        if name == "received":
            return
        if name == _FIELD:
            clauses = _clauses(next(values)[:20_000])
            named = "".join(clauses[0].split()[:1]).strip('"').lower()
            yield UNNAMED_SERVER if "=" in clauses[0] else named, clauses


def _clauses(header: str) -> list[str]:
    """Split at semicolons, leaving out comments, which repeat what the sender chose to say."""
    clauses, nesting = [""], 0
    for token in _TOKEN.findall(header):
        if token == "(":
            nesting += 1
        elif nesting:
            nesting -= token == ")"
        elif token == ";":
            clauses.append("")
        else:
            clauses[-1] += token
    return clauses


def _check(clause: str) -> SenderCheck | None:
    """authres gets one clause at a time, with only what we use: it rejects vendors' extras."""
    import authres

    pairs = _PAIR.findall(clause.lower())
    method = pairs[0][0].partition("/")[0] if pairs else ""
    if method not in _IDENTITY:
        return None
    wanted = [pair for name in _IDENTITY[method] for pair in pairs if pair[0] == name]
    text = " ".join(f"{name}={value}" for name, value in [pairs[0], *wanted[:1]])
    try:
        header = authres.AuthenticationResultsHeader.parse(f"Authentication-Results: x; {text}")
    except authres.AuthResError:
        return None
    if not header.results:
        return None
    result = header.results[0]
    identity = result.properties[0].value if result.properties else ""
    return SenderCheck(method, result.result, (identity or "").strip("<>"))
