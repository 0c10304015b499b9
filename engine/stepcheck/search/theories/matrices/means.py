"""What holds of the means of matrices beyond linearity: finite sums, existence, and independence."""

from __future__ import annotations

from stepcheck.kernel import Theorem, assume, combined, discharge, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import factors, tidy
from stepcheck.search.registry import attempt, needed, prover, simplifier
from stepcheck.search.rewriting import back, bridge
from stepcheck.search.theories.building import in_two
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.matrices.facts import linear_law, matrix_law
from stepcheck.search.theories.matrices.linear import taken_in
from stepcheck.search.theories.matrices.ring import by_ring
from stepcheck.search.theories.matrices.words import has_matrices, multiples, scaled, word_of
from stepcheck.search.theories.probability.events import put_in
from stepcheck.search.theories.probability.factorising import open_coincidences
from stepcheck.search.theories.using import said_of, stated, through
from stepcheck.terms import ONE, TRUE, Kind, Term, equal, function, minus, negation, node, over


@simplifier("mean")
def _sum_outside(ctx: Context, term: Term) -> Theorem | None:
    return _exchanged(ctx, term, "") if has_matrices(term) else None


@prover("has_mean")
def _has_mean_by_summands(ctx: Context, goal: Term) -> Theorem | None:
    return _exchanged(ctx, goal, " exists") if has_matrices(goal) else None


def _exchanged(ctx: Context, term: Term, suffix: str) -> Theorem | None:
    linear, body = Linear.of(ctx, term)
    inside = taken_in(linear.inner, body, lambda total: total.random and not total.args[0].random)
    _, index, summand = linear.inner.enter(inside.right)
    law = linear_law(linear, "sum" + suffix, S=inside.right.args[0], W=function(index, summand))
    step = linear.over(inside, term.op)
    return back(step, law) if suffix else transitivity(step, law)


@prover("has_mean")
def _by_second_moments(ctx: Context, goal: Term) -> Theorem | None:
    matrix = goal.args[0]
    if matrix.kind is not Kind.MATRIX or ctx.fixed.normal(matrix) is not matrix or len(multiples(matrix)) != 1:
        return None
    ((scale, word),) = multiples(matrix)
    if not (word[0].random and word[-1].random) or has_matrices(scale) or not all(f.random for f in factors(scale)):
        return None  # linearity comes first
    if matrix.op == "scale":
        return _of_multiple(ctx.fixed, *matrix.args)
    if matrix.op != "matmul":
        return matrix_law(ctx.fixed, "matrix_moment_first", F=matrix)
    first, second = in_two("matmul", matrix.args).args
    law = attempt(matrix_law, ctx.fixed, "matrix_moment_product", F=first, H=second)
    law = law or matrix_law(ctx.fixed, "matrix_mean_independent exists", F=first, H=second)
    return said_of(ctx.fixed, law, matrix, by_ring)


def _of_multiple(ctx: Context, scale: Term, matrix: Term) -> Theorem | None:
    for event in (each for each in factors(scale) if each.op == "indicator"):
        rest = combined([(tidy(over(scale, event)), word_of(matrix))])
        law = matrix_law(ctx, "matrix_moment_restricted", p=event.args[0], F=rest)
        return said_of(ctx, law, scaled(scale, matrix), by_ring)
    return matrix_law(ctx, "matrix_moment_scale", f=scale, F=matrix)


@simplifier("mean")
def _independent_factors(ctx: Context, term: Term) -> Theorem | None:
    if term.args[0].op != "matmul" or not any(stated(ctx, "independent", "mutual")):
        return None
    first, second = in_two("matmul", term.args[0].args).args
    return through(ctx.fixed, term, matrix_law(ctx.fixed, "matrix_mean_independent", F=first, H=second), by_ring)


@prover("independent")
def _of_transpose(ctx: Context, goal: Term) -> Theorem | None:
    given, first, second = goal.args
    if given is not TRUE or (first.op, second.op) != ("code", "code") or second.args[0].op != "transpose":
        return None
    return matrix_law(ctx.fixed, "independent_transpose", F=first.args[0], K=second.args[0].args[0])


@simplifier("mean")
def _independent_unless_same(ctx: Context, term: Term) -> Theorem | None:
    """Two members of a family that may be one and the same."""
    if term.args[0].op != "matmul":
        return None
    ctx = ctx.fixed
    a, b = needed(next(open_coincidences(ctx, term), None))
    same = equal(b, a)
    off = needed(_independent_factors(ctx.assuming(negation(same)), term))
    on = put_in(ctx, term, assume(same))
    weights = node("indicator", same), minus(ONE, node("indicator", same))
    mixed = node("matadd", *map(scaled, weights, (on.right, off.right)))
    cases = [
        discharge(case, transitivity(value, bridge(ctx.assuming(case), value.right, mixed)))
        for case, value in ((same, on), (negation(same), off))
    ]
    return ctx.obvious(equal(term, mixed), *cases)
