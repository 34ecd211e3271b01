import pytest
from hypothesis import HealthCheck, settings

from tests.bots import DIPNOMICY, NOMIC, Bot
from tests.servers.dovecot import dovecot
from tests.servers.postgres import postgres
from tests.servers.sink import smtp_sink
from tests.table import Table

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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


@pytest.fixture(scope="session")
def imap():
    with dovecot() as server:
        yield server


@pytest.fixture
def user(imap):
    return imap.new_user()


@pytest.fixture
def sink():
    with smtp_sink() as server:
        yield server
