"""The programs of hooks, skills and helpers: what they run as code, and what they send."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from agentlint.code import ir
from agentlint.code.languages import Code
from agentlint.code.stack import on_deep_stack
from agentlint.knowledge import load
from agentlint.model.commands import Private
from agentlint.model.facts import Unreadable, Unresolved
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError, Span

EVENT = "event"


class ScriptCommand(NamedTuple):
    """Code that a script hands to an interpreter or a shell."""

    code: Node
    runner: str
    source: str
    """`EVENT`, the call that downloaded it, or nothing for a shell command that is written out in full."""


class ScriptUpload(NamedTuple):
    """A request that carries something private."""

    at: Span
    data: Private
    source: Span
    host: str


def commands_in(code: Code, program: Node, owner: str) -> list[ScriptCommand | ScriptUpload]:
    """`program` is a whole file, or a string in another file."""
    path, workspace = program.source.path, code.loader.workspace
    is_file = program.text is program.source.text
    if is_file and code.front.is_generated(program.text.encode()):
        code.loader.model.add(Unresolved(Span(path), f"the program of {owner}, which is bundled or minified"))
        return []
    signs, shows = load(f"{code.front.language}_libraries")["script_signs"], code.loader.shows
    imported = code.imports.closure([path])[1:] if is_file and path in workspace else []
    texts = (program.text, *(code.loader.peek(each).decode(errors="replace") for each in imported))
    may_upload = all(any(shows([sign], each) for each in texts) for sign in load("uploads")["signs"])
    if not may_upload and not any(shows(signs, each) for each in texts):
        return []
    try:
        analyse = partial(on_deep_stack, lambda: list(_analysed(code, program, is_file=is_file)))
        found = code.memo(analyse, [program.text, str(program.start)], [program.source])
    except ReadError:
        code.loader.model.add(
            Unresolved(program.head, f"the {code.front.kind.removesuffix(' file')} program of {owner}")
        )
        return []
    return [
        each if isinstance(each, ScriptUpload) else ScriptCommand(Node(each[1], *each[0]), *each[2:]) for each in found
    ]


def _analysed(code: Code, program: Node, *, is_file: bool) -> Iterator[tuple[ir.Site, str, str, str] | ScriptUpload]:
    from agentlint.code.engine.entries import Entries
    from agentlint.code.engine.interpreter import Interpreter
    from agentlint.code.taint.callgraph import CallGraph
    from agentlint.code.taint.execution import script_commands
    from agentlint.code.taint.sources import is_request
    from agentlint.code.taint.uploads import uploads

    def place(start: int, end: int) -> ir.Site:
        part = program.word(start, end)
        return ir.Site(program.source, part.start, part.end)

    source, state = program.source, Interpreter(code.front, code.units, script=True)
    unit = code.units.lowered(source) if is_file else code.front.lower_inline(program.text, place)
    state.modules.run(source.path, source, unit)
    Entries(state).run_all([source.path])
    code.loader.model.add(*(each for each in state.observed.facts if isinstance(each, Unresolved | Unreadable)))
    visits = CallGraph(state.observed, state.observed.roots).visits()
    for visit in (visit for visit in visits if is_request(visit.call)):
        yield from (ScriptUpload(visit.call.at, data, site.span, host) for data, site, host in uploads(visit))
    found = {each: None for visit in visits if "runs" in visit.entry for each in script_commands(visit)}
    for site, written, runner, origin in found:
        line = site.text.partition("\n")[0]
        yield site._replace(end=site.start + len(line)), written or line, runner, origin
