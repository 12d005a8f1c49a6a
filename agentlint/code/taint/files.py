"""Untrusted data that is written to a file, which a later call then runs.

A file is known by how its path is put together, so two expressions that build it from the same parts name one file.
"""

import posixpath
from collections.abc import Hashable, Iterator

from agentlint.code.engine import heap
from agentlint.code.engine.choices import lost_its_shape, one_of
from agentlint.code.engine.state import State
from agentlint.code.engine.values import Data, External, Opaque, Seq, Unknown, Value
from agentlint.code.engine.views import alternatives, is_a, text
from agentlint.code.taint.data import field_name
from agentlint.code.taint.paths import UNSET, default_text
from agentlint.code.taint.places import ingredients
from agentlint.code.taint.programs import command_of
from agentlint.knowledge.code import vocabulary
from agentlint.knowledge.commands import program_name


def write(state: State, call: Opaque, path: Value, data: list[Value]) -> None:
    if (name := _spelled(state, path)) != UNSET:
        content = state.guarded(one_of(path.site, data))
        for key in _keys(call, path, name):
            state.files.names[key] = content
            heap.changed(state, state.files, key, content)


def scripts(state: State, call: Opaque) -> tuple[Value, ...]:
    """What has been written to the files that the call runs."""
    named = [each for command in alternatives(command_of(call)[0]) for each in _run_words(state, command)]
    if folder := call.kwargs.get("cwd"):
        named += [(folder, posixpath.join(_spelled(state, folder), name)) for _, name in named]
    keys = [key for path, name in named for key in _keys(call, path, name)]
    for key in keys:
        heap.read(state, state.files, key)
    return tuple(dict.fromkeys(filter(None, map(state.files.names.get, keys))))


def _run_words(state: State, command: Value) -> Iterator[tuple[Value, str]]:
    """The command's first word, and the first operand of each interpreter in it."""
    if isinstance(command, Seq):
        words = [(each, _spelled(state, each)) for each in command.items]
    else:
        words = [(command, each.strip("'\"")) for each in _spelled(state, command).split()]
    is_run = True
    for value, word in (each for each in words if not each[1].startswith("-")):
        if is_run:
            yield value, word
        is_run = program_name(word) in vocabulary("interpreters")


def _spelled(state: State, path: Value) -> str:
    return default_text(path, lambda part: f"${{{hash(_identity(state, part))}}}")


def _identity(state: State, part: Value) -> Hashable:
    """What two unknown parts of paths have in common if they are the same. A program has only so many."""
    if isinstance(part, Data):
        return part.origin.site, field_name(part)
    if not isinstance(part, Opaque):
        return part.site
    if lost_its_shape(part):
        return part.site, state.frame.function and state.frame.function.code
    links, root = list(part.chain()), part.root
    calls = (each for each in links if isinstance(each, External) and each.name.endswith("()"))
    made = [(each.site, each.stack) for each in calls if not is_a(each, "fixed_folders")]
    arguments = [text(argument) or argument.site for each in links for argument in each.values]
    return part.name, isinstance(root, Unknown) and root.site, *made, *arguments


def _keys(call: Opaque, path: Value, name: str) -> list[str]:
    """A constant name says nothing of the working folder, so it counts only in the files that write or use it."""
    if "${" in name:
        return [posixpath.normpath(name)]
    sources = dict.fromkeys(each.site.source.path for each in (call, path, *ingredients(path)))
    return [posixpath.normpath(posixpath.join(each, name)) for each in sources]
