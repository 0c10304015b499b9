"""Entries and indices. An entry is the product e[i]' * A * e[j] with unit vectors, so it needs no laws of its own."""

from __future__ import annotations

from stepcheck.kernel import Theorem, congruence, product, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms
from stepcheck.search.registry import attempt, needed, simplifier, tactic
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.matrices.facts import linear_law, matrix_law
from stepcheck.search.theories.matrices.linear import Termwise, has_varying_unit, is_within, taken_in
from stepcheck.search.theories.matrices.ring import by_ring
from stepcheck.search.theories.matrices.words import (
    bare,
    has_matrices,
    is_matrix_equation,
    letters,
    multiples,
    rotations,
    sizes,
    word_of,
)
from stepcheck.terms import ONE, Kind, Term, bind, equal, node, number, variable


@simplifier("entry")
def _as_product(ctx: Context, term: Term) -> Theorem:
    return matrix_law(ctx, "entry_by_units", C=term.args[0], i=term.args[1], j=term.args[2])


@simplifier("basis")
def _of_length_one(ctx: Context, term: Term) -> Theorem | None:
    return ctx.law("unit_number") if term.args == (ONE, ONE) else None


@simplifier("trace")
def _between_units(ctx: Context, term: Term) -> Theorem | None:
    word = word_of(term.args[0])
    if [bare(letter).op for letter in word] != ["basis", "basis"]:
        return None
    (i, size), (j, _) = (bare(letter).args for letter in word)
    law = attempt(ctx.law, "units_orthonormal", i=i, j=j, n=size) or ctx.law("units_orthonormal", i=j, j=i, n=size)
    return transitivity(by_ring(ctx, term, law.left), law)


@simplifier("sum")
def _all_units(ctx: Context, term: Term) -> Theorem | None:
    if term.args[1].op != "matmul" or term.args[1].args[0].op != "basis":
        return None
    law = ctx.law("units_complete", n=sizes(term)[0])
    return law if law.left is term else None


def is_by_entries(ctx: Context, total: Term) -> bool:
    """Whether a sum of matrices runs over unit vectors, as a gradient does."""
    linear, body = Linear.of(ctx, total)
    return any(has_varying_unit(linear, word) for _, word in multiples(body))


@simplifier("trace")
def _inside_sum(ctx: Context, term: Term) -> Theorem:
    inside = taken_in(ctx, term.args[0], lambda total: is_within(ctx, Termwise) or is_by_entries(ctx, total))
    linear, body = Linear.of(ctx, inside.right)
    return transitivity(congruence(term, [inside]), symmetry(linear_law(linear, "trace", Q=body)))


class _Entrywise(Termwise):
    """Where, moreover, each product is spelled out as a sum of products of entries."""


@simplifier("trace")
def _spelled_out(ctx: Context, term: Term) -> Theorem | None:
    for turn in rotations(word_of(term.args[0])) if is_within(ctx, _Entrywise) else ():
        if sizes(turn[0])[0] is not ONE and "basis" not in (bare(turn[0]).op, bare(turn[-1]).op):
            law = matrix_law(ctx, "trace_by_entries", M=product(turn))
            return transitivity(by_ring(ctx, term, law.left), law)
    return None


@simplifier("det")
def _two_by_two(ctx: Context, term: Term) -> Theorem | None:
    return (
        ctx.law("det_two_by_two", T=term.args[0]) if term.args[1] is number(2) and is_within(ctx, _Entrywise) else None
    )


@tactic(34)
def by_numbers(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Leave it to the theory of sums of numbers: term by term, or entry by entry where entries are spoken of."""
    if not has_matrices(goal) or is_within(ctx, Termwise):
        return None
    named = set(letters(goal))
    statements = [goal, *[fact.statement for fact in ctx.facts if not fact.statement.free.isdisjoint(goal.free)]]
    entries = [part for each in statements for part in each.subterms() if part.op == "entry"]
    if not any(named.intersection(letters(entry.args[0])) for entry in entries):
        if is_matrix_equation(goal) or not any(atom.op == "sum" and has_matrices(atom) for atom in atoms(goal)):
            return None
        return _child(ctx, Termwise).search(goal, depth + 1)
    inner = _child(ctx, _Entrywise)
    if not is_matrix_equation(goal):
        return inner.search(goal, depth + 1)
    i, j = (variable("", Kind.REAL, -serial) for serial in (1, 2))
    same = equal(*[node("entry", side, i, j) for side in goal.args])
    for index, size in zip((j, i), reversed(sizes(goal.args[0])), strict=True):
        same = bind("all", node("range", ONE, size), index, same)
    return matrix_law(ctx, "equal_entries", needed(inner.search(same, depth + 1)), C=goal.args[0], Z=goal.args[1])


def _child(ctx: Context, kind: type[Context]) -> Context:
    return ctx.remember(kind.__name__, lambda: kind(ctx.engine, ctx))
