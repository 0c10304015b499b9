"""Chains as the rows of an aligned display, none wider than the line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stepcheck.render.latex.breaks import LINE_WIDTH, SHRINK, lines, unmarked
from stepcheck.render.latex.measure import text_width, width
from stepcheck.render.report.model import Display, Row

_SMALL = 0.93  # the size of a reason
_GAP = 2.0  # ems before a reason
_TAG_GAP = 2.0
_MARGIN = 1.0
_WIDEST_LEFT = 0.15  # of the line, for a left side that makes the right sides break
_WIDEST_COLUMN = 0.36  # of the line, for reasons that do


@dataclass(frozen=True)
class Link:
    formula: str  # marked: a relation sign and a right side, or a whole statement
    reason: str = ""
    tag: str = ""


def display(left: str, links: Sequence[Link]) -> Display:
    """The plainest layout that fits, with the reasons in a column of their own if at all possible."""
    tags = [text_width(f"({link.tag})") + _TAG_GAP for link in links if link.tag]
    room = LINE_WIDTH - _MARGIN - max(tags, default=0.0)
    links = [*links[:-1], replace(links[-1], formula=links[-1].formula + ".")]
    first, widest = width(unmarked(left)), max(width(unmarked(link.formula)) for link in links)
    reasons = max(_reason_width(link.reason) for link in links)
    fits = first + widest + (reasons if links[1:] else 0.0) <= room
    if fits or first < room * _WIDEST_LEFT:
        opening, *rest = _rows(links, room - first, "")
        return Display((replace(opening, left=unmarked(left)), *rest))
    rows = [Row("", line) for line in lines(left, room - reasons if reasons < room * _WIDEST_COLUMN else room)]
    return Display((*rows, *_rows(links, room - 1.0, r"\quad ")))


def equations_display(equations: Sequence[tuple[str, str]]) -> Display:
    """Separate equations, each a left side and the rest, aligned at their signs if no left side is long."""
    widest = max(width(unmarked(left)) for left, _ in equations)
    aligned = widest < LINE_WIDTH / 3
    rows = []
    for place, (left, rest) in enumerate(equations, 1):
        stop = "," if place < len(equations) else "."
        first, *others = lines(("" if aligned else left) + rest + stop, LINE_WIDTH - _MARGIN - widest * aligned)
        rows += [Row(unmarked(left) * aligned, first), *[Row("", line) for line in others]]
    return Display(tuple(rows))


def _reason_width(reason: str) -> float:
    return _SMALL * text_width(reason) + _GAP if reason else 0.0


def _rows(links: Sequence[Link], room: float, indent: str) -> list[Row]:
    column = max(_reason_width(link.reason) for link in links)
    broken = [lines(link.formula, room) for link in links]
    in_column = max(width(line) for formula in broken for line in formula) + column <= room
    if not in_column and links[1:] and column < room * _WIDEST_COLUMN:
        narrower = [lines(link.formula, room - column) for link in links]
        if not any(SHRINK in line for formula in narrower for line in formula):
            broken, in_column = narrower, True
    rows = []
    for link, (*earlier, last) in zip(links, broken, strict=True):
        rows += [Row("", indent + line) for line in earlier]
        if in_column or not link.reason:
            rows.append(Row("", indent + last, link.reason, link.tag))
        elif width(last) + _reason_width(link.reason) <= room:
            rows.append(Row("", rf"{indent}{last} \qquad \reason{{{link.reason}}}", tag=link.tag))
        else:
            rows += [Row("", indent + last, tag=link.tag), Row("", indent + _reason_below(link.reason, room))]
    return rows


def _reason_below(reason: str, room: float) -> str:
    if _reason_width(reason) <= room:
        return rf"\qquad \reason{{{reason}}}"
    return rf"\qquad \parbox[t]{{{room - _GAP:.1f}em}}{{\small\raggedright {reason}\strut}}"
