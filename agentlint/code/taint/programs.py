"""What a call starts: its command, and the program in that."""

import re

from agentlint.code.engine.values import Const, Function, Map, Opaque, Seq, Value
from agentlint.code.engine.views import alternatives
from agentlint.code.taint.paths import default_text
from agentlint.knowledge import commands
from agentlint.knowledge.code import vocabulary

_COMMAND_KEYWORDS = ("args", "cmd", "command", "code")


def command_of(call: Opaque) -> tuple[Value | None, str]:
    """What the call runs, and whether as `code`, through a `shell` or as a `process`."""
    style = (call.entry or {})["runs"]
    command = call.args[0] if call.args else next(filter(None, map(call.kwargs.get, _COMMAND_KEYWORDS)), None)
    if call.args and "body_last" in (call.entry or {}):
        command = call.args[-1]
    if style == "process" and len(call.args) > 1:
        words = (each for each in call.args if not isinstance(each, Map | Function))
        command = Seq(call.site, [word for each in words for word in (each.items if isinstance(each, Seq) else [each])])
    has_shell = any(not isinstance(each, Const) or each.value for each in alternatives(call.kwargs.get("shell")))
    return command, "shell" if style == "process" and has_shell else style


def program_name(command: Value) -> str:
    """The program that a command line or a list of words starts, with `{}` where that is not constant."""
    first = command.items[0] if isinstance(command, Seq) and command.items else command
    word = next(iter(default_text(first).split()), "")
    if word in (f"${{{name}}}" for name in vocabulary("shell_variables")):
        return "sh"
    return commands.program_name(re.sub(r"\$\{[^}]*\}", "{}", word))


def without_wrappers(command: Value) -> Value:
    """A list of words from the program on that a wrapper such as `env` or `timeout` starts."""
    if not isinstance(command, Seq) or any(each.tainted for each in command.items[:1]):
        return command
    wrappers, start = commands.wrappers_in([default_text(each) for each in command.items])
    return Seq(command.site, command.items[start:], exact=command.exact) if wrappers else command
