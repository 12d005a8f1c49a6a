"""All that is known about one repository."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")


class Model:
    """Agents, edges and facts, filed by their type in the order they were found."""

    def __init__(self) -> None:
        self._items: defaultdict[type, list[Any]] = defaultdict(list)
        self.files: dict[str, str] = {}
        """Each recognised file, with what it is as a singular noun: "agent", "plugin manifest"."""

    def add(self, *items: object) -> None:
        for item in items:
            self._items[type(item)].append(item)

    def extend(self, other: "Model") -> None:
        for kind, items in other._items.items():
            self._items[kind] += items

    @contextmanager
    def additions(self) -> Iterator[tuple[list[object], list[tuple[str, str]]]]:
        """Two lists that, once the block ends, hold the items added and the files recognised in it."""
        sizes, known = {kind: len(items) for kind, items in self._items.items()}, len(self.files)
        items: list[object] = []
        files: list[tuple[str, str]] = []
        yield items, files
        items += (each for kind, found in self._items.items() for each in found[sizes.get(kind, 0) :])
        files += list(self.files.items())[known:]

    def all(self, kind: type[T]) -> list[T]:
        return self._items[kind]

    def recognise(self, path: str, kind: str) -> None:
        self.files.setdefault(path, kind)
