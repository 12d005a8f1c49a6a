"""The shell scripts of `run:` steps: the clients that they start, and what they do with an agent's reply."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from agentlint.code.shell.calls import Call, unwrap
from agentlint.knowledge import load
from agentlint.knowledge.commands import is_one_of
from agentlint.platforms.github_actions.access import CHECKOUT
from agentlint.platforms.github_actions.arguments import split_words
from agentlint.platforms.github_actions.expressions import Expression
from agentlint.platforms.github_actions.invocations import Invocation, read_command
from agentlint.platforms.github_actions.values import UNKNOWN, written
from agentlint.platforms.github_actions.workflows import JobStep
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Command, Token, parse_shell
from agentlint.syntax.source import Span

_MAX_NESTING = 3
_MAX_WORDS = 2_000


def _may_start_client(script: str, variable: Callable[[str], Node | None]) -> bool:
    """Whether it or a variable of it names a script, a client or its package. `.claude/` and `claude-x` do not."""
    values = filter(None, map(variable, set(re.findall(r"\$\{?(\w+)", script))))
    text, clients = "\n".join([script, *(each.text for each in values)]), load("github_actions")["clients"]
    names = (name for client, known in clients.items() for name in (client, *known["packages"]))
    return any(name in text and re.search(rf"{re.escape(name)}(?![\w/-])", text) for name in (".sh", *names))


@lru_cache(maxsize=32)
def calls(step: JobStep) -> list[Call]:
    """Raises `LimitError`."""
    return calls_in(step.script) if step.script else []


def calls_in(script: Expression) -> list[Call]:
    """Raises `LimitError`."""
    return [unwrap(command) for command in parse_shell(written(script)).commands]


def workspace_run_at(agent: JobStep) -> Span | None:
    """The next step of the agent's job that runs code from the workspace, before any checkout cleans it."""
    runners = load("github_actions")["workspace_runners"]
    for step in agent.later():
        if step.action == CHECKOUT:
            break
        for call in calls(step):
            line = " ".join(word.text for word in call.words[:3])
            if any(re.match(runner, line) for runner in runners):
                return call.words[0].at
    return None


def started_clients(step: JobStep, open_script: Callable[[str], Node | None]) -> Iterator[tuple[Invocation, Command]]:
    """Each client with the step's command that leads to it, through `sh -c` and the repository's shell scripts."""
    if _may_start_client(step.code, step.variable):
        variables = {name: written(value) for name, value in step.env.items()}
        opened: set[str] = set()
        for call in calls(step):
            for invocation in _started(step, call, variables, open_script, opened, 0):
                yield invocation, call.command


def _started(
    step: JobStep,
    call: Call,
    variables: dict[str, Node],
    open_script: Callable[[str], Node | None],
    opened: set[str],
    depth: int,
) -> Iterator[Invocation]:
    for name, value in call.command.assignments:
        _assign(variables, name, value)
    if not call.words:
        return
    words = [word for token in call.words for word in _expanded(token, variables)][:_MAX_WORDS]
    fed = call.command.piped_from or call.command.stdin or call.command.stdin_file
    if words and (invocation := read_command(step, words, has_input=bool(fed))):
        invocation.prompts += [call.command.stdin.node] if call.command.stdin else []
        yield invocation
        return
    in_shell = is_one_of(call.program, "shells") or call.program in ("source", ".")
    path = ((call.script if in_shell else None) or call.words[0]).text
    inner = call.code[0].node if in_shell and call.code else None
    if not inner and path.endswith(".sh") and path not in opened:
        opened.add(path)
        inner = open_script(re.sub(rf"^(\$\{{?GITHUB_WORKSPACE\}}?|{UNKNOWN})/", "", path))
    if inner and depth < _MAX_NESTING and _may_start_client(inner.text, variables.get):
        for command in parse_shell(inner).commands:
            yield from _started(step, unwrap(command), variables, open_script, opened, depth + 1)


def _assign(variables: dict[str, Node], name: str, value: Token) -> None:
    """A variable that is set twice holds both values: either may be the one that runs."""
    text = re.sub(rf"\$\{{?{re.escape(name)}\b\}}?", "", value.text)
    text = text[1:-1] if text.startswith("(") else text
    if name in variables and variables[name].text.lstrip().startswith("-"):
        text = f"{variables[name].text} {text}"[-10_000:]
    place = value.node
    variables[name] = Node(UNKNOWN if value.commands else text, place.source, place.start, place.end)


def _expanded(token: Token, variables: dict[str, Node]) -> list[Node]:
    """A word that is one variable stands for its value, which is split if it holds flags."""
    whole = re.fullmatch(r"\$\{?(\w+)(\[[@*]\])?\}?", token.text)
    value = variables.get(whole[1]) if whole else None
    if value is None:
        return [token.node]
    return list(split_words(value)) if value.text.lstrip().startswith("-") else [value]
