"""The Gamma, Beta and Gaussian integrals, recognised by the exponents in their integrands."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from stepcheck.search.polynomials import factors, linear_in, tidy
from stepcheck.search.registry import Stuck, attempt, needed
from stepcheck.search.theories.building import MINUS_INFINITY, opposite
from stepcheck.search.theories.integrals.integral import Integral, Value
from stepcheck.terms import EULER, INFINITY, ONE, TWO, ZERO, Kind, Term, add, minus, node, number, over

HIGHEST_MOMENT = 24
HALF_LINE, UNIT = node("interval", ZERO, INFINITY), node("interval", ZERO, ONE)
LINE = node("interval", MINUS_INFINITY, INFINITY)


class Member(NamedTuple):
    """A law, and values at which its integrand is the one in hand. The integral exists just if its conditions hold."""

    law: str
    values: dict[str, Term]


def recognised(integral: Integral) -> Member | None:
    family = {HALF_LINE: _on_half_line, UNIT: _beta, LINE: _gaussian}.get(integral.interval)
    return family and integral.ctx.remember(("family", integral.term), partial(attempt, family, integral))


def by_family(integral: Integral) -> Value:
    member = needed(recognised(integral))
    return integral.by_law(member.law, **member.values)


def _on_half_line(integral: Integral) -> Member | None:
    """x^(s - 1) times exp(-r x^k), perhaps with log x; or times a power of d + c x^k."""
    powers = integral.powers()
    shape, logs = add(powers.pop(integral.x, ZERO), ONE), powers.pop(node("log", integral.x), ZERO)
    if len(powers) != 1 or logs not in (ZERO, ONE):
        return None
    ((base, exponent),) = powers.items()
    terms = integral.by_degree(exponent if base is EULER else base)
    constant = terms.pop(ZERO, ZERO)
    if len(terms) != 1:
        return None
    ((degree, scale),) = terms.items()
    if base is EULER:
        return Member("integral_gamma" + "_log" * (logs is ONE), {"s": shape, "k": degree, "r": opposite(scale)})
    if logs is ONE or integral.varies(exponent):
        return None
    return Member("integral_beta_prime", {"s": shape, "k": degree, "t": opposite(exponent), "c": scale, "d": constant})


def _beta(integral: Integral) -> Member | None:
    """x^(a - 1) (1 - x)^(b - 1), perhaps with log x."""
    x, powers = integral.x, integral.powers()
    first, logs = powers.pop(x, ZERO), powers.pop(node("log", x), ZERO)
    second = add(*[powers.pop(tidy(base), ZERO) for base in (minus(ONE, x), minus(x, ONE))])
    if powers or logs not in (ZERO, ONE) or integral.varies(add(first, second)):
        return None
    return Member("euler_beta" + "_log" * (logs is ONE), {"a": tidy(add(first, ONE)), "b": tidy(add(second, ONE))})


def _gaussian(integral: Integral) -> Member | None:
    """exp(-r x^2 + b x), times a whole power of x or else the sine or cosine of c x."""
    wave = next((each for each in factors(integral.body) if each.op in ("sin", "cos")), ONE)
    order, rate, drift = bell_of(replace(integral, body=tidy(over(integral.body, wave))))
    if wave is not ONE:
        frequency, phase = needed(linear_in(wave.args[0], integral.x))
        values = {"r": rate, "b": drift, "c": frequency}
        return None if order or phase is not ZERO else Member(f"integral_gaussian_{wave.op}", values)
    return Member("integral_gaussian" + "_moment" * (order > 0), {"r": rate, "b": drift, "n": number(order - 1)})


def bell_of(integral: Integral) -> tuple[int, Term, Term]:
    """n, r and b, where the integrand is x^n exp(-r x^2 + b x)."""
    powers = integral.powers()
    order, terms = powers.get(integral.x, ZERO), integral.by_degree(needed(powers.get(EULER)))
    is_moment = order.op == "number" and order.kind is Kind.NAT and order.data <= HIGHEST_MOMENT
    if not (is_moment and powers.keys() <= {integral.x, EULER} and terms.keys() <= {ZERO, ONE, TWO}):
        raise Stuck
    return int(order.data), tidy(opposite(terms.get(TWO, ZERO))), terms.get(ONE, ZERO)
