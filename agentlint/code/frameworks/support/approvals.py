"""Callbacks, hooks and middleware that see each tool call, tried with the name of each tool."""

from collections.abc import Callable
from dataclasses import fields
from enum import IntEnum
from functools import cache

from agentlint.code import ir
from agentlint.code.engine.values import Const, Function, Map, Seq, Unknown, Value
from agentlint.code.frameworks.support.functions import asks_first
from agentlint.code.frameworks.support.runs import ToolRun
from agentlint.code.frameworks.support.servers import tool_name
from agentlint.code.frameworks.support.tools import Held
from agentlint.code.ir import Site
from agentlint.knowledge.code import camel_case
from agentlint.model.grants import Grant, ToolKind

UNLISTED = "\0"
"""The name of a tool that no code mentions."""


class Verdict(IntEnum):
    """What a guard does with the calls of one tool. The strictest of several guards decides."""

    PASSES = 0
    CHECKS = 1
    """It refuses some, by their arguments or by the state of the run."""
    ASKS = 2
    REFUSES = 3


def verdict(run: ToolRun, refuses: Callable[[Value], bool]) -> Verdict:
    refusals = [*map(refuses, run.returns)]
    if asks_first(run):
        return Verdict.ASKS
    if not any(refusals):
        return Verdict.PASSES
    return Verdict.REFUSES if all(refusals) else Verdict.CHECKS


def guarded(held: list[Held], guard: str, judge: Callable[[str], Verdict], *, full_names: bool = False) -> list[Held]:
    """The tools behind a guard. With `full_names`, it knows each tool by just the name that its grant has."""
    judge = cache(judge)
    names = {each: each.tool if full_names else name_in_calls(each) for each in held if isinstance(each, Grant)}
    # Nobody ships a guard that refuses everything: what opens it is somewhere else.
    opens = any(judge(name) is not Verdict.REFUSES for name in names.values())
    kept: list[Held] = []
    for each in held:
        if not isinstance(each, Grant):
            kept.append(each)
            continue
        found = judge(names[each])
        # A guard that refuses whatever it does not list may list a toolkit's tools under names that are not known here.
        is_exact = full_names or each.kind in (ToolKind.FUNCTION, ToolKind.MCP)
        if found is Verdict.ASKS:
            kept.append(each._replace(unattended=False, approval=None))
        elif found is Verdict.PASSES or (found is Verdict.CHECKS and "*" in each.tool):
            kept.append(each)
        elif "*" in each.tool:
            kept.append(each._replace(whole_server=False))
        elif found is Verdict.CHECKS or not opens or (not is_exact and judge(UNLISTED) is Verdict.REFUSES):
            assumed = f"`{guard}` may refuse calls of `{each.tool}`, and is assumed to let an attacker's through."
            kept.append(each._replace(assumed=each.assumed or assumed) if each.unattended else each)
    return kept


def name_in_calls(grant: Grant) -> str:
    return UNLISTED if "*" in grant.tool else tool_name(grant)


def reads_tool_calls(function: Function) -> bool:
    """Whether its own body looks at the tool calls of a message."""
    pending: list[object] = [function.code.body]
    for node in pending:
        if node == "tool_calls":
            return True
        if isinstance(node, ir.Expr | ir.Stmt):
            pending += [getattr(node, each.name) for each in fields(node)]
        elif isinstance(node, list | tuple) and not isinstance(node, Site):
            pending += node
    return False


def record(site: Site, **known: Value | str) -> Map:
    """A dict of which only these entries are known."""
    keys: dict[str, Value] = {key: Const(site, key) for key in known}
    return Map(site, _values(site, known), keys, rest=[(None, Unknown(site, "?rest"))])


def thing(site: Site, **known: Value | str) -> Unknown:
    """An object of which only these attributes are known."""
    return Unknown(
        site, "?given", attributes=_values(site, {camel_case(key): each for key, each in known.items()} | known)
    )


def states(site: Site, tool: str, defaults: dict[str, Value] | None = None) -> list[Value]:
    """A LangGraph state whose last message calls the tool: as a dict, and as an object."""
    reply = thing(site, tool_calls=Seq(site, [record(site, name=tool)]))
    messages = Seq(site, [reply], exact=False)
    return [record(site, messages=messages), thing(site, **(defaults or {}) | {"messages": messages})]


def _values(site: Site, known: dict[str, Value | str]) -> dict[str, Value]:
    return {key: Const(site, each) if isinstance(each, str) else each for key, each in known.items()}
