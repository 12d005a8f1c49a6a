"""Literal `depends_on` graphs."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from agentlint.code.engine.observations import Observations
from agentlint.code.engine.values import Const, Instance, Map, Opaque, Seq, Value, parts
from agentlint.code.engine.views import constant, elements
from agentlint.knowledge import load
from agentlint.model.agents import Edge, EdgeKind, Scope, ScopeKind, WorkflowStep
from agentlint.model.facts import Dangling, Unresolved


class Node(NamedTuple):
    value: Value
    name: Value | None


def plans(observed: Observations) -> Iterator[object]:
    """Steps, their edges, and the names that point at nothing."""
    seen: set[Hashable] = set()
    counts: defaultdict[str, int] = defaultdict(int)
    for nodes, whole in sorted(_groups(observed), key=lambda group: -len(group[0])):
        marks = {(node.value.site, constant(node.name)) for node in nodes}
        foreign = any(key in _fields(node.value) for node in nodes for key in load("dags")["foreign_node_keys"])
        if not marks <= seen and not foreign:
            seen |= marks
            path = nodes[0].value.at.path
            counts[path] += 1
            yield from _plan(nodes, Scope(ScopeKind.PROGRAM, f"plan {counts[path]}", path), whole)


def _groups(observed: Observations) -> Iterator[tuple[list[Node], bool]]:
    """The nodes of each plan, and whether those are all of them."""
    placed = set()
    for plan in observed.plan_lists:
        keys = {value: plan.keys[key] for key, value in plan.entries.items()} if isinstance(plan, Map) else {}
        values = [each for part in parts(plan) for each in elements(part)]
        placed.update(values)
        whole = plan.exact if isinstance(plan, Seq) else isinstance(plan, Map) and not plan.rest
        yield [Node(each, _name(each) or keys.get(each)) for each in values], whole
    loose = {_kind(value) for value in observed.plans if value not in placed and not isinstance(value, Map)}
    made: list[Value] = (
        [*observed.calls, *(each for cls in observed.classes for each in cls.instances)] if loose else []
    )
    groups = defaultdict(list)
    for value in made:
        if value not in placed and _kind(value) in loose:
            groups[_kind(value)].append(Node(value, _name(value)))
    yield from ((nodes, True) for nodes in groups.values())


def _kind(value: Value) -> Hashable:
    """Nodes that no list holds belong together when one file makes them in the same way."""
    if isinstance(value, Opaque):
        return value.site.source, value.name, value.receiver
    return value.site.source, value.cls if isinstance(value, Instance) else None


def _fields(value: Value) -> dict[Any, Value]:
    if isinstance(value, Instance):
        return value.attributes
    return value.entries if isinstance(value, Map) else value.kwargs if isinstance(value, Opaque) else {}


def _name(value: Value) -> Value | None:
    fields = _fields(value)
    named = next((fields[key] for key in (*load("dags")["name_keys"], "node_id", "step_id") if key in fields), None)
    return named or (value.args[0] if isinstance(value, Opaque) and value.args else None)


def _plan(nodes: list[Node], scope: Scope, whole: bool) -> Iterator[object]:
    names = {node.value: str(name) for node in nodes if (name := constant(node.name)) is not None}
    ids = {name: f"{scope.path}::{scope.name}::{name}" for name in names.values()}
    whole = whole and len(names) == len(nodes)
    for value, written in nodes:
        if value not in names or not written:
            continue
        name = names[value]
        yield WorkflowStep(ids[name], name, written.at, scope)
        for each in elements(_fields(value).get("depends_on")):
            wanted = str(each.value) if isinstance(each, Const) else names.get(each)
            if wanted in ids:
                yield Edge(EdgeKind.DEPENDS, ids[name], ids[wanted], each.at)
            elif wanted is not None and whole:
                yield Dangling(each.at, "DAG node", wanted, tuple(ids), name)
            else:
                yield Unresolved(each.at, f"what `{name}` depends on")
