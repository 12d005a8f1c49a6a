"""Claude Code's hooks, from settings, plugins, marketplace entries and frontmatter."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.commands import SurfaceKind, SurfaceNode
from agentlint.model.facts import IgnoredRestriction, Reason, Rejected, Unresolved
from agentlint.model.findings import Edit
from agentlint.model.hooks import Blocking, Hook
from agentlint.model.servers import Endpoint
from agentlint.model.text import Word
from agentlint.platforms.claude_code.matchers import dead_matcher, live_parts
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_RESTRICTING_EVENTS = ("PreToolUse", "PermissionRequest", "UserPromptSubmit")


def _is_event(name: str) -> bool:
    return name in load("hooks")["blocking_events"] or name in load("hooks")["other_events"]


class HookReader(NamedTuple):
    """Reads the hooks of one scope."""

    scope: Scope
    own_servers: dict[str, str]
    """For a plugin, each server's key with the name that its tools carry."""
    holder: str = ""
    """The agent or skill whose frontmatter is read."""

    def file(self, document: Node) -> Iterator[object]:
        yield from (Unresolved(each.at, "a JavaScript hook module") for each in document["modules"])
        bare = [name for name in document.mapping if _is_event(name)]
        if "hooks" not in document and (bare or not isinstance(document.value, dict)):
            yield Rejected(document.key_at(bare[0] if bare else ""), Reason("claude-code.hooks-unwrapped"))
        yield from self.events(document if bare and "hooks" not in document else document["hooks"])

    def inline(self, value: Node) -> Iterator[object]:
        """One value of a manifest's `hooks`."""
        if value["hooks"].mapping:
            yield Rejected(value.key_at("hooks"), Reason("claude-code.hooks-wrapped-twice"))
        if value.mapping:
            yield from self.events(value["hooks"] or value)

    def events(self, events: Node) -> Iterator[object]:
        if events.value and not events.mapping:
            yield Rejected(events.head, Reason("claude-code.hooks-not-a-map"))
        for event, groups in events.mapping.items():
            if not _is_event(event):
                yield from _misspelt_event(events, event)
            elif not isinstance(groups.value, list):
                yield from _malformed(event, groups.head, Reason("hook.not-a-list"))
                continue
            for group in groups.one_or_many():
                yield from self._group(event, group)

    def _group(self, event: str, group: Node) -> Iterator[object]:
        matcher, handlers = group["matcher"], group["hooks"]
        for handler in handlers.one_or_many() or [group]:
            yield from self._handler(event, matcher, handler)
        for handler in handlers:
            yield from _check_handler(event, handler)
        if not isinstance(handlers.value, list):
            yield from _malformed(event, handlers.head, Reason("hook.no-handlers"))
        elif matcher.value is not None and not isinstance(matcher.value, str):
            yield from _malformed(event, matcher.head, Reason("hook.matcher-type"))
        elif event in load("hooks")["tool_events"] and (dead := dead_matcher(matcher.text, self.own_servers)):
            # Reviving a hook that approves calls would widen privilege, so that repair is left to a person.
            may_approve = event == "PermissionRequest" or any(
                each["type"].text != "command" and not each["command"].text for each in handlers
            )
            edits = (Edit(matcher.at, json.dumps(dead.repair)),) if dead.repair and not may_approve else ()
            why = Reason("matcher.repairable", why=dead.reason, repair=dead.repair) if dead.repair else dead.reason
            yield _never_runs(event, matcher.head, Reason("hook.dead-matcher", event=event, why=why), edits)

    def _handler(self, event: str, matcher: Node, handler: Node) -> Iterator[object]:
        command, url, other = handler["command"], handler["url"], handler["tool"] or handler["prompt"]
        background = next((key for key in ("asyncRewake", "async") if handler[key].value is True), None)
        tools = (
            live_parts(matcher.text, self.own_servers)
            if event in load("hooks")["guard_events"] and not background
            else ()
        )
        gates = tuple(f"{tool} if {handler['if'].text}" if handler["if"] else tool for tool in tools)
        if command.text:
            args = tuple(handler["args"]) if handler["args"] else None
            async_at = handler.key_at(background) if background else None
            is_guard = event in _RESTRICTING_EVENTS
            hook = Hook(event, self.scope, command, args, matcher.head, _blocking(event), is_guard, gates, async_at)
            yield hook._replace(
                holder=self.holder,
                matcher=matcher.text,
                fails_closed=handler["onFailure"].text == "block" and not background,
                wakes_model=background == "asyncRewake",
            )
        elif url.text:
            yield SurfaceNode(
                "", SurfaceKind.HOOK, event, self.scope, url.head, url.text, True, gates, matcher=matcher.text
            )
            yield Endpoint(Word(url.text, url.at), f"the `{event}` hook")
        elif other.text:
            target = f"mcp__{handler['server'].text}__{other.text}" if handler["tool"] else "a prompt"
            yield SurfaceNode(
                "", SurfaceKind.HOOK, event, self.scope, other.head, target, False, gates, matcher=matcher.text
            )


def drops_settings(settings: Node) -> bool:
    """Whether a guard hook that cannot be loaded, or that lies outside `hooks`, makes Claude Code drop the file."""
    facts = HookReader(Scope(ScopeKind.PROJECT, "", ""), {}).events(settings["hooks"])
    broken = any(isinstance(each, Rejected) and each.reason.key == "claude-code.hooks-dropped" for each in facts)
    return broken or any(stray_guards(settings))


def stray_guards(settings: Node) -> Iterator[Rejected]:
    for event in load("hooks")["guard_events"]:
        if settings[event].value:
            yield Rejected(settings.key_at(event), Reason("claude-code.guard-outside-hooks", event=event))


def _blocking(event: str) -> Blocking:
    if event == "PermissionRequest":
        return Blocking.DECISION
    return Blocking.NEVER if event in load("hooks")["other_events"] else Blocking.EXIT_STATUS


def _misspelt_event(events: Node, event: str) -> Iterator[IgnoredRestriction]:
    plain = re.sub(r"[_-]", "", event).lower()
    meant = next((each for each in load("hooks")["guard_events"] if each.lower() == plain), None)
    # Other clients spell their events this way, and do not nest handlers under `hooks`.
    if meant and meant not in events and any("hooks" in group for group in events[event]):
        yield IgnoredRestriction(
            events.key_at(event), f"{event} hook", Reason("hook.event-spelling", event=event, meant=meant)
        )


def _malformed(event: str, at: Span, why: Reason) -> Iterator[Rejected]:
    if _is_event(event):
        voids_all = event in load("hooks")["guard_events"]
        yield Rejected(
            at, Reason("claude-code.hooks-dropped" if voids_all else "claude-code.hook-dropped", event=event, why=why)
        )


def _never_runs(event: str, at: Span, reason: Reason, edits: tuple[Edit, ...] = ()) -> IgnoredRestriction | Rejected:
    """A hook that never runs is a lost restriction only where it could have blocked."""
    return (
        IgnoredRestriction(at, f"{event} hook", reason, edits) if event in _RESTRICTING_EVENTS else Rejected(at, reason)
    )


def _check_handler(event: str, handler: Node) -> Iterator[object]:
    kind = handler["type"]
    needed = load("hooks")["handlers"].get(kind.text)
    if not kind.text:
        yield from _malformed(event, handler.head, Reason("hook.no-type"))
    elif needed and not handler[needed].text:
        yield from _malformed(event, (handler[needed] or kind).head, Reason("hook.lacks-key", key=needed))
    if handler["if"].text and _is_event(event) and event not in load("hooks")["tool_events"]:
        yield _never_runs(event, handler.key_at("if"), Reason("hook.if-without-tool", event=event))
