"""The agents of a program and the edges between them, as the framework models add them."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from agentlint.code.engine.values import Const, External, Instance, Opaque, Value
from agentlint.code.engine.views import alternatives, elements, is_none, last_name, text, wording
from agentlint.code.frameworks.support.program import Program
from agentlint.code.frameworks.support.reading import comes_from, listed, option, shape
from agentlint.model.agents import Agent, Edge, EdgeKind, Guard, Prompt, Scope, ScopeKind, WorkflowStep
from agentlint.syntax.source import Span


class Named(NamedTuple):
    """The agent of this name that is nearest to a file."""

    name: str
    path: str


Ref = str | Value | Named
"""A node's id, or something that stands for nodes."""

# Calls that give the same agent in another wrapping.
_REWRAPS = ("compile", "with_config", "with_retry", "with_fallbacks", "bind", "copy")
_MOST_DIRECT_EDGES = 400
_HOLDERS = ("AgentTool", "Runner", "InMemoryRunner", "AdkApp", "App")


class Link(NamedTuple):
    """An edge that lacks its source, and whose target may not have been read yet."""

    kind: EdgeKind
    target: Ref
    at: Span
    asked: bool = False
    certain: bool = True
    """False when the target may well not be an agent at all."""
    mutual: bool = False
    """Delegation that the framework means to go both ways. Loops of other kinds of link are always intended."""


class Part(NamedTuple):
    """Where text enters and leaves an agent, or a workflow of agents."""

    entries: list[Ref]
    exits: list[Ref]


class Builder:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.loader = program.loader
        self.model = program.loader.model
        self.agents: dict[str, Agent] = {}
        self._calls: dict[str, list[External]] = {}
        for call in program.calls:
            if isinstance(call, External):
                self._calls.setdefault(last_name(call), []).append(call)
        self._ids: dict[Hashable, str] = {}
        self.open_calls: list[Opaque] = []
        """The model calls whose tools are decided at run time."""
        self._named: dict[str, list[Agent]] = {}
        self._taken: dict[str, int] = {}
        self._parts: dict[Hashable, Part] = {}
        self._links: list[tuple[Ref, Link]] = []
        self._facts: set[Hashable] = set()

    def calls(self, package: str, *names: str) -> list[External]:
        """The calls of a package's functions, classes and methods that have these names."""
        found = (call for name in names for call in self._calls.get(name, ()))
        return [call for call in found if comes_from(call, package) and not call.name.endswith("()()")]

    def note(self, *facts: Hashable) -> None:
        """Add facts once, however often the code that shows them runs."""
        for fact in facts:
            if (type(fact), fact) not in self._facts:
                self._facts.add((type(fact), fact))
                self.model.add(fact)

    def agent(
        self, origin: Value, platform: str, name: Value | str | None, *keywords: str, position: int | None = None
    ) -> Agent:
        """The agent that `origin` builds.

        Evaluations that agree in name and in `keywords`, the first of which may be at `position`, are one agent.
        """
        label = " ".join((name if isinstance(name, str) else text(name)).split()) or unnamed(origin, name)
        settings = [option(origin, keyword, None if index else position) for index, keyword in enumerate(keywords)]
        at = name.at if isinstance(name, Const) and name.at.path == origin.at.path else origin.at
        agent = self.add(at, platform, label, (origin.site, label, *map(shape, settings)))
        self.stands_for(origin, [agent.id], [agent.id])
        self.program.bind(origin, agent.id)
        if isinstance(origin, Opaque) and "**" in origin.kwargs:
            self.program.unresolved(origin.kwargs["**"].at, f"the `**` arguments of agent `{label}`")
        return agent

    def add(self, at: Span, platform: str, name: str, key: Hashable) -> Agent:
        node = self._id(key, at.path, name)
        if node not in self.agents:
            self.agents[node] = Agent(node, name, at, platform, scope_of(at))
            self.model.add(self.agents[node])
            self._named.setdefault(name, []).append(self.agents[node])
        return self.agents[node]

    def step(self, key: Hashable, name: str, at: Span) -> str:
        node = self._id(key, at.path, name)
        self.note(WorkflowStep(node, name, at, scope_of(at)))
        return node

    def describe(self, agent: Agent, prompts: Iterable[Value | None], reply: Value | None = None) -> None:
        """Record an agent's instructions, and the type that the framework holds its replies to."""
        for value in prompts:
            for each in elements(value):
                results = self.program.returns(each) if self.program.function(each) else [each]
                found = [Prompt(wording(result), result.at) for result in results if wording(result)]
                agent.prompts += [prompt for prompt in found if prompt not in agent.prompts]
        if reply and not is_none(reply):
            agent.schema = self.program.reply_schema(reply, enforced=True)

    def stands_for(self, value: Value, entries: list[Ref], exits: list[Ref]) -> None:
        self._parts[value] = Part(entries, exits)
        # A tool's body is evaluated anew when it is classed, and with it the agents that it builds.
        self._parts.setdefault(value.site, self._parts[value])

    def link(self, source: Ref, link: Link) -> None:
        self._links.append((source, link))

    def stop_asking(self, sources: Collection[str]) -> None:
        """No person stands before the links of these agents after all."""
        self._links = [(each, link._replace(asked=False) if each in sources else link) for each, link in self._links]

    def fan_out(self, sources: list[Ref], links: list[Link], group: str) -> None:
        """Every link from every source. A large group goes through one step, which keeps the edges linear."""
        if len(sources) * len(links) > _MOST_DIRECT_EDGES:
            hub = self.step((group, links[0].at), f"any of {group}", links[0].at)
            self._links += [(source, links[0]._replace(target=hub)) for source in sources]
            sources = [hub]
        self._links += [(source, link) for source in sources for link in links]

    def placed(self, owner: Value, keyword: str, position: int | None = None) -> Iterator[tuple[Value, Span]]:
        """The items of a list setting, each with the place where the list names it."""
        for each in listed(owner, keyword, position):
            yield from ((item, self.program.place(each, item)) for item in elements(each))

    def nodes(self, ref: Ref, *, leaving: bool = False) -> list[str]:
        """The ids of the nodes at which text enters, or leaves, what `ref` stands for."""
        found, seen, pending = [], set(), [ref]
        for each in pending:
            if each in seen:
                continue
            seen.add(each)
            if isinstance(each, str):
                found.append(each)
            elif isinstance(each, Named):
                found += self._nearest(each)
            elif part := self._parts.get(each) or (isinstance(each, External) and self._parts.get(each.site)):
                pending += part.exits if leaving else part.entries
            else:
                pending += _inside(each)
        return found

    def agents_of(self, ref: Ref | None) -> list[Agent]:
        return [self.agents[node] for node in self.nodes(ref) if node in self.agents] if ref else []

    def connect(self) -> None:
        """Turn links into edges, now that every agent is known."""
        edges: dict[tuple[EdgeKind, str, str, bool], Edge] = {}
        for source, link in self._links:
            receives = link.kind is EdgeKind.DEPENDS
            targets = [(link.kind, node) for node in self.nodes(link.target, leaving=receives)]
            if not targets and link.certain:
                self.program.unresolved(link.at, "which agent this refers to")
            if link.kind is EdgeKind.DELEGATES:
                replies = self.nodes(link.target, leaving=True)
                targets += [(EdgeKind.DEPENDS, node) for node in replies if (link.kind, node) not in targets]
            for start in self.nodes(source, leaving=not receives):
                for kind, end in targets:
                    guards = frozenset({Guard.PERSON} if link.asked else ())
                    edge = Edge(kind, start, end, link.at, guards, link.mutual or kind is not EdgeKind.DELEGATES)
                    if start != end:
                        edges.setdefault((kind, start, end, link.asked), edge)
        self.model.add(*edges.values())

    def _nearest(self, wanted: Named) -> list[str]:
        agents = self._named.get(wanted.name, [])
        for folder in (PurePosixPath(wanted.path), *PurePosixPath(wanted.path).parents):
            if near := [agent.id for agent in agents if PurePosixPath(agent.at.path).is_relative_to(folder)]:
                return near
        return []

    def _id(self, key: Hashable, path: str, name: str) -> str:
        if key not in self._ids:
            plain = f"{path}::{name}"
            count = self._taken[plain] = self._taken.get(plain, 0) + 1
            self._ids[key] = plain if count == 1 else f"{plain}#{count}"
        return self._ids[key]


def scope_of(at: Span) -> Scope:
    return Scope(ScopeKind.PROGRAM, PurePosixPath(at.path).stem, at.path)


def unnamed(origin: Value, name: Value | str | None = None) -> str:
    """What to call something that has no constant name: its variable, else its factory, else its file."""
    found = (origin.variable or origin.function) if isinstance(origin, Opaque) else ""
    pattern = wording(name) if isinstance(name, Value) else ""
    return found or pattern or PurePosixPath(origin.at.path).stem


def _inside(value: Value) -> list[Value]:
    if isinstance(value, Instance):
        return alternatives(value.base)
    if last_name(value) in _HOLDERS:
        return alternatives(option(value, "agent", 0) or option(value, "root_agent"))
    if isinstance(value, Opaque) and last_name(value) in _REWRAPS:
        return alternatives(value.receiver)
    return [each for each in alternatives(value) if each is not value]
