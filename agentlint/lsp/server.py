"""The protocol: the editor's events go to the projects that they concern, and their reports go back."""

import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import from_fs_path, to_fs_path

from agentlint import __version__
from agentlint.lsp.actions import quick_fixes
from agentlint.lsp.hover import hover
from agentlint.lsp.project import Project, Report
from agentlint.lsp.snapshot import Buffer, Editor, Snapshot
from agentlint.lsp.text import Text
from agentlint.workspace.git import git_root
from agentlint.workspace.targets import Targets, enclosing

T = TypeVar("T")

_NOTHING = Report(None, [])


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """pygls would also end lines at a form feed or U+2028, and move the edit to fit them."""
        _edited(params)


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("agentlint", __version__, protocol_cls=_Protocol)
        self.buffers: dict[Path, Buffer] = {}
        self.projects: dict[Path, Project] = {}
        """By folder. Every path here has its links resolved."""
        self.was_shut_down = False
        self._spellings: dict[Path, Path] = {}
        """Each workspace folder as the editor writes it."""
        self._sent: dict[Path, tuple[str, Report]] = {}

    def changed(self, *paths: Path) -> None:
        """Check again whatever holds one of `paths`, after starting and ending projects as they are needed."""
        self._spellings = self._folders()
        loose = (_project_of(path) for path in self.buffers if not any(map(path.is_relative_to, self._spellings)))
        folders = {*self._spellings, *filter(None, loose)}
        for folder in self.projects.keys() - folders:
            self.projects.pop(folder).close()
        for folder in sorted(folders):
            if is_new := folder not in self.projects:
                root = git_root(folder) or folder
                targets = Targets(root, ("/".join(folder.relative_to(root).parts),))
                self.projects[folder] = Project(targets, Editor(self.workspace.position_codec, self._uri), self.publish)
            project = self.projects[folder]
            if is_new or any(path.is_relative_to(project.targets.root) or path.suffix == ".toml" for path in paths):
                project.update(self.buffers)

    def publish(self) -> None:
        """Send each file's report if it is new. Where folders are nested, the innermost speaks for a file."""
        wanted: dict[Path, Report] = {}
        for folder, project in sorted(self.projects.items()):
            others = {path: report for path, report in wanted.items() if not path.is_relative_to(folder)}
            wanted = project.reports | others
        for path in sorted(wanted.keys() | self._sent.keys(), key=lambda path: (path not in self.buffers, path)):
            uri, report = self._uri(path), wanted.get(path, _NOTHING)
            sent_uri, sent = self._sent.pop(path, (uri, _NOTHING))
            if sent_uri != uri:
                self._send(sent_uri, _NOTHING)
            if report != sent or sent_uri != uri:
                self._send(uri, report)
            if report != _NOTHING:
                self._sent[path] = uri, report

    async def ask(self, uri: str, question: Callable[[Snapshot, str], T]) -> T | None:
        """Put a question about a file to the innermost project that holds it."""
        path = _path(uri)
        if path is None or not (folders := list(filter(path.is_relative_to, self.projects))):
            return None
        project = self.projects[max(folders)]
        return await project.ask(lambda snapshot: question(snapshot, path.relative_to(project.targets.root).as_posix()))

    def _send(self, uri: str, report: Report) -> None:
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, report.diagnostics, report.version))

    def _folders(self) -> dict[Path, Path]:
        uris = [folder.uri for folder in self.workspace.folders.values()]
        return {path: Path(to_fs_path(uri) or "") for uri in uris if (path := _path(uri))}

    def _uri(self, path: Path) -> str:
        if path in self.buffers:
            return self.buffers[path].uri
        folder = max(filter(path.is_relative_to, self._spellings), default=None)
        return from_fs_path(str(self._spellings[folder] / path.relative_to(folder) if folder else path)) or ""


def _path(uri: str) -> Path | None:
    """None for what is no file, such as an untitled buffer."""
    path = to_fs_path(uri)
    return Path(os.path.realpath(path)) if path else None


def _project_of(file: Path) -> Path | None:
    """For a file outside the workspace folders. A home folder is too much to list for one file."""
    folder = git_root(file.parent) or enclosing(file.parent)
    return None if Path.home().is_relative_to(folder) else folder


server = Server()


def serve() -> int:
    """Run until the editor leaves, and give the exit status. What a rule pack prints stays out of the protocol."""
    protocol = sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        server.start_io(stdout=protocol)
    return 0 if server.was_shut_down else 1


@server.feature(types.INITIALIZED)
def _initialized(_: types.InitializedParams) -> None:
    if not server.workspace.folders and (root := server.workspace.root_uri):
        server.workspace.add_folder(types.WorkspaceFolder(root, "root"))
    workspace = server.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))
    server.changed()


@server.feature(types.SHUTDOWN)
def _shutdown(_: None) -> None:
    server.was_shut_down = True
    while server.projects:
        server.projects.popitem()[1].close()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if path := _path(document.uri):
        server.buffers[path] = Buffer(document.uri, document.version, document.text)
        server.changed(path)


def _edited(params: types.DidChangeTextDocumentParams) -> None:
    document = params.text_document
    if (path := _path(document.uri)) and path in server.buffers:
        text = server.buffers[path].text
        for change in params.content_changes:
            where = getattr(change, "range", None)
            text = Text(text, server.workspace.position_codec).replaced(where, change.text) if where else change.text
        server.buffers[path] = Buffer(document.uri, document.version, text)
        server.changed(path)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    _on_disk(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    if (path := _path(params.text_document.uri)) and server.buffers.pop(path, None):
        server.changed(path)
        server.publish()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _watched(params: types.DidChangeWatchedFilesParams) -> None:
    _on_disk(*(change.uri for change in params.changes if "/.git/" not in change.uri))


@server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _folders_changed(_: types.DidChangeWorkspaceFoldersParams) -> None:
    server.changed()
    server.publish()


def _on_disk(*uris: str) -> None:
    server.changed(*filter(None, map(_path, uris)))


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(params: types.HoverParams) -> types.Hover | None:
    return await server.ask(params.text_document.uri, partial(hover, position=params.position))


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
async def _code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    return await server.ask(params.text_document.uri, partial(quick_fixes, where=params.range)) or []
