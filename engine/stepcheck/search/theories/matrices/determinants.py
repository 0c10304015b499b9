"""The normal form of a determinant, and the ways to factor that of a sum."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Solver, Theorem, combined
from stepcheck.search.context import Context
from stepcheck.search.polynomials import top_atoms
from stepcheck.search.registry import Move, attempt, fact_source, gather, mover, needed, simplifier, tactic
from stepcheck.search.rewriting import back, bridge, in_argument, normalized, then_simplify
from stepcheck.search.theories.matrices.facts import matrix_law
from stepcheck.search.theories.matrices.inverses import common_factor, of_transpose, rank_one_update, square_factors
from stepcheck.search.theories.matrices.ring import by_ring, multiplied_out
from stepcheck.search.theories.matrices.words import (
    is_square,
    letters,
    multiples,
    product_or_eye,
    scaled,
    sized,
    times,
    transposed,
    word_of,
)
from stepcheck.search.theories.using import through
from stepcheck.terms import ONE, Term, nonzero


@simplifier("det")
def _by_form(ctx: Context, term: Term) -> Theorem | None:
    matrix, size = term.args
    if size is ONE:
        return ctx.law("det_number", O=matrix)
    match matrix.op:
        case "eye":
            return ctx.law("det_identity", n=size)
        case "inv":
            return matrix_law(ctx, "det_inverse", A=matrix.args[0])
        case "matpow":
            return matrix_law(ctx, "det_power", A=matrix.args[0], k=matrix.args[1])
        case "scale":
            return matrix_law(ctx, "det_scale", c=matrix.args[0], A=matrix.args[1])
    first, second = needed(square_factors(word_of(matrix)))
    return through(ctx, term, matrix_law(ctx, "det_product", A=first, B=second), by_ring)


@simplifier("det")
def _of_update(ctx: Context, term: Term) -> Theorem:
    base, u, v = rank_one_update(ctx, term.args[0])
    return through(ctx, term, matrix_law(ctx, "det_update", A=base, U=u, V=transposed(v)), by_ring)


simplifier("det")(of_transpose)


@simplifier("det")
def _made_symmetric(ctx: Context, term: Term) -> Theorem | None:
    """Take out a factor where that leaves a symmetric matrix, whose determinant is more likely to have a known sign."""
    matrix = term.args[0]
    if matrix.op != "matadd" or _is_symmetric(ctx, matrix):
        return None
    for end in (0, -1):
        for letter in dict.fromkeys(word[end] for _, word in multiples(matrix) if word[end].op != "eye"):
            if is_square(letter) and ctx.prove(sized("invertible", letter)):
                inverse = sized("inv", letter)
                rest = ctx.normal(times(matrix, inverse) if end else times(inverse, matrix))
                if _is_symmetric(ctx, rest):
                    first, second = (rest, letter) if end else (letter, rest)
                    law = matrix_law(ctx, "det_product", A=first, B=second)
                    return through(ctx, term, law, bridge)
    return None


def _is_symmetric(ctx: Context, matrix: Term) -> bool:
    return multiplied_out(ctx, transposed(matrix)).right is matrix


@mover("det")
def _factored(ctx: Context, atom: Term, _: Sequence[Term]) -> Iterator[Move]:
    """Take out a number, or an invertible part A of A + U * V, wherever the rest can be cut."""
    terms = multiples(atom.args[0])
    if len(terms) < 2:
        return
    if common := attempt(common_factor, ctx, atom.args[0]):
        yield "common factor", through(ctx, atom, matrix_law(ctx, "det_scale", c=common[0], A=common[1]), by_ring)
    for place, (scale, word) in enumerate(terms):
        base = combined(terms[:place] + terms[place + 1 :])
        for cut in range(len(word) + 1) if ctx.prove(sized("invertible", base)) else ():
            left, right = (product_or_eye(part, atom.args[1]) for part in (word[:cut], word[cut:]))
            law = matrix_law(ctx, "det_update", A=base, U=scaled(scale, left), V=right)
            yield (atom, place, cut), through(ctx, atom, law, by_ring)


@fact_source
def _of_known_matrices(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    """What the facts about other matrices, in the same letters, say of their determinants."""
    named = {letter for atom in in_sight if atom.op == "det" for letter in letters(atom)}
    for fact in ctx.facts if named else ():
        statement = fact.statement
        if statement.op in ("invertible", "posdef", "eq") and not named.isdisjoint(letters(statement)):
            matrix = statement.args[0]
            if statement.op != "eq":
                yield matrix_law(ctx, "definite_det" if statement.op == "posdef" else "det_nonzero", fact, A=matrix)
            elif is_square(matrix):
                yield in_argument(sized("det", matrix), 0, fact)


@tactic(16)
def by_factored_determinants(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """A matrix is invertible if its determinant factors like one that is not 0, as in Woodbury's formula."""
    if goal.op != "invertible":
        return None
    target = sized("det", goal.args[0])
    known = [normalized(ctx, fact) for fact in gather(_of_known_matrices, ctx, [target])]
    normal = ctx.normal(nonzero(target))
    found = dict.fromkeys(atom for each in (normal, *[fact.statement for fact in known]) for atom in top_atoms(each))
    moves = [move for atom in found if atom.op == "det" for _, move in gather(_factored, ctx, atom, ()) if move]
    proof = ctx.obvious(normal, *known, *[then_simplify(ctx, move) for move in moves], solver=Solver.REAL)
    return matrix_law(ctx, "invertible_by_det", needed(back(ctx.simplify(nonzero(target)), proof)), A=goal.args[0])
