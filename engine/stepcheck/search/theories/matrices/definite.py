"""That a matrix is positive definite or semidefinite, by its form."""

from __future__ import annotations

from stepcheck.kernel import Theorem, convert
from stepcheck.search.context import Context
from stepcheck.search.registry import Stuck, attempt, needed, prover
from stepcheck.search.rewriting import bridge, replaced, with_body
from stepcheck.search.theories.building import in_two
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.matrices.facts import matrix_law, of_alike
from stepcheck.search.theories.matrices.ring import by_ring
from stepcheck.search.theories.matrices.words import is_square, product_or_eye, sized, sizes, times, transposed, word_of
from stepcheck.search.theories.using import said_of
from stepcheck.terms import Term, function


@prover("posdef")
def _definite(ctx: Context, goal: Term) -> Theorem | None:
    matrix = goal.args[0]
    proof = of_alike(ctx, "posdef", matrix, bridge) or attempt(_definite_by_form, ctx, matrix)
    if proof or matrix.op in ("shaped", "scale", "inv"):
        return proof
    return matrix_law(ctx, "definite_if_invertible", needed(semidefinite(ctx, matrix)), A=matrix)


def _definite_by_form(ctx: Context, matrix: Term) -> Theorem | None:
    args = matrix.args
    match matrix.op:
        case "eye":
            return ctx.law("definite_identity", n=args[0])
        case "inv":
            return matrix_law(ctx, "definite_inverse", A=args[0])
        case "scale":
            return matrix_law(ctx, "definite_scale", c=args[0], A=args[1])
        case "sum" if args[0].op == "range":
            _, index, body = ctx.enter(matrix)
            return matrix_law(ctx, "definite_sum", F=function(index, body), a=args[0].args[0], b=args[0].args[1])
        case "matadd":
            for place, part in sorted(enumerate(args), key=lambda each: each[1].size):
                rest = in_two("matadd", (part, *args[:place], *args[place + 1 :])).args[1]
                if (others := semidefinite(ctx, rest)) and ctx.prove(sized("posdef", part)):
                    law = matrix_law(ctx, "definite_add", others, A=part, B=rest)
                    return said_of(ctx, law, matrix, by_ring)
    return None


def semidefinite(ctx: Context, matrix: Term) -> Theorem | None:
    """⊢ the library's semidefinite(matrix)."""
    return ctx.remember(("semidefinite", matrix), lambda: attempt(_by_form, ctx, matrix) or _as_definite(ctx, matrix))


def _as_definite(ctx: Context, matrix: Term) -> Theorem | None:
    return attempt(matrix_law, ctx, "semidefinite_if_definite", A=matrix) if is_square(matrix) else None


def _by_form(ctx: Context, matrix: Term) -> Theorem | None:
    def of(part: Term) -> Theorem:
        return needed(semidefinite(ctx, part))

    match matrix.op:
        case "scale":
            return matrix_law(ctx, "semidefinite_scale", of(matrix.args[1]), c=matrix.args[0], A=matrix.args[1])
        case "matadd":
            form = in_two("matadd", matrix.args)
            law = matrix_law(ctx, "semidefinite_add", *map(of, form.args), A=form.args[0], B=form.args[1])
            return _of_equal(ctx, law, by_ring(ctx, form, matrix))
        case "matmul":
            middle, side = congruent(ctx, matrix)
            law = matrix_law(ctx, "semidefinite_congruence", of(middle), A=middle, X=side)
            return _of_equal(ctx, law, bridge(ctx, times(transposed(side), middle, side), matrix))
        case "sum" | "mean":
            linear, body = Linear.of(ctx, matrix)
            each = needed(semidefinite(linear.inner, body))
            if linear.bound and linear.domain:
                values = {"F": function(linear.bound, body), "D": linear.domain}
                return matrix_law(ctx, "semidefinite_sum", linear.throughout(each), **values)
            return matrix_law(linear.outer, "semidefinite_mean", linear.throughout(each), Q=body)
    return None


def congruent(ctx: Context, matrix: Term) -> tuple[Term, Term]:
    """A and X, where the product reads X' * A * X."""
    word = word_of(matrix)
    if len(word) < 2 or ctx.normal(transposed(word[0])) is not ctx.normal(word[-1]):
        raise Stuck
    return product_or_eye(word[1:-1], sizes(word[-1])[0]), word[-1]


def _of_equal(ctx: Context, proof: Theorem, equation: Theorem) -> Theorem:
    """That the equation's right side is semidefinite, from a proof that its left side is."""
    return convert(with_body(ctx, proof.statement, lambda inner, _, body: replaced(inner, body, equation)), proof)
