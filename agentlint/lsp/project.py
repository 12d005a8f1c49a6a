"""Keeping one folder's diagnostics up to date while the editor's events come in."""

import asyncio
import gc
import logging
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from lsprotocol import types

from agentlint.check.policy import Flags, Policy
from agentlint.config.files import read_file
from agentlint.errors import AgentlintError
from agentlint.knowledge.masking import Masker
from agentlint.lsp.focus import Focus
from agentlint.lsp.snapshot import SOURCE, Buffer, Editor, Snapshot
from agentlint.reports.inert import clipped, visible
from agentlint.workspace.storage import Disk, EntryType, Overlay
from agentlint.workspace.targets import Targets

T = TypeVar("T")

_PAUSE_SECONDS = 0.4
"""How long typing must rest before a large repository is checked whole."""
_MANY_FILES = 100
"""With fewer files, every edit is simply checked whole."""
_WORKER = ThreadPoolExecutor(1)
"""One for all folders: an analysis is not written to run beside another."""
_log = logging.getLogger(__name__)


class Report(NamedTuple):
    """The diagnostics of one file, with the version of the buffer that they are for."""

    version: int | None
    diagnostics: list[types.Diagnostic]


class Project:
    """A folder, checked as `agentlint check` would check it there.

    A check of the whole lists and reads the disk afresh, so nothing stays stale past it. In a large repository an edit
    is first answered from a `Focus`, and the whole follows when typing pauses.
    """

    def __init__(self, targets: Targets, editor: Editor, publish: Callable[[], None]) -> None:
        self.targets = targets
        self.reports: dict[Path, Report] = {}
        self._editor = editor
        self._publish = publish
        self._buffers: dict[str, Buffer] = {}
        self._snapshot: Snapshot | None = None
        self._focus: Focus | None = None
        self._changed, self._settled = asyncio.Event(), asyncio.Event()
        self._interrupt = threading.Event()
        self._task = asyncio.create_task(self._follow())

    def update(self, buffers: Mapping[Path, Buffer]) -> None:
        """Something has changed, in a buffer or on disk."""
        root = self.targets.root
        inside = {
            path.relative_to(root).as_posix(): each for path, each in buffers.items() if path.is_relative_to(root)
        }
        edited, self._buffers = inside != self._buffers, inside
        if self._focus and not self._focus.covers(inside):
            self._focus = None
        if self._focus and edited:
            self._interrupt.set()
        self._settled.clear()
        self._changed.set()

    def close(self) -> None:
        self._task.cancel()
        self._interrupt.set()
        self._snapshot = None
        self._settled.set()

    async def ask(self, question: Callable[[Snapshot], T]) -> T | None:
        """The answer from a check of the whole that has seen every edit so far. None when it could not be checked."""
        await self._settled.wait()
        try:
            return await _work(question, self._snapshot) if self._snapshot else None
        except _Interrupted:
            return None

    async def _follow(self) -> None:
        while await self._changed.wait():
            try:
                await self._answer_edits()
                await self._check_whole()
            except _Interrupted:
                pass
            except Exception as error:
                self._fail(error)
            if not self._changed.is_set():
                self._settled.set()
                await _work(gc.collect)  # Old graphs hold cycles, and the program seldom collects by itself.

    async def _answer_edits(self) -> None:
        """Until typing pauses."""
        while (focus := self._focus) and self._changed.is_set():
            buffers = self._take_buffers()
            with suppress(_Interrupted):
                found = await _work(_check_focus, focus, buffers, self._editor)
                if not self._changed.is_set():
                    self._show(self.reports, found, buffers)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _PAUSE_SECONDS)

    async def _check_whole(self) -> None:
        buffers = self._take_buffers()
        snapshot = await _work(self._whole, buffers)
        found = await _work(snapshot.diagnostics)
        if not self._changed.is_set():
            self._snapshot = snapshot
            self._show({}, found, buffers)
        is_large = len(snapshot.workspace.files) > _MANY_FILES
        focus = await _work(Focus.find, snapshot, self._editor) if is_large and buffers else None
        self._focus = focus if focus and focus.covers(self._buffers) else None

    def _take_buffers(self) -> dict[str, Buffer]:
        self._changed.clear()
        self._interrupt.clear()
        return self._buffers

    def _whole(self, buffers: Mapping[str, Buffer]) -> Snapshot:
        contents = {path: buffer.data for path, buffer in buffers.items()}
        storage = _Interruptible(Disk(self.targets.root), contents, self._interrupt)
        policy = Policy.load(self.targets, Flags(), partial(read_file, storage))
        return Snapshot(
            policy, self.targets.open(policy.config.exclude, storage), buffers, self._editor, storage.give_way
        )

    def _show(
        self, others: dict[Path, Report], found: dict[str, list[types.Diagnostic]], buffers: Mapping[str, Buffer]
    ) -> None:
        self.reports = others | {
            self.targets.root / path: Report(buffers[path].version if path in buffers else None, diagnostics)
            for path, diagnostics in found.items()
        }
        self._publish()

    def _fail(self, error: Exception) -> None:
        """Silence would look like a pass, so every open file says what went wrong."""
        cause = str(error) if isinstance(error, AgentlintError) else f"internal failure: {error!r}"
        message = f"Nothing was checked: {visible(clipped(Masker()(cause)))}"
        _log.warning(message)
        self._snapshot = self._focus = None
        if not self._changed.is_set():
            start = types.Range(types.Position(0, 0), types.Position(0, 0))
            failure = types.Diagnostic(start, message, types.DiagnosticSeverity.Error, source=SOURCE)
            self._show({}, {path: [failure] for path in self._buffers}, self._buffers)


class _Interrupted(BaseException):
    """A newer edit is waiting. It is no `Exception`, which the linker would report as a crash."""


class _Interruptible(Overlay):
    def __init__(self, base: Disk, contents: Mapping[str, bytes], interrupt: threading.Event) -> None:
        super().__init__(base, contents)
        self._interrupt = interrupt

    def entries(self, folder: str) -> dict[str, EntryType]:
        self.give_way()
        return super().entries(folder)

    def read(self, path: str, size: int = -1) -> bytes:
        self.give_way()
        return super().read(path, size)

    def give_way(self, _step: str = "") -> None:
        if self._interrupt.is_set():
            raise _Interrupted


def _check_focus(focus: Focus, buffers: Mapping[str, Buffer], editor: Editor) -> dict[str, list[types.Diagnostic]]:
    return focus.check(buffers, editor).in_buffers


async def _work(job: Callable[..., T], *arguments: object) -> T:
    return await asyncio.get_running_loop().run_in_executor(_WORKER, job, *arguments)
