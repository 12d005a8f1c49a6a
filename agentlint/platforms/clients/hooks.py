"""Hooks, which every client maps from events to handlers, with or without a group for the matcher between."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from agentlint.knowledge import load
from agentlint.model.agents import Scope
from agentlint.model.commands import SurfaceKind, SurfaceNode
from agentlint.model.facts import IgnoredRestriction, Reason, Rejected
from agentlint.model.findings import Edit
from agentlint.model.hooks import Blocking, Hook
from agentlint.model.servers import Endpoint
from agentlint.model.text import Word
from agentlint.syntax.node import Node
from agentlint.syntax.patterns import SOME_TEXT, globs_of

_LONGEST_MATCHER = 2000


def read_hooks(protocol: str, events: Node, scope: Scope, holder: str = "") -> Iterator[object]:
    known = load("client_hooks")[protocol]
    for event, groups in events.mapping.items():
        if not isinstance(groups.value, list):
            continue
        if groups.value and _is_foreign_guard(event, known):
            reason = Reason("client.foreign-event", event=event, client=scope.name, meant=known["guards"][0])
            yield IgnoredRestriction(events.key_at(event), f"{event} hook", reason)
            continue
        for group in groups:
            matcher = group["matcher"]
            dead = _dead_matcher(event, matcher, known, scope.name) if event in known.get("tool_events", ()) else None
            yield from [dead] if dead else ()
            for handler in group["hooks"].one_or_many() or [group]:
                yield from _handler(protocol, event, matcher, handler, scope, holder)


def _is_foreign_guard(event: str, known: dict[str, Any]) -> bool:
    """Whether the event stops a tool in another client, or in this one under another spelling."""
    guards = (each.lower() for client in load("client_hooks").values() for each in client["guards"])
    return event not in known["guards"] and event.replace("_", "").lower() in guards


def _handler(protocol: str, event: str, matcher: Node, handler: Node, scope: Scope, holder: str) -> Iterator[object]:
    known = load("client_hooks")[protocol]
    guards = event in known["guards"]
    gates = _gates(event, matcher, known) if guards else ()
    blocking = Blocking.NEVER if event in known["observers"] else Blocking.EXIT_STATUS
    commands = {handler[key].text: handler[key] for key in reversed(known["commands"]) if handler[key].text}
    for command in commands.values():
        args = tuple(handler["args"]) if handler["args"] else None
        is_guard = guards or event in known["prompts"]
        hook = Hook(event, scope, command, args, matcher.head, blocking, is_guard, gates, None, holder, matcher.text)
        yield hook._replace(
            protocol=protocol, fails_closed=handler["failClosed"].value is True, cwd=handler["cwd"].text
        )
    if not commands and (target := handler["url"] or handler["prompt"]).text:
        remote = bool(handler["url"])
        shown = target.text if remote else "a prompt"
        yield SurfaceNode("", SurfaceKind.HOOK, event, scope, target.head, shown, remote, gates, matcher=matcher.text)
        yield from [Endpoint(Word(target.text, target.at), f"the `{event}` hook")] if remote else ()


def _gates(event: str, matcher: Node, known: dict[str, Any]) -> tuple[str, ...]:
    everything = matcher.text in ("", "*", ".*") or known.get("ignores_matcher")
    if tool := known.get("single_tool", {}).get(event):
        return (tool if everything else f"{tool} if {matcher.text}",)
    return ("*",) if everything else (matcher.text,) if "(" in matcher.text else tuple(matcher.text.split("|"))


def own_tool(name: str, protocol: str) -> str | None:
    """The client's name for a tool that other clients call `name`; None when that is its own name, or unknown."""
    return _own_tool(name, load("client_hooks")[protocol])


def _own_tool(name: str, known: dict[str, Any]) -> str | None:
    job = next((job for job, names in load("tool_names").items() if name.lower() in names), None)
    meant = known["tools"].get(job)
    return meant if name not in (*known["tools"].values(), *known["other_tools"]) else None


def _dead_matcher(
    event: str, matcher: Node, known: dict[str, Any], client: str
) -> IgnoredRestriction | Rejected | None:
    """A matcher that names a tool as another client does, and misses it under its name here."""
    globs = globs_of(matcher.text) if 0 < len(matcher.text) <= _LONGEST_MATCHER else None
    if not globs:
        return None
    patterns = [glob.replace(SOME_TEXT, "*").replace("[", "[[]") for glob in globs]
    missed = [tool for tool in known["tools"].values() if not any(fnmatchcase(tool, each) for each in patterns)]
    wrong = [
        (word, meant)
        for word in re.finditer(r"(?:^|(?<=[|(^:]))\w+", matcher.text)
        if (meant := _own_tool(word[0], known)) in missed
    ]
    if wrong:
        why = Reason("matcher.foreign-tool", part=wrong[0][0][0], client=client, meant=wrong[0][1] or "")
    elif all("mcp__" in glob for glob in globs) and known["mcp_prefix"] != "mcp__":
        why = Reason("matcher.foreign-prefix", client=client, meant=known["mcp_prefix"])
    else:
        return None
    reason = Reason("hook.dead-matcher", event=event, why=why)
    if event not in known["guards"]:
        return Rejected(matcher.head, reason)
    plain = re.fullmatch(r"\^?\(?[\w|]+\)?\$?", matcher.text) and event != "PermissionRequest"
    edits = tuple(Edit(matcher.part(*word.span()).at, meant or "") for word, meant in wrong if plain)
    return IgnoredRestriction(matcher.head, f"{event} hook", reason, edits)
