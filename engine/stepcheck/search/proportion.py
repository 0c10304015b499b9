"""Finding the constant of proportionality."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.kernel import Theorem, conjoin, factor
from stepcheck.search.context import Context
from stepcheck.search.polynomials import split, tidy
from stepcheck.terms import ONE, Kind, Term, equal, mul, node, nonzero, number, over, substitute


def prove_proportional(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """⊢ c != 0 and left = c * right, for some c that is free of the variable."""
    left, right, varying = goal.args
    for constant in dict.fromkeys(_constants(ctx, left, right, varying)):
        if varying not in constant.free:
            scaled = ctx.search(equal(left, mul(constant, right)), depth)
            if scaled and (apart := ctx.search(nonzero(constant), depth)):
                return conjoin(apart, scaled)
    return None


def _constants(ctx: Context, left: Term, right: Term, varying: Term) -> Iterator[Term]:
    ratio = tidy(over(ctx.normal(left), ctx.normal(right))) if ctx.normal(right) is not number(0) else ONE
    yield split(factor(ratio, ctx.prove).right, lambda part: varying in part.free)[0]
    if varying.kind is Kind.MATRIX:
        yield substitute(over(left, right), {varying: node("zeros", ONE, ONE)})
    elif varying.op == "variable":
        yield from (substitute(over(left, right), {varying: number(at)}) for at in (0, 1))
