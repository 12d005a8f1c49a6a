"""A profile in one line."""

from collections import Counter
from collections.abc import Iterable

from agentlint.inspection.profile import Effect, Profile
from agentlint.model.commands import SurfaceKind
from agentlint.model.findings import Finding, Level
from agentlint.model.grants import Capability
from agentlint.model.permissions import Power
from agentlint.model.wording import count, joined, listing

REACHES: dict[Power | Effect, str] = {
    Power.ANY_COMMAND: "any command",
    Power.ESCAPE: "commands that can start any other",
    Power.ANY_ADDRESS: "sending to any address",
    Power.ANY_URL: "fetching any URL",
    Power.PAYMENT: "payments",
    Power.SERVER: "every tool of a server",
    Power.MESSAGE: "sending messages",
    Effect.SENDS: "sending data out",
    Effect.ANY_FILE: "changing any file",
    Effect.OTHER: "narrower rules",
    Effect.HARMLESS: "tools that change nothing",
}
"""What a rule can pre-approve, the gravest first."""
NETWORK_SIGN = "use the network"
_HEADLINE_SIGNS = (NETWORK_SIGN, "read the conversation", "approve tool calls for you")


def headline(profile: Profile) -> str:
    """What it gets, in one line."""
    if profile.source and not profile.runs:
        return "not checked: kept elsewhere"
    local = Counter(
        "local server" if run.kind == SurfaceKind.SERVER else run.kind for run in profile.runs if not run.remote
    )
    remote = Counter(run.kind for run in profile.runs if run.remote)
    reaches = {each.power or each.effect for each in profile.approved}
    power = next((words for each, words in REACHES.items() if each in reaches - {Effect.OTHER, Effect.HARMLESS}), "")
    shells = [[grant.unattended for grant in agent.holding(Capability.EXEC)] for agent in profile.agents]
    unasked, asking = sum(map(any, shells)), sum(bool(gates) and not any(gates) for gates in shells)
    signs = [sign for sign in profile.signs if sign in _HEADLINE_SIGNS]
    parts = [
        local and "runs " + ", ".join(count(number, kind) for kind, number in local.items()),
        signs and f"may {joined(signs)}",
        power and f"pre-approves {power}",
        remote and "connects to " + ", ".join(count(number, f"remote {kind}") for kind, number in remote.items()),
        profile.on_path and f"adds {count(len(profile.on_path), 'program')} to PATH",
        unasked and f"{count(unasked, 'agent')} with a shell, unasked",
        asking and f"{count(asking, 'agent')} with a shell that asks",
        profile.bundled_scripts and count(len(profile.bundled_scripts), "other script" if local else "script"),
        profile.prompted.hosts and "prompts with download commands",
        profile.prompted.credential_files and "prompts that name credential files",
        (profile.gaps or profile.source) and "partly not checked",
    ]
    approves = Effect.OTHER in reaches
    rest = "prompts, with some pre-approvals" if approves else "prompts only"
    return "; ".join(str(part) for part in parts if part) or (
        rest if profile.contents or profile.agents else "nothing that agentlint reads"
    )


def levels(findings: Iterable[Finding]) -> str:
    """Such as "1 error, 2 warnings"."""
    found = Counter(finding.level for finding in findings if finding.level > Level.NOTE)
    return ", ".join(count(found[level], str(level)) for level in sorted(found, reverse=True))


def verdict(profile: Profile) -> str:
    """Its counts, with the rules that found errors: a syntax error is no reason to refuse a plugin, and others are."""
    rules = dict.fromkeys(finding.rule for finding in profile.findings if finding.level is Level.ERROR)
    errors, comma, rest = levels(profile.findings).partition(", ")
    return errors + f" ({', '.join(rules)})" * bool(rules) + comma + rest


def contents(profile: Profile) -> str:
    kinds = [count(number, kind) for kind, number in sorted(profile.contents.items())]
    return ", ".join(kinds + [f"also listed as {listing(profile.aliases)}"] * bool(profile.aliases))
