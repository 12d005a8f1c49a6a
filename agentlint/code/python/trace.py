"""What the interpreter saw happen."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agentlint.code.python import ir
from agentlint.code.python.conditions import Is, Known, possible
from agentlint.code.python.values import Class, Data, Function, Namespace, Opaque, Origin, Value
from agentlint.model.code import AutoApproval, Send
from agentlint.model.facts import Unresolved
from agentlint.model.grants import NOTHING, Capabilities
from agentlint.model.schemas import ReplyCheck
from agentlint.syntax.source import Span


@dataclass(eq=False, slots=True)
class Gate:
    """One evaluation of a check on model output."""

    site: ir.Site
    subjects: list[Data]
    time: int
    context: Known
    """The outcomes of earlier tests that lead to it."""
    recorded: bool = False
    """A rejection leaves a record."""
    displayed: bool = False
    """What it rejects is shown on the console."""

    def may_have_failed(self, known: Known) -> bool:
        return possible(known | self.context | {Is(self, False)})


class Record(NamedTuple):
    """A fact: something was logged."""

    time: int
    shown: tuple[tuple[Any, ...], ...]
    """The keys of the model output in it."""

    def shows(self, subjects: list[Data]) -> bool:
        return any(each.key[: len(key)] == key for each in subjects for key in self.shown)


def overlaps(keys: set[tuple[Any, ...]], subjects: list[Data]) -> bool:
    """Whether one of the keys is that of a subject, of a whole that holds it, or of something made from it."""
    return any(key[: len(each.key)] == each.key[: len(key)] for each in subjects for key in keys)


@dataclass(eq=False, slots=True)
class Sent:
    """A send, while what happens after it is still to be seen."""

    fact: Send
    gates: list[Gate]
    origins: list[Origin]
    receivers: list[Value]
    recorded: bool
    involved: list[Data]
    displayed: bool
    is_chain: bool
    """The code fixes which of a framework's agents gets it, or lists them for a run that adds no text of its own."""


class Effect(NamedTuple):
    call: Opaque
    capabilities: Capabilities | None
    """None when nothing is known about the call."""
    doubtful: Capabilities = NOTHING
    """What it may do, or its code may, though nothing in the call shows that it does."""
    lacks: Capabilities = NOTHING
    """What a sandbox denies the code that it runs."""
    on_host: bool = False
    """It runs the model's code outside any sandbox."""
    public: bool = False
    """It is a request to a host on the internet that is written out."""
    asked: bool = False
    """It answers a tool call, and a person who was prompted since that call decides whether it happens."""


@dataclass(eq=False, slots=True)
class LoopWatch:
    """What a running loop has shown of how it ends."""

    waits: bool = False
    sleeps: bool = False
    earlier: list[Origin] = field(default_factory=list)
    """The replies of its earlier rounds."""
    feeds_back: bool = False
    """One of these is sent to a model."""


@dataclass(eq=False)
class Trace:
    facts: dict[Any, None] = field(default_factory=dict)
    calls: list[Opaque] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    functions: dict[ir.Lambda, Function] = field(default_factory=dict)
    classes: list[Class] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)
    requests: int = 0
    """How many calls have made a model work."""
    logs: int = 0
    displayed: dict[Origin, set[tuple[Any, ...]]] = field(default_factory=lambda: defaultdict(set))
    """The keys of the model output that has been shown on the console."""
    sends: list[Sent] = field(default_factory=list)
    sandboxes: list[tuple[Opaque, str, bool]] = field(default_factory=list)
    """Each with the function that starts it, and whether generated code is already known to run there."""
    reply_checks: dict[Hashable, ReplyCheck] = field(default_factory=dict)
    confirmations: list[AutoApproval | None] = field(default_factory=list)
    """Each answer to a managed agent's permission request; None for one that may be a refusal."""
    asked: bool = False
    """This entry point has waited for a person."""
    prompts: dict[Opaque, int] = field(default_factory=dict)
    """When each wait for a person began."""
    declared: dict[Value, Namespace] = field(default_factory=dict)
    """Calls and dicts with a `depends_on`, and where each was made."""
    plans: dict[Value, None] = field(default_factory=dict)
    """The lists and dicts that hold them."""
    scripts: dict[tuple[str, str], Value] = field(default_factory=dict)
    """The model output that each function wrote to a file, by the file's name."""
    catalogues: set[ir.Site] = field(default_factory=set)
    """The places that pick from a table where the key, or the table's keys, are decided at run time."""
    loops: list[LoopWatch] = field(default_factory=list)
    dispatch: dict[ir.Site, dict[str, list[Effect]]] = field(default_factory=lambda: defaultdict(dict))
    """For each model call, what is done for each tool that its reply names."""
    shared: list[Is] = field(default_factory=list)
    """The tools that the running function answers, when it answers several."""
    parameters: tuple[str, ...] = ()
    """Those of the running tool that the model fills in, when each has a name of its own."""
    time: int = 0
    """Goes up whenever something happens that a rule or an adapter may care about."""

    def tick(self) -> int:
        self.time += 1
        return self.time

    def has_displayed(self, subjects: list[Data]) -> bool:
        return any(overlaps(self.displayed[each.origin], [each]) for each in subjects)

    def report(self, fact: object) -> None:
        self.facts[fact] = None

    def unresolved(self, at: Span, what: str) -> None:
        self.report(Unresolved(at, what))
