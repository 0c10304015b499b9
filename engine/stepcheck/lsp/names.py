"""What a name stands for: something in this file, in one that it imports, or in the library."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from lark import Token

from stepcheck.check.files import Source
from stepcheck.folders import is_within
from stepcheck.lsp.outline import END, Name, Outline, Role, comments_in, depths, is_citing, script_in_comments
from stepcheck.lsp.text import Point, Text, end, start
from stepcheck.script.errors import START, span_of
from stepcheck.script.model import Span


class Declaration(NamedTuple):
    home: Names
    name: Name
    in_library: bool = False

    @property
    def spelling(self) -> str:
        return self.name.text if self.name.role.is_fact else self.home.text.at(self.name.span)

    @property
    def statement(self) -> str:
        span = self.name.statement
        return dedent(" " * (span.column - 1) + self.home.text.at(span).replace(self.home.text.line_break, "\n"))


class Place(NamedTuple):
    path: Path
    text: Text
    span: Span


@dataclass
class Names:
    """The names of one file."""

    source: Source
    text: Text
    read: Callable[[Path], Text]  # another file, as the editor would show it

    @cached_property
    def outline(self) -> Outline:
        return Outline(script_in_comments(self.text.source) if self.source.is_paper else self.text.source)

    def is_prose(self, point: Point) -> bool:
        offset = self.text.offset(point)
        if self.source.is_paper and not any(begins <= offset <= ends for begins, ends in comments_in(self.text.source)):
            return True
        return self.outline.is_prose(point)

    def in_scope(self, point: Point, seen: set[str] | None = None) -> list[Declaration]:
        """Each comes after those that it hides. `seen` holds the files whose names are there already."""
        seen = set() if seen is None else seen
        seen.add(os.path.realpath(self.source.path))
        found = []
        for token in self.outline.imports:
            path = self._imported(token)
            if path and os.path.realpath(path) not in seen and end(span_of(token)) < point:
                theirs = self._other(path, self.source.root).in_scope(END, seen)
                found += [each for each in theirs if each.name.role in (Role.DEFINITION, Role.RESULT)]
        return [*found, *[Declaration(self, name) for name in self.outline.in_scope(point)]]

    def definition(self, point: Point) -> Place | None:
        token = self.outline.token_at(point)
        if token is not None and any(token is each for each in self.outline.imports):
            path = self._imported(token)
            return Place(path, self.read(path), START) if path else None
        found = self.declaration(point)
        return found and Place(found.home.source.path, found.home.text, found.name.span)

    def declaration(self, point: Point) -> Declaration | None:
        """Of the name under the cursor."""
        token = self.outline.token_at(point)
        if token is None or token.type == "STRING":
            return None
        if own := self.outline.declared_by(token):
            return Declaration(self, own)
        point = start(span_of(token))
        tokens = self.outline.statement_at(point)
        place = next(at for at, each in enumerate(tokens) if each is token)
        if is_citing(tokens[:place]):
            return self._cited(_label(tokens, place), point)
        if _is_given_a_value(tokens, place):
            opens = max(at for at, depth in enumerate(depths(tokens[:place])) if depth <= 0)
            result = self._cited(tokens[opens - 1].value, point)
            return result and result.home._value(token.value, end(result.name.statement))
        return self._value(token.value, point)

    def _value(self, word: str, point: Point) -> Declaration | None:
        return self._last(word, point, is_fact=False)

    def _cited(self, word: str, point: Point) -> Declaration | None:
        return self._last(word, point, is_fact=True) or self._value(word, point) or self._in_library(word)

    def _last(self, word: str, point: Point, is_fact: bool) -> Declaration | None:
        found = reversed(self.in_scope(point))
        return next((each for each in found if (each.name.text, each.name.role.is_fact) == (word, is_fact)), None)

    def _in_library(self, word: str) -> Declaration | None:
        from stepcheck.library import FOLDER, entries

        file = next((entry.file for entry in entries() if entry.name == word), None)
        found = self._other(FOLDER / file, FOLDER)._last(word, END, is_fact=True) if file else None
        return found and found._replace(in_library=True)

    def _other(self, path: Path, root: Path) -> Names:
        return Names(Source(path, root), self.read(path), self.read)

    def _imported(self, name: Token) -> Path | None:
        path = Path(os.path.normpath(self.source.path.parent / name.value))
        is_plain = "\0" not in name.value and is_within(path, self.source.root) and os.path.isfile(path)  # noqa: PTH113
        return path if is_plain else None


def _label(tokens: list[Token], place: int) -> str:
    """The name after `by` that this token is in: `12a` is two tokens."""
    for first, second in pairwise(tokens[place - 1 : place + 2]):
        if (first.type, second.type) == ("NUMBER", "NAME") and first.end_column == second.column:
            return str(first.value + second.value)
    return str(tokens[place].value)


def _is_given_a_value(tokens: list[Token], place: int) -> bool:
    """Whether this is the `x` of `by result(x := ...)`."""
    depth = depths(tokens)
    later = (each.type for each, level in zip(tokens[place + 1 :], depth[place + 1 :], strict=False) if level == 1)
    return depth[place] == 1 and next((each for each in later if each not in ("(", "[")), "") == ":="
