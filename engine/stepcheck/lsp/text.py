"""A document's text, and places in it as the checker counts them and as the editor does."""

from __future__ import annotations

from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

from stepcheck.render.changes import shared_ends
from stepcheck.script.model import Span
from stepcheck.script.tokens import LINE_BREAK

Point = tuple[int, int]  # a line and a column, counted as in a Span


def start(span: Span) -> Point:
    return span.line, span.column


def end(span: Span) -> Point:
    return span.end_line, span.end_column


def holds(span: Span, point: Point) -> bool:
    return start(span) <= point <= end(span)


def lines_of(span: Span) -> range:
    return range(span.line, span.end_line + 1)


class Edit(NamedTuple):
    span: Span
    new: str


class Text:
    """pygls's own lines also end at a form feed or U+2028, which neither the protocol's nor the checker's do."""

    def __init__(self, content: str, codec: PositionCodec) -> None:
        self.source = content.removeprefix("\ufeff")
        self.lines = LINE_BREAK.split(self.source)
        self._mark = content[: len(content) - len(self.source)]  # the checker does not count it, but an editor does
        self._codec = codec

    @property
    def line_break(self) -> str:
        found = LINE_BREAK.search(self.source)
        return found.group() if found else "\n"

    def position(self, point: Point) -> types.Position:
        line = min(point[0], len(self.lines))
        before = self._mark * (line == 1) + self.lines[line - 1][: point[1] - 1]
        return types.Position(line - 1, self._codec.client_num_units(before))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(start(span)), self.position(end(span)))

    def point(self, position: types.Position) -> Point:
        line = min(position.line + 1, len(self.lines))
        units = position.character - self.position((line, 1)).character
        ends = accumulate(map(self._codec.client_num_units, self.lines[line - 1]))
        return line, 1 + sum(each <= units for each in ends)

    def offset(self, point: Point) -> int:
        starts = [0, *[found.end() for found in LINE_BREAK.finditer(self.source)]]
        return starts[point[0] - 1] + point[1] - 1

    def at(self, span: Span) -> str:
        return self.source[self.offset(start(span)) : self.offset(end(span))]

    def edited(self, edit: Edit) -> str:
        return self.source[: self.offset(start(edit.span))] + edit.new + self.source[self.offset(end(edit.span)) :]

    def kept_in(self, later: Text) -> dict[int, int]:
        """The number that each unchanged line has in a later text."""
        old, new = self.lines, later.lines
        head, tail = shared_ends(old, new)
        middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail]).get_matching_blocks()
        runs = [(0, 0, head), *[(head + a, head + b, size) for a, b, size in middle]]
        runs.append((len(old) - tail, len(new) - tail, tail))
        return {a + place: b + place for a, b, size in runs for place in range(1, size + 1)}
