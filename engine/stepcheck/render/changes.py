"""Where the two sides of a step differ. This compares how they are written, and claims nothing of their values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from stepcheck.render.latex.arithmetic import Style
from stepcheck.render.latex.breaks import CHANGED, UNCHANGED
from stepcheck.render.latex.terms import LatexPrinter
from stepcheck.render.printer import Printed, visible
from stepcheck.terms import BINDERS, SCALAR, TRUE, Kind, Symbol, Term, node

_FLAT = ("add", "mul")
_SHOWN_ALONE = SCALAR | {Kind.MATRIX, Kind.BOOL, Kind.SET, Kind.INTERVAL, Kind.LAW}


class Change(NamedTuple):
    old: Term
    new: Term
    above: tuple[Term, ...] = ()  # the terms of the new side that hold it, outermost first
    binders: tuple[Term, ...] = ()  # those among them whose variable it may mention


def changes(old: Term, new: Term) -> list[Change]:
    """The smallest parts that hold all the difference."""
    return list(_within(Change(old, new))) if old is not new else []


def _within(change: Change) -> Iterator[Change]:
    old, new = visible(change.old), visible(change.new)
    inner = _differing(old, new)
    if not inner or not all(_stands_alone(part) for _, *pair in inner for part in pair):
        yield change._replace(old=old, new=new)
        return
    for place, before, after in inner:
        binders = change.binders + (new,) * (new.op in BINDERS and place == 1)
        yield from _within(Change(before, after, (*change.above, new), binders))


def _differing(old: Term, new: Term) -> list[tuple[int, Term, Term]]:
    """The arguments that differ, with their places, if the rest is the same."""
    if (old.op, old.data) != (new.op, new.data):
        return []
    first = new.op == "abbreviation"  # its expansion is not shown
    before, after = old.args[first:], new.args[first:]
    if len(before) == len(after):
        pairs = [(place, a, b) for place, (a, b) in enumerate(zip(before, after, strict=True)) if a is not b]
        moved = not {a for _, a, _ in pairs}.isdisjoint(b for _, _, b in pairs)
        return pairs if len(pairs) == 1 or (len(pairs) < len(after) and not moved) else []
    start = _shared(before, after)
    end = _shared(before[start:][::-1], after[start:][::-1])
    if start + end == min(len(before), len(after)):  # terms only came or went, so take in a neighbour
        start, end = (start - 1, end) if start else (0, end - 1)
    if new.op not in _FLAT or start + end < 1:
        return []
    runs = [args[start : len(args) - end] for args in (before, after)]
    was, now = [node(new.op, *run) if run[1:] else run[0] for run in runs]
    return [(start, was, now)]


def _shared(first: tuple[Term, ...], second: tuple[Term, ...]) -> int:
    """The length of their common beginning."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, (a, b) in pairs if a is not b), min(len(first), len(second)))


def _stands_alone(part: Term) -> bool:
    return part.kind in _SHOWN_ALONE and part is not TRUE and part.op not in ("given", "each", "filter")


class HighlightingPrinter(LatexPrinter):
    """Marks the new parts of some changes, where they stand and not wherever else the same term occurs."""

    def __init__(self, notation: Mapping[Symbol, str], measure: float, found: Sequence[Change]) -> None:
        super().__init__(notation, Style.DISPLAY, measure)
        self._wanted = {part for change in found for part in _new_parts(change)}
        holding = {term for change in found for term in (*change.above, change.new)}
        self._kept = {visible(arg) for term in holding for arg in term.args} - holding - self._wanted
        self._open = True  # whether a wanted term would be marked here

    @contextmanager
    def _marking(self, term: Term) -> Iterator[Callable[[str], str]]:
        was_open, marked = self._open, self._open and term in self._wanted
        self._open = was_open and not marked and term not in self._kept
        yield lambda text: CHANGED + text + UNCHANGED if marked and text else text
        self._open = was_open

    def printed(self, term: Term) -> Printed:
        with self._marking(term) as mark:
            text, level, closed = super().printed(term)
            return Printed(mark(text), level, mark(closed))

    def addend(self, term: Term, total: Term) -> str:
        with self._marking(term) as mark:
            return mark(super().addend(term, total))


def _new_parts(change: Change) -> set[Term]:
    """Of a sum or product, the arguments that are new; or all of them, for it may be only a run within a longer one."""
    old, new = change.old, change.new
    if new.op not in _FLAT:
        return {new}
    kept = set(old.args if old.op == new.op else [old])
    fresh = [arg for arg in new.args if arg not in kept]
    return set(map(visible, fresh if 0 < len(fresh) < len(new.args) else [new, *new.args]))
