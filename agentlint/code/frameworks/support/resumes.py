"""Code that resumes a paused run by approving all that it asks for."""

from collections.abc import Iterator

from agentlint.code.engine.values import Map, Opaque, Value
from agentlint.code.engine.views import alternatives, constant, is_a, last_name, text
from agentlint.code.frameworks.openai_agents import PLATFORM
from agentlint.code.frameworks.support.builder import Builder
from agentlint.code.frameworks.support.reading import is_call, items, option
from agentlint.code.frameworks.support.tools import Tools, approved
from agentlint.model.agents import Agent
from agentlint.model.code import AutoApproval
from agentlint.model.grants import Approval

_PACKAGES = ("agents.", "lang", "deepagents.", "pydantic_ai")
_RUNS = ("run", "run_sync", "run_streamed", "run_stream", "invoke", "ainvoke", "stream", "astream")


def read(builder: Builder, tools: Tools) -> None:
    for answer, run in _unasked(builder.program.calls):
        agents = _answered(builder, answer, run)
        # With no run before it, the function may be what a person's yes calls.
        if run or any(not grant.unattended for agent in agents for grant in agent.grants):
            ids = tuple(dict.fromkeys(agent.id for agent in agents))
            builder.note(AutoApproval(answer.at, answer.function or answer.at.path, ids))
            builder.stop_asking(ids)
            for agent in agents:
                grants, agent.grants = agent.grants, []
                tools.give(agent, approved(grants, Approval(answer.at, answer.function)))


def _unasked(calls: list[Opaque]) -> Iterator[tuple[Opaque, Opaque | None]]:
    """Each blanket approval with the last run of its function, unless a person was prompted since."""
    latest: dict[tuple[str, str], Opaque] = {}
    found = {}
    for call in calls:
        place = call.at.path, call.function
        if is_a(call, "prompts") or (last_name(call) in _RUNS and call.name.startswith(_PACKAGES)):
            latest[place] = call
        elif not call.conditional and _approves_all(call):
            before = latest.get(place)
            # Between the cells of a notebook, a person decides.
            by_hand = call.at.path.endswith(".ipynb") and not call.function
            if not (by_hand or (before and is_a(before, "prompts"))):
                found[call.site, before and before.site, before and before.receiver] = call, before
    return iter(found.values())


def _answered(builder: Builder, answer: Opaque, run: Opaque | None) -> list[Agent]:
    if not _approves_state(answer):
        return builder.agents_of(run and run.receiver)
    # The requests of the agents that it calls or hands off to come up through the same run.
    started = builder.agents_of(option(run, "starting_agent", 0))
    files = {answer.at.path, *(agent.at.path for agent in started)}
    return [
        *started,
        *(each for each in builder.agents.values() if each.at.path in files and each.platform == PLATFORM),
    ]


def _approves_all(call: Opaque) -> bool:
    if is_call(call, "langgraph", "Command"):
        decisions = list(items(option(call, "resume") or call, "decisions"))
        return bool(decisions) and all(text(option(each, "type")) == "approve" for each in decisions)
    if is_call(call, "pydantic_ai", "DeferredToolResults"):
        table = option(call, "approvals")
        answers = [value for _, value in table.rest] if isinstance(table, Map) and not table.filtered else []
        return bool(answers) and all(map(_is_yes, answers))
    if call.name.startswith("pydantic_ai") and call.name.endswith(".approvals.<set_item>()"):
        return _is_yes(call.args[1])
    return _approves_state(call)


def _approves_state(call: Opaque) -> bool:
    return call.name.endswith((".to_state().approve()", ".state.approve()"))


def _is_yes(answer: Value) -> bool:
    return all(constant(each) is True or is_call(each, "pydantic_ai", "ToolApproved") for each in alternatives(answer))
