"""One version of an open document, with all that has been found out about it."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field, replace
from pathlib import Path

from stepcheck.check.files import Source
from stepcheck.check.results import FileResult
from stepcheck.lsp.diagnostics import Marks
from stepcheck.lsp.fixes import Fix
from stepcheck.lsp.names import Names
from stepcheck.lsp.text import Text


@dataclass(eq=False)
class Draft:
    uri: str
    version: int | None
    source: Source
    text: Text
    names: Names
    marks: Marks
    result: FileResult | None = None  # so far
    fixes: dict[int, asyncio.Task[list[Fix]]] = field(default_factory=dict)  # by the step's index
    is_stale: bool = False  # it was edited or closed, or something that it reads was saved

    @property
    def path(self) -> Path:
        return self.source.edited or self.source.path

    def with_text(self, text: str) -> Source:
        return replace(self.source, text=text)
