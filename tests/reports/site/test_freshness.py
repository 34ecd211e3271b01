"""The site that the service keeps is the one that `publish` would write, at the least cost."""

import pytest

from bot.reports.site.contents import Site
from bot.service.outgoing import site
from tests.reports.site.games import Page, propose, with_config
from tests.table import Table

KEPT = with_config(game=['site_dir = "www"'])


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("[!.]*.*")}


def times(folder):
    return {path: path.stat().st_mtime_ns for path in (folder, *folder.rglob("*"))}


@pytest.fixture
def made(monkeypatch):
    """The paths of the files that were made, whether or not they were then written."""
    paths, real = [], Site.made
    monkeypatch.setattr(Site, "made", lambda it, file: paths.append(file.path) or real(it, file))
    return paths


def test_kept_site_equals_a_new_one_after_each_kind_of_move(tmp_path):
    with Table(tmp_path, "nomic", more=KEPT) as table:
        steps = [
            lambda: table.join(2),
            lambda: propose(table, "Moth", "Oil", "Create a rule: { See proposal 2. }"),
            lambda: propose(table, "Quill", "Wick", "Repeal rule 1-4."),
            lambda: table.do("Quill", "I withdraw proposal 2.\nI stand for Oracle."),
            table.deadline,
            lambda: table.do("Moth", "I vote FOR 1."),
            table.deadline,
            lambda: table.do("Quill", "I forfeit."),
        ]
        before = None
        for number, step in enumerate(steps):
            step()
            table.engine.refresh_sites()
            new = tmp_path / f"new{number}"
            site.publish_site(table.config, table.config.game(), table.state, new)
            assert before != (before := contents(tmp_path / "www")) == contents(new)
    assert "players/moth.html" in before and "players/quill.html" not in before


def test_a_vote_makes_only_the_pages_that_show_votes(tmp_path, made):
    with Table(tmp_path, "nomic", more=KEPT) as table:
        table.join(2)
        for title in ("Oil", "Wick"):
            propose(table, "Moth", title, f"Create a rule: {{ {title}. }}")
        table.deadline()
        table.engine.refresh_sites()
        before = times(tmp_path / "www")
        made.clear()
        table.do("Quill", "I vote FOR 2.")
        table.engine.refresh_sites()
    assert set(made) == {"proposals/2.html", "players/moth.html", "players/quill.html"}
    changed = {p.name for p, at in times(tmp_path / "www").items() if at != before[p] and p.suffix}
    assert changed == {"2.html", "quill.html", site.MANIFEST}
    assert "Quill for" in Page((tmp_path / "www/proposals/2.html").read_text()).text


@pytest.mark.parametrize("restarted", [False, True])
def test_a_secret_letter_touches_nothing(tmp_path, made, restarted):
    with Table(tmp_path, "dipnomicy", more=KEPT) as table:
        table.start(2)
        propose(table, "Moth", "Lamps", "Repeal rule 23.")
        table.deadline()
        table.engine.refresh_sites()
        before = times(tmp_path / "www")
        assert "index.html" in made
        made.clear()
        if restarted:
            site._last_shown.clear()
        table.order(France="A Par - Bur\nP1: FOR")
        propose(table, "Quill", "Secret", "Repeal rule 24.")
        table.engine.refresh_sites()
    assert made == [] and times(tmp_path / "www") == before
