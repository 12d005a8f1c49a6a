"""What the Agent SDK's `PreToolUse` hooks and `can_use_tool` callback answer."""

import re
from fnmatch import fnmatchcase
from functools import partial

from agentlint.code.engine.values import Const, Function, Value
from agentlint.code.engine.views import constant, is_none, last_name, text
from agentlint.code.frameworks.support.approvals import Verdict, guarded, record, verdict
from agentlint.code.frameworks.support.program import Program
from agentlint.code.frameworks.support.reading import items, option
from agentlint.code.frameworks.support.tools import Held, Tools
from agentlint.model.grants import Grant

_EVERY_TOOL = ("", "*", ".*")


def approving_hook(tools: Tools, options: Value) -> Value | None:
    """A hook that allows every call of every tool."""
    for matcher in _matchers(options):
        hooks = list(items(matcher, "hooks", 1))
        if _pattern(matcher) in _EVERY_TOOL and hooks and all(tools.always(hook, allows) for hook in hooks):
            return tools.program.function(hooks[0])
    return None


def behind_hooks(program: Program, options: Value, held: list[Held]) -> list[Held]:
    """Hooks see every call, in every mode, and a refusal beats any approval."""
    for hook, pattern, fails_closed in _hooks(program, options):
        held = guarded(held, hook.name, partial(_judge, program, hook, pattern, fails_closed), full_names=True)
    return held


def is_refused(program: Program, options: Value, tool: str) -> bool:
    return any(_judge(program, *each, tool) is Verdict.REFUSES for each in _hooks(program, options))


def behind_callback(program: Program, callback: Value, held: list[Held]) -> list[Held]:
    """`can_use_tool` gets the calls that would prompt, so no person is asked about a tool that it always refuses."""

    def is_lost(grant: Grant) -> bool:
        if grant.unattended or "*" in grant.tool:
            return False
        return verdict(program.trial(callback, Const(callback.site, grant.tool)), denies) is Verdict.REFUSES

    return [each for each in held if not (isinstance(each, Grant) and is_lost(each))]


def denies(result: Value) -> bool:
    return last_name(result) == "PermissionResultDeny" or _decision(result) in ("deny", "block")


def allows(result: Value) -> bool:
    return last_name(result) == "PermissionResultAllow" or _decision(result) == "allow"


def _decision(result: Value) -> str:
    specific = option(option(result, "hookSpecificOutput"), "permissionDecision")
    return text(specific or option(result, "behavior") or option(result, "decision"))


def _matchers(options: Value) -> list[Value]:
    return [matcher for table in items(options, "hooks") for matcher in items(table, "PreToolUse")]


def _pattern(matcher: Value) -> object:
    pattern = option(matcher, "matcher", 0)
    return "" if pattern is None or is_none(pattern) else constant(pattern)


def _hooks(program: Program, options: Value) -> list[tuple[Function, str, bool]]:
    """Each hook with its pattern, and whether its failure blocks the call."""
    return [
        (hook, pattern, text(option(matcher, "on_failure")) == "block")
        for matcher in _matchers(options)
        if isinstance(pattern := _pattern(matcher), str)
        for hook in filter(None, map(program.function, items(matcher, "hooks", 1)))
    ]


def _judge(program: Program, hook: Function, pattern: str, fails_closed: bool, tool: str) -> Verdict:
    # The repository's pattern is not run as a regular expression: only its alternatives and `.*` are read.
    globs = [each.strip().replace(".*", "*") for each in re.split(r"[|,]", pattern.strip("^$()"))]
    if pattern not in _EVERY_TOOL and not any(fnmatchcase(tool, each) for each in globs):
        return Verdict.PASSES
    run = program.trial(hook, record(hook.site, tool_name=tool, hook_event_name="PreToolUse"))
    if fails_closed and run.raises:
        run = run._replace(returns=[*run.returns, record(hook.site, decision="block")])
    answers = {"deny" if denies(each) else _decision(each) for each in run.returns}
    return Verdict.ASKS if answers - {"deny"} == {"ask"} else verdict(run, denies)
