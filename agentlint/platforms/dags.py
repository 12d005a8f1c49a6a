"""Literal `depends_on` graphs in YAML."""

from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.model.agents import Edge, EdgeKind, Scope, ScopeKind, WorkflowStep
from agentlint.model.facts import Dangling, Unresolved
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source, Span
from agentlint.syntax.yaml import parse_yaml

_Nodes = dict[str, tuple[Span, Node]]


def may_be_a_plan(path: str) -> bool:
    """CI systems keep their own `depends_on` files in dot folders."""
    in_dot_folder = any(part.startswith(".") and part != ".claude" for part in path.split("/"))
    return not in_dot_folder and "compose" not in path.rpartition("/")[2]


def read_dags(source: Source) -> Iterator[object]:
    """Raises `ReadError`."""
    document = parse_yaml(source)
    if document.mapping.keys().isdisjoint(load("dags")["foreign_document_keys"]):
        for label, nodes in _graphs(document):
            if _is_an_agent_plan(f"{source.path} {label}", nodes):
                yield from _steps(Scope(ScopeKind.PROGRAM, label or source.path, source.path), nodes)


def _graphs(document: Node) -> Iterator[tuple[str, _Nodes]]:
    """Each graph with its path of keys. Lists that stand side by side may refer to each other, so they are one."""
    pending = [("", Node({"": document}, document.source, 0, 0))]
    while pending:
        label, holder = pending.pop()
        children = holder.mapping or {str(index): item for index, item in enumerate(holder)}
        groups = {key: _members(child) for key, child in children.items()}
        linked = [key for key, members in groups.items() if any("depends_on" in n for _, n in members.values())]
        if linked and holder.mapping:
            nodes = {name: node for members in groups.values() for name, node in members.items()}
            yield f"{label}.{linked[0]}".strip("."), nodes
        pending += [
            (f"{label}.{key}", child) for key, child in children.items() if not (holder.mapping and key in linked)
        ]


def _members(collection: Node) -> _Nodes:
    if collection.mapping:
        entries = collection.mapping.items()
        return {name: (collection.key_at(name), node) for name, node in entries if node.mapping or not node.value}
    names = ((next((item[key] for key in load("dags")["name_keys"] if item[key]), None), item) for item in collection)
    return {str(name.value): (name.head, item) for name, item in names if name}


def _needs(node: Node) -> list[Node]:
    return [need for need in node["depends_on"].one_or_many() if isinstance(need.value, str | int)]


def _is_an_agent_plan(where: str, nodes: _Nodes) -> bool:
    signs, keys = load("dags"), {key for _, node in nodes.values() for key in node.mapping}
    if not keys.isdisjoint(signs["foreign_node_keys"]):
        return False
    if not keys.isdisjoint(signs["agent_keys"]):
        return True
    is_linked = any(str(need.value) in nodes for _, node in nodes.values() for need in _needs(node))
    return is_linked and "command" not in keys and any(word in where.lower() for word in signs["plan_words"])


def _steps(scope: Scope, nodes: _Nodes) -> Iterator[object]:
    prefix, names = f"{scope.path}::{scope.name}::", tuple(nodes)
    for name, (at, node) in nodes.items():
        yield WorkflowStep(prefix + name, name, at, scope)
        for need in _needs(node):
            target = str(need.value)
            if target in nodes:
                yield Edge(EdgeKind.DEPENDS, prefix + name, prefix + target, need.at)
            elif "{" in target or "$" in target or "*" in target:
                yield Unresolved(need.at, f"what `{name}` depends on is chosen at run time")
            else:
                yield Dangling(need.at, "DAG node", target, names, name)
