"""Formulas in which what a step changes is marked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product

from stepcheck.render.changes import FLAT, Change
from stepcheck.render.latex.arithmetic import Style
from stepcheck.render.latex.breaks import CHANGED, UNCHANGED
from stepcheck.render.latex.terms import LatexPrinter
from stepcheck.render.printer import Printed, visible
from stepcheck.terms import Symbol, Term

_SPREAD = ("range", "ray", "interval", "and", "neg", "derivative")  # what holds one may print its arguments itself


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

    def addend(self, term: Term, total: Term, enclosed: bool) -> str:
        with self._marking(term) as mark:
            return mark(super().addend(term, total, enclosed))


def _places(change: Change) -> Iterator[tuple[Term | None, Term]]:
    """Each term to mark, under each term that it may be printed within. Of a sum or product, only what is new."""
    old, new, above, _ = change
    parts, holders = [new], list(above)
    if new.op in FLAT:
        kept = set(old.args if old.op == new.op else [old])
        fresh = [arg for arg in new.args if arg not in kept]
        if above and new not in map(visible, above[-1].args):  # a run within a longer sum or product
            repeated = Counter(above[-1].args) - Counter(new.args)
            parts = [arg for arg in fresh or new.args if arg not in repeated]
        elif 0 < len(fresh) < len(new.args):
            parts, holders = fresh, [*above, new]
    parents: list[Term | None] = [None, *holders][-2 if holders and holders[-1].op in _SPREAD else -1 :]
    return product(parents, map(visible, parts))
