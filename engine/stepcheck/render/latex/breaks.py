"""Breaking formulas into lines, at marks that the printer leaves in its output."""

from __future__ import annotations

import re
from typing import NamedTuple

from stepcheck.render.latex.measure import width

LINE_WIDTH = 41.0  # ems: the template's 450pt, at 11pt
WIDEST_PIECE = 30.0  # ems that a display has for one unbreakable piece, whatever stands beside it

# Private-use characters, which no escaped text holds: the places to break, best first, and the brackets' extent.
AT_CLAUSE, AT_RELATION, AT_SUM, AT_PRODUCT, OPEN, CLOSE = _MARKS = [chr(0xE000 + place) for place in range(6)]
_UNMARK = dict.fromkeys(map(ord, _MARKS))
_COSTS = {AT_CLAUSE: 0.0, AT_RELATION: 1.0, AT_SUM: 2.0, AT_PRODUCT: 6.0}
_COST_OF_DEPTH, _COST_OF_LINE, _COST_OF_SLACK = 8.0, 8.0, 4.0
_PENALTIES = {AT_CLAUSE: r"\allowbreak ", AT_PRODUCT: r"\penalty2000 "}
SHRINK = r"\shrink"
_TIMES = r"\times "
_INDENT = r"\qquad{}"


class _Piece(NamedTuple):
    mark: str  # the one before it
    depth: int  # how many brackets are open there
    text: str


def unmarked(marked: str) -> str:
    return marked.translate(_UNMARK)


def inline(marked: str) -> str:
    """As `$...$` for running text, where TeX itself breaks after relations and operations."""
    pieces = _pieces(marked)
    if width(unmarked(marked), display=False) < LINE_WIDTH / 3:
        return f"${unmarked(marked)}$"
    breaks = ["", *[_PENALTIES.get(piece.mark, "") for piece in pieces[1:]]]
    fitted = [_shrunk(piece.text, WIDEST_PIECE, display=False) for piece in pieces]
    return "$" + "".join(before + text for before, text in zip(breaks, fitted, strict=True)) + "$"


def lines(marked: str, room: float) -> list[str]:
    """The cheapest way to fit a display into `room` ems: few lines, broken outside brackets and at weak signs."""
    spare = room - width(_INDENT + _TIMES)
    pieces = [piece._replace(text=_shrunk(piece.text, spare, display=True)) for piece in _pieces(marked)]
    widths = [spare if piece.text.startswith(SHRINK) else width(piece.text) for piece in pieces]
    best: list[tuple[float, int]] = [(0.0, 0)]  # for each prefix: its cost, and where its last line starts
    for end in range(1, len(pieces) + 1):
        options: list[tuple[float, int]] = []
        used = 0.0
        for start in reversed(range(end)):
            used += widths[start]
            slack = room - used - (width(_lead(pieces[start])) if start else 0.0)
            if slack < 0 and options:
                break
            cost = _COSTS[pieces[start].mark] + _COST_OF_DEPTH * pieces[start].depth + _COST_OF_LINE
            options.append((best[start][0] + cost + _COST_OF_SLACK * (slack / room) ** 2, start))
        best.append(min(options))
    found, end = [], len(pieces)
    while end:
        start = best[end][1]
        text = "".join(piece.text for piece in pieces[start:end]).strip().removesuffix("\\")
        found.append(_lead(pieces[start]) + text.removeprefix(r"\cdot ") if start else text)
        end = start
    return found[::-1]


def _lead(piece: _Piece) -> str:
    return _INDENT + _TIMES * (piece.mark == AT_PRODUCT)


def _pieces(marked: str) -> list[_Piece]:
    pieces, depth = [], 0
    for mark, text in re.findall(f"([{''.join(_COSTS)}])([^{''.join(_COSTS)}]+)", AT_CLAUSE + marked):
        pieces.append(_Piece(mark, depth, unmarked(text)))
        depth += text.count(OPEN) - text.count(CLOSE)
    return pieces


def _shrunk(text: str, room: float, display: bool) -> str:
    """The last resort for what cannot be broken: the template's `\\shrink` scales it to fit."""
    if width(text, display) <= room:
        return text
    style = r"\displaystyle " * display
    return rf"{SHRINK}{{{room:.1f}em}}{{{style}{{}}{text}}}"
