"""Environments, and what their networking takes away from tools."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from agentlint.knowledge.hosts import is_shared_host
from agentlint.model.environments import Environment, Host
from agentlint.model.facts import Reason, Rejected
from agentlint.model.grants import Capability, Grant, ToolKind
from agentlint.platforms.shapes import check_shape
from agentlint.syntax.node import Node


def check_environment(body: Node) -> Iterator[Rejected]:
    yield from check_shape(body, "environment", "managed-agents.environment-shape")
    config, networking = body["config"], body["config"]["networking"]
    switch = networking["allow_package_managers"]
    has_packages = any(isinstance(each.value, list) and each.value for each in config["packages"].mapping.values())
    if has_packages and networking["type"].text == "limited" and (not switch or switch.flag is False):
        yield Rejected(config.key_at("packages"), Reason("managed-agents.packages-unreachable"))


def read_environment(body: Node) -> Environment:
    """The environment that an API body describes."""
    config, networking = body["config"], body["config"]["networking"]
    is_limited = networking["type"].text == "limited"
    return Environment(
        name=body["name"].text or body.source.path,
        at=networking["type"].head if networking else body.key_at("config"),
        hosts=tuple(Host(host.text, host.at) for host in networking["allowed_hosts"] if host.text)
        if is_limited
        else None,
        self_hosted=config["type"].text == "self_hosted",
        registries=bool(networking["allow_package_managers"].flag),
    )


def confine(
    grant: Grant, environments: Sequence[Environment], allowed: Sequence[str] = (), blocked: Sequence[str] = ()
) -> Grant:
    """The grant under its own domain lists, in the most open of the environments that it may run in."""
    if grant.kind not in (ToolKind.SHELL, ToolKind.WEB):
        return grant
    own = [pattern for domain in allowed for pattern in (domain, f"*.{domain}")] or ["*"]
    shared = ["*"] if not environments else [host for each in environments for host in _reachable(each, grant)]
    both = (a if fnmatchcase(a, b) else b for a in own for b in shared if fnmatchcase(a, b) or fnmatchcase(b, a))
    hosts = [host for host in both if not any(f".{host}".endswith(f".{domain}") for domain in blocked)]
    if "*" in hosts:
        return grant
    if not hosts:
        return grant.without(Capability.EGRESS, Capability.INGEST, limits=("no hosts",))
    closed = () if any(map(is_shared_host, hosts)) else (Capability.EGRESS,)
    return grant.without(*closed, limits=tuple(sorted(set(hosts))))


def _reachable(environment: Environment, grant: Grant) -> list[str]:
    """Anyone can publish to a package registry, so a shell that reaches them is as good as open."""
    if (
        environment.hosts is None
        or environment.self_hosted
        or (environment.registries and grant.kind is ToolKind.SHELL)
    ):
        return ["*"]
    return [host.name for host in environment.hosts]
