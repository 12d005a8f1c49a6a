"""Matching a call's arguments with a function's parameters, and telling calls apart by them."""

from collections.abc import Hashable

from agentlint.code import ir
from agentlint.code.engine import containers
from agentlint.code.engine.annotations import admitted
from agentlint.code.engine.choices import identity, one_of
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import (
    Choice,
    Const,
    Data,
    External,
    Function,
    Map,
    Opaque,
    Seq,
    Text,
    Unknown,
    Value,
    parts,
)
from agentlint.code.engine.views import text, wording
from agentlint.code.taint.data import ANY_TOOL, STRUCTURED, direct, is_tool_argument, passed
from agentlint.knowledge.code import builds_agents

_MAX_COMPARED = 16


def by_parameter(state: State, function: Function, arguments: Arguments, *, is_spent: bool) -> Arguments:
    """The arguments with a keyword for each named parameter, then those left for a parameter that collects them."""
    args, kwargs = [*function.bound, *arguments.args], function.preset | arguments.kwargs
    named, kinds = {}, set()
    for parameter in function.code.parameters:
        kinds.add(parameter.kind)
        if parameter.kind == "plain" and args:
            stays = arguments.spread and len(args) == 1 and not parameter.default
            named[parameter.name] = args[0] if stays else args.pop(0)
        elif parameter.kind in ("plain", "keyword") and parameter.name in kwargs:
            named[parameter.name] = kwargs.pop(parameter.name)
        elif parameter.kind in ("plain", "keyword"):
            named[parameter.name] = _missing(state, function, parameter, kwargs.get("**"))
        if parameter.annotation and type(given := named.get(parameter.name)) is Choice:
            named[parameter.name] = admitted(state, function.closure, parameter.annotation, given, is_mixed=is_spent)
    rest, spread = (args, arguments.spread) if "rest" in kinds else ((), False)
    return Arguments(arguments.site, rest, kwargs | named if "keywords" in kinds else named, spread)


def _missing(state: State, function: Function, parameter: ir.Parameter, mapping: Value | None) -> Value:
    site = parameter.site
    if type(parameter.default) is ir.Literal:
        default: Value | None = Const(parameter.default.site, parameter.default.value)
    else:
        default = state.eval_in(function.closure, parameter.default) if parameter.default else None
    if mapping is None:
        return default or Unknown(site, f"?{parameter.name}")
    given = containers.index(state, mapping, Const(site, parameter.name), site)
    return one_of(site, [given, default]) if default and not direct(given) else given


def bind(state: State, function: Function, arguments: Arguments) -> None:
    """Give the running function its variables, from arguments that are matched with its parameters."""
    names, kwargs = state.frame.namespace.names, dict(arguments.kwargs)
    for parameter in function.code.parameters:
        if parameter.kind == "rest":
            value: Value = Seq(arguments.site, list(arguments.args), frozen=True, exact=not arguments.spread)
        elif parameter.kind == "keywords":
            value = containers.keywords(state, Arguments(arguments.site, (), kwargs))
        else:
            value = kwargs.pop(parameter.name) if parameter.name in kwargs else names[parameter.name]
        names[parameter.name] = passed(value, parameter.site, function.code) if type(value) is Data else value


def exact_key(value: Value) -> Hashable:
    """Equal for two arguments that a function cannot tell apart."""
    if isinstance(value, Opaque):
        return value if value.inputs or value.attributes or value.name[0] != "?" else "?"
    if isinstance(value, (Seq, Map)):
        return value, value.tainted
    if type(value) is Choice and not any(given for _, given in value.options):
        return tuple(exact_key(each) for each, _ in value.options)
    if type(value) is Text and not value.tainted:
        return value.site, wording(value)
    if type(value) is Function:
        return value.code, value.closure, *value.bound, *value.preset.values()
    return (value.key, value.model) if type(value) is Data else identity(value)


def constants(arguments: Arguments) -> Hashable:
    """What an outline would lose of the arguments: names, the members of lists, and which tool is called."""

    def kept(value: Value, depth: int = 2) -> Hashable:
        if value.tainted and (data := direct(value)):
            return (data[0].origin, *data[0].path[:2]) if data[0].origin.tool else is_tool_argument(data[0])
        if isinstance(value, (Seq, Map, Text)) and depth:
            return tuple(kept(each, depth - 1) for each in parts(value)[:_MAX_COMPARED])
        is_built = type(value) is External and builds_agents(value.name)
        return exact_key(value) if is_built or isinstance(value, (Const, Function)) else None

    return tuple(map(kept, arguments.values))


def routed_tool(arguments: Arguments) -> str:
    """The tool whose whole call is being passed to a dispatcher: its arguments with its name, or in a callback."""
    values = arguments.values
    closures = [each.closure for each in values if type(each) is Function and each.closure.parent]
    if not closures and not any(each.tainted for each in values):
        return ""
    found = layer = [*values, *(each for closure in closures for each in closure.names.values())]
    for _ in range(2):
        layer = [part for each in layer if each.tainted and type(each) is Map for part in parts(each)]
        found = found + layer
    tools = sorted({data.origin.tool for each in found for data in direct(each) if data.path == (STRUCTURED,)})
    return next((tool for tool in tools if closures or tool == ANY_TOOL or tool in map(text, found)), "")


def holds_constants(result: Value | None, arguments: Arguments) -> bool:
    """Whether the result is a table with a constant argument in it, as a schema or a tool's definition is."""
    given = {each for each in arguments.values if type(each) is Const and isinstance(each.value, str)}
    return type(result) is Map and any(given.intersection([each, *parts(each)]) for each in parts(result))
