"""Plugins without a manifest, which are known by the frontmatter of their components."""

import posixpath
import re

from agentlint.knowledge import load
from agentlint.loader import Loader
from agentlint.model.components import ComponentKind
from agentlint.platforms.claude_code.components import COMPONENT_FOLDERS, looks_like_component
from agentlint.platforms.managed_agents.detection import is_agent_body
from agentlint.syntax.frontmatter import Markdown
from agentlint.syntax.source import ReadError
from agentlint.workspace.files import Workspace

Found = dict[str, list[tuple[ComponentKind, str]]]

_CLAUDE_FOLDER = rb"(?:~|HOME\}?)/\.claude\b|\.claude/agents"
_OTHER_MANIFESTS = (".codex-plugin/plugin.json", ".cursor-plugin/plugin.json", "gemini-extension.json")
_PLUGGED_IN = rb"--plugin-dir"
_HOOK_EVENTS = rb'"hooks"\s*:\s*\{\s*"[A-Z]\w+"\s*:\s*\['


def infer_plugins(loader: Loader, declared: set[str]) -> Found:
    """Each such folder with its components. `declared` are the folders that a manifest or a marketplace names."""
    candidates: Found = {}
    for path in loader.workspace.ending(".md"):
        place = _place(path)
        if place and place[0] not in declared and loader.workspace.identity(path) not in loader.model.files:
            candidates.setdefault(place[0], []).append((place[1], path))
    found: Found = {}
    for folder, files in candidates.items():
        if components := _recognised(loader, files):
            found[folder] = components
    for path, folder in loader.workspace.matching("hooks/hooks.json"):
        if folder not in declared and not _is_another_tools(folder) and re.search(_HOOK_EVENTS, loader.peek(path)):
            found |= {} if folder in found or hooks_belong_elsewhere(loader, folder) else {folder: []}
    return found


def hooks_belong_elsewhere(loader: Loader, folder: str) -> bool:
    """Whether another client's manifest in the folder loads `hooks/hooks.json`, which is then read as that client's."""
    paths = (posixpath.join(folder, name) for name in _OTHER_MANIFESTS)
    manifests = (loader.peek(path) for path in paths if path in loader.workspace)
    return any(b'"hooks"' not in each or b"hooks/hooks.json" in each for each in manifests)


def is_copied_in(loader: Loader, folder: str) -> bool:
    """Whether the folder's guide or installer says to put its files into a `.claude` folder, and not to plug it in."""
    paths = {posixpath.join(home, name) for home in (folder, "") for name in load("claude_code")["install_guides"]}
    text = b"\n".join(loader.peek(path) for path in paths if path in loader.workspace)
    return bool(re.search(_CLAUDE_FOLDER, text)) and not re.search(_PLUGGED_IN, text)


def enclosing_skill(workspace: Workspace, path: str) -> str | None:
    """The folder of the skill that has this `SKILL.md` among its own files."""
    names = path.split("/")
    ends = (index + 2 for index, name in enumerate(names[:-3]) if name == "skills" and names[-1] == "SKILL.md")
    folders = ("/".join(names[:end]) for end in ends)
    return next((folder for folder in folders if f"{folder}/SKILL.md" in workspace), None)


def _is_another_tools(folder: str) -> bool:
    """Tools keep their config in dot folders: `.github/agents`, `.opencode/commands`."""
    return posixpath.basename(folder).startswith(".") or "/.claude/" in f"/{folder}"


def _place(path: str) -> tuple[str, ComponentKind] | None:
    """The plugin folder that this file would be a component of."""
    *folders, name = path.split("/")
    if ".claude" in folders:
        return None
    index = next((index for index, folder in enumerate(folders) if folder in COMPONENT_FOLDERS), len(folders))
    if folders[index : index + 1] == ["agents"]:  # As in `agents/claude/commands/`: a folder for each product.
        index = next((at for at in range(index + 2, len(folders)) if folders[at] in COMPONENT_FOLDERS), index)
    home = "/".join(folders[:index])
    if name == "SKILL.md":
        is_foreign = any(folder.startswith(".") for folder in folders)
        return None if is_foreign else (home, ComponentKind.SKILL)
    if index == len(folders) or "skills" in folders[index:] or _is_another_tools(home) or name.endswith(".agent.md"):
        return None
    return home, COMPONENT_FOLDERS[folders[index]]


def _recognised(loader: Loader, files: list[tuple[ComponentKind, str]]) -> list[tuple[ComponentKind, str]]:
    parsed: list[tuple[ComponentKind, str, Markdown]] = []
    unreadable = []
    for kind, path in files:
        try:
            parsed.append((kind, path, loader.markdown(path)))
        except ReadError:
            unreadable.append((kind, path))
    folders = {posixpath.dirname(path) for kind, path in files if kind is ComponentKind.AGENT}
    siblings = (path for folder in folders for path in loader.workspace.under(folder) if not path.endswith(".md"))
    managed = any(is_agent_body(markdown.fields) for _, _, markdown in parsed) or any(
        b"multiagent" in loader.peek(path) for path in siblings if path.endswith((".yaml", ".yml", ".json"))
    )
    known = [(kind, path) for kind, path, markdown in parsed if looks_like_component(kind, markdown, managed)]
    if known:
        return sorted(known + unreadable)
    return [(kind, path) for kind, path in unreadable if kind is ComponentKind.SKILL or _opens_a_block(loader, path)]


def _opens_a_block(loader: Loader, path: str) -> bool:
    return bool(re.match(rb"\W{0,3}---\s+(name|description):", loader.peek(path)))
