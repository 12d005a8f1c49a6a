"""What skills and commands pre-approve, and the shell commands that they run as they load."""

import re
from collections.abc import Iterator, Sequence

from agentlint.model.agents import StartGate
from agentlint.model.commands import SkillCommand
from agentlint.model.components import Component
from agentlint.model.facts import NOT_ANALYSED, Unreadable
from agentlint.model.permissions import ApprovedFetches, Power, Preapprovals
from agentlint.platforms.claude_code.entries import Entry, tool_entries
from agentlint.platforms.claude_code.permissions import Permissions
from agentlint.platforms.claude_code.preapprovals import Stopped, broad, fetch_hosts, stopping
from agentlint.syntax.limits import MAX_SKILL_COMMANDS
from agentlint.syntax.node import Node

_SHELL = r"!(?<!\S!)`([^`\n]++)`|```![^\S\n]*+\n((?:[^`]++|`(?!``))*+)"


def start_gate(skill: Component, permissions: Permissions) -> StartGate:
    """Claude Code asks before the model starts a skill that has `allowed-tools`, unless a rule decides."""

    def names_it(rules: Sequence[Entry]) -> bool:
        """`name:*` and `name *` match the start of a name. Any other `*` is no wildcard."""
        written = ((rule.specifier or "*").removeprefix("/") for rule in rules if rule.tool == "Skill")
        return any(
            skill.name.startswith(each[:-2]) if each.endswith((":*", " *")) else each in ("*", skill.name)
            for each in written
        )

    if skill.markdown.fields["disable-model-invocation"].flag or names_it(permissions.deny):
        return StartGate.USER_ONLY
    if names_it(permissions.ask):
        return StartGate.ASKED
    unasked = names_it(permissions.allow) or permissions.mode_name == "bypassPermissions"
    return StartGate.NONE if unasked else StartGate.ASKED


def read_skill(skill: Component, stopped: Stopped, permissions: Permissions, *, runs_shell: bool) -> Iterator[object]:
    """`stopped` is what the settings around it deny or ask about."""
    fields, body, owner = skill.markdown.fields, skill.markdown.body, f"{skill.kind} `{skill.name}`"
    allowed = tool_entries(fields["allowed-tools"])
    gate = start_gate(skill, permissions)
    user_only = gate is StartGate.USER_ONLY
    if allowed and fields["disallowed-tools"]:
        stopped |= stopping(tool_entries(fields["disallowed-tools"]))
    if entries := broad(allowed, stopped):
        yield Preapprovals(
            owner, tuple(entries), skill=True, user_only=user_only, starts_unasked=gate is StartGate.NONE
        )
    if not user_only and (hosts := fetch_hosts(allowed, stopped)):
        yield ApprovedFetches(owner, hosts)
    if not runs_shell or "!" not in body.text or ("!`" not in body.text and "```!" not in body.text):
        return
    approval = (
        None
        if user_only
        else next((each.at for each in entries if each.power is Power.ANY_COMMAND and not each.where), None)
    )
    names = [re.escape(name) for each in fields["arguments"].one_or_many() for name in each.text.split()]
    for number, match in enumerate(re.finditer(_SHELL, body.text)):
        command = body.part(*match.span(match.lastindex or 0))
        if number == MAX_SKILL_COMMANDS:
            yield Unreadable(command.head, f"it runs more than {MAX_SKILL_COMMANDS:,} shell commands", NOT_ANALYSED)
            return
        yield SkillCommand(skill.name, owner, skill.scope, command, _placeholders(command, names), approval)


def _placeholders(command: Node, names: list[str]) -> tuple[tuple[int, int], ...]:
    # Beside awk or a shell function, `$1` is theirs.
    numbered = [] if re.search(r"\bawk\b|\(\) ?\{", command.text) else [r"\d+"]
    pattern = rf"(?<!\\)\$(?:{'|'.join(['ARGUMENTS', *names, *numbered])})\b"
    return tuple(match.span() for match in re.finditer(pattern, command.text))
