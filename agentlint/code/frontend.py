"""What the analysis needs from a language: its files, its imports and its IR."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import ClassVar

from agentlint.code import ir
from agentlint.knowledge.code import language
from agentlint.syntax.source import Source
from agentlint.workspace.files import Workspace

Place = Callable[[int, int], ir.Site]
"""Turns offsets in a piece of code into a site in the file that holds it."""
UNPARSED = "this code, which agentlint's parser does not accept"
"""The phrase for a statement that is left out of a file's IR."""


def blanked(code: str, start: int, end: int, stand_in: str = "") -> str:
    """The code with spaces for a stretch of it. Its lines and offsets stay as they are."""
    return code[:start] + stand_in + re.sub(r"[^\r\n]", " ", code[start + len(stand_in) : end]) + code[end:]


class FrontEnd(ABC):
    """Only `lower` may load a parser: a repository with no agent code is searched as text and never parsed."""

    language: ClassVar[str]
    """The prefix of its files in `knowledge/data`."""
    kind: ClassVar[str]
    """What reports call one of its files."""
    suffixes: ClassVar[tuple[str, ...]]
    scripts: ClassVar[str]
    """The language that `commands.yaml` gives its scripts."""
    vendored: tuple[str, ...] = ()
    """The folders, with their last slash, that hold an agent library's own source."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.paths = workspace.ending(*self.suffixes)

    @staticmethod
    @abstractmethod
    def lower(source: Source) -> ir.Unit:
        """A file's IR, which depends on nothing but its name and text. Raises `ReadError`."""

    @staticmethod
    @abstractmethod
    def lower_inline(code: str, place: Place) -> ir.Unit:
        """The IR of a program that is written inside another file. Raises `ReadError`."""

    @abstractmethod
    def imports(self, data: bytes) -> Iterable[str]:
        """The modules that a file may import, found by a text search."""

    @abstractmethod
    def resolve(self, module: str, importer: str) -> str | None:
        """The repository's file that `importer` means by `module`, or the folder of a package that has none."""

    @abstractmethod
    def is_local(self, module: str, importer: str) -> bool:
        """Whether a module that does not resolve should have been in the repository, and so is no library."""

    @abstractmethod
    def is_test(self, path: str) -> bool:
        """Whether a test runner would collect the file. It is then analysed only if other code imports or runs it."""

    @abstractmethod
    def settings(self) -> Iterable[str]:
        """The files besides code on which its answers so far depend, such as manifests. It reads each only once."""

    def read(self, path: str) -> Source:
        """The file, decoded as the language decodes it. Raises `ReadError`."""
        return self.workspace.read(path)

    def library_name(self, module: str) -> str:
        """The dotted name by which the knowledge files and framework models know a library's module."""
        return module

    def namesakes(self, module: str, importer: str) -> Iterable[str]:
        """What else `importer` may mean by `module`, as the program's start decides. The nearest comes first."""
        return ()

    def submodule(self, package: str, name: str) -> str | None:
        """The module that is a member of a package without being one of its variables."""
        return None

    def is_generated(self, data: bytes) -> bool:
        """Whether a bundler or a minifier wrote the file, which is then not analysed."""
        return False

    def source_of(self, path: str) -> str | None:
        """The file from which a build makes this one."""
        return None

    def is_package(self, path: str) -> bool:
        """Whether the file stands for its folder, so that an import which it does not use is one that it exports."""
        return False

    def is_global(self, name: str) -> bool:
        """Whether the language defines the name everywhere."""
        return name in language(self.language).globals
