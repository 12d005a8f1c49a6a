"""Calls on objects that cannot be resolved. A tool's argument is followed into the program's methods of that name."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property

from agentlint.code.engine.choices import one_of
from agentlint.code.engine.conditions import GUESSED
from agentlint.code.engine.interpreter import Interpreter
from agentlint.code.engine.state import Arguments
from agentlint.code.engine.values import Class, Function, Instance, Opaque, Unknown, Value
from agentlint.code.engine.views import is_a
from agentlint.knowledge import load
from agentlint.platforms.mcp.catalog import nearest
from agentlint.syntax.source import ReadError

_MOST_NAMESAKES = 4


class Namesakes:
    def __init__(self, state: Interpreter, instance: Callable[[Class], Instance]) -> None:
        self.state, self._instance = state, instance
        self._under_way: set[Hashable] = set()
        """The calls that are being followed. A property or a field of that name can lead back to the same one."""

    def call(self, callee: Opaque, arguments: Arguments) -> Value | None:
        """None when the program has no such method, or too many."""
        state, name = self.state, callee.name.rpartition(".")[2]
        is_unresolved = (isinstance(callee, Unknown) or is_a(callee, "held_for_the_program")) and not callee.inputs
        if not (is_unresolved and any(each.tainted for each in arguments.values)) or name not in self._files:
            return None
        is_listed = any("with" not in each for each in state.language.entries(f"?.{name}"))
        if is_listed or state.language.is_harmless(f"?.{name}") or state.language.sinks(callee.name):
            return None
        paths = nearest(self._files[name], callee.at.path, str)
        modules = [state.modules.load(each) for each in paths] if len(paths) <= _MOST_NAMESAKES else []
        running = state.frame.function and state.frame.function.owner
        owners = [
            cls
            for cls in state.observed.classes
            if cls.closure.module in modules and cls is not running and isinstance(cls.attributes.get(name), Function)
        ]
        if not 0 < len(owners) <= _MOST_NAMESAKES or (key := (state.summary, arguments.site)) in self._under_way:
            return None
        receivers, was_known = one_of(callee.site, map(self._instance, owners)), state.known & {GUESSED}
        state.known |= {GUESSED}
        self._under_way.add(key)
        result = state.call_method(receivers, name, arguments)
        self._under_way.remove(key)
        state.known = state.known - {GUESSED} | was_known
        return result

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        """The files that define a method of each name. It is a text search."""
        front, found = self.state.front, defaultdict(list)
        pattern = load(f"{front.language}_libraries").get("method_definitions")
        for path in (each for each in front.paths if pattern and not front.is_test(each)):
            try:
                names = re.findall(pattern.encode(), front.workspace.read_bytes(path))
            except ReadError:
                continue  # The search for imports has reported it.
            for name in dict.fromkeys(names):
                found[name.decode()].append(path)
        return dict(found)
