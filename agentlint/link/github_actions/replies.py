"""Where an agent's reply goes: through outputs and variables, into later scripts and comments."""

import re
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.knowledge.commands import is_one_of
from agentlint.link.github_actions.scripts import calls
from agentlint.model.ci import ReplyAsCode
from agentlint.platforms.github_actions.expressions import Call, Expression, Literal
from agentlint.platforms.github_actions.invocations import Invocation
from agentlint.platforms.github_actions.values import embedded, operands, walk
from agentlint.platforms.github_actions.workflows import JobStep, Output
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Command, Token
from agentlint.syntax.source import ReadError, Span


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
        self.files = {invocation.step.input("output-file").text} - {""}
        self.schema = _schema(invocation)
        self.as_code: list[ReplyAsCode] = []

    def carried(self, value: Expression | None) -> Output | None:
        return next(
            (e for e in walk(value, into=self._free) if isinstance(e, Output) and (e.step, e.name) in self.outputs),
            None,
        )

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
        script = step.script or (step.inputs.get("script") if step.action == "actions/github-script" else None)
        pieces = script.arguments if isinstance(script, Call) and script.name == "text" else [script]
        language = "shell" if step.script else "JavaScript"
        for piece in pieces:
            if piece and (output := self.carried(piece)) and (step.script or not _is_json(piece)):
                self.as_code.append(
                    ReplyAsCode(piece.at, self.agent, language, True, self.outputs[output.step, output.name])
                )
        variables = {name for name, value in step.env.items() if self.carried(value)}
        paths = any(isinstance(e, Output) and (e.step, e.name) in self.file_outputs for e in walk(*step.values))
        has_it = bool(source) or paths or any(name in step.code for name in (*variables, *self.files))
        if has_it and step.script:
            self._shell(step, variables, source)
        return has_it or any(map(self.carried, (*step.inputs.values(), step.script)))

    def _shell(self, step: JobStep, variables: set[str], source: Command | None) -> None:
        """Follows the reply through variables, files and the commands that pass text on."""
        printing: set[tuple[int, ...]] = {_place(source)} if source else set()

        def holds(token: Token | None) -> bool:
            named = token and (variables.intersection(token.variables) or token.text in self.files)
            return bool(token and (named or any(_place(each) in printing for each in token.commands)))

        open_output = ""
        for call in calls(step):
            command = call.command
            variables.update(name for name, value in command.assignments if holds(value))
            fed = bool(command.piped_from and _place(command.piped_from) in printing)
            fed = fed or holds(command.stdin) or holds(command.stdin_file)
            if any(map(holds, call.code)) or (fed and call.runs_stdin):
                self.as_code.append(ReplyAsCode(call.words[0].at, self.agent, "shell", False, True))
            if (
                is_one_of(call.program, "filters")
                and call.program != "grep"
                and (fed or any(map(holds, call.arguments)))
            ):
                printing.add(_place(command))
            named = re.match(r"([\w-]+)(=|<<)", call.operands[0].text) if call.operands else None
            output = named[1] if named else open_output
            open_output = output if not named or named[2] == "<<" else ""
            if _place(command) in printing:
                if output and "GITHUB_OUTPUT" in step.code:
                    self.outputs[step, output.lower()] = False
                if command.stdout_file and not re.search(r"GITHUB_|/dev/", command.stdout_file.text):
                    self.files.add(command.stdout_file.text)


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
