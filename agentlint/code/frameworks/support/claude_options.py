"""The Agent SDK's side doors: command-line flags, inline settings and the environment."""

from agentlint.code.engine.values import Map, Text, Value
from agentlint.code.engine.views import elements, text
from agentlint.code.frameworks.support.nodes import Converter
from agentlint.code.frameworks.support.reading import items, option
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError, Source


def flags(options: Value, *names: str) -> list[Value]:
    """The values that `extra_args` gives a flag, under any of its names."""
    return [
        value for table in items(options, "extra_args") for name in names for value in elements(option(table, name))
    ]


def own_settings(convert: Converter, options: Value, agent: str) -> list[Node]:
    """What the options add to the settings files, lowest priority first."""
    found = []
    for value in [*items(options, "settings"), *flags(options, "settings")]:
        if node := _inline(convert, value):
            found.append(node)
        else:
            convert.builder.program.unresolved(value.at, f"the `settings` of `{agent}`")
    if sandbox := option(options, "sandbox"):
        found.append(convert.at(sandbox, {"sandbox": convert.node(sandbox)}))
    for table in (each for each in items(options, "env") if isinstance(each, Map)):
        constants = {str(name): convert.node(value) for name, value in table.entries.items() if text(value)}
        found.append(convert.at(table, {"env": convert.at(table, constants)}))
    return found


def _inline(convert: Converter, value: Value) -> Node | None:
    """A JSON string, or a dict that is dumped to one. None for a path, or text that is decided at run time."""
    if isinstance(value, Map):
        return convert.node(value)
    if isinstance(value, Text):
        return next((convert.node(part) for part in value.parts if isinstance(part, Map)), None)
    try:
        parsed = parse_json(Source(value.at.path, text(value)))
    except ReadError:
        return None
    return _moved(parsed, convert.node(value))


def _moved(node: Node, string: Node) -> Node:
    """A node of a JSON string, placed where the code has that string."""
    content = node.value
    if isinstance(content, dict):
        content = {key: _moved(each, string) for key, each in content.items()}
    elif isinstance(content, list):
        content = [_moved(each, string) for each in content]
    place = string.part(node.start, node.end) if isinstance(content, str) else string
    return Node(content, string.source, place.start, place.end)
