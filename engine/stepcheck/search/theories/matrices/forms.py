"""Inequalities between quadratic forms: their signs, completing the square, and Cauchy-Schwarz."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement

from stepcheck.kernel import Combination, Theorem, Word, combined, product, sign_claim
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms, grouped, occurs, top_atoms
from stepcheck.search.registry import Stuck, attempt, fact_source, needed, prover, tactic
from stepcheck.search.rewriting import bridge, is_comparison
from stepcheck.search.theories.building import HALF
from stepcheck.search.theories.matrices.definite import congruent, semidefinite
from stepcheck.search.theories.matrices.facts import matrix_law
from stepcheck.search.theories.matrices.ring import multiplied_out
from stepcheck.search.theories.matrices.rules import from_difference
from stepcheck.search.theories.matrices.words import (
    bare,
    has_matrices,
    is_matrix_equation,
    is_square,
    less_matrix,
    product_or_eye,
    rotations,
    scaled,
    sized,
    sizes,
    times,
    transposed,
    word_of,
)
from stepcheck.search.theories.using import said_of, search_with_new
from stepcheck.terms import ONE, ZERO, Term, add, at_most, less, minus, mul, node


def _sign(ctx: Context, trace: Term) -> Theorem | None:
    """⊢ 0 < trace or ⊢ 0 <= trace, where some rotation of its matrix is semidefinite."""
    for turn in rotations(word_of(trace.args[0])):
        matrix = product(turn)
        if proof := semidefinite(ctx, matrix):
            law = attempt(_positive, ctx, matrix) or matrix_law(ctx, "semidefinite_trace", proof, A=matrix)
            return said_of(ctx, law, trace, bridge, place=1)
    return None


def _positive(ctx: Context, matrix: Term) -> Theorem:
    if matrix.op != "matmul":
        return matrix_law(ctx, "definite_trace", A=matrix)
    if not any(fact.statement.op == "not" and is_matrix_equation(fact.left) for fact in ctx.facts):
        raise Stuck
    middle, side = congruent(ctx, matrix)
    return matrix_law(ctx, "definite_form", A=middle, X=side)


@fact_source
def _signs_of_forms(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    for atom in in_sight:
        if atom.op == "trace" and (proof := ctx.remember(("form", atom), partial(attempt, _sign, ctx, atom))):
            yield proof


@fact_source
def _signs_of_covariances(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    """A form in the mean of x * x' is at least the same form in the mean of x."""
    for atom in in_sight:
        word = word_of(atom.args[0]) if atom.op == "trace" else ()
        for place, letter in enumerate(word):
            inside = word_of(letter.args[0]) if letter.op == "mean" else ()
            if len(inside) == 2 and inside[1] is transposed(inside[0]):
                centred = less_matrix(inside[0], node("mean", inside[0]))
                spread = node("mean", times(centred, transposed(centred)))
                if proof := attempt(_sign, ctx, node("trace", times(*word[:place], spread, *word[place + 1 :]))):
                    yield proof


@tactic(36)
def by_norm(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Two matrices are equal if the norm of their difference is 0."""
    if not is_matrix_equation(goal):
        return None
    gap = less_matrix(*goal.args)
    vanishes = needed(ctx.prove(at_most(node("trace", times(transposed(gap), gap)), ZERO)))
    return from_difference(ctx, goal, matrix_law(ctx, "zero_by_norm", vanishes, X=gap))


@prover("le", "lt", "not")
def _by_completing_the_square(ctx: Context, goal: Term) -> Theorem | None:
    """What is left of a quadratic in one letter, once a square is taken out, has the sign that is wanted."""
    polynomial = needed(sign_claim(goal))[0]
    if not has_matrices(polynomial) or ctx.normal(polynomial) is not polynomial:
        return None
    traces = [atom for atom in top_atoms(polynomial) if atom.op == "trace"]
    for letter in dict.fromkeys(bare(letter) for atom in traces for letter in word_of(atom.args[0])):
        if square := attempt(_square_in, ctx, polynomial, letter):
            rest = ctx.normal(minus(polynomial, square.right))
            if positive := ctx.prove(at_most(ZERO, rest) if goal.op == "le" else less(ZERO, rest)):
                same = bridge(ctx, polynomial, add(rest, square.right))
                if proof := attempt(ctx.obvious, goal, same, square, positive):
                    return proof
    return None


def _square_in(ctx: Context, polynomial: Term, letter: Term) -> Theorem:
    """⊢ 0 <= trace((x + m)' * Q * (x + m)), where that holds every term of the polynomial that has x in it."""
    quadratic: Combination = []
    linear: Combination = []
    identity = node("eye", sizes(letter)[0])
    for scale, part in grouped(polynomial, partial(occurs, letter)):
        if part is not ONE:
            word = _after(ctx, part, letter)
            if word[-1] is letter:
                quadratic.append((scale, word[:-1] or (identity,)))
            else:
                linear.append((mul(HALF, scale), word))
    if not quadratic or not linear or any(occurs(letter, each) for _, word in quadratic + linear for each in word):
        raise Stuck
    middle = ctx.normal(scaled(HALF, node("matadd", combined(quadratic), transposed(combined(quadratic)))))
    needed(ctx.prove(sized("posdef", middle)))
    side = node("matadd", letter, times(sized("inv", middle), combined(linear)))
    form = times(transposed(side), middle, side)
    return matrix_law(ctx, "semidefinite_trace", needed(semidefinite(ctx, form)), A=form)


def _after(ctx: Context, trace: Term, letter: Term) -> Word:
    """W such that the trace is that of letter' * W."""
    forms = (trace.args[0], multiplied_out(ctx, transposed(trace.args[0])).right) if trace.op == "trace" else ()
    turns = (turn for form in forms for turn in rotations(word_of(form)))
    return needed(next((turn[1:] for turn in turns if turn[0] is transposed(letter) and turn[1:]), None))


@tactic(32)
def by_cauchy_schwarz(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Bound each inner product whose two lengths are spoken of."""
    if goal.op not in ("le", "lt") or not has_matrices(goal):
        return None
    normal = ctx.normal(goal)
    near = [fact.statement for fact in ctx.facts if is_comparison(fact.statement) and has_matrices(fact.statement)]
    in_sight = {atom for each in (normal, *near) for atom in atoms(ctx.normal(each))}
    bounds = []
    for left, middle, right in _inner_products(dict.fromkeys(atoms(goal) + atoms(normal))):
        lengths = {ctx.normal(node("trace", times(transposed(side), middle, side))) for side in (left, right)}
        if len(lengths) == 2 and all(in_sight.issuperset(top_atoms(each)) for each in lengths):
            bounds.append(attempt(matrix_law, ctx, "trace_cauchy_schwarz", A=middle, X=left, Y=right))
    return search_with_new(ctx, bounds, goal, depth + 1)


def _inner_products(terms: Iterable[Term]) -> Iterator[tuple[Term, Term, Term]]:
    """Each X, A and Y such that one of the terms is the trace of X' * A * Y."""
    for word in (word_of(term.args[0]) for term in terms if term.op == "trace"):
        for start, end in combinations_with_replacement(range(1, len(word)), 2):
            middle = product_or_eye(word[start:end], sizes(word[end])[0])
            if is_square(middle):
                yield transposed(product(word[:start])), middle, product(word[end:])
