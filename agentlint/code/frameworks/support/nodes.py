"""Values in code as syntax nodes, for the code that reads the same settings from YAML and JSON."""

from agentlint.code.engine.values import Choice, Const, Map, Opaque, Seq, Text, Value
from agentlint.code.engine.views import alternatives, elements, is_none, wording
from agentlint.code.frameworks.support.builder import Builder
from agentlint.syntax.limits import MAX_DEPTH
from agentlint.syntax.node import Node


class Converter:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.unknown: list[Value] = []
        """What was left out because it is decided at run time."""
        self._done: dict[Value, Node] = {}

    def node(self, value: Value, depth: int = 0) -> Node:
        """Of several possible values, lists give all their items and anything else its first."""
        if value not in self._done:
            self._done[value] = self.at(value, None)
            self._done[value] = self._convert(value, depth)
        return self._done[value]

    def at(self, place: Value, content: object) -> Node:
        return Node(content, *place.site)

    def _convert(self, value: Value, depth: int) -> Node:
        choices = [each for each in alternatives(value) if not is_none(each)]
        if depth > MAX_DEPTH:
            self.unknown.append(value)
        elif any(isinstance(each, Seq) for each in choices):
            return self.at(value, [self.node(each, depth + 1) for each in elements(value)])
        elif isinstance(value, Choice) and choices:
            self.unknown += choices[1:]
            return self.node(choices[0], depth + 1)
        elif isinstance(value, Const | Text):
            return self.at(value, value.value if isinstance(value, Const) else wording(value))
        elif isinstance(value, Map):
            self.unknown += [each for _, each in value.rest]
            node = self.at(value, {str(key): self.node(each, depth + 1) for key, each in value.entries.items()})
            node.keys = {str(key): self.at(each, key) for key, each in value.keys.items()}
            return node
        elif isinstance(value, Opaque) and value.kwargs and value.callee.rpartition(".")[2][:1].isupper():
            # A typed dict of the library, built by calling it.
            return self.at(value, {key: self.node(each, depth + 1) for key, each in value.kwargs.items()})
        else:
            self.unknown.append(value)
        return self.at(value, None)
