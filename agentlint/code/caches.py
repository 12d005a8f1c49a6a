"""Functions that remember their last results. One such result can keep all the values of an analysis alive."""

import gc
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., object])
_MANY_RESULTS = 5_000
_caches: list[Any] = []


def remembers(size: int) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        _caches.append(lru_cache(size)(function))
        return cast(F, _caches[-1])

    return decorate


def free_earlier_analyses() -> None:
    """A collection scans the whole process, so it is only made before another analysis, and after a large one."""
    is_large = sum(each.cache_info().currsize for each in _caches) > _MANY_RESULTS
    for each in _caches:
        each.cache_clear()
    if is_large:
        gc.collect()
