"""The config files that changed, read as plain values."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import islice, product

from agentlint.knowledge import load
from agentlint.model.ci import CiRun
from agentlint.model.commands import SurfaceKind, SurfaceNode
from agentlint.model.components import Component, ComponentKind
from agentlint.model.facts import Rejected, Unreadable
from agentlint.review.formats import Format, format_of, named_format
from agentlint.review.sides import Side
from agentlint.review.values import absent, text_of
from agentlint.syntax.frontmatter import parse_markdown
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError, Source, Span
from agentlint.syntax.starlark import parse_starlark
from agentlint.syntax.toml import parse_toml
from agentlint.syntax.yaml import parse_fragment, parse_yaml

_MAX_PREFIXES = 1_000

Start = tuple[str, int, int]
"""A file, a line and a column."""


@dataclass(eq=False, frozen=True)
class Document:
    """One file, or the layers of one project's settings. Its hooks and servers are taken out."""

    home: str
    """Its path, or for layers the project's folder."""
    path: str
    subject: str
    format: Format
    values: Node
    prompt: Node | None = None


class Documents:
    """Those of one side that the other side does not have word for word."""

    def __init__(self, side: Side, other: Side) -> None:
        self._side = side
        self._surface = {node.at[:3]: node for node in side.graph.facts(SurfaceNode)}
        self.entries: dict[Start, Node] = {}
        """The settings of each hook, server and monitor in them, by where its node starts."""
        voiding = load("changes")["voiding"]
        self.void = {each.at.path for each in side.graph.facts(Rejected) if each.reason.key in voiding}
        """Files that their client drops whole."""
        runs = side.graph.facts(CiRun)
        self._ci_places = [side.graph.agents[run.agent].at for run in runs if run.agent in side.graph.agents]
        self._ci_places += (each.doubt_at for run in runs for each in run.triggers if each.doubt_at)
        self.unread = {each.at.path for each in side.graph.facts(Unreadable)}
        components = (each for each in side.graph.facts(Component) if each.kind is not ComponentKind.AGENT)
        names = {agent.at.path: agent.name for agent in side.graph.agents.values() if not agent.main_thread}
        names |= {each.markdown.body.source.path: f"skill {each.name}" for each in components}
        mine, theirs = _homes(side), _homes(other)
        self.changed = [
            self._document(format, home, paths, names)
            for (format, home), paths in mine.items()
            if [(path, side.text(path)) for path in paths]
            != [(path, other.text(path)) for path in theirs.get((format, home), ())]
        ]

    def _document(self, name: str, home: str, paths: list[str], names: dict[str, str]) -> Document:
        format = named_format(name)
        layers = [self._read(path, format) for path in paths]
        values = reduce(partial(_merged, joins=name == "claude-settings"), (values for values, _ in layers))
        subject = names.get(paths[0], paths[0]) if format.removable else paths[0]
        return Document(home, paths[0], subject, format, values, layers[0][1])

    def _read(self, path: str, format: Format) -> tuple[Node, Node | None]:
        source = self._side.workspace.sources.get(path) or Source(path, "")
        values, prompt = Node({}, source, 0, 0), None
        syntax = format.syntax or posixpath.splitext(path)[1][1:]
        try:
            if syntax in ("md", "mdc", "markdown"):
                markdown = parse_markdown(
                    source, fence_ends_anywhere=format.name in ("claude-agent", "skill", "command")
                )
                if markdown.error and path not in self.unread:
                    raise markdown.error
                values, prompt = markdown.fields or values, markdown.body
            elif syntax == "prose":
                prompt = Node(source.text, source, 0, len(source.text))
            elif path not in self.unread and path not in self.void:
                values = _SYNTAXES.get(syntax, _lines)(source)
        except ReadError:
            values = values if path in self.unread else _lines(source)
        values = _steps_apart(values, self._ci_places) if format.name == "workflow" else values
        values = self._without_surface(_nested(values) if format.dotted else values, None, "")
        return values or Node({}, source, 0, 0), prompt

    def _without_surface(self, node: Node, holder: Node | None, key: str, group: Node | None = None) -> Node:
        """`holder` is the map or list that `node` is in, and `group` the map around that list."""
        if isinstance(node.value, list):
            items = [self._without_surface(item, node, key, holder) for item in node]
            kept = list(filter(None, items))
            return _like(node, kept) if kept or not items else absent(node)
        if not isinstance(node.value, dict):
            return absent(node) if key != "prompt" and node.at[:3] in self._surface else node
        values = {}
        for name, value in node.mapping.items():
            start = node.key_at(name)[:3]
            if start in self._surface and self._surface[start].kind is SurfaceKind.SERVER and value.mapping:
                self.entries[start] = self._without_surface(value, None, name)
            elif not (key in load("changes")["server_maps"] and _is_off(value)):
                values[name] = self._without_surface(value, node, name)
        rest = _like(node, {name: value for name, value in values.items() if value})
        in_list = holder is not None and isinstance(holder.value, list)
        scalars = (value for name, value in node.mapping.items() if value.text and (in_list or name == "command"))
        if holder is not None and (starts := [each.at[:3] for each in scalars if each.at[:3] in self._surface]):
            shared = group.mapping if group is not None and key == "hooks" else {}
            rest.value = {name: value for name, value in shared.items() if name != "hooks"} | rest.value
            self.entries |= dict.fromkeys(starts, rest)
            return absent(node)
        is_group = in_list and key != "plugins" and isinstance(node["hooks"].value, list) and not rest["hooks"].value
        return absent(node) if is_group or (node.value and not rest.value) else rest


def _homes(side: Side) -> dict[tuple[str, str], list[str]]:
    """The loaded files, by format and home."""
    homes: defaultdict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    for path, kind in side.graph.files.items():
        format = format_of(listed := side.listed_as(path), kind)
        if side.loads(path) and format.syntax != "code":
            layers = (each for each in enumerate(format.layers) if f"/{listed}".endswith(f"/{each[1]}"))
            rank, layer = max(layers, key=lambda each: len(each[1]), default=(0, ""))
            homes[format.name, listed.removesuffix(layer)].append((rank, path))
    return {key: [path for _, path in sorted(paths)] for key, paths in homes.items()}


def _like(node: Node, value: object) -> Node:
    copy = Node(value, node.source, node.start, node.end)
    copy.keys = node.keys
    return copy


def _is_off(server: Node) -> bool:
    return server["enabled"].value is False or server["disabled"].value is True


def _merged(lower: Node, upper: Node, *, joins: bool) -> Node:
    """Maps merge key by key. Lists are joined or replaced, and any other value is replaced."""
    if isinstance(lower.value, dict) and isinstance(upper.value, dict):
        keys = lower.mapping | upper.mapping
        return _like(upper, {key: _merged(lower[key], upper[key], joins=joins) for key in keys})
    if joins and isinstance(lower.value, list) and isinstance(upper.value, list):
        return _like(upper, [*lower, *upper])
    return upper or lower


def _nested(settings: Node) -> Node:
    """Editor settings, whose keys are dotted paths, from wherever the file keeps them."""
    editor = settings["customizations"]["vscode"] or settings
    nested = _like(editor, {"mcp": editor["mcp"]} if editor["mcp"] else {})
    for path, value in (editor["settings"] or editor).mapping.items():
        branch = reduce(lambda below, key: _like(value, {key: below}), path.split(".")[:10][::-1], value)
        nested = _merged(nested, branch, joins=False)
    return nested


def _steps_apart(node: Node, places: list[Span]) -> Node:
    """A workflow, with the steps that hold none of the places and do not steer an agent under `other-steps`."""
    if not node.mapping:
        return node
    values = {key: _steps_apart(value, places) for key, value in node.mapping.items()}
    here = [each[1:3] for each in places if each.path == node.source.path]
    for step in node["steps"]:
        bears = any(step.at[1:3] <= place < step.at[3:] for place in here)
        key = "steps" if bears or re.search(load("changes")["steering_steps"], text_of(step)) else "other-steps"
        if values["steps"] is node["steps"]:
            values |= {name: _like(node["steps"], []) for name in ("steps", "other-steps")}
        values[key].value.append(step)
    return _like(node, {key: value for key, value in values.items() if value.value != [] or not key.endswith("steps")})


def _lines(source: Source) -> Node:
    """A file of any other syntax, as one value."""
    text = "\n".join(line for line in source.lines if line.strip())
    return Node({"content": Node(text, source, 0, len(source.text))}, source, 0, 0)


def _yaml(source: Source) -> Node:
    """Deploy scripts fill in `${NAME}` before parsing, so its braces are never YAML's."""
    try:
        return parse_yaml(source)
    except ReadError:
        return parse_fragment(source, re.sub(r"\$\{(\w+)\}", r"$(\1)", source.text), lambda offset: offset)


def _variables(source: Source) -> Node:
    found = re.finditer(r"(?m)^[ \t]*(?:export +)?([^#\s=]+) *=?(.*)", source.text)
    variables = {each[1]: Node(each[2].strip().strip("\"'"), source, *each.span(2)) for each in found}
    return Node({"env": Node(variables, source, 0, 0)}, source, 0, 0)


def _prefix_rules(source: Source) -> Node:
    """Codex's rules, as the command prefixes of each decision."""
    calls, decisions = parse_starlark(source), Node({}, source, 0, 0)
    if calls.computed or any(call.function != "prefix_rule" for call in calls.literal):
        return _lines(source)
    for call in calls.literal:
        arguments = _like(decisions, dict(zip(("pattern", "decision"), call.positional, strict=False)) | call.keywords)
        choices = ([text_of(each) for each in word.one_or_many()] for word in arguments["pattern"])
        entries = [_like(arguments["pattern"], " ".join(words)) for words in islice(product(*choices), _MAX_PREFIXES)]
        if len(entries) == _MAX_PREFIXES:
            return _lines(source)
        decisions.value.setdefault(arguments["decision"].text or "allow", _like(decisions, [])).value += entries
    return decisions


_SYNTAXES: dict[str, Callable[[Source], Node]] = {
    **dict.fromkeys(("json", "jsonc", "code-workspace"), partial(parse_json, comments=True)),
    **dict.fromkeys(("yaml", "yml"), _yaml),
    "toml": parse_toml,
    "dotenv": _variables,
    "rules": _prefix_rules,
}
