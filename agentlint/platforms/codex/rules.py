"""`.rules` files, whose `prefix_rule` calls let commands out of the sandbox, or stop them."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from agentlint.model.agents import Scope
from agentlint.model.facts import Reason, Rejected, Unresolved
from agentlint.model.grants import Approval
from agentlint.platforms.clients.policy import Action, Rule, prefix_pattern
from agentlint.syntax.limits import MAX_RULES
from agentlint.syntax.node import Node
from agentlint.syntax.source import LimitError, Source
from agentlint.syntax.starlark import parse_starlark

_DECISIONS = {"allow": Action.ALLOW, "prompt": Action.ASK, "forbidden": Action.DENY}


class RuleFile(NamedTuple):
    node: Node
    """Its first line."""
    rules: list[Rule]


def read(source: Source, scope: Scope) -> Iterator[object]:
    calls, rules = parse_starlark(source), list[Rule]()
    yield from (Unresolved(at, "rules that a Starlark statement computes") for at in calls.computed)
    for call in (call for call in calls.literal if call.function == "prefix_rule"):
        arguments = dict(zip(("pattern", "decision"), call.positional, strict=False)) | call.keywords
        pattern, decision = arguments.get("pattern"), arguments.get("decision")
        choices = [[each.text for each in word.one_or_many()] for word in pattern or ()]
        if decision and decision.text not in _DECISIONS:
            yield Rejected(decision.head, Reason("codex.bad-decision", choices=tuple(_DECISIONS)))
            return
        if not (pattern and choices and all(choices)):
            yield Rejected(call.at, Reason("codex.bad-pattern"))
            return
        if len(rules) + prod(map(len, choices)) > MAX_RULES:
            raise LimitError(call.at, f"its patterns spell more than {MAX_RULES:,} commands")
        for words in product(*choices):
            prefix = " ".join(f"'{word}'" if " " in word else word for word in words)
            action = _DECISIONS[decision.text] if decision else Action.ALLOW
            rules.append(
                Rule("shell", action, Approval(pattern.head, prefix), prefix_pattern(prefix), "this rules file")
            )
    yield RuleFile(Node(None, source, 0, len(source.lines[0])), rules)
