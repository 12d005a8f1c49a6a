"""Comparing rules of which the last match wins, as in opencode's `permission`."""

from collections import defaultdict
from typing import NamedTuple

from agentlint.review.changes import Effect
from agentlint.syntax.globs import Glob, overlaps
from agentlint.syntax.node import Node

_ACTIONS = ("deny", "ask", "allow")


class _Rule(NamedTuple):
    glob: Glob
    rank: int
    label: str


def compare_rules(old: Node, new: Node, *, inherits: bool) -> dict[Effect, list[str]]:
    """The rules that decide the calls which became easier, and those which became harder.

    Where no rule matches, a call is allowed; or, when the rules `inherit`, anything may apply to it.
    """
    before, after = _rules(old), _rules(new)
    globs = list(dict.fromkeys(rule.glob for rule in (*before, *after)))
    regions = overlaps(globs)
    if regions is None:
        return {Effect.GREW: [rule.label for rule in (*after, *before)]}
    found: defaultdict[Effect, set[str]] = defaultdict(set)
    for region in regions:
        matching = {globs[index] for index in region}
        was, now = (next((rule for rule in side[::-1] if rule.glob in matching), None) for side in (before, after))
        if decisive := now or was:
            least = was.rank if was else _least(decisive, inherits)
            most = now.rank if now else len(_ACTIONS) - 1
            if most > least:
                found[Effect.GREW].add(decisive.label)
            elif most < (was.rank if was else len(_ACTIONS) - 1):
                found[Effect.SHRANK].add(decisive.label)
    return {effect: sorted(labels) for effect, labels in found.items()}


def _least(rule: _Rule, inherits: bool) -> int:
    """The strictest action that may have applied to calls which this rule now decides. A few ask by default."""
    asked = rule.label.startswith(("*", "external_directory", "doom_loop", "read"))
    return 0 if inherits else _ACTIONS.index("ask" if asked else "allow")


def _rules(permission: Node) -> list[_Rule]:
    tools = permission.mapping if isinstance(permission.value, dict) or not permission else {"*": permission}
    rules: list[_Rule] = []
    for tool, value in tools.items():
        for pattern, action in (value.mapping if isinstance(value.value, dict) else {"*": value}).items():
            rank = _ACTIONS.index(action.text) if action.text in _ACTIONS else len(_ACTIONS)
            spellings = [pattern, pattern[:-2]] if pattern.endswith(" *") else [pattern]
            label = tool if pattern == "*" else f"{tool}: {pattern}"
            rules += (_Rule(Glob(f"{tool}\n{each}"), rank, label) for each in spellings)
    return rules
