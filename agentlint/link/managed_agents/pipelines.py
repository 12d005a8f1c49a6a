"""Managed Agents files as agents and pipelines of the graph."""

import posixpath

from agentlint.link.managed_agents.documents import AGENT, Definition, Definitions, is_path
from agentlint.link.managed_agents.memory import memory_links
from agentlint.link.managed_agents.placement import Placement
from agentlint.link.references import follow
from agentlint.loader import Loader
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, Pipeline, Prompt, Scope, ScopeKind
from agentlint.model.facts import Reason, Rejected, Unresolved
from agentlint.platforms.managed_agents.definitions import build_agent, read_definition, roster
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span


def link_pipelines(loader: Loader) -> None:
    _Linker(loader).load()


class _Linker:
    def __init__(self, loader: Loader) -> None:
        self.loader = loader
        self.mcp = loader.catalog()
        self.documents = Definitions(loader)
        self.placement = Placement(loader, self.documents)
        self.rosters: dict[str, list[tuple[Node, Definition]]] = {}
        self.agents: dict[str, Agent] = {}

    def load(self) -> None:
        pending = list(self.documents.agents.values())
        for document in pending:
            if document.path not in self.rosters:
                self.rosters[document.path] = self._roster(document)
                pending += [leaf for _, leaf in self.rosters[document.path]]
        called = {leaf.path for calls in self.rosters.values() for _, leaf in calls}
        orchestrators = [document for document in self.documents.agents.values() if roster(document.body)]
        for document in orchestrators:
            self._agent(document, _scope(document))
        for document in orchestrators:
            self._pipeline(document)
        strays: dict[str, list[Definition]] = {}
        for path, document in self.documents.agents.items():
            if path not in called and path not in self.agents:
                strays.setdefault(posixpath.dirname(path), []).append(document)
        for folder, documents in strays.items():
            self._unlisted(folder, documents)
        teams: dict[str, list[Agent]] = {}
        for agent in self.agents.values():
            teams.setdefault(agent.scope.path, []).append(agent)
        self.loader.model.add(*memory_links([(each, teams.get(path, [])) for each, path in self.placement.deployments]))

    def _roster(self, document: Definition) -> list[tuple[Node, Definition]]:
        calls, name = {}, _name(document)
        for reference in roster(document.body):
            if not is_path(reference):
                what = f"`{name}` calls the deployed agent `{reference.text}`, whose definition is not here"
                self.loader.model.add(Unresolved(reference.at, what))
                continue
            path = follow(self.loader, posixpath.dirname(document.path), reference, "manifest", name)
            if path is not None and (leaf := self.documents.referenced(path, AGENT)):
                calls[leaf.path] = (reference, leaf)
        return list(calls.values())

    def _pipeline(self, document: Definition) -> None:
        lead, leaves = self.agents[document.path], []
        for reference, leaf in self.rosters[document.path]:
            if roster(leaf.body):
                agent = self.agents[leaf.path]
                key = "multiagent" if "multiagent" in leaf.body else "callable_agents"
                self.loader.model.add(
                    Rejected(leaf.body.key_at(key), Reason("managed-agents.nested-roster", agent=agent.name))
                )
            else:
                agent = self._agent(leaf, lead.scope)
            self.loader.model.add(
                Edge(EdgeKind.DELEGATES, lead.id, agent.id, reference.at, frozenset({Guard.ALLOWLIST}))
            )
            leaves.append(agent.id)
        self.loader.model.add(Pipeline(lead.scope, lead.id, tuple(leaf for leaf in leaves if leaf != lead.id)))

    def _unlisted(self, folder: str, documents: list[Definition]) -> None:
        """Definitions that no roster names: lone agents, or files in a cookbook's `subagents/`."""
        home, name = posixpath.split(folder)
        manifests = [posixpath.join(home, file) for file in ("agent.yaml", "agent.yml") if name == "subagents"]
        broken = next((path for path in manifests if path in self.documents.broken), None)
        if broken:  # Its leaves are still a pipeline, and the orchestrator's error must not hide their findings.
            scope = Scope(ScopeKind.PIPELINE, posixpath.basename(home) or broken, broken)
            lead = Agent(broken, scope.name, Span(broken), "Managed Agents", scope)
            leaves = tuple(self._agent(document, scope).id for document in documents)
            self.loader.model.add(lead, Pipeline(scope, broken, leaves))
            self.loader.model.add(*(Edge(EdgeKind.DELEGATES, broken, leaf, lead.at) for leaf in leaves))
            return
        is_cookbook = any(path in self.documents.agents for path in manifests)
        for document in documents:
            if is_cookbook:
                what = f"no roster names `{_name(document)}`, so it is not deployed and was not judged"
                self.loader.model.add(Unresolved(document.body["name"].head, what))
            else:
                self._agent(document, _scope(document))

    def _agent(self, document: Definition, scope: Scope) -> Agent:
        """A leaf that two pipelines list is a node in each, since they share nothing when they run."""
        loader, body, name = self.loader, document.body, _name(document)
        loader.current_file = document.path
        agent_id = f"{document.path}::{scope.path}" if document.path in self.agents else document.path
        agent, facts = build_agent(self.mcp, agent_id, name, scope, body, self.placement.of(scope.path))
        self.agents[agent_id] = agent
        if document.text:
            agent.prompts.append(Prompt(document.text.text, document.text.at))
        self._follow_files(document, agent)
        loader.model.add(agent, *facts, *read_definition(scope, name, body))
        return agent

    def _follow_files(self, document: Definition, agent: Agent) -> None:
        loader, folder = self.loader, posixpath.dirname(document.path)
        prompt = document.body["system"]["file"]
        if prompt.text and (path := follow(loader, folder, prompt, "prompt file", agent.name)) is not None:
            source = loader.parse(path, "prompt", lambda source: source)
            agent.prompts += [Prompt(source.text, source.span(0, len(source.text)))] if source else []
        for skill in document.body["skills"]:
            reference = skill["path"] or skill["from_plugin"] or skill
            if reference.text and (reference is not skill or reference.text.startswith(".")):
                follow(loader, folder, reference, "plugin" if "from_plugin" in skill else "skill", agent.name)


def _name(document: Definition) -> str:
    return document.body["name"].text or posixpath.basename(document.path).partition(".")[0]


def _scope(document: Definition) -> Scope:
    return Scope(ScopeKind.PIPELINE, _name(document), document.path)
