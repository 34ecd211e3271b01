import pytest

from tests.operating.bots import DIPNOMICY, NOMIC, Bot
from tests.servers.postgres import postgres

__all__ = ["bot", "cluster", "database", "lone_bot", "two_games"]


@pytest.fixture(scope="session")
def cluster():
    with postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    if request.param == "sqlite":
        return "sqlite:///spoonbot.db"
    return request.getfixturevalue("cluster").new_database()


@pytest.fixture
def bot(tmp_path, database):
    return Bot(tmp_path / "bot", database).found()


@pytest.fixture
def two_games(tmp_path, database):
    return Bot(tmp_path / "bot", database, (NOMIC, DIPNOMICY)).found()


@pytest.fixture
def lone_bot(tmp_path):
    """On SQLite only, for what does not depend on the database."""
    return Bot(tmp_path / "bot").found()
