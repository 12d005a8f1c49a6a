"""The languages that are analysed, and the way into the analysis. Nothing heavy is loaded until some code matters."""

from agentlint.code.frontend import FrontEnd
from agentlint.code.memo import Memo
from agentlint.code.python import Python
from agentlint.code.slicing import Imports, Slice
from agentlint.code.stack import on_deep_stack
from agentlint.code.typescript import TypeScript
from agentlint.code.units import Units
from agentlint.loader import Loader
from agentlint.model.facts import Unresolved
from agentlint.syntax.source import Source, Span

FRONT_ENDS: tuple[type[FrontEnd], ...] = (Python, TypeScript)
CODE_SUFFIXES = tuple(suffix for front in FRONT_ENDS for suffix in front.suffixes)


class Code:
    """A repository's code in one language. Its files start to be parsed at once, while the config is read."""

    def __init__(self, loader: Loader, front: type[FrontEnd]) -> None:
        self.loader = loader
        self.front = front(loader.workspace)
        self.imports = Imports(self.front)
        self.units = Units(loader, self.front)
        self.memo = Memo(loader, self.front)
        self._slice = self._find_slice() if self.front.paths else Slice([], [], [], [])
        relevant = dict.fromkeys(self._slice.relevant)
        imported = dict.fromkeys(each.target for each in self._slice.edges if each.target not in relevant)
        self.units.prefetch(relevant, imported)

    def _find_slice(self) -> Slice:
        is_test = self.front.is_test
        named = tuple(each for each in self.loader.workspace.named if is_test(each) or is_test(f"{each}/"))
        return self.memo(lambda: self.imports.slice(self.loader, named), ["slice", *named], [])

    def analyse(self) -> None:
        """Add the facts about the agents, tools and servers that the code defines, and about their model output."""
        loader, front, (relevant, harnesses, edges, unreadable) = self.loader, self.front, self._slice
        model, workspace = loader.model, loader.workspace
        model.add(*unreadable, *edges)
        model.add(*(Unresolved(Span(each[:-1]), "the library's own source") for each in front.vendored))
        for path in harnesses:
            model.recognise(workspace.real_path(path), front.kind)

        def analyse() -> None:
            from agentlint.code.analysis import analyse

            on_deep_stack(lambda: analyse(loader, self.units, relevant))

        if relevant:
            classed = sorted((name, sorted(does)) for name, does in loader.config.tools.items())
            self.memo(analyse, [repr(classed), *relevant], self._config())

    def _config(self) -> list[Source]:
        """Agents in code take permissions and servers from the config, and tools from other languages' servers.

        They take nothing from the prose that follows frontmatter, so a change to it keeps the analysis.
        """
        workspace = self.loader.workspace
        sources = (each for path, each in sorted(workspace.sources.items()) if not path.endswith(self.front.suffixes))
        return [
            Source(each.path, each.text[: workspace.parsed[each].body.start]) if each in workspace.parsed else each
            for each in sources
        ]


def open_code(loader: Loader) -> dict[str, Code]:
    """By the language of the scripts that each reads."""
    return {front.scripts: Code(loader, front) for front in FRONT_ENDS}
