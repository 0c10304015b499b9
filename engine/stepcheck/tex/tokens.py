"""Text to TeX's own tokens, each with its place in the file as saved."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stepcheck.tex.vocabulary import UNICODE

SPACE, PARAGRAPH = " ", r"\par"
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.?|\$\$|\s+|.")
_WITH_COMMENTS = re.compile(r"%.*|" + _TOKEN.pattern)


class Unreadable(Exception):
    """Maths that has no reading. The message names the construct."""


class Place(NamedTuple):
    file: int  # which of a paper's files
    line: int
    column: int
    end_column: int

    def joined(self, other: Place) -> Place:
        """With the other's columns too, if it is on the same line."""
        if (self.file, self.line) != (other.file, other.line):
            return self
        return self._replace(column=min(self.column, other.column), end_column=max(self.end_column, other.end_column))


class Token(NamedTuple):
    text: str  # a command with its backslash, a comment, `$$`, or one character
    place: Place


def tokenize(source: str, file: int = 0, comments: bool = True) -> list[Token]:
    tokens = []
    for number, line in enumerate(_LINE_BREAK.split(source), 1):
        for match in (_WITH_COMMENTS if comments else _TOKEN).finditer(line):
            place = Place(file, number, match.start() + 1, match.end() + 1)
            tokens += [Token(text, place) for text in _spelt(match.group())]
        tokens.append(Token(SPACE if line.strip() else PARAGRAPH, Place(file, number, len(line) + 1, len(line) + 1)))
    return tokens


def _spelt(text: str) -> list[str]:
    """As LaTeX would spell a pasted character."""
    if text.isspace():
        return [SPACE]
    if text.isascii() or len(text) > 1:
        return [text]
    if unicodedata.category(text) == "Cf":
        return []
    return _TOKEN.findall(UNICODE[text]) if text in UNICODE else [text]


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens)


class Stream:
    """Tokens to be taken one at a time, or as the arguments of a command."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._pending = list(tokens)[::-1]
        self._last: Token | None = None  # that was taken

    def __iter__(self) -> Iterator[Token]:
        while self._pending:
            yield self.take()

    def push(self, tokens: list[Token]) -> None:
        self._pending += reversed(tokens)

    def drop_from(self, place: Place) -> None:
        """Drop the next tokens that come from this place."""
        while self._pending and self._pending[-1].place == place:
            self._pending.pop()

    def peek(self, skip_spaces: bool = True) -> str:
        while skip_spaces and self._pending and self._pending[-1].text == SPACE:
            self._pending.pop()
        return self._pending[-1].text if self._pending else ""

    def take(self) -> Token:
        self._last = self._pending.pop()
        return self._last

    def ahead(self, count: int) -> str:
        """The text of so many tokens, which are not taken."""
        return text_of(reversed(self._pending[-count:]))

    def widened(self, place: Place) -> Place:
        """To the end of the last token that was taken, if that is on the same line."""
        return place.joined(self._last.place) if self._last else place

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def argument(self) -> list[Token]:
        """What stands in the next braces, or else the next token."""
        if self.accept("{"):
            return self.until("}")
        return [self.take()] if self.peek() not in ("", "}") else []

    def option(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def word(self) -> str:
        return text_of(self.argument()).strip()

    def until(self, closer: str) -> list[Token]:
        """All before the next `closer` that is outside braces, which is dropped."""
        taken, depth = [], 0
        for token in self:
            if token.text == closer and depth <= 0:
                break
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return taken
