"""The manual can be found from the README, and lists what the commands take and print."""

import re

import pytest
from typer.main import get_command

from bot.cli.app import app
from tests.docs.test_docs import PAGES, ROOT
from tests.table import Table

COMMANDS = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_page_is_in_the_readmes_table():
    rows = "".join(re.findall(r"(?m)^\|.*", (ROOT / "README.md").read_text(encoding="utf-8")))
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in rows] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings_that_exist(page):
    links = re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / file if file else page, anchor) for file, anchor in links]
    assert [anchor for target, anchor in targets if anchor not in anchors(target)] == []


def test_each_command_has_a_row_with_its_flags():
    for name, command in get_command(app).commands.items():
        row = re.search(rf"(?m)^\| (`[^`]*`, )?`{name}\b.*", COMMANDS)
        assert row, name
        flags = {flag for each in command.params for flag in each.opts if flag.startswith("--")}
        assert flags - {"--config", "--game"} <= set(re.findall(r"--[\w-]+", row[0])), name


@pytest.mark.parametrize("kind", ["nomic", "dipnomicy"])
def test_each_key_of_show_is_listed(tmp_path, kind):
    with Table(tmp_path, kind) as table:
        keys = {*table.shown, *table.shown["rules"][0]}
    assert keys <= set(re.findall(r"`(\w+)`", COMMANDS))
