from collections.abc import Iterator

from agentlint.api import Annotation, Finding, Graph, Level, rule
from agentlint.model.ci import Audience, ReplyAsCode
from agentlint.model.commands import Injection, InjectionKind
from agentlint.model.wording import capitalised

from .._commands import once_a_place, started_at

_FIXES = {
    InjectionKind.ARGUMENT: "Move the command into the skill's instructions, "
    "so that the model runs it as a checked tool call.",
    InjectionKind.TYPED: "Ask for the command in the prompt instead, so that the model runs it as a checked tool call.",
    InjectionKind.SHELL: "Pass the value as a quoted argument or on standard input, never as part of the code.",
    InjectionKind.PROGRAM: "Pass the value in a list of arguments with no shell, never as part of the code.",
}


@rule(
    "shell-injection",
    "Skill arguments, hook input or an agent's reply reach a shell as code",
    level=Level.ERROR,
    owasp=("ASI05",),
    cwe=(78,),
)
def check(graph: Graph) -> Iterator[Finding]:
    yield from (_reply(graph, reply) for reply in graph.facts(ReplyAsCode))
    first_sources: dict[tuple[str, str], str] = {}
    for injection in sorted(once_a_place(graph.facts(Injection)), key=lambda each: each.at):
        first = first_sources.setdefault((injection.at.path, injection.owner), injection.source)
        approval = injection.approved_by
        gain = "change the command, within what the allow rules admit" if injection.checked else "run any command"
        level = Level.WARNING if injection.checked or injection.kind is InjectionKind.TYPED else Level.ERROR
        if injection.escaped:
            level, gain = Level.NOTE, f"{gain} if the script's own escaping of quotes misses a case"
        yield Finding(
            level=level,
            message=f"{capitalised(injection.owner)} pastes {injection.source} into code, "
            f"so whoever writes it can {gain}.",
            at=injection.at,
            label="read as code",
            fix=_FIXES[injection.kind],
            identity=(injection.owner, injection.source),
            former_identity=(injection.owner, first) if injection.kind is InjectionKind.ARGUMENT else (),
            shares_former=True,
            reviewed=(injection.command or graph.text_at(injection.at),),
            related=(Annotation(approval, "any command is approved"),) if approval else started_at(injection.via),
        )


def _reply(graph: Graph, reply: ReplyAsCode) -> Finding:
    """An error when outsiders can start the agent. Otherwise it takes a writer's help, or the model's own slip."""
    name, run = graph.name(reply.agent), graph.ci_runs[reply.agent]
    opened = next((each for each in run.triggers if each.audience > Audience.UNKNOWN), None)
    how = f"pasted into this {reply.language} code before it is parsed" if reply.pasted else "run as a script"
    who = f"anyone who steers it through `{opened.event}`" if opened else "any text that steers it"
    steps = [Annotation(opened.at, "outsiders fire this event")] if opened else []
    steps += [Annotation(graph.agents[reply.agent].at, f"`{name}` replies"), Annotation(reply.at, "read as code")]
    return Finding(
        level=Level.ERROR if opened and reply.direct and not run.needs_trust else Level.WARNING,
        message=f"The reply of `{name}` is {how}, so {who} can run any command in this job.",
        at=reply.at,
        label="read as code",
        fix="Pass it in an `env:` variable, and use that variable as quoted data only.",
        identity=(name, "reply"),
        flow=tuple(steps),
        route=(reply.agent,) * len(steps),
        agents=(reply.agent,),
        cause=f"the reply at {reply.at}",
    )
