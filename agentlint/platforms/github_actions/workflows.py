"""Workflows with their calls expanded, so that every step stands in the job and the workflow that run it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from agentlint.platforms.github_actions.expressions import Expression
from agentlint.platforms.github_actions.values import written
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

Version = tuple[int, ...]


class Event(NamedTuple):
    name: str
    at: Span
    filters: Node

    @property
    def types(self) -> list[str]:
        return [each.text for each in self.filters["types"].one_or_many()]


def read_events(on: Node) -> list[Event]:
    if on.mapping:
        return [Event(name, on.key_at(name), filters) for name, filters in on.mapping.items()]
    return [Event(each.text, each.at, each[""]) for each in on.one_or_many() if each.text]


def read_version(text: str) -> Version | None:
    """The numbers of `v1.0.77` or `1.2`."""
    found = re.fullmatch(r"v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:-[\w.]+)?", text.strip())
    return tuple(map(int, found[1].split("."))) if found else None


def is_before(version: Version | None, release: str) -> bool:
    """A floating version, such as `v1`, is the newest of its line, and an unknown one is the newest of all."""
    return version is not None and version < (read_version(release) or ())[: len(version)]


@dataclass(eq=False)
class Job:
    name: str
    """With the names of the jobs that call its workflow before it."""
    permissions: Node
    environment: Node
    needs: list["Job"]
    steps: list["JobStep"] = field(default_factory=list)

    def earlier_jobs(self) -> list["Job"]:
        found: dict[Job, None] = {}
        pending = list(self.needs)
        while pending:
            if (job := pending.pop()) not in found:
                found[job] = None
                pending += job.needs
        return list(found)


@dataclass(eq=False)
class JobStep:
    """A step whose expressions have had inputs, variables and other jobs' outputs put in."""

    node: Node
    job: Job
    condition: Expression
    """All that must hold for it to run."""
    inputs: dict[str, Expression]
    env: dict[str, Expression]
    script: Expression | None = None
    branch_of: "JobStep | None" = None
    """The step as it is written, when this is one way that the tests in its values can go."""

    @cached_property
    def action(self) -> str:
        """What it uses, in lower case and without the version."""
        return self.node["uses"].text.partition("@")[0].strip().lower()

    @property
    def ref(self) -> str:
        """A pinned commit shows its version only in the comment after it."""
        uses = self.node["uses"]
        ref = uses.text.partition("@")[2].strip()
        comment = uses.source.lines[uses.at.line - 1].partition("#")[2]
        named = re.search(r"\b(?:v?\d+\.[\d.]+|v\d+|beta)\b", comment) if re.fullmatch(r"[0-9a-f]{7,40}", ref) else None
        return named[0] if named else ref

    @property
    def at(self) -> Span:
        return self.node["uses"].head if self.action else self.node.key_at("run")

    @cached_property
    def code(self) -> str:
        """The text of its shell script, or of its `actions/github-script`."""
        script = self.script or self.inputs.get("script")
        return written(script).text if script else ""

    def input(self, name: str) -> Node:
        """An input's text; a false node when it is absent or empty."""
        return self._text(self.inputs.get(name))

    def variable(self, name: str) -> Node:
        return self._text(self.env.get(name))

    def _text(self, expression: Expression | None) -> Node:
        node = written(expression) if expression else None
        return node if node and node.text.strip() else self.node[""]

    @property
    def values(self) -> list[Expression]:
        return [*self.inputs.values(), *filter(None, [self.script]), *self.env.values()]

    def earlier(self) -> list["JobStep"]:
        """The steps before it in its job."""
        return self.job.steps[: self.job.steps.index(self.branch_of or self)]

    def later(self) -> list["JobStep"]:
        return self.job.steps[len(self.earlier()) + 1 :]

    def upstream(self) -> Iterator["JobStep"]:
        """Those, and the steps of the jobs that its job waits for."""
        yield from self.earlier()
        for job in self.job.earlier_jobs():
            yield from job.steps


@dataclass(frozen=True, eq=False)
class Exported(Expression):
    """A variable that no `env:` sets, so an earlier step may have, through `GITHUB_ENV`."""

    name: str


@dataclass(frozen=True, eq=False)
class Output(Expression):
    """An output of a step that runs a script or a remote action."""

    step: JobStep
    name: str


class Workflow(NamedTuple):
    path: str
    events: list[Event]
    steps: list[JobStep]
    remote_calls: list[tuple[Node, list[Expression]]]
    """Each `uses` of a workflow or local action that is not in the repository, with what is passed to it."""
