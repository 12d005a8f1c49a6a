"""The table of built-in operations."""

from collections.abc import Callable
from typing import NamedTuple

from agentlint.code import ir
from agentlint.code.engine.state import Arguments, State
from agentlint.code.engine.values import Unknown, Value


class Use(NamedTuple):
    """One use of an operation."""

    state: State
    arguments: Arguments
    site: ir.Site
    first: Value
    """The receiver or the first argument; an unknown value when there is none."""
    detail: str

    @property
    def rest(self) -> Arguments:
        return Arguments(self.site, self.arguments.args[1:], *self.arguments[2:])

    @property
    def unknown(self) -> Value:
        return Unknown(self.site, "?")


Operation = Callable[[Use], Value | None]
"""Gives None to leave the call opaque."""

OPERATIONS: dict[str, Operation] = {}


def operation(function: Operation) -> Operation:
    """Register a function under its name, less a trailing underscore."""
    OPERATIONS[function.__name__.rstrip("_")] = function
    return function
