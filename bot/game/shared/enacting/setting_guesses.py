"""Which setting some prose may be meant to change. A guess is only ever offered, never acted on."""

import re
from collections.abc import Iterator
from contextlib import suppress

from bot.game.notes import Refusal
from bot.game.rulebook.setting_sentences import sentence_for
from bot.game.rulebook.settings import SETTINGS, Setting, Value, checked_value
from bot.game.state import Game

LONGEST_SENTENCE = 40
_WORD = re.compile(r"[^\W_]+(?:[/-][^\W_]+)*%?")
# Words that any sentence may have, and which so point to no setting.
_EMPTY = "the and are may can not that with each every their from for than per has have who which"


def stems(text: str) -> set[str]:
    """Near enough that "captured", "captures" and "center" meet "capture" and "centre"."""
    words = re.findall(r"[a-z]{3,}", text.lower().replace("center", "centre"))
    return {word.removesuffix("s")[:6] for word in words if word not in _EMPTY.split()}


def guess_setting(state: Game, sentence: str, least_share: float = 0) -> str | None:
    """The plain sentence that shares most with this one, among those that would change something.

    It must share a word with the setting's name, and all of that name, a second word or a time.
    What it shares must be `least_share` of the sentence.
    """
    words = _WORD.findall(sentence.lower())
    if len(words) > LONGEST_SENTENCE:
        return None
    said, scored = stems(sentence), []
    for setting in SETTINGS[state.kind].values():
        name = stems(setting.name)
        if name.isdisjoint(said):
            continue
        for value in _values(setting, words):
            plain = sentence_for(setting.name, value)
            shared = said & (stems(plain) | name)
            is_near = name <= said or len(shared) > 1 or setting.form == "duration"
            is_near &= len(shared) >= least_share * len(said)
            if is_near and value != state.setting(setting.name):
                scored.append((len(shared) + (name <= said), plain))
    return max(scored, key=lambda each: each[0])[1] if scored else None


def _values(setting: Setting, words: list[str]) -> Iterator[Value]:
    """Any that it can take, but a number only if the prose gives it, and of the same thing."""
    if setting.form == "switch":
        yield from (True, False)
    yield from setting.choices
    if setting.form not in ("number", "duration", "threshold", "share"):
        return
    for before, word, *after in (["", *words, "", ""][n : n + 4] for n in range(len(words))):
        with suppress(Refusal):
            written = f"{word} {after[0]}" if setting.form == "duration" else word
            value = checked_value(setting, written)
            plain = _WORD.findall(sentence_for(setting.name, value).lower())
            at = plain.index(str(value)) if str(value) in plain else len(plain)
            beside = stems(" ".join(plain[max(at - 1, 0) : at + 2]))
            if setting.form != "number" or beside & stems(" ".join([before, *after])):
                yield value
