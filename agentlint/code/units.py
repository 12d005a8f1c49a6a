"""Each file's IR, lowered once."""

from agentlint.code import ir
from agentlint.code.frontend import FrontEnd
from agentlint.loader import Loader
from agentlint.model.facts import Reason
from agentlint.syntax.source import ReadError, Source


class Units:
    def __init__(self, loader: Loader, front: FrontEnd) -> None:
        self.loader, self.front = loader, front
        self._units: dict[str, tuple[Source, ir.Unit]] = {}

    def get(self, path: str) -> tuple[Source, ir.Unit]:
        """A file's text and IR. Both are empty for a folder, and for a file that is reported as unreadable."""
        if path not in self._units:
            self._units[path] = Source(path, ""), ir.Unit()
            self.loader.current_file = path
            try:
                if path in self.front.workspace:
                    source = self.front.read(path)
                    self._units[path] = source, self.lowered(source)
            except ReadError as error:
                self.loader.unreadable(error, self.front.kind, Reason("code.broken-file"))
        return self._units[path]

    def lowered(self, source: Source) -> ir.Unit:
        """Raises `ReadError`."""
        return self.front.lower(source)
