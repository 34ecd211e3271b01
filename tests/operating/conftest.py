import pytest

from tests.operating.fixtures import *  # noqa: F403
from tests.servers.dovecot import dovecot
from tests.servers.sink import smtp_sink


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
