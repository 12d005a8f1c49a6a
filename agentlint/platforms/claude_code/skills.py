"""What skills and commands pre-approve, and the shell commands that they run as they load."""

import re
from collections.abc import Iterator

from agentlint.code.shell.calls import Program
from agentlint.link.launches import Launches
from agentlint.loader import NOT_ANALYSED, Loader
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.surface import ANY_COMMAND, ApprovedFetches, Injection, Preapprovals, SkillCommand
from agentlint.platforms.claude_code.entries import tool_entries
from agentlint.platforms.claude_code.preapprovals import Stopped, broad, fetch_hosts, stopped_in, stopping
from agentlint.syntax.limits import MAX_SKILL_COMMANDS
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError

_SHELL = r"!(?<!\S!)`([^`\n]++)`|```![^\S\n]*+\n((?:[^`]++|`(?!``))*+)"


def parse(loader: Loader, launches: Launches) -> None:
    projects = [root for root in loader.model.all(Root) if root.sets_permissions]
    stopped = {root.scope: stopped_in(root) for root in projects}
    off = {root.scope for root in projects if any(each["disableSkillShellExecution"].flag for each in root.settings)}
    for component in loader.model.all(Component):
        if component.kind is not ComponentKind.AGENT:
            rules = stopped.get(component.scope, frozenset())
            _read(loader, launches, component, rules, runs_shell=component.scope not in off)


def _read(loader: Loader, launches: Launches, skill: Component, stopped: Stopped, *, runs_shell: bool) -> None:
    fields, body, owner = skill.markdown.fields, skill.markdown.body, f"{skill.kind} `{skill.name}`"
    allowed = tool_entries(fields["allowed-tools"])
    user_only = bool(fields["disable-model-invocation"].flag)
    if allowed and fields["disallowed-tools"]:
        stopped |= stopping(tool_entries(fields["disallowed-tools"]))
    entries = broad(allowed, stopped)
    if entries:
        loader.model.add(Preapprovals(owner, tuple(entries), skill=True, user_only=user_only))
    if not user_only and (hosts := fetch_hosts(allowed, stopped)):
        loader.model.add(ApprovedFetches(owner, hosts))
    if not runs_shell or "!" not in body.text or ("!`" not in body.text and "```!" not in body.text):
        return
    pasted: list[Node] = []
    for count, match in enumerate(re.finditer(_SHELL, body.text)):
        command = body.part(*match.span(match.lastindex or 0))
        if count == MAX_SKILL_COMMANDS:
            error = LimitError(command.head, f"it runs more than {MAX_SKILL_COMMANDS:,} shell commands")
            loader.unreadable(error, skill.kind, NOT_ANALYSED)
            break
        loader.model.add(SkillCommand(skill.name, skill.scope, command))
        pasted += _arguments(command, fields, launches.examine(owner, skill.scope, command))
    if pasted:
        fix = "Move the command into the skill's instructions, so that the model runs it as a checked tool call."
        approval = None if user_only else next((each.at for each in entries if each.reach == ANY_COMMAND), None)
        loader.model.add(Injection(pasted[0].at, owner, f"`{pasted[0].text}`", fix, approval is None, approval))


def _arguments(command: Node, fields: Node, program: Program) -> Iterator[Node]:
    """Placeholders are replaced before the shell starts, so only a quoted here-document contains them."""
    names = [re.escape(name) for each in fields["arguments"].one_or_many() for name in each.text.split()]
    documents = [
        (stdin.start, stdin.end or 0)
        for call in program.calls
        if (stdin := call.command.stdin) and stdin.origin is command and not call.runs_stdin
        if re.search(r"""<<-? ?['"\\]\w+[^\n]*\n\s*$""", command.text[max(stdin.start - 200, 0) : stdin.start])
    ]
    for match in re.finditer(rf"(?<!\\)\$(?:{'|'.join(['ARGUMENTS', *names])}|(\d+))\b", command.text):
        # Beside awk or a shell function, `$1` is theirs.
        incidental = match[1] and re.search(r"\bawk\b|\(\) ?\{", command.text)
        if not incidental and not any(start <= match.start() < end for start, end in documents):
            yield command.part(*match.span())
