"""Signs, quotients and powers. Each answer is certain, for every number that its arguments may stand for."""

from __future__ import annotations

from flint import arb, fmpq

from stepcheck.refute.values.polynomials import Poly
from stepcheck.refute.values.signals import Tie, Undecided, Undefined, Value
from stepcheck.refute.values.spans import Span

EXACT = (int, fmpq)
MAX_BITS = 8192  # larger rationals become balls
_ALLOWED_SIGNS = {"eq": (0,), "ne": (-1, 1), "lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}


def signs(x: Value) -> tuple[int, int]:
    """The least and the greatest sign that `x` may have."""
    if isinstance(x, EXACT):
        exact = (x > 0) - (x < 0)
        return exact, exact
    if type(x) is Poly:
        if not x.jet:
            raise Undecided
        least, most = signs(x.coefficients[0])
        return (least, most) if least == most != 0 else (-1, 1)  # a jet speaks for a neighbourhood
    low, high = (x.low, x.high) if type(x) is Span else (x, x)
    return (1 if low > 0 else 0 if low >= 0 else -1), (-1 if high < 0 else 0 if high <= 0 else 1)


def sign(x: Value) -> int:
    least, most = signs(x)
    if least != most:
        raise Tie
    return least


def compare(relation: str, left: Value, right: Value = 0) -> bool:
    least, most = signs(left + -right)
    answers = {each in _ALLOWED_SIGNS[relation] for each in range(least, most + 1)}
    if len(answers) > 1:
        raise Tie
    return answers.pop()


def require(condition: bool) -> None:
    if not condition:
        raise Undefined


def finite(x: arb) -> arb:
    if not x.is_finite():
        raise Tie
    return x


def exact(x: Value) -> Value:
    """The one spelling of an exact value, fit to be a key."""
    if type(x) is fmpq:
        return int(x.p) if x.q == 1 else x
    if isinstance(x, arb | Span | Poly):
        raise Undecided
    return x


def is_whole(x: Value) -> bool:
    if type(x) is Span and x.whole:
        return True
    if type(x) is arb and not x.contains_integer():
        return False
    return type(exact(x)) is int


def whole(x: Value) -> int:
    if type(x) is int:
        return x
    require(is_whole(x))
    return int(exact(x))


def bits(x: Value) -> int:
    return x.bit_length() if type(x) is int else x.height_bits() if type(x) is fmpq else 0


def tamed(x: Value) -> Value:
    return arb(x) if bits(x) > MAX_BITS else x


def inverse(x: Value) -> Value:
    require(sign(x) != 0)
    if type(x) is Poly:
        value = inverse(x.coefficients[0])
        return x.like([value, -integer_power(value, 2) * x.coefficients[1]])
    return fmpq(1, x) if type(x) is int else x.inverse() if type(x) is Span else 1 / x


def divide(top: Value, bottom: Value) -> Value:
    return top * inverse(bottom)


def integer_power(base: Value, n: int) -> Value:
    if n < 0:
        return integer_power(inverse(base), -n)
    if n <= 1:
        return base if n else 1
    if isinstance(base, EXACT):
        if base in (0, 1, -1):
            return base if n % 2 else base * base
        return base**n if bits(base) * n <= MAX_BITS else finite(arb(base) ** n)
    if type(base) is Span:
        return base.rising(lambda end: end**n) if n % 2 else abs(base).rising(lambda end: end**n, 0)
    if type(base) is not Poly:
        return finite(base * base if n == 2 else base**n)
    if base.jet:
        value, slope = base.coefficients
        return base.like([integer_power(value, n), n * integer_power(value, n - 1) * slope])
    half = integer_power(base * base, n // 2)
    return half * base if n % 2 else half


def rational_root(x: Value, degree: int) -> Value | None:
    """The root of a positive rational, if that is rational too."""
    x = fmpq(x)
    if degree > 64:
        return 1 if x == 1 else None
    root = fmpq(x.p.root(degree), x.q.root(degree))
    return root if root**degree == x else None
