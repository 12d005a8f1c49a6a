"""Who can start an agent step, and whether outsiders' text reaches it when a writer does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.knowledge.commands import command_tools
from agentlint.model.ci import Audience, Trigger
from agentlint.model.grants import Capability, Grant, ToolKind
from agentlint.platforms.github_actions.conditions import Evaluator, Situation
from agentlint.platforms.github_actions.invocations import Invocation
from agentlint.platforms.github_actions.values import references, walk
from agentlint.platforms.github_actions.workflows import Event, JobStep, Output
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_MAX_TEMPLATES = 30
_SUBJECT = r"github\.event($|\.(issue|pull_request|discussion)\b)"


class Surroundings(NamedTuple):
    """What the rest of the repository adds to a workflow's events."""

    workflows: Mapping[str, Sequence[Event]]
    """The events of every workflow, by its name."""
    templates: Sequence[Sequence[Node]]
    """The labels that each issue template applies."""


class Starts:
    """Answers for the steps of one workflow, which share their conditions."""

    def __init__(self, events: Sequence[Event], surroundings: Surroundings) -> None:
        self.events = events
        self.surroundings = surroundings
        self.facts = load("github_actions")
        self._evaluators: dict[Situation, Evaluator] = {}
        self._checks: dict[JobStep, bool] = {}

    def holds(self, step: JobStep, situation: Situation) -> Span | bool:
        if situation not in self._evaluators:
            self._evaluators[situation] = Evaluator(situation)
        return self._evaluators[situation].holds(step.condition)

    def triggers(self, invocation: Invocation) -> tuple[Trigger, ...]:
        """The events on which it runs at all."""
        supported = invocation.action.get("events")
        return tuple(
            max(self._audiences(invocation, event), key=lambda trigger: trigger.audience)
            for event in self.events
            if (not supported or event.name in supported) and self.holds(invocation.step, Situation(event.name))
        )

    def _audiences(self, invocation: Invocation, event: Event) -> Iterator[Trigger]:
        yield Trigger(event.name, event.at, Audience.WRITERS)
        known = self.facts["events"].get(event.name, {})
        if known.get("no_secrets") or known.get("no_text"):
            return
        checked = invocation.checks(event.name)
        for audience, who in ((Audience.ANYONE, "users"), (Audience.APPS, "apps")):
            lift = invocation.lifts(who) if checked else None
            for situation, template in (
                self._situations(event, audience is Audience.APPS) if lift or not checked else ()
            ):
                if held := self.holds(invocation.step, situation):
                    doubt = held if isinstance(held, Span) else template or self._check(invocation.step, situation)
                    yield Trigger(
                        event.name, event.at, Audience.UNKNOWN if doubt else audience, lift.at if lift else None, doubt
                    )

    def _situations(self, event: Event, app: bool) -> Iterator[tuple[Situation, Span | None]]:
        """The ways in which an outsider fires the event, each with the issue template that it takes."""
        for upstream in self._upstream(event) if event.name == "workflow_run" else [""]:
            for association in self.facts["outside_associations"]:
                plain = Situation(event.name, "", association, app, upstream=upstream)
                yield from ((plain._replace(type=each), None) for each in self._types(event, "outsiders"))
        if event.name != "issues":
            return
        for labels in self.surroundings.templates[:_MAX_TEMPLATES]:
            for label in labels[:_MAX_TEMPLATES]:
                applied = Situation("issues", "", "NONE", app, labels=(label.text, *(each.text for each in labels)))
                kinds = (each for each in ("opened", "labeled") if each in (event.types or [each]))
                yield from ((applied._replace(type=each), label.at) for each in kinds)

    def _types(self, event: Event, who: str) -> list[str]:
        known = self.facts["events"].get(event.name, {})
        listed = event.types or known.get("default")
        return [each for each in known.get(who, ()) if not listed or each in listed]

    def _upstream(self, event: Event) -> list[str]:
        """The events with which outsiders start a workflow that this one waits for."""
        names = [each.text for each in event.filters["workflows"].one_or_many()]
        workflows = (events for name, events in self.surroundings.workflows.items() if _named(name, names))
        open_events = (each for events in workflows for each in events if self._types(each, "outsiders"))
        return list(dict.fromkeys(each.name for each in open_events if each.name != "workflow_run"))

    def _check(self, step: JobStep, situation: Situation) -> Span | None:
        """An earlier step that may fail the run because of who started it."""
        return next((e.at for e in step.upstream() if self._may_refuse(e) and self.holds(e, situation)), None)

    def _may_refuse(self, step: JobStep) -> bool:
        if step not in self._checks:
            known = self.facts["actor_checks"]
            names = [each.dotted for each in references(*step.values)]
            looks = re.search(known["looks"], " ".join([step.code, step.node["if"].text, *names]))
            by_name = re.search(known["actions"], step.action) or re.search(known["scripts"], step.code)
            refuses = by_name or (looks and re.search(known["stops"], step.code))
            self._checks[step] = bool(refuses) and not step.node["continue-on-error"].flag
        return self._checks[step]

    def outside_text(self, invocation: Invocation, triggers: Sequence[Trigger], grants: list[Grant]) -> Span | None:
        """The event that brings an outsider's issue or pull request, or else what fetches issues."""
        fired = {trigger.event for trigger in triggers}
        fetched = self._fetch(invocation, grants, self.facts["fetches"])
        if not fetched and any(Capability.INGEST in grant.capabilities for grant in grants):
            asking = (each for each in invocation.prompts if re.search(self.facts["asks_to_fetch"], each.text))
            fetched = next((each.head for each in asking), None)
        if fetched or self._reads_subject(invocation, grants):
            for event in (each for each in self.events if each.name in fired):
                kinds = self._types(event, "writers")
                if any(self.holds(invocation.step, Situation(event.name, k, outside_subject=True)) for k in kinds):
                    return event.at
        return fetched if fired - self.facts["events"].keys() - {"workflow_call"} else None

    def _reads_subject(self, invocation: Invocation, grants: list[Grant]) -> bool:
        values = [value for step in (invocation.step, *invocation.step.earlier()) for value in step.values]
        outputs = (each.name for each in walk(*values) if isinstance(each, Output))
        named = any(re.match(_SUBJECT, each.dotted) for each in references(*values))
        named = named or any(re.fullmatch(self.facts["subject_outputs"], each) for each in outputs)
        return invocation.reads_thread or named or bool(self._fetch(invocation, grants, self.facts["fetches_subject"]))

    def _fetch(self, invocation: Invocation, grants: list[Grant], pattern: str) -> Span | None:
        """The prompt, script or tool that fetches outsiders' text."""
        texts = [(each.text, each.head) for each in invocation.prompts]
        texts += ((each.code, each.at) for each in (invocation.step, *invocation.step.earlier()))
        limits = [(limit, grant.at) for grant in grants if grant.kind is ToolKind.SHELL for limit in grant.limits]
        texts += (*limits, *((tool.phrase, at) for limit, at in limits for tool in command_tools(limit)))
        tools = (each for each in grants if fnmatchcase(each.tool, self.facts["fetching_tools"]))
        by_tool = next((each.at for each in tools if Capability.INGEST in each.capabilities), None)
        return next((at for text, at in texts if re.search(pattern, text)), by_tool)


def _named(name: str, patterns: list[str]) -> bool:
    return not patterns or any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)
