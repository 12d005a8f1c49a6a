"""Look-ups in a sorted list of paths."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate

END = "\0"
"""For `Paths.containing`, what follows every path."""
_SEARCHES_KEPT = 200


class Paths:
    def __init__(self, paths: Iterable[str]) -> None:
        self.all = sorted(paths)
        self.containing = lru_cache(_SEARCHES_KEPT)(self._search)

    def called(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def under(self, folder: str) -> list[str]:
        return self.all[slice(*self._range(folder))] if folder else self.all

    def _search(self, text: str, folder: str) -> list[str]:
        """All paths are searched as one text, which is quicker than searching each."""
        found: list[str] = []
        (joined, starts), (index, end) = self._joined, self._range(folder)
        while index < end and (offset := joined.find(text, starts[index], starts[end])) >= 0:
            index = bisect_right(starts, offset)
            if offset + len(text) <= starts[index]:
                found.append(self.all[index - 1])
        return found

    def _range(self, folder: str) -> tuple[int, int]:
        if not folder:
            return 0, len(self.all)
        return bisect_left(self.all, folder + "/"), bisect_left(self.all, folder + "0")

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        return END.join([*self.all, ""]), [0, *accumulate(len(path) + 1 for path in self.all)]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self.all:
            index[path.rpartition("/")[2]].append(path)
        return index
