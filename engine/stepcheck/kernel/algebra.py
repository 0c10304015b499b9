"""The one algebra rule: a term equals its normal form as a fraction of polynomials over opaque atoms."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from stepcheck.kernel.theorem import Theorem, derive, require
from stepcheck.terms import MINUS_ONE, SCALAR, ZERO, Term, add, at_most, equal, mul, nonzero, number, power

Oracle = Callable[[Term], Theorem | None]  # finds a proof of a side condition, if it can
Polynomial = Any  # flint's fmpq_mpoly
Quotient = tuple[Polynomial, Polynomial]  # the denominator is never zero in value
Degrees = dict[int, int]  # of a monomial, by the places of the generators

_GENERATOR = re.compile(r"x(\d+)(?:\^(\d+))?")
MAX_MONOMIALS = 20_000
MAX_EXPONENT = 2_000  # a larger power, or a root of larger order, is an atom
MAX_BITS = 200_000
MAX_FACTORED = 200  # atoms in a polynomial: to factor one with 2,000 takes FLINT gigabytes


class TooLargeError(Exception):
    """Multiplying out would pass a stated limit."""


def expand(term: Term, oracle: Oracle) -> Theorem:
    """⊢ t = a sum of monomials, in which each irreducible denominator is a factor with a negative exponent."""
    powers, conditions = _licensed(term, oracle)
    return derive(equal(term, _expanded(term, powers)), conditions)


def factor(term: Term, oracle: Oracle) -> Theorem:
    """⊢ t = a number times a product of powers of irreducible polynomials."""
    powers, conditions = _licensed(term, oracle)
    return derive(equal(term, _factored(term, powers)), conditions)


def identity(left: Term, right: Term, oracle: Oracle) -> Theorem | None:
    """⊢ s = t, if their difference is 0 as a fraction."""
    difference = add(left, mul(MINUS_ONE, right))
    require(left.kind in SCALAR and right.kind in SCALAR, "not numbers")
    powers, conditions = _licensed(difference, oracle)
    return derive(equal(left, right), conditions) if _vanishes(difference, powers) else None


@lru_cache(maxsize=1 << 14)
def _expanded(term: Term, powers: frozenset[Term]) -> Term:
    field = _Field(term, powers)
    return field.expanded(*field.reduced(term))


@lru_cache(maxsize=1 << 12)
def _factored(term: Term, powers: frozenset[Term]) -> Term:
    field = _Field(term, powers)
    return field.factored(*field.reduced(term))


@lru_cache(maxsize=1 << 12)
def _vanishes(term: Term, powers: frozenset[Term]) -> bool:
    return bool(_Field(term, powers).reduced(term)[0].is_zero())


def _licensed(term: Term, oracle: Oracle) -> tuple[frozenset[Term], list[Theorem]]:
    """The powers that are arithmetic, and the theorems that make them so. Any other power is an atom.

    A power b^(p/q) is arithmetic if the oracle shows b != 0 where p < 0, and b >= 0 where q > 1.
    """
    require(term.kind in SCALAR and not term.loose, "not a closed number")
    conditions: list[Theorem] = []
    asked: dict[Term, bool] = {}

    def knows(condition: Term) -> bool:
        proof = oracle(condition)
        if proof is not None:
            require(proof.statement is condition, "the oracle proved something else")
            conditions.append(proof)
        return proof is not None

    pending = list(reversed(_outermost_powers(term)))
    while pending:
        if (each := pending.pop()) not in asked:
            base, exponent = each.args[0], each.args[1].data
            asked[each] = (
                max(abs(exponent.numerator), exponent.denominator) <= MAX_EXPONENT
                and (exponent.numerator >= 0 or knows(nonzero(base)))
                and (exponent.denominator == 1 or knows(at_most(ZERO, base)))
            )
            pending += reversed(_outermost_powers(base)) if asked[each] else ()
    return frozenset([each for each in asked if asked[each]]), conditions


@lru_cache(maxsize=1 << 15)
def _outermost_powers(term: Term) -> tuple[Term, ...]:
    """Those with a number for an exponent, among its summands and factors."""
    if term.op in ("add", "mul"):
        return tuple(dict.fromkeys([each for arg in term.args if arg.args for each in _outermost_powers(arg)]))
    return (term,) if term.op == "pow" and term.args[1].op == "number" else ()


class _Field:
    """The fractions over the atoms of one term, in which `powers` are arithmetic.

    The base b of a fractional power has a root of some order L among the generators, tied to it by root^L = b.
    """

    def __init__(self, term: Term, powers: frozenset[Term]) -> None:
        self.powers = powers
        self.arithmetic: dict[Term, bool] = {}
        self.orders: dict[Term, int] = {}
        self._survey(term)
        atoms = [each for each, is_arithmetic in self.arithmetic.items() if not is_arithmetic]
        # Roots of sums come first, outermost first, so that dividing by root^L - b lowers the root's degree.
        tied = sorted((base for base in self.orders if self.arithmetic[base]), key=lambda base: (-base.size, base))
        self.bases = tied + sorted(atoms, key=_innermost_first)
        self.constant, self.one, generators = _ring(len(self.bases) or 1)
        self.roots = dict(zip(self.bases, generators, strict=False))
        self.values: dict[Term, Quotient] = {
            atom: (self.roots[atom] ** self.orders[atom] if atom in self.orders else self.roots[atom], self.one)
            for atom in atoms
        }
        self.ties = []
        for base in tied:
            top, bottom = self._value(base)
            if bottom.is_one():
                self.ties.append((self.roots[base], self.orders[base], top))

    def _survey(self, term: Term) -> None:
        if term in self.arithmetic:
            return
        operands = term.args if term.op in ("add", "mul") else ()
        if term in self.powers:
            base, order = term.args[0], term.args[1].data.denominator
            operands = (base,)
            if order > 1:
                self.orders[base] = lcm(self.orders.get(base, 1), order)
        self.arithmetic[term] = bool(operands) or term.op == "number"
        for operand in operands:
            self._survey(operand)

    def _value(self, term: Term) -> Quotient:
        if term not in self.values:
            self.values[term] = self._compute(term)
        return self.values[term]

    def _compute(self, term: Term) -> Quotient:
        if term.op == "number":
            return self.constant(fmpq(term.data.numerator, term.data.denominator)), self.one
        if term.op == "pow":
            base, exponent = term.args[0], term.args[1].data
            if exponent.denominator == 1:
                top, bottom = self._value(base)
            else:
                top, bottom, exponent = self.roots[base], self.one, exponent * self.orders[base]
            if exponent < 0:
                top, bottom = bottom, top
            return _raised(top, abs(int(exponent))), _raised(bottom, abs(int(exponent)))
        return self._joined(term.op, [self._value(arg) for arg in term.args])

    def _joined(self, op: str, operands: list[Quotient]) -> Quotient:
        """Their sum or product. Many are taken by halves, since each operation copies its operands."""
        if len(operands) > 16:
            half = len(operands) // 2
            operands = [self._joined(op, operands[:half]), self._joined(op, operands[half:])]
        top, bottom = operands[0]
        for other_top, other_bottom in operands[1:]:
            if op == "mul":
                top = _times(top, other_top)
                bottom = bottom if other_bottom is self.one else _times(bottom, other_bottom)
            elif bottom == other_bottom:
                top = top + other_top
            else:
                shared = bottom.gcd(other_bottom)
                top = _times(top, other_bottom / shared) + _times(other_top, bottom / shared)
                bottom = _times(bottom, other_bottom / shared)
        return top, bottom

    def reduced(self, term: Term) -> Quotient:
        """In lowest terms, with each root below its order and, where it is a factor, out of the denominator."""
        top, bottom = self._value(term)
        for root, order, base in self.ties:
            while not bottom.is_zero() and (bottom % root).is_zero():
                top, bottom = top * root ** (order - 1), bottom / root * base
            top, bottom = top % (root**order - base), bottom % (root**order - base)
        if bottom.is_zero():  # the side conditions contradict each other
            return self.constant(0), self.one
        if bottom.is_one():
            return top, bottom
        shared = top.gcd(bottom)
        return top / shared, bottom / shared

    def expanded(self, top: Polynomial, bottom: Polynomial) -> Term:
        if bottom.is_one():
            return add(*self._monomials(top))
        single = bottom.term_content()
        scale, divisors = _factors(bottom / single)
        named = sorted((add(*self._monomials(divisor)), int(count), divisor) for divisor, count in divisors)
        lowered = next(_degrees(single))
        pieces = self._partial_fractions(top / scale / single.leading_coefficient(), named)
        return add(*[each for part, below in pieces for each in self._monomials(part, lowered, below)])

    def _partial_fractions(
        self, top: Polynomial, divisors: list[tuple[Term, int, Polynomial]]
    ) -> list[tuple[Polynomial, tuple[Term, ...]]]:
        """`top` over the product of the divisors, as pieces whose numerators none of their own divisors reduces."""
        pieces: list[tuple[Polynomial, tuple[Term, ...]]] = [(top, ())]
        for name, count, divisor in divisors:
            split = []
            for part, below in pieces:
                for left in range(count, 0, -1):
                    part, remainder = divmod(part, divisor)
                    split.append((remainder, (*below, power(name, number(-left)))))
                split.append((part, below))
            pieces = [piece for piece in split if not piece[0].is_zero()]
        return pieces

    def factored(self, top: Polynomial, bottom: Polynomial) -> Term:
        (scale, above), (divisor, below) = _factors(top), _factors(bottom)
        signed = [*above, *[(part, -count) for part, count in below]]
        factors = sorted(self._raised_term(part, int(count)) for part, count in signed)
        return _scaled(scale / divisor, factors)

    def _raised_term(self, part: Polynomial, count: int) -> Term:
        if len(part) == 1 and part.leading_coefficient() == 1:
            return mul(*self._powers({place: degree * count for place, degree in next(_degrees(part)).items()}))
        return power(add(*self._monomials(part)), number(count))

    def _monomials(
        self, polynomial: Polynomial, lowered: Degrees | None = None, below: tuple[Term, ...] = ()
    ) -> Iterator[Term]:
        for coefficient, degrees in zip(polynomial.coeffs(), _degrees(polynomial), strict=not polynomial.is_zero()):
            if lowered:
                degrees = {place: degrees.get(place, 0) - lowered.get(place, 0) for place in sorted(degrees | lowered)}
            yield _scaled(coefficient, [*self._powers(degrees), *below])

    def _powers(self, degrees: Degrees) -> list[Term]:
        raised = [(self.bases[place], degree) for place, degree in degrees.items() if degree]
        return [
            power(base, number(Fraction(degree, self.orders[base]) if base in self.orders else degree))
            for base, degree in raised
        ]


@lru_cache(maxsize=32)
def _ring(size: int) -> tuple[Callable[[Any], Polynomial], Polynomial, tuple[Polynomial, ...]]:
    """Its maker of constants, its 1 and its generators."""
    ring = fmpq_mpoly_ctx.get(("x", size), "lex")
    return ring.constant, ring.constant(1), ring.gens()


def _degrees(polynomial: Polynomial) -> Iterator[Degrees]:
    """Of each monomial in turn. They are read from text, the only form in which FLINT leaves out the zeros."""
    for monomial in polynomial.str().split(" ")[::2]:  # -3/4*x0*x5^2 - x7 + 2
        yield {int(place): int(degree or 1) for place, degree in _GENERATOR.findall(monomial)}


@lru_cache(maxsize=1 << 13)
def _innermost_first(atom: Term) -> tuple[bool, int, int, Term]:
    """Atoms that vary with the outcome or an inner index lead, so that division leaves outer factors whole."""
    return not atom.random, -max([0, *[free.data.serial for free in atom.free]]), atom.digest, atom


def _scaled(coefficient: fmpq, factors: list[Term]) -> Term:
    if coefficient == 1:
        return mul(*factors)
    top, bottom = int(coefficient.p), int(coefficient.q)
    return mul(number(top if bottom == 1 else Fraction(top, bottom)), *factors)


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) * len(second) > 50 * MAX_MONOMIALS or len(product := first * second) > MAX_MONOMIALS:
        raise TooLargeError(f"a product has more than {MAX_MONOMIALS:,} terms")
    return product


def _raised(base: Polynomial, exponent: int) -> Polynomial:
    if len(base) > 1 and comb(len(base) + exponent - 1, exponent) > MAX_MONOMIALS:
        raise TooLargeError(f"a power has more than {MAX_MONOMIALS:,} terms")
    if exponent * max([0, *[each.height_bits() for each in base.coeffs()]]) > MAX_BITS:
        raise TooLargeError(f"a number has more than {MAX_BITS:,} bits")
    return base**exponent


def _factors(polynomial: Polynomial) -> Any:
    """A number, and polynomials with their multiplicities, whose product it is."""
    if sum(degree > 0 for degree in polynomial.degrees()) <= MAX_FACTORED:
        return polynomial.factor()
    scale = polynomial.leading_coefficient()
    return scale, [(polynomial / scale, 1)]
