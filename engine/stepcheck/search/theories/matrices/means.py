"""What holds of the means of matrices beyond linearity: finite sums, existence, and independence."""

from __future__ import annotations

from stepcheck.kernel import Theorem, convert, transitivity
from stepcheck.search.context import Context
from stepcheck.search.instances import local_laws
from stepcheck.search.registry import attempt, prover, simplifier
from stepcheck.search.rewriting import back, in_argument
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.matrices.facts import linear_law, matrix_law
from stepcheck.search.theories.matrices.linear import taken_in
from stepcheck.search.theories.matrices.ring import by_ring, through
from stepcheck.search.theories.matrices.words import has_matrices, in_two
from stepcheck.terms import TRUE, Kind, Term, function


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
    if matrix.kind is not Kind.MATRIX or matrix.op in ("matadd", "scale"):
        return None
    if matrix.op != "matmul":
        return matrix_law(ctx.fixed, "matrix_moment_first", F=matrix)
    first, second = in_two("matmul", matrix.args).args
    law = attempt(matrix_law, ctx.fixed, "matrix_moment_product", F=first, H=second)
    law = law or matrix_law(ctx.fixed, "matrix_mean_independent exists", F=first, H=second)
    return convert(in_argument(law.statement, 0, by_ring(ctx.fixed, law.left, matrix)), law)


@simplifier("mean")
def _independent_factors(ctx: Context, term: Term) -> Theorem | None:
    if term.args[0].op != "matmul" or not any(
        law.conclusion.op in ("independent", "mutual") for _, law in local_laws(ctx)
    ):
        return None
    first, second = in_two("matmul", term.args[0].args).args
    return through(ctx.fixed, term, matrix_law(ctx.fixed, "matrix_mean_independent", F=first, H=second))


@prover("independent")
def _of_transpose(ctx: Context, goal: Term) -> Theorem | None:
    given, first, second = goal.args
    if given is not TRUE or (first.op, second.op) != ("code", "code") or second.args[0].op != "transpose":
        return None
    return matrix_law(ctx.fixed, "independent_transpose", F=first.args[0], K=second.args[0].args[0])
