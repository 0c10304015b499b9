"""Cutting, shifting and exchanging series."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import factors, tidy, top_atoms
from stepcheck.search.registry import Move, Stuck, attempt, mover, needed, prover, simplifier
from stepcheck.search.theories.building import rounded_down
from stepcheck.search.theories.convergence import from_start, later
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.logic import settled
from stepcheck.search.theories.ranges import reindexings
from stepcheck.search.theories.sums import body_function, solved_for
from stepcheck.search.theories.telescoping import restricted
from stepcheck.terms import ONE, SCALAR, Term, add, function, minus, mul, node, substitute


def _settled_tail(ctx: Context, series: Term) -> Term | None:
    """The series from where a condition on its index no longer changes."""
    _, index, body = ctx.enter(series)
    for atom in top_atoms(body):
        edge = solved_for(index, atom.args[0]) if atom.op == "indicator" else None
        if edge and not edge.random:
            first = rounded_down(edge)
            for start in (first, add(first, ONE)):
                tail = series.with_args((node("ray", later(ctx, series.args[0].args[0], start)), series.args[1]))
                inner, at, _ = ctx.enter(tail)
                if tail is not series and settled(inner, substitute(atom.args[0], {index: at})):
                    return tail
    return None


@simplifier("series")
def _index_condition(ctx: Context, term: Term) -> Theorem:
    return restricted(ctx, term, needed(_settled_tail(ctx, term)).args[0])


@prover("summable")
def _by_settled_tail(ctx: Context, goal: Term) -> Theorem | None:
    if ctx.normal(goal) is not goal:
        return None
    return from_start(ctx, needed(ctx.prove(needed(_settled_tail(ctx, goal)))), goal.args[0].args[0])


def _tonelli(ctx: Context, series: Term, suffix: str) -> Theorem:
    """Exchange the series with one among its factors, which starts at a fixed index or keeps pace with its own."""
    linear, body = Linear.of(ctx, series)
    index = needed(linear.bound)
    total = needed(next((each for each in factors(body) if each.op == "series" and linear.varies(each)), None))
    row, summand = Linear.of(linear.inner, total)
    summand = mul(*[each for each in factors(body) if each is not total], summand)
    start = total.args[0].args[0]
    name, offset = ("triangular", tidy(minus(start, index))) if linear.varies(start) else ("square", start)
    if linear.varies(offset):
        raise Stuck
    return linear.law(name + suffix, g=body, w=function(index, function(needed(row.bound), summand)), j=offset)


@mover("series")
def _swap(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    yield ("swap", atom), _tonelli(ctx, atom, "")


@prover("summable")
def _by_swapping(ctx: Context, goal: Term) -> Theorem:
    return _tonelli(ctx, goal, " exists")


@mover("series")
def _align(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    start = atom.args[0].args[0]
    partners = [other for other in others if other.op == "series" and other is not atom]
    if atom.kind not in SCALAR:
        return
    for partner in partners:
        if partner.args[0] is not atom.args[0]:
            yield ("fit", partner.args[0]), attempt(restricted, ctx, atom, partner.args[0])
        for name, offset in reindexings(ctx, atom, partner) if partner.args[1] is not atom.args[1] else ():
            if name == "shift":
                law = ctx.law("series_shift", f=body_function(ctx, atom), a=start, j=offset)
                fitted = attempt(restricted, ctx, law.right, partner.args[0])
                yield ("shift", offset, atom.args[0]), transitivity(law, fitted) if fitted else law
    for other in others:
        if other.op == "sum" and other.args[0].op == "range" and other.args[1] is atom.args[1]:
            yield "partial sum", attempt(restricted, ctx, atom, node("ray", tidy(add(other.args[0].args[1], ONE))))
    if not partners:
        yield "first", attempt(restricted, ctx, atom, node("ray", tidy(add(start, ONE))))
