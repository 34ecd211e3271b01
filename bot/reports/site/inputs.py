"""What each page reads, so that it is made again only when some of that has changed.

Reads are recorded as a template runs, so this holds for an operator's templates too. A read is the
name of an input, such as `view.law`, or of one key of it, such as `view.votes/4`.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from types import FunctionType, MethodType
from typing import Any

from bot.game.view import View


class Inputs:
    """`context` is for templates. Whatever they take from it is added to `reads`."""

    def __init__(self, view: View, derived: Mapping[str, Mapping[Any, Any] | list[Any]]) -> None:
        self.values = {f"view.{each.name}": getattr(view, each.name) for each in fields(view)}
        self.values |= derived
        self.reads: set[str] = set()
        self.context: dict[str, Any] = {
            name: (_Mapping if isinstance(value, Mapping) else _Sequence)(self, name)
            for name, value in derived.items()
        }
        self.context["view"] = _View(self, type(view))
        self._by_key: dict[str, dict[str, Any]] = {}
        # Each value is kept beside its digest, so that its id is not used again.
        self._digests: dict[int, tuple[object, str]] = {}

    def whole(self, name: str) -> Any:
        self.reads.add(name)
        return self.values[name]

    def fingerprint(self, reads: Iterable[str], *more: object) -> str:
        values = (*more, *map(self._value, reads))
        return digest([self._digest(value) for value in values])

    def _value(self, read: str) -> object:
        name, _, key = read.partition("/")
        value = self.values.get(name)
        if not (key and isinstance(value, Mapping)):
            return value
        if name not in self._by_key:
            self._by_key[name] = {ascii(each): item for each, item in value.items()}
        return self._by_key[name].get(key, ...)

    def _digest(self, value: object) -> str:
        if id(value) not in self._digests:
            self._digests[id(value)] = value, digest(value)
        return self._digests[id(value)][1]


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


class _View:
    def __init__(self, inputs: Inputs, kind: type[View]) -> None:
        self._inputs, self._kind = inputs, kind

    def __getattr__(self, field: str) -> Any:
        name = f"view.{field}"
        if name in self._inputs.values:
            is_dict = isinstance(self._inputs.values[name], dict)
            return _Mapping(self._inputs, name) if is_dict else self._inputs.whole(name)
        # A method or property is run on this, so that what it reads is recorded.
        member = getattr(self._kind, field)
        if isinstance(member, property):
            return member.__get__(self)
        return MethodType(member, self) if isinstance(member, FunctionType) else member


class _Mapping(Mapping[Any, Any]):
    def __init__(self, inputs: Inputs, name: str) -> None:
        self._inputs, self._name = inputs, name

    def __getitem__(self, key: Any) -> Any:
        if self._name not in self._inputs.reads:
            self._inputs.reads.add(f"{self._name}/{key!a}")
        return self._inputs.values[self._name][key]

    def __iter__(self) -> Iterator[Any]:
        whole: Mapping[Any, Any] = self._inputs.whole(self._name)
        return iter(whole)

    def __len__(self) -> int:
        return len(self._inputs.whole(self._name))


class _Sequence(Sequence[Any]):
    def __init__(self, inputs: Inputs, name: str) -> None:
        self._inputs, self._name = inputs, name

    def __getitem__(self, index: Any) -> Any:
        return self._inputs.whole(self._name)[index]

    def __len__(self) -> int:
        return len(self._inputs.whole(self._name))
