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
_NAMES = r"\^?\(?([\w|]+)\)?\$?"


def read_hooks(
    protocol: str, events: Node, scope: Scope, holder: str = "", *, shared: bool = False
) -> Iterator[object]:
    """`shared` is for a plugin's hooks, which may be written for several clients at once."""
    known = load("client_hooks")[protocol]
    for event, groups in events.mapping.items():
        if shared or not _is_foreign_guard(event, known):
            yield from (fact for group in groups for fact in _Event(protocol, event, scope, holder).group(group))
        elif groups.value and known["guards"][0] not in events:
            reason = Reason("client.foreign-event", event=event, client=scope.name, meant=known["guards"][0])
            yield IgnoredRestriction(events.key_at(event), f"{event} hook", reason)


def unwrapped_guards(protocol: str, document: Node, scope: Scope) -> Iterator[IgnoredRestriction]:
    for event in (event for event in load("client_hooks")[protocol]["guards"] if document[event].value):
        reason = Reason("client.unwrapped-event", event=event, client=scope.name)
        yield IgnoredRestriction(document.key_at(event), f"{event} hook", reason)


def own_tool(name: str, protocol: str) -> str | None:
    """The client's name for a tool that other clients call `name`; None when that is its own name, or unknown."""
    tools: dict[str, str] = load("client_hooks")[protocol]["tools"]
    jobs = (job for job, names in load("tool_names").items() if name.lower() in names)
    return None if name in tools.values() else tools.get(next(jobs, ""))


def _is_foreign_guard(event: str, known: dict[str, Any]) -> bool:
    """Whether the event stops a tool in another client, or in this one under another spelling."""
    guards = (each.lower() for client in load("client_hooks").values() for each in client["guards"])
    return event not in known["guards"] and event.replace("_", "").lower() in guards


class _Event:
    def __init__(self, protocol: str, name: str, scope: Scope, holder: str) -> None:
        self.protocol, self.name, self.scope, self.holder = protocol, name, scope, holder
        self.known = load("client_hooks")[protocol]
        self.guards = name in self.known["guards"]

    def group(self, group: Node) -> Iterator[object]:
        matcher = group["matcher"]
        misnamed = self._misnamed(matcher.text)
        gates = self._gates(matcher.text, {word[0] for word, _ in misnamed}) if self.guards else ()
        if self.guards and self.known.get("nested") and group["command"] and not group["hooks"]:
            gates, reason = (), Reason("client.flat-hook", event=self.name, client=self.scope.name)
            yield IgnoredRestriction(group.key_at("command"), f"{self.name} hook", reason)
        yield from self._dead_matcher(matcher, misnamed)
        for handler in group["hooks"].one_or_many() or [group]:
            yield from self._handler(handler, matcher, gates)

    def _handler(self, handler: Node, matcher: Node, gates: tuple[str, ...]) -> Iterator[object]:
        """A handler may have a command for each operating system."""
        commands = {handler[key].text: handler[key] for key in reversed(self.known["commands"]) if handler[key].text}
        in_background = self.known.get("background") and handler["async"].value is True
        for command in commands.values():
            yield Hook(
                self.name,
                self.scope,
                command,
                args=tuple(handler["args"]) if handler["args"] else None,
                matcher_at=matcher.head,
                blocking=Blocking.NEVER if self.name in self.known["observers"] else Blocking.EXIT_STATUS,
                is_guard=self.guards or self.name in self.known["prompts"],
                gates=() if in_background else gates,
                async_at=handler.key_at("async") if in_background else None,
                holder=self.holder,
                matcher=matcher.text,
                protocol=self.protocol,
                fails_closed=handler["failClosed"].value is True,
                cwd=handler["cwd"].text,
            )
        url, prompt = handler["url"], handler["prompt"]
        if not commands and (url.text or prompt.text):
            node = SurfaceNode(
                "", SurfaceKind.HOOK, self.name, self.scope, (url or prompt).head, url.text or "a prompt"
            )
            yield node._replace(remote=bool(url.text), gates=gates, matcher=matcher.text)
        if not commands and url.text:
            yield Endpoint(Word(url.text, url.at), f"the `{self.name}` hook")

    def _gates(self, matcher: str, dead: set[str]) -> tuple[str, ...]:
        everything = matcher in ("", "*", ".*") or self.known.get("ignores_matcher")
        if tool := self.known.get("single_tool", {}).get(self.name):
            return (tool if everything else f"{tool} if {matcher}",)
        if everything:
            return ("*",)
        names = re.fullmatch(_NAMES, matcher)
        return tuple(name for name in names[1].split("|") if name not in dead) if names else (matcher,)

    def _globs(self, matcher: str) -> list[str]:
        """The tool names that the matcher finds. Empty when it tests no tool's name, or cannot be spelled out."""
        readable = self.name in self.known.get("tool_events", ()) and 0 < len(matcher) <= _LONGEST_MATCHER
        globs = globs_of(matcher) if readable else None
        return [glob.replace(SOME_TEXT, "*").replace("[", "[[]") for glob in globs or ()]

    def _misnamed(self, matcher: str) -> list[tuple[re.Match[str], str]]:
        """Each word that is another client's name for a tool which the matcher misses, with that tool's name here."""
        globs = self._globs(matcher)
        words = re.finditer(r"(?:^|(?<=[|(^:]))\w+", matcher) if globs else ()
        named = ((word, own_tool(word[0], self.protocol)) for word in words)
        return [(word, tool) for word, tool in named if tool and not any(fnmatchcase(tool, glob) for glob in globs)]

    def _dead_matcher(self, matcher: Node, misnamed: list[tuple[re.Match[str], str]]) -> Iterator[object]:
        globs, client = self._globs(matcher.text), self.scope.name
        if misnamed:
            why = Reason("matcher.foreign-tool", part=misnamed[0][0][0], client=client, meant=misnamed[0][1])
        elif globs and all("mcp__" in glob for glob in globs) and self.known["mcp_prefix"] != "mcp__":
            why = Reason("matcher.foreign-prefix", client=client, meant=self.known["mcp_prefix"])
        elif matcher.text == self.known.get("matches_command", {}).get(self.name):
            why = Reason("matcher.tests-command", part=matcher.text)
        else:
            return
        reason = Reason("hook.dead-matcher", event=self.name, why=why)
        # Reviving a hook that answers prompts could widen privilege, so that repair is left to a person.
        repairable = re.fullmatch(_NAMES, matcher.text) and self.name != "PermissionRequest"
        edits = tuple(Edit(matcher.part(*word.span()).at, tool) for word, tool in misnamed if repairable)
        subject = f"{self.name} hook"
        yield (
            IgnoredRestriction(matcher.head, subject, reason, edits) if self.guards else Rejected(matcher.head, reason)
        )
