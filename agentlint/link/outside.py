"""Opens config that lies outside the project, for `--user`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from agentlint.knowledge import load
from agentlint.loader import Loader
from agentlint.model.facts import NOT_ANALYSED, Reason, Unresolved
from agentlint.model.files import Instructions, Reached
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.redact import KeyPath
from agentlint.syntax.source import ReadError, Span
from agentlint.workspace.machine import Machine


class Outside:
    def __init__(self, loader: Loader, machine: Machine) -> None:
        self.loader = loader
        self.machine = machine

    def mount(self, place: Path, *, private: bool = True, keys: Sequence[KeyPath] = ()) -> str | None:
        """As `Machine.mount`. What is there and cannot be read gets a notice."""
        try:
            path = self.machine.mount(place, private=private, keys=keys)
        except ReadError as error:
            self.loader.model.add(Unresolved(Span(self.machine.name_of(place)), f"it was not read: {error.reason}"))
            return None
        if path is not None:
            self.loader.model.add(Reached("", path))
        return path

    def parse(self, place: Path, kind: str, effect: Reason = NOT_ANALYSED, *, private: bool = True) -> Node | None:
        """A JSON file, if there is one."""
        path = self.mount(place, private=private)
        return self.loader.parse(path, kind, parse_json, effect) if path else None

    def mount_extras(self, folder: Path, instructions: Iterable[str]) -> None:
        """A client's instruction files, and the scripts that its hooks may run."""
        for place in matching(folder, load("user_config")["scripts"]):
            self.mount(place)
        for path in filter(None, map(self.mount, matching(folder, instructions))):
            self.loader.model.add(Instructions(Span(path), path))


def matching(folder: Path, globs: Iterable[str]) -> list[Path]:
    return [place for glob in globs for place in sorted(folder.glob(glob))]
