"""Where the two sides of a step differ. This compares how they are written, and claims nothing of their values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from stepcheck.render.latex.arithmetic import Style
from stepcheck.render.latex.breaks import CHANGED, UNCHANGED
from stepcheck.render.latex.terms import LatexPrinter
from stepcheck.render.printer import Printed, visible
from stepcheck.terms import BINDERS, SCALAR, TRUE, Kind, Symbol, Term, node

_FLAT = ("add", "mul")
_SPREAD = ("range", "ray", "interval", "and", "neg", "derivative")  # what holds one may print its arguments itself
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
        self._wanted = {place for change in found for place in _places(change)}
        self._trail = {term for change in found for term in (*change.above, change.new)}
        self._aside = {part for term in self._trail for part in term.args} - self._trail
        self._parent: Term | None = None  # the nearest term of the trail that is being printed
        self._open = True  # whether nothing above is marked, or off the trail

    @contextmanager
    def _marking(self, term: Term) -> Iterator[Callable[[str], str]]:
        outer = self._parent, self._open
        marked = self._open and (self._parent, term) in self._wanted
        self._open = self._open and not marked and (term not in self._aside or term is not visible(term))
        self._parent = term if term in self._trail else self._parent
        yield lambda text: CHANGED + text + UNCHANGED if marked and text else text
        self._parent, self._open = outer

    def printed(self, term: Term) -> Printed:
        with self._marking(term) as mark:
            text, level, closed = super().printed(term)
            return Printed(mark(text), level, mark(closed))

    def addend(self, term: Term, total: Term) -> str:
        with self._marking(term) as mark:
            return mark(super().addend(term, total))


def _places(change: Change) -> Iterator[tuple[Term | None, Term]]:
    """Each term to mark, under each term that it may be printed within. Of a sum or product, only what is new."""
    old, new, above, _ = change
    parts, holders = [new], list(above)
    if new.op in _FLAT:
        kept = set(old.args if old.op == new.op else [old])
        fresh = [arg for arg in new.args if arg not in kept]
        if above and new not in map(visible, above[-1].args):  # a run within a longer sum or product
            repeated = Counter(above[-1].args) - Counter(new.args)
            parts = [arg for arg in fresh or new.args if arg not in repeated]
        elif 0 < len(fresh) < len(new.args):
            parts, holders = fresh, [*above, new]
    parents: list[Term | None] = [None, *holders][-2 if holders and holders[-1].op in _SPREAD else -1 :]
    return product(parents, map(visible, parts))
