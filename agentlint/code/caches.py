"""Functions that remember their last results. One such result can keep all the values of an analysis alive."""

import gc
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., object])
_caches: list[Any] = []


def remembers(size: int) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        _caches.append(lru_cache(size)(function))
        return cast(F, _caches[-1])

    return decorate


def free_earlier_analyses() -> None:
    """Only before another one: it takes time, and the end of the process does the same at no cost."""
    used = [each for each in _caches if each.cache_info().currsize]
    for each in used:
        each.cache_clear()
    if used:
        gc.collect()
