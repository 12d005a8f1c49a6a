"""From the relevant files to facts."""

from collections import defaultdict
from collections.abc import Iterator

from agentlint.code.python import KIND, adapters, ir
from agentlint.code.python.choices import data_in
from agentlint.code.python.dags import plans
from agentlint.code.python.entries import Entries
from agentlint.code.python.evaluation.interpreter import Interpreter
from agentlint.code.python.front.files import Files
from agentlint.code.python.program import Program
from agentlint.code.python.taint.hazards import credentials
from agentlint.code.python.trace import Trace
from agentlint.code.python.values import Opaque, Value, alternatives
from agentlint.loader import Loader
from agentlint.model.agents import Agent, Edge, WorkflowStep
from agentlint.model.findings import Annotation
from agentlint.model.store import Model


def analyse(context: Loader, files: Files, paths: list[str], lowered: dict[str, ir.Unit]) -> None:
    machine = Interpreter(context, files, lowered)
    for path in paths:
        machine.importer.load(path)
    entries = Entries(machine)
    entries.run_all(set(paths))
    program = Program(context, machine, entries)
    adapters.adapt(program)
    trace = machine.trace
    found = dict.fromkeys([*trace.facts, *_sends(trace, program), *_credentials(trace), *plans(trace)])
    context.model.add(*found)
    if program.confirms_everything:
        context.model.add(*dict.fromkeys(trace.confirmations))
    for path in (each.at.path for each in found if isinstance(each, WorkflowStep)):
        context.model.recognise(context.workspace.real_path(path), KIND)


def _sends(trace: Trace, program: Program) -> Iterator[object]:
    def agents(values: list[Value]) -> tuple[str, ...]:
        options = [each for value in values for each in alternatives(value)]
        links = [link for each in options for link in (each.chain() if isinstance(each, Opaque) else [each])]
        links += [inner for link in links if isinstance(link, Opaque) for inner in (*link.args, *link.kwargs.values())]
        return tuple(dict.fromkeys(agent for link in links for agent in program.agents.get(link, ())))

    idle = _idle(program.context.model)
    for sent in trace.sends:
        silent = [
            Annotation(gate.site.span, "a rejection here leaves no record") for gate in sent.gates if not gate.recorded
        ]
        senders = [each for origin in sent.origins for each in (origin.call, *origin.speaker) if each]
        receivers = agents(sent.receivers)
        yield sent.fact._replace(
            handoff=sent.fact.handoff and not (sent.is_chain and receivers and idle.issuperset(receivers)),
            recorded=sent.recorded,
            silent_gates=tuple(dict.fromkeys(silent)),
            displayed=sent.displayed,
            displayed_gates=tuple(gate.site.span for gate in sent.gates if gate.displayed and not gate.recorded),
            senders=agents(senders),
            receivers=receivers,
        )


def _idle(model: Model) -> set[str]:
    """The agents that have no tools, and lead only to others that have none."""
    idle = {each.id for each in model.all(Agent) if not each.grants}
    sources = defaultdict(set)
    for edge in model.all(Edge):
        sources[edge.target].add(edge.source)
    pending = sources.keys() - idle
    while pending:
        reaching = sources[pending.pop()] & idle
        idle -= reaching
        pending |= reaching
    return idle


def _credentials(trace: Trace) -> Iterator[object]:
    for call, function, runs_generated_code in trace.sandboxes:
        if runs_generated_code or any(data_in(*later.args, *later.kwargs.values()) for later in call.calls):
            yield from credentials(call, function)
