"""Telling of our own failures without quoting what was being handled."""

import logging
import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jinja2 import TemplateNotFound, TemplateSyntaxError
from sqlalchemy.exc import DBAPIError

from bot.store.errors import StoreError

log = logging.getLogger(__name__)

# These are no fault of the letter or deadline in hand: the whole transaction is tried again.
STORE_FAULTS = (DBAPIError, StoreError)


def describe(error: BaseException) -> str:
    """The kind of error and its place. Its text could hold a secret move, so that is left out."""
    if os.environ.get("SPOONBOT_TRACEBACKS"):
        traceback.print_exception(error)
    kind = type(error).__name__
    if isinstance(error, TemplateSyntaxError):
        return f"{kind} in {error.name}, line {error.lineno}"
    if isinstance(error, TemplateNotFound):
        return f"{kind}: {error.name}"
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if _is_ours(Path(frame.filename))] or frames
    if not ours:
        return kind
    return f"{kind} in {'/'.join(Path(ours[-1].filename).parts[-2:])}, line {ours[-1].lineno}"


@contextmanager
def dispensable(message: str, part: str) -> Iterator[None]:
    """For making a part that the message can go without. A failure is logged, and no more."""
    try:
        yield
    except Exception as error:
        log.error("A %s goes without its %s: %s.", message, part, describe(error))


def _is_ours(file: Path) -> bool:
    is_template = file.suffix != ".py" and not file.name.startswith("<")
    return is_template or file.is_relative_to(Path(__file__).parents[1])
