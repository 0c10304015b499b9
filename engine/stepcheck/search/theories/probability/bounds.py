"""What the solver is told of probabilities, and why an event that is given is not null."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from stepcheck.kernel import Theorem, assume, discharge, everywhere, reflexivity, sign_claim
from stepcheck.search.context import Context
from stepcheck.search.polynomials import factors
from stepcheck.search.registry import attempt, fact_source, prover
from stepcheck.search.rewriting import bridge
from stepcheck.search.theories.probability.events import are_related
from stepcheck.search.theories.probability.means import (
    events_and_rest,
    indicator,
    instances_about,
    is_probability,
    landmarks,
    mean_equation,
    outcome_laws,
    probability,
    sources,
    stated,
)
from stepcheck.terms import ONE, ZERO, Term, conjunction, equal, implication, mul, negation

MOST_PROBABILITIES = 14
MOST_COMBINED = 3  # events whose every combination is considered


@fact_source
def _probabilities(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    """Each lies between 0 and 1, and one with more events is no larger."""
    chances = [atom for atom in in_sight if is_probability(atom) and atom.args[0].op != "number"]
    if not chances:
        return
    ctx = ctx.fixed
    listed = [events_and_rest(atom.args[0])[0] for atom in chances if ctx.normal(atom) is atom][:MOST_PROBABILITIES]
    for events in listed:
        yield from _within(ctx, events, [])
        for fewer in listed:
            if set(fewer) < set(events):
                yield from _within(ctx, events, fewer)
    if ctx.engine.nesting == 1:
        pairs = [a + b for a, b in combinations(listed, 2) if len(a + b) == 2 and are_related(ctx, *a, *b)]
        for events in [each for each in listed if 1 < len(each) <= MOST_COMBINED] + pairs[:6]:
            for cell in product(*[(each, negation(each)) for each in events]):
                yield ctx.law("probability_nonnegative", A=conjunction(*cell))


def _within(ctx: Context, events: Sequence[Term], fewer: Sequence[Term]) -> list[Theorem]:
    def compute() -> list[Theorem]:
        event = conjunction(*events)
        if not fewer:
            return [ctx.law(name, A=event) for name in ("probability_nonnegative", "probability_at_most_one")]
        implied = everywhere(ctx.obvious(implication(event, conjunction(*fewer))))
        return [ctx.law("probability_monotone", implied, A=event, C=conjunction(*fewer))]

    return ctx.remember(("within", *events, None, *fewer), lambda: attempt(compute) or [], [])


@prover("lt", "not")
def _not_null(ctx: Context, goal: Term) -> Theorem | None:
    """An event has positive probability if one that implies it has."""
    claim = sign_claim(goal)
    if claim is None or 0 in claim[1] or 1 not in claim[1] or not is_probability(claim[0]):
        return None
    ctx, chance = ctx.fixed, claim[0]
    events = events_and_rest(chance.args[0])[0]
    event = conjunction(*events)
    for _, law in stated(ctx, "lt"):
        low, high = law.conclusion.args
        if low is not ZERO or high.op != "mean" or high.args[0].op != "indicator":
            continue
        if not sources(event) <= high.free and not outcome_laws(ctx):
            continue
        for positive in instances_about(ctx, law, landmarks(high), landmarks(event)):
            smaller = positive.right.args[0].args[0]
            if implied := ctx.prove(implication(smaller, event)):
                order = ctx.law("probability_monotone", everywhere(implied), A=smaller, C=event)
                same = bridge(ctx, chance.args[0], indicator(event)) if len(events) > 1 else reflexivity(chance.args[0])
                return ctx.obvious(goal, positive, order, mean_equation(same))
    return None


@fact_source
def _null_events(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    """The mean on an event that may be null, or almost certain."""
    for atom in in_sight:
        events, rest = events_and_rest(atom.args[0]) if atom.op == "mean" else ([], [])
        for event in events if rest else ():
            if probability(event) in in_sight and ctx.engine.nesting == 1:
                others = mul(*[each for each in factors(atom.args[0]) if each is not indicator(event)])
                for name, extreme in (("mean_null", ZERO), ("mean_almost_surely", ONE)):
                    premise = equal(probability(event), extreme)
                    if law := attempt(ctx.fixed.law, name, assume(premise), A=event, f=others):
                        yield discharge(premise, law)
