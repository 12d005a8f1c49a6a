"""Operations on objects, functions and tasks. Work that is scheduled runs at once."""

from dataclasses import replace

from agentlint.code import ir
from agentlint.code.engine import classes, containers, members
from agentlint.code.engine.choices import data_in, picked_by
from agentlint.code.engine.library import reach
from agentlint.code.engine.observations import Nearness
from agentlint.code.engine.operations.collections import map_
from agentlint.code.engine.operations.registry import Use, operation
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import (
    Choice,
    Class,
    Const,
    Function,
    Instance,
    Map,
    Module,
    Opaque,
    Seq,
    Unknown,
    Value,
)
from agentlint.code.engine.views import alternatives, constant, is_a, is_none, text, wording
from agentlint.code.taint import gates
from agentlint.code.taint.data import EXIT, is_tool_name
from agentlint.model.code import FragileGather

_FRAMEWORK_MEMBERS = 30
"""A base class with more members than this looks up those of its subclasses, and not its own."""


@operation
def same(use: Use) -> Value:
    return use.first


@operation
def last(use: Use) -> Value:
    return use.arguments.values[-1] if use.arguments.values else use.unknown


@operation
def measure(use: Use) -> Value:
    """A result that holds none of the arguments' text."""
    return use.unknown


@operation
def exit_(use: Use) -> Value:
    use.state.throw(EXIT)
    use.state.alive = False
    return use.unknown


@operation
def get_member(use: Use) -> Value:
    """A member under a computed name. Untrusted data may pick any whose name has the right start."""
    state, site, owner, name = use.state, use.site, use.first, use.arguments.get(1)
    if (node := use.arguments.node) and node.args[1:] and not isinstance(node.args[1], ir.Literal):
        state.nears(Nearness.USES)
    if text(name):
        is_absent = isinstance(owner, Function) and text(name) not in owner.attributes and text(name)[:2] != "__"
        return (is_absent and use.arguments.get(2)) or state.attribute(owner, text(name), site)
    if isinstance(owner, Choice):
        return state.fork(owner, lambda each: get_member(use._replace(first=each)))
    if not (name and isinstance(owner, (Instance, Module)) and (chosen := data_in(name))):
        return Unknown(site, "?getattr()", inputs=picked_by(name) if name else ())
    prefix = min((wording(each).partition("{}")[0] for each in alternatives(name) if each.tainted), key=len)
    tables = [each.attributes for each in owner.cls.lineage] if isinstance(owner, Instance) else [owner.names]
    names = [each for table in tables for each in table if each.startswith(prefix) and not each.startswith(("__", "<"))]
    inherited: dict[str, Value] = {}
    if isinstance(owner, Instance):  # A base class may look up what only its subclasses define.
        heirs = (each for each in state.observed.classes if owner.cls in each.lineage[1:])
        added = {name: each for cls in heirs for name, each in cls.attributes.items() if isinstance(each, Function)}
        wanted = [each for each in added if each.startswith(prefix) and each[0] not in "_<"]
        base = state.frame.function and state.frame.function.owner
        if base and len(base.attributes) > _FRAMEWORK_MEMBERS and not prefix and (wanted or owner.cls is not base):
            names, wanted = ([each for each in listed if not base.find(each)] for listed in (names, wanted))
            state.observed.unresolved(site.span, f"the members of `{base.name}` itself that model output may pick here")
        inherited = {each[len(prefix) :]: members.bind(state, added[each], owner, site) for each in wanted}
    found = inherited | {each[len(prefix) :]: state.attribute(owner, each, site) for each in names}
    if is_tool_name(chosen[0].key):
        chosen[0].origin.picks_member, running = True, state.frame.function and state.frame.function.code
        found = {name: each for name, each in found.items() if getattr(each, "code", ...) is not running}
    return gates.look_up(state, site, Map(site, found, literal=False), chosen[0], None)


@operation
def import_(use: Use) -> Value:
    """A module by its name. A relative name is taken to start from the package of the code that asks."""
    state, site = use.state, use.site

    def load(name: Value) -> Value:
        if text(name):
            return state.eval(ir.Import(site, text(name)))
        state.observed.unresolved(site.span, "a module that is only named at run time", detail=not name.tainted)
        return Unknown(site, "?module", inputs=picked_by(name))

    return state.fork(use.first, lambda each: None if is_none(each) else load(each))


@operation
def all_members(use: Use) -> Value | None:
    """An object's members with their names, or with the detail `names` only those."""
    owner, site = use.first, use.site
    if not isinstance(owner, (Instance, Class, Module)):
        return None
    cls = owner.cls if isinstance(owner, Instance) else owner
    tables = [cls.names] if isinstance(cls, Module) else [each.attributes for each in cls.lineage]
    kept = (name for table in tables for name, each in table.items() if isinstance(each, (Function, Class, Opaque)))
    names = [Const(site, name) for name in dict.fromkeys(kept) if not name.startswith(("__", "<"))]
    if use.detail:
        return Seq(site, [*names])
    return Seq(site, [Seq(site, [each, use.state.attribute(owner, each.value, site)], frozen=True) for each in names])


@operation
def has_member(use: Use) -> Value:
    """Of a function, all the members that the program adds are known."""
    name = text(use.arguments.get(1))
    is_known = isinstance(use.first, Function) and name and not name.startswith("__")
    return (
        Const(use.site, name in use.first.attributes) if is_known and isinstance(use.first, Function) else use.unknown
    )


@operation
def set_member(use: Use) -> Value | None:
    name, value = text(use.arguments.get(1)), use.arguments.get(2)
    if not (isinstance(use.first, (Instance, Function)) and name and value):
        return None
    members.set_attribute(use.state, use.first, name, value)
    return Const(use.site, None)


@operation
def fields(use: Use) -> Value:
    """An object's fields as a table."""
    return containers.new_map(use.site, use.first.attributes.items()) if isinstance(use.first, Instance) else use.first


@operation
def copy_record(use: Use) -> Value | None:
    owner, changes = use.first, use.arguments.kwargs
    if not (isinstance(owner, Instance) and classes.is_record(owner.cls)):
        return None
    update = changes.get("update")
    return Instance(use.site, owner.cls, owner.attributes | (update.entries if isinstance(update, Map) else changes))


@operation
def partial(use: Use) -> Value | None:
    """With the detail `receiver`, the first argument after the function is only its receiver."""
    function = use.first
    if not isinstance(function, Function):
        return None
    given = use.rest.args[bool(use.detail) :]
    return replace(function, bound=(*function.bound, *given), preset=function.preset | use.arguments.kwargs)


@operation
def call(use: Use) -> Value | None:
    """Call the first function among the arguments with those that follow it.

    If none is the program's, a detail says which argument is called: `anything` for the first, or `third`.
    """
    args = use.arguments.args
    at = next((n for n, each in enumerate(args[:3]) if any(isinstance(e, Function) for e in alternatives(each))), None)
    if at is None and not use.detail:
        return None
    at = min(2, len(args) - 1) if at is None and use.detail == "third" else at
    return use.state.call(args[at or 0], Arguments(use.site, args[(at or 0) + 1 :], use.arguments.kwargs))


@operation
def call_target(use: Use) -> Value | None:
    """A thread or a process, which is taken to start. Calling its target leaves it an object of the library."""
    kwargs, given = use.arguments.kwargs, use.arguments.kwargs.get("args")
    if "target" in kwargs and any(each.tainted for each in kwargs.values()):
        args = containers.items_of(use.state, given, use.site)[0] if given else []
        named = kwargs.get("kwargs")
        start = use.state.here()
        use.state.call(kwargs["target"], Arguments(use.site, args, named.entries if isinstance(named, Map) else {}))
        use.state.resume(start)
    return None


@operation
def call_with_handle(use: Use) -> Value | None:
    """Call a function with a handle like the receiver, such as a transaction, and with the other arguments.

    A detail names the kind of handle.
    """
    if not isinstance(function := use.arguments.get(1), Function):
        return None
    handle = use.first
    if use.detail and isinstance(handle, Opaque):
        handle = reach(handle, f".{use.detail}", use.site)
    return use.state.call(function, Arguments(use.site, [handle, *use.arguments.args[2:]], use.arguments.kwargs))


@operation
def call_partial(use: Use) -> Value | None:
    """Call what a partial application of a library's function stands for."""
    if not (isinstance(made := use.first, Opaque) and made.args):
        return None
    given = Arguments(made.args[0].site, [*made.args[1:], *use.rest.args], made.kwargs | use.arguments.kwargs)
    return use.state.call(made.args[0], given)


@operation
def then(use: Use) -> Value | None:
    """Give the first argument to the function that follows it."""
    function = use.arguments.get(1)
    return function and use.state.call(function, Arguments(use.site, [use.first]))


@operation
def task(use: Use) -> Value | None:
    """What an event loop, a task group or an exit stack is handed."""
    if (given := use.arguments.get(1)) and is_a(use.first, "task_groups"):
        _report_fragile(use.state, use.first.site, given)
    return given


@operation
def pool_map(use: Use) -> Value | None:
    if len(use.rest.args) < 2 or not isinstance(function := use.rest.args[0], Function):
        return None
    results = map_(use._replace(arguments=use.rest, first=function, detail="function first")) or use.unknown
    _report_fragile(use.state, use.site, results)
    return results


@operation
def gather(use: Use) -> Value:
    """The results of several tasks: the arguments, or with the detail `list` the items of the first."""
    arguments = use.arguments
    results = use.first if use.detail else Seq(use.site, list(arguments.args), exact=not arguments.spread)
    tolerant = "return_exceptions" in arguments.kwargs and constant(arguments.kwargs["return_exceptions"]) is not False
    if not tolerant and isinstance(results, Seq) and (len(results.items) > 1 or not results.exact):
        _report_fragile(use.state, use.site, results)
    return results


def _report_fragile(state: State, site: ir.Site, results: Value) -> None:
    """Report results of model calls that do not catch their own failures."""
    if any(each.origin.call and not each.origin.caught for each in data_in(results)):
        state.observed.report(FragileGather(site.span, state.where))
