"""`a_1 + ... + a_n` as a sum, and likewise products, unions and lists."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.tex.syntax import Node
from stepcheck.tex.tokens import Unreadable

INDEX = Node("symbol", "k_")


def elided(operator: str, items: Sequence[Node]) -> list[Node]:
    """The items, with each run round an ellipsis replaced by the `operator` over a range."""
    place = next((place for place, item in enumerate(items) if item.kind == "dots"), None)
    if place is None or len(items) == 1:
        return list(items)
    for start in (place - 2, place - 1) if place + 1 < len(items) else ():
        ends: set[tuple[Node, Node]] = set()
        pattern = _pattern(items[start], items[place + 1], ends) if start >= 0 else None
        if pattern and len(ends) == 1:
            ((first, last),) = ends
            if _descends(first, last):
                break
            second = Node("number", str(int(first.text) + 1)) if first.text.isdigit() else None
            if start == place - 1 and start and _pattern(items[start - 1], items[start], set()) == pattern:
                break  # the first two do not differ by 1
            if start == place - 1 or (second and pattern.replaced(INDEX, second) == items[place - 1]):
                run = Node("big", operator, (INDEX, Node("range", "", (first, last)), pattern))
                return [*items[:start], run, *elided(operator, items[place + 2 :])]
    if operator == "each":  # it may yet be the argument of something arbitrary
        return list(items)
    raise Unreadable("an ellipsis whose pattern is not clear")


def _descends(first: Node, last: Node) -> bool:
    """As from `n` to `1`, or to `n - k + 1`."""
    if last.kind == "number" and last.text.isdigit():
        return not (first.kind == "number" and first.text.isdigit() and float(first.text) < float(last.text))
    return last.kind == "add" and last.kids[0] == first and last.kids[1].kind == "neg"


def _pattern(first: Node, last: Node, ends: set[tuple[Node, Node]]) -> Node | None:
    """What the two have in common, with the index where they differ."""
    if first == last:
        return first
    if first.kind == "number" or (first.kind == "symbol" and not first.kids):
        ends.add((first, last))
        return INDEX if first.kind == "number" or last.kind != "symbol" or len(first.text) == 1 else None
    if first[:2] != last[:2] or len(first.kids) != len(last.kids):
        return None
    kids = [_pattern(*pair, ends) for pair in zip(first.kids, last.kids, strict=True)]
    return first._replace(kids=tuple(filter(None, kids))) if all(kids) else None
