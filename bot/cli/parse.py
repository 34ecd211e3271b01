"""`spoonbot parse`: how the bot reads one message."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli.common import printable


class KindOption(StrEnum):
    nomic = "nomic"
    dipnomicy = "dipnomicy"


def parse(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="An .eml file or plain text; - for standard input."),
    ],
    kind: Annotated[KindOption, typer.Option(help="The kind of game that it is sent to.")],
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show what became of each sentence, and by which rule."),
    ] = False,
) -> None:
    """Show how the bot reads one message. Needs no config or game."""
    from json import dumps

    from bot.service.admin.parsing import parse_message

    try:
        raw = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except OSError as error:
        typer.echo(f"Cannot read {file}: {error.strerror}. Give a file, or - for stdin.", err=True)
        raise typer.Exit(2) from None
    result = parse_message(raw, kind.value, explain=explain)
    typer.echo(dumps(result, indent=2) if json else printable("\n".join(_describe(result)), "?"))


def _describe(result: dict[str, Any]) -> list[str]:
    lines = [f"{name}: {result[name]}" for name in ("game", "turn", "phase") if name in result]
    for action in result["actions"]:
        lines.append(f"{_where(action['line'])}: {_facts(action)}")
        inner = action.get("changes", []) + action.get("actions", [])
        lines += [f"    {_facts(item)}" for item in inner]
    for item in result["unclear"]:
        said = f"{_where(item['line'])}: unclear: {item['text']}" if item["text"] else "refused:"
        lines += [said, f"    {item['why']}"]
        if "suggestion" in item:
            lines.append(f"    Best reading: {item['suggestion']}")
    lines += [f"{_where(item['line'])}: noted: {item['text']}" for item in result["noted"]]
    lines = lines or ["No actions. The bot would take this as conversation, and not reply."]
    if result.get("sentences"):
        lines += ["", *map(_explained, result["sentences"])]
    return lines


def _explained(sentence: dict[str, Any]) -> str:
    verdict = f"{sentence['outcome']} ({sentence['rule']})"
    return f"{_where(sentence['line']):<9} {verdict:<26} {_short(sentence['text'])}"


def _where(line: int) -> str:
    return f"line {line}" if line else "subject"


def _facts(item: dict[str, Any]) -> str:
    hidden = {"kind", "line", "changes", "actions"} | ({"text"} if "changes" in item else set())
    facts = [
        f"{name} {_short(value)}"
        for name, value in item.items()
        if name not in hidden and value not in (None, "", [], ())
    ]
    return f"{item['kind']} ({'; '.join(facts)})" if facts else str(item["kind"])


def _short(value: object) -> str:
    if isinstance(value, dict):
        # A switch is shown by its name, since a bare "False" says nothing.
        parts = (name if part is True else part for name, part in value.items())
        value = [part for part in parts if part is not None and part is not False]
    text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    text = " ".join(text.split())
    return text if len(text) <= 60 else text[:57] + "..."
