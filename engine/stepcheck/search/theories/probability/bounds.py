"""What the solver is told of probabilities, and why an event that is given is not null."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from stepcheck.kernel import Theorem, by_signs, everywhere, reflexivity, sign_claim
from stepcheck.search.context import Context
from stepcheck.search.matching import matches
from stepcheck.search.polynomials import as_power, atoms, collected, top_atoms
from stepcheck.search.registry import attempt, fact_source, needed, prover, tactic
from stepcheck.search.rewriting import bridge, is_comparison, restated
from stepcheck.search.theories.probability.events import are_related
from stepcheck.search.theories.probability.means import (
    events_and_rest,
    indicator,
    instances_about,
    is_probability,
    landmarks,
    mean,
    mean_equation,
    outcome_laws,
    scalar_means,
    sources,
)
from stepcheck.search.theories.probability.named import distributions_in
from stepcheck.search.theories.probability.surely import almost_sure
from stepcheck.search.theories.using import stated, with_stand_ins
from stepcheck.terms import ZERO, Term, conjunction, implication, less, negation, number, power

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
    """That the events together are no likelier than fewer of them; with none, that their chance is in [0, 1]."""

    def compute() -> list[Theorem]:
        event = conjunction(*events)
        if not fewer:
            return [ctx.law(name, A=event) for name in ("probability_nonnegative", "probability_at_most_one")]
        implied = everywhere(ctx.obvious(implication(event, conjunction(*fewer))))
        return [ctx.law("probability_monotone", implied, A=event, C=conjunction(*fewer))]

    return ctx.remember(("within", *events, None, *fewer), lambda: attempt(compute) or [], [])


@tactic(28)
def by_estimates(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """The named inequalities for the means in sight, as written and in normal form."""
    if goal.op not in ("lt", "le", "not") or not sources(goal):
        return None
    means = [
        atom
        for atom in dict.fromkeys(atoms(goal) + atoms(ctx.normal(goal)))
        if atom.op in ("mean", "sum") and sources(atom)
    ]
    found = ctx.remember(
        ("estimates", goal), lambda: [(atom, each) for atom in means for each in _estimates(ctx.fixed, atom)], []
    )
    new = [(atom, fact) for atom, fact in found if not ctx.known(fact.statement)]
    for atom, fact in new:
        if atom is fact.left and (proof := ctx.engine.budget.within(0.4, _by_bound, ctx, goal, fact, depth)):
            return proof
    return ctx.knowing(fact for _, fact in new).search(goal, depth + 1) if new else None


def _by_bound(ctx: Context, goal: Term, fact: Theorem, depth: int) -> Theorem | None:
    """Prove the goal with the fact's right side in place of its left, and then the goal from that."""
    if not is_comparison(goal) or fact.left not in top_atoms(goal):
        return None
    weaker = with_stand_ins(ctx, goal, {fact.left: fact.right})
    proof = ctx.search(weaker, depth + 1)
    return proof and ctx.knowing([fact, proof]).prove(goal)


def _estimates(ctx: Context, atom: Term) -> Iterator[Theorem]:
    base, exponent = as_power(atom.args[0])
    is_even = atom.op == "mean" and exponent.data > 2 and exponent.data % 2 == 0
    forms = [atom, mean(power(power(base, number(exponent.data / 2)), number(2)))] if is_even else [atom]
    for law in ctx.engine.rulebook.with_role("estimate", atom.op):
        candidates = [each for each in atoms(law.conclusion) if each.op == atom.op]
        pattern = max(candidates, key=lambda each: (each.free >= law.free, each.size))
        for values in (found for form in forms for found in matches(pattern, form, law.free)[:2]):
            if len(values) == len(law.free) and (fact := attempt(ctx.apply, law, values)):
                yield fact


@prover("lt", "not")
def _positive_quotient(ctx: Context, goal: Term) -> Theorem | None:
    """Products and quotients of probabilities, which independence may leave unrecognisable in normal form."""
    claim = sign_claim(goal)
    bases = list(collected(claim[0])) if claim and claim[0].op == "mul" and 0 not in claim[1] else []
    if not bases or not all(map(is_probability, bases)):
        return None
    signs = [needed(ctx.prove(less(ZERO, each))) for each in bases]
    return by_signs(goal, lambda _: signs)


@prover("lt", "not")
def _positive_mean(ctx: Context, goal: Term) -> Theorem | None:
    claim = sign_claim(goal)
    if claim is None or claim[0].op != "mean" or is_probability(claim[0]) or 0 in claim[1] or 1 not in claim[1]:
        return None
    body = claim[0].args[0]
    if not (outcome_laws(ctx) or almost_sure(ctx.fixed, body) or body.op == "pow"):
        return None
    return ctx.obvious(goal, ctx.fixed.law("mean_almost_positive", f=body))


@prover("lt", "not")
def _not_null(ctx: Context, goal: Term) -> Theorem | None:
    """An event has positive probability if one that implies it has."""
    claim = sign_claim(goal)
    if claim is None or 0 in claim[1] or 1 not in claim[1] or not is_probability(claim[0]):
        return None
    ctx, chance = ctx.fixed, claim[0]
    events = events_and_rest(chance.args[0])[0]
    event = conjunction(*events)
    for law in stated(ctx, "lt"):
        low, high = law.conclusion.args
        if low is not ZERO or high.op != "mean" or high.args[0].op != "indicator":
            continue
        if not sources(event) <= high.free and not outcome_laws(ctx):
            continue
        for positive in instances_about(ctx, law, landmarks(high), landmarks(event), guessing=True):
            smaller = positive.right.args[0].args[0]
            if implied := ctx.prove(implication(smaller, event)):
                order = ctx.law("probability_monotone", everywhere(implied), A=smaller, C=event)
                same = bridge(ctx, chance.args[0], indicator(event)) if len(events) > 1 else reflexivity(chance.args[0])
                return ctx.obvious(goal, positive, order, mean_equation(same))
    return None


@tactic(29)
def by_monotonicity(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Compare means as written, outcome by outcome, where a named distribution would put formulas in their place."""
    means = scalar_means(top_atoms(goal))
    if goal.op != "le" or not means or not distributions_in(ctx.fixed, goal):
        return None
    pointwise = with_stand_ins(ctx, goal, {each: each.args[0] for each in means})
    f, g = pointwise.args
    if any(ctx.normal(mean(inside)) is not ctx.normal(side) for inside, side in zip((f, g), goal.args, strict=True)):
        return None
    below = everywhere(needed(ctx.fixed.search(pointwise, depth + 1)))
    return restated(ctx, ctx.fixed.law("mean_monotone", below, f=f, g=g), goal)
