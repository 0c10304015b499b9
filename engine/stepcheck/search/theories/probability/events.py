"""The events of one monomial, simplified by each other and by what holds at every outcome."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.kernel import Theorem, assume, discharge, reflexivity, transitivity
from stepcheck.search.context import Context
from stepcheck.search.decide import by_laws
from stepcheck.search.polynomials import atoms, constant_term, top_atoms, without_constant
from stepcheck.search.premises import premises
from stepcheck.search.registry import attempt, prover, simplifier
from stepcheck.search.rewriting import by_algebra, in_argument, isolate, rewrite
from stepcheck.search.theories.building import other_factors
from stepcheck.search.theories.probability.means import (
    as_one_event,
    beneath,
    events_and_rest,
    indicator,
    outcome_laws,
    sources,
)
from stepcheck.terms import FALSE, ONE, OVER_OUTCOMES, WHOLE, ZERO, Term, at_most, conjunction, equal, mul, negation


@simplifier("indicator")
def _whole_threshold(ctx: Context, term: Term) -> Theorem | None:
    """Between random integers, `>` is put as `>=`."""
    event = term.args[0]
    if event.op != "lt" or not event.random or event.args[1].kind not in WHOLE:
        return None
    return ctx.obvious(equal(term, indicator(at_most(ONE, event.args[1]))))


@simplifier("eq")
def _value_of_indicator(ctx: Context, term: Term) -> Theorem | None:
    """That an indicator is 1, or 0, is its event, or the opposite."""
    if not term.random or term.args[0] is not ZERO:
        return None
    events, rest = events_and_rest(without_constant(term.args[1]))
    if rest or not events or constant_term(term.args[1]) not in (0, -1):
        return None
    event = conjunction(*events)
    return ctx.obvious(equal(term, event if constant_term(term.args[1]) else negation(event)))


@prover("not")
def _exclusive(ctx: Context, goal: Term) -> Theorem | None:
    """Two members of a disjoint family do not occur together."""
    return by_laws(ctx, goal, 0) if goal.random and goal.args[0].op == "and" and outcome_laws(ctx) else None


@simplifier("mean", "has_mean")
def _known_value(ctx: Context, term: Term) -> Theorem | None:
    """On the event X = k, the other factors may have k for X."""
    body, ctx = term.args[0], ctx.fixed
    for event in events_and_rest(body)[0] if body.op == "mul" else ():
        varying = [atom for atom in top_atoms(event) if atom.random] if event.op == "eq" else []
        rest = other_factors(body, indicator(event))
        if len(varying) != 1 or event.args[0] is not ZERO or varying[0] not in atoms(rest):
            continue
        inner = ctx.assuming(event)
        if (value := attempt(isolate, inner, assume(event), varying[0])) is None:
            continue
        put = put_in(inner, rest, value)
        if put.right is not rest:
            law = ctx.law("equal_on_event", discharge(event, put), A=event, f=rest, g=put.right)
            return beneath(term, transitivity(by_algebra(ctx, body, law.left), law))
    return None


def put_in(ctx: Context, term: Term, equation: Theorem) -> Theorem:
    """⊢ term = the term with the equation's left side replaced, though not beneath P or E if it is random."""

    def rule(_: Context, part: Term) -> Theorem | None:
        if part is equation.left:
            return equation
        out_of_reach = equation.left.random and (not part.random or part.op in OVER_OUTCOMES)
        return reflexivity(part) if out_of_reach else None

    return rewrite(ctx, term, rule)


@simplifier("mean", "has_mean")
def _fewer_events(ctx: Context, term: Term) -> Theorem | None:
    """Events that cannot occur together give 0, and one that the others imply is dropped."""
    body, ctx = term.args[0], ctx.fixed
    events, rest = events_and_rest(body)
    if len(events) < 2 or not (related := [each for each in events if _is_related(ctx, each, events)]):
        return None
    known = premises(ctx, [conjunction(*related)], thorough=any(law.unknowns for law in outcome_laws(ctx)))
    for kept in ([FALSE], *[[other for other in events if other is not each] for each in related]):
        if same := attempt(ctx.obvious, equal(conjunction(*events), conjunction(*kept)), *known):
            joined = as_one_event(ctx, events)
            fewer = transitivity(joined, ctx.obvious(equal(joined.right, indicator(conjunction(*kept))), same))
            step = in_argument(mul(joined.left, mul(*rest)), 0, fewer)
            return beneath(term, transitivity(by_algebra(ctx, body, step.left), step))
    return None


def _is_related(ctx: Context, event: Term, events: Sequence[Term]) -> bool:
    return any(are_related(ctx, event, other) for other in events if other is not event)


def are_related(ctx: Context, first: Term, second: Term) -> bool:
    """Whether logic alone might connect two events."""
    mine, theirs = sources(first), sources(second)
    if not mine.isdisjoint(theirs):
        return True
    linked = [each for law in outcome_laws(ctx) if len(each := sources(law.theorem.statement)) > 1]
    return all(any(not each.isdisjoint(side) for each in linked) for side in (mine, theirs))
