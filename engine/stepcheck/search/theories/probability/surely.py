"""Beneath a mean, what holds almost surely may be taken for granted."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.kernel import Theorem, assume, discharge, everywhere, symmetry
from stepcheck.search.context import Context
from stepcheck.search.registry import attempt, gather, needed, simplifier, tactic
from stepcheck.search.tactics.congruence import by_arguments
from stepcheck.search.theories.probability.events import put_in
from stepcheck.search.theories.probability.means import (
    event_of,
    has_mean,
    instances_about,
    landmarks,
    random_atoms,
    sources,
)
from stepcheck.search.theories.probability.named import distributions_in, law_of
from stepcheck.search.theories.using import stated
from stepcheck.terms import ONE, SCALAR, ZERO, Term, equal, parts


def almost_sure(ctx: Context, term: Term) -> list[Theorem]:
    """⊢ P(A) = 1, for the supports of the values in the term and for what the hypotheses say of them."""

    def find() -> Iterator[Theorem | None]:
        for fact in distributions_in(ctx, term):
            yield attempt(law_of, ctx, fact, "support")
        for law in stated(ctx, "eq"):
            chance, value = law.conclusion.args
            if value in (ZERO, ONE) and chance.op == "mean" and chance.args[0].op == "indicator":
                for fact in instances_about(ctx, law, landmarks(chance), landmarks(term)):
                    if not sources(fact.left).isdisjoint(term.free):
                        yield fact if value is ONE else ctx.law("null_complement", fact, A=fact.left.args[0].args[0])

    return ctx.remember(("almost sure", term), lambda: [each for each in gather(find) if each], [])


def _all_at_once(ctx: Context, term: Term) -> Theorem | None:
    certain = None
    for other in almost_sure(ctx, term):
        if certain is None:
            certain = other
        elif event_of(other) not in parts(event_of(certain), "and"):
            certain = ctx.law("almost_sure_and", certain, other, A=event_of(certain), C=event_of(other))
    return certain


def almost_everywhere(ctx: Context, term: Term, certain: Theorem, equation: Theorem) -> Theorem:
    """⊢ a mean, or that it exists, = the same of another body, from an equation that assumes an almost sure event."""
    event, f, g = event_of(certain), equation.left, equation.right

    def law(name: str, same: Theorem, *known: Theorem) -> Theorem:
        agree = everywhere(discharge(event, same))
        return ctx.law(name, certain, agree, *known, A=event, f=same.left, g=same.right)

    if term.op == "mean":
        return law("almost_equal_mean", equation)
    ways = [
        discharge(has_mean(each.right), law("almost_equal_moments", each, assume(has_mean(each.right))))
        for each in (equation, symmetry(equation))
    ]
    return ctx.obvious(equal(has_mean(f), has_mean(g)), *ways)


@simplifier("mean", "has_mean")
def _almost_surely(ctx: Context, term: Term) -> Theorem | None:
    body, ctx = term.args[0], ctx.fixed
    if not body.random or body.kind not in SCALAR or not (certain := _all_at_once(ctx, body)):
        return None
    inner = ctx.assuming(event_of(certain))
    equation = inner.simplify(body)
    for fact in inner.own_facts.values() if equation.right is body else ():
        if fact.statement.op == "eq" and fact.left in random_atoms(body) and not fact.right.random:
            equation = put_in(inner, body, fact)
    if equation.right is body or ctx.normal(equation.right) is body:
        return None
    return almost_everywhere(ctx, term, certain, equation)


@tactic(11)
def by_almost_sure_equality(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Two means as written, whose bodies or events agree on the support."""
    if goal.op != "eq" or any(side.op != "mean" or side.kind not in SCALAR for side in goal.args):
        return None
    ctx, f, g = ctx.fixed, goal.args[0].args[0], goal.args[1].args[0]
    certain = needed(_all_at_once(ctx, goal))
    inner = ctx.assuming(event_of(certain))
    same = by_arguments(inner, f, g, depth + 1) if f.op == g.op == "indicator" else inner.search(equal(f, g), depth)
    return almost_everywhere(ctx, goal.args[0], certain, needed(same))
