"""Values for one cell at which the two sides of a relation meet."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise

from flint import arb, fmpq, fmpq_poly

from stepcheck.refute.values.arithmetic import EXACT, bits, divide, exact
from stepcheck.refute.values.polynomials import indeterminate
from stepcheck.refute.values.signals import NoValue, Value
from stepcheck.refute.values.spans import PLAIN

Gap = Callable[[Value], Value]  # the difference of the two sides, as a function of the cell

_GRID = [fmpq(k, 8) for k in (-160, -32, -16, -8, -4, -1, 0, 1, 2, 4, 6, 7, 8, 12, 16, 24, 40, 160)]


def _tried(gap: Gap, x: Value) -> Value | None:
    try:
        value = gap(x)
    except NoValue:
        return None
    return value if isinstance(value, PLAIN) else None


def rational_roots(gap: Gap, start: Value) -> list[Value]:
    """Likely roots, supposing the gap to be a polynomial or else a quotient of linear functions."""
    x = indeterminate()
    try:
        coefficients = x.coefficients_of(gap(x))
        if all(isinstance(each, EXACT) for each in coefficients):
            polynomial = fmpq_poly(coefficients)
            return [exact(root) for root, _ in polynomial.roots()] if polynomial.degree() > 0 else []
    except NoValue:
        pass
    xs = [start + step for step in (fmpq(1, 7), fmpq(2, 7), fmpq(3, 7))] if isinstance(start, EXACT) else []
    ys = [y for each in xs if isinstance(y := _tried(gap, each), EXACT)]
    if len(ys) < 3:
        return []
    # Such a function keeps cross-ratios, which gives the argument that it sends to 0.
    left, right = (xs[1] - xs[2]) * (ys[1] - ys[0]) * ys[2], (xs[1] - xs[0]) * (ys[1] - ys[2]) * ys[0]
    root = divide(left * xs[0] - right * xs[2], left - right) if left != right else None
    return [exact(root)] if root is not None and bits(root) < 64 else []


def bracketed_roots(gap: Gap, radius: arb) -> Iterator[Value]:
    """Exact roots on a grid, and small balls round the changes of sign between its points."""
    values = [(x, y) for x in _GRID if (y := _tried(gap, x)) is not None]
    yield from (exact(x) for x, y in values if y == 0)
    for (a, at_a), (b, at_b) in pairwise(values):
        if at_a * at_b < 0 and (root := _narrowed(gap, arb(a), arb(b), arb(at_a), arb(at_b), radius)) is not None:
            yield root


def _narrowed(gap: Gap, a: arb, b: arb, at_a: arb, at_b: arb, radius: arb) -> arb | None:
    """The Illinois method."""
    for _ in range(40):
        c = ((a * at_b - b * at_a) / (at_b - at_a)).mid()
        if not c.is_finite() or (found := _tried(gap, c)) is None:
            return None
        at_c = arb(found)
        if at_c.contains(0) or abs(c - b) < radius / 64:
            error = at_c.rad() * abs((b - a) / (at_b - at_a)) * 16
            return c + arb(0, radius.max(error).upper())
        a, at_a = (b, at_b) if at_c * at_b < 0 else (a, at_a / 2)
        b, at_b = c, at_c.mid()
    return None
