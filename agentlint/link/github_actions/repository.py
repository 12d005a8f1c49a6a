"""The files of one repository that its workflows lead to."""

import posixpath
from functools import cached_property, partial

from agentlint.loader import Loader
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.components import Root
from agentlint.model.facts import Unresolved
from agentlint.platforms.clients.settings import NO_SETTINGS
from agentlint.platforms.github_actions.triggers import Surroundings
from agentlint.platforms.github_actions.values import embedded
from agentlint.platforms.github_actions.workflows import Event, read_events
from agentlint.syntax.frontmatter import Markdown, parse_markdown
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError, Span, resolve_path
from agentlint.syntax.yaml import parse_yaml


class Repository:
    def __init__(self, loader: Loader, folder: str, workflows: list[str]) -> None:
        """`folder` is the one that holds `.github`."""
        self.loader = loader
        self.folder = folder
        self.workflows = workflows
        self.hooks_read: set[Span] = set()
        """The settings whose hooks are in the model, since several steps may be given the same."""
        self._documents: dict[str, Node] = {}

    def find(self, *references: str) -> str | None:
        paths = (resolve_path(self.folder, each) for each in references)
        return next((path for path in paths if path and path in self.loader.workspace), None)

    def document(self, path: str) -> Node:
        """A YAML or JSON file, or a Markdown file's frontmatter. Raises `ReadError`."""
        if path not in self._documents:
            self.loader.current_file = path
            if path.endswith(".md"):
                self._documents[path] = self.markdown(path).fields
            else:
                syntax = partial(parse_json, comments=True) if path.endswith((".json", ".jsonc")) else parse_yaml
                self._documents[path] = syntax(self.loader.workspace.read(path))
        return self._documents[path]

    def markdown(self, path: str) -> Markdown:
        """Raises `ReadError`."""
        markdown = parse_markdown(self.loader.workspace.read(path), fence_ends_anywhere=False)
        if markdown.error:
            raise markdown.error
        return markdown

    def optional(self, path: str | None) -> Node:
        """A file that is absent or broken is empty. Whoever owns a broken one reports it."""
        try:
            return self.document(path) if path else NO_SETTINGS
        except ReadError:
            return NO_SETTINGS

    def local(self, uses: str) -> Node | None:
        """The reusable workflow or the action at `./path`. Raises `ReadError`."""
        path = self.find(uses, f"{uses}/action.yml", f"{uses}/action.yaml")
        return self.document(path) if path else None

    def script(self, reference: str) -> Node | None:
        """Raises `ReadError`."""
        source = self.loader.workspace.read(path) if (path := self.find(reference)) else None
        return Node(source.text, source, 0, len(source.text)) if source else None

    @cached_property
    def project(self) -> Scope:
        scopes = (root.scope for root in self.loader.model.all(Root))
        own = (scope for scope in scopes if scope.kind is ScopeKind.PROJECT and scope.path == self.folder)
        return next(own, Scope(ScopeKind.PROJECT, posixpath.basename(self.folder), self.folder))

    def imports(self, path: str) -> list[Node]:
        """The frontmatter of the files that an agentic workflow imports, directly or not. Raises `ReadError`."""
        found: dict[str, Node] = {}
        pending = [*self.document(path)["imports"]]
        while pending:
            entry = pending.pop()
            entry = entry["uses"] or entry["path"] or entry
            reference = entry.text.partition("#")[0]
            beside = resolve_path(posixpath.dirname(entry.source.path), reference)
            target = beside if beside and beside in self.loader.workspace else self.find(reference.lstrip("/"))
            if target is None:
                self.loader.model.add(
                    Unresolved(entry.head, "the tools of this import, which is not in the repository")
                )
            elif target not in found:
                found[target] = self.document(target)
                pending += found[target]["imports"]
        return list(found.values())

    def surroundings(self, on: list[Event]) -> Surroundings:
        """Only the files that these events depend on are read."""
        events = {event.name for event in on}
        others = {path: self.optional(path) for path in self.workflows} if "workflow_run" in events else {}
        workflows = {each["name"].text or path: read_events(each["on"]) for path, each in others.items()}
        folder = posixpath.join(self.folder, ".github/ISSUE_TEMPLATE")
        templates = self.loader.workspace.under(folder) if "issues" in events else []
        labels = (self.optional(path)["labels"] for path in templates if path.endswith((".md", ".yml", ".yaml")))
        return Surroundings(workflows, [list(each) or _split(each) for each in labels if each])


def _split(labels: Node) -> list[Node]:
    return [
        Node(name.strip(), labels.source, labels.start, labels.end) for name in labels.text.split(",") if name.strip()
    ]


class RepositoryCheckout:
    """The repository as one agent step finds it."""

    def __init__(self, repository: Repository, *, present: bool) -> None:
        self.repository = repository
        self.present = present
        self.unread = False
        """Settings were given that could not be read."""
        self.given: list[Node] = []
        """Those that could."""
        self.catalog = repository.loader.catalog()
        self.scope = repository.project if present else Scope(ScopeKind.WORKFLOW, "", "")

    def config(self, path: str) -> Node:
        return self.repository.optional(self.repository.find(path) if self.present else None)

    def settings(self, value: Node) -> Node:
        try:
            inline = value.text.lstrip().startswith("{")
            path = None if inline else self.repository.find(value.text.strip())
            if inline or path:
                self.given.append(self.repository.document(path) if path else embedded(value))
                return self.given[-1]
            why = "they are only known at run time"
        except ReadError as error:
            why = error.reason
        self.repository.loader.model.add(Unresolved(value.head, f"these settings of an agent in CI: {why}"))
        self.unread = True
        return NO_SETTINGS

    def command(self, name: str) -> Markdown | None:
        places = (f".claude/commands/{name.replace(':', '/')}.md", f".claude/skills/{name.rpartition(':')[2]}/SKILL.md")
        path = self.repository.find(*places) if self.present else None
        try:
            return self.repository.loader.markdown(path) if path else None
        except ReadError:
            return None
