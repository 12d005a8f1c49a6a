"""A process pool for work that is started early. It only saves time: without a result, the caller does the work."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from agentlint.workspace.files import Workspace
from agentlint.workspace.storage import Disk

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

_MOST_WORKERS = 4
_inherited: list[Workspace] = []


class Workers:
    """A job is a function of the workspace and of arguments that can be sent to another process."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._pool: ProcessPoolExecutor | None = None
        self._jobs: dict[Hashable, Future[Any]] = {}
        # Only Linux makes a fork both cheap and safe, and only files on disk can be read by two processes at once.
        usable = sys.platform == "linux" and type(workspace.storage) is Disk
        self.count = min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if usable else 1

    @property
    def are_running(self) -> bool:
        return self._pool is not None

    def start(self, key: Hashable, job: Callable[..., object], *arguments: object) -> None:
        if self.count < 2 or key in self._jobs:
            return
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
        from multiprocessing import get_context

        # Python warns of a fork beside the progress line's thread, whose one lock a worker never takes.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            try:
                self._pool = self._pool or ProcessPoolExecutor(
                    self.count, get_context("fork"), _begin, (self._workspace,)
                )
                self._jobs[key] = self._pool.submit(_run, job, *arguments)
            except (OSError, BrokenExecutor):
                self.count = 1

    def result(self, key: Hashable) -> Any:
        """Wait for a job. None if it was not started, or failed."""
        with suppress(Exception):
            return self._jobs.pop(key).result()
        return None

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _begin(workspace: Workspace) -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    _inherited.append(workspace)


def _run(job: Callable[..., object], *arguments: object) -> object:
    return job(_inherited[-1], *arguments)
