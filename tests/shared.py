"""Other people's test data, which lives beside the checkout and is never copied into it."""

import os
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared(name):
    """The path of a data file or folder. Call it inside a test: it may skip."""
    if not DATA.is_dir():
        reason = "../shared/data, the third-party test data, is not beside this checkout"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    return DATA / name
