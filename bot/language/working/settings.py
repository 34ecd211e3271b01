"""Reads the sentences that state a setting. Whether a game has that setting is not asked here."""

from fractions import Fraction
from typing import Any, NamedTuple

from lark import Token

from bot.game.working.tree import SettingStatement, StatedValue
from bot.language.text.numerals import value_of
from bot.language.working.parsing import Builder, Parts, Unreadable, earley, read


class _Value(NamedTuple):
    """`words` are those of the sentence that give it, where they can be changed by themselves."""

    value: str
    words: str = ""


def read_setting(words: str) -> SettingStatement | None:
    statement: SettingStatement | None = read(earley("settings"), _SettingBuilder(), words)
    return statement


class _SettingBuilder(Builder):
    def __default__(self, data: str, children: list[Any], meta: Any) -> Any:
        if hasattr(self, f"build_{data}"):
            return super().__default__(data, children, meta)
        name, _, value = str(data).partition("__")
        if name == "is":
            return _Value(value)
        (given,) = [_Value(value)] if value else Parts(children).every(_Value)
        return StatedValue(name, *given)

    def build_start(self, parts: Parts) -> SettingStatement:
        values = parts.every(StatedValue)
        if len({each.name for each in values}) < len(values):
            raise Unreadable
        return SettingStatement(tuple(values))

    def build_any_setting(self, parts: Parts) -> StatedValue:
        return StatedValue(parts.token("IDENTIFIER") or "", str(parts[-1]), str(parts[-1]))

    def build_number(self, parts: Parts) -> _Value:
        return _Value(str(value_of(parts[0])), str(parts[0]))

    def build_duration(self, parts: Parts) -> _Value:
        count, unit = value_of(parts[0]), parts[1].lower()
        value = f"{2 * count} weeks" if unit.startswith("fortnight") else f"{count} {unit}"
        return _Value(value, " ".join(parts))

    def build_share(self, parts: Parts) -> _Value:
        written = parts[0].lower()
        if written[0].isdigit():
            return _Value(written.replace(" ", ""), str(parts[0]))
        if written.endswith("half"):
            return _Value("1/2", str(parts[0]))
        count, part = written.replace("-", " ").split()
        share = Fraction(value_of(count), value_of(part.removesuffix("s")))
        return _Value(f"{share.numerator}/{share.denominator}", str(parts[0]))

    def build_hour(self, parts: Parts) -> _Value:
        written = parts[0].lower()
        if not written[0].isdigit():
            return _Value("0" if written == "midnight" else "12")
        hour = value_of(written.partition(":")[0])
        if written.endswith("m"):
            if not 1 <= hour <= 12:
                raise Unreadable
            hour = hour % 12 + (12 if written.endswith("pm") else 0)
        return _Value(str(hour))

    def build_name(self, parts: Parts) -> _Value:
        return _Value(str(parts[0]), str(parts[0]))

    def build_names(self, parts: Parts) -> _Value:
        return _Value(", ".join(parts.every(Token)))
