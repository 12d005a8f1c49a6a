"""A step that runs an agent, read as the command line that its client gets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from agentlint.knowledge import load
from agentlint.knowledge.commands import program_name
from agentlint.model.facts import IgnoredRestriction, Reason
from agentlint.platforms.claude_code.entries import tool_entries
from agentlint.platforms.github_actions.arguments import Flags, split_words
from agentlint.platforms.github_actions.expressions import Expression, Literal, Reference
from agentlint.platforms.github_actions.values import walk
from agentlint.platforms.github_actions.workflows import JobStep, Version, is_before, read_version
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_SENDER = r"github\.(triggering_)?actor$|github\.event\.(sender|\w+\.user|workflow_run\.\w*actor)\.login$"


@dataclass(eq=False)
class Invocation:
    step: JobStep
    client: str
    place: Node
    """The `uses`, or the program's name."""
    flags: Flags
    action: dict[str, Any] = field(default_factory=dict)
    """Its row of `github_actions.yaml`, for this version. Empty for a client that a script starts."""
    version: Version | None = None
    """The client's."""
    prompts: list[Node] = field(default_factory=list)
    reads_thread: bool = False
    ignored: list[IgnoredRestriction] = field(default_factory=list)

    @property
    def at(self) -> Span:
        return self.place.head

    def word(self, text: str) -> Node:
        """A value that the action supplies, placed at the step."""
        return Node(text, self.place.source, self.place.start, self.place.end)

    def ignore(self, at: Span, key: str, *, cause: Span | None = None, **names: str) -> None:
        reason = Reason(f"github-actions.{key}", **names)
        self.ignored.append(IgnoredRestriction(at, self.step.job.name, reason, cause=cause))

    def predates(self, feature: str) -> bool:
        """Whether the action's version is older than the one that its row gives for a feature."""
        version = (0,) if self.step.ref == "beta" else read_version(self.step.ref)
        return is_before(version, self.action.get(feature, "0"))

    def checks(self, event: str) -> bool:
        """Whether the action tests that the actor of this event has write access."""
        check = self.action.get("check")
        if check is None or event in check.get("skips", ()):
            return False
        return not is_before(read_version(self.step.ref), check.get("since", {}).get(event, "0"))

    def lifts(self, who: str) -> Expression | None:
        """What admits all `users` or all `apps`: `*`, the sender's own name, or an old version."""
        check = self.action.get("check", {})
        if who == "users" and "needs" in check and not self.step.input(check["needs"]):
            return None
        if who == "apps" and self.predates("refuses_apps_since") and not self.reads_thread:
            switch = self.step.input(check["apps_switch"]) if "apps_switch" in check else self.word("true")
            if switch.flag:
                return Literal(switch, "*")
        for each in walk(self.step.inputs.get(check.get(who, ""))):
            if isinstance(each, Literal) and str(each.value).strip() == "*":
                return each
            if isinstance(each, Reference) and re.match(_SENDER, each.dotted):
                return each
        return None


def read_action(step: JobStep) -> Invocation | None:
    action = load("github_actions")["actions"].get(step.action)
    if action is None:
        return None
    if _is_legacy(step, action.get("legacy")):
        action = action | action["legacy"]
    version = read_version(step.input(action.get("client_version", "")).text)
    invocation = Invocation(step, action["client"], step.node["uses"], Flags(action["client"]), action, version)
    invocation.prompts = [prompt for name in action["prompts"] if (prompt := step.input(name))]
    invocation.reads_thread = _reads_thread(step, action.get("thread"))
    supplied = f"{action.get('always', '')} {action['thread'].get('adds', '') if invocation.reads_thread else ''}"
    invocation.flags.read(invocation.word(word.text) for word in split_words(invocation.word(supplied)))
    invocation.flags.read(_arguments(invocation))
    for name, flag in action["flags"].items():
        if value := step.input(name):
            invocation.flags.add(flag, value, value)
    for name, instead in action.get("ignores", {}).items():
        if step.input(name) and (name != "claude_args" or re.search(r"(?i)tools|permission", step.input(name).text)):
            invocation.ignore(step.node["with"].key_at(name), "ignored-input", input=name, instead=instead)
    return invocation


def _is_legacy(step: JobStep, legacy: dict[str, Any] | None) -> bool:
    if legacy is None:
        return False
    if re.fullmatch(r"[0-9a-f]{7,40}", step.ref):
        return any(map(step.input, legacy["signs"])) and not any(map(step.input, legacy["unless"]))
    return step.ref == "beta" or is_before(read_version(step.ref), "1")


def _reads_thread(step: JobStep, thread: dict[str, Any] | None) -> bool:
    if thread is None:
        return False
    instructed = any(step.input(name) and fnmatchcase(step.input(name).text, v) for name, v in thread["unless"].items())
    return not instructed or bool(step.input(thread.get("or", "")).flag)


def _arguments(invocation: Invocation) -> Iterator[Node]:
    """Older versions split at unquoted parentheses, which leaves a tool without its specifier."""
    line = invocation.step.input(invocation.action.get("arguments", ""))
    if not invocation.predates("parentheses_since"):
        return split_words(line)
    meant, seen = Flags(invocation.client), Flags(invocation.client)
    meant.read(split_words(line))
    seen.read(split_words(line, breaks="()"))
    meant_tools, seen_tools = ([e for v in flags["--allowedTools"] for e in tool_entries(v)] for flags in (meant, seen))
    widened = {each.tool for each in seen_tools if each.is_bare} - {each.tool for each in meant_tools if each.is_bare}
    for tool, entry in {each.tool: each for each in reversed(meant_tools) if each.tool in widened}.items():
        invocation.ignore(entry.node.head, "unquoted-specifier", tool=tool)
    return split_words(line, breaks="()")


def read_command(step: JobStep, words: list[Node], *, has_input: bool) -> Invocation | None:
    """A command of a script, when it starts a client directly or through a package runner."""
    for client, known in load("github_actions")["clients"].items():
        if (index := _position(words, client, known["packages"])) is None:
            continue
        arguments = words[index + 1 :]
        texts = [word.text for word in arguments]
        if not {"--version", "-v", "-V", "--help", "-h"}.isdisjoint(texts) or not (texts or has_input):
            return None
        if set(texts[:1]) & set(known.get("inert", ())) or ("command" in known and not {*known["command"]} & {*texts}):
            return None
        installed = (re.search(rf"{re.escape(known['packages'][0])}@(\S+)", s.code) for s in (step, *step.earlier()))
        version = next((read_version(found[1].strip("\"'")) for found in installed if found), None)
        invocation = Invocation(step, client, words[index], Flags(client), version=version)
        invocation.flags.read(arguments)
        invocation.prompts = [word for word in arguments if " " in word.text or word.text.startswith("/")]
        if texts[:2] == ["github", "run"]:
            invocation.action, invocation.reads_thread = load("github_actions")["actions"]["sst/opencode/github"], True
        return invocation
    return None


def _position(words: list[Node], client: str, packages: list[str]) -> int | None:
    if program_name(words[0].text) == client:
        return 0
    if program_name(words[0].text) not in ("npx", "bunx", "pnpx", "pnpm", "yarn", "npm", "bun"):
        return None
    operands = (index for index, word in enumerate(words[1:], 1) if not re.match(r"-|(dlx|exec|x)$", word.text))
    index = next(operands, 0)
    return index if re.sub(r"(?<=.)@.*", "", words[index].text) in (client, *packages) else None
