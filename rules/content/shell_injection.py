from collections.abc import Iterator

from agentlint.api import Annotation, Finding, Graph, Level, rule
from agentlint.model.commands import Injection, InjectionKind
from agentlint.model.wording import capitalised

from .._commands import once_a_place, started_at

_FIXES = {
    InjectionKind.ARGUMENT: "Move the command into the skill's instructions, "
    "so that the model runs it as a checked tool call.",
    InjectionKind.SHELL: "Pass the value as a quoted argument or on standard input, never as part of the code.",
    InjectionKind.PROGRAM: "Pass the value in a list of arguments with no shell, never as part of the code.",
}


@rule(
    "shell-injection",
    "Skill arguments or hook input reach a shell as code",
    level=Level.ERROR,
    owasp=("ASI05",),
    cwe=(78,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for injection in once_a_place(graph.facts(Injection)):
        approval = injection.approved_by
        gain = "change the command, within what the allow rules admit" if injection.checked else "run any command"
        level = Level.WARNING if injection.checked else Level.ERROR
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
            related=(Annotation(approval, "any command is approved"),) if approval else started_at(injection.via),
        )
