"""Total probability: a sum over a partition, or over the values of a variable, is one mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

from stepcheck.kernel import Theorem, body_congruence, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import factors, top_atoms
from stepcheck.search.registry import Move, attempt, mover, needed, simplifier, tactic
from stepcheck.search.rewriting import back, bridge, by_algebra, chain, map_parts, replaced, then_simplify
from stepcheck.search.tactics.congruence import by_arguments
from stepcheck.search.theories.probability.means import events_and_rest, indicator, mean_equation, outcome_laws, sources
from stepcheck.search.theories.sums import body_function, solved_for
from stepcheck.terms import ONE, SCALAR, Kind, Term, bind, equal, function, instance, minus, mul, negation


def _covers(ctx: Context) -> list[Term]:
    """The statements in scope that some event of a family occurs."""
    return [law.conclusion for law in outcome_laws(ctx) if law.conclusion.op == "any" and not law.unknowns]


def _over_blocks(ctx: Context, name: str, cover: Term, **values: Term) -> Theorem:
    return ctx.law(name, S=cover.args[0], B=body_function(ctx, cover), **values)


@simplifier("sum")
def _one_block(ctx: Context, term: Term) -> Theorem | None:
    for cover in _covers(ctx) if term.random else ():
        inner, bound, body = ctx.enter(term)
        if ctx.normal(cover.args[0]) is term.args[0] and inner.normal(indicator(instance(cover, bound))) is body:
            law = _over_blocks(ctx, "partition_indicators", cover)
            return transitivity(symmetry(map_parts(ctx, law.left, Context.simplify)), law)
    return None


@simplifier("indicator")
def _disjoint_union(ctx: Context, term: Term) -> Theorem | None:
    """That none of some disjoint events occurs, by the sum of their indicators."""
    none = term.args[0]
    if none.op != "all" or not none.random or none.args[0].kind is not Kind.SET:
        return None
    _, bound, body = ctx.enter(none)
    exclusions = [law for law in outcome_laws(ctx) if law.conclusion.op == "not" and len(law.unknowns) > 1]
    if body.op != "not" or not (
        body.args[0].op == "eq" or any(sources(body) <= law.conclusion.free for law in exclusions)
    ):
        return None
    law = ctx.law("disjoint_indicators", S=none.args[0], B=function(bound, body.args[0]))
    complement = bridge(ctx, law.right.args[0], negation(none))
    return ctx.obvious(equal(term, minus(ONE, law.left)), law, complement)


def _sum_inside(ctx: Context, term: Term, weighted: bool) -> Theorem | None:
    """⊢ sum(c * E(f)) = E(sum(c * f)), where the inner sum then goes away. Unless `weighted`, c only filters."""
    inner, bound, body = ctx.enter(term)
    means = [each for each in factors(body) if each.op == "mean" and each.kind in SCALAR]
    for chosen in means if not body.random else ():
        weights = [each for each in factors(body) if each is not chosen]
        if any(each.op != "indicator" for each in weights) != weighted:
            continue
        if not any(_picks(ctx, event, bound) for event in events_and_rest(chosen.args[0])[0]):
            continue
        summand = mul(mul(*weights), chosen.args[0])
        closed = ctx.fixed.simplify(bind("sum", term.args[0], bound, summand))
        if any(atom.op == "sum" and atom.random and atom.args[0] is term.args[0] for atom in top_atoms(closed.right)):
            continue
        scaled = symmetry(inner.law("mean_scale", c=summand.args[0], f=summand.args[1]))
        step = body_congruence(term, bound, transitivity(by_algebra(inner, body, scaled.left), scaled))
        exchanged = ctx.law("mean_sum", S=term.args[0], w=function(bound, summand))
        return chain(step, symmetry(exchanged), mean_equation(closed))
    return None


def _picks(ctx: Context, event: Term, bound: Term) -> bool:
    """Whether the event may hold for just one value of the index."""
    if bound not in event.free:
        return False
    return (event.op == "eq" and solved_for(bound, event) is not None) or any(
        not sources(event).isdisjoint(cover.free) for cover in _covers(ctx)
    )


@simplifier("sum")
def _total(ctx: Context, term: Term) -> Theorem | None:
    return _sum_inside(ctx, term, weighted=False) if any(each.random for each in term.free) else None


@mover("sum")
def _weighted_total(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    if sources(atom):
        yield "total", _sum_inside(ctx, atom, weighted=True)


def _expansions(ctx: Context, domain: Term) -> Iterator[Callable[..., Theorem]]:
    """The ways to write a mean, of `f`, as a sum over the domain."""
    for cover in _covers(ctx):
        if ctx.normal(cover.args[0]) is domain:
            yield partial(_over_blocks, ctx, "partition_mean", cover)
    for law in outcome_laws(ctx):
        if law.conclusion.op == "member" and not law.unknowns and ctx.normal(law.conclusion.args[1]) is domain:
            yield partial(ctx.law, "total_mean", X=law.conclusion.args[0], S=domain)


@tactic(38)
def by_total_probability(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Compare means with a sum over the blocks of a partition, block by block."""
    if not sources(goal) or not outcome_laws(ctx):
        return None
    step = ctx.simplify(goal)
    means = [atom for atom in top_atoms(step.right) if atom.op == "mean" and atom.kind in SCALAR]
    sums = [atom for atom in top_atoms(goal) + top_atoms(step.right) if atom.op == "sum" and not atom.random]
    for total, chosen in product(list(dict.fromkeys(sums))[:3], means[:3]):
        for expand_mean in _expansions(ctx, ctx.normal(total.args[0])):
            law = needed(attempt(expand_mean, f=chosen.args[0]))
            if same := ctx.engine.budget.within(0.3, attempt, by_arguments, ctx, law.right, total, depth + 1):
                whole = then_simplify(ctx, transitivity(law, same))
                fewer = then_simplify(ctx, transitivity(step, replaced(ctx, step.right, whole)))
                if fewer.right is not step.right:
                    return back(fewer, ctx.search(fewer.right, depth))
    return None
