"""Makes a graph agent of each agent step, with the circumstances in which it runs."""

import posixpath
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice

from agentlint.knowledge import load
from agentlint.link.github_actions import notices, replies
from agentlint.link.github_actions.repository import Repository, RepositoryCheckout
from agentlint.link.github_actions.scripts import started_clients, workspace_run_at
from agentlint.model.agents import Agent, Prompt, Scope, ScopeKind
from agentlint.model.ci import CiRun, Trigger
from agentlint.model.facts import IgnoredRestriction, Rejected, Unresolved
from agentlint.model.files import Reached
from agentlint.model.grants import Grant
from agentlint.platforms.claude_code.hooks import HookReader
from agentlint.platforms.clients.hooks import read_hooks
from agentlint.platforms.github_actions import access, agentic, clients
from agentlint.platforms.github_actions.branches import branches
from agentlint.platforms.github_actions.expressions import Call
from agentlint.platforms.github_actions.invocations import Invocation, read_action
from agentlint.platforms.github_actions.triggers import Starts
from agentlint.platforms.github_actions.workflows import JobStep, Workflow
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Command
from agentlint.syntax.source import ReadError

_UNREAD = "Assumed that its settings, which could not be read, do not take this tool away."
_MAX_AGENTS, _MAX_IN_A_STEP, _MAX_BRANCHES = 100, 10, 64
_SCRIPT = r"(?<![\w./-])[\w./-]{1,200}\.(?:sh|py|[cm]?js|ts)\b"


def link_workflow(repository: Repository, workflow: Workflow) -> Iterator[object]:
    """Raises `ReadError`."""
    found: list[tuple[Invocation, Command | None]] = []
    for step in workflow.steps:
        try:
            started = _started(repository, step)
            found += islice(started, _MAX_IN_A_STEP)
            if next(started, None):
                yield Unresolved(step.at, f"the agents after a step's first {_MAX_IN_A_STEP}")
        except ReadError as error:
            yield Unresolved(error.at, f"whether this step starts an agent: {error.reason}")
    yield from notices.hidden_agents(workflow, {invocation.step for invocation, _ in found})
    if not found:
        return
    if len(found) > _MAX_AGENTS:
        yield Unresolved(found[_MAX_AGENTS][0].at, f"the agents after a workflow's first {_MAX_AGENTS}")
    if all(event.name == "workflow_call" for event in workflow.events):
        yield Unresolved(found[0][0].at, "who starts this agent: no workflow of this repository calls it")
    starts = Starts(workflow.events, repository.surroundings(workflow.events))
    in_step, spare = Counter[JobStep](), _MAX_BRANCHES
    for name, (written, command) in zip(_names([each for each, _ in found]), found[:_MAX_AGENTS], strict=False):
        uses = replies.follow(f"{workflow.path}::{name}", written, command, workflow.steps)
        yield from uses.as_code
        steps = branches(written.step, written.action.get("prompts", ())) if spare > 0 else []
        spare -= len(steps)
        possible = [each for step in steps for each in _nth(repository, step, in_step[written.step])]
        for number, (invocation, grants) in enumerate(_toolsets(repository, written, possible, starts), 1):
            agent = _agent(workflow.path, f"{name} (branch {number})" if number > 1 else name, invocation, grants)
            run = _run(repository, agent, invocation, starts)
            sees = clients.reads_environment(invocation, agent.grants)
            yield from (agent, run._replace(published_at=uses.published_at, reads_environment=sees))
            yield from (*invocation.ignored, *notices.unknown_arguments(invocation))
        in_step[written.step] += 1


def _started(repository: Repository, step: JobStep) -> Iterator[tuple[Invocation, Command | None]]:
    invocation = read_action(step)
    return iter([(invocation, None)]) if invocation else started_clients(step, repository.script)


def _nth(repository: Repository, step: JobStep, index: int) -> Iterator[Invocation]:
    return (each for each, _ in islice(_started(repository, step), index, index + 1))


def _toolsets(
    repository: Repository, written: Invocation, possible: list[Invocation], starts: Starts
) -> list[tuple[Invocation, list[Grant]]]:
    """The client as it is written, or once for each set of tools that its branches can give it when it runs."""
    found: dict[Hashable, tuple[Invocation, list[Grant]]] = {}
    for each in filter(starts.triggers, possible):
        grants = _grants(repository, each)
        tools = frozenset((grant.tool, grant.limits, grant.capabilities) for grant in grants)
        first, _ = found.setdefault((tools, not each.lifts("users"), not each.lifts("apps")), (each, grants))
        if first is not each:
            first.step.condition = Call(each.step.node, "||", (first.step.condition, each.step.condition))
    if len(found) == 1:
        next(iter(found.values()))[0].step.condition = written.step.condition
    return list(found.values()) or [(written, _grants(repository, written))]


def link_agentic(repository: Repository, path: str) -> Iterator[object]:
    """Raises `ReadError`."""
    markdown, name = repository.markdown(path), posixpath.basename(path).removesuffix(".md")
    if "on" in markdown.fields:
        invocation, events = agentic.read_agent(markdown, name), agentic.events(markdown.fields)
        grants = agentic.grants(invocation, repository.imports(path), RepositoryCheckout(repository, present=False))
        agent = _agent(path, name, invocation, grants)
        run = _run(repository, agent, invocation, Starts(events, repository.surroundings(events)))
        yield from (agent, run._replace(published_at=agentic.posts_at(markdown.fields), reads_environment=True))


def _names(invocations: list[Invocation]) -> Iterator[str]:
    """The job's name, and the step's too where a job has several agents."""
    per_job, uses = Counter(each.step.job for each in invocations), Counter[str]()
    for each in invocations:
        job = each.step.job
        name = f"{job.name}/{each.step.node['id'].text or each.client}" if per_job[job] > 1 else job.name
        uses[name] += 1
        yield f"{name} {uses[name]}" if uses[name] > 1 else name


def _grants(repository: Repository, invocation: Invocation) -> list[Grant]:
    present = any("checkout" in step.action or "git clone" in step.code for step in invocation.step.earlier())
    checkout = RepositoryCheckout(repository, present=present)
    grants = clients.grants(invocation, checkout)
    for settings in checkout.given:
        if settings.source.path != invocation.at.path:
            repository.loader.model.add(Reached(invocation.at.path, settings.source.path))
        repository.loader.model.add(*_hooks(repository, invocation.client, settings["hooks"]))
    if checkout.unread:
        return [each._replace(assumed=_UNREAD) if each.at == invocation.at else each for each in grants]
    return grants


def _hooks(repository: Repository, client: str, events: Node) -> Iterable[object]:
    """The hooks of settings that a step hands to its client. The project's own settings are read with the project."""
    path = events.source.path
    is_projects = re.search(r"(^|/)\.(claude|gemini)/settings(\.local)?\.json$", path)
    if client not in ("claude", "gemini") or not events.mapping or is_projects or events.at in repository.hooks_read:
        return ()
    repository.hooks_read.add(events.at)
    repository.loader.model.recognise(path, "settings file" if path.endswith(".json") else "agent workflow")
    scope = repository.project
    facts = HookReader(scope, {}).events(events) if client == "claude" else read_hooks(client, events, scope)
    # A repair is written as JSON, which is quoted once more inside a workflow.
    inline = not path.endswith(".json")
    return (
        each._replace(edits=()) if inline and isinstance(each, IgnoredRestriction | Rejected) else each
        for each in facts
    )


def _agent(path: str, name: str, invocation: Invocation, grants: list[Grant]) -> Agent:
    scope = Scope(ScopeKind.WORKFLOW, posixpath.basename(path), path)
    prompts = [Prompt(each.text, each.head) for each in invocation.prompts]
    return Agent(f"{path}::{name}", name, invocation.at, "GitHub Actions", scope, grants, prompts, main_thread=True)


def _asks_about_access(repository: Repository, step: JobStep, trigger: Trigger) -> bool:
    """Whether the step that decides on this trigger, or a script that it names, looks up the sender's access."""
    known = load("github_actions")["actor_checks"]
    for gate in (each for each in step.upstream() if each.at == trigger.doubt_at) if trigger.doubt_at else ():
        paths = (repository.find(each) for each in re.findall(_SCRIPT, gate.code)[:_MAX_IN_A_STEP])
        texts = [gate.code, *(repository.loader.peek(path).decode(errors="replace") for path in paths if path)]
        if re.search(known["actions"], gate.action) or any(re.search(known["asks"], text) for text in texts):
            return True
    return False


def _run(repository: Repository, agent: Agent, invocation: Invocation, starts: Starts) -> CiRun:
    environment = invocation.step.job.environment
    triggers = tuple(
        each._replace(asks_about_access=_asks_about_access(repository, invocation.step, each))
        for each in starts.triggers(invocation)
    )
    fork = access.fork_checkout(invocation.step, triggers)
    return CiRun(
        agent.id,
        triggers,
        access.credentials(invocation),
        access.tokens(invocation),
        starts.outside_text(invocation, triggers, agent.grants),
        checks_actor="check" in invocation.action,
        key_exposed_at=access.key_exposed_at(invocation),
        foreign_code_at=fork.at if fork else None,
        foreign_config=clients.config_loaded(invocation) if fork and not fork.input("path") else "",
        edits_run_at=workspace_run_at(invocation.step),
        needs_trust=clients.needs_trust(invocation),
        ignored_at=next((each.at for each in invocation.ignored), None),
        environment_at=environment.head if environment else None,
    )
