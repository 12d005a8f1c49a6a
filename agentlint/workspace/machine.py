"""The files of a project together with the user's own config, for `--user`.

A search by name or suffix sees only the project. What lies outside is there only once the linker has asked for it by
its place, so an installed plugin's own `.claude` folder, examples and workflows are never taken for the user's.
"""

import os
import posixpath
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice, product
from pathlib import Path

from agentlint.errors import AgentlintError
from agentlint.knowledge import load
from agentlint.syntax.json import parse_json
from agentlint.syntax.redact import KeyPath, keeping
from agentlint.syntax.source import LimitError, ReadError, Source, Span
from agentlint.workspace.files import Workspace
from agentlint.workspace.mounts import HOME, OUTSIDE, SYSTEM, Mounts, is_outside
from agentlint.workspace.paths import Paths
from agentlint.workspace.storage import Disk
from agentlint.workspace.targets import Targets

SYSTEM_ROOT = "AGENTLINT_SYSTEM_ROOT"
"""Names a folder that stands in for `/` where administrators' files are looked for."""
_HOME_PREFIX = r"(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)[/\\]"


class Places:
    """Where things are on this machine."""

    def __init__(self, system: str = sys.platform) -> None:
        self.environment = environment = os.environ
        self._system = system
        try:
            self.home = Path.home().resolve()
        except RuntimeError:
            raise AgentlintError("--user cannot find your home folder; set HOME") from None
        self.system_root = Path(environment[SYSTEM_ROOT]).resolve() if environment.get(SYSTEM_ROOT) else None

    def find(self, spellings: Sequence[str]) -> Path:
        """The first spelling that applies, as `user_config.yaml` describes. The last always does."""
        for spelling in spellings:
            if match := re.match(r"(linux|darwin|win32):", spelling):
                if match[1] != self._system:
                    continue
                spelling = spelling[match.end() :]
            first, _, rest = spelling.partition("/")
            if first == "~":
                return self.home / rest
            if not first.startswith("$"):
                return self.system_root / rest if self.system_root else Path(spelling)
            if value := self.environment.get(first[1:]):
                return self.expanded(value) / rest
        raise AssertionError(spellings)

    def expanded(self, text: str) -> Path:
        match = re.match(_HOME_PREFIX, f"{text}/")
        return Path(os.path.abspath(self.home / text[match.end() :] if match else text))  # noqa: PTH100 - keeps links

    def client_folders(self) -> list[Path]:
        known = load("user_config")
        rows = chain.from_iterable(known["clients"].values())
        return [self.find(place).resolve() for place in (known["claude_code"]["user"], *(row["place"] for row in rows))]


def machine_targets(given: Sequence[Path]) -> Targets:
    """As `Targets.find`; but a repository that is the whole home folder is not the project."""
    targets = Targets.find(given)
    folder = targets.root / targets.paths[0]
    if Places().home.is_relative_to(targets.root.resolve()) and len(targets.paths) == 1 and folder.is_dir():
        return Targets(folder, ("",))
    return targets


class Machine(Workspace):
    def __init__(self, targets: Targets, exclude: Sequence[str] = ()) -> None:
        self.places, root = Places(), targets.root.resolve()
        self._client_folders = self.places.client_folders()
        self.has_project = not (
            self.places.home.is_relative_to(root) or any(map(root.is_relative_to, self._client_folders))
        )
        """False in the home folder and in a client's own: only what `mount` adds is read there."""
        self._mounts = Mounts(root, has_project=self.has_project)
        self._asked = targets.paths[0] if len(targets.paths) == 1 else ""
        self._outside = Paths(())
        self._private: set[str] = set()
        self._lists_all = False
        super().__init__(self._mounts, named=targets.paths if self.has_project else (), exclude=exclude)
        for name in OUTSIDE:
            if self.has_project and os.path.lexists(root / name):
                self.unlisted[f"./{name}"] = "with `--user`, its name stands for what is outside the project"
        self._lists_all = True
        for path in (posixpath.join(*each) for each in product(self.folders_around(), load("user_config")["local"])):
            if self.exists(path) and path not in self and not self.under(path) and not self.is_excluded(path):
                self._private.update(self._list(path))
        self._relist(self._real)

    def folders_around(self) -> list[str]:
        """The folder that was asked about and those above it, the innermost first. A client starts in one of them."""
        parts = self._asked.split("/") if self._asked else []
        return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]

    def name_of(self, place: Path) -> str:
        """The path that a place on disk has here."""
        bases = [(self.root, "")] * self.has_project + [(self.places.system_root, SYSTEM), (self.places.home, HOME)]
        for spelling in (place, Path(os.path.realpath(place.parent), place.name)):
            for base, name in bases:
                if base and spelling.is_relative_to(base):
                    return "/".join(filter(None, (name, *spelling.relative_to(base).parts)))
        return "/".join((SYSTEM, *filter(None, (part.strip("/\\") for part in place.parts))))

    def mount(self, place: Path, *, private: bool = True, keys: Sequence[KeyPath] = ()) -> str | None:
        """Make a file or folder readable, and give its path; None when there is none. Raises `ReadError`.

        `private` is for the user's own config, whose entries may be links to anywhere. Of a JSON file, only `keys` are
        kept.
        """
        if not os.path.exists(place):  # noqa: PTH110 - Path.exists raises on a name that is too long
            return None
        if not is_outside(path := self.name_of(place)):
            return path
        if any(each.is_relative_to(place.resolve()) for each in self._client_folders):
            raise LimitError(Span(path), "it holds a client's own folder, with its sign-in state")
        self._mounts.add(path, place, _redacted(path, place, keys) if keys else None)
        listed = self._list(path)
        for link in filter(Path.is_symlink, sorted(place.glob("*")) if private else ()):
            with suppress(ReadError):  # It keeps the notice or finding of a link that leaves its folder.
                if linked := self.mount(link, private=False):
                    self.unlisted.pop(linked, None)
        self._outside = Paths({*self._outside.all, *listed})
        self._private.update((path, *self.under(path)) if private else ())
        return path

    def reach(self, path: str) -> bool:
        known, files = len(self._real), self.files
        reached = super().reach(path)
        if is_outside(path) and len(self._real) > known:
            self._relist(files)
            self._outside = Paths(filter(is_outside, self._real))
        return reached

    def containing(self, text: str, folder: str = "") -> list[str]:
        return (self._outside if is_outside(folder) else self._paths).containing(text, folder)

    def under(self, folder: str) -> list[str]:
        return (self._outside if is_outside(folder) else self._paths).under(folder)

    def locate(self, written: str) -> str | None:
        if not re.fullmatch(rf"(?:{_HOME_PREFIX}|/|[A-Za-z]:[/\\])[^\0$*`]+", written):
            return None
        path = self.name_of(place := self.places.expanded(written))
        is_missing = any(map(place.is_relative_to, self._client_folders)) and not os.path.lexists(place)
        return path if is_missing or not is_outside(path) or self._mounts.holds(path) else None

    def is_outside(self, path: str) -> bool:
        return is_outside(path)

    def is_private(self, path: str) -> bool:
        return path in self._private

    def _list(self, path: str) -> list[str]:
        """List a file or a folder, whatever git and the project's config say of it, and give the files that are new."""
        known = len(self._real)
        if self.is_folder(path):
            self._walk(path)
        else:
            self._real[path] = path
        return list(islice(self._real, known, None))

    def _left_out(self, path: str, real: str, slash: str) -> bool:
        return not self._lists_all and super()._left_out(path, real, slash)


def _redacted(path: str, place: Path, keys: Sequence[KeyPath]) -> bytes:
    """An error quotes nothing of the file."""
    real = place.resolve()
    source = Source.decode(path, Disk(real.parent).read(real.name))
    try:
        return keeping(parse_json(source, comments=True), keys).encode("utf-8", "surrogatepass")
    except LimitError:
        raise
    except ReadError as error:
        raise LimitError(Span(path), f"it is not valid JSON, from line {error.at.line}") from None
