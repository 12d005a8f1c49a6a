"""From the paths on a command line to the repository around them."""

import os
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from agentlint.errors import AgentlintError
from agentlint.workspace.files import Workspace
from agentlint.workspace.git import git_root
from agentlint.workspace.ignore import Excludes
from agentlint.workspace.storage import Storage

_ROOT_MARKERS = (".claude-plugin", "agent.yaml", "agent.yml", "__init__.py")
_INNER_FOLDERS = frozenset({".claude", ".claude-plugin", ".github", "agents", "subagents", "skills", "commands"})


class Targets(NamedTuple):
    root: Path
    """The git root; outside git the working directory, or for paths elsewhere the folder that holds them."""
    paths: tuple[str, ...]
    """What the user asked about, relative to the root."""

    @classmethod
    def find(cls, given: Sequence[Path]) -> "Targets":
        for path in given:
            if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
                raise AgentlintError(f"{path} does not exist")
        paths = [_absolute(path) for path in given or [Path()]]
        common = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
        root = git_root(common) or (Path.cwd() if common.is_relative_to(Path.cwd()) else enclosing(common))
        return cls(root, tuple("/".join(path.relative_to(root).parts) for path in paths))

    def covers(self, path: str) -> bool:
        return any(not target or path == target or path.startswith(f"{target}/") for target in self.paths)

    def open(self, exclude: Sequence[str] = (), storage: Storage | None = None) -> Workspace:
        """The whole graph around the paths. Outside git, unrelated neighbours of a folder are not part of it."""
        excludes = Excludes(exclude)
        apart = [next((each for each in _folders(path) if f"{each}/" in excludes), "") for path in self.paths]
        if all(apart):  # What the config leaves out is no part of the rest, so the rest is not read for it.
            return Workspace(storage or self.root, areas=sorted(set(apart)), named=self.paths, exclude=exclude)
        tops = {path.partition("/")[0] for path in self.paths}
        whole = any((self.root / marker).exists() for marker in (".git", *_ROOT_MARKERS)) or any(
            not top or top in _INNER_FOLDERS or not (self.root / top).is_dir() for top in tops
        )
        return Workspace(storage or self.root, areas=[""] if whole else sorted(tops), named=self.paths, exclude=exclude)


def _folders(path: str) -> Iterator[str]:
    """The folders that hold a path, outermost first."""
    return accumulate(path.split("/")[:-1], lambda folder, name: f"{folder}/{name}")


def _absolute(path: Path) -> Path:
    """With links resolved, unless the path is a file's link that leads away: that is reported, not followed."""
    real, in_place = path.resolve(), path.parent.resolve() / path.name
    return real if real.is_dir() or real.is_relative_to(git_root(in_place.parent) or Path.cwd()) else in_place


def enclosing(folder: Path) -> Path:
    """The project or plugin that a folder such as `.claude/agents` is part of; otherwise the folder itself."""
    inner = [each for each in (folder, *folder.parents[:2]) if each.name in _INNER_FOLDERS]
    return inner[-1].parent if inner else folder
