"""Sizes of matrices, found by making sums and products fit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise

from stepcheck.terms import ONE, ZERO, Kind, Term, mul, node, shape, substitute, variable
from stepcheck.tex.tokens import Unreadable

_UNKNOWN = -2  # the serial of a size that the text has not named
_MISFIT = "matrices whose shapes do not fit"


def unknown_size(name: str) -> Term:
    return variable(name, Kind.NAT, _UNKNOWN)


def is_unknown_size(term: Term) -> bool:
    return term.op == "variable" and term.data.serial == _UNKNOWN


def as_number(term: Term) -> Term:
    return node("scalar", term) if shape(term) == (ONE, ONE) else term


@dataclass
class Shapes:
    equals: dict[Term, Term] = field(default_factory=dict)
    arrays: dict[tuple[Term, Term], None] = field(default_factory=dict)  # shapes that must not turn out to be 1 × 1
    made: int = 0

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        equals, arrays = dict(self.equals), dict(self.arrays)
        try:
            yield
            if any(self.find(rows) is self.find(columns) is ONE for rows, columns in self.arrays):
                raise Unreadable(_MISFIT)
        except Unreadable:
            self.equals, self.arrays = equals, arrays
            raise

    def fresh(self) -> Term:
        self.made += 1
        return unknown_size(f"size_{self.made}")

    def find(self, size: Term) -> Term:
        while size in self.equals:
            size = self.equals[size]
        return size

    def unify(self, first: Term, second: Term) -> None:
        """The size that stays is the better named."""
        first, second = sorted(map(self.find, (first, second)), key=_rank)
        if first is not second:
            if not is_unknown_size(second):
                raise Unreadable(_MISFIT)
            self.equals[second] = first

    def fitted(self, term: Term) -> Term:
        return substitute(term, {size: self.find(size) for size in term.free if size in self.equals})

    def of(self, term: Term) -> tuple[Term, Term]:
        found = shape(self.fitted(term))
        if found is None:
            raise Unreadable(_MISFIT if term.kind is Kind.MATRIX else "a number where a matrix is needed")
        return found

    def square(self, term: Term) -> Term:
        self.unify(*self.of(term))
        return self.fitted(term)

    def number(self, term: Term) -> Term:
        if term.kind is Kind.MATRIX:
            for size in self.of(term):
                self.unify(size, ONE)
            return node("scalar", self.fitted(term))
        if term.kind not in (Kind.NAT, Kind.INTEGER, Kind.REAL, Kind.ELEMENT):
            raise Unreadable(
                "arithmetic on infinity"
                if term.kind is Kind.INFINITE
                else "a relation or event where a number is needed"
            )
        return term

    def alike(self, terms: Sequence[Term]) -> list[Term]:
        """The terms of a sum or the sides of an equation. A `0` takes the shape of the others."""
        terms = [as_number(self.fitted(term)) for term in terms]
        matrices = [term for term in terms if term.kind is Kind.MATRIX]
        if not matrices or any(term.kind is not Kind.MATRIX and term is not ZERO for term in terms):
            return [self.number(term) for term in terms]
        for other in matrices[1:]:
            for sizes in zip(self.of(matrices[0]), self.of(other), strict=True):
                self.unify(*sizes)
        return [node("zeros", *self.of(matrices[0])) if term is ZERO else self.fitted(term) for term in terms]

    def product(self, factors: Sequence[Term]) -> Term:
        """A row times a column is a number wherever it stands, as in `x' y A` and `A x' y`."""
        done: list[Term] = []
        for factor in factors:
            done.append(factor if factor.kind is Kind.MATRIX else self.number(factor))
            places = [place for place, each in enumerate(done) if each.kind is Kind.MATRIX]
            if factor.kind is not Kind.MATRIX or len(places) < 2:
                continue
            (rows, columns), before = self.of(factor), self.of(done[places[-2]])[1]
            if rows is not ONE or before is ONE:
                self.unify(before, rows)
            starts = [place for place in places if self.of(done[place])[0] is ONE]
            if starts and columns is ONE and len(done) - starts[-1] > 1:
                done[starts[-1] :] = [node("scalar", self.fitted(mul(*done[starts[-1] :])))]
        matrices = [each for each in done if each.kind is Kind.MATRIX]
        for left, right in pairwise(matrices):
            self.unify(self.of(left)[1], self.of(right)[0])
        return as_number(self.fitted(mul(*done)))


def _rank(size: Term) -> tuple[bool, bool, str]:
    name = size.data.name if is_unknown_size(size) else ""
    return bool(name), name.startswith("size_"), name
