"""Breaking formulas into lines, at marks that the printer leaves in its output."""

from __future__ import annotations

import re
from typing import NamedTuple

from stepcheck.render.latex.measure import width

PAGE = 41.0  # ems in a line of the standalone report: 450pt, at 11pt
WIDEST_PIECE = 0.73  # of the line, for one unbreakable piece, whatever stands beside it

# Private-use characters, which no escaped text holds: the places to break, best first, and the brackets' extent.
AT_CLAUSE, AT_RELATION, AT_SUM, AT_PRODUCT, OPEN, CLOSE = _MARKS = [chr(0xE000 + place) for place in range(6)]
CHANGED, UNCHANGED = "\ue010", "\ue011"  # around a highlighted part; only MathML is given these
_UNMARK = dict.fromkeys(map(ord, _MARKS))
_COSTS = {AT_CLAUSE: 0.0, AT_RELATION: 1.0, AT_SUM: 2.0, AT_PRODUCT: 6.0}
_COST_OF_DEPTH, _COST_OF_LINE, _COST_OF_SLACK = 12.0, 8.0, 4.0
_PENALTY = 300  # TeX's, for each unit of cost
SHRINK = r"\shrink"
_TIMES = r"\times "
_NARROW = 25.0  # ems, below which later lines are indented less


class Piece(NamedTuple):
    mark: str  # the one before it
    depth: int  # how many brackets are open there
    text: str

    @property
    def cost(self) -> float:
        """Of breaking the line before it."""
        return _COSTS[self.mark] + _COST_OF_DEPTH * self.depth


def unmarked(marked: str) -> str:
    return marked.translate(_UNMARK)


def unbreakable(marked: str) -> str:
    return marked.translate(dict.fromkeys(map(ord, _COSTS)))


def unhighlighted(text: str) -> str:
    return text.replace(CHANGED, "").replace(UNCHANGED, "")


def inline(marked: str, measure: float = PAGE) -> str:
    """As `$...$` for running text, where TeX itself breaks after relations and operations."""
    pieces = pieces_of(marked)
    if width(unmarked(marked), display=False) < measure / 3:
        return f"${unmarked(marked)}$"
    breaks = ["", *[_penalty(piece) for piece in pieces[1:]]]
    fitted = [_shrunk(piece.text, WIDEST_PIECE * measure, display=False) for piece in pieces]
    return "$" + "".join(before + text for before, text in zip(breaks, fitted, strict=True)) + "$"


def _penalty(piece: Piece) -> str:
    return rf"\penalty{_PENALTY * min(piece.cost, 30):.0f} " * (piece.mark in (AT_CLAUSE, AT_PRODUCT))


def lines(marked: str, room: float) -> list[str]:
    """The cheapest way to fit a display into `room` ems: few lines, broken outside brackets and at weak signs."""
    indent = r"\quad{}" if room < _NARROW else r"\qquad{}"
    pieces = pieces_of(marked)
    leads = ["", *[indent + _TIMES * (piece.mark == AT_PRODUCT) for piece in pieces[1:]]]
    spares = [room - width(lead) for lead in leads]
    widths = [min(width(piece.text), spare) for piece, spare in zip(pieces, spares, strict=True)]
    texts = [_shrunk(piece.text, spare, display=True) for piece, spare in zip(pieces, spares, strict=True)]
    best: list[tuple[float, int]] = [(0.0, 0)]  # for each prefix: its cost, and where its last line starts
    for end in range(1, len(pieces) + 1):
        options: list[tuple[float, int]] = []
        used = 0.0
        for start in reversed(range(end)):
            used += widths[start]
            slack = spares[start] - used
            if slack < 0 and options:
                break
            cost = pieces[start].cost + _COST_OF_LINE
            options.append((best[start][0] + cost + _COST_OF_SLACK * (slack / room) ** 2, start))
        best.append(min(options))
    found, end = [], len(pieces)
    while end:
        start = best[end][1]
        text = "".join(texts[start:end]).strip().removesuffix("\\")
        found.append(leads[start] + text.removeprefix(r"\cdot ") if start else text)
        end = start
    return found[::-1]


def pieces_of(marked: str) -> list[Piece]:
    pieces, depth = [], 0
    for mark, text in re.findall(f"([{''.join(_COSTS)}])([^{''.join(_COSTS)}]+)", AT_CLAUSE + marked):
        pieces.append(Piece(mark, depth, unmarked(text)))
        depth += text.count(OPEN) - text.count(CLOSE)
    return pieces


def _shrunk(text: str, room: float, display: bool) -> str:
    """The last resort for what cannot be broken: the template's `\\shrink` scales it to fit."""
    if width(text, display) <= room:
        return text
    style = r"\displaystyle " * display
    return rf"{SHRINK}{{{room:.1f}em}}{{{style}{{}}{text}}}"
