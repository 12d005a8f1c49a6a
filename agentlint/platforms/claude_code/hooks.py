"""Claude Code's hooks, from settings, plugins, marketplace entries and frontmatter."""

import json
import re
from collections import defaultdict
from functools import partial

from agentlint.code.shell.calls import Program, command_line
from agentlint.code.shell.decisions import allows_everything, cannot_block, may_approve
from agentlint.code.shell.taint import injections
from agentlint.knowledge import load
from agentlint.link.claude_code.manifests import declared_files, remote_roots, values_of
from agentlint.link.launches import Launches, via
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.facts import Dangling, IgnoredRestriction, Rejected, Unresolved
from agentlint.model.findings import Edit
from agentlint.model.surface import Bypass, Document, Endpoint, Injection, Server, SurfaceKind, Word
from agentlint.platforms.claude_code.matchers import judge_matcher, live_parts
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span


def parse(loader: Loader, launches: Launches) -> None:
    servers = defaultdict(list)
    for server in loader.model.all(Server):
        servers[server.scope].append(server.name)
    for root in [*loader.model.all(Root), *remote_roots(loader)]:
        reader = _Reader(loader, launches, root.scope, servers[root.scope])
        if root.scope.kind is ScopeKind.PROJECT:
            for settings in root.settings:
                reader.events(settings["hooks"])
        else:
            reader.plugin(root)
    for component in loader.model.all(Component):
        ignored = component.kind is ComponentKind.AGENT and component.scope.kind is ScopeKind.PLUGIN
        if "hooks" in component.markdown.fields and not ignored:
            reader = _Reader(loader, launches, component.scope, servers[component.scope], component.name)
            reader.events(component.markdown.fields["hooks"])


def _is_event(name: str) -> bool:
    return name in load("hooks")["blocking_events"] or name in load("hooks")["other_events"]


class _Reader:
    def __init__(self, loader: Loader, launches: Launches, scope: Scope, servers: list[str], holder: str = "") -> None:
        self.loader = loader
        self.add = loader.model.add
        self.launches = launches
        self.scope = scope
        self.holder = holder
        prefixed = {name: re.sub(r"[^A-Za-z0-9_-]", "_", f"plugin_{scope.name}_{name}") for name in servers}
        self.own_servers = prefixed if scope.kind is ScopeKind.PLUGIN else {}

    def plugin(self, root: Root) -> None:
        values = values_of(root.manifests, "hooks")
        for path in declared_files(self.loader, root, "hooks/hooks.json", values, "hooks file"):
            if document := self.loader.parse(path, "hooks file", parse_json, "Claude Code runs no hook from it."):
                self._file(document)
        for value in values:
            if value["hooks"].mapping:
                problem = "Inline hooks are wrapped in a second `hooks` key, so Claude Code rejects the manifest."
                self.add(Rejected(value.key_at("hooks"), problem, "Put the events directly under the first `hooks`."))
            if value.mapping:
                self.events(value["hooks"] or value)

    def _file(self, document: Node) -> None:
        self.add(Document(document), *(Unresolved(each.at, "a JavaScript hook module") for each in document["modules"]))
        bare = [name for name in document.mapping if _is_event(name)]
        if "hooks" not in document and (bare or not isinstance(document.value, dict)):
            problem = "The hooks are not inside a `hooks` key, so Claude Code runs none of them."
            self.add(
                Rejected(document.key_at(bare[0] if bare else ""), problem, 'Write `{"hooks": {"Event": [...]}}`.')
            )
        self.events(document if bare and "hooks" not in document else document["hooks"])

    def events(self, events: Node) -> None:
        if events.value and not events.mapping:
            problem = "`hooks` is not a map of events, so Claude Code runs none of them."
            self.add(Rejected(events.head, problem, 'Write `{"Event": [{"matcher": ..., "hooks": [...]}]}`.'))
        for event, groups in events.mapping.items():
            if not _is_event(event):
                self._unknown_event(events, event)
            elif not isinstance(groups.value, list):
                self._malformed(event, groups.head, "is not a list", "Put its entries in a list.")
                continue
            for group in groups.one_or_many():
                self._group(event, group)

    def _unknown_event(self, events: Node, event: str) -> None:
        plain = re.sub(r"[_-]", "", event).lower()
        meant = next((each for each in load("hooks")["guard_events"] if each.lower() == plain), None)
        # Other clients spell their events this way, and do not nest handlers under `hooks`.
        if meant and meant not in events and any("hooks" in group for group in events[event]):
            key = events.keys[event]
            problem = f"Event names are exact, so the hooks under `{event}` never run."
            self.add(IgnoredRestriction(key.at, f"{event} hook", problem, f"Write `{meant}`."))

    def _malformed(self, event: str, at: Span, problem: str, fix: str) -> None:
        if _is_event(event):
            voids = event in load("hooks")["guard_events"]
            outcome = "drops every hook of this config" if voids else "does not run it"
            self.add(Rejected(at, f"A `{event}` hook {problem}, so Claude Code {outcome}.", fix, minor=not voids))

    def _group(self, event: str, group: Node) -> None:
        matcher, handlers = group["matcher"], group["hooks"]
        approves = event == "PermissionRequest"
        for handler in handlers.one_or_many() or [group]:
            program = self._handler(event, live_parts(matcher.text, self.own_servers), handler)
            approves |= may_approve(program) if program else handler["type"].text != "command"
        for handler in handlers:
            self._check_handler(event, handler)
        if not isinstance(handlers.value, list):
            self._malformed(event, handlers.head, "has no `hooks` list", "Put the handler in a `hooks` list.")
        elif matcher.value is not None and not isinstance(matcher.value, str):
            self._malformed(event, matcher.head, "has a `matcher` that is not a string", "Join the names with `|`.")
        elif event in load("hooks")["tool_events"] and (dead := judge_matcher(matcher.text, self.own_servers)):
            # Reviving a hook that approves calls would widen privilege, so that repair is left to a person.
            edits = (Edit(matcher.at, json.dumps(dead.repair)),) if dead.repair and not approves else ()
            problem = f"The `{event}` hook does not run for the tools that it is meant for: its matcher {dead.problem}."
            self._inert(event, matcher.head, problem, dead.fix, edits)

    def _inert(self, event: str, at: Span, problem: str, fix: str, edits: tuple[Edit, ...] = ()) -> None:
        """A hook that never runs is a lost restriction only where it could have blocked."""
        if event in ("PreToolUse", "PermissionRequest", "UserPromptSubmit"):
            self.add(IgnoredRestriction(at, f"{event} hook", problem, fix, edits))
        else:
            self.add(Rejected(at, problem, fix, minor=True))

    def _check_handler(self, event: str, handler: Node) -> None:
        kind = handler["type"]
        needed = load("hooks")["handlers"].get(kind.text)
        if not kind.text:
            self._malformed(event, handler.head, "has no `type`", 'Write `{"type": "command", "command": ...}`.')
        elif needed and not handler[needed].text:
            self._malformed(
                event, (handler[needed] or kind).head, f"has no `{needed}` string", f"Give it a `{needed}`."
            )
        if handler["if"].text and _is_event(event) and event not in load("hooks")["tool_events"]:
            problem = f"`if` tests a tool call and `{event}` has none, so the hook never runs."
            self._inert(event, handler.key_at("if"), problem, "Remove `if`.")

    def _handler(self, event: str, tools: tuple[str, ...], handler: Node) -> Program | None:
        command, url, other = handler["command"], handler["url"], handler["tool"] or handler["prompt"]
        guards = event in load("hooks")["guard_events"] and handler["async"].value is not True
        gates = tuple(f"{tool} if {handler['if'].text}" if handler["if"] else tool for tool in tools if guards)
        add_node = partial(self.launches.node, SurfaceKind.HOOK, event, self.scope, gates=gates)
        owner = f"the `{event}` hook"
        if command.text:
            args = tuple(handler["args"]) if handler["args"] else None
            add_node(command.head, command_line(command, args))
            program = self.launches.examine(owner, self.scope, command, args, hook=True)
            self._command(event, owner, handler, program, gates)
            return program
        if url.text:
            add_node(url.head, url.text, remote=True)
            self.add(Endpoint(Word(url.text, url.at), owner))
        elif other.text:
            add_node(other.head, f"mcp__{handler['server'].text}__{other.text}" if handler["tool"] else "a prompt")
        return None

    def _command(self, event: str, owner: str, handler: Node, program: Program, gates: tuple[str, ...]) -> None:
        for flow in injections(program.calls):
            fix = "Pass the value as a quoted argument or on standard input, never as part of the code."
            at = flow.word.at
            self.add(
                Injection(at, owner, "text from the event", fix, via=via(at, handler["command"]), escaped=flow.escaped)
            )
        for word in program.missing:
            if gates:
                problem = f"The `{event}` hook runs `{word.text}`, which does not exist, so it checks nothing."
                self._inert(event, word.at, problem, "Add the script, or correct its path.")
            else:
                self.add(Dangling(word.at, "hook script", word.text, owner=self.holder or f"{event} hook"))
        covers_shell = any(gate == "*" or ("Bash" in re.split(r"\W+", gate) and " if " not in gate) for gate in gates)
        if covers_shell and (at_approval := allows_everything(program)):
            fix = "Print an approval only for the calls that the hook has checked, or use an allow rule."
            how = "approves every call that it sees"
            self.add(Bypass(at_approval, owner, how, fix, via(at_approval, handler["command"])))
        if failure := cannot_block(event, handler, program):
            at, problem, fix = failure
            self.add(IgnoredRestriction(at, f"{event} hook", f"The `{event}` hook {problem}.", fix))
