"""Chains and equations as the rows of an aligned display, none wider than the line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stepcheck.render.document.model import Chain, Equation, Equations, Link, Table
from stepcheck.render.document.prose import Role, span, spans
from stepcheck.render.latex.breaks import SHRINK, lines, unmarked
from stepcheck.render.latex.measure import text_width, width

_SMALL = 0.93  # the size of a reason
_GAP = 2.0  # ems before a reason
_TAG_GAP = 1.5
_COLUMN_GAP = 1.3  # of a table
_MOST_ROWS = 16
_MARGIN = 0.025  # of the line
_WIDEST_LEFT = 0.15  # of the line, for a left side that makes the right sides break
_WIDEST_COLUMN = 0.36  # of the line, for reasons that do
_NARROWEST = 18.0  # ems that a column of reasons must leave for formulas that it makes break


@dataclass(frozen=True)
class Row:
    left: str = ""  # LaTeX that stands before the alignment point
    right: str = ""
    reason: str = ""  # running text
    in_column: bool = False  # whether the reason has a column of its own, or else follows the formula
    wrapped: float = 0.0  # the width in ems of a reason that takes several lines
    tag: str = ""
    label: str = ""
    runs_on: bool = True  # whether the next row belongs on the same page


def rows(display: Chain | Equations, measure: float) -> list[Row]:
    room = measure * (1 - _MARGIN)
    return _chain(display, room) if isinstance(display, Chain) else _equations(display.equations, room)


def _chain(chain: Chain, room: float) -> list[Row]:
    """The plainest layout that fits, with the reasons in a column of their own if at all possible."""
    left, links = chain.left, [replace(link, reason=_with_mark(link)) for link in chain.links]
    stops = ["" if left else ","] * (len(links) - 1) + ["."]  # without a left side, each link is a whole statement
    links = [replace(link, formula=link.formula + stop) for link, stop in zip(links, stops, strict=True)]
    room -= max(_tag_width(link.tag) for link in links)
    first, widest = width(unmarked(left)), max(width(unmarked(link.formula)) for link in links)
    reasons = max(_reason_width(link.reason) for link in links)
    fits = first + widest + (reasons if links[1:] else 0.0) <= room and first + min(reasons, _NARROWEST) <= room
    if fits or not left or (first < room * _WIDEST_LEFT and room - first > _NARROWEST):
        opening, *rest = _links(links, room - first, "")
        return [replace(opening, left=unmarked(left)), *rest]
    above = lines(left, room)
    return [*[Row("", line) for line in above], *_links(links, room - 1.0, r"\quad ", max(map(width, above)) - 1.0)]


def _equations(equations: Sequence[Equation], room: float) -> list[Row]:
    """Aligned at their signs if every one has a short left side."""
    room -= max(_tag_width(each.tag) for each in equations)
    left = max(width(unmarked(each.left)) for each in equations)
    right = max(width(unmarked(each.rest)) for each in equations)
    aligned = all(each.left for each in equations) and left < room / 3 and room - left > min(right, _NARROWEST)
    found = []
    for place, each in enumerate(equations, 1):
        formula = each.rest if aligned else f"{each.left} {each.rest}".lstrip()
        first, *others = lines(formula + ("," if place < len(equations) else "."), room - left * aligned)
        found += [Row(unmarked(each.left) * aligned, first), *[Row("", line) for line in others]]
        found[-1] = replace(found[-1], tag=each.tag, runs_on=False)
    return found


def _tag_width(tag: str) -> float:
    return text_width(f"({tag})") + _TAG_GAP if tag else 0.0


def _with_mark(link: Link) -> str:
    return f"{span(Role.STRONG, f'[{link.mark}]')} {link.reason}".strip() if link.mark else link.reason


def _width(text: str) -> float:
    return sum(
        width(unmarked(part), False) if role is Role.MATHS else text_width(part) for role, part, _ in spans(text)
    )


def _reason_width(reason: str) -> float:
    return _SMALL * _width(reason) + _GAP if reason else 0.0


def _links(links: Sequence[Link], room: float, indent: str, above: float = 0.0) -> list[Row]:
    """`above` is the width of any rows that come before these."""
    needs = [_reason_width(link.reason) for link in links]
    broken = [lines(link.formula, room) for link in links]

    def widest() -> float:
        return max(above, *[width(line) for formula in broken for line in formula])

    column = max(needs)
    if (
        widest() + column > room
        and links[1:]
        and column < room * _WIDEST_COLUMN
        and room - column > max(_NARROWEST, above)
    ):
        narrower = [lines(link.formula, room - column) for link in links]
        if not any(SHRINK in line for formula in narrower for line in formula):
            broken = narrower
    spare = room - widest()
    aligned = 3 * sum(needed > spare for needed in needs) <= len(links)  # a few long reasons may go below
    span = room - max([needed for needed in needs if needed <= spare], default=0.0) * aligned
    found = []
    for link, needed, (*earlier, last) in zip(links, needs, broken, strict=True):
        found += [Row("", indent + line) for line in earlier]
        row = Row("", indent + last, tag=link.tag, label=link.label)
        in_column = aligned and needed <= spare
        if in_column or not needed or width(last) + needed <= span:
            found.append(replace(row, reason=link.reason, in_column=in_column, runs_on=False))
        else:
            found += [row, Row("", indent, link.reason, wrapped=round(span - _GAP, 1) * (needed > span), runs_on=False)]
    return found


def fit(tables: Sequence[Table], measure: float) -> bool:
    """Whether each is small enough to be set as a table."""
    columns = [zip(table.header, *table.rows, strict=True) for table in tables]
    narrow = all(sum(max(map(_width, column)) + _COLUMN_GAP for column in each) < measure for each in columns)
    return narrow and all(len(table.rows) <= _MOST_ROWS for table in tables)
