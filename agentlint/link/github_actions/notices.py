"""What a workflow leaves unknown about its agents."""

import re
from collections.abc import Iterable, Iterator

from agentlint.knowledge import load
from agentlint.model.facts import Unresolved
from agentlint.platforms.github_actions.expressions import Expression
from agentlint.platforms.github_actions.invocations import Invocation
from agentlint.platforms.github_actions.values import UNKNOWN, references
from agentlint.platforms.github_actions.workflows import JobStep, Workflow

_GRANTING_FLAGS = ("--allowedTools", "--allowed-tools", "--allow-tool", "--sandbox", "--permission-mode")


def unknown_arguments(invocation: Invocation) -> Iterator[Unresolved]:
    line = invocation.step.input(invocation.action.get("arguments", ""))
    if re.search(rf"(?m)^[ \t]*{UNKNOWN}", line.text):
        yield Unresolved(line.head, "these arguments of an agent in CI, which are only known at run time")
    for flag in _GRANTING_FLAGS:
        for value in invocation.flags[flag]:
            if re.search(rf"(^|,) ?({UNKNOWN}|\$)", value.text):
                yield Unresolved(value.head, f"`{flag}` of an agent in CI, which is only known at run time")


def hidden_agents(workflow: Workflow, read: set[JobStep]) -> Iterator[Unresolved]:
    """Other repositories' workflows and actions that are named for an agent or are given a model's key.

    A script that is given such a key is most often a test, so it counts only where outsiders can start it.
    """
    facts = load("github_actions")
    others = [step for step in workflow.steps if step not in read]
    remote = (step for step in others if step.action and not step.action.startswith("actions/"))
    for uses, values in [*workflow.remote_calls, *((step.node["uses"], _given(step)) for step in remote)]:
        if re.search(facts["agent_names"], uses.text) or _has_model_key(values):
            yield Unresolved(uses.head, f"`{uses.text.partition('@')[0]}`, which seems to run an agent of its own")
    events = (facts["events"].get(event.name) for event in workflow.events)
    if not read and any(event and not event.get("no_secrets") for event in events):
        for step in others:
            if step.code and _has_model_key(_given(step)):
                yield Unresolved(step.at, "what this script does with a model's key, on an event that outsiders fire")


def _given(step: JobStep) -> list[Expression]:
    return [*step.inputs.values(), *(step.env[name] for name in step.node["env"].mapping if name in step.env)]


def _has_model_key(values: Iterable[Expression]) -> bool:
    names = (each.path[-1] for each in references(*values) if each.path[0] == "secrets")
    return any(re.search(load("github_actions")["model_keys"], name) for name in names)
