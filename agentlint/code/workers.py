"""Jobs done ahead of need in forked processes. An answer only saves time: without one, the parser does the work."""

import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, TypeVar, cast

from agentlint.workspace.files import Workspace

T = TypeVar("T")

_FEWEST_FILES = 2000
"""In a smaller repository, a worker measures no faster."""


def would_help(workspace: Workspace) -> bool:
    """Only Linux makes a fork both cheap and safe."""
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1 and len(workspace.files) >= _FEWEST_FILES


class Workers:
    """A job is known by its function, and sees its argument as it was at the start."""

    def __init__(self) -> None:
        self._running: dict[object, tuple[int, BinaryIO]] = {}

    def start(self, job: Callable[[T], object], argument: T) -> None:
        import pickle

        # Python warns of a fork beside the progress line's thread, whose one lock a worker never takes.
        with suppress(OSError), warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            reading, writing = os.pipe()
            with os.fdopen(writing, "wb") as outgoing:
                incoming = os.fdopen(reading, "rb")
                if pid := os.fork():
                    self._running[job] = pid, incoming
                    return
                try:
                    incoming.close()
                    outgoing.write(pickle.dumps(job(argument)))
                    outgoing.close()
                finally:
                    os._exit(0)

    def answer(self, job: Callable[..., T]) -> T | None:
        """Wait for it. None if the job was not started, or failed."""
        if job in self._running:
            import pickle

            with suppress(EOFError, pickle.UnpicklingError):
                return cast(T, pickle.load(self._running[job][1]))
        return None

    def stop(self) -> None:
        while self._running:
            pid, incoming = self._running.popitem()[1]
            incoming.close()
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
