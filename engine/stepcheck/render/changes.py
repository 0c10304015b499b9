"""Where two terms differ. This compares how they are written, and claims nothing of their values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from stepcheck.render.printer import visible
from stepcheck.terms import BINDERS, SCALAR, TRUE, Kind, Term, node

FLAT = ("add", "mul")
_SHOWN_ALONE = SCALAR | {Kind.MATRIX, Kind.BOOL, Kind.SET, Kind.INTERVAL, Kind.LAW}


class Change(NamedTuple):
    old: Term
    new: Term
    above: tuple[Term, ...] = ()  # the terms of the new side that hold it, outermost first
    binders: tuple[Term, ...] = ()  # those among them whose variable it may mention


def changes(old: Term, new: Term, closed: bool = False) -> list[Change]:
    """The smallest parts that hold all the difference, or the smallest that are `closed`: free of bound variables."""
    return list(_within(Change(old, new), closed)) if old is not new else []


def _within(change: Change, closed: bool) -> Iterator[Change]:
    old, new = visible(change.old), visible(change.new)
    inner = _differing(old, new)
    if not inner or not all(_stands_alone(part) and not (closed and part.loose) for _, *pair in inner for part in pair):
        yield change._replace(old=old, new=new)
        return
    for place, before, after in inner:
        binders = change.binders + (new,) * (new.op in BINDERS and place == 1)
        yield from _within(Change(before, after, (*change.above, new), binders), closed)


def _differing(old: Term, new: Term) -> list[tuple[int, Term, Term]]:
    """The arguments that differ, with their places, if the rest is the same."""
    if (old.op, old.data) != (new.op, new.data):
        return []
    first = 1 if new.op == "abbreviation" else 0  # its expansion is not shown
    before, after = old.args[first:], new.args[first:]
    if len(before) == len(after):
        pairs = [(place, a, b) for place, (a, b) in enumerate(zip(before, after, strict=True)) if a is not b]
        moved = not {a for _, a, _ in pairs}.isdisjoint(b for _, _, b in pairs)
        return pairs if len(pairs) == 1 or (len(pairs) < len(after) and not moved) else []
    start, end = shared_ends(before, after)
    if start + end == min(len(before), len(after)):  # terms only came or went, so take in a neighbour
        start, end = (start - 1, end) if start else (0, end - 1)
    if new.op not in FLAT or start + end < 1:
        return []
    runs = [args[start : len(args) - end] for args in (before, after)]
    was, now = [node(new.op, *run) if run[1:] else run[0] for run in runs]
    return [(start, was, now)]


def shared_ends(first: Sequence[object], second: Sequence[object]) -> tuple[int, int]:
    """How many items two sequences share at their beginning, and then at their end."""
    head = _shared(first, second)
    return head, _shared(first[head:][::-1], second[head:][::-1])


def _shared(first: Sequence[object], second: Sequence[object]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def _stands_alone(part: Term) -> bool:
    return part.kind in _SHOWN_ALONE and part is not TRUE and part.op not in ("given", "each", "filter")
