"""Tools as JavaScript frameworks define them: a name, a schema, and a function that takes one object of arguments."""

from pathlib import PurePosixPath
from typing import NamedTuple

from agentlint.code import ir
from agentlint.code.engine.containers import new_map
from agentlint.code.engine.values import Function, Instance, Map, Opaque, Value
from agentlint.code.engine.views import alternatives, is_none, wording
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.program import Program
from agentlint.code.frameworks.support.reading import is_call, option
from agentlint.code.frameworks.support.runs import ToolRun
from agentlint.code.taint.zod import is_zod
from agentlint.knowledge.code import vocabulary
from agentlint.model.servers import ToolDefinition
from agentlint.model.text import Word

BODIES = ("execute", "func", "run", "function", "handler", "_call")
_SCHEMAS = ("input_schema", "parameters", "schema", "argsShape", "paramsSchema", "zodSchema")
_VALIDATES_JSON_SCHEMA = ("agents.", "langchain")
"""The others show a plain JSON Schema to the model, and pass on whatever it answers."""


class Definition(NamedTuple):
    source: Value
    """The call or the object that defines it."""
    name: str
    description: Value | None
    schema: Value | None
    function: Function | None


def definition(program: Program, source: Value, name: str = "") -> Definition:
    """Its parts are named, or else they are a call's arguments, in which the name comes before the description."""
    args = source.args if isinstance(source, Opaque) else ()
    is_spec = not any(isinstance(each, Map) and is_zod(each) and not _is_config(each) for each in args)
    named = source if is_spec else None
    words = [each for each in args if wording(each)]
    bodies = [*(_member(program, named, key) for key in BODIES), *args[::-1]]
    function = next(filter(None, (program.function(each) for each in bodies if each and not is_zod(each))), None)
    schemas = [*(_member(program, named, key) for key in _SCHEMAS), *filter(is_zod, args if not is_spec else ())]
    names = [*args[:1], _member(program, named, "name"), option(named, "id")]
    label = name or next(filter(None, map(_label, names)), "")
    description = _member(program, named, "description") or next((each for each in args[1:] if each in words), None)
    return Definition(source, label, description, next((e for e in schemas if e and not is_none(e)), None), function)


def _label(name: Value | None) -> str:
    """A name's first constant form, or else its wording with `*` for what is decided at run time."""
    forms = [wording(each).replace("{}", "*") for each in alternatives(name)]
    return min((each for each in forms if each.strip("*_-")), key=lambda each: "*" in each, default="")


def _is_config(table: Map) -> bool:
    """Whether a table with a schema in it is a tool's settings, and not the schemas of its arguments."""
    return (
        not all(any(map(is_zod, alternatives(each))) for each in table.entries.values())
        or "inputSchema" in table.entries
    )


def _member(program: Program, owner: Value | None, key: str) -> Value | None:
    found = option(owner, key)
    is_method = isinstance(owner, Instance) and isinstance(found, Function) and key not in owner.attributes
    return program.attribute(owner, key) if owner and is_method else found


def run(builder: Builder, tool: Definition, server: str = "") -> ToolRun:
    """Record what the model is shown, and run the body with its arguments."""
    program, source, function = builder.program, tool.source, tool.function
    shown = Word(wording(tool.description), (tool.description or source).at)
    builder.note(ToolDefinition(server, tool.name, source.at, shown, program.frozen(tool.schema)))
    if not function:
        return ToolRun([], [])
    schema = tool.schema
    if is_call(schema, "mcp", "from_json_schema") or is_call(schema, "ai", "zod_schema"):
        schema = option(schema, "schema", 0)
    elif not (any(map(is_zod, alternatives(schema))) or getattr(source, "name", "").startswith(_VALIDATES_JSON_SCHEMA)):
        schema = None
    if is_call(source, "mastra", "create_tool") and _takes_context(function, program.plain(schema) if schema else None):
        return program.run_with(function, tool.name, schema, lambda data: new_map(data.site, [("context", data)]))
    return program.run_with(function, tool.name, schema, lambda data: data)


def run_unnamed(program: Program, tool: Definition, *, position: int = 0) -> None:
    """Judge the body of a tool that the graph does not hold."""
    if function := tool.function:
        name = tool.name or (function.owner.name if function.owner else function.name)
        name = PurePosixPath(function.at.path).stem if name in vocabulary("handler_names") else name
        program.run_with(function, name, tool.schema if is_zod(tool.schema) else None, lambda data: data, position)


def _takes_context(function: Function, schema: object) -> bool:
    """Before its version 1, Mastra passed the arguments in a field named `context`."""
    if isinstance(schema, dict) and "context" in schema.get("properties", ()):
        return False
    values = (each.value for each in function.code.body or () if isinstance(each, ir.Assign))
    return any(isinstance(each, ir.Member) and each.name == "context" for each in values)
