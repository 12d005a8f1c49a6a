"""Advice for a leak. Each change is tried on the graph first, and is said to close the path only if it did."""

from collections.abc import Iterable

from agentlint.api import Agent, Grant
from agentlint.graph.repairs import Trials
from agentlint.model.grants import GrantOrigin, ToolKind
from agentlint.model.wording import listing

_MOST_NAMED = 12


def every(names: Iterable[str]) -> str:
    """Advice works only if it is followed whole, so it names more than a message does."""
    return listing(names, _MOST_NAMED)


def cut_advice(trials: Trials, agent: Agent) -> str:
    sends, remains, sources = trials.repair(agent)
    advice = _removal(agent, sends)
    if remains is None:
        advice += " That closes the path."
    else:
        gate = "once a person agrees" if remains.asks else "with nobody asked"
        advice += f" That only lowers the risk: its text still reaches {remains.name}, which can send data out {gate}."
        if sources:
            advice += f" Removing {every(grant.tool for grant in sources)} as well closes the path."
    halfway = {
        "a person's approval": any(grant.unattended for grant in sends),
        "a list of trusted hosts": any(grant.kind is ToolKind.WEB for grant in sends),
    }
    if options := " or ".join(option for option, applies in halfway.items() if applies):
        advice += f" If it must send, {options} lowers the risk."
    return advice


def _removal(agent: Agent, sends: list[Grant]) -> str:
    if all(grant.origin in (GrantOrigin.INHERITED, GrantOrigin.DEFAULT) for grant in sends):
        return f"Give `{agent.name}` only the tools that it needs, by name, and none that can send, as a shell can."
    return f"Remove {every(grant.tool for grant in sends)} from `{agent.name}`."
