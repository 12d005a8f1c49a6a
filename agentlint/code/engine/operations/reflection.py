"""Operations that take a member or a module by its name."""

import re

from agentlint.code import ir
from agentlint.code.engine import containers, members
from agentlint.code.engine.choices import data_in, picked_by
from agentlint.code.engine.observations import Nearness
from agentlint.code.engine.operations.registry import Use, operation
from agentlint.code.engine.state import State
from agentlint.code.engine.values import (
    Choice,
    Class,
    Const,
    Data,
    Function,
    Instance,
    Map,
    Module,
    Opaque,
    Seq,
    Unknown,
    Value,
)
from agentlint.code.engine.views import alternatives, is_none, text, wording
from agentlint.code.taint import gates
from agentlint.code.taint.data import is_tool_name, is_untraceable
from agentlint.code.taint.guards import Guards

_FRAMEWORK_MEMBERS = 30
"""A base class with more members than this looks up those of its subclasses, and not its own."""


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
    key = min(chosen, key=is_untraceable)
    found = {each.removeprefix(prefix): member for each, member in _pickable(state, site, owner, prefix, key).items()}
    if is_tool_name(key.key):
        key.origin.picks_member, running = True, state.frame.function and state.frame.function.code
        found = {each: member for each, member in found.items() if getattr(member, "code", ...) is not running}
    if not found:
        return Unknown(site, "?getattr()", inputs=picked_by(name))
    return gates.look_up(state, site, Map(site, found, literal=False), key, None)


def _pickable(state: State, site: ir.Site, owner: Instance | Module, prefix: str, key: Data) -> dict[str, Value]:
    """A tool's name, and data that can no longer be traced, are taken to pick no private member and no constant."""
    tables = [each.attributes for each in owner.cls.lineage] if isinstance(owner, Instance) else [owner.names]
    own = {name: each for table in reversed(tables) for name, each in table.items()}
    added = _added_by_subclasses(state, owner.cls) if isinstance(owner, Instance) else {}
    base = state.frame.function and state.frame.function.owner
    is_framework = base and len(base.attributes) > _FRAMEWORK_MEMBERS and not prefix
    if base and is_framework and isinstance(owner, Instance) and (added or owner.cls is not base):
        if is_untraceable(key):
            state.observed.unresolved(site.span, "the members that model output may pick here")
            return {}
        state.observed.unresolved(site.span, f"the members of `{base.name}` itself that model output may pick here")
        own, added = ({name: each for name, each in table.items() if not base.find(name)} for table in (own, added))
    if not prefix and (is_tool_name(key.key) or is_untraceable(key)):
        hides = any(re.match("_[^_]", name) and isinstance(each, Function) for name, each in own.items())
        if hides and not Guards(key, state.context, ()).exclude_first("_", "constant"):
            state.observed.unresolved(site.span, "the private methods that model output may pick here")
        own = {name: each for name, each in own.items() if name[0] != "_" and not isinstance(each, Const)}
    found = {name: members.bind(state, each, owner, site) for name, each in added.items() if name.startswith(prefix)}
    wanted = (name for name in own if name.startswith(prefix) and not name.startswith(("__", "<")))
    return found | {name: state.attribute(owner, name, site) for name in wanted}


def _added_by_subclasses(state: State, cls: Class) -> dict[str, Value]:
    """A base class may look up the public methods that only its subclasses define."""
    defined = (each for heir in cls.heirs(state.observed.classes) for each in heir.attributes.items())
    return {name: each for name, each in defined if isinstance(each, Function) and name[0] not in "_<"}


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
def variables(use: Use) -> Value:
    """Those of the running function as a table, or with a detail those of its module."""
    state, namespace = use.state, use.state.frame.namespace
    module, names = namespace.module, dict(namespace.module.names if use.detail else namespace.names)
    for name in list(module.imports) if use.detail and not state.front.is_package(module.path) else ():
        names[name] = state.attribute(module, name, use.site)
    table = containers.new_map(use.site, (each for each in names.items() if not isinstance(each[1], Module)))
    table.literal = False
    return table


@operation
def subclasses(use: Use) -> Value:
    """One call of them all, as a registry makes it, would mix the data of tools that are each judged alone."""
    use.state.observed.unresolved(use.site.span, "the subclasses that are looked up here")
    return Unknown(use.site, "?subclasses")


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
