"""Permissions that opencode rejects, and those that it accepts to no effect."""

import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.model.facts import IgnoredRestriction, Reason, Rejected, Unresolved
from agentlint.model.findings import Edit
from agentlint.model.grants import Approval
from agentlint.platforms.clients.grants import Granter
from agentlint.platforms.clients.policy import Action, Rule, Rulings
from agentlint.platforms.opencode.permissions import ACTIONS, rules_of
from agentlint.syntax.node import Node

_STRICTNESS = list(Action)


def mistakes(holder: Node) -> Iterator[Rejected]:
    """`holder` is the config or an agent."""
    tools, permission = holder["tools"], holder["permission"]
    if tools.value is not None and not isinstance(tools.value, dict):
        yield Rejected(tools.head, Reason("opencode.tools-type"))
    values = [each for value in permission.mapping.values() for each in value.mapping.values() or [value]]
    for value in values or [permission]:
        if value.value not in (None, {}) and value.text not in ACTIONS and not value.text.startswith("{env:"):
            yield Rejected(value.head, Reason("opencode.bad-action", choices=tuple(ACTIONS)))
            return


def ineffective(holder: Node, subject: str, granter: Granter) -> Iterator[object]:
    """`granter` has all that is in force where `holder` applies."""
    if isinstance(holder["permissions"].value, list):
        yield Unresolved(holder.key_at("permissions"), "a list of `permissions`, which is a later opencode's format")
    for key in load("opencode")["foreign_keys"]:
        if holder[key].value and not (key == "permissions" and isinstance(holder[key].value, list)):
            yield IgnoredRestriction(holder.key_at(key), subject, Reason("opencode.foreign-key", name=key))
    yield from _overridden(holder, subject)
    yield from _exact_commands(holder["permission"]["bash"], subject, granter.rulings("bash"))
    yield from _tool_lists(holder, subject, granter)


def _overridden(holder: Node, subject: str) -> Iterator[IgnoredRestriction]:
    """Restrictions that a later, wider entry of the same map undoes. One finding a wider entry."""
    rules, undone = rules_of(holder, (), subject), dict[tuple[Approval, Rule], list[str]]()
    for tool in load("opencode")["keys"]:
        for rule, later in reversed(Rulings(rules, tool, Action.ALLOW).overridden):
            laxer = _STRICTNESS.index(later.action) < _STRICTNESS.index(rule.action)
            if laxer and rule.tool == tool and rule.setting and later.setting:
                undone.setdefault((later.setting, later), []).append(tool if rule.pattern == "*" else rule.pattern)
    for ((at, written), later), names in undone.items():
        entries = holder["permission"] if later.tool == "*" else holder["permission"][later.tool]
        edits = _moved_first(entries, "*") if later.pattern == "*" and later.action is Action.ALLOW else ()
        reason = Reason("opencode.overridden", entry=written, undone=tuple(names))
        yield IgnoredRestriction(at, subject, reason, edits)


def _moved_first(entries: Node, key: str) -> tuple[Edit, ...]:
    """The edits that put an entry before the others, unless comments or nested values make that unclear."""
    names, source = list(entries.mapping), entries.source
    if (
        key not in names[1:]
        or not entries[key].text
        or any(each.source is not source for each in entries.keys.values())
    ):
        return ()
    first, previous = entries.keys[names[0]], entries[names[names.index(key) - 1]]
    start, end = entries.keys[key].start, entries[key].end
    separator = source.text[previous.end : start]
    if (
        not previous.text
        or not re.fullmatch(r"[\s,]+", separator)
        or re.match(r"[ \t,]*[#/]", source.text[end : end + 80])
    ):
        return ()
    return (
        Edit(source.span(first.start, first.start), source.text[start:end] + separator),
        Edit(source.span(previous.end, end), ""),
    )


def _exact_commands(patterns: Node, subject: str, bash: Rulings) -> Iterator[IgnoredRestriction]:
    """A pattern matches the whole command, so plain words stop it only without arguments."""
    missed = [
        (key, words[1])
        for text, key in patterns.keys.items()
        if patterns[text].text in ("deny", "ask") and (words := re.fullmatch(r"([\w -]*\w)(:\*)?", text))
        if bash.deciding(f"{words[1]} x").action is Action.ALLOW and bash.deciding(text).action is not Action.ALLOW
    ]
    if missed:
        reason = Reason("opencode.exact-command", patterns=tuple(key.text for key, _ in missed), meant=missed[0][1])
        edits = tuple(Edit(key.at, f'"{words} *"') for key, words in missed)
        yield IgnoredRestriction(missed[0][0].at, subject, reason, edits)


def _tool_lists(holder: Node, subject: str, granter: Granter) -> Iterator[IgnoredRestriction]:
    tools, permission = holder["tools"], holder["permission"]
    if granter.rulings("edit").general.action is Action.ALLOW and not granter.rulings("edit").narrower:
        if tools["write"].value is False:
            yield IgnoredRestriction(tools.key_at("write"), subject, Reason("opencode.write-is-edit"))
        elif permission["write"].text in ("deny", "ask"):
            yield IgnoredRestriction(permission.key_at("write"), subject, Reason("opencode.write-is-edit"))
    if tools["read"] and not holder["permissions"] and all(each.value is True for each in tools.mapping.values()):
        listed = {
            "edit" if name in load("opencode")["edit_tools"] else name for name in (*tools.mapping, *permission.mapping)
        }
        if left := tuple(
            t for t in ("bash", "edit") if t not in listed and granter.rulings(t).general.action is Action.ALLOW
        ):
            yield IgnoredRestriction(holder.key_at("tools"), subject, Reason("opencode.unlisted-tools", tools=left))
