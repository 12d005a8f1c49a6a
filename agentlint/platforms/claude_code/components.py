"""One agent, skill or command, with what Claude Code does about broken frontmatter."""

import posixpath
import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import Component, ComponentKind, Root
from agentlint.model.facts import IgnoredRestriction, Reason, Rejected, Unreadable
from agentlint.model.findings import Edit
from agentlint.platforms.claude_code.entries import tool_entries
from agentlint.platforms.managed_agents.detection import is_agent_body
from agentlint.platforms.shapes import check_shape
from agentlint.syntax.frontmatter import Markdown
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError

COMPONENT_FOLDERS = {"agents": ComponentKind.AGENT, "skills": ComponentKind.SKILL, "commands": ComponentKind.COMMAND}


def read_component(markdown: Markdown, path: str, kind: ComponentKind, root: Root) -> Iterator[object]:
    """`path` is where Claude Code finds the file, which may be a link."""
    fields, is_agent = markdown.fields, kind is ComponentKind.AGENT
    if is_agent and is_agent_body(fields):
        return
    needs_fields = is_agent and root.scope.kind is not ScopeKind.PLUGIN
    name = fields["name"].text if kind is not ComponentKind.COMMAND else ""
    name = name or posixpath.basename(path.removesuffix("/SKILL.md")).removesuffix(".md")
    if markdown.error:
        holder = "project-agent" if needs_fields else "inferred-agent" if root.inferred else "plugin-agent"
        yield Unreadable.of(markdown.error, Reason(f"claude-code.broken-{holder if is_agent else 'skill'}"))
        if needs_fields or isinstance(markdown.error, LimitError):
            return
    if needs_fields and (skipped := _skipped_in_a_project(name, markdown)) is not None:
        yield from skipped
        return
    family = "agent" if is_agent else "skill"
    yield from check_shape(fields, family, "claude-code.frontmatter-shape")
    yield from _lost_keys(name, markdown, family)
    yield from _misnamed_keys(name, fields, family)
    names_tools = any(entry.mcp or entry.tool in builtins("claude_code") for entry in tool_entries(fields["tools"]))
    if not is_agent and names_tools and "disallowed-tools" not in fields:
        yield IgnoredRestriction(fields.key_at("tools"), name, Reason("claude-code.tools-on-skill", kind=kind))
    yield Component(kind, name, root.scope, markdown)


def looks_like_component(kind: ComponentKind, markdown: Markdown, beside_managed_agents: bool) -> bool:
    """Whether a file that no manifest names has the frontmatter of one of Claude Code's components."""
    fields = markdown.fields
    if not fields:
        head = markdown.body.text[:4000].partition("\n\n#")[0]
        return bool(misplaced_opener(markdown.body) and re.search(r"(?m)^name:(?s:.*)^tools:", head))
    block = fields.source.text[: markdown.lost.end if markdown.lost else markdown.body.start]
    keys = set(re.findall(r"^([\w-]+):", block, re.MULTILINE)) | fields.mapping.keys()
    if kind is ComponentKind.SKILL:
        return not keys.isdisjoint({"name", "description", "allowed-tools"})
    if kind is ComponentKind.COMMAND:
        return not keys.isdisjoint({"allowed-tools", "argument-hint", "disable-model-invocation"})
    if is_agent_body(fields) or fields["tools"].mapping or (beside_managed_agents and "tools" not in keys):
        return False
    if tools := [entry.tool for entry in tool_entries(fields["tools"])]:
        return any(tool in builtins("claude_code") or tool.startswith(("mcp__", "*")) for tool in tools)
    return {"name", "description"} <= keys and keys.isdisjoint(load("claude_code")["foreign_keys"])


def inline_command(scope: Scope, name: str, command: Node) -> Component:
    """A command written into a manifest as `{content, allowedTools}`."""
    fields = Node({}, command.source, command.start, command.end)
    if "allowedTools" in command:
        fields.value["allowed-tools"] = command["allowedTools"]
        fields.keys["allowed-tools"] = command.keys["allowedTools"]
    return Component(ComponentKind.COMMAND, name, scope, Markdown(fields, command["content"]))


def _skipped_in_a_project(name: str, markdown: Markdown) -> list[Rejected] | None:
    """Why a project skips this agent: None if it loads, and empty for a document that is no agent at all."""
    fields, keys = markdown.fields, markdown.fields.mapping.keys()
    if not fields:
        opener = misplaced_opener(markdown.body)
        return (
            [Rejected(opener[1].at, Reason("claude-code.agent-without-frontmatter", agent=name, why=opener[0]))]
            if opener
            else []
        )
    if keys & load("claude_code")["document_keys"] and not keys & {"name", "tools", "model"}:
        return []
    if missing := [key for key in ("name", "description") if fields[key].value in (None, "")]:
        return [Rejected(fields.head, Reason("claude-code.agent-lacks-key", agent=name, key=missing[0]))]
    if ":" in name or name.startswith("-"):
        return [Rejected(fields["name"].at, Reason("claude-code.agent-name", agent=name))]
    return None


def misplaced_opener(body: Node) -> tuple[Reason, Node] | None:
    """Why a file that plainly has frontmatter is read as having none, and the `---` in question."""
    if body.text.startswith("---\r"):
        return Reason("frontmatter.bare-cr"), body.part(0, 3)
    opener = re.match(r"(?:\s|<!--(?:(?!-->).)*+-->)*+(---)[^\S\n]*\n(?=[\w-]+:)", body.text, re.DOTALL)
    if opener is None:
        return None
    return Reason("frontmatter.late-start" if opener.start(1) else "frontmatter.unclosed"), body.part(*opener.span(1))


def _lost_keys(name: str, markdown: Markdown, family: str) -> Iterator[IgnoredRestriction]:
    """The first restricting key that stands outside what Claude Code takes for the frontmatter."""
    body = markdown.body
    if markdown.stray_fence and markdown.lost:
        why, fence, lost = Reason("frontmatter.stray-fence"), markdown.stray_fence, markdown.lost.text
    elif not markdown.fields and (opener := misplaced_opener(body)):
        why, fence = opener
        lost = body.text[fence.end :].replace("\r", "\n").partition("\n---")[0].partition("\n\n")[0]
    elif markdown.fields and (rest := re.match(r"\n((?:(?:[\w-]+:| +\S|- ).*\n)++)---", body.text)):
        why, fence, lost = (
            Reason("frontmatter.early-fence"),
            Node("---", body.source, body.start - 3, body.start),
            rest[1],
        )
    else:
        return
    for key in load("claude_code")["restricting_keys"][family]:
        if re.search(rf"^{key}:", lost, re.MULTILINE) and key not in markdown.fields:
            behaviour = "claude-code.lost-tools" if key == "tools" else "claude-code.lost-key"
            yield IgnoredRestriction(fence.at, name, Reason(behaviour, key=key, why=why))
            return


def _misnamed_keys(name: str, fields: Node, family: str) -> Iterator[IgnoredRestriction]:
    misnamed = {key: real for key, real in load("claude_code")["misnamed_keys"][family].items() if key in fields}
    for key, real in misnamed.items():
        if real in fields and (real == "tools" or fields[real].plain() == fields[key].plain()):
            continue
        at, is_taken = fields.key_at(key), real in fields or list(misnamed.values()).count(real) > 1
        behaviour = "claude-code.misnamed-tools" if real == "tools" else "claude-code.misnamed-key"
        reason = Reason(behaviour, key=key, family=family, meant=real)
        yield IgnoredRestriction(at, name, reason, () if is_taken else (Edit(at, real),))
