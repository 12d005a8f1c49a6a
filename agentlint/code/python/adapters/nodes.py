"""Python values as syntax nodes, for the code that reads the same settings from YAML and JSON."""

from agentlint.code.python.adapters.team import Team
from agentlint.code.python.ir import Site
from agentlint.code.python.values import (
    Choice,
    Const,
    Map,
    Opaque,
    Seq,
    Text,
    Value,
    alternatives,
    elements,
    is_none,
    wording,
)
from agentlint.syntax.limits import MAX_DEPTH
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source, Span


class _Notebook(Source):
    """Stands in for code whose offsets are not those of its file."""

    def __init__(self, site: Site) -> None:
        super().__init__(site.span.path, "")
        self._locate = site.locate

    def span(self, start: int, end: int) -> Span:
        return self._locate(start, end)


class Converter:
    def __init__(self, team: Team) -> None:
        self.team = team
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
        path = place.at.path
        source = self.team.context.workspace.read(path) if path.endswith(".py") else _Notebook(place.site)
        return Node(content, source, place.site.start, place.site.end)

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
