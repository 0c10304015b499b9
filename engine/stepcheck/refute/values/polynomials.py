"""Polynomials in an indeterminate, whole (for exact integrals) or cut after the linear term (for derivatives)."""

from __future__ import annotations

from itertools import count, zip_longest

from stepcheck.refute.values.signals import Undecided, Value
from stepcheck.refute.values.spans import PLAIN, Span

_MAX_DEGREE = 80
_levels = count()


class Poly:
    """Coefficients may be polynomials in older indeterminates, which have a lower `level`.

    A `jet` is a function's value and slope at a point, where the function is smooth.
    """

    __slots__ = ("coefficients", "jet", "level")

    def __init__(self, level: int, jet: bool, coefficients: list[Value]) -> None:
        self.level, self.jet, self.coefficients = level, jet, coefficients

    def like(self, coefficients: list[Value]) -> Poly:
        return Poly(self.level, self.jet, coefficients)

    def coefficients_of(self, value: Value) -> list[Value]:
        """`value` as a polynomial in this one's indeterminate."""
        return value.coefficients if type(value) is Poly and value.level == self.level else [value]

    def slope_of(self, value: Value) -> Value:
        return [*self.coefficients_of(value), 0][1]

    def __add__(self, other: Value) -> Value:
        if not isinstance(other, _NUMBERS):
            return NotImplemented
        if type(other) is Poly and other.level > self.level:
            return other + self
        pairs = zip_longest(self.coefficients, self.coefficients_of(other))
        return self.like([b if a is None else a if b is None else a + b for a, b in pairs])

    def __mul__(self, other: Value) -> Value:
        if not isinstance(other, _NUMBERS):
            return NotImplemented
        if type(other) is not Poly or other.level < self.level:
            return self.like([a * other for a in self.coefficients])
        if other.level > self.level:
            return other * self
        ours, theirs = self.coefficients, other.coefficients
        if self.jet:
            return self.like([ours[0] * theirs[0], ours[0] * theirs[1] + ours[1] * theirs[0]])
        if len(ours) + len(theirs) > _MAX_DEGREE:
            raise Undecided
        product: list[Value] = [0] * (len(ours) + len(theirs) - 1)
        for i, a in enumerate(ours):
            for j, b in enumerate(theirs):
                product[i + j] += a * b
        return self.like(product)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Poly:
        return self.like([-a for a in self.coefficients])


_NUMBERS = (*PLAIN, Span, Poly)


def indeterminate() -> Poly:
    return Poly(next(_levels), False, [0, 1])


def jet_at(point: Value) -> Poly:
    return Poly(next(_levels), True, [point, 1])


def horner(coefficients: list[Value], point: Value) -> Value:
    total: Value = 0
    for coefficient in reversed(coefficients):
        total = total * point + coefficient
    return total
