"""Which paths are left out of a check. Folders are asked about with a final slash."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from agentlint.errors import AgentlintError
from agentlint.workspace.git import git

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_GIT_SECONDS = 1.5
_MAX_WILDCARDS = 5
"""More than this can make one match take minutes."""


@cache
def _compile(patterns: tuple[str, ...]) -> "GitIgnoreSpec | None":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error):
        return None


class _Patterns:
    """Gitignore patterns. A path is matched only against those whose longest plain text it contains."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._by_text = [
            (max(re.split(r"\[.*\]|\\.|[*?/!\s]", line), key=len), line)
            for line in lines
            if line.strip() and not line.startswith("#") and len(re.findall(r"\*+", line)) <= _MAX_WILDCARDS
        ]

    def verdict(self, path: str) -> bool | None:
        """True when the path is left out, False when it is let back in, None when no pattern speaks of it."""
        relevant = tuple([line for text, line in self._by_text if text in path])
        spec = _compile(relevant) if relevant else None
        return spec.check_file(path).include if spec else None


class Excludes:
    """The user's patterns, in gitignore syntax, from the repository's root."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._written = [pattern.removeprefix(".") if pattern.startswith("./") else pattern for pattern in patterns]
        for pattern in self._written:
            if _compile((pattern,)) is None or len(re.findall(r"\*+", pattern)) > _MAX_WILDCARDS:
                raise AgentlintError(f"cannot exclude {pattern!r}: give a gitignore pattern with few wildcards")
        self._patterns = _Patterns(self._written)

    def __contains__(self, path: str) -> bool:
        return bool(self._written and self._patterns.verdict(path))

    def sparing(self, paths: Sequence[str]) -> "Excludes":
        """The patterns that match none of `paths`."""
        return Excludes([each for each in self._written if not any(path in Excludes([each]) for path in paths)])


class Ignored:
    """What git ignores, which is never a tracked file. Without git or a `root`, what the `.gitignore` files say."""

    def __init__(self, root: Path | None, *, needs_files: bool = True) -> None:
        listing = tracked = None
        if root and (root / ".git").exists():
            # git waits for ever on a `.gitignore` that is a named pipe.
            query = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
            listing = git(root, *query, timeout=_GIT_SECONDS)
            tracked = git(root, "ls-files", "-z", "--cached") if listing is None else None
        self.needs_files = needs_files and listing is None
        self._paths = set(os.fsdecode(listing or b"").split("\0"))
        self._tracked = sorted(os.fsdecode(tracked or b"").split("\0"))
        self._files: dict[str, _Patterns] = {}

    def add_file(self, prefix: str, text: str) -> None:
        self._files[prefix] = _Patterns(text.splitlines())

    def __contains__(self, path: str) -> bool:
        end = len(path) - 1
        while self._files and end >= 0:
            end = path.rfind("/", 0, end)
            patterns = self._files.get(path[: end + 1])
            if patterns and (verdict := patterns.verdict(path[end + 1 :])) is not None:
                return verdict and not self._is_tracked(path)
        return path in self._paths

    def _is_tracked(self, path: str) -> bool:
        index = bisect_left(self._tracked, path)
        return any(each.startswith(path) for each in self._tracked[index : index + 1])
