"""CrewAI: agents, tasks and crews, with the YAML that `@CrewBase` reads."""

import posixpath
from typing import NamedTuple

from agentlint.code.engine.values import Class, Const, External, Function, Map, Opaque, Seq, Value
from agentlint.code.engine.views import elements, last_name, text
from agentlint.code.frameworks.support.builder import Builder, Link, scope_of
from agentlint.code.frameworks.support.reading import comes_from, is_call, items, may_be_true, option, strings
from agentlint.code.frameworks.support.servers import tool_name
from agentlint.code.frameworks.support.tools import Held, Tools, gated
from agentlint.code.ir import Site
from agentlint.model.agents import Agent, EdgeKind
from agentlint.model.facts import Dangling, Reason
from agentlint.model.grants import Capability, Tool, ToolKind
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span, resolve_path
from agentlint.syntax.yaml import parse_yaml

_PLATFORM = "CrewAI"
_NAMES_METHODS = ("tools", "agent", "context", "output_json", "output_pydantic")
_CODE = Tool(
    frozenset({Capability.EXEC}), ToolKind.SHELL, "Current releases ignore `allow_code_execution`; older ones run code."
)


class _Settings(NamedTuple):
    """An `Agent` or a `Task`: its keywords, over what its `config` gives."""

    call: External
    key: str
    config: Value | None

    def owner(self, keyword: str) -> Value:
        return self.call if option(self.call, keyword) or not self.config else self.config

    def __call__(self, keyword: str) -> Value | None:
        return option(self.owner(keyword), keyword)


def read(builder: Builder, tools: Tools) -> None:
    if builder.calls("crewai", "Agent"):
        _Crews(builder, tools).read()


def read_tool(tools: Tools, value: Value, at: Span) -> list[Held] | None:
    picked = []
    if isinstance(value, Opaque) and value.name.endswith(("()[]", "().tools[]")) and value.receiver:
        value, picked = value.receiver, [text(key) for key in value.args if text(key)]
    if is_call(value, "crewai", "MCPServerAdapter"):
        only = picked or [text(each) for each in value.args[1:]] or None
        servers = [tools.servers.declare(each) for each in items(value, "serverparams", 0)]
        return [grant for server in servers for grant in tools.servers.grants(server, at, only)]
    return None


class _Project:
    """A `@CrewBase` class."""

    def __init__(self, builder: Builder, cls: Class) -> None:
        self.builder, self.cls = builder, cls
        self.instance = builder.program.instance(cls)
        self._made: dict[str, list[Value]] = {}
        self.tables = {name: self._load(name) for name in ("agents", "tasks")}

    def made(self, method: str) -> list[Value]:
        if method not in self._made:
            self._made[method] = self.builder.program.returns(self.builder.program.attribute(self.instance, method))
        return self._made[method]

    def all_made(self, decorator: str) -> list[Value]:
        """What the methods with this decorator build, in the order they are written."""
        return [
            result
            for cls in reversed(self.cls.lineage)
            for name, method in cls.attributes.items()
            if isinstance(method, Function) and decorator in map(last_name, method.decorators)
            for result in self.made(name)
        ]

    def config(self, table: str, key: Value) -> Value | None:
        document = self.tables[table]
        if document and text(key) not in document:
            self.builder.note(
                Dangling(key.at, f"`{table}_config` entry", text(key), tuple(document.mapping), self.cls.name)
            )
        return self._value(document[text(key)]) if document and text(key) in document else None

    def _load(self, table: str) -> Node | None:
        context, written = self.builder.loader, text(self.cls.find(f"{table}_config"))
        path = resolve_path(posixpath.dirname(self.cls.at.path), written or f"config/{table}.yaml")
        if path is None or path not in context.workspace:
            return None
        return context.parse(path, "CrewAI config", parse_yaml, Reason("crewai.broken-config"))

    def _value(self, node: Node, keyword: str = "") -> Value:
        site = Site(node.source, node.start, node.end)
        if isinstance(node.value, dict):
            return Map(site, {key: self._value(each, key) for key, each in node.mapping.items()})
        if isinstance(node.value, list):
            values = [self._value(each, keyword) for each in node]
            return Seq(site, [each for value in values for each in elements(value)])
        if keyword in _NAMES_METHODS and node.text:
            found = self.cls.find(node.text)
            if isinstance(found, Function):
                return Seq(site, self.made(node.text))
            if found:
                return found
            self.builder.note(Dangling(node.at, "method", node.text, tuple(self.cls.attributes), self.cls.name))
            return Const(site, None)
        return Const(site, node.value)


class _Crews:
    def __init__(self, builder: Builder, tools: Tools) -> None:
        self.builder, self.tools = builder, tools
        self.projects: dict[Site, _Project] = {}
        for cls in builder.program.classes:
            if any(comes_from(each, "crewai") and last_name(each) == "CrewBase" for each in cls.decorators):
                project = _Project(builder, cls)
                for decorator in ("agent", "task", "crew"):
                    self.projects |= {made.site: project for made in project.all_made(decorator)}
        self.members: dict[str, _Settings] = {}
        self.tasks: dict[str, dict[Site, _Settings]] = {}

    def read(self) -> None:
        builder = self.builder
        evaluations = [self._settings(call, "agents") for call in builder.calls("crewai", "Agent")]
        agents = [builder.agent(each.call, _PLATFORM, each.key or each("role"), "tools") for each in evaluations]
        self.members = {agent.id: each for agent, each in zip(agents, evaluations, strict=True)}
        for call in builder.calls("crewai", "Task"):
            task = self._settings(call, "tasks")
            for agent in self._workers(task):
                self.tasks.setdefault(agent.id, {})[call.site] = task
        for agent, settings in zip(agents, evaluations, strict=True):
            self._equip(agent, settings)
        for call in builder.calls("crewai", "Crew"):
            self._crew(call)

    def _settings(self, call: External, table: str) -> _Settings:
        config = option(call, "config")
        if not isinstance(config, Opaque):
            return _Settings(call, "", config)
        key = config.args[0] if config.args else config
        project = self.projects.get(call.site)
        found = project.config(table, key) if project and text(key) else None
        if not found:
            self.builder.program.unresolved(config.at, f"the config of this `{last_name(call)}`")
        return _Settings(call, text(key), found)

    def _workers(self, task: _Settings) -> list[Agent]:
        return [agent for each in elements(task("agent")) for agent in self.builder.agents_of(each)]

    def _equip(self, agent: Agent, settings: _Settings) -> None:
        """A task that lists tools runs with those instead of its agent's."""
        tasks = list(self.tasks.get(agent.id, {}).values())
        replacing = [task for task in tasks if any(True for _ in elements(task("tools")))]
        owners = [*([] if tasks and replacing == tasks else [settings]), *replacing]
        held = [each for owner in owners for each in self.tools.under(owner.owner("tools"), "tools")]
        held += self._services(settings)
        asked = strings(settings("tools_requiring_approval")) or ()
        self.tools.give(agent, gated(held, lambda grant: tool_name(grant) in asked))
        replies = [task("output_pydantic") or task("output_json") for task in tasks]
        prompts = [settings("role"), settings("goal"), settings("backstory"), *(task("description") for task in tasks)]
        self.builder.describe(agent, prompts)
        schemas = [self.builder.program.reply_schema(each, enforced=True) if each else None for each in replies]
        if schemas and all(schemas):
            agent.schema = max(schemas, key=lambda schema: len(schema.free_text) if schema else 0)

    def _services(self, settings: _Settings) -> list[Held]:
        held: list[Held] = []
        if (flag := settings("allow_code_execution")) and may_be_true(flag):
            held.append(self.tools.grant("code_interpreter", _CODE, flag.at))
        for value, at in self.builder.placed(settings.owner("mcps"), "mcps"):
            only = strings(option(option(value, "tool_filter"), "allowed_tool_names", 0))
            chosen = text(value).partition("#")[2]
            held += self.tools.servers.grants(self.tools.servers.declare(value), at, [chosen] if chosen else only)
        for value, at in self.builder.placed(settings.owner("apps"), "apps"):
            app, _, action = text(value).partition("/")
            held += self.tools.servers.mcp.grants(scope_of(at), app or "*", action or "*", at, unattended=True)
        return held

    def _listed(self, crew: External, keyword: str) -> list[Value]:
        """`self.agents` and `self.tasks` are filled in by the decorators."""
        found = list(items(crew, keyword))
        project = self.projects.get(crew.site)
        if project and not any(is_call(each, "crewai", "Agent", "Task") for each in found):
            return project.all_made(keyword.removesuffix("s"))
        return found

    def _crew(self, crew: External) -> None:
        builder = self.builder
        tasks = [
            self._settings(each, "tasks") for each in self._listed(crew, "tasks") if is_call(each, "crewai", "Task")
        ]
        workers = [agent for task in tasks for agent in self._workers(task)]
        listed = [agent for each in self._listed(crew, "agents") for agent in builder.agents_of(each)]
        members = list(dict.fromkeys(agent.id for agent in [*listed, *workers]))
        builder.stands_for(crew, [*members], [*members])
        process = option(crew, "process")
        if process and "hierarchical" in (last_name(process), text(process)):
            chosen = builder.agents_of(option(crew, "manager_agent"))
            callers = [
                (each.id, process.at) for each in chosen or [builder.add(process.at, _PLATFORM, "manager", crew.site)]
            ]
        else:
            flags = ((each, self.members[each]("allow_delegation")) for each in members if each in self.members)
            callers = [(each, flag.at) for each, flag in flags if flag and may_be_true(flag)]
        for caller, at in callers:
            for member in members:
                builder.link(caller, Link(EdgeKind.DELEGATES, member, at, mutual=True))
        earlier: dict[str, None] = {}
        for task in tasks:
            context = task("context")
            sources = list(earlier)
            if context:
                given = [self._settings(each, "tasks") for each in elements(context) if is_call(each, "crewai", "Task")]
                sources = [agent.id for each in given for agent in self._workers(each)]
            for agent in self._workers(task):
                for source in sources:
                    builder.link(agent.id, Link(EdgeKind.DEPENDS, source, (context or task.call).at))
                earlier[agent.id] = None
