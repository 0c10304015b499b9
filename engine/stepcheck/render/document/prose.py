"""Running text for any format: plain characters, with spans of mathematics, code and references among them.

A span stands between two NULs, which no script and no file name can hold, so a user's text can never forge one. Each
format escapes all that is outside the spans.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from stepcheck.render.latex.breaks import AT_RELATION
from stepcheck.render.latex.safe import joined, safe_math
from stepcheck.render.latex.symbols import OPERATIONS, RELATIONS

TIE = "\N{NO-BREAK SPACE}"


class Role(StrEnum):
    PLAIN = "plain"
    MATHS = "maths"  # safe LaTeX, with the marks of `latex.breaks`
    CODE = "code"
    STRONG = "strong"
    REFERENCE = "reference"  # the number of the result that has the span's label


class Span(NamedTuple):
    role: Role
    text: str
    label: str = ""


def span(role: Role, text: str, label: str = "") -> str:
    return f"\0{role} {label} {text}\0"


def maths(marked: str) -> str:
    return span(Role.MATHS, marked)


def code(text: str) -> str:
    return span(Role.CODE, text)


def spans(text: str) -> Iterator[Span]:
    for place, piece in enumerate(text.split("\0")):
        if place % 2:
            role, label, content = piece.split(" ", 2)
            yield Span(Role(role), content, label)
        elif piece:
            yield Span(Role.PLAIN, piece)


def punctuated_spans(text: str) -> Iterator[Span]:
    """With the stop after a formula moved into it, since a browser would break the line between them."""
    found = list(spans(text))
    for place, (role, content, label) in enumerate(found):
        after = found[place + 1 : place + 2]
        if role is Role.MATHS and after and after[0].role is Role.PLAIN and after[0].text[0] in ".,;:":
            content += rf"\text{{{after[0].text[0]}}}"
            found[place + 1] = after[0]._replace(text=after[0].text[1:])
        yield Span(role, content, label)


def prose(text: str) -> str:
    """An author's text, in which `$...$` is mathematics if it is known and well formed."""
    pieces = re.split(r"((?<!\\)\$(?:[^$\\]|\\.)+\$)", text)
    return "".join(_maths_in(piece) if place % 2 else piece.replace("\\$", "$") for place, piece in enumerate(pieces))


def _maths_in(piece: str) -> str:
    atoms = safe_math(piece[1:-1])
    if not atoms:
        return piece
    runs = [joined(run) for _, run in groupby(atoms, lambda atom: atom.base in RELATIONS | OPERATIONS)]
    return maths(f" {AT_RELATION}".join(runs))


def name(identifier: str) -> str:
    """The name of a result, hypothesis or label, as words."""
    return identifier.replace("_", " ").strip() or identifier


def listing(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
