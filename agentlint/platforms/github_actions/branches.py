"""A step whose values pick between texts with `test && 'x' || 'y'`, as one step for each way that the tests can go."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from itertools import product

from agentlint.platforms.github_actions.expressions import Call, Expression, Literal, Reference
from agentlint.platforms.github_actions.values import JOB_TOKEN, references, walk, written
from agentlint.platforms.github_actions.workflows import JobStep, Output

_MAX_TESTS = 4


def branches(step: JobStep, prompts: Collection[str]) -> list[JobStep]:
    """The steps with the most text come first. Each has its tests in its condition. Raises `LimitError`."""
    inputs = {name: value for name, value in step.inputs.items() if name not in prompts}
    tests = _Tests([*inputs.values(), step.script, *step.env.values()])
    found = []
    for choice in tests.choices():
        held = (test if choice[key] else Call(test.node, "!", (test,)) for key, test in tests.asked.items())
        taken = _Taken(tests, choice)
        branch = replace(
            step,
            condition=Call(step.node, "&&", (step.condition, *held)),
            inputs=step.inputs | {name: taken.value(each) for name, each in inputs.items()},
            env={name: taken.value(each) for name, each in step.env.items()},
            script=step.script and taken.value(step.script),
            branch_of=step,
        )
        found.append(branch)
    return sorted(found, key=lambda each: -sum(len(written(value).text) for value in each.values))


class _Tests:
    """The first few tests that pick a text. Those that are written alike, or are each other's negation, are one."""

    def __init__(self, values: list[Expression | None]) -> None:
        self.asked: dict[int, Expression] = {}
        self.arms: dict[Expression, list[tuple[int, bool]]] = {}
        """For each `a && b && 'x'`, the tests and what they must come to for it to be taken."""
        self._numbers: dict[Expression, int] = {}
        self._shapes: dict[Hashable, int] = {}
        for arm in _arms(values):
            needs = [_positive(each) for each in arm.arguments[:-1]]
            asked = {self._number(test): test for test, _ in needs} | self.asked
            if len(asked) <= _MAX_TESTS:
                self.asked, self.arms[arm] = asked, [(self._number(test), truth) for test, truth in needs]

    def choices(self) -> Iterator[dict[int, bool]]:
        """One value does not equal two constants."""
        for truths in product((True, False), repeat=len(self.asked)) if self.asked else ():
            choice = dict(zip(self.asked, truths, strict=True))
            compared = [_compared(test) for key, test in self.asked.items() if choice[key]]
            subjects = [self._number(each) for each in compared if each]
            if len(subjects) == len(set(subjects)):
                yield choice

    def _number(self, expression: Expression) -> int:
        if expression not in self._numbers:
            shape: Hashable = expression
            match expression:
                case Call(name=name, arguments=arguments):
                    shape = name, *map(self._number, arguments)
                case Literal(value=value):
                    shape = repr(value).lower()
                case Reference(path=path):
                    shape = Reference, path
                case Output(step=step, name=name):
                    shape = step, name
            self._numbers[expression] = self._shapes.setdefault(shape, len(self._shapes))
        return self._numbers[expression]


class _Taken:
    def __init__(self, tests: _Tests, choice: dict[int, bool]) -> None:
        self.holds = {arm: all(choice[key] is truth for key, truth in needs) for arm, needs in tests.arms.items()}
        self._known: dict[Expression, Expression] = {}

    def value(self, expression: Expression) -> Expression:
        if not isinstance(expression, Call):
            return expression
        if expression not in self._known:
            left = self._left(expression) if expression.name == "||" else expression.arguments
            self._known[expression] = Call(expression.node, expression.name, tuple(map(self.value, left)))
        return self._known[expression]

    def _left(self, chain: Call) -> Iterator[Expression]:
        """An arm that gives an empty text falls through to the next."""
        for each in chain.arguments:
            if each not in self.holds:
                yield each
            elif self.holds[each] and isinstance(each, Call):
                given = each.arguments[-1]
                if not isinstance(given, Literal) or given.value:
                    yield given
                    return
        yield Literal(chain.node, "")


def _arms(values: list[Expression | None]) -> Iterator[Call]:
    """A choice between credentials is left whole, and so is an output, which is empty when its job is skipped."""
    for chain in walk(*values):
        if isinstance(chain, Call) and chain.name == "||":
            arms = [each for each in chain.arguments if isinstance(each, Call) and each.name == "&&"]
            arms = [each for each in arms if getattr(each.arguments[-1], "name", "") != "text"]
            if arms and not any(each.path[0] == "secrets" or each.dotted in JOB_TOKEN for each in references(chain)):
                yield from arms


def _positive(test: Expression) -> tuple[Expression, bool]:
    match test:
        case Call(name="!", arguments=(inner,)):
            positive, truth = _positive(inner)
            return positive, not truth
        case Call(name="!=", arguments=arguments):
            return Call(test.node, "==", arguments), False
    return test, True


def _compared(test: Expression) -> Expression | None:
    match test:
        case Call(name="==", arguments=(subject, Literal(value=str()))):
            return subject
    return None
