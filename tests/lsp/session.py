"""An editor's side of the protocol, on pytest-lsp's client and the real command."""

import asyncio
import sys
from contextlib import asynccontextmanager
from itertools import count

from lsprotocol import types
from pytest_lsp import ClientServerConfig

COMMAND = [sys.executable, "-m", "agentlint", "lsp"]
PATIENCE = 60


@asynccontextmanager
async def editing(*folders, command=COMMAND, **parameters):
    client = await ClientServerConfig(server_command=command).start()
    listed = [types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in folders]
    parameters = {"capabilities": types.ClientCapabilities(), "workspace_folders": listed} | parameters
    try:
        await client.initialize_session(types.InitializeParams(**parameters))
        yield Session(client)
    finally:
        await asyncio.wait_for(client.shutdown_session(), PATIENCE)
        await client.stop()


class Session:
    def __init__(self, client):
        self.client = client
        self._versions = count(1)

    def open(self, file, text=None):
        text = file.read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(file.as_uri(), "plaintext", next(self._versions), text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def edit(self, file, text, where=None):
        change = types.TextDocumentContentChangeWholeDocument(text)
        if where:
            change = types.TextDocumentContentChangePartial(where, text)
        document = types.VersionedTextDocumentIdentifier(next(self._versions), file.as_uri())
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, file):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(_named(file)))

    def on_disk(self, file, change):
        event = types.FileEvent(file.as_uri(), change)
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    async def hover(self, file, line=0, character=0):
        asked = self.client.text_document_hover_async(types.HoverParams(_named(file), types.Position(line, character)))
        answer = await asyncio.wait_for(asked, PATIENCE)
        return answer and answer.contents.value

    async def diagnostics(self, file):
        """Once the server has caught up: it answers a request only after checking all that came before."""
        await self.hover(file)
        return list(self.client.diagnostics.get(file.as_uri(), ()))

    async def codes(self, file):
        return [each.code for each in await self.diagnostics(file)]

    async def actions(self, file, code):
        diagnostic = next(each for each in await self.diagnostics(file) if each.code == code)
        asked = types.CodeActionParams(_named(file), diagnostic.range, types.CodeActionContext([diagnostic]))
        return await asyncio.wait_for(self.client.text_document_code_action_async(asked), PATIENCE)


def _named(file):
    return types.TextDocumentIdentifier(file.as_uri())


def between(first_line, first, last_line, last):
    return types.Range(types.Position(first_line, first), types.Position(last_line, last))
