"""Memory stores: files that outlive a session, and so join the deployments that mount them."""

import posixpath
from collections.abc import Iterator

from agentlint.link.managed_agents.documents import Definition, is_path
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, WorkflowStep, local_grants
from agentlint.model.grants import Capability


def memory_links(deployed: list[tuple[Definition, list[Agent]]]) -> Iterator[WorkflowStep | Edge]:
    """A node for each store that several deployments mount, with edges from its writers and to its readers."""
    mounts: dict[str, list[tuple[WorkflowStep, bool, list[Agent]]]] = {}
    for deployment, agents in deployed:
        for resource in deployment.body["resources"]:
            store = resource["memory_store_id"]
            if store.text and agents:
                folder = posixpath.dirname(deployment.path) if is_path(store) else ""
                name = posixpath.normpath(posixpath.join(folder, store.text))
                step = WorkflowStep(f"memory:{name}", name, store.at, agents[0].scope)
                mounts.setdefault(name, []).append((step, resource["access"].text != "read_only", agents))
    for users in (users for users in mounts.values() if len(users) > 1):
        yield users[0][0]
        for step, is_writable, agents in users:
            for agent in agents:
                writes = local_grants(agent, Capability.WRITE)
                if is_writable and writes:
                    guards = frozenset(() if any(grant.unattended for grant in writes) else {Guard.PERSON})
                    yield Edge(EdgeKind.SHARES_MEMORY, agent.id, step.id, step.at, guards)
                if local_grants(agent, Capability.READ):
                    yield Edge(EdgeKind.SHARES_MEMORY, step.id, agent.id, step.at)
