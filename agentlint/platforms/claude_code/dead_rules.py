"""Deny and ask rules in settings that Claude Code never applies."""

import re
from collections.abc import Callable, Iterator

from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.model.components import Root
from agentlint.model.facts import IgnoredRestriction, Reason
from agentlint.model.findings import Edit
from agentlint.platforms.claude_code.entries import Entry, rule_entries
from agentlint.platforms.claude_code.setting_types import is_known
from agentlint.syntax.node import Node

_DEEPEST = 4


def check_rules(root: Root, settings: Node, in_project: Callable[[str], bool]) -> Iterator[IgnoredRestriction]:
    """`in_project` says whether the project has, or git ignores, a file or folder of that name."""
    deny, ask = (rule_entries(settings["permissions"][key]) for key in ("deny", "ask"))
    if root.sets_permissions:
        refused = {_subject(rule.tool, rule) for rule in deny}
        refused |= {("Edit", path) for tool, path in refused if tool == "Read" and path}
        for rules, holding in ((deny, refused), (ask, refused | {_subject(rule.tool, rule) for rule in ask})):
            for rule in rules:
                yield from filter(None, [_dead_rule(rule, holding) or _one_slash(rule, holding, in_project)])
        yield from _unread(settings, settings, ())
    elif deny or ask:
        at = settings.key_at("permissions")
        yield IgnoredRestriction(at, root.scope.name, Reason("claude-code.plugin-permissions"))


def _subject(tool: str, rule: Entry) -> tuple[str, str]:
    return tool, (rule.specifier or "").removeprefix("./")


def _dead_rule(rule: Entry, holding: set[tuple[str, str]]) -> IgnoredRestriction | None:
    """A deny or ask rule that cannot match, unless one beside it does its work, as a `Read` denial does for edits."""
    at, text, known = rule.node.at, rule.node.text, load("claude_code")
    if rule.tool.endswith("()"):
        return IgnoredRestriction(at, text, Reason("claude-code.empty-specifier", tool=rule.tool.removesuffix("()")))
    if "(" in text and not text.rstrip().endswith(")"):
        return IgnoredRestriction(at, text, Reason("claude-code.malformed-rule"))
    real = next((name for name in builtins("claude_code") if name.lower() == rule.tool.lower()), rule.tool)
    behaviour = "claude-code.rule-case"
    if not rule.is_bare and real in known["path_rules_go_to"]:
        real, behaviour = known["path_rules_go_to"][real], "claude-code.path-rule-tool"
    if real != rule.tool:
        reason, edit = (
            Reason(behaviour, meant=text.replace(rule.tool, real, 1)),
            Edit(rule.node.part(0, len(rule.tool)).at, real),
        )
        return None if _subject(real, rule) in holding else IgnoredRestriction(at, text, reason, (edit,))
    for dead in known["dead_specifiers"] if not rule.is_bare else ():
        if dead["tool"] == rule.tool and re.search(dead["pattern"], rule.specifier or ""):
            return IgnoredRestriction(at, text, Reason(dead["reason"]))
    return None


def _one_slash(
    rule: Entry, holding: set[tuple[str, str]], in_project: Callable[[str], bool]
) -> IgnoredRestriction | None:
    """`/etc/shadow` is a path in the project. That counts as a mistake only for a system folder which it lacks."""
    path, text = rule.specifier or "", rule.node.text
    if rule.tool not in ("Read", "Edit") or not re.match(load("claude_code")["system_paths"], path):
        return None
    if (rule.tool, f"/{path}") in holding or in_project(path.split("/")[1]):
        return None
    slash = rule.node.part(text.index("/"), text.index("/") + 1)
    edits = (Edit(slash.at, "//"),) if slash.end - slash.start == 1 else ()
    reason = Reason("claude-code.one-slash", meant=text.replace("/", "//", 1))
    return IgnoredRestriction(rule.node.at, text, reason, edits)


def _unread(settings: Node, holder: Node, path: tuple[str, ...]) -> Iterator[IgnoredRestriction]:
    """Keys that Claude Code does not know, and whose name says that they restrict."""
    for key, value in holder.mapping.items():
        here, name = (*path, key), ".".join((*path, key))
        if "." not in key and (is_known(name) or name == "hooks"):
            yield from _unread(settings, value, here) if name == "permissions" else ()
        elif re.fullmatch(load("claude_code")["restricting_settings"], key) and isinstance(value.value, list | dict):
            if value.value:
                outside = here in (("deny",), ("ask",))
                reason = Reason("claude-code.rules-outside-permissions" if outside else "claude-code.unread-rules")
                yield IgnoredRestriction(holder.key_at(key), name, reason, _moved(settings, here))
        elif len(here) < _DEEPEST:
            yield from _unread(settings, value, here)


def _moved(settings: Node, path: tuple[str, ...]) -> tuple[Edit, ...]:
    """The edit that puts a list of rules where it is read, when nothing stands there yet."""
    rules, permissions = settings.follow(path), settings["permissions"]
    if not rules.one_or_many() or not all(re.match(r"[A-Z]\w+(\(|$)|mcp__", each.text) for each in rules.one_or_many()):
        return ()
    match path:
        case ["deny" | "ask" as key] if not permissions:
            source, start = settings.source, settings.keys[key].start
            at, text = source.span(start, rules.end), f'"permissions": {{{source.text[start : rules.end]}}}'
        case [outer, "deny" | "ask"] if not permissions and settings[outer].mapping.keys() <= {"deny", "ask"}:
            at, text = settings.key_at(outer), '"permissions"'
        case ["permissions", key] if (meant := "ask" if "ask" in key.lower() else "deny") not in permissions:
            at, text = permissions.key_at(key), f'"{meant}"'
        case _:
            return ()
    return (Edit(at, text, only_refuses=True),)
