"""Speaking about grants in findings."""

from collections.abc import Iterable, Iterator

from agentlint.api import Agent, Annotation, Capability, Confidence, Finding, Grant, Level, Span
from agentlint.model.agents import ScopeKind
from agentlint.model.grants import GrantOrigin, ToolKind
from agentlint.model.wording import listing

_AUTO_MODE = (
    "Claude Code starts in auto mode, where a model answers these prompts in a person's place. "
    "An `ask` rule, or `disableAutoMode`, brings the person back."
)


def tools(grants: Iterable[Grant]) -> str:
    return listing(grant.tool for grant in grants)


def tool_names(grants: Iterable[Grant]) -> tuple[str, ...]:
    """For a finding's identity: it changes when a tool is gained, and not when the platform adds a default one."""
    return tuple(sorted({grant.tool if grant.origin is not GrantOrigin.INHERITED else "*" for grant in grants}))


def dangerous(grants: Iterable[Grant]) -> list[Grant]:
    return [grant for grant in grants if grant.capabilities - {Capability.READ}]


def resting_on(finding: Finding, *grants: Grant) -> Finding:
    """The finding with what was assumed about these grants, and the settings that pre-approve them."""
    assumptions = tuple(dict.fromkeys(_assumption(grant) for grant in grants if grant.assumed))
    settings = [Annotation(g.approval.at, f"removes the prompt for `{g.tool}`") for g in grants if g.approval]
    related = {each.at: each for each in reversed([*finding.related, *settings]) if each.at != finding.at}
    return finding._replace(
        related=tuple(sorted(related.values())),
        assumptions=assumptions,
        confidence=Confidence.LOW if assumptions else finding.confidence,
    )


def _assumption(grant: Grant) -> str:
    """What was assumed, and for a tool whose class is unknown, what would settle it."""
    is_class = grant.kind in (ToolKind.MCP, ToolKind.FUNCTION) and "[tools]" not in (grant.assumed or "")
    return f"{grant.assumed}{' To settle it, class the tool under `[tools]` in agentlint.toml.' * is_class}"


def auto_mode_caveat(*asked: Grant) -> str:
    """For a finding that counts on a person being asked about these grants."""
    return _AUTO_MODE if any(grant.auto_mode and not grant.unattended for grant in asked) else ""


def is_open(grant: Grant) -> bool:
    """Whether a server can give the agent a new tool that no review and no person sees."""
    return grant.whole_server and grant.unattended and not grant.from_source


def cause(agent: Agent, egress: Grant) -> Span | None:
    """Where another finding asks for the edit that closes this way out: a setting, a server's filter or a sandbox."""
    if egress.approval:
        return egress.approval.at
    own_server = agent.driven or agent.scope.kind is ScopeKind.PROGRAM
    if is_open(egress) and Capability.WRITE in egress.capabilities and own_server:
        return egress.at
    return egress.runs_at if Capability.EGRESS in egress.implied else None


def approved_elsewhere(agent: Agent, grant: Grant) -> bool:
    """Whether it is an installed plugin's agent that its user's settings approve. Only those are theirs to edit."""
    inside = f"{agent.scope.path}/".lstrip("/")
    return agent.scope.kind is ScopeKind.PLUGIN and bool(
        grant.approval and not grant.approval.at.path.startswith(inside)
    )


def one_a_place(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Agents that share a tool list, or the factory that builds them, are closed by one edit: the gravest speaks."""
    taken: set[Span] = set()
    for finding in sorted(findings, key=lambda each: -each.level):
        if finding.setting or finding.level is Level.NOTE:
            yield finding
        else:
            yield finding._replace(cause=finding.at) if finding.at in taken else finding
            taken.add(finding.at)
