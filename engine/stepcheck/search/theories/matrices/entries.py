"""Entries and indices. An entry is the product e[i]' * A * e[j] with unit vectors, so it needs no laws of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import (
    Theorem,
    congruence,
    symmetry,
    transitivity,
)
from stepcheck.search.context import Context
from stepcheck.search.polynomials import factors, tidy
from stepcheck.search.registry import Move, attempt, mover, needed, simplifier
from stepcheck.search.rewriting import bridge
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.matrices.facts import linear_law, matrix_law
from stepcheck.search.theories.matrices.linear import has_varying_unit, taken_in
from stepcheck.search.theories.matrices.ring import by_ring
from stepcheck.search.theories.matrices.words import bare, multiples, scaled, sizes, word_of
from stepcheck.search.theories.sums import LONGEST_UNROLLED, solved_for
from stepcheck.terms import ONE, Kind, Term, function, instance, minus, number, over

LONGEST_SPELLED_OUT = 4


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


@simplifier("trace")
def _entry_of_sum(ctx: Context, term: Term) -> Theorem:
    """A vector that is given entry by entry, as a sum over unit vectors, stays out of traces."""

    def is_by_entries(total: Term) -> bool:
        linear, body = Linear.of(ctx, total)
        return any(has_varying_unit(linear, word) for _, word in multiples(body))

    inside = taken_in(ctx, term.args[0], is_by_entries)
    linear, body = Linear.of(ctx, inside.right)
    return transitivity(congruence(term, [inside]), symmetry(linear_law(linear, "trace", Q=body)))


@simplifier("sum")
def _by_domain(ctx: Context, term: Term) -> Theorem | None:
    """A filter, a single index or a short range, in a sum of matrices."""
    if term.kind is not Kind.MATRIX:
        return None
    linear, body = Linear.of(ctx, term)
    domain, bound = term.args[0], needed(linear.bound)
    if domain.op == "filter":
        _, member, condition = ctx.enter(domain)
        values = {"p": function(member, condition), "F": function(bound, body), "D": domain.args[0]}
        return matrix_law(ctx, "matrix_sum_filter", **values)
    for each in factors(body.args[0]) if body.op == "scale" else ():
        if each.op == "indicator" and each.args[0].op == "eq" and (value := solved_for(bound, each.args[0])):
            rest = scaled(tidy(over(body.args[0], each)), body.args[1])
            law = linear_law(linear, "delta", F=rest, j=value)
            return transitivity(linear.over(bridge(linear.inner, body, instance(law.left, bound))), law)
    if domain.op != "range" or (length := tidy(minus(domain.args[1], domain.args[0]))).op != "number":
        return None
    name = "empty" if length.data < 0 else "last"
    return (
        linear_law(linear, name, F=body, a=domain.args[0], b=domain.args[1]) if length.data < LONGEST_UNROLLED else None
    )


@mover("sum")
def _reindexed(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """Take the last term off a sum of matrices that goes on beyond another, or exchange two sums."""
    if atom.kind is not Kind.MATRIX:
        return
    linear, body = Linear.of(ctx, atom)
    domain = atom.args[0]
    ends = [other.args[0].args[1] for other in others if other.op == "sum" and other.args[0].op == "range"]
    if domain.op == "range" and any(
        tidy(minus(domain.args[1], end)).kind is Kind.NAT and tidy(minus(domain.args[1], end)) in (ONE, number(2))
        for end in ends
    ):
        yield "last term", attempt(linear_law, linear, "last", F=body, a=domain.args[0], b=domain.args[1])
    inside = taken_in(linear.inner, body, lambda total: not linear.varies(total.args[0]))
    _, index, summand = linear.inner.enter(inside.right)
    summands = function(index, function(needed(linear.bound), summand))
    yield (
        (atom, "exchange"),
        transitivity(linear.over(inside), linear_law(linear, "sum", S=inside.right.args[0], W=summands)),
    )
