"""Lines for a terminal, in which a user's text can only ever be text."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from stepcheck.script.model import Script, Span

_WIDEST_EXCERPT = 160  # characters
_LONGEST_EXCERPT = 6  # lines


class Style(StrEnum):
    """The parameters of ANSI's "select graphic rendition"."""

    PLAIN = ""
    BOLD = "1"
    RED = "1;31"
    GREEN = "1;32"
    YELLOW = "1;33"
    BLUE = "1;34"
    CYAN = "1;36"


def printable(text: str) -> str:
    """Control characters, and those that reorder or hide text, are shown as escapes."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() else "    " if char == "\t" else char.encode("unicode_escape").decode()
        for char in text
    )


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in printable(text)
    )


@lru_cache(maxsize=4)
def _lines(source: str) -> list[str]:
    return source.replace("\r\n", "\n").replace("\r", "\n").split("\n")


class Screen:
    """Collects diagnostics, laid out as rustc's are."""

    def __init__(self, colour: bool) -> None:
        self._colour = colour
        self._lines: list[str] = []
        self._gutter = " "

    def __str__(self) -> str:
        return "\n".join(self._lines)

    def line(self, *pieces: str | tuple[str, Style]) -> None:
        styled = [(piece, Style.PLAIN) if isinstance(piece, str) else piece for piece in pieces]
        self._lines.append("".join(self._painted(printable(text), style) for text, style in styled).rstrip())

    def _painted(self, text: str, style: Style) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour and style else text

    def diagnostic(self, kind: str, style: Style, message: str, script: Script, span: Span, remark: str = "") -> None:
        """A headline, the place, and the source with `span` underlined."""
        self.line((kind, style), (f": {message}", Style.BOLD))
        self._gutter = " " * len(str(span.end_line))
        place = f":{span.line}:{span.column}" if script.source else ""
        self.line((f"{self._gutter}--> ", Style.BLUE), f"{script.path}{place}")
        lines = _lines(script.source) if script.source else []
        numbers = range(span.line, min(span.end_line, len(lines)) + 1)
        if numbers:
            self.line((f"{self._gutter} |", Style.BLUE))
        for number in numbers:
            if number - span.line < _LONGEST_EXCERPT - 1 or number == numbers[-1]:
                self._excerpt(number, lines[number - 1], span, style, remark if number == numbers[-1] else "")
            elif number == numbers[-2]:
                self.line(("...", Style.BLUE))

    def _excerpt(self, number: int, text: str, span: Span, style: Style, remark: str) -> None:
        start = span.column - 1 if number == span.line else len(text) - len(text.lstrip())
        end = span.end_column - 1 if number == span.end_line else len(text.rstrip())
        if len(text) > _WIDEST_EXCERPT and start > _WIDEST_EXCERPT // 2:
            cut = start - _WIDEST_EXCERPT // 4
            text, start, end = "..." + text[cut:], start - cut + 3, end - cut + 3
        if len(text) > _WIDEST_EXCERPT:
            text = text[:_WIDEST_EXCERPT] + "..."
        carets = "^" * max(1, _width(text[start:end]))
        self.line((f"{number:>{len(self._gutter)}} | ", Style.BLUE), text)
        self.line((f"{self._gutter} | ", Style.BLUE), " " * _width(text[:start]), (f"{carets} {remark}".strip(), style))

    def note(self, label: str, *lines: str) -> None:
        """`= label: ...` under the last diagnostic, further lines aligned with the first."""
        for place, text in enumerate(lines):
            if place:
                self.line(" " * (len(self._gutter) + len(label) + 5), text)
            else:
                self.line((f"{self._gutter} = ", Style.BLUE), (label, Style.BOLD), f": {text}")


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)) for row in rows
    ]
