"""How a hook that is written to block fails to, under its client's protocol."""

import json
import re
from collections.abc import Iterator
from typing import Any

from agentlint.api import Span
from agentlint.knowledge import load
from agentlint.model.facts import IgnoredRestriction, Reason
from agentlint.model.findings import Edit
from agentlint.model.hooks import Blocking, Decision, Field, Hook, HookOutput

_DECIDES = r"permissionDecision|behavior|\bdecision\b|\bpermission\W{0,4}:|\bcontinue\W+[Ff]alse"
_BLOCKS = r"(?:permissionDecision|behavior|\bdecision)\W{1,8}(?:deny|block|ask)|\bcontinue\W+[Ff]alse"
_OPENS_WITH_REFUSAL = r"""(?im)(^|["'])\W{0,4}(blocked|denied|refused)\b|\bnot allowed\b"""
_NESTED = "hookSpecificOutput"
_SET_APART = r"""(hookSpecificOutput|hookEventName)(?!\\*["']?\s*:\s*\\*["'{])(?:["']\s*[],:]|\s*[=:,.}])"""
"""One of these keys, other than before a value that is written out."""
_VERDICTS = ("deny", "denied", "block", "blocked", "reject", "ask")
_ATTEMPTS = {
    **dict.fromkeys(("decision", "permissionDecision", "permission", "behavior"), _VERDICTS),
    **dict.fromkeys(("block", "deny"), ("true",)),
    **dict.fromkeys(("allow", "continue"), ("false",)),
}
"""The fields, and their values, with which authors mean to refuse."""

_Form = dict[str, str]


def powerless(hook: Hook, output: HookOutput) -> Iterator[IgnoredRestriction]:
    exit_2 = next((each.at for each in output.exits if each.status == "2"), None)
    if hook.blocking is Blocking.NEVER:
        if _refuses_afterwards(hook, output, bool(exit_2)):
            key = "hook.too-late" if hook.protocol == "claude-code" else "client.too-late"
            yield _because(hook, key, exit_2 or hook.command.head)
    elif hook.blocking is Blocking.DECISION and exit_2 and not re.search(_DECIDES, output.text):
        yield _because(hook, "hook.status-ignored", exit_2)
    elif hook.async_at and (exit_2 or re.search(_BLOCKS, output.text)):
        if hook.is_guard or not hook.wakes_model:
            yield _because(hook, "hook.rewake" if hook.wakes_model else "hook.async", hook.async_at)
    elif hook.is_guard:
        protocol = load("hook_protocols")[hook.protocol]
        hook = hook._replace(fails_closed=hook.fails_closed or hook.event in protocol.get("fails_closed", ()))
        forms = protocol["refusals"].get(hook.event) or protocol["refusals"].get("*")
        yield from _absent_input(hook, output, protocol.get("arguments", {}).get(hook.event))
        if exit_2 and output.status_lost and not re.search(_DECIDES, output.text):
            yield _because(hook, "hook.status-lost", output.status_lost)
        yield from _ignored_status(hook, output, higher_blocks=protocol.get("higher", False))
        yield from _ignored_json(hook, output, forms) if forms else ()


def _because(hook: Hook, key: str, at: Span, *edits: Edit, **names: str) -> IgnoredRestriction:
    repairs = tuple(edit._replace(only_refuses=True) for edit in edits)
    return IgnoredRestriction(at, f"{hook.event} hook", Reason(key, event=hook.event, **names), repairs)


def _refuses_afterwards(hook: Hook, output: HookOutput, exits_2: bool) -> bool:
    """Exit status 2 after the fact is also how a linter gives feedback, so it takes no feedback, or a refusal."""
    if hook.event in output.text or "hook_event_name" in output.text:
        return False
    refuses = (output.complete and not output.text.strip()) or re.search(_OPENS_WITH_REFUSAL, output.text)
    return bool((exits_2 and refuses) or re.search(r"\bpermission(Decision)?\W{1,8}deny", output.text))


def _absent_input(hook: Hook, output: HookOutput, holder: str | None) -> Iterator[IgnoredRestriction]:
    """`holder` is the path at which the event has the call's arguments, where that is known."""
    can_refuse = any(each.status == "2" or (each.refuses and each.status != "0") for each in output.exits)
    if not (can_refuse or any(map(_attempt, output.decisions))):
        return
    if place := output.absent_input:
        name = f"${place.text}" if re.fullmatch(r"\w+", place.text) else place.text
        yield _because(hook, "hook.absent-input", place.head, name=name)
    elif holder is not None and output.fields and all(each.text.rpartition(".")[0] != holder for each in output.fields):
        field = output.fields[0]
        meant = f"{holder}.{field.text.rpartition('.')[2]}"
        yield _because(hook, "hook.absent-field", field.head, name=field.text, meant=meant)


def _ignored_status(hook: Hook, output: HookOutput, *, higher_blocks: bool) -> Iterator[IgnoredRestriction]:
    """A hook that exits with 2 elsewhere, or prints a decision, is taken to mean its other statuses as warnings."""
    statuses = {each.status for each in output.exits} - {"0", "1"}
    may_block = any(higher_blocks or each == "2" or not each.isdigit() for each in statuses)
    if may_block or hook.fails_closed or hook.blocking is Blocking.DECISION or re.search(_DECIDES, output.text):
        return
    if refusals := [each for each in output.exits if each.refuses and each.status != "0"]:
        first = refusals[0]
        is_plain = all(each.at.end_column - each.at.column == len(each.status) for each in refusals)
        edits = [Edit(each.at, "2") for each in refusals if is_plain]
        key, names = ("hook.exit-1", {}) if first.status == "1" else ("hook.exit-other", {"status": first.status})
        yield _because(hook, key, first.at, *edits, **names)


def _ignored_json(hook: Hook, output: HookOutput, forms: list[_Form]) -> Iterator[IgnoredRestriction]:
    attempts = [(each, path) for each in output.decisions if (path := _attempt(each))]
    set_apart = set(re.findall(_SET_APART, output.text))
    ignored = [(each, path) for each, path in attempts if not _is_obeyed(each, forms, set_apart)]
    if len(ignored) < len(attempts) and _tells_clients_apart(hook, output):
        ignored = [(each, path) for each, path in ignored if not _is_obeyed(each, _every_form(), set_apart)]
    may_exit_2 = hook.blocking is Blocking.EXIT_STATUS and any(each.status not in ("0", "1") for each in output.exits)
    for decision, path in ignored:
        # A program's object may be for its own use, unless it is in the client's terms or nothing else refuses.
        is_output = decision.printed or path.startswith(_NESTED) or len(ignored) == len(attempts)
        is_invalid = any(key.partition(".")[0] in decision.fields for form in forms for key in form)
        blocks_anyway = (decision.then_exits if decision.printed else may_exit_2) or (hook.fails_closed and is_invalid)
        if is_output and not blocks_anyway:
            yield _diagnosed(hook, decision, path, forms)
            return


def _tells_clients_apart(hook: Hook, output: HookOutput) -> bool:
    """Whether the code has its client's name as a string, as one that serves several clients does."""
    return bool(re.search(rf"""(?i)["'][./]*{hook.protocol.partition("-")[0]}/?["']""", output.text))


def _every_form() -> list[_Form]:
    refusals = (protocol["refusals"] for protocol in load("hook_protocols").values())
    return [form for by_event in refusals for forms in by_event.values() for form in forms]


def _attempt(decision: Decision) -> str:
    """The path of the field with which an object tries to refuse, if it does."""
    for path, field in decision.fields.items():
        is_computed = field.value is None and path == f"{_NESTED}.permissionDecision"
        refuses = is_computed or field.value in _ATTEMPTS.get(path.rpartition(".")[2], ())
        if refuses and ("." not in path or path.startswith((_NESTED, "decision."))):
            return path
    return ""


def _is_obeyed(decision: Decision, forms: list[_Form], set_apart: set[str]) -> bool:
    """Whether the object is in one of the forms, or may be once the code has wrapped it or added to it."""
    fields = decision.fields
    if _NESTED not in fields and _NESTED in set_apart:
        fields = fields | {f"{_NESTED}.{path}": field for path, field in fields.items()}
    supplied = {f"{_NESTED}.{key}" for key in set_apart} - fields.keys()
    return not decision.to_stderr and any(set(_faults(fields, form)) <= supplied for form in forms)


def _faults(fields: dict[str, Field], form: _Form) -> list[str]:
    """The paths of the form that an object lacks, or has another value for."""
    return [path for path in form if path not in fields or fields[path].value not in (None, *form[path].split())]


def _diagnosed(hook: Hook, decision: Decision, path: str, forms: list[_Form]) -> IgnoredRestriction:
    at, form = decision.fields[path].key.head, next((each for each in forms if path in each), None)
    if decision.to_stderr:
        return _because(hook, "hook.json-on-stderr", at)
    if form is None:
        return _because(hook, "hook.unread-field", at, field=path, form=_example(forms[0]))
    wrong = _faults(decision.fields, form)[0]
    meant, name = form[wrong].split()[0], wrong.rpartition(".")[2]
    if wrong not in decision.fields:
        edits = _inserted(decision.fields[path], name, meant) if decision.fields[path].value else []
        return _because(hook, "hook.missing-field", at, *edits, field=name, meant=meant)
    field = decision.fields[wrong]
    value = field.code.word(*field.value_at or (0, 0))
    is_plain = value.end - value.start == len(value.text) and decision.fields[path].value not in (None, "ask")
    edits = [Edit(value.at, meant)] if is_plain else []
    return _because(hook, "hook.wrong-value", value.head, *edits, field=name, value=value.text, meant=meant)


def _inserted(before: Field, name: str, value: str) -> list[Edit]:
    """The edit that puts a field before another, in that one's quoting."""
    key = before.key
    around = re.compile(r"""\w+(\\*["']?)\s*:\s*(\\*["'])""").match(key.source.text, key.start)
    if around is None or key.end - key.start != len(key.text):
        return []
    quote, value_quote = around.groups()
    return [Edit(key.at, f"{name}{quote}: {value_quote}{value}{value_quote}, {quote}{key.text}")]


def _example(form: _Form) -> str:
    example: dict[str, Any] = {}
    for path, values in form.items():
        *parents, key = path.split(".")
        holder = example
        for parent in parents:
            holder = holder.setdefault(parent, {})
        holder[key] = False if values == "false" else values.split()[0]
    return json.dumps(example)
