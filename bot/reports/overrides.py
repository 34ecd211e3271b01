"""Loads an operator's copy of a template, completed from the bundled one.

A copy outlives the release that it was made from. It is completed as a syntax tree, before it is
compiled, so the result is the same through `import`, `from` and Python, and a bundled macro that
fills a gap calls the operator's macros.
"""

from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import nodes

from bot.resources import TEMPLATES

_DEFINITIONS = (nodes.Macro, nodes.Import, nodes.FromImport, nodes.Assign)


class OverridingLoader(jinja2.FileSystemLoader):
    def __init__(self, overrides: Path) -> None:
        super().__init__([overrides, TEMPLATES], encoding="utf-8-sig")
        self._overrides = overrides

    def load(
        self,
        environment: jinja2.Environment,
        name: str,
        globals: MutableMapping[str, Any] | None = None,
    ) -> jinja2.Template:
        bundled_file = TEMPLATES / name
        if not ((self._overrides / name).is_file() and bundled_file.is_file()):
            return super().load(environment, name, globals)
        # Not cached on disk: Jinja would not notice a change in the bundled half.
        source, file, _ = self.get_source(environment, name)
        copy = environment.parse(source, name, file)
        bundled = environment.parse(bundled_file.read_text(encoding="utf-8"), name)
        _complete_tables(copy, bundled)
        if _only_defines(bundled):
            _ignore_new_arguments(copy)
            _add_definitions(copy, bundled)
        code = environment.compile(copy.set_environment(environment), name, file)  # type: ignore[call-overload]
        return environment.template_class.from_code(environment, code, globals or {})


def _only_defines(template: nodes.Template) -> bool:
    """Whether it is there to be imported, and prints nothing itself."""
    return all(isinstance(node, _DEFINITIONS) or _is_blank(node) for node in template.body)


def _is_blank(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Output) and all(
        isinstance(part, nodes.TemplateData) and not part.data.strip() for part in node.nodes
    )


def _ignore_new_arguments(copy: nodes.Template) -> None:
    """A Jinja macro takes any further arguments if it mentions `varargs` and `kwargs`."""
    for macro in copy.body:
        if isinstance(macro, nodes.Macro):
            for name in ("varargs", "kwargs"):
                macro.body.insert(0, nodes.ExprStmt(nodes.Name(name, "load"), lineno=macro.lineno))


def _add_definitions(copy: nodes.Template, bundled: nodes.Template) -> None:
    defined = {name for node in copy.body for name in _names(node)}
    lacking = [node for node in bundled.body if not _names(node) <= defined]
    before: list[nodes.Node] = []
    after: list[nodes.Node] = []
    for node in lacking:
        reads = {name.name for name in node.find_all(nodes.Name) if name.ctx == "load"}
        # What comes before the copy yields to it, but a value cannot precede what it is made from.
        if isinstance(node, nodes.Assign) and reads & defined:
            after.append(node)
            defined |= _names(node)
        else:
            before.append(node)
    copy.body = [*before, *copy.body, *after]


def _names(node: nodes.Node) -> set[str]:
    """Those that a statement defines."""
    if isinstance(node, nodes.Macro):
        return {node.name}
    if isinstance(node, nodes.Import):
        return {node.target}
    if isinstance(node, nodes.FromImport):
        return {name if isinstance(name, str) else name[1] for name in node.names}
    return {name.name for name in node.find_all(nodes.Name) if name.ctx == "store"}


def _complete_tables(copy: nodes.Template, bundled: nodes.Template) -> None:
    """A table of words, such as the one for a receipt's verdicts, gains the rows added since."""
    todays = list(_tables(bundled))
    for place, table in list(_tables(copy)):
        for other_place, other in todays:
            keys = _rows(table).keys()
            if other_place == place and keys and keys < _rows(other).keys():
                table.items += [
                    row
                    for key, row in _rows(other).items()
                    # A row that reads a variable might not find it in the copy.
                    if key not in keys and not row.find(nodes.Name)
                ]


def _tables(template: nodes.Template) -> Iterator[tuple[set[str], nodes.Dict]]:
    """Each, with the macro or variable that it is in."""
    for node in template.body:
        for table in node.find_all(nodes.Dict):
            yield _names(node), table


def _rows(table: nodes.Dict) -> dict[object, nodes.Pair]:
    return {row.key.value: row for row in table.items if isinstance(row.key, nodes.Const)}
