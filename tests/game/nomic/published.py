"""What a game has published, as a player would fetch and check it."""

import html
import json
import re

from typer.testing import CliRunner

from bot.cli.app import app
from tests.table import flat


def command(table, *words):
    arguments = [*map(str, words), "--config", str(table.config_path)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def verify(table, *forgeries):
    """`verify` on a public export, after each (true, false) pair of JSON texts is swapped in it."""
    file = table.config.folder / "public.json"
    file.unlink(missing_ok=True)
    assert command(table, "export", file, "--public").exit_code == 0
    text = json.dumps(json.loads(file.read_text()))
    for true, false in forgeries:
        assert true in text
        text = text.replace(true, false)
    file.write_text(text)
    return command(table, "verify", file)


def _words(markup):
    return flat(html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?a\b[^>]*>", "", markup))))


def page(table, path):
    site = table.config.folder / "site"
    assert command(table, "publish", site).exit_code == 0
    return _words((site / path).read_text())


def everywhere(table, results, path):
    """The words of the results as text, as HTML, and on that page of the site."""
    as_html = _words(results.message.get_body(("html",)).get_content())
    return flat(results.text), as_html, page(table, path)


def refusal(table, who, text):
    receipt = table.post(who, text).receipt(who)
    assert "REFUSED" in receipt, receipt
    return receipt
