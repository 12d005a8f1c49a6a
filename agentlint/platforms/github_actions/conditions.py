"""Whether a condition can hold for one kind of event from one kind of person.

An expression is evaluated to every value that it may have, so a test counts as a gate only when no `||` branch gets
round it.
"""

import json
import re
from enum import Enum
from itertools import product
from typing import Any, NamedTuple

from agentlint.knowledge import load
from agentlint.platforms.github_actions.expressions import Call, Expression, Literal, Reference
from agentlint.platforms.github_actions.routes import routed
from agentlint.platforms.github_actions.values import as_text
from agentlint.platforms.github_actions.workflows import Output
from agentlint.syntax.source import Span

_MAX_OUTCOMES = 256


class _Opaque(Enum):
    ANY = "any value"
    OUTSIDER = "an outsider's login or fork"
    OURS = "a name or setting that the maintainers chose"


class Situation(NamedTuple):
    """One firing of an event."""

    event: str
    type: str = ""
    """Its activity type; empty for any."""
    association: str = ""
    """The sender's, when that is an outsider."""
    app: bool = False
    """The sender is a GitHub App."""
    outside_subject: bool = False
    """A writer sends it, about an outsider's issue or pull request."""
    labels: tuple[str, ...] = ()
    """What the issue or pull request has before a maintainer has looked at it."""
    upstream: str = ""
    """For `workflow_run`, the event that started the other workflow."""


Outcomes = dict[Any, Span | None]
"""The possible values. One that depends on a script comes with the script's place."""


class Evaluator:
    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.facts = load("github_actions")
        self.known: dict[Expression, Outcomes] = {}

    def holds(self, condition: Expression) -> Span | bool:
        """Whether it can be true; the place of a script, when that has the last word."""
        doubts = [doubt for value, doubt in self.outcomes(condition).items() if True in _truths(value)]
        return bool(doubts) and (None in doubts or doubts[0] or False)

    def outcomes(self, expression: Expression) -> Outcomes:
        if expression not in self.known:
            self.known[expression] = self._evaluate(expression)
        return self.known[expression]

    def _evaluate(self, expression: Expression) -> Outcomes:
        match expression:
            case Literal(value=value):
                return {_Opaque.ANY if isinstance(value, list | dict) else value: None}
            case Reference():
                return {self._reference(expression): None}
            case Output(step=step, name=name):
                route = routed(step, name)
                return dict.fromkeys(self.outcomes(route) if route else [_Opaque.ANY], step.at)
            case Call(name="&&" | "||"):
                return self._chain(expression)
            case Call(name="either", arguments=arguments):
                return _merged([pair for each in arguments for pair in self.outcomes(each).items()])
            case Call(name=name, arguments=arguments):
                return self._applied(name, [self.outcomes(each) for each in arguments])
        return {_Opaque.ANY: expression.at}

    def _chain(self, call: Call) -> Outcomes:
        """`&&` gives its first false operand and `||` its first true one, or else the last."""
        stops, found, passed = call.name == "||", [], None
        for index, operand in enumerate(call.arguments, 1):
            goes_on = []
            for value, doubt in self.outcomes(operand).items():
                if index == len(call.arguments) or stops in _truths(value):
                    result = None if value is _Opaque.ANY and not stops and index < len(call.arguments) else value
                    # An operand that settles the result does so whatever a script made of those before it.
                    found.append((result, doubt if value is stops else doubt or passed))
                if (not stops) in _truths(value):
                    goes_on.append(doubt)
            if not goes_on:
                break
            passed = passed or (None if None in goes_on else goes_on[0])
        return _merged(found)

    def _applied(self, name: str, arguments: list[Outcomes]) -> Outcomes:
        found: list[tuple[Any, Span | None]] = []
        for count, choice in enumerate(product(*(each.items() for each in arguments))):
            doubt = next((doubt for _, doubt in choice if doubt), None)
            if count == _MAX_OUTCOMES:
                return {_Opaque.ANY: doubt}
            found.append((self._function(name, [value for value, _ in choice]), doubt))
        return _merged(found)

    def _function(self, name: str, values: list[Any]) -> Any:
        match name, values:
            case "!", [value]:
                return not value if len(_truths(value)) == 1 else _Opaque.ANY
            case "==" | "!=", [left, right]:
                equal = self._equal(left, right)
                return equal if equal is _Opaque.ANY else equal == (name == "==")
            case "contains", [tuple(items), value]:
                found = [self._equal(item, value) for item in items]
                return True in found or (_Opaque.ANY if _Opaque.ANY in found else False)
            case "contains" | "startswith" | "endswith", [whole, part]:
                return self._search(name, whole, part)
            case "fromjson", [value]:
                return _from_json(value)
            case "always" | "success", []:
                return True
            case "text" | "format" | "tojson" | "join", _:
                opaque = next((each for each in _Opaque if each in values), None)
                return opaque or ("".join(map(as_text, values))[:10_000] if name == "text" else _Opaque.ANY)
        return _Opaque.ANY

    def _equal(self, left: Any, right: Any) -> Any:
        pair = (left, right)
        if _Opaque.ANY in pair:
            return _Opaque.ANY
        if _Opaque.OUTSIDER in pair:
            return left is right
        if _Opaque.OURS in pair:
            return False if self.situation.association and self.situation.association in pair else _Opaque.ANY
        if isinstance(left, str) and isinstance(right, str):
            return left.lower() == right.lower()
        return _number(left) == _number(right)

    def _search(self, name: str, whole: Any, part: Any) -> Any:
        if whole is _Opaque.OUTSIDER and isinstance(part, str):
            return self.situation.app if "[bot]" in part else _Opaque.ANY
        if isinstance(whole, _Opaque) or isinstance(part, _Opaque):
            return self._equal(whole, part)
        whole, part = as_text(whole).lower(), as_text(part).lower()
        return {"contains": part in whole, "startswith": whole.startswith(part), "endswith": whole.endswith(part)}[name]

    def _reference(self, reference: Reference) -> Any:
        situation, path = self.situation, reference.dotted
        event = self.facts["events"].get(situation.event, {})
        if path == "github.event_name":
            return situation.event
        if path == "github.event.action":
            return situation.type or _Opaque.ANY
        if path in ("github.actor", "github.actor_id", "github.triggering_actor"):
            return _Opaque.OUTSIDER if situation.association else _Opaque.ANY
        if situation.association and path in self.facts["public_repository"]:
            return self.facts["public_repository"][path]
        if re.match(self.facts["our_names"], path):
            return _Opaque.OURS
        if reference.path[0] == "inputs":
            return None if "has" in event else _Opaque.ANY
        if not path.startswith("github.event.") or "has" not in event:
            return _Opaque.ANY
        holder, _, key = path.removeprefix("github.event.").partition(".")
        if holder == "label" and situation.labels and situation.type == "labeled":
            return situation.labels[0] if key == "name" else _Opaque.ANY
        if holder in ("label", "assignee") and not situation.association:
            return _Opaque.ANY
        if holder in self.facts["payloads"] and holder not in event["has"]:
            return None
        sent = holder in ("sender", event["has"][0])
        subject = holder in ("issue", "pull_request", "discussion")
        if (sent and situation.association) or (subject and situation.outside_subject):
            return self._field(key)
        if subject and event.get("same_repository"):
            return {"head.repo.fork": False, "head.repo.full_name": _Opaque.OURS}.get(key, _Opaque.ANY)
        return _Opaque.ANY

    def _field(self, key: str) -> Any:
        """A field of something that an outsider wrote."""
        situation = self.situation
        if re.fullmatch(self.facts["outsider_names"], key):
            return _Opaque.OUTSIDER
        if key in ("type", "user.type", "actor.type"):
            return "Bot" if situation.app else "User"
        if key == "labels.*.name" and situation.association:
            return situation.labels
        if key == "merged" and situation.association:
            return False
        known = {"author_association": situation.association or "NONE", "event": situation.upstream or _Opaque.ANY}
        return True if key in ("head.repo.fork", "head_repository.fork") else known.get(key, _Opaque.ANY)


def _truths(value: Any) -> tuple[bool, ...]:
    if value in (_Opaque.ANY, _Opaque.OURS):
        return True, False
    return (bool(value) or isinstance(value, tuple),)


def _merged(pairs: list[tuple[Any, Span | None]]) -> Outcomes:
    outcomes: Outcomes = {}
    for value, doubt in pairs:
        outcomes[value] = outcomes.get(value, doubt) and doubt
    return outcomes


def _number(value: Any) -> float:
    """Values of different types are compared as numbers."""
    try:
        return float(value or 0)
    except (TypeError, ValueError):
        return float("nan")


def _from_json(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        parsed = json.loads(value) if value.count("[") + value.count("{") < _MAX_OUTCOMES else {}
    except ValueError:
        return _Opaque.ANY
    items = parsed if isinstance(parsed, list) else [parsed]
    if any(isinstance(each, list | dict) for each in items):
        return _Opaque.ANY
    return tuple(items) if items is parsed else parsed
