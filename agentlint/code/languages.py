"""The languages that are analysed, and the way into the analysis. Nothing heavy is loaded until some code matters."""

from functools import cached_property

from agentlint.code.frontend import FrontEnd
from agentlint.code.python import Python
from agentlint.code.slicing import Imports
from agentlint.code.stack import on_deep_stack
from agentlint.code.typescript import TypeScript
from agentlint.code.units import Units
from agentlint.loader import Loader
from agentlint.model.facts import Unresolved
from agentlint.syntax.source import Span

FRONT_ENDS: tuple[type[FrontEnd], ...] = (Python, TypeScript)
CODE_SUFFIXES = tuple(suffix for front in FRONT_ENDS for suffix in front.suffixes)


class Code:
    """A repository's code in one language."""

    def __init__(self, loader: Loader, front: type[FrontEnd]) -> None:
        self.loader = loader
        self.front = front(loader.workspace)
        self.imports = Imports(self.front)

    @cached_property
    def units(self) -> Units:
        return Units(self.loader, self.front)

    def analyse(self) -> None:
        """Add the facts about the agents, tools and servers that the code defines, and about their model output."""
        model, front = self.loader.model, self.front
        if not front.paths:
            return
        found = self.imports.slice()
        model.add(*self.imports.unreadable, *self.imports.edges(found.relevant))
        model.add(*(Unresolved(Span(each[:-1]), "the library's own source") for each in front.vendored))
        for path in found.harnesses:
            model.recognise(self.loader.workspace.real_path(path), front.kind)
        if found.relevant:
            from agentlint.code.analysis import analyse

            on_deep_stack(lambda: analyse(self.loader, self.units, found.relevant))


def open_code(loader: Loader) -> dict[str, Code]:
    """By the language of the scripts that each reads."""
    return {front.scripts: Code(loader, front) for front in FRONT_ENDS}
