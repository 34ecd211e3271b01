"""How the bot would read one message, with no game to apply it to."""

from dataclasses import asdict, is_dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from bot.game import actions
from bot.game.actions import Action, Kind
from bot.game.board.map import Board
from bot.game.notes import Note, Refusal
from bot.language.reader import read_letter
from bot.language.reading import Reading
from bot.mail.reader import read_mail
from bot.service.maps import first_map


def parse_message(raw: bytes, kind: Kind) -> dict[str, Any]:
    """What `spoonbot parse --json` prints. A refused message is one unclear item, on line 0."""
    board = first_map(kind)
    found: list[dict[str, Any]] = []
    try:
        reading = read_letter(read_mail(raw), kind, _knows(board))
    except Refusal as refusal:
        return {"actions": [], "unclear": [_unclear(0, "", refusal.note)], "refused": True}
    unclear = [_unclear(item.line, item.text, item.why) for item in reading.unclear]
    for item in reading.understood:
        try:
            found.append({**_action(item.action, board), "line": item.line})
        except Refusal as refusal:
            unclear.append(_unclear(item.line, item.text, refusal.note))
    unclear.sort(key=lambda item: item["line"])
    return {"actions": found, "unclear": unclear, **_labels(reading)}


def _knows(board: Board | None) -> partial[bool] | None:
    from bot.game.board.names import knows

    return partial(knows, board) if board else None


def _labels(reading: Reading) -> dict[str, Any]:
    labels = {"turn": reading.turn, "phase": reading.phase, "game": reading.game}
    return {name: value for name, value in labels.items() if value is not None}


def _unclear(line: int, text: str, why: Note) -> dict[str, Any]:
    # Jinja is slow to import, and most messages need no wording.
    from bot.reports.wording import wording

    return {"line": line, "text": text, "why": wording().say(why), "code": why.code}


def _action(action: Action, board: Board | None) -> dict[str, Any]:
    if board and isinstance(action, actions.WrittenOrder | actions.UnknownOrder):
        from bot.language.orders.orders import order_json

        return order_json(action, board)
    facts: dict[str, Any] = asdict(action) if is_dataclass(action) else {}
    facts.update(facts.pop("draft", {}))
    if isinstance(action, actions.ActFor):
        facts["actions"] = [_action(inner, board) for inner in action.actions]
    if "changes" in facts:
        facts["changes"] = [_change(change) for change in facts["changes"]]
    if isinstance(action, actions.Vote) and not action.excluding:
        del facts["excluding"]
    return {"kind": action.json_kind, **{name: _plain(value) for name, value in facts.items()}}


def _change(facts: dict[str, Any]) -> dict[str, Any]:
    return {"kind": facts["kind"], "rule": None, **facts}


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, timedelta):
        return int(value.total_seconds())
    return list(value) if isinstance(value, tuple) else value
