"""All that is known about one repository."""

from collections import defaultdict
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

    def all(self, kind: type[T]) -> list[T]:
        return self._items[kind]

    def recognise(self, path: str, kind: str) -> None:
        self.files.setdefault(path, kind)
