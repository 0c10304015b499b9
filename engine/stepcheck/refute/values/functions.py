"""The language's functions of real numbers: exact where the value is plainly rational, enclosed otherwise."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from flint import acb, arb, fmpq

from stepcheck.refute.values.arithmetic import (
    EXACT,
    compare,
    divide,
    finite,
    integer_power,
    inverse,
    is_whole,
    rational_root,
    require,
    sign,
    signs,
    tamed,
    whole,
)
from stepcheck.refute.values.polynomials import Poly
from stepcheck.refute.values.signals import Tie, Undecided, Value
from stepcheck.refute.values.spans import INFINITY, LINE, Span

_LONGEST_PRODUCT = 500


@dataclass(frozen=True)
class Function:
    """A function that is smooth inside its domain."""

    on_ball: Callable[[arb], arb]
    slope: Callable[[Value], Value]
    rational: tuple[int, int] | None = None  # an argument at which the value is exact, and that value
    domain: Callable[[Value], bool] = lambda _: True
    rises: tuple[Value, Value] | None = None  # if it is increasing: bounds on its values
    on_span: Callable[[Span], Span] | None = None

    def __call__(self, x: Value) -> Value:
        require(self.domain(x))
        if type(x) is Poly:
            if not x.jet:
                raise Undecided
            value, slope = x.coefficients
            return x.like([self(value), self.slope(value) * slope])
        if type(x) is Span:
            if self.rises:
                return x.rising(self.on_ball, *self.rises)
            return self.on_span(x) if self.on_span else _through_ball(self.on_ball, x)
        if self.rational and isinstance(x, EXACT) and x == self.rational[0]:
            return self.rational[1]
        return finite(self.on_ball(arb(x)))


def _through_ball(function: Callable[[arb], arb], x: Span) -> Span:
    image = finite(function(finite(x.ball())))
    return Span(image, image)


def _wave(function: Callable[[arb], arb]) -> Callable[[Span], Span]:
    def on_span(x: Span) -> Span:
        image = _through_ball(function, x) if x.ball().is_finite() else LINE
        return Span(max(image.low, arb(-1)), min(image.high, arb(1)))

    return on_span


def _gamma_on_span(x: Span) -> Span:
    if x.low >= 2:
        return x.rising(arb.gamma, 1)
    return abs(x + 2).rising(arb.gamma, 1) * inverse(x * (x + 1)) if x.low > 0 else _through_ball(arb.gamma, x)


def _off_poles(x: Value) -> bool:
    if type(x) is Poly:
        return _off_poles(x.coefficients[0] if x.jet else sign(x))
    return signs(x)[0] > 0 or not is_whole(x.ball() if type(x) is Span else x)


def _polygamma(order: int) -> Function:
    return Function(lambda x: acb(x).polygamma(order).real, lambda x: _polygamma(order + 1)(x), domain=_off_poles)


def _square(x: Value) -> Value:
    return integer_power(x, 2)


def _in_unit_range(x: Value) -> bool:
    return compare("le", x, 1) and compare("ge", x, -1)


def _arcsine_slope(x: Value) -> Value:
    return inverse(sqrt(1 + -_square(x)))


_ANY = (-INFINITY, INFINITY)
exp: Function = Function(arb.exp, lambda x: exp(x), (0, 1), rises=(0, INFINITY))
log = Function(arb.log, inverse, (1, 0), lambda x: compare("gt", x), _ANY)
sin: Function = Function(arb.sin, lambda x: cos(x), (0, 0), on_span=_wave(arb.sin))
cos: Function = Function(arb.cos, lambda x: -sin(x), (0, 1), on_span=_wave(arb.cos))
sinh: Function = Function(arb.sinh, lambda x: cosh(x), (0, 0), rises=_ANY)
cosh: Function = Function(arb.cosh, sinh, (0, 1), on_span=lambda x: abs(x).rising(arb.cosh, 1))
erf = Function(arb.erf, lambda x: exp(-_square(x)) * (2 / arb.pi().sqrt()), (0, 0), rises=(-1, 1))
digamma = Function(arb.digamma, _polygamma(1), domain=_off_poles)
_gamma: Function = Function(arb.gamma, lambda x: gamma(x) * digamma(x), domain=_off_poles, on_span=_gamma_on_span)


def gamma(x: Value) -> Value:
    if isinstance(x, EXACT) and is_whole(x) and 0 < x <= _LONGEST_PRODUCT:
        return math.factorial(whole(x) - 1)
    return _gamma(x)


def factorial(n: Value) -> Value:
    require(is_whole(n) and compare("ge", n))
    return gamma(n + 1)


def binomial(n: Value, k: Value) -> Value:
    if type(k) is Span and k.whole:
        return LINE
    k = whole(k)
    if isinstance(n, EXACT) and is_whole(n) and n >= 0:
        k = min(k, whole(n) - k)
    if k < 0:
        return 0
    if k > _LONGEST_PRODUCT:
        if not compare("gt", n + (1 - k)):
            raise Undecided
        return divide(gamma(n + 1), gamma(k + 1) * gamma(n + (1 - k)))
    return tamed(divide(math.prod(n + -i for i in range(k)), math.factorial(k)))


def beta(a: Value, b: Value) -> Value:
    if not (compare("gt", a) and compare("gt", b)):
        raise Undecided  # the language does not say whether it is continued beyond Euler's integral
    return divide(gamma(a) * gamma(b), gamma(a + b))


def power(base: Value, exponent: Value) -> Value:
    rational = isinstance(exponent, EXACT)
    if rational and is_whole(exponent):
        return integer_power(base, whole(exponent))
    if type(base) is Span and base.low >= 0 and rational and exponent > 0:
        return base.rising(lambda end: end ** arb(exponent), 0)
    side = sign(base)
    if side < 0 and type(exponent) is Span and exponent.whole:
        return power(-base, exponent) * Span(-1, 1)
    if side < 0:
        return integer_power(base, whole(exponent))
    if side == 0:
        require(compare("ge", exponent))
        return 1 - sign(exponent)
    if rational and isinstance(base, EXACT) and (root := rational_root(base, int(exponent.q))) is not None:
        return integer_power(root, int(exponent.p))
    return exp(exponent * log(base))


def sqrt(x: Value) -> Value:
    return power(x, fmpq(1, 2))


def absolute(x: Value) -> Value:
    return x * sign(x) if type(x) is Poly else abs(x)


def floor(x: Value) -> int:
    if type(x) is Poly:
        below = floor(x.coefficients[0])
        sign(x + -below)  # no answer at a jump
        return below
    if isinstance(x, EXACT):
        return int(fmpq(x).floor())
    ball = finite(x.ball() if type(x) is Span else x)
    if not abs(ball) < 2**4096 or (found := ball.floor().unique_fmpz()) is None:
        raise Tie
    return int(found)


def maximum(a: Value, b: Value) -> Value:
    least, most = signs(a + -b)
    if least >= 0 or most <= 0:
        return a if least >= 0 else b
    return (a + b + absolute(a + -b)) * fmpq(1, 2)


UNARY: dict[str, Callable[[Value], Value]] = {
    "exp": exp,
    "log": log,
    "ln": log,
    "sqrt": sqrt,
    "sin": sin,
    "cos": cos,
    "tan": lambda x: divide(sin(x), cos(x)),
    "asin": Function(arb.asin, _arcsine_slope, (0, 0), _in_unit_range, (-2, 2)),
    "acos": Function(arb.acos, lambda x: -_arcsine_slope(x), (1, 0), _in_unit_range),
    "atan": Function(arb.atan, lambda x: inverse(1 + _square(x)), (0, 0), rises=(-2, 2)),
    "sinh": sinh,
    "cosh": cosh,
    "tanh": Function(arb.tanh, lambda x: inverse(_square(cosh(x))), (0, 0), rises=(-1, 1)),
    "gamma": gamma,
    "digamma": digamma,
    "erf": erf,
    "abs": absolute,
    "sign": sign,
    "floor": floor,
    "ceil": lambda x: -floor(-x),
}
