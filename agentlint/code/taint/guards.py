"""What the checks and sanitizers on a tool's argument rule out. Those that have a name are in `code_guards.yaml`."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from agentlint.code.caches import remembers
from agentlint.code.engine.conditions import Either, Is, Known, Unset, entails, mentioned, possible
from agentlint.code.engine.observations import Gate, Key
from agentlint.code.engine.values import Data, Origin
from agentlint.code.taint import shapes
from agentlint.code.taint.data import EACH, NUMBER, PARSED, STRUCTURED, TOKEN, Step
from agentlint.code.taint.shapes import Fits, Tested
from agentlint.knowledge import load
from agentlint.knowledge.code import Entry, has_role
from agentlint.syntax import patterns

Wanted = Callable[[Any], bool]
_REMEMBERED = 1 << 14
_TIDYING = ("strip", "lstrip", "rstrip", "lower", "upper", "casefold", "replace")
_MATCHES = ("match", "fullmatch", "search", "findall")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`""")
_SCALARS = ("integer", "number", "boolean", "null")


@remembers(_REMEMBERED)
def argument_of(key: Key) -> Key:
    """The origin and the fields: what stays the same whatever is done to an argument."""
    start = next((at for at, step in enumerate(key) if step in (PARSED, STRUCTURED)), 0)
    return (key[0], *(step for step in key[start:] if isinstance(step, str)))


@remembers(_REMEMBERED)
def steps_of(key: Key) -> list[str]:
    """The last name of each call and member that the data went through."""
    names = (step.name for step in key if isinstance(step, Step))
    return ["normalize" if has_role(each, "normalizers") else each.rstrip("()").rpartition(".")[2] for each in names]


def open_quote(before: str) -> str:
    """The quote that is open at the end of the text."""
    found = re.search(r"""['"`]|\[$""", _QUOTED.sub("", before))
    return found[0].replace("[", "]") if found else ""


class Guards:
    """The guards on one piece of untrusted data at one sink."""

    def __init__(self, data: Data, known: Known, given_to: Collection[str]) -> None:
        """`given_to` names the library calls that get the same argument anywhere."""
        self.data, self._given_to = data, given_to
        start = next((at for at, step in enumerate(data.key, 1) if step in (PARSED, STRUCTURED)), 0)
        self._known = known | {Fits(data.key[:start], data.origin.schema)} if data.origin.schema and start else known
        self._tidy = _tidy(data.key)

    def is_fixed(self) -> bool:
        """Whether it is a number, a digest or a member of a set that the model does not control."""
        path = self.data.path
        is_token = TOKEN in path and not {"sub", *_MATCHES}.intersection(steps_of(path[: path.index(TOKEN)][-1:]))
        return NUMBER in path or is_token or self.hold("constant")

    def hold(self, *kinds: str) -> bool:
        """Whether a guard of one of these kinds is passed on every path."""
        return self._is_applied(kinds) or self._proves(lambda fact: self._counts(fact, kinds))

    def tried(self, kind: str) -> bool:
        """Whether one is passed on some path."""
        return self._is_applied((kind,)) or any(self._counts(fact, (kind,)) for fact in self._checks)

    def exclude(self, mark: str, *, escaped: bool = False) -> bool:
        """Whether it cannot hold the mark. With `escaped`, doubling it or a backslash before it will do."""

        def wanted(fact: Any) -> bool:
            if isinstance(fact, Tested) and self._is_about(fact.key):
                return any(_test_excludes(fact, operand, mark) for operand in fact.operands)
            return self._restricts(fact, lambda pattern: not patterns.admits(pattern, mark))

        removed = any(_removes(step, mark, escaped) for step in self.data.path if isinstance(step, Step))
        return removed or self._proves(wanted)

    def exclude_first(self, mark: str, kind: str) -> bool:
        """Whether it cannot start with the mark, or passes a guard of this kind."""
        kinds, is_split = (kind,), "split" in steps_of(self.data.key)

        def wanted(fact: Any) -> bool:
            if isinstance(fact, Tested) and self._is_about(shapes.stem(fact.key)):
                if is_split and "split" not in steps_of(fact.key):
                    return False  # The start of a text says nothing of its later words.
                if fact.operands and (all if fact.outcome else any)(_test_starts(fact, e, mark) for e in fact.operands):
                    return True
            return self._counts(fact, kinds) or self._restricts(fact, lambda each: not patterns.may_start(each, mark))

        stripped = any(
            step.name in ("lstrip", "strip") and mark in "".join(step.detail or ())  # type: ignore[arg-type]
            for step in self.data.path
            if isinstance(step, Step)
        )
        return stripped or self._is_applied(kinds) or self._proves(wanted) or self.exclude(mark)

    def _proves(self, wanted: Wanted) -> bool:
        proofs = {fact for fact in self._checks if wanted(fact) or fact in self._fixing}
        if not proofs:
            return not possible(self._known)
        return entails(self._known, proofs.__contains__) or _holds_when_set(self._known, proofs.__contains__)

    @cached_property
    def _checks(self) -> dict[Any, list[Tested]]:
        """The facts that speak of this argument, each as tests of it or of something made from it."""
        found, own = {}, argument_of(self.data.key)
        for fact, tests in _tests(self._known).get(self.data.origin, ()):
            about = [each for other, each in tests if other[: len(own)] == own[: len(other)]]
            if about or self._covers(fact):
                found[fact] = about
        return found

    @cached_property
    def _fixing(self) -> set[Any]:
        """Those of them that leave it only fixed values or numbers."""
        return set(filter(self._restricts, self._checks))

    def _covers(self, fact: Any) -> bool:
        """Whether it is a check of a text that this one is part of, or of the start of that."""
        is_own = isinstance(fact, (Fits, Tested)) and fact.key[0] is self.data.origin
        return is_own and (self._is_about(fact.key) or self._is_about(shapes.stem(fact.key)))

    def _is_applied(self, kinds: tuple[str, ...]) -> bool:
        steps = steps_of(self.data.key)
        return any(
            ("through" in row and any(re.fullmatch(row["through"], step) for step in steps))
            or ("calls" in row and all(any(re.search(each, name) for name in self._given_to) for each in row["calls"]))
            for row in _rows(kinds)
        )

    def _counts(self, fact: Any, kinds: tuple[str, ...]) -> bool:
        return any(_fits(each, kinds) for each in self._checks[fact] if each.test in _tests_of(kinds))

    def _is_about(self, key: Key) -> bool:
        """Whether a test of that value is a test of all the text of this one."""
        return (key := self._whole(key)) == self._tidy[: len(key)]

    def _whole(self, key: Key) -> Key:
        """What is known of each character is known of the text."""
        key = _tidy(key)
        return key[:-1] if key[-1] == EACH and key != self._tidy[: len(key)] else key

    def _restricts(self, fact: Any, is_safe: Callable[[str], bool] = lambda _: False) -> bool:
        """Whether it is a schema that admits only fixed values, numbers, or texts of a pattern that is safe."""
        if not isinstance(fact, Fits):
            return False
        found = list(shapes.reaches(replace(self.data, path=self._tidy[1:]), fact._replace(key=self._whole(fact.key))))
        return bool(found) and all(_is_narrow(each.schema, is_safe) for each in found)


@remembers(_REMEMBERED >> 6)
def _tests(known: Known) -> dict[Origin, list[tuple[Any, list[tuple[Key, Tested]]]]]:
    """The facts about each source's data, with the tests that each amounts to and the argument of each test."""
    found = defaultdict(list)
    for fact in mentioned(known):
        tests = [fact] if isinstance(fact, Tested) else []
        if isinstance(fact, Is) and isinstance(fact.subject, Gate) and not fact.value:
            tests = [Tested(each.key, "equals", (), False) for each in fact.subject.subjects]
        elif isinstance(fact, Fits) and isinstance(schema := fact.shape.schema, dict):
            tests = [Tested(fact.key, "equals", (), True)] if "enum" in schema else []
            tests += [Tested(fact.key, "match", (str(schema["pattern"]),), True)] if "pattern" in schema else []
        for origin in {fact.key[0]} if isinstance(fact, Fits) else {each.key[0] for each in tests}:
            found[origin].append((fact, [(argument_of(each.key), each) for each in tests]))
    return found


@cache
def _rows(kinds: tuple[str, ...]) -> list[Entry]:
    return [row for kind in kinds for row in load("code_guards")[kind]]


@cache
def _tests_of(kinds: tuple[str, ...]) -> frozenset[str]:
    return frozenset(test for row in _rows(kinds) for test in row.get("tests", ()))


@remembers(_REMEMBERED)
def _fits(test: Tested, kinds: tuple[str, ...]) -> bool:
    return any(
        test.test in row.get("tests", ())
        and row.get("outcome", True) in (test.outcome, "any")
        and ("operands" not in row or any(re.match(row["operands"], each) for each in test.operands))
        and re.search(row.get("after", ""), " ".join(steps_of(test.key)))
        for row in _rows(kinds)
    )


@remembers(_REMEMBERED)
def _tidy(key: Key) -> Key:
    """The key without the steps that leave a check of the text as good as it was."""
    kept: list[Any] = []
    for step in key:
        name = step.name if isinstance(step, Step) else ""
        if name == EACH.name and kept and isinstance(kept[-1], Step) and kept[-1].name == "split":
            kept.pop()
        elif name not in _TIDYING:
            kept.append(EACH if name == EACH.name else step)
    return tuple(kept)


def _is_narrow(schema: Any, is_safe: Callable[[str], bool]) -> bool:
    if not isinstance(schema, dict):
        return schema is False
    if isinstance(cases := schema.get("anyOf"), list):
        return all(_is_narrow(each, is_safe) for each in cases)
    if "items" in schema:
        return _is_narrow(schema["items"], is_safe)
    if "enum" in schema or "const" in schema or schema.get("type") in _SCALARS or schema.get("format") == "uuid":
        return True
    return isinstance(pattern := schema.get("pattern"), str) and is_safe(pattern)


def _test_excludes(fact: Tested, operand: str, mark: str) -> bool:
    if fact.test in _MATCHES and fact.outcome:
        return not patterns.admits(patterns.as_searched(operand, fact.test), mark)
    if fact.test == "search":
        return patterns.finds(operand, mark)
    is_each = fact.test == "in" and isinstance(fact.key[-1], Step) and fact.key[-1].name == EACH.name
    return not fact.outcome and (fact.test == "contains" or is_each) and operand in (mark, mark[0])


def _test_starts(fact: Tested, operand: str, mark: str) -> bool:
    """Whether the test shows that the text starts with something other than the mark."""
    if fact.test in _MATCHES and fact.outcome:
        return not patterns.may_start(patterns.as_searched(operand, fact.test), mark)
    if fact.test in _MATCHES:
        return patterns.finds(operand.removeprefix("^").removeprefix(r"\s*"), mark)
    return fact.test in ("startswith", "in") and (operand[:1] not in (mark, "{") if fact.outcome else operand == mark)


def _removes(step: Step, mark: str, escaped: bool) -> bool:
    if step.name == "replace" and isinstance(step.detail, tuple) and len(step.detail) == 2:
        old, new = step.detail
        return old in (mark, mark[0]) and (mark[0] not in new or (escaped and new in (mark * 2, f"\\{mark}")))
    if not isinstance(step.detail, str):
        return False
    if step.name == "sub":
        return patterns.finds(step.detail, mark)
    return step.name in _MATCHES and not patterns.admits(patterns.as_searched(step.detail, "fullmatch"), mark[0])


def _holds_when_set(known: Known, wanted: Wanted) -> bool:
    """Whether the only paths that skip a guard are those on which the operator has not configured it."""
    for fact in known:
        if isinstance(fact, Either):
            skipped = [case for case in fact.cases if possible(case) and not _holds_when_set(case, wanted)]
            is_optional = all(entails(case, lambda each: isinstance(each, Unset)) for case in skipped)
            if is_optional and len(skipped) < len(fact.cases):
                return True
        elif wanted(fact):
            return True
    return False
