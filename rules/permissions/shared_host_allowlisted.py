from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, rule
from agentlint.knowledge.hosts import needs_upload, shared_host_reason
from agentlint.model.environments import Environment, Host, HostAllowlist
from agentlint.model.permissions import ApprovedFetches

_UPLOADS = {
    False: (Level.NOTE, "A plain fetch uploads nothing, so little can leave this way."),
    True: (Level.WARNING, "The rule also opens the host to commands in the sandbox, which can upload."),
}


@rule(
    "shared-host-allowlisted",
    "A list of allowed hosts admits a host where anyone can receive data",
    level=Level.WARNING,
    owasp=("ASI02",),
    cwe=(183,),
)
def check(graph: Graph) -> Iterator[Finding]:
    environments = (HostAllowlist(f"environment `{each.name}`", each.hosts or ()) for each in graph.facts(Environment))
    for allowlist in (*environments, *graph.facts(HostAllowlist)):
        for host in allowlist.hosts:
            yield from _judge(allowlist.owner, host, subdomains=allowlist.subdomains)
    for approved in graph.facts(ApprovedFetches):
        for host in approved.hosts:
            for finding in _judge(approved.owner, host):
                if needs_upload(host.name):
                    level, remark = _UPLOADS[approved.sandboxed]
                    finding = finding._replace(level=level, message=f"{finding.message} {remark}")
                yield finding


def _judge(owner: str, host: Host, *, subdomains: bool = False) -> Iterator[Finding]:
    if reason := shared_host_reason(host.name, subdomains=subdomains):
        yield Finding(
            level=Level.WARNING,
            message=f"The allowlist of {owner} does not stop a leak to `{host.name}`, because {reason}.",
            at=host.at,
            label="an attacker can receive data here",
            fix="Remove it, or name a host that only you control.",
            identity=(owner, host.name),
        )
