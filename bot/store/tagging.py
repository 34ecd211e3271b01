"""Makes pydantic pick a union's member by its `kind`, and not by trying each in turn.

The game's types cannot say so themselves, since the game imports nothing from outside. A state
with thousands of proposals loads several times as fast this way.
"""

from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import SchemaSerializer, SchemaValidator

Schema = dict[str, Any]


def tagged_adapter(stored: type) -> TypeAdapter[Any]:
    adapter: TypeAdapter[Any] = TypeAdapter(stored)
    nodes = list(_nodes(adapter.core_schema))
    named = {node["ref"]: node for node in nodes if "ref" in node}
    tagged = False
    for union in (node for node in nodes if node["type"] == "union"):
        members = {_kind(choice, named): choice for choice in union["choices"]}
        if None not in members and len(members) == len(union["choices"]):
            union.update(type="tagged-union", choices=members, discriminator="kind")
            tagged = True
    if tagged:
        adapter.validator = SchemaValidator(adapter.core_schema)
        adapter.serializer = SchemaSerializer(adapter.core_schema)
    return adapter


def _nodes(schema: Any) -> Iterator[Schema]:
    if isinstance(schema, dict):
        if isinstance(schema.get("type"), str):
            yield schema
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from _nodes(part)


def _kind(choice: Any, named: dict[str, Schema]) -> str | None:
    if not isinstance(choice, dict):
        return None
    choice = named.get(choice.get("schema_ref", ""), choice)
    fields = choice["schema"].get("fields", ()) if choice["type"] == "dataclass" else ()
    return next((each["schema"].get("default") for each in fields if each["name"] == "kind"), None)
