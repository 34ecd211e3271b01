import pytest

from bot.service.outgoing.site import publish_site
from tests.reports.site.games import play_dipnomicy, play_nomic
from tests.table import Table


def _published(tmp_path_factory, kind, play):
    with Table(tmp_path_factory.mktemp(kind), kind) as table:
        play(table)
        table.site = table.config.folder / "site"
        publish_site(table.config, table.config.game(), table.state, table.site)
        yield table


@pytest.fixture(scope="session")
def nomic(tmp_path_factory):
    """A played game, with its pages in `site`. Tests only look at it."""
    yield from _published(tmp_path_factory, "nomic", play_nomic)


@pytest.fixture(scope="session")
def dip(tmp_path_factory):
    yield from _published(tmp_path_factory, "dipnomicy", play_dipnomicy)


@pytest.fixture(params=["nomic", "dip"])
def either(request):
    return request.getfixturevalue(request.param)
