"""Names made safe for XML and short enough for their place."""

import unicodedata

from bot.reports.messages import without_controls


def printable(text: str) -> str:
    return without_controls(" ".join(text.split()))


def width(text: str, size: float) -> float:
    """An estimate, as a browser may use another font."""
    return size * sum(map(_ems, text))


def _ems(char: str) -> float:
    if char in " .,:;'’!|iIjlftr-()":
        return 0.32
    if char in "mwMW@%…" or unicodedata.east_asian_width(char) in "WF":
        return 0.92
    return 0.69 if char.isupper() else 0.57


def fit(text: str, size: float, room: float) -> str:
    text = printable(text)
    if width(text, size) <= room:
        return text
    text = text[: int(room / (0.32 * size))]
    while text and width(text + "…", size) > room:
        text = text[:-1]
    return text.rstrip() + "…"


def two_lines(text: str, size: float, room: float) -> tuple[str, ...]:
    """One line if that fits, else two that are as even as the words allow."""
    words = printable(text[:200]).split()
    if len(words) < 2 or width(" ".join(words), size) <= room:
        return (fit(text, size, room),)
    splits = [(" ".join(words[:n]), " ".join(words[n:])) for n in range(1, len(words))]
    best = min(splits, key=lambda lines: max(width(line, size) for line in lines))
    return tuple(fit(line, size, room) for line in best)


def fits(text: str, size: float, room: float) -> bool:
    """Whether two lines hold the whole of it."""
    return " ".join(two_lines(text, size, room)) == printable(text)
