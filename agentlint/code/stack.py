"""A stack deep enough for parsers and for long chains of calls."""

import gc
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_STACK_BYTES = 256 << 20
_RECURSION_LIMIT = 50_000
_FRAME_WORDS = 1 << 18


def on_deep_stack(action: Callable[[], T]) -> T:
    """The collector is paused: nearly all that is made stays alive, and rescanning it makes the time superlinear."""
    from concurrent.futures import Future

    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(action())
        except BaseException as error:
            outcome.set_exception(error)

    # CPython maps and unmaps a block of frames whenever calls cross the end of one. A huge frame gets a block twice
    # its size, in which all later frames fit.
    run.__code__ = run.__code__.replace(co_stacksize=_FRAME_WORDS)
    limit, stack, collecting = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES), gc.isenabled()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    gc.disable()
    try:
        threading.Thread(target=run, daemon=True).start()
        return outcome.result()
    finally:
        threading.stack_size(stack)
        sys.setrecursionlimit(limit)
        if collecting:
            gc.freeze()  # With the next line, this makes what is new count as old, so it is not all scanned at once.
            gc.unfreeze()
            gc.enable()
