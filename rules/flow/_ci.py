"""Speaking about agents in CI."""

from collections.abc import Iterator

from agentlint.api import Annotation, Confidence, Finding, Grant, Graph, Level, Span
from agentlint.graph.ci import Exposure, Harm, HarmKind, exposures
from agentlint.model.ci import TokenKind
from agentlint.model.grants import GrantOrigin
from agentlint.model.wording import joined

_TOKENS = {TokenKind.JOB: "the job's token", TokenKind.APP: "an app's token", TokenKind.PERSONAL: "a personal token"}
_GAINS = {
    HarmKind.SHELL: "run any command with {tool}",
    HarmKind.CONFIG: "run any command through the hooks and servers in their own {tool}",
    HarmKind.OWN_CODE: "run code of their own with {tool}, by changing the files that it runs",
    HarmKind.PUSH: "change the repository's code with {tool} and {secret}",
    HarmKind.POST: "post any text with {tool} and {secret}, including whatever it can read",
    HarmKind.SEND: "send {secret} out with {tool}",
    HarmKind.PRINT: "read {secret} with {tool} and put it in its reply",
    HarmKind.EDIT: "change files with {tool} that a later step runs",
    HarmKind.ESCAPE: "run any command through the options of {tool}",
}
_LABELS = {
    HarmKind.SHELL: "runs any command",
    HarmKind.CONFIG: "checks out a fork's config",
    HarmKind.OWN_CODE: "runs code from the workspace",
    HarmKind.PUSH: "changes code",
    HarmKind.POST: "posts any text",
    HarmKind.SEND: "sends data out",
    HarmKind.PRINT: "can read a secret",
    HarmKind.EDIT: "edits the workspace",
    HarmKind.ESCAPE: "can start a shell",
}
_FIXES = {
    HarmKind.SHELL: "Allow only the commands that it needs in place of {tool}, or keep it in a sandbox with no network",
    HarmKind.CONFIG: "Check the pull request out into a subfolder, with `path:`",
    HarmKind.OWN_CODE: "Remove {tool}, or run it only on files that neither the agent nor a fork can change",
    HarmKind.PUSH: "Remove {tool}, and let a later job open a pull request with the agent's patch",
    HarmKind.POST: "Replace {tool} with a fixed script that checks its arguments, or let a later job apply the result",
    HarmKind.SEND: "Remove {tool}, or limit it to hosts on which outsiders cannot publish",
    HarmKind.PRINT: "Keep {secret} out of this step's reach",
    HarmKind.EDIT: "Take {tool} away, or run that code in another job that holds no secret",
    HarmKind.ESCAPE: "Narrow {tool} to the subcommands that it needs",
}
_DOUBTS = {
    HarmKind.PUSH: "Assumed that the token can write: without `permissions:`, a repository setting decides.",
    HarmKind.SEND: "Assumed that its tools can get at the secret, which is not in the workspace's files.",
    HarmKind.PRINT: "Assumed that the client lets it read its own environment.",
}
_DOUBTS[HarmKind.POST] = _DOUBTS[HarmKind.PUSH]
_UNTRUSTED = (
    "Assumed that it runs at all: from version 0.39.1, Gemini CLI stops unless `GEMINI_CLI_TRUST_WORKSPACE` is set."
)


def agent_cause(at: Span) -> str:
    """Findings about how one step starts its agent are mended together."""
    return f"the agent at {at}"


def spelled(grant: Grant) -> str:
    return f"{grant.tool}({grant.limits[0]})" if grant.limits else grant.tool


def _worded(table: dict[HarmKind, str], harm: Harm) -> str:
    secret = f"`{harm.credential.name}`" if harm.credential else _TOKENS[harm.token.kind] if harm.token else ""
    default = "the default " if harm.grant.origin is GrantOrigin.DEFAULT else ""
    confined = harm.grant.limits in (("sandbox",), ("firewall",))
    tool = "its sandboxed shell" if confined else f"{default}`{spelled(harm.grant)}`"
    return table[harm.kind].format(tool=tool, secret=secret)


def finding(exposure: Exposure, harm: Harm, level: Level, opening: str, start: list[Annotation]) -> Finding:
    """`opening` says how outsiders reach the agent, and `start` is that part of the path."""
    agent, run = exposure.agent, exposure.run
    exposed_key = run.key_exposed_at if harm.kind is HarmKind.PRINT else None
    in_workflow = ".github/" in harm.grant.at.path or harm.grant.at.path == agent.at.path
    at = exposed_key or (harm.grant.at if in_workflow else agent.at)
    path = [*start, Annotation(agent.at, f"`{agent.name}` reads their text")]
    if harm.kind is HarmKind.OWN_CODE and harm.via:
        path.append(Annotation(harm.via, "puts their code in the workspace"))
    if secret := harm.credential or harm.token:
        path.append(Annotation(secret.at, _held(harm)))
    path.append(Annotation(exposed_key or harm.grant.at, _LABELS[harm.kind]))
    if harm.kind in (HarmKind.PRINT, HarmKind.EDIT) and harm.via:
        path.append(Annotation(harm.via, "posts the reply" if harm.kind is HarmKind.PRINT else "runs those files"))
    others = {each.grant.at: each for each in reversed(exposure.harms) if each.certain and each.grant.at != at}
    doubts = () if harm.certain else tuple(filter(None, [harm.grant.assumed or _DOUBTS.get(harm.kind)]))
    doubts += (_UNTRUSTED,) if run.needs_trust else ()
    fix = "Remove this setting, so that the agent loses `sudo` and the key stays in its proxy"
    return Finding(
        level=level,
        message=f"{opening} Their text {'can' if harm.certain else 'may be able to'} make it {_worded(_GAINS, harm)}."
        + (_within_reach(exposure) if harm.kind <= HarmKind.OWN_CODE else ""),
        at=at,
        label=_LABELS[harm.kind],
        fix=f"{fix if exposed_key else _worded(_FIXES, harm)}.",
        identity=(agent.name, *sorted({spelled(each.grant) for each in exposure.harms})),
        related=tuple(sorted(Annotation(place, f"also {_LABELS[each.kind]}") for place, each in others.items())),
        flow=tuple(path),
        route=(agent.id,) * len(path),
        agents=(agent.id,),
        confidence=Confidence.LOW if doubts else Confidence.HIGH,
        assumptions=doubts,
        cause=agent_cause(agent.at),
    )


def _held(harm: Harm) -> str:
    if harm.token is None:
        return "the secret is in reach"
    return "the token can write" if harm.token.kind is TokenKind.JOB else "`permissions:` does not limit this token"


def _within_reach(exposure: Exposure) -> str:
    names = [f"`{each.name}`" for each in exposure.run.credentials[:3]]
    names += [f"{_TOKENS[each.kind]} with write access" for each in exposure.run.tokens if each.writes][:1]
    return f" That reaches {joined(names)}." if names else ""


def started_by_writers(graph: Graph) -> Iterator[Finding]:
    """Agents that only writers or the clock start, on outsiders' text.

    Posting is what such an agent is for. It counts only on a schedule, where nobody picks the text.
    """
    for exposure in exposures(graph):
        agent, run = exposure.agent, exposure.run
        scheduled = next((each for each in run.triggers if each.event == "schedule"), None)
        kinds = {HarmKind.SHELL, HarmKind.CONFIG, HarmKind.SEND}
        if scheduled:
            kinds |= {HarmKind.PUSH, HarmKind.POST}
        harm = next((each for each in exposure.harms if each.certain and each.kind in kinds), None)
        if (exposure.open_to_outsiders and not exposure.trigger.asks_about_access) or not (harm and run.outside_text):
            continue
        trigger = scheduled or exposure.trigger
        who = "A schedule starts" if scheduled else "A writer starts"
        start = {run.outside_text: "brings in what outsiders wrote", trigger.at: f"{who.lower()} it"}
        by_default = harm.grant.origin is GrantOrigin.DEFAULT and run.checks_actor and not scheduled
        opening = f"{who} `{agent.name}` on text that outsiders can write, and nobody is asked after that."
        steps = [Annotation(*each) for each in reversed(start.items())]
        found = finding(exposure, harm, Level.NOTE if by_default else Level.WARNING, opening, steps)
        yield found._replace(cause=run.ignored_at) if run.ignored_at and found.at == agent.at else found
