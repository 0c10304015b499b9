"""The classical inequalities between averages: Jensen's, Gibbs's and that of Cauchy and Schwarz."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product

from stepcheck.kernel import Theorem, conjoin
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms, factors, tidy, top_atoms
from stepcheck.search.registry import attempt, needed
from stepcheck.search.tactics.sight import Sight, has_total
from stepcheck.search.tactics.termwise import is_nonnegative
from stepcheck.search.theories.building import other_factors
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.using import said_of
from stepcheck.terms import ONE, ZERO, Term, less, minus, mul, node, over


def _weighted(sight: Sight) -> Iterator[tuple[Linear, Term, Term]]:
    """Weights that are not negative, each with a positive value that makes another body in sight from it."""
    for linear, bodies in sight.by_domain():
        for weight, body in permutations(bodies, 2):
            value = tidy(over(body, weight))
            if is_nonnegative(linear, weight) and linear.inner.prove(less(ZERO, value)):
                yield linear, weight, value


def positive_averages(sight: Sight) -> Iterator[Theorem | None]:
    for linear, weight, value in _weighted(sight):
        if weight is not ONE and not linear.inner.prove(less(ZERO, mul(weight, value))):
            yield attempt(linear.law, "average_positive", f=weight, g=value)


def jensen(sight: Sight) -> Iterator[Theorem | None]:
    """For the logarithm or the exponential. A product of positive factors is the exponential of a sum."""
    ctx = sight.ctx
    products = [Linear.of(ctx, total) for total in sight.totals("prod") if total in sight.wanted]
    as_sums = [law for linear, body in products if (law := attempt(linear.law, "as_exp", f=body))]
    seen = [*sight.atoms, *[atom for law in as_sums for atom in atoms(ctx.normal(law.right))]]
    parts = [part for atom in sight.wanted for part in atom.subterms()]
    exponential = as_sums or any(each.op == "pow" and has_total(each.args[1]) for each in parts)
    if not exponential and all(each.op != "log" for each in parts):
        return
    for linear, weight, value in _weighted(sight):
        average = ctx.normal(linear.at(mul(weight, node("log", value))))
        totals = [atom for atom in top_atoms(average) if atom.op == linear.op]
        if totals and all(atom in seen for atom in totals):
            c, d = sight.value(linear.at(weight)), sight.value(linear.at(mul(weight, value)))
            yield attempt(linear.law, "jensen_exp" if exponential else "jensen_log", f=weight, g=value, c=c, d=d)
            yield from as_sums


def tangents(sight: Sight) -> Iterator[Theorem | None]:
    """Gibbs's argument: in each term, however deep the sums nest, log x lies between 1 - 1/x and x - 1."""
    for total in (each for each in sight.totals("sum", "series") if each in sight.wanted):
        yield from (attempt(_by_tangent, sight.ctx, total, above) for above in (False, True))


def _by_tangent(ctx: Context, term: Term, above: bool) -> Theorem:
    """⊢ term <= a bound if `above`, or else ⊢ a bound <= term, for nested sums of a weight times a logarithm."""
    if term.op in ("sum", "series"):
        linear, body = Linear.of(ctx, term)
        order = _by_tangent(linear.inner, body, above)
        return linear.law("monotone", linear.throughout(order), f=order.left, g=order.right)
    logarithm = needed(next((each for each in factors(term) if each.op == "log"), None))
    weight, value = other_factors(term, logarithm), logarithm.args[0]
    law = ctx.law("weighted_log_below" if above else "weighted_log_above", c=weight, d=value)
    return said_of(ctx, law, term, place=0 if above else 1)


def cauchy_schwarz(sight: Sight) -> Iterator[Theorem | None]:
    for linear, bodies in sight.by_domain():
        for middle, (first, second) in product(bodies, combinations(bodies, 2)):
            may_fit = middle not in (first, second) and middle.free <= first.free | second.free
            if may_fit and linear.inner.normal(minus(mul(middle, middle), mul(first, second))) is ZERO:
                f, g, h = (sight.as_written(linear, each) for each in (first, second, middle))
                if law := attempt(linear.law, "cauchy_schwarz", f=f, g=g, h=h):
                    yield conjoin(law, *[linear.law("nonnegative", f=each) for each in (f, g)])
