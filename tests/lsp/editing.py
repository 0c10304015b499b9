"""An editor, as the tests play one: a real client, talking to `stepcheck lsp` over its standard streams."""

import asyncio
import re
import sys
from itertools import count

import pytest
import pytest_lsp
from lsprotocol import types

COMMAND = [sys.executable, "-m", "stepcheck", "lsp", "--stdio"]
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
PATIENCE = 120  # seconds, after which a test has hung
SHARED = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.xdist_group("lsp")]


class Editor:
    def __init__(self, folder, encoding="utf-16"):
        self.folder, self.encoding = folder, encoding
        self.published, self.checked = [], []  # all that the server has said, in order
        self._news, self._numbers = asyncio.Event(), count()

    async def start(self, *options, capabilities=None):
        self.client = pytest_lsp.LanguageClient()
        for method, heard in [
            (types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, self.published),
            ("stepcheck/checked", self.checked),
        ]:
            self.client.feature(method)(self._recorder(heard))
        self.registered = []
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(self._recorder(self.registered))
        await self.client.start_io(*COMMAND, *options)
        capabilities = capabilities or pytest_lsp.client_capabilities("visual-studio-code")
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[self.encoding])
        folders = [types.WorkspaceFolder(self.folder.as_uri(), "work")]
        await self.client.initialize_session(types.InitializeParams(capabilities, workspace_folders=folders))
        return self

    def _recorder(self, heard):
        def record(params):
            heard.append(params)
            self._news.set()

        return record

    async def stop(self):
        await self.client.shutdown_session()
        await self.client.stop()

    async def until(self, found):
        async with asyncio.timeout(PATIENCE):
            while not found():
                self._news.clear()
                await self._news.wait()

    def begin(self, text, name=None, language="deriv"):
        name = name or f"{next(self._numbers)}.deriv"
        return Document(self, name if ":" in name else (self.folder / name).as_uri(), text, language)

    async def open(self, text, name=None, language="deriv"):
        return await self.begin(text, name, language).settled()


class Document:
    """Places are named by a piece of the text, with `‸` for the cursor if that is not at its start."""

    def __init__(self, editor, uri, text, language):
        self.editor, self.client, self.uri, self.text, self.version = editor, editor.client, uri, text, 1
        self.id, self._seen = types.TextDocumentIdentifier(uri), len(editor.checked)
        item = types.TextDocumentItem(uri, language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, text):
        self.text, self.version = text, self.version + 1
        versioned = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(versioned, [change]))
        return self

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))

    def save(self, path):
        path.write_text(self.text)
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.id))

    async def settled(self):
        def ends():
            return [
                each
                for each in self.editor.checked[self._seen :]
                if (each.uri, each.version) == (self.uri, self.version)
            ]

        await self.editor.until(ends)
        self.status, self._seen = ends()[-1], len(self.editor.checked)
        return self

    @property
    def history(self):
        return [each for each in self.editor.published if each.uri == self.uri]

    @property
    def diagnostics(self):
        return list(self.history[-1].diagnostics)

    def marks(self, diagnostics=None):
        return [(each.code, self.at(each.range)) for each in (self.diagnostics if diagnostics is None else diagnostics)]

    def position(self, place):
        codec, size = CODECS[self.editor.encoding]
        *above, line = re.split(
            r"\r\n|\r|\n", self.text[: self.text.index(place.replace("‸", "")) + max(place.find("‸"), 0)]
        )
        return types.Position(len(above), len(line.encode(codec)) // size)

    def offset(self, position):
        codec, size = CODECS[self.editor.encoding]
        begins = [0, *[found.end() for found in re.finditer(r"\r\n|\r|\n", self.text)]][position.line]
        return begins + len(self.text[begins:].encode(codec)[: size * position.character].decode(codec))

    def at(self, range):
        return self.text[self.offset(range.start) : self.offset(range.end)]

    async def hover(self, place):
        found = await self.client.text_document_hover_async(types.HoverParams(self.id, self.position(place)))
        return found and found.contents.value

    async def completions(self, place):
        items = await self.client.text_document_completion_async(types.CompletionParams(self.id, self.position(place)))
        return {item.label: item for item in items}

    async def definition(self, place):
        return await self.client.text_document_definition_async(types.DefinitionParams(self.id, self.position(place)))

    async def fixes(self, place):
        """The text after each, by its title."""
        here = types.Range(self.position(place), self.position(place))
        params = types.CodeActionParams(self.id, here, types.CodeActionContext([]))
        actions = await self.client.text_document_code_action_async(params)
        return {action.title: self._edited(*action.edit.changes[self.uri]) for action in actions}

    def _edited(self, edit):
        return self.text[: self.offset(edit.range.start)] + edit.new_text + self.text[self.offset(edit.range.end) :]
