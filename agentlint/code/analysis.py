"""From the files that matter in one language to facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from agentlint.code.caches import free_earlier_analyses
from agentlint.code.engine.entries import Entries
from agentlint.code.engine.interpreter import Interpreter
from agentlint.code.engine.values import Opaque, Value
from agentlint.code.engine.views import alternatives
from agentlint.code.frameworks import read_frameworks
from agentlint.code.frameworks.support.program import Program
from agentlint.code.plans import plans
from agentlint.code.taint import sinks
from agentlint.code.taint.callgraph import CallGraph
from agentlint.code.taint.sends import send_of
from agentlint.code.units import Units
from agentlint.loader import Loader
from agentlint.model.agents import Agent, Edge, WorkflowStep
from agentlint.model.code import Send
from agentlint.model.store import Model


def analyse(loader: Loader, units: Units, paths: list[str]) -> None:
    free_earlier_analyses()
    state = Interpreter(units.front, units)
    for path in paths:
        state.modules.load(path)
    entries = Entries(state)
    entries.run_all(paths)
    program = Program(loader, state, entries)
    read_frameworks(program)
    state.summaries.close()
    observed = state.observed
    graph = CallGraph(observed, observed.roots)
    judged = [
        *sinks.facts(graph, state.language),
        *_sends(graph, program),
        *plans(observed),
        *program.blanket_confirmations,
    ]
    found = dict.fromkeys([*observed.facts, *judged])
    loader.model.add(*found)
    for path in (each.at.path for each in found if isinstance(each, WorkflowStep)):
        loader.model.recognise(path, units.front.kind)


def _sends(graph: CallGraph, program: Program) -> Iterator[Send]:
    def agents(values: Iterable[Value]) -> tuple[str, ...]:
        found = [each for value in values for each in alternatives(value)]
        links = [link for each in found for link in (each.chain() if isinstance(each, Opaque) else [each])]
        links += [inner for link in links if isinstance(link, Opaque) for inner in link.values]
        return tuple(dict.fromkeys(agent for link in links for agent in program.agents.get(link, ())))

    idle = _idle(program.loader.model)
    visits = (each for each in graph.visits() if "sends" in each.entry and each.event.inputs)
    for fact, origins, ends, is_chain in filter(None, map(send_of, visits)):
        senders = agents(each for origin in origins for each in (origin.call, *origin.speaker) if each)
        receivers = agents(ends)
        handoff = fact.handoff and not (is_chain and receivers and idle.issuperset(receivers))
        yield fact._replace(handoff=handoff, senders=senders, receivers=receivers)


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
