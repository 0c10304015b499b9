"""The rule for constants: a closed term lies in the ball that rigorous arithmetic computes for it."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from math import prod

from flint import arb, ctx, fmpq

from stepcheck.kernel.theorem import Theorem, derive
from stepcheck.terms import Term, at_most, node, number

MAX_EXPONENT = 20_000  # of two, in the ends of any ball
_CONSTANTS = {"pi": arb.pi, "e": arb.const_e}
# Each of these has a finite ball only where all of its argument's ball is within its real domain.
_FUNCTIONS = ("log", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "gamma", "digamma", "erf")


def enclosure(term: Term, bits: int) -> Theorem | None:
    """⊢ a <= t and t <= b for rational a and b, if at that precision every part of t is certainly defined."""

    @cache
    def ball(part: Term) -> arb | None:
        balls = [ball(arg) for arg in part.args]
        known = [each for each in balls if each is not None]
        value = _value(part, known) if len(known) == len(balls) else None
        return value if value is not None and _is_moderate(value) else None

    with ctx.workprec(bits):
        whole = ball(term)
        if whole is None:
            return None
        middle, radius = _exact(whole.mid()), _exact(whole.rad())
    return derive(node("and", at_most(number(middle - radius), term), at_most(term, number(middle + radius))))


def _value(term: Term, balls: list[arb]) -> arb | None:
    match term.op:
        case "number":
            return arb(fmpq(term.data.numerator, term.data.denominator))
        case "add":
            return sum(balls, arb(0))
        case "mul":
            return prod(balls, start=arb(1))
        case "abs":
            return abs(balls[0])
        case "pow" if term.args[1].op == "number" and term.args[1].data.denominator == 1:
            return balls[0] ** int(term.args[1].data)
        case "pow":
            return balls[0] ** balls[1] if balls[0] > 0 else None
    if term.op in _CONSTANTS:
        return _CONSTANTS[term.op]()
    return getattr(balls[0], term.op)() if term.op in _FUNCTIONS else None


def _is_moderate(ball: arb) -> bool:
    return ball.is_finite() and all(abs(end.man_exp()[1]) <= MAX_EXPONENT for end in (ball.mid(), ball.rad()))


def _exact(point: arb) -> Fraction:
    mantissa, exponent = point.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)
