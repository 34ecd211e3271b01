"""Reading a map's files, and saying what is wrong with them."""

from collections.abc import Sequence
from pathlib import Path

from bot.textfiles import file_text


class MapError(ValueError):
    """A map is missing or unusable. `problems` has all that is wrong with it."""

    def __init__(self, summary: str, problems: Sequence[str] = ()) -> None:
        super().__init__("\n".join([summary, *(f"- {problem}" for problem in problems)]))
        self.problems = tuple(problems) or (summary,)


def lines_of(path: Path) -> list[str]:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise MapError(f"The map {path.name} cannot be read: {error.strerror}.") from error
    return file_text(raw).replace("\N{NO-BREAK SPACE}", " ").splitlines()
