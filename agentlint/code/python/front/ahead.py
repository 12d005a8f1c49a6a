"""What a worker does for the Python analysis. Loading libcst is most of it."""

from contextlib import suppress
from typing import TYPE_CHECKING

from agentlint.code.python.front.files import Files, Survey
from agentlint.code.python.room import with_room
from agentlint.loader import Loader
from agentlint.syntax.source import ReadError

if TYPE_CHECKING:
    from agentlint.code.python.ir import Unit

_MAX_CHARACTERS = 300_000
"""With more code than this, the analysis would be kept waiting."""


def start(context: Loader) -> None:
    if context.workspace.ending(".py"):
        context.workers.start(prepare, context)


def prepare(context: Loader) -> "tuple[Survey, dict[str, Unit]]":
    """The survey, and the relevant scripts and their imports, lowered. What is left out is lowered on demand."""
    files = Files(context.workspace)
    survey = files.survey()
    return survey, with_room(lambda: _lowered(files, survey.relevant)) if survey.relevant else {}


def _lowered(files: Files, paths: list[str]) -> "dict[str, Unit]":
    from agentlint.code.python.front.lower import lower_script
    from agentlint.code.python.ir import Unit

    units, room = {}, _MAX_CHARACTERS
    for path in files.with_imports(paths):
        with suppress(ReadError):
            source, unit = files.workspace.read(path), Unit()
            if (room := room - len(source.text)) < 0:
                break
            lower_script(source, unit)
            units[path] = unit
    return units
