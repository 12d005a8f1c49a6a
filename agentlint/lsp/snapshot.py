"""One check of a folder with the editor's buffers, and its diagnostics."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

from agentlint.check.analysis import Progress
from agentlint.check.outcome import NoticeKind
from agentlint.check.policy import Policy
from agentlint.lsp.text import Text
from agentlint.model.findings import Finding, Level
from agentlint.reports.safe import Safe
from agentlint.reports.wording import sentences
from agentlint.syntax.source import ReadError, Span
from agentlint.workspace.files import Workspace

SOURCE = "agentlint"
_SEVERITIES = {
    Level.ERROR: types.DiagnosticSeverity.Error,
    Level.WARNING: types.DiagnosticSeverity.Warning,
    Level.NOTE: types.DiagnosticSeverity.Information,
}


class Buffer(NamedTuple):
    """A file that is open in the editor."""

    uri: str
    version: int
    text: str

    @property
    def data(self) -> bytes:
        return self.text.encode("utf-8", "surrogatepass")


class Editor(NamedTuple):
    """How the editor counts columns and names files."""

    codec: PositionCodec
    uri: Callable[[Path], str]


class Snapshot:
    """`buffers` are by path from the workspace's root, and the workspace holds their text."""

    def __init__(
        self,
        policy: Policy,
        workspace: Workspace,
        buffers: Mapping[str, Buffer],
        editor: Editor,
        progress: Progress = lambda _: None,
    ) -> None:
        self.policy = policy
        self.workspace = workspace
        self.buffers = buffers
        start = time.process_time()
        self.outcome = policy.outcome(policy.view(workspace, progress))
        self.seconds = time.process_time() - start
        self.safe = Safe(self.outcome)
        self._editor = editor
        self._texts = {path: Text(buffer.text, editor.codec) for path, buffer in buffers.items()}

    def uri(self, path: str) -> str:
        return self.buffers[path].uri if path in self.buffers else self._editor.uri(self.workspace.root / path)

    def text(self, path: str) -> Text:
        """Empty for a file that cannot be read. An editor drops the BOM of a file that it has yet to open."""
        if path not in self._texts:
            data = b""
            with suppress(ReadError):
                data = self.workspace.read_bytes(path)
            self._texts[path] = Text(data.decode("utf-8-sig", "replace"), self._editor.codec)
        return self._texts[path]

    @cached_property
    def in_buffers(self) -> dict[str, list[types.Diagnostic]]:
        """The findings and notices of each open file."""
        return {path: [*map(self.diagnostic, self.findings_in(path)), *self._notices(path)] for path in self.buffers}

    def diagnostics(self) -> dict[str, list[types.Diagnostic]]:
        """Those of the open files, and then the findings of every other."""
        found = dict(self.in_buffers)
        for finding in self.outcome.findings:
            if finding.at.path not in self.buffers:
                found.setdefault(finding.at.path, []).append(self.diagnostic(finding))
        return found

    def findings_in(self, path: str) -> list[Finding]:
        return [finding for finding in self.outcome.findings if finding.at.path == path]

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        steps = [(step.at, f"{number}. {step.label}") for number, step in enumerate(finding.flow, 1)]
        related = [
            types.DiagnosticRelatedInformation(types.Location(self.uri(at.path), self._range(at)), self.safe(label))
            for at, label in (*steps, *finding.related)
        ]
        return types.Diagnostic(
            self._range(finding.at),
            "\n".join(map(self.safe, sentences(finding))),
            _SEVERITIES[finding.level],
            finding.rule,
            source=SOURCE,
            related_information=related or None,
        )

    def _notices(self, path: str) -> Iterator[types.Diagnostic]:
        for notice in (each for each in self.outcome.notices if each.at.path == path):
            unchecked = notice.kind is NoticeKind.NOT_ANALYSED and not notice.detail
            fails = unchecked and self.policy.config.strict
            severity = types.DiagnosticSeverity.Warning if fails else types.DiagnosticSeverity.Hint
            text = self.safe(f"Not checked: {notice.message}" if unchecked else notice.message)
            yield types.Diagnostic(self._range(notice.at), text, severity, str(notice.kind), source=SOURCE)

    def _range(self, at: Span) -> types.Range:
        return self.text(at.path).range(at)
