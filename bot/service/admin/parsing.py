"""How the bot would read one message, with no game to apply it to."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import asdict, is_dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from bot.game import actions
from bot.game.actions import Action, Kind
from bot.game.board.map import Board
from bot.game.board.names import knows
from bot.game.notes import Refusal
from bot.language.background import Background
from bot.language.orders.orders import order_json
from bot.language.orders.slips import nearest_place
from bot.language.reader import read_letter
from bot.language.reading import Reading, Sentence, Unclear
from bot.mail.reader import read_mail
from bot.service.maps import first_map


def parse_message(raw: bytes, kind: Kind, *, explain: bool = False) -> dict[str, Any]:
    """What `spoonbot parse --json` prints. A refused message is one unclear item, on line 0."""
    board = first_map(kind)
    try:
        reading = read_letter(read_mail(raw), kind, background=_background(board))
    except Refusal as refusal:
        refused = {"unclear": [_unclear(Unclear(0, "", refusal.note))], "refused": True}
        return {"actions": [], "noted": [], **refused, **({"sentences": []} if explain else {})}
    found: list[dict[str, Any]] = []
    off_the_map: list[Unclear] = []
    for item in reading.understood:
        try:
            together = {} if item.transaction is None else {"transaction": item.transaction + 1}
            found.append({**_action(item.action, board), "line": item.line, **together})
        except Refusal as refusal:
            off_the_map.append(Unclear(item.line, item.text, refusal.note, offset=item.offset))
    unclear = sorted([*reading.unclear, *off_the_map], key=lambda item: item.line)
    result = {
        "actions": found,
        "unclear": [_unclear(item) for item in unclear],
        "noted": [{"line": item.line, "text": item.text} for item in reading.noted],
        **_labels(reading),
    }
    if explain:
        result["sentences"] = _sentences(reading.sentences, off_the_map)
    return result


def _background(board: Board | None) -> Background:
    if board is None:
        return Background()
    return Background(
        knows_place=partial(knows, board),
        nearest_place=partial(nearest_place, board),
        undealt=board.powers,
    )


def _sentences(sentences: Sequence[Sentence], off_the_map: list[Unclear]) -> list[dict[str, Any]]:
    """In a game, it is the game that asks about an order whose places are not on its map."""
    offsets = [sentence.offset for sentence in sentences]
    asked = {bisect_right(offsets, item.offset) - 1 for item in off_the_map}
    return [
        {
            "line": sentence.line,
            "text": sentence.text,
            "outcome": "asked" if index in asked else sentence.outcome,
            "rule": "unknown_place" if index in asked else sentence.rule,
        }
        for index, sentence in enumerate(sentences)
    ]


def _labels(reading: Reading) -> dict[str, Any]:
    labels = {"turn": reading.turn, "phase": reading.phase, "game": reading.game}
    return {name: value for name, value in labels.items() if value is not None}


def _unclear(item: Unclear) -> dict[str, Any]:
    # Jinja is slow to import, and most messages need no wording.
    from bot.reports.wording import wording

    why = {"why": wording().say(item.why), "code": item.why.code}
    suggestion = {"suggestion": item.suggestion} if item.suggestion else {}
    return {"line": item.line, "text": item.text, **why, **suggestion}


def _action(action: Action, board: Board | None) -> dict[str, Any]:
    if board and isinstance(action, actions.WrittenOrder | actions.UnknownOrder):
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
