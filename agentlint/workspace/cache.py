"""Results kept between runs, in the user's cache folder. Whatever goes wrong with it, the work is only done again."""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from agentlint import knowledge

MAX_BYTES = 256 << 20
_BLOCK = 4096
_SPARE_ANSWERS = 5_000
"""How many answers are kept beside those of the last run, for other branches and other parts."""
_enabled = False


@contextmanager
def enabled() -> Iterator[None]:
    """Commands use the cache. A program that imports agentlint does not, unless it asks."""
    global _enabled
    before, _enabled = _enabled, True
    try:
        yield
    finally:
        _enabled = before


def digest(*parts: str | bytes) -> str:
    found = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogatepass")
        found.update(b"%d:" % len(data))
        found.update(data)
    return found.hexdigest()


class Cache:
    """Each entry is one file of JSON: a checksum, then the text that was stored.

    A file for each answer to a test would cost more than the test, so those of one repository share an entry.
    """

    def __init__(self, repository: Path) -> None:
        self._repository = repository
        self._is_on = _enabled
        self._has_grown = False
        self.answers: dict[str, bool] = {}
        """To this run's tests, by the digest of their inputs."""

    @cached_property
    def folder(self) -> Path | None:
        """None when the cache is off, or would lie inside the repository."""
        if not self._is_on:
            return None
        from platformdirs import user_cache_dir

        folder = Path(os.path.realpath(user_cache_dir("agentlint", appauthor=False)))
        return None if folder.is_relative_to(os.path.realpath(self._repository)) else folder

    def __contains__(self, key: str) -> bool:
        return bool(self.folder) and os.access(self._path(key), os.R_OK)

    def get(self, key: str) -> str | None:
        if not self.folder:
            return None
        try:
            path = self._path(key)
            entry = path.read_text("ascii") if path.is_file() else ""
        except (OSError, ValueError):
            return None
        content = entry.partition(",")[2][:-1]
        if entry != _entry(path, content):
            return None
        with suppress(OSError):
            os.utime(path)
        return content

    def put(self, key: str, content: str) -> None:
        """`content` is JSON in ASCII. Another run sees all of the entry or none of it."""
        if not self.folder:
            return
        path = self._path(key)
        draft = path.with_suffix(f".{os.urandom(6).hex()}")
        with suppress(OSError):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            draft.write_text(_entry(path, content), "ascii")
            draft.replace(path)
            self._has_grown = True

    def holds(self, test: Callable[[], object], *inputs: str | bytes) -> bool:
        """The answer to a test that depends on nothing but `inputs`. It is only run if no earlier run has done so."""
        if not self.folder:
            return bool(test())
        key = digest(*inputs)[:32]
        if key not in self.answers:
            self.answers[key] = self.earlier_answers[key] if key in self.earlier_answers else bool(test())
        return self.answers[key]

    def open(self) -> None:
        knowledge.as_json.update(self._earlier_knowledge)

    def close(self) -> None:
        if self.folder and not knowledge.as_json.keys() <= self._earlier_knowledge.keys():
            self.put("knowledge", json.dumps(knowledge.as_json, sort_keys=True))
        if self.answers and not self.answers.keys() <= self.earlier_answers.keys():
            latest = islice((self.answers | self.earlier_answers).items(), len(self.answers) + _SPARE_ANSWERS)
            self.put(self._answers_key, json.dumps(dict(latest), separators=(",", ":")))
        self._prune()

    @cached_property
    def earlier_answers(self) -> dict[str, bool]:
        return dict(json.loads(self.get(self._answers_key) or "{}"))

    @cached_property
    def _earlier_knowledge(self) -> dict[str, str]:
        return dict(json.loads(self.get("knowledge") or "{}"))

    @property
    def _answers_key(self) -> str:
        return f"answers {self._repository}"

    def _prune(self) -> None:
        """Delete the entries that were used longest ago, until the rest fit."""
        if not (self.folder and self._has_grown):
            return
        with suppress(OSError), os.scandir(self.folder) as listing:
            entries = sorted(((each.stat().st_mtime, each.stat().st_size, each.path) for each in listing), reverse=True)
            total = 0
            for _, size, path in entries:
                if (total := total + max(size, _BLOCK)) > MAX_BYTES:
                    Path(path).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return Path(self.folder or "", f"{digest(_build(), key)}.json")


def _entry(path: Path, content: str) -> str:
    return f'["{digest(path.name, content)}",{content}]'


@cache
def _build() -> str:
    """What tells this agentlint from another: its Python, its version, and the size and date of each of its files."""
    found = [sys.version, (package := Path(__file__).parents[1]).joinpath("__init__.py").read_text("utf-8")]
    for folder, folders, names in os.walk(package):
        folders[:] = sorted(each for each in folders if each != "__pycache__")
        found += [f"{name} {(s := os.stat(f'{folder}/{name}')).st_size} {s.st_mtime_ns}" for name in sorted(names)]  # noqa: PTH116
    return digest(*found)
