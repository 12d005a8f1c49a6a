"""What harness code does with model output."""

from enum import StrEnum
from typing import NamedTuple

from agentlint.model.findings import Annotation
from agentlint.syntax.source import Span

Flow = tuple[Annotation, ...]


class Framing(StrEnum):
    BARE = "bare"
    UNLABELLED = "unlabelled"
    """Between tags, with nothing to say that it is data."""
    CLOSABLE = "closable"
    """In a labelled block whose closing tag it could write."""
    SEALED = "sealed"


class Crossing(NamedTuple):
    """A piece of model output that picks the target of a send, or is part of its prompt."""

    name: str
    """The field; empty for a whole reply."""
    flow: Flow
    framing: Framing = Framing.BARE
    cause: Annotation | None = None
    """The part of a schema or check that lets it through."""
    certain: bool = True
    """False when it passed through code that could not be read."""
    unread: bool = False
    """It was validated, against a schema that could not be read."""


class Send(NamedTuple):
    """A call that gives one model's output to another agent."""

    at: Span
    function: str
    handoff: bool
    """The output picks the agent or is a structured request. Otherwise this is a plain chain."""
    unlisted: tuple[Crossing, ...]
    """What picks the target without being checked against a fixed set."""
    unvalidated: tuple[Crossing, ...]
    """Parts of the request that no closed schema covers."""
    free_text: tuple[Crossing, ...]
    recorded: bool
    silent_gates: tuple[Annotation, ...]
    """Gates that reject without a record."""
    senders: tuple[str, ...] = ()
    receivers: tuple[str, ...] = ()
    """Ids of the agents at each end, where code defines them."""
    displayed: bool = False
    """The target or the request is shown on the console."""
    displayed_gates: tuple[Span, ...] = ()
    """The silent gates that show there what they reject."""


class Execution(NamedTuple):
    """Model output that runs as code on the harness's host."""

    at: Span
    function: str
    runner: str
    flow: Flow
    certain: bool = True


class Sink(StrEnum):
    QUERY = "query"
    PATH = "path"
    URL = "url"
    OPTIONS = "options"
    EXPRESSION = "expression"
    TEMPLATE = "template"
    OBJECT = "object"


class Injection(NamedTuple):
    """A tool's argument that reaches a sink as text."""

    at: Span
    sink: Sink
    callee: str
    """The call, or the program that it starts."""
    language: str
    tool: str
    defined: Span
    """The tool's function, or the model call whose reply asks for it."""
    argument: str
    placed: Span
    """Where it is put together with other text, or else the call."""
    flow: Flow
    guarded: bool
    confined: bool
    """The code puts it in a statement, under a folder or after a host of its own."""
    checked: bool
    """It passes a check that is meant for this sink, whether or not that is enough."""
    certain: bool
    """False when it passed through a library that may have made it safe."""
    guessed: bool
    """The way to the sink leads through a method that was found by its name alone."""
    writes: bool = False
    """The call creates or changes the file that the argument names."""
    distant: bool = False
    """The way leads through so many helpers which other code shares that it may be pieced together from several."""
    is_named: bool = True
    """False when the tool that a reply asks for is not known, and `tool` is the function that makes the call."""


class SandboxCredential(NamedTuple):
    at: Span
    function: str
    name: str
    """The variable; empty for the whole environment."""
    sandbox: Span


class FormulaCell(NamedTuple):
    """Model output that starts a spreadsheet cell."""

    at: Span
    function: str
    flow: Flow
    temporary: bool = False
    """The file is a temporary one, which a person may never open."""
    dump: bool = False
    """It is a data frame saved as CSV, and the file that saves it hands no download to a person."""


class TenantArgument(NamedTuple):
    at: Span
    tool: str
    parameter: str
    flow: Flow


class WholeResult(NamedTuple):
    """A query with no limit whose rows a tool returns."""

    at: Span
    tool: str


class FragileGather(NamedTuple):
    """Parallel agent calls of which one failure discards the rest."""

    at: Span
    function: str


class AutoApproval(NamedTuple):
    """Code that answers every permission request with allow."""

    at: Span
    approver: str
    """The function that answers."""
    agents: tuple[str, ...] = ()
    """Ids of the agents whose requests it answers, where known."""


class LoopEnd(StrEnum):
    NEVER = "never"
    LIFTED = "lifted"
    """The framework's own bound was switched off."""
    MODEL = "model"
    """It ends only when the model chooses."""


class LoopKind(StrEnum):
    LOOP = "loop"
    RECURSION = "recursion"
    CYCLE = "cycle"
    """Of a graph's nodes."""
    RUN = "run"
    TOOL_RUNNER = "tool runner"
    LOOP_AGENT = "loop agent"
    RUN_CONFIG = "run config"
    USAGE_LIMITS = "usage limits"


class UnboundedLoop(NamedTuple):
    at: Span
    kind: LoopKind
    names: tuple[str, ...]
    """The function, the agent, the nodes of the cycle or the class of the settings, where there is one."""
    end: LoopEnd
    settings: tuple[str, ...] = ()
    """Any one of these would bound it."""
    default: int = 0
    """The framework's own bound, when that was lifted."""
    agents: tuple[str, ...] = ()
