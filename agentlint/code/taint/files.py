"""Untrusted data that is written to a file, which a later call then runs.

A file is known by how its path is put together, so two expressions that build it from the same parts name one file.
"""

import posixpath
from collections.abc import Iterator

from agentlint.code.engine import heap
from agentlint.code.engine.choices import lost_its_shape, one_of
from agentlint.code.engine.state import State
from agentlint.code.engine.values import Opaque, Seq, Value
from agentlint.code.engine.views import alternatives
from agentlint.code.taint.paths import UNSET, default_text
from agentlint.code.taint.programs import command_of
from agentlint.knowledge.code import vocabulary
from agentlint.knowledge.commands import program_name


def write(state: State, path: Value, data: list[Value]) -> None:
    if (name := _spelled(state, path)) != UNSET:
        key, content = _key(path, name), state.guarded(one_of(path.site, data))
        state.files.names[key] = content
        heap.changed(state, state.files, key, content)


def scripts(state: State, call: Opaque) -> tuple[Value, ...]:
    """What has been written to the files that the call runs."""
    command, folder = command_of(call)[0], call.kwargs.get("cwd")
    keys = [key for each in alternatives(command) for key in _script_keys(state, each, folder)]
    for key in keys:
        heap.read(state, state.files, key)
    return tuple(filter(None, map(state.files.names.get, keys)))


def _script_keys(state: State, command: Value, folder: Value | None) -> Iterator[str]:
    """Those of the command's first word, and of the first operand of each interpreter in it."""
    if isinstance(command, Seq):
        words = [(each, _spelled(state, each)) for each in command.items]
    else:
        words = [(command, each.strip("'\"")) for each in _spelled(state, command).split()]
    is_run = True
    for value, word in (each for each in words if not each[1].startswith("-")):
        if is_run:
            yield _key(value, word)
            yield from [_key(folder, posixpath.join(_spelled(state, folder), word))] if folder else ()
        is_run = _is_interpreter(word)


def _is_interpreter(word: str) -> bool:
    return program_name(word) in vocabulary("interpreters")


def _spelled(state: State, path: Value) -> str:
    """With its place for each part that is not known. One that stands for many is the same only within one summary."""

    def unknown(part: Value) -> str:
        is_many = isinstance(part, Opaque) and lost_its_shape(part)
        return f"${{{part.site.start}-{part.site.end}-{state.summary.start * is_many}}}"

    return default_text(path, unknown)


def _key(path: Value, name: str) -> str:
    """A constant name counts only in its own source file, since it says nothing of the working folder."""
    return posixpath.normpath(name if "${" in name else posixpath.join(path.site.source.path, name))
