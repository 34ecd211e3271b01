"""Writes the tables of docs/settings.md from the table of settings."""

from collections.abc import Sequence
from pathlib import Path

from bot.game.notes import Note
from bot.game.rulebook.setting_sentences import sentence_for
from bot.game.rulebook.settings import SETTINGS, Setting, Value
from bot.reports.wording import wording

DOC = Path(__file__).resolve().parents[1] / "docs" / "settings.md"
MARK = "<!-- What follows is written by scripts/write_settings_doc.py. -->"


def examples(setting: Setting) -> Sequence[Value]:
    """Values whose sentences show how to write any other."""
    if setting.form == "names":
        return ["Ash, Elm, Oak"]
    if setting.name == "first_year":
        return [1901]
    given = None if setting.default == "none" else setting.default
    usual = {"switch": True, "threshold": "2/3", "share": "1/2", "name": given or "coins"}
    return setting.choices or [usual.get(setting.form) or given or 3]


def row(setting: Setting) -> str:
    say, default = wording().say, setting.default
    limits = {name: getattr(setting, name) for name in ("form", "choices", "minimum", "maximum")}
    cells = (
        f"`{setting.name}`",
        ("on" if default else "off") if isinstance(default, bool) else str(default),
        say(Note("law.takes", limits)),
        setting.rule or "",
        say(Note(f"settings.{setting.name}")),
        "<br>".join(sentence_for(setting.name, value) for value in examples(setting)),
    )
    return f"| {' | '.join(cells)} |"


def text() -> str:
    lines = [DOC.read_text(encoding="utf-8").partition(MARK)[0] + MARK]
    for kind, table in SETTINGS.items():
        lines += ["", f"## {kind.capitalize()}", ""]
        lines += ["| setting | at first | takes | rule | meaning | sentence |", "|---" * 6 + "|"]
        lines += map(row, table.values())
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    DOC.write_text(text(), encoding="utf-8")
