"""The index of a sum of matrices: filters, single indices, last terms, and the order of two sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import constant_term, factors, tidy
from stepcheck.search.registry import Move, attempt, mover, needed, simplifier
from stepcheck.search.rewriting import bridge
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.matrices.entries import is_by_entries
from stepcheck.search.theories.matrices.facts import linear_law, matrix_law
from stepcheck.search.theories.matrices.linear import taken_in
from stepcheck.search.theories.matrices.words import scaled
from stepcheck.search.theories.sums import LONGEST_UNROLLED, solved_for
from stepcheck.terms import ONE, Kind, Term, function, instance, minus, over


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


def _last_term(ctx: Context, total: Term, name: str = "last") -> Theorem:
    linear, body = Linear.of(ctx, total)
    start, end = total.args[0].args
    return linear_law(linear, name, F=body, a=start, b=end)


@simplifier("sum")
def _by_range(ctx: Context, term: Term) -> Theorem | None:
    """A short range is spelled out, and a sum up to n + 1 is one up to n and a term."""
    if term.kind is not Kind.MATRIX or term.args[0].op != "range":
        return None
    start, end = term.args[0].args
    length = tidy(minus(end, start))
    if length.op == "number" and length.data < LONGEST_UNROLLED:
        return _last_term(ctx, term, "empty" if length.data < 0 else "last")
    goes_on = end.op == "add" and 0 < constant_term(end) < LONGEST_UNROLLED
    return _last_term(ctx, term) if goes_on and not is_by_entries(ctx, term) else None


@mover("sum")
def _rearranged(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    if atom.kind is not Kind.MATRIX:
        return
    ends = [other.args[0].args[1] for other in others if other.op == "sum" and other.args[0].op == "range"]
    if atom.args[0].op == "range" and tidy(minus(atom.args[0].args[1], ONE)) in ends:
        yield "last term", attempt(_last_term, ctx, atom)
    linear, body = Linear.of(ctx, atom)
    inside = taken_in(linear.inner, body, lambda total: not linear.varies(total.args[0]))
    _, index, summand = linear.inner.enter(inside.right)
    law = linear_law(linear, "sum", S=inside.right.args[0], W=function(index, function(needed(linear.bound), summand)))
    yield (atom, "exchange"), transitivity(linear.over(inside), law)
