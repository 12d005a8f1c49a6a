"""Tools that the program defines itself, classed by what their bodies do."""

from agentlint.code.engine.values import External, Function, Opaque, Value
from agentlint.code.engine.views import is_a, last_name, wording
from agentlint.code.frameworks.support.builder import Builder, Link
from agentlint.code.frameworks.support.reading import is_call, option
from agentlint.code.frameworks.support.runs import ToolRun
from agentlint.code.taint.capabilities import Effect
from agentlint.code.taint.programs import program_name
from agentlint.knowledge.mcp import class_tool
from agentlint.knowledge.servers import words
from agentlint.knowledge.stock_tools import StockTool, stock_tools
from agentlint.knowledge.verbs import has_strong_verb, may_stay_inside
from agentlint.model.agents import EdgeKind
from agentlint.model.grants import (
    ALL_BUT_EXEC,
    HARMFUL,
    NETWORK,
    NOTHING,
    Capabilities,
    Capability,
    Tool,
    ToolKind,
    in_order,
)
from agentlint.model.servers import ToolDefinition
from agentlint.model.text import Word
from agentlint.syntax.source import Span

_RUNS_AN_AGENT = frozenset(
    {"run", "run_sync", "run_async", "run_stream", "run_streamed", "iter"}
    | {"invoke", "ainvoke", "stream", "astream", "kickoff", "kickoff_async", "query", "ClaudeSDKClient"}
    | {"generate", "generate_text", "stream_text"}
)
_DOUBTS = {
    Capability.INGEST: "gets back text that outsiders wrote",
    Capability.READ: "reads private data",
    Capability.WRITE: "makes a lasting change",
    Capability.EGRESS: "sends where an outsider can see",
}


def class_body(builder: Builder, name: str, run: ToolRun) -> Tool:
    """What the code was seen to do. For calls that are not known, the verb in the tool's name or theirs decides."""
    hidden, seen = [], [each for each in run.effects if each.capabilities]
    for call in (each.call for each in run.effects if each.capabilities is None):
        if stock := _stock_run(call):
            seen.append(Effect(call, stock[0].tool.capabilities))
        elif not (_agent_run(call) or _constructs(call)):
            hidden.append(call)
    tool = _as_seen(builder, name, seen)
    if not hidden:
        return tool
    callee = hidden[0].callee.removeprefix("?")
    builder.program.unresolved(hidden[0].at, f"what `{callee}` does in tool `{name}`", detail=True)
    guess, plain = _by_names(name, hidden)
    if guess <= tool.capabilities:
        return tool
    basis = "is assumed to do anything but run code" if guess >= ALL_BUT_EXEC else "is classed by names alone"
    return tool._replace(
        capabilities=tool.capabilities | guess,
        assumed=f"`{name}` {_gap(hidden[0])}, so it {basis}.",
        guessed=tool.guessed | (guess - tool.capabilities - plain),
    )


def _by_names(name: str, hidden: list[Opaque]) -> tuple[Capabilities, Capabilities]:
    """What the names of a tool and of its unknown calls suggest, and the part of that which they say plainly.

    A name vouches for an act only when a call that could be that act is given the model's words.
    """
    names = [name]
    if _is_worst_case(class_tool("", name)) and not any(_is_worst_case(class_tool("", last_name(c))) for c in hidden):
        names = [last_name(call) for call in hidden]
    guess = NOTHING.union(*(class_tool("", each).capabilities for each in names))
    acts = [call for call in hidden if call.inputs]
    said = [name, *map(last_name, acts)] if acts else []
    if not any(isinstance(call, External) for call in acts):
        said = [each for each in said if not may_stay_inside(words(each))]
    return guess, NOTHING.union(*map(_said, said))


def _said(name: str) -> Capabilities:
    """What a name says beyond doubt: `send_report` sends, whereas `email_digest` may only be about mail."""
    tool = class_tool("", name)
    return NOTHING if tool.assumed or not has_strong_verb(words(name)) else tool.capabilities


def _as_seen(builder: Builder, name: str, effects: list[Effect]) -> Tool:
    """What a call leaves in doubt is a guess, unless another call or the tool's name bears it out."""
    held = NOTHING.union(*(each.capabilities or () for each in effects))
    runs = [each for each in effects if Capability.EXEC in (each.capabilities or ())]
    named = class_tool("", name)
    # A request that is named `post_update` or `email_summary` does as it says, whatever else those words can mean.
    plain = NOTHING if named.assumed or runs else named.capabilities & HARMFUL
    if plain and Capability.INGEST not in named.capabilities:
        effects = [*map(_made_for_effect, effects)]
    for each in effects:
        does = ALL_BUT_EXEC | {Capability.EXEC} if each in runs else each.capabilities or NOTHING
        plain |= does - each.doubtful - each.lacks
        if each.public and Capability.INGEST not in does and _is_worst_case(named):
            plain |= does  # It hands data to a third party and asks for nothing back.
    doubts = [each for each in effects if each.doubtful - plain]
    tool = Tool(
        held,
        ToolKind.SHELL if runs else ToolKind.FUNCTION,
        runs_at=next((each.call.at for each in runs if each.on_host), None),
        lacks=frozenset.intersection(*(each.lacks for each in runs)) if runs else NOTHING,
    )
    if not doubts:
        return tool
    call, guessed = doubts[0].call, NOTHING.union(*(each.doubtful for each in doubts)) - plain
    callee, what = call.callee.removeprefix("?"), " or ".join(_DOUBTS[each] for each in in_order(guessed))
    builder.program.unresolved(call.at, f"whether `{callee}` in tool `{name}` {what}", detail=True)
    return tool._replace(assumed=f"The code does not show whether `{callee}` in `{name}` {what}.", guessed=guessed)


def _made_for_effect(effect: Effect) -> Effect:
    """A request of unknown purpose, in a tool that is named for an act, is that act and gets back only a receipt."""
    if Capability.EGRESS not in effect.doubtful or not (effect.capabilities or NOTHING) >= {*NETWORK, Capability.WRITE}:
        return effect
    return effect._replace(doubtful=NETWORK)


def by_name_alone(name: str, kind: ToolKind, assumed: str) -> Tool:
    """A tool whose code cannot be seen."""
    capabilities = class_tool("", name).capabilities
    return Tool(capabilities, kind, assumed, capabilities - _said(name))


def hidden_tools(builder: Builder, value: Value, server: str) -> tuple[str, Tool]:
    """Tools that the source does not show."""
    builder.program.unresolved(value.at, f"a tool of server `{server}`")
    assumed = f"Some tools of server `{server}` could not be resolved, so they are assumed dangerous."
    return "*", Tool(ALL_BUT_EXEC, ToolKind.MCP, assumed)


def _gap(call: Opaque) -> str:
    """What it is about the call that is not known."""
    callee = call.callee.removeprefix("?").removeprefix("builtins.")
    style = (call.entry or {}).get("runs")
    if not style:
        return f"calls `{callee}`, which agentlint does not know"
    if style != "code" and call.args and (program := program_name(call.args[0])) and "{}" not in program:
        return f"starts the program `{program}`, whose effects agentlint cannot see"
    return f"gives `{callee}` {'code' if style == 'code' else 'a command'} whose effects agentlint cannot see"


def _is_worst_case(guess: Tool) -> bool:
    return guess.capabilities >= ALL_BUT_EXEC


def delegations(run: ToolRun, at: Span, *, asked: bool = False) -> list[Link]:
    """A link to each agent that the code may run."""
    return [
        Link(EdgeKind.DELEGATES, target, at, asked, certain=False) for call in run.calls for target in _agent_run(call)
    ]


def asks_first(run: ToolRun) -> bool:
    """Whether the body, or the loop that dispatches to it, stops for a person."""
    return run.asked or any(
        is_call(call, "langgraph", "interrupt")
        or is_call(call, "pydantic_ai", "ApprovalRequired")
        or last_name(call) == "request_confirmation"
        or is_a(call, "prompts")
        for call in run.calls
    )


def define(builder: Builder, server: str, name: str, function: Function, description: Value | None, at: Span) -> None:
    """Record the text of a tool that the model is shown."""
    skipped, function = len(function.bound), function.declared
    shown = description if wording(description) else function.doc
    schema = tuple(
        " ".join([each.name, *(part.site.text for part in parts if part)])
        for each in function.code.parameters[skipped:]
        for parts in [(each.annotation, each.default)]
    )
    builder.note(ToolDefinition(server, name, at, Word(wording(shown), (shown or function).at), schema))


def _constructs(call: Opaque) -> bool:
    """Whether it only builds a library's object, whose methods are judged as they are called."""
    name = last_name(call) if "." in call.name else call.site.text  # A default export has only the importer's name.
    return isinstance(call, External) and not call.name.endswith("()()") and name[:1].isupper()


def _stock_run(call: Opaque) -> tuple[StockTool, ...]:
    """The stock tool that the call runs, if any."""
    found = stock_tools(call.receiver.callee) if call.receiver else None
    return found if found and len(found) == 1 and not found[0].isolated else ()


def _agent_run(call: Opaque) -> list[Value]:
    if last_name(call) not in _RUNS_AN_AGENT:
        return []
    if is_call(call, "ai", "generate_text", "stream_text"):
        return [call]
    if call.receiver and call.receiver.name.endswith(".getAgent()"):
        return [call.receiver]
    if is_call(call, "agents", "run", "run_sync", "run_streamed"):
        found = option(call, "starting_agent", 0)
    elif call.name.startswith(("claude_agent_sdk.", "claude_code_sdk.")):
        found = option(call, "options", 0)
    else:
        found = (
            call.receiver
            if call.name.startswith(("lang", "deepagents", "crewai.", "google.adk", "pydantic_ai", "ai.", "mastra"))
            else None
        )
    return [found] if found else []
