"""Loading one agent, skill or command, with what Claude Code does about broken frontmatter."""

import posixpath
import re

from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import Component, ComponentKind
from agentlint.model.facts import IgnoredRestriction, Rejected
from agentlint.model.findings import Edit
from agentlint.platforms.claude_code.entries import tool_entries
from agentlint.platforms.managed_agents.sniff import is_agent_body
from agentlint.platforms.shapes import check_shape
from agentlint.syntax.frontmatter import Markdown
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError, ReadError

_FIX = "Correct the syntax. Most often, the whole value needs quotes or an indented block."
_SKIPPED = "Claude Code skips the agent."
_FAILS_OPEN = "Claude Code still loads the agent, with every field dropped, so it inherits all tools."
_EITHER = f"In a plugin, {_FAILS_OPEN} Copied into `.claude/agents/`, it is skipped."
_LOSES_FIELDS = "Claude Code loads the body with every field dropped, restrictions included."


def load_component(loader: Loader, scope: Scope, kind: ComponentKind, path: str, *, inferred: bool = False) -> None:
    """`inferred` when no manifest says that its folder is a plugin."""
    is_agent = kind is ComponentKind.AGENT
    try:
        markdown = loader.markdown(loader.workspace.read(path))
    except ReadError as error:
        loader.unreadable(error, kind, "")
        return
    if is_agent and is_agent_body(markdown.fields):
        return
    needs_fields = is_agent and scope.kind is ScopeKind.PROJECT
    name = markdown.fields["name"].text if kind is not ComponentKind.COMMAND else ""
    name = name or posixpath.basename(path.removesuffix("/SKILL.md")).removesuffix(".md")
    component = Component(kind, name, scope, markdown)
    if markdown.error:
        in_a_plugin = _EITHER if inferred else _FAILS_OPEN
        consequence = _SKIPPED if needs_fields else in_a_plugin if is_agent else _LOSES_FIELDS
        loader.unreadable(markdown.error, kind, consequence, _FIX)
    if needs_fields and not _loads_in_a_project(loader, component):
        return
    loader.model.recognise(markdown.body.source.path, kind)
    if isinstance(markdown.error, LimitError):
        return
    family = "agent" if is_agent else "skill"
    check_shape(loader, markdown.fields, family, "Claude Code does not read it as written.", minor=True)
    _check_lost_keys(loader, component, family)
    _check_misnamed_keys(loader, component, family)
    names_tools = any(
        entry.mcp or entry.tool in builtins("claude_code") for entry in tool_entries(markdown.fields["tools"])
    )
    if not is_agent and names_tools and "disallowed-tools" not in markdown.fields:
        problem = f"`tools` is not a field of {kind}s, so every tool stays callable while `{name}` runs."
        fix = "Remove it, and list what the skill must not use under `disallowed-tools`."
        loader.model.add(IgnoredRestriction(markdown.fields.key_at("tools"), name, problem, fix))
    loader.model.add(component)


def load_inline_command(loader: Loader, scope: Scope, name: str, command: Node) -> None:
    """A command written into a manifest as `{content, allowedTools}`."""
    fields = Node({}, command.source, command.start, command.end)
    if "allowedTools" in command:
        fields.value["allowed-tools"], fields.keys["allowed-tools"] = (
            command["allowedTools"],
            command.keys["allowedTools"],
        )
    loader.model.add(Component(ComponentKind.COMMAND, name, scope, Markdown(fields, command["content"])))


def _loads_in_a_project(loader: Loader, agent: Component) -> bool:
    fields, body = agent.markdown.fields, agent.markdown.body
    if agent.markdown.error:
        return False
    if not fields:
        if opener := misplaced_opener(body):
            problem, fix = f"The frontmatter of `{agent.name}` {opener[0]}.", opener[1]
            loader.model.recognise(body.source.path, agent.kind)
            loader.model.add(Rejected(opener[2].at, f"{problem} {_SKIPPED}", fix, minor=True))
        return False
    missing = [key for key in ("name", "description") if fields[key].value in (None, "")]
    keys = fields.mapping.keys()
    if keys & load("claude_code")["document_keys"] and not keys & {"name", "tools", "model"}:
        return False
    if missing:
        at, problem, fix = fields.head, f"`{agent.name}` has no `{missing[0]}`.", f"Add `{missing[0]}`."
    elif ":" in agent.name or agent.name.startswith("-"):
        at, problem, fix = fields["name"].at, f"The name `{agent.name}` holds `:` or starts with `-`.", "Rename it."
    else:
        return True
    loader.model.recognise(body.source.path, agent.kind)
    loader.model.add(Rejected(at, f"{problem} {_SKIPPED}", fix, minor=True))
    return False


def misplaced_opener(body: Node) -> tuple[str, str, Node] | None:
    """Why a file that plainly has frontmatter is read as having none, the fix, and the `---` in question."""
    if body.text.startswith("---\r"):
        return "has bare CR line ends and is not read", "Save the file with LF or CRLF.", body.part(0, 3)
    opener = re.match(r"(?:\s|<!--(?:(?!-->).)*+-->)*+(---)[^\S\n]*\n(?=[\w-]+:)", body.text, re.DOTALL)
    if opener is None:
        return None
    if opener.start(1):
        return "does not start on the first line", "Remove what stands before the `---`.", body.part(*opener.span(1))
    return "is never closed", "End the frontmatter with a `---` line.", body.part(*opener.span(1))


def _check_lost_keys(loader: Loader, component: Component, family: str) -> None:
    markdown, body = component.markdown, component.markdown.body
    if markdown.stray_fence and markdown.lost:
        why, fix, at, lost = (
            "ends at this `---`",
            "Remove or reword the `---`.",
            markdown.stray_fence,
            markdown.lost.text,
        )
    elif not markdown.fields and (opener := misplaced_opener(body)):
        why, fix, at = opener
        lost = body.text[at.end :].replace("\r", "\n").partition("\n---")[0].partition("\n\n")[0]
    elif markdown.fields and (rest := re.match(r"\n((?:(?:[\w-]+:| +\S|- ).*\n)++)---", body.text)):
        why, fix, lost = "ends at this `---`", "Remove the `---`.", rest[1]
        at = Node("---", body.source, body.start - 3, body.start)
    else:
        return
    for key in load("claude_code")["restricting_keys"][family]:
        if re.search(rf"^{key}:", lost, re.MULTILINE) and key not in markdown.fields:
            effect = " and the agent inherits every tool" if key == "tools" else ""
            problem = f"The frontmatter of `{component.name}` {why}, so `{key}` is lost{effect}."
            loader.model.add(IgnoredRestriction(at.at, component.name, problem, fix))
            return


def _check_misnamed_keys(loader: Loader, component: Component, family: str) -> None:
    fields = component.markdown.fields
    misnamed = {key: real for key, real in load("claude_code")["misnamed_keys"][family].items() if key in fields}
    for key, real in misnamed.items():
        if real in fields and (real == "tools" or fields[real].plain() == fields[key].plain()):
            continue
        effect = "it inherits every tool" if real == "tools" else "it restricts nothing"
        problem = f"`{key}` is not a field of {family}s, so Claude Code ignores it on `{component.name}` and {effect}."
        at = fields.key_at(key)
        if real in fields or list(misnamed.values()).count(real) > 1:
            loader.model.add(IgnoredRestriction(at, component.name, problem, f"Merge it into `{real}`."))
        else:
            fix = f"Rename the key to `{real}`."
            loader.model.add(IgnoredRestriction(at, component.name, problem, fix, (Edit(at, real),)))
