"""The sandboxes in which the OpenAI Agents SDK runs an agent's shell and file tools."""

from collections import Counter
from typing import NamedTuple

from agentlint.code.engine.values import External, Opaque, Value, parts
from agentlint.code.engine.views import alternatives, is_a, last_name
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.reading import comes_from, option
from agentlint.code.frameworks.support.tools import Held
from agentlint.code.taint.capabilities import has_setting
from agentlint.code.taint.credentials import credentials
from agentlint.model.code import SandboxCredential
from agentlint.model.grants import NETWORK, NOTHING, Capabilities, Capability, Grant, GrantOrigin, ToolKind

_FILES = frozenset({Capability.READ, Capability.WRITE})


class Sandbox(NamedTuple):
    """What the code shows of one sandbox."""

    calls: list[Opaque]
    """Those that set it up: its client, options and manifest."""

    @property
    def client(self) -> Opaque | None:
        return next((each for each in self.calls if last_name(each).endswith("SandboxClient")), None)

    @property
    def lacks(self) -> Capabilities:
        return NETWORK if has_setting(self.calls, "offline_settings") and not self._is_the_host else NOTHING

    @property
    def unread(self) -> Capabilities:
        """What it may or may not give, since no setting says."""
        if self._is_the_host:
            return NOTHING
        network = NOTHING if has_setting(self.calls, "online_settings") else NETWORK - self.lacks
        is_private = any(is_a(each, "private_entries") for each in self.calls) or any(self.secrets)
        return network | (NOTHING if is_private else _FILES)

    @property
    def secrets(self) -> list[SandboxCredential]:
        return [found for each in self.calls for found in credentials(each, each.function or each.at.path)]

    @property
    def _is_the_host(self) -> bool:
        return last_name(self.client) == "UnixLocalSandboxClient"


class Sandboxes:
    def __init__(self, builder: Builder, agents: list[External]) -> None:
        self._builder = builder
        runs = (
            [*builder.calls("agents", "run", "run_sync", "run_streamed"), *builder.calls("agents", "as_tool")]
            if agents
            else []
        )
        configs = [(run, _setup(option(run, "run_config"))) for run in runs]
        self._of: dict[Value, list[Sandbox]] = {}
        for agent in agents:
            own = [(run, setup) for run, setup in configs if agent.site in _agents_run_by(run)]
            # An agent that is handed off to works in the sandbox of the run.
            near = own or [(run, setup) for run, setup in configs if run.at.path == agent.at.path]
            manifest = _setup(option(agent, "default_manifest"))
            self._of[agent] = [Sandbox([*setup, *manifest]) for _, setup in near if setup] or [Sandbox(manifest)]
        users = {(each.client.site, agent.site) for agent, found in self._of.items() for each in found if each.client}
        self._shared = {site for site, count in Counter(site for site, _ in users).items() if count > 1}

    def confine(self, agent: External, held: list[Held]) -> list[Held]:
        """The agent's tools, with those that work in its sandbox held to what the widest of its sandboxes allows."""
        found = self._of[agent]
        self._builder.note(*(secret for each in found for secret in each.secrets))
        lacks = frozenset.intersection(*(each.lacks for each in found))
        unread = frozenset.intersection(*(each.lacks | each.unread for each in found)) - lacks
        shared = next((each.client for each in found if each.client and each.client.site in self._shared), None)

        def confined(grant: Grant) -> Grant:
            grant = grant.without(*lacks)
            guessed = unread & grant.capabilities
            what = " or ".join(
                name for name, kind in (("a network", NETWORK), ("private files", _FILES)) if guessed & kind
            )
            assumed = f"The code does not show whether the sandbox of `{grant.tool}` has {what}." if guessed else None
            grant = grant._replace(guessed=guessed, assumed=assumed)
            return grant._replace(at=shared.at, origin=GrantOrigin.DEFAULT) if shared else grant

        return [confined(each) if isinstance(each, Grant) and _works_inside(each) else each for each in held]


def _works_inside(grant: Grant) -> bool:
    return grant.kind in (ToolKind.SHELL, ToolKind.FILE) and not grant.runs_at


def _agents_run_by(run: External) -> list[object]:
    return [
        each.site
        for each in alternatives(run.receiver if last_name(run) == "as_tool" else option(run, "starting_agent", 0))
    ]


def _setup(value: Value | None) -> list[Opaque]:
    """The SDK's calls that went into a value, at any depth."""
    found = alternatives(value)
    seen = set(found)
    for each in found:
        inner = [*each.values, *filter(None, [each.parent])] if isinstance(each, Opaque) else [*parts(each)]
        if isinstance(each, Opaque) and last_name(each) == "default_manifest" and each.parent:
            inner = [*filter(None, [option(each.parent, "default_manifest")])]
        found += (fresh := [e for part in inner for e in alternatives(part) if e not in seen])
        seen.update(fresh)
    return [each for each in found if comes_from(each, "agents") and each.name.endswith("()")]
