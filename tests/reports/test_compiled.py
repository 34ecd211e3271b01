"""Compiled templates are kept between runs, and never change what is written."""

import pytest

from bot.reports.wording import Wording


@pytest.fixture
def render(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def render(source):
        (tmp_path / "greeting.txt").write_text(source)
        return Wording(tmp_path).render("greeting.txt", name="Moth")

    return render


def test_an_edited_template_is_compiled_again(render):
    assert render("Hello, {{ name }}.") == "Hello, Moth."
    assert render("Adieu, {{ name }}.") == "Adieu, Moth."


@pytest.mark.parametrize("length", [0, 20, 200])
def test_a_damaged_cache_is_ignored(render, tmp_path, length):
    render("Hello, {{ name }}.")
    (kept,) = (tmp_path / "spoonbot").iterdir()
    kept.write_bytes(kept.read_bytes()[:length])
    assert render("Hello, {{ name }}.") == "Hello, Moth."
