"""Untrusted data that runs as code: in an interpreter, a shell or a sandbox."""

import shlex
from collections.abc import Iterable, Iterator
from itertools import dropwhile, filterfalse, pairwise, takewhile
from typing import NamedTuple

from agentlint.code import ir
from agentlint.code.engine.choices import data_in, leaves
from agentlint.code.engine.conditions import NOTHING_KNOWN, Known
from agentlint.code.engine.values import Const, Data, Opaque, Seq, Value
from agentlint.code.engine.views import alternatives, is_a, options, text, wording
from agentlint.code.taint import shapes
from agentlint.code.taint.callgraph import Flow, Visit
from agentlint.code.taint.credentials import credentials
from agentlint.code.taint.data import KEYS, QUOTED, extend, flow
from agentlint.code.taint.guards import Guards, open_quote
from agentlint.code.taint.places import words_of
from agentlint.code.taint.programs import command_of, program_name, without_wrappers
from agentlint.knowledge import load
from agentlint.knowledge.code import vocabulary
from agentlint.model.code import Execution, SandboxCredential


class Run(NamedTuple):
    """What one call runs."""

    code: list[Flow]
    """The untrusted data that it runs on the host."""
    isolated: bool
    """Its program runs the rest somewhere else."""
    interprets: bool


def run_of(visit: Visit) -> Run:
    call, (command, style) = visit.call, command_of(visit.call)
    code, isolated, interprets = [], False, False
    for whole, given in options(command) if command else ():
        each = without_wrappers(whole)
        program = program_name(each) if style != "code" else ""
        if program in vocabulary("isolators") and (style == "process" or not _in_shell(visit, each, given)):
            isolated = True
            continue
        found = _in_process(visit, program, each, given) if style == "process" else _in_shell(visit, each, given)
        if style == "code":
            found = [flow for flow in found if not shapes.is_arithmetic(flow.data, flow.known)]
        elif "input" in call.kwargs and _reads_code(each):
            found += _unchecked(visit, call.kwargs["input"], given)
        found += _as_code(visit, program, visit.event.scripts, given)
        interprets |= style != "code" and bool(found)
        code += found
    return Run(code, isolated, interprets)


def facts(visit: Visit) -> Iterator[Execution | SandboxCredential]:
    call, entry = visit.call, visit.entry
    if "feeds" in entry:
        yield from _fed(visit)
        return
    run = run_of(visit) if "runs" in entry else Run([], isolated=True, interprets=entry["sandbox"] == "dedicated")
    for data, _, certain, *_ in sorted(run.code, key=lambda each: not each.certain)[:1]:
        runner = call.callee.removeprefix("builtins.")
        yield Execution(call.at, visit.where, runner, flow(data, call.site, "it runs here"), certain)
    starts_interpreter = bool(call.args) and program_name(call.args[0]) in vocabulary("interpreters")
    is_fed = any(data_in(*later.values) for later in call.calls)
    if run.interprets or (run.isolated and visit.event.inputs) or (is_fed and (run.isolated or starts_interpreter)):
        yield from credentials(call, visit.where)


def _fed(visit: Visit) -> Iterator[Execution]:
    """Untrusted data that is written to the input of a shell or an interpreter."""
    call = visit.call
    for data, _, certain, *_ in fed_code(visit)[:1]:
        yield Execution(
            call.at, visit.where, call.callee.replace("()", ""), flow(data, call.site, "it runs here"), certain
        )


def fed_code(visit: Visit) -> list[Flow]:
    starts = [command_of(each)[0] for each in _readers(visit) if "runs" in (each.entry or ())]
    if not any(_reads_code(without_wrappers(each)) for start in starts for each in alternatives(start)):
        return []
    return [each for value in visit.call.values for each in _in_shell(visit, value, NOTHING_KNOWN)]


def _readers(visit: Visit) -> Iterator[Opaque]:
    """The calls that may have started the process: those it is called on, or given the other end of its terminal."""
    yield from visit.call.chain()
    if terminals := _terminals(visit.call.argument("fd", 0)):
        yield from (each for each in visit.graph.observed.calls if terminals & _terminals(each.kwargs.get("stdin")))


def _terminals(end: Value | None) -> set[Opaque | None]:
    return {each.parent for each in alternatives(end) if is_a(each, "terminal_ends")}


def only_sums(visit: Visit) -> bool:
    """Whether all the code that it evaluates is untrusted data that is known to be arithmetic."""
    found = visit.flows(*visit.call.args[:1])
    is_whole = len(found) == len([*leaves(*visit.call.args[:1])])
    return bool(found) and is_whole and all(shapes.is_arithmetic(each.data, each.known) for each in found)


def _unchecked(visit: Visit, value: Value, given: Known) -> list[Flow]:
    return [each for each in visit.flows(value, given=given) if not shapes.is_plain(each.data, each.known)]


def _in_shell(visit: Visit, command: Value, given: Known) -> list[Flow]:
    found, harmless = _unchecked(visit, command, given), {QUOTED}
    if isinstance(command, Opaque) and command.callee.endswith(".format") and not data_in(command.parent or command):
        # A command line from configuration: the model picks no program, and the keys of a spread table are not pasted.
        harmless |= {KEYS} if list(command.kwargs) == ["**"] and not command.args else set()
    elif program_name(command) in ("{}", "", *vocabulary("interpreters")):
        return found
    return [each for each in found if harmless.isdisjoint(each.data.path)]


def _in_process(visit: Visit, program: str, command: Value, given: Known) -> list[Flow]:
    """Without a shell, only the program and an interpreter's script are code."""
    if isinstance(command, Data):
        is_listed = shapes.is_fixed(extend(command, 0, command.site), visit.known(given))
        return [] if is_listed else _unchecked(visit, command, given)
    if not isinstance(command, Seq):
        return _unchecked(visit, command, given) if program in ("{}", "") else []
    return _as_code(visit, program, [*command.items[:1], *_code_words(program, command)], given)


def _code_words(program: str, command: Seq) -> list[Value]:
    """Those after the program that it runs."""
    words = command.items
    flags = list(takewhile(lambda each: each.startswith(("-", "/c")), map(wording, words[1:])))
    if program in vocabulary("interpreters"):
        return words[1 + len(flags) :][:1]
    if program == "{}" and len(words) == len(flags) + 2 and vocabulary("code_flags").intersection(flags[-1:]):
        return [] if vocabulary("plain_programs") & words_of(words[0]) else words[-1:]
    typed = dropwhile(lambda each: f"{program} {wording(each)}" not in vocabulary("typing_commands"), words)
    return [word for before, word in pairwise(typed) if "-t" not in (wording(before), wording(word)[:2])]


def _as_code(visit: Visit, program: str, code: Iterable[Value], given: Known) -> list[Flow]:
    flows = [flow for each in code for flow in _unchecked(visit, each, given)]
    return flows if program in load("commands")["shells"] else [*filterfalse(_stays_in_string, flows)]


def _stays_in_string(flow: Flow) -> bool:
    """Whether it is in a string of a script, with both the quote and the backslash escaped."""
    guards, quote = Guards(flow.data, flow.known, ()), open_quote(flow.before)
    return quote in ("'", '"') and guards.exclude(quote, escaped=True) and guards.exclude("\\", escaped=True)


def _reads_code(command: Value) -> bool:
    rest = [*map(wording, command.items[1:])] if isinstance(command, Seq) else wording(command).split()[1:]
    return program_name(command) in vocabulary("interpreters") and all(each.startswith("-") for each in rest)


def script_commands(visit: Visit) -> Iterator[tuple[ir.Site, str, str, str]]:
    """What a script runs as code: its place, its text if that is constant, its runner and where it comes from."""
    call, node, (command, style) = visit.call, visit.event.node, command_of(visit.call)
    written = node.args[0] if node and node.args else None
    runner = call.callee.removeprefix("builtins.")
    if style == "process" and isinstance(command, Seq):
        if not (len(command.items) > 2 and text(command.items[1]) in ("-c", "-lc")):
            words = [text(each) for each in command.items]
            yield from [(call.site, shlex.join(words), runner, "")] if words and all(words) else ()
            return
        style = "shell" if program_name(command) in load("commands")["shells"] else "code"
        command, written = (
            command.items[2],
            written.items[2] if isinstance(written, ir.List) and written.items[2:] else written,
        )
    site = written.site if written else call.site
    for origin in dict.fromkeys(each.data.origin for each in run_of(visit).code if style != "process"):
        yield site, "", runner, origin.call.callee if origin.call else origin.kind
    for each in alternatives(command) if style == "shell" else ():
        if isinstance(each, Const) and text(each):
            yield each.site, text(each), runner, ""
