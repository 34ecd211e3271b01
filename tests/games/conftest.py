import pytest

from tests.games.table import Table


@pytest.fixture
def nomic(tmp_path):
    """Nweek 1, nday 1, with Moth, Quill and Tansy playing."""
    with Table(tmp_path, "nomic") as table:
        table.join(3)
        yield table


@pytest.fixture
def dip(tmp_path):
    """Turn 1, with seven players."""
    with Table(tmp_path, "dipnomicy") as table:
        table.start()
        yield table
