"""Which environments an agent may run in."""

import posixpath

from agentlint.link.managed_agents.documents import AGENT, ENVIRONMENT, Definition, Definitions, is_path
from agentlint.link.references import follow
from agentlint.loader import Loader
from agentlint.model.environments import Environment
from agentlint.platforms.managed_agents.environments import check_environment, read_environment


class Placement:
    """An agent's deployments decide. Without any, it may run in each environment of the nearest folder above it."""

    def __init__(self, loader: Loader, documents: Definitions) -> None:
        self._loader = loader
        self._documents = documents
        named = [
            (each, self._named(each, "agent", AGENT), self._named(each, "environment_id", ENVIRONMENT))
            for each in documents.deployments.values()
        ]
        self.deployments = [(deployment, agent.path) for deployment, agent, _ in named if agent]
        """Each deployment with the path of the agent that it starts."""
        environments = {path: read_environment(each.body) for path, each in documents.environments.items()}
        loader.model.add(*environments.values())
        loader.model.add(*(fact for each in documents.environments.values() for fact in check_environment(each.body)))
        self._by_folder: dict[str, list[Environment]] = {}
        for path, environment in environments.items():
            home = f"/{posixpath.dirname(path)}".removesuffix("/environments")[1:]
            self._by_folder.setdefault(home, []).append(environment)
        self._deployed: dict[str, list[Environment]] = {}
        for _, agent, place in named:
            if agent:
                unknown = Environment("unknown", agent.body.head, hosts=None)
                self._deployed.setdefault(agent.path, []).append(environments[place.path] if place else unknown)

    def of(self, path: str) -> list[Environment]:
        if path in self._deployed:
            return self._deployed[path]
        while path and path not in self._by_folder:
            path = posixpath.dirname(path)
        return self._by_folder.get(path, [])

    def _named(self, deployment: Definition, key: str, kind: str) -> Definition | None:
        reference = deployment.body[key]["id"] or deployment.body[key]
        if not is_path(reference):
            return None
        path = follow(self._loader, posixpath.dirname(deployment.path), reference, kind, deployment.body["name"].text)
        return None if path is None else self._documents.referenced(path, kind)
