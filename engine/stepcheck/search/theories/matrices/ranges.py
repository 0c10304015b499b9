"""The index of a sum of matrices: filters, single indices, last terms, and the order of two sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, domain_congruence, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms, constant_term, factors, tidy
from stepcheck.search.registry import Move, attempt, mover, needed, simplifier
from stepcheck.search.rewriting import bridge, chain, in_argument
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.matrices.entries import is_by_entries
from stepcheck.search.theories.matrices.facts import linear_law, matrix_law
from stepcheck.search.theories.matrices.linear import taken_in
from stepcheck.search.theories.matrices.ring import by_ring
from stepcheck.search.theories.matrices.words import less_matrix, scaled
from stepcheck.search.theories.sums import LONGEST_UNROLLED, solved_for
from stepcheck.terms import ONE, ZERO, Kind, Term, function, instance, minus, number, over


@simplifier("sum")
def _by_condition(ctx: Context, term: Term) -> Theorem | None:
    """A filter, or an indicator that picks one index."""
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
    return None


def _over_range(ctx: Context, total: Term, name: str, **values: Term) -> Theorem:
    linear, body = Linear.of(ctx, total)
    start, end = total.args[0].args
    return linear_law(linear, name, **{"F": body, "a": start, "b": end, **values})


@simplifier("sum")
def _by_range(ctx: Context, term: Term) -> Theorem | None:
    """A short range is spelled out. Otherwise the index is i and not i + 1, and runs from 1 to n and not to n + 1."""
    if term.kind is not Kind.MATRIX or term.args[0].op != "range":
        return None
    start, end = term.args[0].args
    length = tidy(minus(end, start))
    if length.op == "number" and length.data < LONGEST_UNROLLED:
        return _over_range(ctx, term, "empty" if length.data < 0 else "last")
    if is_by_entries(ctx, term):
        return None
    _, bound, body = ctx.enter(term)
    indices = [index for atom in atoms(body) if atom.op == "apply" for index in atom.args[1:] if bound in index.free]
    offsets = [tidy(minus(index, bound)) for index in indices]
    if offsets and all(each.op == "number" for each in offsets) and (least := min(each.data for each in offsets)):
        return _over_range(ctx, term, "shift", j=number(-least))
    if start is ZERO and (first := attempt(_over_range, ctx, term, "first")):
        return first
    if start is number(2) and (wider := attempt(_over_range, ctx, term, "first", a=ONE)):
        return _without_first(ctx, term, wider)
    return _over_range(ctx, term, "last") if end.op == "add" and 0 < constant_term(end) < LONGEST_UNROLLED else None


def _without_first(ctx: Context, total: Term, wider: Theorem) -> Theorem:
    """⊢ total = whole - first, from ⊢ whole = first + total."""
    first, rest = wider.right.args
    same = domain_congruence(total, bridge(ctx, total.args[0], rest.args[0]))
    step = in_argument(less_matrix(wider.right, first), 0, symmetry(wider))
    return chain(same, by_ring(ctx, rest, step.left), step)


@mover("sum")
def _rearranged(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    if atom.kind is not Kind.MATRIX:
        return
    ends = [other.args[0].args[1] for other in others if other.op == "sum" and other.args[0].op == "range"]
    if atom.args[0].op == "range" and tidy(minus(atom.args[0].args[1], ONE)) in ends:
        yield "last term", attempt(_over_range, ctx, atom, "last")
    linear, body = Linear.of(ctx, atom)
    inside = taken_in(linear.inner, body, lambda total: not linear.varies(total.args[0]))
    _, index, summand = linear.inner.enter(inside.right)
    law = linear_law(linear, "sum", S=inside.right.args[0], W=function(index, function(needed(linear.bound), summand)))
    yield (atom, "exchange"), transitivity(linear.over(inside), law)
