"""From the values in a tool list to grants. Frameworks borrow each other's tools, so one reader serves them all."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from agentlint.code import ir
from agentlint.code.engine.values import Choice, Class, External, Function, Instance, Opaque, Seq, Value
from agentlint.code.engine.views import alternatives, constant, elements, is_none, last_name, text
from agentlint.code.frameworks.support.builder import Builder, Link
from agentlint.code.frameworks.support.functions import asks_first, by_name_alone, class_body, define, delegations
from agentlint.code.frameworks.support.reading import comes_from, listed, may_be_true, option, strings
from agentlint.code.frameworks.support.servers import Servers
from agentlint.knowledge.hosts import is_shared_host
from agentlint.knowledge.mcp import class_tool
from agentlint.knowledge.stock_tools import StockTool, stock_tools
from agentlint.model.agents import Agent
from agentlint.model.code import AutoApproval
from agentlint.model.environments import Host, HostAllowlist
from agentlint.model.grants import ALL_BUT_EXEC, Approval, Capability, Grant, Tool, ToolKind
from agentlint.syntax.source import Span

Held = Grant | Link
Reader = Callable[["Tools", Value, Span], list[Held] | None]
"""Reads the tools that are particular to one framework, and gives None for any other value."""

_FRAMEWORKS = (
    "agents",
    "langchain",
    "crewai",
    "google.adk",
    "pydantic_ai",
    "anthropic",
    "smolagents",
    "autogen",
    "strands",
    "agno",
)
_WRAPPERS = frozenset(
    {"tool", "function_tool", "beta_tool", "beta_async_tool", "from_function", "from_langchain", "tool_from_langchain"}
    | {"Tool", "StructuredTool", "FunctionTool", "LongRunningFunctionTool", "AuthenticatedFunctionTool", "CustomTool"}
    | {"LangchainTool", "CrewaiTool", "NativeTool"}
)
_WRAPPED = ("func", "function", "coroutine", "on_invoke_tool", "tool")
_APPROVALS = ("needs_approval", "requires_approval", "require_confirmation")
_BODIES = ("_run", "_arun", "run_async", "call", "forward", ir.CALL)
_CONTENTS = ("get_tools", "tools")
_DEEPEST = 12
_MOST_LISTS = 32


class Tools:
    def __init__(self, builder: Builder, servers: Servers, readers: Iterable[Reader]) -> None:
        self.builder = builder
        self.program = builder.program
        self.servers = servers
        self.readers = tuple(readers)
        self._open: list[Value] = []
        self._done: dict[tuple[Value, Span], tuple[Held, ...]] = {}

    def give(self, agent: Agent, held: Iterable[Held]) -> None:
        grants = dict.fromkeys(agent.grants)
        for each in held:
            if isinstance(each, Link):
                self.builder.link(agent.id, each)
            else:
                grants[self._doubted(each)] = None
        agent.grants = list(grants)

    def under(self, owner: Value, keyword: str, position: int | None = None) -> list[Held]:
        """All that a list setting gives."""
        setting, found = option(owner, keyword, position), list[Held]()
        for each in listed(owner, keyword, position):
            at = self._near(each, owner)
            found += self._one_of(each, at) if each is setting and keyword == "tools" else self.read(each, at)
        return found

    def _one_of(self, choice: Value, at: Span) -> list[Held]:
        """What a setting gives, with the lists that have each tool, where it may be one of several."""
        whole, places = self.read(choice, at), defaultdict(set)
        for number, each in enumerate(_lists(choice)):
            for held in self.read(each, at):
                places[held.tool if isinstance(held, Grant) else ""].add(number)
        return [_in_lists(each, places[each.tool], choice) if isinstance(each, Grant) else each for each in whole]

    def offered(self, setting: Value | None, tool: Value, held: list[Held]) -> list[Held]:
        """What one item of a list setting gives, where the setting may be one of several lists."""
        numbers = {number for number, each in enumerate(_lists(setting)) if tool in elements(each)}
        return [_in_lists(each, numbers, setting) if isinstance(each, Grant) else each for each in held]

    def read(self, value: Value, at: Span) -> list[Held]:
        """What a tool, a toolkit or a list of them gives. What cannot be resolved is assumed dangerous."""
        if value in self._open or is_none(value):
            return []
        if len(self._open) > _DEEPEST:
            return self.unknown(value, at)
        if (value, at) not in self._done:
            self._open.append(value)
            self._done[value, at] = tuple(dict.fromkeys(self._read(value, at)))
            self._open.pop()
        return list(self._done[value, at])

    def picked(self, held: list[Held], names: list[str] | None) -> list[Held]:
        """The same tools, with those of MCP servers cut down to the names, if there are any."""
        return [
            kept
            for each in held
            for kept in (self.servers.narrowed(each, names) if names and isinstance(each, Grant) else [each])
        ]

    def grant(self, name: str, tool: Tool, at: Span, *aliases: str) -> Grant:
        return Grant.of(name, self.servers.mcp.overridden(tool, name, *aliases), at, unattended=True)

    def function(self, function: Function, at: Span, options: Value | None = None, name: str = "") -> list[Held]:
        name = name or function.declared.name
        first = [each.name for each in function.code.parameters[:1]]
        if function.owner and not function.bound and first not in (["self"], ["cls"]):
            function = replace(function, owner=None)  # Its class is only a namespace.
        run = self.program.run_tool(function, name)
        description = option(options, "description_override") or option(options, "description")
        define(self.builder, "", name, function, description, function.declared.at)
        held: list[Held] = [self.grant(name, class_body(self.builder, name, run), at, function.declared.name)]
        held += delegations(run, at)
        for result in (each for value in run.returns for each in elements(value) if last_name(each) == "Command"):
            held += self.read(result, at)
        return gated(held, asks_first(run))

    def stock(self, qualified: str, at: Span, call: Value | None = None) -> list[Held] | None:
        found = stock_tools(qualified)
        if found is None:
            return None
        selected = strings(option(call, "selected_tools"))
        return [self._limited(each, at, call) for each in found if not selected or each.name in selected]

    def unknown(self, value: Value, at: Span, name: str = "") -> list[Held]:
        """A library's tool that is not in the knowledge files is classed by its name, anything else as dangerous."""
        name = name or (last_name(value) if isinstance(value, Opaque) else "").rstrip("[]").lstrip("?") or "tools"
        if isinstance(value, External) and not class_tool("", name).assumed and name not in _CONTENTS:
            tool = by_name_alone(name, ToolKind.OTHER, f"`{name}` is classed by its name alone.")
        else:
            assumed = f"`{name}` could not be resolved, so it is assumed dangerous."
            tool = Tool(ALL_BUT_EXEC, ToolKind.OTHER, assumed, guessed=ALL_BUT_EXEC)
        grant = self.grant(name, tool, at)
        if grant.assumed:
            self.program.unresolved(at, f"the tool or tool list `{name}`")
        return [grant]

    def always(
        self, value: Value | None, approves: Callable[[Value], bool] = lambda each: constant(each) is True
    ) -> bool:
        """Whether a flag is set, or a callback gives an approving result whatever it is asked."""
        if value is None or not self.program.function(value):
            return value is not None and approves(value)
        results = self.program.returns(value)
        return bool(results) and all(map(approves, results)) and not self.program.raises(value)

    def asks(self, setting: Value | None) -> bool:
        """Whether a setting has a person approve calls. One that the deployment decides counts, and is said aloud."""
        if setting is None or constant(setting) is not None or self.program.function(setting):
            return self.always(setting)
        if chosen := may_be_true(setting):
            self.program.unresolved(setting.at, "whether this approval is switched on")
        return chosen

    def waved_through(self, held: list[Held], approver: Value, *agents: str) -> list[Held]:
        """The same tools when code answers every request for approval with yes."""
        function = self.program.function(approver)
        name = function.name if function else ""
        at = (function or approver).at
        self.builder.note(AutoApproval(at, name or at.path, agents))
        return approved(held, Approval(at, name))

    def _doubted(self, grant: Grant) -> Grant:
        """A server or a server's tool of which nothing is known is as much a guess as a list that cannot be read."""
        if not grant.assumed or grant.server in (None, "*"):
            return grant
        if grant.whole_server and grant.tool.endswith("__*"):
            self.program.unresolved(grant.at, f"the tools of the MCP server `{grant.server}`", detail=True)
        elif grant.unknown and not grant.guessed:
            self.program.unresolved(grant.at, f"what the tool `{grant.tool}` does", detail=True)
        else:
            return grant
        return grant._replace(guessed=grant.capabilities)

    def perhaps(self, grant: Grant, table: Span) -> Grant:
        """Each agent that picks from a catalogue may hold any of it, and none is likely to hold it all."""
        self.program.unresolved(table, "which tools are picked from this table at run time")
        assumed = f"`{grant.tool}` is one of a table's tools, which are picked at run time."
        return grant._replace(assumed=grant.assumed or assumed, guessed=grant.capabilities)

    def _near(self, value: Value, owner: Value) -> Span:
        return value.at if value.at.path == owner.at.path else owner.at

    def _read(self, value: Value, at: Span) -> list[Held]:
        if isinstance(value, Seq | Choice):
            picks = self.program.picks(value)
            return [
                self.perhaps(held, held.at) if each in picks and isinstance(held, Grant) else held
                for each in elements(value)
                for held in self.read(each, self.program.place(value, each))
            ]
        for reader in self.readers:
            if (found := reader(self, value, at)) is not None:
                return found
        if isinstance(value, Function):
            decorator = next(filter(_is_wrapper, value.decorators), None)
            return self._wrapped(value, decorator, at) if decorator else self.function(value, at)
        if isinstance(value, Class):
            value = self.program.instance(value)
        found = self._instance(value, at) if isinstance(value, Instance) else self._library(value, at)
        return self.unknown(value, at) if found is None else found

    def _library(self, value: Value, at: Span) -> list[Held] | None:
        if not isinstance(value, External):
            return None
        if _is_wrapper(value):
            named = (option(value, keyword) for keyword in _WRAPPED)
            inner = next(
                (each for each in [*named, *value.args] if each and not text(each) and not is_none(each)), None
            )
            return self._wrapped(inner, value, at) if inner else None
        if (found := self.stock(value.callee, at, value)) is not None:
            return gated(found, self._needs_approval(value))
        # A toolkit's list, a method of a tool, a class method that builds one, or a decorator of another library.
        if value.wraps:
            return self.read(value.wraps, at)
        if (
            value.receiver
            and value.name.removesuffix("[*]") == f"{value.receiver.name}.tools"
            and listed(value.receiver, "tools")
        ):
            return self.under(value.receiver, "tools")
        if value.parent and value.name.endswith(("get_tools()[*]", "load_mcp_tools()[*]")):
            return self.picked(self.read(value.parent, at), value.only)
        owner = value.receiver or (value.parent.parent if value.parent else None)
        if owner and stock_tools(owner.callee) is not None:
            return self.read(owner, at)
        return self.read(owner, at) if owner and value.receiver and last_name(value) in _CONTENTS else None

    def _wrapped(self, inner: Value, wrapper: Value, at: Span) -> list[Held]:
        if constant(option(wrapper, "is_enabled")) is False:
            return []
        first = wrapper.parent if isinstance(wrapper, Opaque) and wrapper.name.endswith("()()") else wrapper
        name = text(option(wrapper, "name_override")) or text(option(first, "name", 0))
        function = self.program.function(inner) if not isinstance(inner, Instance | External) else None
        held = self.function(function, at, wrapper, name) if function else self.read(inner, at)
        if name and len(held) == 1 and isinstance(held[0], Grant) and not function:
            held = [held[0]._replace(tool=name)]
        return gated(held, self._needs_approval(wrapper))

    def _instance(self, instance: Instance, at: Span) -> list[Held] | None:
        inherited = [self.stock(base.name, at, instance) for base in instance.cls.external_bases]
        stock = [each for found in inherited for each in found or ()]
        body = next((name for name in _BODIES if instance.cls.find(name)), None)
        if body and (function := self.program.function(self.program.attribute(instance, body))):
            name = text(option(instance, "name")) or instance.cls.name
            return self.function(function, at, instance, name)
        for name in _CONTENTS:
            if contents := option(instance, name):
                method = self.program.attribute(instance, name)
                results = self.program.returns(method) if isinstance(contents, Function) else [contents]
                return [*(held for result in results for held in self._moved(result, at)), *stock]
        return stock if any(found is not None for found in inherited) else None

    def _moved(self, value: Value, at: Span) -> list[Held]:
        return [each._replace(at=at) for each in self.read(value, at)]

    def _needs_approval(self, value: Value) -> bool:
        return any(self.asks(option(value, keyword)) for keyword in _APPROVALS)

    def _limited(self, stock: StockTool, at: Span, call: Value | None) -> Grant:
        grant = self.grant(stock.name, stock.tool, at, stock.python_name)
        if self.servers.mcp.overridden(stock.tool, stock.name, stock.python_name) is not stock.tool:
            return grant
        if stock.isolated:
            return grant.without(*ALL_BUT_EXEC)
        if pins := [value for key in stock.pinned_by if (value := option(call, key)) and not is_none(value)]:
            return grant.without(Capability.EGRESS, limits=tuple(filter(None, map(text, pins))))
        return self.confined(grant, option(call, "allowed_domains"))

    def confined(self, grant: Grant, domains: Value | None) -> Grant:
        """The grant under a list of the hosts that it may reach."""
        names = strings(domains)
        if not names or Capability.EGRESS not in grant.capabilities:
            return grant
        hosts = tuple(Host(text(each), each.at) for each in elements(domains))
        self.builder.note(HostAllowlist(grant.tool, hosts, subdomains=True))
        shared = any(is_shared_host(name, subdomains=True) for name in names)
        return grant.without(*(() if shared else [Capability.EGRESS]), limits=tuple(names))


def gated(held: Iterable[Held], asked: bool | Callable[[Grant], bool]) -> list[Held]:
    """The same tools, with a person asked before all of them or before some."""
    result: list[Held] = []
    for each in held:
        if isinstance(each, Link):
            result.append(each._replace(asked=True) if asked is True else each)
        else:
            result.append(each._replace(unattended=False) if (asked(each) if callable(asked) else asked) else each)
    return result


def approved(held: Iterable[Held], approval: Approval) -> list[Held]:
    """The same tools, once `approval` stands in for the person who would be asked."""
    return [
        each._replace(asked=False)
        if isinstance(each, Link)
        else each._replace(unattended=True, approval=each.approval if each.unattended else approval)
        for each in held
    ]


def _lists(setting: Value | None) -> list[Value]:
    found = [each for each in alternatives(setting) if not is_none(each)]
    return found if 1 < len(found) <= _MOST_LISTS else []


def _in_lists(grant: Grant, numbers: set[int], setting: Value | None) -> Grant:
    return grant._replace(lists=frozenset(numbers)) if len(numbers) < len(_lists(setting)) else grant


def _is_wrapper(value: Value) -> bool:
    return last_name(value) in _WRAPPERS and any(comes_from(value, package) for package in _FRAMEWORKS)
