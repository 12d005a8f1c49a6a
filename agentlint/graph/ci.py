"""What an agent in CI could do with its tools, tokens and secrets if it obeyed an outsider."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from fnmatch import fnmatchcase
from typing import NamedTuple

from agentlint.graph.capability import Graph
from agentlint.knowledge import load
from agentlint.knowledge.commands import Reach, command_tools, openings
from agentlint.model.agents import Agent
from agentlint.model.ci import Audience, CiRun, Credential, Token, Trigger
from agentlint.model.grants import HARMFUL, NOTHING, Capability, Grant, ToolKind
from agentlint.syntax.source import Span


class HarmKind(IntEnum):
    """Gravest first."""

    SHELL = auto()
    """A shell that is open and unconfined."""
    CONFIG = auto()
    """A fork's checkout, from which the client loads hooks and servers."""
    OWN_CODE = auto()
    """A command that runs code from the workspace, which the agent or a fork can change."""
    PUSH = auto()
    POST = auto()
    SEND = auto()
    """A secret, and a tool that reaches an outside address."""
    PRINT = auto()
    """A secret, which can leave in the reply or the run's log."""
    EDIT = auto()
    """A tool that edits the workspace, from which a later step runs code."""
    ESCAPE = auto()
    """A program that some arguments turn into a shell."""


class Harm(NamedTuple):
    kind: HarmKind
    grant: Grant
    certain: bool = True
    """False when it rests on something that the files do not show."""
    token: Token | None = None
    credential: Credential | None = None
    via: Span | None = None
    """What else it takes: the tool that edits, the fork's checkout or the step that posts."""


class Exposure(NamedTuple):
    agent: Agent
    run: CiRun
    trigger: Trigger
    """The one with the widest audience."""
    harms: list[Harm]
    """Certain ones first, and then the gravest."""

    @property
    def open_to_outsiders(self) -> bool:
        return self.trigger.audience > Audience.WRITERS


def exposures(graph: Graph) -> Iterator[Exposure]:
    """The agents in CI that outsiders' text reaches and that can do harm."""
    for run in graph.ci_runs.values():
        agent, trigger = graph.agents[run.agent], _widest_trigger(run)
        if trigger and (trigger.audience > Audience.WRITERS or run.outside_text):
            if not _may_be_a_fork(trigger):
                run = run._replace(foreign_code_at=None)
            found = [harm for grant in agent.grants for harm in _harms(agent, run, grant)]
            if run.foreign_code_at and run.foreign_config:
                loads = Grant(run.foreign_config, run.foreign_code_at, NOTHING, ToolKind.OTHER, unattended=True)
                found.append(Harm(HarmKind.CONFIG, loads))
            harms = [harm._replace(certain=harm.certain and not harm.grant.assumed) for harm in found]
            if harms:
                yield Exposure(agent, run, trigger, sorted(harms, key=lambda harm: (not harm.certain, harm.kind)))


def _widest_trigger(run: CiRun) -> Trigger | None:
    def rank(trigger: Trigger) -> tuple[int, ...]:
        fork = bool(run.foreign_code_at) and _may_be_a_fork(trigger)
        return trigger.audience, not trigger.asks_about_access, fork, trigger.at == run.outside_text

    return max(run.triggers, key=rank, default=None)


def _may_be_a_fork(trigger: Trigger) -> bool:
    return trigger.event in load("github_actions")["forks"]["events"]


def _harms(agent: Agent, run: CiRun, grant: Grant) -> Iterator[Harm]:
    can = grant.capabilities
    if run.edits_run_at and grant.kind is ToolKind.FILE and Capability.WRITE in can and not grant.limits:
        yield Harm(HarmKind.EDIT, grant, certain=False, via=run.edits_run_at)
    if Capability.EXEC in can and Capability.EGRESS in can:
        yield Harm(HarmKind.SHELL, grant)
    elif Capability.EXEC in can:
        if run.credentials and run.reads_environment:
            yield Harm(HarmKind.PRINT, grant, credential=run.credentials[0], via=run.published_at)
    elif grant.kind is ToolKind.SHELL:
        for pattern in grant.limits:
            yield from _command_harms(agent, run, grant, pattern)
    elif _is_github(grant) and can & HARMFUL:
        tool, table = grant.tool.rpartition("__")[2], load("github_actions")["scopes"]["tools"]
        scopes = next(scopes for glob, scopes in table.items() if fnmatchcase(tool, glob))
        yield from _writing(grant, scopes, [each for each in run.tokens if not each.on_disk])
    elif Capability.EGRESS in can:
        yield from _sending(agent, run, grant)
    elif Capability.READ in can and run.published_at and run.reads_environment and run.credentials:
        yield Harm(HarmKind.PRINT, grant, False, credential=run.credentials[0], via=run.published_at)


def _is_github(grant: Grant) -> bool:
    return "github" in (grant.server or "").lower()


def _command_harms(agent: Agent, run: CiRun, grant: Grant, pattern: str) -> Iterator[Harm]:
    facts = load("github_actions")
    command = re.sub(r":\*$", " *", pattern)
    edits = (g.at for g in agent.holding(Capability.WRITE) if g.kind is ToolKind.FILE and _covers(g, command))
    changed_by = run.foreign_code_at or next(edits, None)
    if changed_by and any(re.match(runner, command) for runner in facts["workspace_runners"]):
        yield Harm(HarmKind.OWN_CODE, grant, via=changed_by)
    for tool in command_tools(pattern) if Capability.EGRESS in grant.capabilities or "*" not in pattern else ():
        if tool.service == "git" or (tool.service == "github" and Capability.EGRESS in tool.capabilities):
            tokens = [each for each in run.tokens if tool.service == "git" or not each.on_disk]
            yield from _writing(grant, facts["scopes"]["commands"].get(tool.phrase.split()[1], ()), tokens)
        elif Capability.EGRESS in tool.capabilities:
            yield from _sending(agent, run, grant)
    reaches = {each.reach for each in openings(pattern)}
    if Reach.ANY_ADDRESS in reaches:
        yield from _sending(agent, run, grant)
    if Reach.ESCAPE in reaches:
        yield Harm(HarmKind.ESCAPE, grant, certain=False)


def _covers(edit: Grant, command: str) -> bool:
    """Whether a file tool can change what the command runs."""
    paths = [word.removeprefix("./") for word in command.split()[:2]]
    globs = [glob.removeprefix("./").removeprefix("/") for glob in edit.limits]
    return not globs or any(fnmatchcase(path, glob) for glob in globs for path in paths)


def _writing(grant: Grant, scopes: list[str], tokens: list[Token]) -> Iterator[Harm]:
    for token in tokens if scopes else ():
        usable = [scope for scope in scopes if token.writes is None or scope in token.writes]
        if usable:
            kind = HarmKind.PUSH if usable[0] == "contents" else HarmKind.POST
            yield Harm(kind, grant, token.writes is not None, token)


def _sending(agent: Agent, run: CiRun, grant: Grant) -> Iterator[Harm]:
    """A command such as `curl` reads any file by itself. A token on disk needs only a tool that reads the workspace."""
    reads = agent.holding(Capability.READ)
    reaches = run.reads_environment or grant.kind is ToolKind.SHELL
    if run.credentials and (reaches or reads):
        yield Harm(HarmKind.SEND, grant, reaches, credential=run.credentials[0])
    for token in run.tokens if reads or reaches else ():
        if token.writes and (token.on_disk or reaches):
            yield Harm(HarmKind.SEND, grant, reaches, token)
