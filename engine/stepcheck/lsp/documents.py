"""The open documents: each edit makes a draft, and each draft's verdicts are published as they arrive."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from stepcheck.check.files import PAPER_SUFFIXES, SCRIPT_SUFFIX, Source
from stepcheck.check.results import FileResult
from stepcheck.check.settings import Settings
from stepcheck.folders import is_within
from stepcheck.lsp.checking import Queue, Trials
from stepcheck.lsp.diagnostics import Marks
from stepcheck.lsp.drafts import Draft
from stepcheck.lsp.manuscripts import in_its_paper, may_be_included, own_part
from stepcheck.lsp.names import Names
from stepcheck.lsp.text import Text
from stepcheck.render.findings import status
from stepcheck.script.errors import MAX_FILE_SIZE
from stepcheck.script.tokens import decoded

CHECKED = "stepcheck/checked"  # our one addition to the protocol: it follows a version's last diagnostics
_SUFFIXES = {"deriv": SCRIPT_SUFFIX, "tex": ".tex", "latex": ".tex", "plaintex": ".tex", "markdown": ".md"}


class Documents:
    def __init__(self, server: LanguageServer, settings: Settings) -> None:
        self._server = server
        self._drafts: dict[str, Draft] = {}
        self._queue = Queue(settings, self._publish)
        self.trials = Trials(settings)

    def draft(self, uri: str) -> Draft | None:
        return self._drafts.get(unquote(uri))

    def check(self, uri: str, urgent: bool = True) -> None:
        """It is urgent after an edit. Otherwise it is the files around it that have changed."""
        document, earlier = self._server.workspace.get_text_document(uri), self.draft(uri)
        path = self._path(uri, document.language_id)
        if path is None:
            return
        if earlier:
            self._drop(earlier)
        text = Text(document.source, document.position_codec)
        alone = Source(path, self._root(path), text=text.source)
        source = earlier.with_text(text.source) if earlier and urgent else in_its_paper(alone)
        names, marks = Names(alone, text, self._read), Marks(text, earlier.marks if earlier else None)
        draft = self._drafts[unquote(uri)] = Draft(uri, document.version, source, text, names, marks)
        self._queue.add(draft, urgent)

    def check_all(self) -> None:
        for draft in list(self._drafts.values()):
            self.check(draft.uri, urgent=False)

    def check_readers(self, uris: list[str]) -> None:
        """Of files that have changed on disk. Until a draft has its first verdict, it may be reading any."""
        changed = {os.path.realpath(path) for path in map(to_fs_path, uris) if path}
        for draft in list(self._drafts.values()):
            others = changed - {os.path.realpath(draft.path)}
            inputs = map(os.path.realpath, draft.result.script.inputs) if draft.result else others
            may_be_adopted = may_be_included(draft.names.source) and any(each.endswith(".tex") for each in others)
            if may_be_adopted or not others.isdisjoint(inputs):
                self.check(draft.uri, urgent=False)

    def forget(self, uri: str) -> None:
        if draft := self._drafts.pop(unquote(uri), None):
            self._drop(draft)
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def close(self) -> None:
        self._queue.close()
        self.trials.close()

    def _drop(self, draft: Draft) -> None:
        draft.is_stale = True
        self._queue.drop(draft)
        self.trials.drop(draft)

    def _publish(self, draft: Draft, result: FileResult, finished: bool) -> None:
        draft.result = result = own_part(result, draft.path)
        diagnostics = draft.marks.update(result, finished)
        if diagnostics is not None:
            params = types.PublishDiagnosticsParams(draft.uri, diagnostics, draft.version)
            self._server.text_document_publish_diagnostics(params)
        if finished:
            news = {"uri": draft.uri, "version": draft.version, "ok": result.ok, "summary": status(result)}
            self._server.protocol.notify(CHECKED, news)

    def _folders(self) -> list[Path]:
        workspace = self._server.workspace
        folders = [to_fs_path(folder.uri) for folder in workspace.folders.values()] or [workspace.root_path]
        return [Path(folder) for folder in folders if folder]

    def _root(self, path: Path) -> Path:
        """The outermost workspace folder that holds the file, or else the file's own folder."""
        holding = [folder for folder in self._folders() if is_within(path.parent, folder)]
        return min(holding, key=lambda folder: len(folder.parts), default=path.parent)

    def _path(self, uri: str, language: str | None) -> Path | None:
        """A text that has no file yet stands in the first workspace folder. None if it is not in our languages."""
        path = Path(to_fs_path(uri) or next(iter(self._folders()), Path.cwd()) / "untitled")
        if path.suffix.lower() in (SCRIPT_SUFFIX, *PAPER_SUFFIXES):
            return path
        return path.with_name(path.name + _SUFFIXES[language]) if language in _SUFFIXES and not path.suffix else None

    def _read(self, path: Path) -> Text:
        for draft in self._drafts.values():
            if draft.path == path:
                return draft.text
        try:
            with path.open("rb") as file:
                content = decoded(file.read(MAX_FILE_SIZE))
        except OSError:  # checking reports it
            content = ""
        return Text(content, self._server.workspace.position_codec)
