"""Where an agent's reply goes: through outputs and variables, into later scripts and comments."""

import re
from typing import NamedTuple

from agentlint.code.shell.calls import Call as ShellCall
from agentlint.knowledge import load
from agentlint.knowledge.commands import is_one_of
from agentlint.link.github_actions.scripts import calls_in
from agentlint.model.ci import ReplyAsCode
from agentlint.platforms.github_actions.expressions import Call, Expression, Literal
from agentlint.platforms.github_actions.invocations import Invocation
from agentlint.platforms.github_actions.values import embedded, operands, walk
from agentlint.platforms.github_actions.workflows import Exported, JobStep, Output
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Command, Token
from agentlint.syntax.source import ReadError, Span

_REPLY_FILE = "§"
"""Stands in a script for the path of a file that holds the reply."""


class Uses(NamedTuple):
    as_code: list[ReplyAsCode]
    published_at: Span | None


def follow(agent: str, invocation: Invocation, command: Command | None, steps: list[JobStep]) -> Uses:
    """`command` starts the client, where a script does. `steps` are the workflow's, in the order that they run."""
    flow = _Flow(agent, invocation)
    published = None
    for step in steps[steps.index(invocation.step) :]:
        own = step is invocation.step
        if flow.enter(step, command if own else None) and not published:
            found = re.search(load("github_actions")["publishes"], f"{step.code} {step.node['uses'].text}")
            published = step.at if found else None
    return Uses(flow.as_code, published)


class _Flow:
    def __init__(self, agent: str, invocation: Invocation) -> None:
        self.agent = agent
        self.outputs = {(invocation.step, name): True for name in invocation.action.get("replies", ())}
        """Those that hold the reply, and whether it is as the model wrote it."""
        self.file_outputs = {(invocation.step, name) for name in invocation.action.get("reply_files", ())}
        self.files = {invocation.step.input("output-file").text.removeprefix("./")} - {""}
        self.job = invocation.step.job
        self.exported: set[str] = set()
        """The variables that hold it in the later steps of this job."""
        self.schema = _schema(invocation)
        self.as_code: list[ReplyAsCode] = []

    def carried(self, value: Expression | None) -> bool | None:
        """Whether a value holds the reply as the model wrote it; None when it does not hold it."""
        for each in walk(value, into=self._free):
            if isinstance(each, Output) and (each.step, each.name) in self.outputs:
                return self.outputs[each.step, each.name]
            if isinstance(each, Exported) and each.name in map(str.lower, self.exported):
                return False
        return None

    def _names_file(self, value: Expression) -> bool:
        return any(isinstance(each, Output) and (each.step, each.name) in self.file_outputs for each in walk(value))

    def _free(self, call: Call) -> tuple[Expression, ...]:
        """A field that the schema holds to a number, a boolean or a choice carries no text."""
        if call.name == "." and self.schema:
            field = self.schema
            for key in call.arguments[1:]:
                field = field["properties"][str(key.value)] if isinstance(key, Literal) else field["items"]
            if field["enum"] or field["type"].text in ("boolean", "integer", "number"):
                return ()
        return operands(call)

    def enter(self, step: JobStep, source: Command | None) -> bool:
        """Record what the step does with the reply. Whether it has the reply at all."""
        if step.job is not self.job:
            self.job, self.exported = step.job, set()
        script = step.script or (step.inputs.get("script") if step.action == "actions/github-script" else None)
        pieces = script.arguments if isinstance(script, Call) and script.name == "text" else [script] if script else []
        language = "shell" if step.script else "JavaScript"
        for piece in pieces:
            if (direct := self.carried(piece)) is not None and (step.script or not _is_json(piece)):
                self.as_code.append(ReplyAsCode(piece.at, self.agent, language, True, direct))
        variables = self.exported - step.env.keys()
        variables |= {name for name, value in step.env.items() if self.carried(value) is not None}
        named = any(name in step.code for name in (*variables, *self.files))
        has_it = bool(source) or named or any(map(self._names_file, step.values))
        if has_it and step.script:
            marked = tuple(Literal(each.node, _REPLY_FILE) if self._names_file(each) else each for each in pieces)
            self._shell(step, calls_in(Call(step.script.node, "text", marked)), variables, source)
        return has_it or any(self.carried(each) is not None for each in (*step.inputs.values(), step.script))

    def _shell(self, step: JobStep, calls: list[ShellCall], variables: set[str], source: Command | None) -> None:
        """Follows the reply through variables, files and the commands that pass text on."""
        printing: set[tuple[int, ...]] = {_place(source)} if source else set()
        paths = {_REPLY_FILE, *(f"${name}" for name, value in step.env.items() if self._names_file(value))}

        def is_file(token: Token | None) -> bool:
            path = re.sub(r"^\./|[{}]", "", token.text) if token else ""
            return path in self.files or path in paths

        def holds(token: Token | None) -> bool:
            named = token and (variables.intersection(token.variables) or is_file(token))
            return bool(token and (named or any(_place(each) in printing for each in token.commands)))

        open_name = ""
        for call in calls:
            command = call.command
            variables.update(name for name, value in command.assignments if holds(value))
            fed = bool(command.piped_from and _place(command.piped_from) in printing)
            fed = fed or holds(command.stdin) or holds(command.stdin_file)
            if any(map(holds, call.code)) or (fed and call.runs_stdin) or is_file(_file_run(call)):
                self.as_code.append(ReplyAsCode(call.words[0].at, self.agent, "shell", False, True))
            passes_on = is_one_of(call.program, "filters") and call.program != "grep"
            if passes_on and (fed or any(map(holds, call.arguments))):
                printing.add(_place(command))
            named = re.match(r"([\w-]+)(=|<<)", call.operands[0].text) if call.operands else None
            name = named[1] if named else open_name
            open_name = name if not named or named[2] == "<<" else ""
            if _place(command) in printing:
                self._keep(step, name, command.stdout_file.text if command.stdout_file else "")

    def _keep(self, step: JobStep, name: str, target: str) -> None:
        """Record where a command prints the reply. Without a target of its own, that of a group around it counts."""
        if name and "GITHUB_OUTPUT" in step.code:
            self.outputs[step, name.lower()] = False
        if name and "GITHUB_ENV" in (target or step.code):
            self.exported.add(name)
        if target and not re.search(r"GITHUB_|/dev/", target):
            self.files.add(target.removeprefix("./"))


def _file_run(call: ShellCall) -> Token | None:
    """The word that names the file whose code a call runs."""
    if call.program in ("source", ".") or (call.interprets and not call.code):
        return call.script
    return next(iter(call.words), None)


def _place(command: Command) -> tuple[int, ...]:
    """Identifies a command across readings of its script."""
    return tuple(word.start for word in command.words[:1])


def _is_json(piece: Expression) -> bool:
    """`toJSON` makes a JavaScript literal."""
    return isinstance(piece, Call) and piece.name == "tojson"


def _schema(invocation: Invocation) -> Node | None:
    text = invocation.flags.last("--json-schema") or invocation.step.input(invocation.action.get("schema", ""))
    try:
        return embedded(text) if text else None
    except ReadError:
        return None
