"""The signs of integrals, and integrals as functions of their bounds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from stepcheck.kernel import Theorem
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms, factors
from stepcheck.search.registry import attempt, fact_source, gather, needed, prover, simplifier, tactic
from stepcheck.search.theories.integrals.integral import Integral, forward, shape_of, weight
from stepcheck.search.theories.linear import Linear, combination
from stepcheck.search.theories.using import search_with_new
from stepcheck.terms import MINUS_ONE, ONE, SCALAR, ZERO, Term, at_most, function, mul, node


@prover("lt", "le")
def _orientation(ctx: Context, goal: Term) -> Theorem | None:
    low, high = goal.args
    if low is not ZERO or high.op != "integral" or high.args[0].op != "interval" or high is not weight(high.args[0]):
        return None
    if strict := forward(ctx, high.args[0]):
        return strict if strict.statement is goal else ctx.obvious(goal, strict)
    if goal.op == "le" and shape_of(high.args[0]) == "finite":
        return ctx.law("forward_or_empty", a=high.args[0].args[0], b=high.args[0].args[1])
    return None


@fact_source
def _signs(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    for atom in in_sight:
        if atom.op == "integral" and ctx.normal(atom) is atom:
            yield from ctx.remember(("integral signs", atom), partial(gather, _of_one, ctx, atom), [])


def _of_one(ctx: Context, atom: Term) -> Iterator[Theorem]:
    integral = Integral.of(ctx, atom)
    linear, body = integral.linear, integral.body
    if integral.inner.prove(at_most(ZERO, body)):
        yield attempt(linear.law, "positive", f=body) or linear.law("nonnegative", f=body)
    if any(part.op == "abs" for part in factors(body)):
        yield linear.law("triangle", f=mul(*[part.args[0] if part.op == "abs" else part for part in factors(body)]))


@tactic(17)
def compare_as_written(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Two integrals over one interval, by their integrands: their values may say much less."""
    if goal.op not in ("le", "lt") or any(side.op != "integral" for side in goal.args):
        return None
    low, high = (Integral.of(ctx, side) for side in goal.args)
    if low.interval is not high.interval:
        return None
    pieces, linear = [(ONE, high.body), (MINUS_ONE, low.body)], low.linear
    inside = linear.throughout(needed(low.inner.search(node(goal.op, ZERO, combination(pieces)), depth + 1)))
    name = "positive" if goal.op == "lt" else "nonnegative"
    return ctx.obvious(
        goal, linear.law(name, linear.existence(pieces), inside, f=combination(pieces)), linear.spread(pieces)
    )


@tactic(42)
def by_jensen(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """For the logarithm, with a density that is assumed to integrate to 1 and any other integrand in sight."""
    if goal.op not in ("le", "lt") or not {"integral", "log"} <= {part.op for part in goal.subterms()}:
        return None
    densities = [fact for fact in ctx.facts if fact.statement.op == "eq" and fact.left.op == "integral"]
    others = [
        atom for term in (goal, *[fact.left for fact in densities]) for atom in atoms(term) if atom.op == "integral"
    ]
    found = [
        attempt(Linear.of(ctx, other)[0].law, "jensen", f=Linear.of(ctx, fact.left)[1], g=Linear.of(ctx, other)[1])
        for fact in densities
        for other in dict.fromkeys(others)
        if fact.right is ONE and other is not fact.left and other.args[0] is fact.left.args[0]
    ]
    return search_with_new(ctx, found, goal, depth + 1)


def _by_its_ends(ctx: Context, binder: Term, suffix: str) -> Theorem | None:
    if binder.args[1].op != "integral":
        return None
    inner, bound, body = ctx.enter(binder)
    integral = Integral.of(inner, body)
    if bound in integral.body.free or integral.shape == "line":
        return None
    ends = zip("gh", integral.interval.args, strict=True)
    values = {name: function(bound, end) for name, end in ends if end.kind in SCALAR}
    law = ctx.law(
        f"derivative_ends_{integral.shape}{suffix}", c=binder.args[0], f=function(integral.x, integral.body), **values
    )
    return law if binder in (law.statement, law.left) else None


@simplifier("derivative")
def _derivative(ctx: Context, term: Term) -> Theorem | None:
    return _by_its_ends(ctx, term, "")


@prover("differentiable")
def _differentiable(ctx: Context, goal: Term) -> Theorem | None:
    return _by_its_ends(ctx, goal, " exists")
