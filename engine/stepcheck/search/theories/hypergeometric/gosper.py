"""Gosper's algorithm, with parameters as in Zeilberger's: which combination of similar terms telescopes?"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import prod
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from stepcheck.search.polynomials import factors
from stepcheck.search.registry import Stuck
from stepcheck.search.theories.hypergeometric.formal import HIGHEST_DEGREE, factored, is_field_operation
from stepcheck.terms import Term, add, mul, number, over, power

Polynomial = Any  # flint's fmpq_mpoly


def telescoper(index: Term, ratio: Term, multiples: Sequence[Term]) -> tuple[list[Term], Term]:
    """Constants c and a rational R for which f + c1 m1 f + c2 m2 f + ... is the forward difference of R f.

    `ratio` is f(index + 1) / f(index). It and the multiples m are rational, and factored.
    """
    ring = _Ring(index, [ratio, *multiples])
    fractions = [(ring.one, ring.one), *map(ring.fraction, multiples)]
    common = reduce(lambda a, b: a * b / a.gcd(b), [bottom for _, bottom in fractions])
    top, bottom = ring.fraction(ratio)
    a, b, c = _gosper_form(ring, top * common, bottom * ring.shifted(common, 1))
    b = ring.shifted(b, -1)
    sides = [c * top * (common / bottom) for top, bottom in fractions]
    degree = _degree_bound(ring, a, b, max(map(_degree, sides)))
    basis = [ring.index**exponent for exponent in range(degree + 1)]
    columns = [*[a * ring.shifted(each, 1) - b * each for each in basis], *[-each for each in sides[1:]], sides[0]]
    solution = [over(ring.term(top), ring.term(bottom)) for top, bottom in _solve(ring, columns)]
    polynomial = add(*[mul(scale, ring.term(each)) for scale, each in zip(solution, basis, strict=False)])
    certificate = over(mul(ring.term(b), polynomial), mul(ring.term(c), ring.term(common)))
    return [factored(each) for each in solution[len(basis) :]], certificate


class _Ring:
    """Polynomials in the index and in whatever else some terms are made of."""

    def __init__(self, index: Term, terms: Sequence[Term]) -> None:
        self.atoms = [index, *sorted({atom for term in terms for atom in self._atoms_of(term)} - {index})]
        ring = fmpq_mpoly_ctx.get(("x", len(self.atoms)), "lex")
        self.index, *self.parameters = ring.gens()
        self.one = ring.constant(1)

    def _atoms_of(self, term: Term) -> list[Term]:
        return [atom for arg in term.args for atom in self._atoms_of(arg)] if is_field_operation(term) else [term]

    def fraction(self, term: Term) -> tuple[Polynomial, Polynomial]:
        top = bottom = self.one
        for each in factors(term):
            if each.op == "pow" and is_field_operation(each) and each.args[1].data < 0:
                bottom = bottom * self.polynomial(each.args[0]) ** int(-each.args[1].data)
            else:
                top = top * self.polynomial(each)
        return top, bottom

    def polynomial(self, term: Term) -> Polynomial:
        if not is_field_operation(term):
            return [self.index, *self.parameters][self.atoms.index(term)]
        if term.op == "number":
            return self.one * fmpq(term.data.numerator, term.data.denominator)
        if term.op == "pow":
            return self.polynomial(term.args[0]) ** int(term.args[1].data)
        operands = map(self.polynomial, term.args)
        return sum(operands) if term.op == "add" else prod(operands)

    def term(self, polynomial: Polynomial) -> Term:
        def monomial(degrees: Sequence[int], scale: fmpq) -> Term:
            powers = [power(atom, number(int(n))) for atom, n in zip(self.atoms, degrees, strict=True) if n]
            return mul(number(Fraction(int(scale.p), int(scale.q))), *powers)

        return add(*[monomial(*each) for each in polynomial.terms()])

    def shifted(self, polynomial: Polynomial, by: int) -> Polynomial:
        return polynomial.compose(self.index + by, *self.parameters)

    def coefficient(self, polynomial: Polynomial, degree: int) -> Polynomial:
        return polynomial // self.index**degree % self.index if degree >= 0 else 0 * self.one


def _degree(polynomial: Polynomial) -> int:
    return int(polynomial.degrees()[0])


def _natural(top: Polynomial, bottom: Polynomial) -> int | None:
    """The quotient, if it is a small natural number."""
    return next((value for value in range(HIGHEST_DEGREE) if top == value * bottom), None)


def _gosper_form(ring: _Ring, a: Polynomial, b: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial]:
    """a / b as a(i) / b(i) * c(i + 1) / c(i), where no factor of a(i) divides b(i + d) for a natural number d."""
    c = ring.one
    for distance in range(HIGHEST_DEGREE):
        shared = a.gcd(ring.shifted(b, distance))
        if _degree(shared) > 0:
            a, b = a / shared, b / ring.shifted(shared, -distance)
            c *= prod(ring.shifted(shared, -step) for step in range(1, distance + 1))
    return a, b, c


def _degree_bound(ring: _Ring, a: Polynomial, b: Polynomial, wanted: int) -> int:
    """How high the degree of x can be, if a(i) x(i + 1) - b(i) x(i) has the degree wanted."""
    highest = max(_degree(a), _degree(b))
    if max(highest, wanted) > HIGHEST_DEGREE:
        raise Stuck
    if _degree(a - b) == highest:
        return wanted - highest
    cancelling = _natural(ring.coefficient(b - a, highest - 1), ring.coefficient(a, highest))
    return max(wanted - highest + 1, cancelling or 0)


def _solve(ring: _Ring, columns: Sequence[Polynomial]) -> list[tuple[Polynomial, Polynomial]]:
    """The last column as a combination of the earliest others that will do, with fractions free of the index."""
    rows = [[ring.coefficient(each, degree) for each in columns] for degree in range(max(map(_degree, columns)) + 1)]
    pivots: dict[int, list[Polynomial]] = {}
    for place in range(len(columns)):
        pivot = next((row for row in rows if not row[place].is_zero()), None)
        if pivot is not None:
            rows = [_eliminated(row, pivot, place) for row in rows if row is not pivot]
            pivots = {earlier: _eliminated(row, pivot, place) for earlier, row in pivots.items()} | {place: pivot}
    if len(columns) - 1 in pivots:
        raise Stuck
    return [
        (pivots[place][-1], pivots[place][place]) if place in pivots else (0 * ring.one, ring.one)
        for place in range(len(columns) - 1)
    ]


def _eliminated(row: list[Polynomial], pivot: list[Polynomial], place: int) -> list[Polynomial]:
    row = [mine * pivot[place] - theirs * row[place] for mine, theirs in zip(row, pivot, strict=True)]
    content = reduce(lambda a, b: a.gcd(b), row)
    return row if content.is_zero() else [each / content for each in row]
