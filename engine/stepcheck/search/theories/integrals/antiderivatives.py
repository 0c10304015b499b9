"""Guesses at an antiderivative, from a short table. Nothing here is a proof."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import perm

from stepcheck.kernel import assume, factor
from stepcheck.search.polynomials import grouped, monomials, product_of, tidy
from stepcheck.search.registry import attempt, gather, needed
from stepcheck.search.theories.building import HALF, opposite
from stepcheck.search.theories.integrals.families import bell_of
from stepcheck.search.theories.integrals.integral import Integral
from stepcheck.terms import (
    EULER,
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    Kind,
    Term,
    add,
    instance,
    less,
    minus,
    mul,
    node,
    nonzero,
    number,
    over,
    power,
)

MOST_PARTS = 8  # the highest power of x that is brought down by parts


def from_table(integral: Integral) -> Term | None:
    pieces = [
        (scale, _of_monomial(replace(integral, body=part))) for scale, part in grouped(integral.body, integral.varies)
    ]
    return add(*[mul(scale, needed(primitive)) for scale, primitive in pieces])


def _of_monomial(integral: Integral) -> Term | None:
    if integral.body is ONE:
        return integral.x
    return attempt(_of_bell, integral) or _by_chain_rule(integral) or attempt(_by_parts, integral)


def _of_bell(integral: Integral) -> Term:
    """Of x^n exp(-r x^2 + b x), by the recurrence that integration by parts gives."""
    x = integral.x
    order, rate, drift = bell_of(integral)
    bell = power(EULER, add(mul(MINUS_ONE, rate, x, x), mul(drift, x)))
    if rate is ZERO:
        terms = [
            mul(number(perm(order, k)), power(x, number(order - k)), power(opposite(drift), number(-k - 1)))
            for k in range(order + 1)
        ]
        return mul(MINUS_ONE, add(*terms), bell)
    centre, root = over(drift, mul(TWO, rate)), power(rate, HALF)
    height = mul(HALF, power(node("pi"), HALF), power(EULER, mul(HALF, drift, centre)))
    before, last = ZERO, mul(over(height, root), node("erf", mul(root, minus(x, centre))))
    for k in range(order):
        lowered = minus(add(mul(number(k), before), mul(drift, last)), mul(power(x, number(k)), bell))
        before, last = last, integral.inner.normal(over(lowered, mul(TWO, rate)))
    return last


def _by_chain_rule(integral: Integral) -> Term | None:
    """A candidate whose derivative is a constant multiple of the integrand."""
    for candidate in dict.fromkeys(_candidates(integral)):
        slope = integral.slope(candidate)
        if slope is not ZERO:
            ratio = factor(over(integral.body, slope), assume).right
            if integral.varies(ratio):
                ratio = integral.inner.assuming(nonzero(slope)).normal(ratio)
            if not integral.varies(ratio):
                return mul(ratio, candidate)
    return None


def _candidates(integral: Integral) -> Iterator[Term]:
    for base, exponent in integral.powers().items():
        if base is EULER:
            yield from (power(base, each) for each in (exponent, *monomials(exponent)))
        elif exponent is MINUS_ONE:
            yield node("log", node("abs", base))
            yield from gather(_arctangent, integral, base)
        elif not integral.varies(exponent):
            yield power(base, tidy(add(exponent, ONE)))
            if base.op == "add" and exponent.kind is Kind.REAL:
                yield mul(integral.x, power(base, tidy(add(exponent, ONE))))
        if base.op in ("sin", "cos"):
            yield node("cos" if base.op == "sin" else "sin", base.args[0])
        elif base.op == "derivative":
            yield instance(base, base.args[0])


def _arctangent(integral: Integral, quadratic: Term) -> Iterator[Term]:
    terms = integral.by_degree(quadratic)
    if terms.keys() <= {ZERO, ONE, TWO} and TWO in terms:
        a, b, c = (terms.get(degree, ZERO) for degree in (TWO, ONE, ZERO))
        gap = integral.ctx.normal(minus(mul(number(4), a, c), mul(b, b)))
        if integral.ctx.prove(less(ZERO, gap)):
            yield node("atan", over(add(mul(TWO, a, integral.x), b), power(gap, HALF)))


def _by_parts(integral: Integral) -> Term | None:
    """Bring down a whole power of x against a sine or cosine, or of a logarithm against a power of x."""
    x, powers = integral.x, integral.powers()
    waves = [base for base in powers if base.op in ("sin", "cos")]
    lowered = x if len(waves) == 1 and powers[waves[0]] is ONE else node("log", x)
    times = powers.pop(lowered, ZERO)
    if times.op != "number" or times.kind is not Kind.NAT or not 0 < times.data <= MOST_PARTS:
        return None
    if list(powers) not in ([waves] if lowered is x else [[], [x]]):
        return None
    u, dv = power(lowered, times), integral.inner.normal(product_of(powers))
    v = needed(_of_monomial(replace(integral, body=dv)))
    rest = integral.inner.normal(mul(integral.slope(u), v))
    if lowered is not x and powers.get(x) is MINUS_ONE:
        return None
    return minus(mul(u, v), needed(from_table(replace(integral, body=rest))))
