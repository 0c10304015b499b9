"""Total probability: a sum over a partition, or over the values of a variable, is one mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, product

from stepcheck.kernel import Solver, Theorem, body_congruence, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import factors, top_atoms
from stepcheck.search.registry import Move, attempt, fact_source, gather, mover, needed, simplifier, tactic
from stepcheck.search.rewriting import bridge, by_algebra, chain, in_argument, map_parts
from stepcheck.search.tactics.congruence import by_arguments
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.probability.means import (
    events_and_rest,
    indicator,
    mean_equation,
    outcome_laws,
    scalar_means,
    sources,
)
from stepcheck.search.theories.sums import body_function, solved_for
from stepcheck.terms import (
    ONE,
    SCALAR,
    TRUE,
    Kind,
    Term,
    add,
    bind,
    disjunction,
    equal,
    function,
    instance,
    minus,
    mul,
    negation,
    node,
    number,
    over,
)

MOST_LISTED = 8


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
    means = scalar_means(factors(body))
    for chosen in means if not body.random else ():
        weights = [each for each in factors(body) if each is not chosen]
        picking = [event for event in events_and_rest(chosen.args[0])[0] if _picks(ctx, event, bound)]
        plain = all(each.op == "indicator" for each in weights) and any(
            event.op not in ("lt", "le") or _covers(ctx) for event in picking
        )
        if not picking or plain == weighted:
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
    """Whether the event may hold for just one value of the index, or for those on one side of a value."""
    if bound not in event.free:
        return False
    return solved_for(bound, event) is not None or any(
        not sources(event).isdisjoint(cover.free) for cover in _covers(ctx)
    )


@simplifier("sum")
def _total(ctx: Context, term: Term) -> Theorem | None:
    return _sum_inside(ctx, term, weighted=False) if sources(term) else None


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


@tactic(18)
def by_total_probability(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Compare a mean, or 1, with a sum over the blocks of a partition, block by block."""
    if not outcome_laws(ctx):
        return None
    normal = ctx.normal(goal)
    bodies = [atom.args[0] for atom in scalar_means(top_atoms(normal))]
    sums = [atom for atom in top_atoms(goal) + top_atoms(normal) if atom.op == "sum" and not atom.random]
    written = [atom.args[0] for atom in scalar_means(top_atoms(goal))]
    for total, body in product(list(dict.fromkeys(sums))[:3], list(dict.fromkeys(written + bodies))[:4] or [ONE]):
        for expand_mean in _expansions(ctx, ctx.normal(total.args[0])):
            law = expand_mean(f=body)
            same = ctx.engine.budget.within(0.3, attempt, _termwise, ctx, law.right, total, depth)
            if same and not ctx.prove(equal(law.left, same.right)):
                return ctx.knowing([transitivity(law, same)]).search(goal, depth + 1)
    return None


def _termwise(ctx: Context, blocks: Term, total: Term, depth: int) -> Theorem:
    """⊢ blocks = c * total, for a c that is the same in each term."""
    inner, bound, body = ctx.enter(blocks)
    scale = inner.normal(over(body, instance(total, bound)))
    if bound in scale.free or scale is ONE:
        return needed(by_arguments(ctx, blocks, total, depth + 1))
    law = Linear.of(ctx, total)[0].law("scale", c=scale, f=instance(total, bound))
    return transitivity(needed(by_arguments(ctx, blocks, law.left, depth + 1)), law)


def _listed_partitions(ctx: Context) -> Iterator[Theorem]:
    """⊢ the sum of the indicators of a few events = 1"""
    for law in outcome_laws(ctx):
        blocks = [] if law.unknowns or law.conditions else _few_cases(law.conclusion)
        if 1 < len(blocks) <= MOST_LISTED:
            known = [each for each in ctx.facts if each.statement.random]
            known += [
                apart
                for a, b in combinations(blocks, 2)
                if law.conclusion.op == "any" and (apart := ctx.prove(negation(node("and", a, b))))
            ]
            if law.conclusion.op == "any":
                known = [ctx.obvious(disjunction(*blocks), law.theorem, solver=Solver.QUANTIFIED), *known]
            if fact := attempt(ctx.obvious, equal(add(*map(indicator, blocks)), ONE), *known):
                yield fact


def _few_cases(statement: Term) -> Sequence[Term]:
    """The alternatives that the statement lists. A long range is cut off just past MOST_LISTED."""
    if statement.op == "or":
        return statement.args
    domain = statement.args[0] if statement.op == "any" else statement.args[1] if statement.op == "member" else TRUE
    if domain.op != "range" or any(end.op != "number" for end in domain.args):
        return ()
    indices = map(number, range(int(domain.args[0].data), int(domain.args[1].data) + 1)[: MOST_LISTED + 1])
    return [instance(statement, k) if statement.op == "any" else equal(statement.args[0], k) for k in indices]


def _over_listed_blocks(ctx: Context, body: Term) -> Iterator[Theorem]:
    """Total probability over each partition whose blocks can be listed, unless the body lies in one already."""
    for whole in ctx.remember("listed partitions", lambda: gather(_listed_partitions, ctx), []):
        if set(factors(body)).isdisjoint(map(ctx.normal, whole.left.args)):
            spread = in_argument(mul(body, ONE), 1, symmetry(whole))
            yield mean_equation(transitivity(by_algebra(ctx, body, spread.left), spread))


@fact_source
def _listed_totals(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    bodies = [atom.args[0] for atom in scalar_means(in_sight)]
    for body in [ONE, *bodies[:MOST_LISTED]] if bodies and ctx.engine.nesting == 1 else ():
        yield from _over_listed_blocks(ctx.fixed, body)


@mover("mean")
def _by_listed_blocks(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    for place, equation in enumerate(_over_listed_blocks(ctx.fixed, atom.args[0]) if atom.kind in SCALAR else ()):
        yield ("blocks", place), equation
