"""Shapes as sets of paths, which name no Python class. record.py runs this on a release too."""

import re

import networkx
from jinja2 import nodes
from pydantic import TypeAdapter


def stored_paths(event):
    """Each field, type and fixed value in an event, and whether it must be present."""
    schema = TypeAdapter(event).json_schema()
    definitions = schema.get("$defs", {})
    return dict(_walk(schema, "", definitions, (), _recursive(definitions)))


def _recursive(definitions):
    """The references to types that hold themselves, however indirectly."""
    graph = networkx.DiGraph(
        (f"#/$defs/{name}", reference)
        for name, schema in definitions.items()
        for reference in re.findall(r"#/\$defs/[\w-]+", str(schema))
    )
    circles = (each for each in networkx.strongly_connected_components(graph) if len(each) > 1)
    return set(networkx.nodes_with_selfloops(graph)).union(*circles)


def _walk(schema, path, definitions, inside, recursive):
    if not isinstance(schema, dict):
        return
    if reference := schema.get("$ref"):
        # The paths through a tree's own types multiply at each level, so two levels must do.
        too_deep = reference in recursive and len(recursive.intersection(inside)) >= 2
        if reference not in inside and not too_deep:
            target = definitions[reference.rpartition("/")[2]]
            yield from _walk(target, path, definitions, (*inside, reference), recursive)
        return
    fields = schema.get("properties", {})
    if "const" in fields.get("kind", {}):
        path += f"<{fields['kind']['const']}>"
        yield path, False
    for name, field in fields.items():
        yield f"{path}.{name}", name in schema.get("required", ())
        yield from _walk(field, f"{path}.{name}", definitions, inside, recursive)
    if "type" in schema:
        yield f"{path}:{schema['type']}", False
    for value in schema.get("enum", ()):
        yield f"{path}={value}", False
    for member in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from _walk(member, path, definitions, inside, recursive)
    for position, item in enumerate(schema.get("prefixItems", ())):
        yield from _walk(item, f"{path}[{position}]", definitions, inside, recursive)
    for key in ("items", "additionalProperties"):
        yield from _walk(schema.get(key), f"{path}[]", definitions, inside, recursive)


def json_paths(value, path=""):
    """The keys in printed JSON, with each object's `kind`."""
    if isinstance(value, list | tuple):
        return {found for item in value for found in json_paths(item, f"{path}[]")}
    if not isinstance(value, dict):
        return set()
    path += f"<{value['kind']}>" if "kind" in value else ""
    return {
        found
        for key, item in value.items()
        for found in (f"{path}.{key}", *json_paths(item, f"{path}.{key}"))
    }


def macros(environment, template):
    """Each macro's arguments in order, with "?" after one that has a default."""
    source, _, _ = environment.loader.get_source(environment, template)
    return {
        macro.name: [
            argument.name + "?" * (position >= len(macro.args) - len(macro.defaults))
            for position, argument in enumerate(macro.args)
        ]
        for macro in environment.parse(source).body
        if isinstance(macro, nodes.Macro)
    }
