"""The fundamental theorem of calculus, and the existence of integrals of continuous functions."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.kernel import Theorem, symmetry, transitivity
from stepcheck.search.polynomials import collected, product_of, tidy
from stepcheck.search.registry import attempt, needed
from stepcheck.search.rewriting import as_zero, back, bridge, isolate
from stepcheck.search.theories.building import HALF, opposite
from stepcheck.search.theories.integrals.antiderivatives import from_table
from stepcheck.search.theories.integrals.integral import Ends, Integral, Value
from stepcheck.search.theories.limits.near import Near
from stepcheck.search.theories.limits.orders import Orders
from stepcheck.search.theories.limits.paths import Path
from stepcheck.search.theories.limits.questions import find
from stepcheck.terms import ONE, TWO, ZERO, Kind, Term, add, function, mul, node, over, power, substitute


def by_antiderivative(integral: Integral, primitive: Term) -> Value:
    """By its values at the ends, if it is regular there; or else by its limits."""
    values = {"f": integral.body, "g": primitive}
    if integral.shape == "finite" and (value := attempt(integral.by_law, "integral_fundamental", **values)):
        return value
    start, stop, facts = Ends.of(integral.ctx, integral.interval)
    return integral.by_law("integral_improper", *facts, L=start.approach, M=stop.approach, **values)


def integrated_by_parts(integral: Integral, u: Term) -> Theorem:
    """⊢ integral = [u v] less the integral of v du, where the integrand is u dv."""
    ctx, inner = integral.ctx, integral.inner
    dv = inner.normal(over(integral.body, u)) if u.op == "add" else tidy(over(integral.body, u))
    v = needed(from_table(replace(integral, body=dv)))
    other = inner.normal(mul(integral.slope(u), v))
    whole = by_antiderivative(replace(integral, body=add(integral.body, other)), mul(u, v))
    split = integral.linear.law("add", f=integral.body, g=other)
    return isolate(ctx, as_zero(ctx, transitivity(symmetry(split), whole.equation)), integral.term)


def of_continuous(integral: Integral) -> Theorem | None:
    """That the integral exists, since the integrand is continuous everywhere."""
    low, high = integral.interval.args
    forms = [integral.body, product_of(collected(integral.body))] if integral.shape == "finite" else []
    for form in dict.fromkeys(forms):
        if proof := attempt(integral.ctx.law, "continuous_integrable", f=function(integral.x, form), a=low, b=high):
            return back(integral.linear.over(bridge(integral.inner, integral.body, form), "integrable"), proof)
    return None


def by_comparison(integral: Integral) -> Theorem:
    """That it exists, since the integrand is continuous between the ends and small enough near them."""
    linear = integral.linear
    if integral.shape == "finite" and (
        proof := attempt(linear.law, "of_steady", f=integral.body, b=integral.interval.args[1])
    ):
        return proof
    start, stop, facts = Ends.of(integral.ctx, integral.interval)
    r, s = (_taming_power(near, substitute(integral.body, {integral.x: near.x})) for near in (start, stop))
    c, d = (ZERO if end.kind is Kind.INFINITE else end for end in integral.interval.args)
    return linear.law("comparison", *facts, L=start.approach, M=stop.approach, f=integral.body, c=c, d=d, r=r, s=s)


def _taming_power(near: Near, body: Term) -> Term:
    """A power of the distance from an end, or of x at an infinite end, which times the integrand has a limit."""
    is_far = near.point.kind is Kind.INFINITE
    plain = find(near, mul(power(node("abs", near.x), TWO), body) if is_far else body)
    if plain and not plain.sign:
        return TWO if is_far else ZERO
    path = Path.of(near, find)
    degree = collected(Orders(path.far, find).of(path.outwards(body)).scale).get(path.far.x, ZERO)
    return tidy(mul(HALF, add(ONE, opposite(degree) if is_far else degree)))
