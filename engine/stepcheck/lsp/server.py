"""The protocol's requests and notifications, over standard input and output."""

from __future__ import annotations

import os
import signal
from contextlib import closing
from importlib.metadata import version

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.lsp.server import LanguageServer

from stepcheck.check.settings import Settings
from stepcheck.lsp.completion import completions, resolved
from stepcheck.lsp.documents import Documents
from stepcheck.lsp.fixes import mendable
from stepcheck.lsp.hover import hover

_READ_BY_OTHERS = "**/*.{deriv,tex,sty}"


def serve(settings: Settings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or the thread that reads the input would keep us alive
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints stays out of the protocol
    server = LanguageServer("stepcheck", version("stepcheck"), types.TextDocumentSyncKind.Full)
    with closing(Documents(server, settings)) as documents:
        _follow_changes(server, documents)
        _answer_requests(server, documents)
        server.start_io(stdout=protocol)


def _follow_changes(server: LanguageServer, documents: Documents) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        if get_capability(server.client_capabilities, "workspace.did_change_watched_files.dynamic_registration"):
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_READ_BY_OTHERS)])
            watch = types.Registration("inputs", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([watch]))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        documents.check(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def edited(params: types.DidChangeTextDocumentParams) -> None:
        documents.check(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        documents.check_readers([params.text_document.uri])

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        documents.forget(params.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        documents.check_readers([change.uri for change in params.changes])

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(_: types.DidChangeWorkspaceFoldersParams) -> None:
        documents.check_all()

    @server.feature(types.SHUTDOWN)
    def shutdown(_: None) -> None:
        documents.close()


def _answer_requests(server: LanguageServer, documents: Documents) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def describe(params: types.HoverParams) -> types.Hover | None:
        draft = documents.draft(params.text_document.uri)
        formats = get_capability(server.client_capabilities, "text_document.hover.content_format") or ()
        markdown = types.MarkupKind.Markdown in formats
        content = draft and hover(draft.names, draft.result, draft.text.point(params.position), markdown)
        return types.Hover(content) if content else None

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(resolve_provider=True))
    def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
        draft = documents.draft(params.text_document.uri)
        return completions(draft.names, draft.text.point(params.position)) if draft else []

    @server.feature(types.COMPLETION_ITEM_RESOLVE)
    def resolve(item: types.CompletionItem) -> types.CompletionItem:
        return resolved(item)

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def locate(params: types.DefinitionParams) -> types.Location | None:
        draft = documents.draft(params.text_document.uri)
        if not draft or not (place := draft.names.definition(draft.text.point(params.position))):
            return None
        uri = draft.uri if place.path == draft.path else place.path.as_uri()
        return types.Location(uri, place.text.range(place.span))

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def mend(params: types.CodeActionParams) -> list[types.CodeAction]:
        draft, only = documents.draft(params.text_document.uri), params.context.only
        if not draft or not draft.result or (only and types.CodeActionKind.QuickFix not in only):
            return []
        selected = range(params.range.start.line + 1, params.range.end.line + 2)
        actions: dict[object, types.CodeAction] = {}
        for result in mendable(draft.result.steps, selected):
            for title, edit in await documents.trials.fixes(draft, result):
                change = types.WorkspaceEdit({draft.uri: [types.TextEdit(draft.text.range(edit.span), edit.new)]})
                about = draft.marks.diagnostics_of(result.step)
                actions.setdefault(edit, types.CodeAction(title, types.CodeActionKind.QuickFix, about, edit=change))
        return [] if draft.is_stale else list(actions.values())
