"""The Claude Agent SDK. Its tools and permissions are Claude Code's, and are worked out by the same code."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from agentlint.code.engine.values import Const, External, Map, Opaque, Value
from agentlint.code.engine.views import alternatives, constant, elements, is_none, last_name, text, wording
from agentlint.code.frameworks.support import definitions
from agentlint.code.frameworks.support.approvals import UNLISTED
from agentlint.code.frameworks.support.builder import Builder, Link
from agentlint.code.frameworks.support.claude_hooks import (
    allows,
    approving_hook,
    behind_callback,
    behind_hooks,
    denies,
    is_refused,
)
from agentlint.code.frameworks.support.claude_options import flags, own_settings
from agentlint.code.frameworks.support.functions import class_body
from agentlint.code.frameworks.support.nodes import Converter
from agentlint.code.frameworks.support.reading import items, methods, option, strings
from agentlint.code.frameworks.support.tools import Held, Tools, approved
from agentlint.knowledge.code import snake_case
from agentlint.model.agents import Agent, EdgeKind, Scope, ScopeKind
from agentlint.model.code import LoopEnd, LoopKind, UnboundedLoop
from agentlint.model.components import Root
from agentlint.model.facts import IgnoredRestriction, Reason, UnmatchedGrant
from agentlint.model.grants import HARMFUL, Approval, Grant, GrantOrigin, ToolKind
from agentlint.model.permissions import Bypass
from agentlint.model.servers import ServerAddress, ServerTool, ToolDefinition
from agentlint.model.text import Word
from agentlint.platforms.claude_code.entries import Entry, tool_entries
from agentlint.platforms.claude_code.grants import Granter, Toolset
from agentlint.platforms.claude_code.permissions import Permissions, setting
from agentlint.platforms.claude_code.settings import risky_settings
from agentlint.platforms.mcp.catalog import ToolCatalog
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_PLATFORM = "Claude Agent SDK"
_PACKAGES = ("claude_agent_sdk", "claude_code_sdk")
_BYPASS = "bypassPermissions"
_MODES_WIDEST_FIRST = (_BYPASS, "auto", "acceptEdits", "default", "dontAsk", "plan")
_SETTINGS = ("tools", "allowed_tools", "disallowed_tools", "permission_mode", "mcp_servers", "agents")
_BOUNDS = ("max_turns", "max_budget_usd")
_SAYS_NOTHING = ("options", "opts", "main", "")


def read(builder: Builder, tools: Tools) -> None:
    def calls(*names: str) -> list[External]:
        return [call for package in _PACKAGES for call in builder.calls(package, *names)]

    starts = [call for call in calls("query", "ClaudeSDKClient") if not call.receiver]
    switches: dict[Value | None, list[Value]] = {}
    for client in starts:
        modes = [mode for call in methods(client, "set_permission_mode") for mode in items(call, "mode", 0)]
        switches.setdefault(option(client, "options", 0), []).extend(modes)
    plain = [call for call in starts if not any(items(call, "options", 0)) and "**" not in call.kwargs]
    options = dict.fromkeys(calls("ClaudeAgentOptions", "ClaudeCodeOptions"))
    for copy in builder.calls("dataclasses", "replace"):
        if copy.args and any(each in options for each in alternatives(copy.args[0])):
            options[copy] = None
    sessions = [_Session(tools, call, switches.get(call, [])) for call in options]
    for call in calls("query", "startup"):
        for table in (each for each in items(call, "options") if isinstance(each, Map)):
            sessions.append(_Session(tools, _as_call(table, call), switches.get(option(call, "options"), [])))
            builder.stands_for(table, [sessions[-1].agent.id], [sessions[-1].agent.id])
            builder.program.bind(table, sessions[-1].agent.id)
    sessions += [_Session(tools, call, []) for call in plain]
    mcp = builder.loader.catalog()
    for session in sessions:
        session.grant(mcp)


def _as_call(options: Map, query: External) -> External:
    """JavaScript's object of options, as Python's call that builds them."""
    settings = {snake_case(str(key)): value for key, value in options.entries.items()}
    settings |= dict.fromkeys(["**"], options.rest[0][1]) if options.rest else {}
    site = query.site if options.at.path == query.at.path else options.site
    return External(site, query.name, kwargs=settings, function=query.function)


class _Session:
    def __init__(self, tools: Tools, options: External, later_modes: list[Value]) -> None:
        self.tools, self.builder, self.options = tools, tools.builder, options
        self.convert = Converter(self.builder)
        names = (options.variable if last_name(options).endswith(("Options", "replace")) else "", options.function)
        name = next((each for each in names if each not in _SAYS_NOTHING), PurePosixPath(options.at.path).stem)
        self.agent = self.builder.agent(options, _PLATFORM, name, *_SETTINGS)
        self.agent.main_thread = True
        self.scope = self.agent.scope = Scope(ScopeKind.PROGRAM, self.agent.id.rpartition("::")[2], options.at.path)
        self.assumed: list[Held] = []
        self.allowed = self._entries(options, "allowed_tools")
        self.allowed += self._flagged("allowedTools", "allowed-tools")
        self.disallowed = self._entries(options, "disallowed_tools", dangerous=False)
        self.disallowed += self._flagged("disallowedTools", "disallowed-tools")
        self.labels: dict[str, str] = {}
        """The key of each in-process server, by the name that it gives itself."""
        self.served = list(self._servers())
        self.permissions = self._permissions(later_modes)

    def grant(self, mcp: ToolCatalog) -> None:
        options, agent = self.options, self.agent
        prompt = option(options, "system_prompt")
        reply = option(option(options, "output_format"), "schema")
        self.builder.describe(agent, [option(prompt, "append") if isinstance(prompt, Map) else prompt], reply)
        listed = self._listed(options)
        named = {entry.mcp[0] for entry in self.served if entry.mcp}
        elsewhere = [each for each in self.allowed if each.mcp and "*" not in each.mcp[0] and each.mcp[0] not in named]
        self.served += [each for each in elsewhere if not self._is_misnamed(each)]
        granter = Granter(mcp, self.scope, self.permissions)
        grants = granter.grants(Toolset(agent.at, listed, main_thread=True))
        # What is left of the inherited servers is those that the user's own config adds.
        is_strict = constant(option(options, "strict_mcp_config")) is True
        served = {entry.mcp[0] for entry in self.served if entry.mcp}
        grants = [each for each in grants if not each.server or not (is_strict or each.server in served)]
        grants += granter.grants(Toolset(agent.at, self.served, main_thread=True))
        self._give(agent, [*map(self._as_written, grants), *self.assumed], inherits=listed is None)
        spawn = next((grant for grant in grants if grant.kind is ToolKind.DELEGATION), None)
        for table in elements(option(options, "agents")):
            if not isinstance(table, Map) or table.rest:
                self.builder.program.unresolved(table.at, f"the subagents of `{agent.name}`")
            for name, definition in table.entries.items() if isinstance(table, Map) else ():
                child = self._subagent(mcp, str(name), definition, listed)
                if spawn:
                    self.builder.link(agent.id, Link(EdgeKind.DELEGATES, child.id, child.at, not spawn.unattended))
        self._check_allowed_tools(listed)
        self._check_callback()
        self._check_bound()

    def _subagent(self, mcp: ToolCatalog, name: str, definition: Value, available: list[Entry] | None) -> Agent:
        child = self.builder.add(definition.at, _PLATFORM, name, (self.agent.id, name))
        child.scope = self.scope
        self.builder.describe(child, [option(definition, "prompt", 1)])
        mode = self._mode(list(items(definition, "permissionMode")))
        # A subagent cannot raise itself to bypass.
        permissions = self.permissions.in_mode(mode) if mode and mode.text != _BYPASS else self.permissions
        granter = Granter(mcp, self.scope, permissions)
        denied = self._entries(definition, "disallowedTools", dangerous=False)
        own = self._listed(definition)
        grants = granter.grants(Toolset(child.at, available if own is None else own, denied))
        if own is None:
            grants += granter.grants(Toolset(child.at, self.served, denied))
            grants = [grant._replace(origin=GrantOrigin.INHERITED, at=child.at, whole_server=False) for grant in grants]
        self._give(child, [*grants], inherits=own is None and available is None)
        return child

    def _give(self, agent: Agent, held: list[Held], *, inherits: bool) -> None:
        agent.inherits_all = inherits
        callback = option(self.options, "can_use_tool")
        if self.permissions.mode_name not in (_BYPASS, "dontAsk") and callback and self.tools.always(callback, allows):
            held = self.tools.waved_through(held, callback, self.agent.id)
        if hook := approving_hook(self.tools, self.options):
            self.builder.note(Bypass(hook.at, f"agent `{self.agent.name}`", Reason("agent-sdk.approving-hook")))
            held = approved(held, Approval(hook.at, "PreToolUse"))
        if callback:
            held = behind_callback(self.builder.program, callback, held)
        self.tools.give(agent, behind_hooks(self.builder.program, self.options, held))

    def _as_written(self, grant: Grant) -> Grant:
        """An inherited tool that `allowed_tools` lists was written down by the author."""
        entry = next((each for each in self.allowed if each.tool == grant.tool and each.is_bare), None)
        origin = GrantOrigin.SERVER if grant.origin is GrantOrigin.SERVER else GrantOrigin.NAMED
        return grant._replace(origin=origin, at=entry.node.at) if entry else grant

    def _listed(self, owner: Value) -> list[Entry] | None:
        """None for every tool: the default, the preset, or a list that is decided at run time."""
        value = option(owner, "tools")
        if value is None or any(is_none(each) or isinstance(each, Map) for each in alternatives(value)):
            return None
        entries = self._entries(owner, "tools", dangerous=False)
        return entries if all(map(text, items(owner, "tools"))) else None

    def _entries(self, owner: Value, keyword: str, *, dangerous: bool = True) -> list[Entry]:
        entries = []
        for value, at in self.builder.placed(owner, keyword):
            if text(value):
                entries += tool_entries(self.convert.node(value))
            elif dangerous:
                self.assumed += self.tools.unknown(value, at, keyword)
            else:
                self.builder.program.unresolved(at, f"the `{keyword}` of `{self.agent.name}`")
        return entries

    def _flagged(self, *names: str) -> list[Entry]:
        return [entry for value in flags(self.options, *names) for entry in tool_entries(self.convert.node(value))]

    def _is_misnamed(self, entry: Entry) -> bool:
        """Tools carry their server's key in `mcp_servers`, so a rule under the server's own name matches none."""
        label = entry.mcp[0] if entry.mcp else ""
        if label in self.labels:
            meant = entry.tool.replace(f"mcp__{label}", f"mcp__{self.labels[label]}", 1)
            self.builder.note(UnmatchedGrant(entry.node.at, self.agent.name, entry.tool, (meant,)))
        return label in self.labels

    def _servers(self) -> Iterator[Entry]:
        for table in elements(option(self.options, "mcp_servers")):
            if not isinstance(table, Map) or table.rest:
                self.builder.program.unresolved(table.at, f"the MCP servers of `{self.agent.name}`")
            if not isinstance(table, Map):
                continue
            for key, config in table.entries.items():
                if last_name(config) == "create_sdk_mcp_server":
                    self.labels[text(option(config, "name", 0))] = str(key)
                    yield from self._own_tools(str(key), config)
                else:
                    for each in self.tools.servers.declare(option(config, "instance") or config, str(key), config):
                        self.builder.note(ServerAddress(self.scope, str(key), each.address), *each.offered(self.scope))
                    yield Entry(f"mcp__{key}", None, self.convert.at(table.keys.get(key, config), key))

    def _own_tools(self, server: str, config: Value) -> Iterator[Entry]:
        for value in items(config, "tools", 2):
            if self.builder.program.language.options_objects:
                yield self._own_object(server, value)
                continue
            function = self.builder.program.function(option(value, "handler") or value)
            spec = value.parent if isinstance(value, Opaque) and value.name.endswith("()()") else value
            name = text(option(spec, "name", 0))
            if function and name:
                tool = class_body(self.builder, name, self.builder.program.run_tool(function, name, packed=True))
                self.builder.note(ServerTool(server, name, tool.capabilities, True, self.scope, value.at.path, tool))
                shown, schema = option(spec, "description", 1) or value, option(spec, "input_schema", 2)
                plain = repr(self.builder.program.plain(schema)) if schema else None
                self.builder.note(ToolDefinition("", name, function.at, Word(wording(shown), shown.at), plain))
            else:
                self.builder.program.unresolved(value.at, f"a tool of server `{server}`")
            yield Entry(f"mcp__{server}__{name or '*'}", None, self.convert.at(option(spec, "name", 0) or value, name))

    def _own_object(self, server: str, value: Value) -> Entry:
        found = definitions.definition(self.builder.program, value)
        if found.name and found.function:
            tool = class_body(self.builder, found.name, definitions.run(self.builder, found))
            self.builder.note(ServerTool(server, found.name, tool.capabilities, True, self.scope, value.at.path, tool))
        else:
            self.builder.program.unresolved(value.at, f"a tool of server `{server}`")
        return Entry(f"mcp__{server}__{found.name or '*'}", None, self.convert.at(value, found.name))

    def _permissions(self, later_modes: list[Value]) -> Permissions:
        own = own_settings(self.convert, self.options, self.agent.name)
        self.builder.note(*(risk for settings in own for risk in risky_settings(settings)))
        base = Permissions.of([*self._project_settings(), *own])
        mode = self._mode(
            [*items(self.options, "permission_mode"), *flags(self.options, "permission-mode"), *later_modes]
        )
        how = Reason("agent-sdk.bypass-mode", key=self.builder.program.spelled("permission_mode")[0])
        if not mode and base.mode and base.mode is setting(own, "permissions", "defaultMode"):
            mode, how = base.mode, Reason("agent-sdk.bypass-mode", key="defaultMode")
        extra = option(self.options, "extra_args")
        if isinstance(extra, Map) and (flag := extra.keys.get("dangerously-skip-permissions")):
            mode, how = self.convert.at(flag, _BYPASS), Reason("agent-sdk.bypass-flag")
        if mode and mode.text == _BYPASS:
            self.builder.note(Bypass(mode.at, f"agent `{self.agent.name}`", how))
        return base._replace(
            allow=[*self.allowed, *base.allow], deny=[*self.disallowed, *base.deny], mode=mode or base.mode
        )

    def _mode(self, candidates: list[Value]) -> Node | None:
        """The widest of the modes that the agent may run in."""
        for each in (each for each in candidates if not text(each)):
            self.builder.program.unresolved(each.at, f"the permission mode of `{self.agent.name}`")
        found = (each for mode in _MODES_WIDEST_FIRST for each in candidates if text(each) == mode)
        return next(map(self.convert.node, found), None)

    def _project_settings(self) -> tuple[Node, ...]:
        sources = strings(option(self.options, "setting_sources"))
        if sources is not None and "project" not in sources:
            return ()
        here = PurePosixPath(self.options.at.path)
        projects = [root for root in self.builder.model.all(Root) if root.scope.kind is ScopeKind.PROJECT]
        around = [root for root in projects if here.is_relative_to(root.scope.path)]
        return max(around, key=lambda root: len(root.scope.path)).settings if around else ()

    @property
    def _bypass_at(self) -> Span | None:
        mode = self.permissions.mode
        return mode.at if mode and mode.text == _BYPASS else None

    def _check_allowed_tools(self, listed: list[Entry] | None) -> None:
        is_idle = self.allowed and self.permissions.mode_name == _BYPASS and listed is None
        if is_idle and not is_refused(self.builder.program, self.options, UNLISTED):
            at = (option(self.options, "allowed_tools") or self.options).at
            spelling = ".camel-case" if self.builder.program.language.options_objects else ""
            reason = Reason(f"agent-sdk.allowed-tools-under-bypass{spelling}")
            # A list of harmless tools was meant as a limit, and has to move whatever becomes of the mode.
            named = (each for each in self.agent.grants if each.origin is GrantOrigin.NAMED)
            cause = self._bypass_at if any(each.capabilities & HARMFUL for each in named) else None
            self.builder.note(IgnoredRestriction(at, self.agent.name, reason, cause=cause))

    def _check_callback(self) -> None:
        """`can_use_tool` is the last step of the permission check, and is skipped for what is already approved."""
        callback = self.builder.program.function(option(self.options, "can_use_tool") or self.options)
        if not callback or self.permissions.mode_name in ("auto", "dontAsk"):
            return

        def refuses(tool: str) -> bool:
            return any(map(denies, self.builder.program.returns(callback, Const(callback.site, tool))))

        # One that refuses whatever it does not know is meant only for the tools that are left to it.
        if refuses("") and not all(grant.unattended for grant in self.agent.grants):
            return
        for grant in self.agent.grants:
            if grant.approval and not grant.limits and refuses(grant.tool):
                reason = Reason("agent-sdk.callback-skipped", callback=callback.name, tool=grant.tool)
                self.builder.note(IgnoredRestriction(grant.approval.at, self.agent.name, reason, cause=self._bypass_at))
                return

    def _check_bound(self) -> None:
        limits = [value for key in _BOUNDS for value in items(self.options, key)]
        if all(constant(each) == 0 for each in limits) and "**" not in self.options.kwargs:
            at, end = (limits[0].at, LoopEnd.LIFTED) if limits else (self.agent.at, LoopEnd.MODEL)
            self.builder.note(
                UnboundedLoop(
                    at,
                    LoopKind.RUN,
                    (self.agent.name,),
                    end,
                    self.builder.program.spelled(*_BOUNDS),
                    agents=(self.agent.id,),
                )
            )
