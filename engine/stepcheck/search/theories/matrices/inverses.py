"""When a matrix is invertible, and the normal form of an inverse."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.kernel import Theorem, Word, combined, product, word_order
from stepcheck.search.context import Context
from stepcheck.search.polynomials import tidy
from stepcheck.search.registry import Stuck, attempt, needed, prover, simplifier, splitter
from stepcheck.search.rewriting import bridge
from stepcheck.search.theories.matrices.facts import matrix_law, of_alike
from stepcheck.search.theories.matrices.ring import by_ring, multiplied_out
from stepcheck.search.theories.matrices.rules import heaviest
from stepcheck.search.theories.matrices.words import is_square, multiples, scaled, sizes, times, transposed, word_of
from stepcheck.search.theories.using import through
from stepcheck.terms import MINUS_ONE, ONE, ZERO, Term, equal, node, nonzero, over, power


@prover("invertible")
def _invertible(ctx: Context, goal: Term) -> Theorem | None:
    matrix = goal.args[0]
    if proof := of_alike(ctx, "invertible", matrix, bridge):
        return proof
    return attempt(matrix_law, ctx, "definite_invertible", A=matrix) or matrix_law(ctx, "invertible_by_det", A=matrix)


def square_factors(word: Word) -> tuple[Term, Term] | None:
    """The word as a product of two square matrices."""
    place = next((place for place in range(1, len(word)) if is_square(product(word[:place]))), None)
    return (product(word[:place]), product(word[place:])) if place else None


def prefers_transpose(ctx: Context, matrix: Term) -> bool:
    """Which of a normal matrix and its transpose stands inside an inverse, a determinant or a sum."""

    def rank(form: Term) -> tuple[object, ...]:
        return sizes(form)[0] is ONE, [word_order(word) for _, word in multiples(form)], form

    return rank(multiplied_out(ctx, transposed(matrix)).right) < rank(matrix)


def rank_one_update(ctx: Context, matrix: Term) -> tuple[Term, Term, Term]:
    """A, u and v such that the matrix is A + u * v'."""
    rest, outer = [], {}
    for scale, word in multiples(matrix):
        cut = next((place for place in range(1, len(word)) if sizes(word[place])[0] is ONE), None)
        if cut:
            outer[word[:cut], word[cut:]] = scale
        else:
            rest.append((scale, word))
    if not rest or not outer:
        raise Stuck
    (column, row), pivot = next(iter(outer.items()))
    u = combined([(scale, left) for (left, right), scale in outer.items() if right == row])
    v = combined([(tidy(over(scale, pivot)), right) for (left, right), scale in outer.items() if left == column])
    update = node("matadd", combined(rest), times(u, v))
    by_ring(ctx, matrix, update)  # stuck, unless the outer products add up to that one
    return combined(rest), u, transposed(v)


def common_factor(ctx: Context, matrix: Term) -> tuple[Term, Term]:
    """c and M, where the matrix is c * M and the heaviest word in M has coefficient 1."""
    scale = heaviest(matrix)[0]
    if scale is ONE or not ctx.prove(nonzero(scale)):
        raise Stuck
    return scale, multiplied_out(ctx, scaled(power(scale, MINUS_ONE), matrix)).right


@simplifier("inv")
def _of_multiple(ctx: Context, term: Term) -> Theorem:
    scale, rest = common_factor(ctx, term.args[0])
    return through(ctx, term, matrix_law(ctx, "inverse_scale", c=scale, A=rest), by_ring)


@simplifier("inv")
def _of_word(ctx: Context, term: Term) -> Theorem | None:
    matrix = term.args[0]
    if term.args[1] is ONE:
        return ctx.law("inverse_number", O=matrix)
    if matrix.op == "eye":
        return ctx.law("inverse_identity", n=term.args[1])
    if matrix.op == "inv":
        return matrix_law(ctx, "inverse_inverse", A=matrix.args[0])
    first, second = needed(square_factors(word_of(matrix)))
    return through(ctx, term, matrix_law(ctx, "inverse_product", A=first, B=second), by_ring)


@simplifier("inv")
def of_transpose(ctx: Context, term: Term) -> Theorem | None:
    """Of an inverse or a determinant."""
    if not prefers_transpose(ctx, term.args[0]):
        return None
    flipped = multiplied_out(ctx, transposed(term.args[0])).right
    law = "inverse_transpose" if term.op == "inv" else "det_transpose"
    return through(ctx, term, matrix_law(ctx, law, A=flipped), by_ring)


@simplifier("inv")
def _of_update(ctx: Context, term: Term) -> Theorem:
    base, u, v = rank_one_update(ctx, term.args[0])
    return through(ctx, term, matrix_law(ctx, "inverse_update", A=base, u=u, v=v), by_ring)


@splitter("inv")
def _leading_coefficient(ctx: Context, atom: Term) -> Iterator[Term]:
    """The inverse of eye(n) - c * A cancels against A only where c is not 0."""
    if atom.args[0].op == "matadd":
        yield equal(heaviest(atom.args[0])[0], ZERO)
