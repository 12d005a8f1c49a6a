from collections.abc import Iterator

from agentlint.api import Annotation, Finding, Graph, Level, rule
from agentlint.graph.conversations import preapprovals, single_entry_leaks
from agentlint.model.permissions import Power, Preapproval
from agentlint.model.wording import capitalised

from .._paths import steps

_POWERS = {
    Power.ANY_COMMAND: "run any command {where}",
    Power.ANY_ADDRESS: "send data to any address",
    Power.ESCAPE: "run any command through that program's options",
    Power.ANY_URL: "send data to any URL",
    Power.SERVER: "send data out through `{where}`",
    Power.PAYMENT: "move money",
    Power.MESSAGE: "send messages",
}


@rule(
    "broad-preapproval",
    "Any command, any URL or a tool that sends is approved in advance",
    level=Level.WARNING,
    owasp=("ASI02", "ASI03"),
    cwe=(250,),
)
def check(graph: Graph) -> Iterator[Finding]:
    leaks = single_entry_leaks(graph)
    for group in preapprovals(graph):
        first, *others = sorted(group.entries, key=_narrowness)
        message = f"{capitalised(group.owner)} pre-approves `{first.rule}`, "
        message += f"so injected text can {_can(first)} with nobody asked."
        if first.admits:
            message += f" The wildcard admits {first.admits}."
        fix = "Remove it, or narrow it to the exact commands or hosts that are needed."
        if group.skill and not group.user_only:
            start = "with no prompt, since `Skill` is allowed" if group.starts_unasked else "once a person agrees"
            message += f" `allowed-tools` restricts nothing, and the model can start this {start}."
            fix = "Remove it from `allowed-tools` or narrow it; the tool stays available, with a prompt."
        yield Finding(
            level=Level.NOTE if first.power is Power.ESCAPE or group.user_only else Level.WARNING,
            message=message,
            at=first.at,
            label=f"can {_can(first)}",
            fix=fix,
            identity=(group.owner,) if group.skill else (first.rule,),
            reviewed=tuple(entry.rule for entry in group.entries) if group.skill else (),
            related=tuple(Annotation(entry.at, f"can {_can(entry)}") for entry in others),
            flow=steps(graph, leaks[first.at]) if first.at in leaks else (),
            route=leaks[first.at].nodes if first.at in leaks else (),
        )


def _can(entry: Preapproval) -> str:
    return _POWERS[entry.power].format(where=entry.where).rstrip()


def _narrowness(entry: Preapproval) -> tuple[bool, ...]:
    any_command = entry.power is Power.ANY_COMMAND
    return entry.power is Power.ESCAPE, not any_command or bool(entry.where), not any_command, bool(entry.admits)
