"""Expands a workflow's local reusable workflows and composite actions, and binds the names in its expressions."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

from agentlint.platforms.github_actions.expressions import (
    Call,
    Expression,
    Literal,
    Reference,
    parse_condition,
    parse_value,
)
from agentlint.platforms.github_actions.values import JOB_TOKEN, walk
from agentlint.platforms.github_actions.workflows import Exported, Job, JobStep, Output, Workflow, read_events
from agentlint.syntax.limits import MAX_DEPTH, MAX_VALUES
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError, ReadError

_MAX_CALL_DEPTH = 10
"""GitHub's own limit."""
_MAX_STEPS = 2_000
_STATUS_FUNCTIONS = ("always", "cancelled", "failure")

Names = dict[str, Expression]


@dataclass
class _Result:
    """What later jobs and steps see of a job or a step."""

    ran: Expression
    outputs: Names = field(default_factory=dict)
    step: JobStep | None = None
    """Set when its outputs are only known at run time."""
    jobs: list[Job] = field(default_factory=list)


@dataclass
class _Context:
    condition: Expression
    permissions: Node
    inputs: Names | None = None
    secrets: Names | None = None
    """None where the names are the run's own."""
    env: Names = field(default_factory=dict)
    matrix: Node | None = None
    jobs: dict[str, _Result] = field(default_factory=dict)
    steps: dict[str, _Result] = field(default_factory=dict)
    after: list[Job] = field(default_factory=list)
    prefix: str = ""
    depth: int = 0


def expand(document: Node, open_local: Callable[[str], Node | None]) -> Workflow:
    """`open_local` gives the file that a `uses: ./path` leads to. Raises `ReadError`."""
    expansion = _Expansion(document, open_local)
    expansion.workflow(document, _Context(Literal(document, True), document["permissions"]))
    return expansion.result


class _Expansion:
    def __init__(self, document: Node, open_local: Callable[[str], Node | None]) -> None:
        self.open_local = open_local
        self.result = Workflow(document.source.path, read_events(document["on"]), [], [])
        self.heights: dict[Expression, int] = {}
        self.visited = 0

    def workflow(self, document: Node, context: _Context) -> dict[str, _Result]:
        # A called workflow fails if it asks for more than its caller has, so its own permissions hold.
        context = replace(context, jobs={}, permissions=document["permissions"] or context.permissions)
        context.env = self.names(document["env"], context, keep_case=True)
        jobs = {name.lower(): job for name, job in document["jobs"].mapping.items()}
        needs = {name: [each.text.lower() for each in job["needs"].one_or_many()] for name, job in jobs.items()}
        try:
            order = [name for name in TopologicalSorter(needs).static_order() if name in jobs]
        except CycleError:
            raise ReadError(document.key_at("jobs"), "its jobs need each other in a cycle") from None
        for name in order:
            needed = [context.jobs[each] for each in needs[name] if each in jobs]
            context.jobs[name] = self.job(name, jobs[name], needed, context)
        return context.jobs

    def job(self, name: str, node: Node, needed: list[_Result], outer: _Context) -> _Result:
        self.count(node)
        own = self.condition(node["if"], outer)
        functions = {each.name for each in walk(own, into=lambda call: call.arguments) if isinstance(each, Call)}
        waits = [each.ran for each in needed]
        if functions.intersection(_STATUS_FUNCTIONS):
            waits = [self.call(node, "||", *waits)] if waits and functions.isdisjoint(("always", "cancelled")) else []
        context = replace(
            outer,
            condition=self.call(node, "&&", outer.condition, *waits, own),
            permissions=node["permissions"] or outer.permissions,
            matrix=node["strategy"]["matrix"],
            steps={},
            after=[*outer.after, *(job for each in needed for job in each.jobs)],
        )
        if node["uses"]:
            return self.reusable(name, node, context)
        context.env = outer.env | self.names(node["env"], context, keep_case=True)
        job = Job(context.prefix + name, context.permissions, node["environment"], context.after)
        self.steps(node["steps"], job, context)
        return _Result(context.condition, self.names(node["outputs"], context), jobs=[job])

    def reusable(self, name: str, node: Node, caller: _Context) -> _Result:
        inputs = self.names(node["with"], caller)
        secrets = caller.secrets if node["secrets"].text == "inherit" else self.names(node["secrets"], caller)
        document = self.open(node["uses"], caller)
        if document is None:
            self.result.remote_calls.append((node["uses"], [*inputs.values(), *(secrets or {}).values()]))
            unseen = Job(name, caller.permissions, node[""], caller.after)
            unseen.steps.append(JobStep(node, unseen, caller.condition, inputs, {}))
            return _Result(caller.condition, step=unseen.steps[0], jobs=[unseen])
        declared = document["on"]["workflow_call"]
        inputs = self.defaults(declared["inputs"], caller) | inputs
        prefix, depth = f"{caller.prefix}{name}/", caller.depth + 1
        context = replace(caller, inputs=inputs, secrets=secrets, env={}, prefix=prefix, depth=depth)
        context.jobs = self.workflow(document, context)
        jobs = [job for each in context.jobs.values() for job in each.jobs]
        ran = self.call(node, "||", *(each.ran for each in context.jobs.values()))
        return _Result(ran, self.outputs(declared["outputs"], context), jobs=jobs)

    def steps(self, steps: Node, job: Job, outer: _Context) -> None:
        for node in steps:
            self.count(node)
            context = replace(outer, env=outer.env | self.names(node["env"], outer, keep_case=True))
            context.condition = self.call(node, "&&", outer.condition, self.condition(node["if"], context))
            inputs = self.names(node["with"], context)
            action = self.open(node["uses"], context)
            if action and action["runs"]["using"].text == "composite":
                inputs = self.defaults(action["inputs"], context) | inputs
                inputs = {name: self.call(each.node, "text", each) for name, each in inputs.items()}
                context = replace(context, inputs=inputs, steps={}, depth=outer.depth + 1)
                self.steps(action["runs"]["steps"], job, context)
                result = _Result(context.condition, self.outputs(action["outputs"], context))
            else:
                script = self.value(node["run"], context) if node["run"] else None
                step = JobStep(node, job, context.condition, inputs, context.env, script)
                job.steps.append(step)
                self.result.steps.append(step)
                result = _Result(context.condition, step=step)
            outer.steps[node["id"].text.lower()] = result

    def open(self, uses: Node, context: _Context) -> Node | None:
        if context.depth >= _MAX_CALL_DEPTH:
            raise ReadError(uses.head, f"its workflows and actions call each other more than {_MAX_CALL_DEPTH} deep")
        return self.open_local(uses.text) if uses.text.startswith("./") else None

    def count(self, node: Node) -> None:
        self.visited += 1
        if self.visited > _MAX_STEPS:
            raise LimitError(node.head, f"it expands to more than {_MAX_STEPS:,} jobs and steps")

    def names(self, table: Node, context: _Context, *, keep_case: bool = False) -> Names:
        return {key if keep_case else key.lower(): self.value(each, context) for key, each in table.mapping.items()}

    def defaults(self, declared: Node, context: _Context) -> Names:
        return {key.lower(): self.value(each["default"], context) for key, each in declared.mapping.items()}

    def outputs(self, declared: Node, context: _Context) -> Names:
        return {key.lower(): self.value(each["value"], context) for key, each in declared.mapping.items()}

    def value(self, node: Node, context: _Context) -> Expression:
        return self.bound(parse_value(node), context)

    def condition(self, node: Node, context: _Context) -> Expression:
        return self.bound(parse_condition(node), context)

    def call(self, node: Node, name: str, *arguments: Expression) -> Expression:
        """Every call is built here, so that no chain of names can grow past the limits."""
        call = Call(node, name, arguments)
        self.heights[call] = 1 + max((self.heights.get(each, 0) for each in arguments), default=0)
        if self.heights[call] > MAX_DEPTH or len(self.heights) > MAX_VALUES:
            raise LimitError(node.head, "its expressions and `needs` build on each other too deeply")
        return call

    def bound(self, expression: Expression, context: _Context) -> Expression:
        if isinstance(expression, Call):
            arguments = (self.bound(each, context) for each in expression.arguments)
            return self.call(expression.node, expression.name, *arguments)
        if isinstance(expression, Reference) and len(expression.path) > 1:
            found = self.lookup(expression, context)
            return expression if found is expression else self.call(expression.node, "either", found)
        return expression

    def lookup(self, reference: Reference, context: _Context) -> Expression:
        node, (space, name, *rest) = reference.node, reference.path
        if space in ("inputs", "secrets") and reference.dotted not in JOB_TOKEN:
            given = context.inputs if space == "inputs" else context.secrets
            return reference if given is None else given.get(name, Literal(node, None))
        if space == "env":
            return next((each for key, each in context.env.items() if key.lower() == name), Exported(node, name))
        if space == "matrix" and context.matrix and not rest:
            rows = (context.matrix, *context.matrix["include"])
            cells = [cell for row in rows for key, cell in row.mapping.items() if key.lower() == name]
            values = [each for cell in cells for each in cell.one_or_many()]
            return self.call(node, "either", *map(parse_value, values)) if values else reference
        if space in ("needs", "jobs", "steps"):
            result = (context.steps if space == "steps" else context.jobs).get(name)
            return self.member(node, result, rest) if result else Expression(node)
        return reference

    def member(self, node: Node, result: _Result, path: list[str]) -> Expression:
        """A job or step that was skipped has empty outputs."""
        if len(path) == 2 and path[0] == "outputs":
            value = Output(node, result.step, path[1]) if result.step else result.outputs.get(path[1])
            made = self.call(node, "&&", result.ran, self.call(node, "text", value or Literal(node, "")))
            return self.call(node, "||", made, Literal(node, ""))
        if path in (["result"], ["outcome"], ["conclusion"]):
            ended = self.call(node, "either", Literal(node, "success"), Literal(node, "failure"))
            return self.call(node, "||", self.call(node, "&&", result.ran, ended), Literal(node, "skipped"))
        return Expression(node)
