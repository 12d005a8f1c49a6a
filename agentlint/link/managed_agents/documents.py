"""Finding and opening the files of Managed Agents."""

import posixpath
import re
from typing import NamedTuple

from agentlint.loader import Loader
from agentlint.model.facts import Reason
from agentlint.platforms.managed_agents.detection import is_agent_body, is_environment, is_toolless_agent
from agentlint.syntax.frontmatter import parse_markdown
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError
from agentlint.syntax.yaml import parse_fragment

AGENT, ENVIRONMENT, DEPLOYMENT = "managed agent", "environment", "deployment"

_SUFFIXES = (".yaml", ".yml", ".md", ".json")
_FOLDERS = {"agents": AGENT, "subagents": AGENT, "environments": ENVIRONMENT, "deployments": DEPLOYMENT}
_WORDS = {"agent": AGENT, "environment": ENVIRONMENT, "deployment": DEPLOYMENT}
_SIGNS = {
    AGENT: rb"""agent_toolset|mcp_toolset|callable_agents|multiagent|type["']?: *["']?custom\b""",
    ENVIRONMENT: rb"""type["']?: *["']?(?:cloud|self_hosted|limited|unrestricted)\b""",
    DEPLOYMENT: rb"environment_id",
}
_CLAUDE_MODEL = rb"""(?:model|id)["']?: *["']?claude-"""
_FRONTMATTER_BYTES = 16_384


class Definition(NamedTuple):
    path: str
    body: Node
    text: Node | None = None
    """In Markdown, what follows the frontmatter: the system prompt."""


class Definitions:
    """Every definition, environment and deployment in the repository, by real path."""

    def __init__(self, loader: Loader) -> None:
        self.loader = loader
        self.agents: dict[str, Definition] = {}
        self.environments: dict[str, Definition] = {}
        self.deployments: dict[str, Definition] = {}
        self.broken: set[str] = set()
        self._by_kind = {AGENT: self.agents, ENVIRONMENT: self.environments, DEPLOYMENT: self.deployments}
        workspace = loader.workspace
        paths = [path for path in workspace.ending(*_SUFFIXES) if workspace.identity(path) not in loader.model.files]
        for path in paths:
            is_copilots = path.endswith(".agent.md") or "/.github/agents/" in f"/{path}"
            if not is_copilots and (not path.endswith(".json") or _place(path)):
                self._consider(path)
        # An environment needs no `config`, and has an open network without one.
        folders = {posixpath.dirname(path) for path in self.environments if _place(path) == ENVIRONMENT}
        for path in paths if folders else ():
            if posixpath.dirname(path) in folders and path.endswith((".yaml", ".yml")) and _place(path) == ENVIRONMENT:
                self.referenced(path, ENVIRONMENT)

    def referenced(self, path: str, kind: str) -> Definition | None:
        """A file that is named as one of this kind is one, whatever it looks like."""
        real = self.loader.workspace.identity(path)
        if real not in self._by_kind[kind] and real not in self.broken:
            try:
                self._keep(self._open(path), kind)
            except ReadError as error:
                self._report(error, kind)
        return self._by_kind[kind].get(real)

    def _consider(self, path: str) -> None:
        is_markdown = path.endswith(".md")
        data = self.loader.peek(path, _FRONTMATTER_BYTES if is_markdown else -1)
        if is_markdown:
            if not data.lstrip(b"\xef\xbb\xbf\xff\xfe").startswith(b"---"):
                return
            data = data.partition(b"\n---")[0]
        place = _place(path)
        signs = [kind for kind, pattern in _SIGNS.items() if re.search(pattern, data)]
        may_be_toolless = place == AGENT and re.search(_CLAUDE_MODEL, data)
        is_unreadable = not data and place in (AGENT, ENVIRONMENT) and not path.endswith(".json")
        if not (signs or may_be_toolless or is_unreadable):
            return
        try:
            document = self._open(path)
        except ReadError as error:
            is_named = signs and re.search(rb"""(?m)^\W{0,6}name["']?:""", data)
            is_ours = is_named and (signs[0] == place or re.search(rb"_toolset|callable_agents", data))
            if is_unreadable or is_ours:
                self._report(error, signs[0] if signs else place or AGENT)
            return
        body = document.body
        if is_agent_body(body) or (may_be_toolless and is_toolless_agent(body)):
            self._keep(document, AGENT)
        elif is_environment(body) and (place or "networking" in body["config"]):
            self._keep(document, ENVIRONMENT)
        elif "agent" in body and "environment_id" in body:
            self._keep(document, DEPLOYMENT)

    def _open(self, path: str) -> Definition:
        self.loader.current_file = path
        source = self.loader.workspace.read(path)
        if path.endswith(".json"):
            return Definition(source.path, parse_json(source))
        if path.endswith(".md"):
            markdown = parse_markdown(source, fence_ends_anywhere=False)
            if markdown.error:
                raise markdown.error
            return Definition(source.path, markdown.fields, markdown.body)
        # Deploy scripts fill in `${NAME}` before parsing, so its braces are never YAML's.
        text = re.sub(r"\$\{(\w+)\}", r"$(\1)", source.text)
        return Definition(source.path, parse_fragment(source, text, lambda offset: offset))

    def _keep(self, document: Definition, kind: str) -> None:
        self.loader.model.recognise(document.path, kind)
        self._by_kind[kind][document.path] = document

    def _report(self, error: ReadError, kind: str) -> None:
        self.broken.add(error.at.path)
        self.loader.unreadable(error, kind, Reason("managed-agents.broken-file", kind=kind))


def is_path(reference: Node) -> bool:
    """Whether a reference names a file, rather than something already deployed."""
    return "/" in reference.text or reference.text.endswith(_SUFFIXES)


def _place(path: str) -> str | None:
    """The kind that a file's folder or name suggests."""
    folder, _, name = path.rpartition("/")
    words = re.split(r"[._-]", name)
    return _FOLDERS.get(folder.rpartition("/")[2]) or next((_WORDS[word] for word in words if word in _WORDS), None)
