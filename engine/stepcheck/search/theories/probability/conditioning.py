"""Means given a random value. In normal form each is of one monomial, with no factor that the value determines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from stepcheck.kernel import Theorem, assume, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import as_power, atoms, factors, split
from stepcheck.search.registry import Move, attempt, early_simplifier, mover, needed, prover, simplifier
from stepcheck.search.rewriting import as_zero, bridge, by_algebra, chain, in_argument, isolate
from stepcheck.search.theories.building import other_factors
from stepcheck.search.theories.linear import Linear, inner_sum
from stepcheck.search.theories.probability.events import put_in
from stepcheck.search.theories.probability.factorising import groupings
from stepcheck.search.theories.probability.functions import as_function
from stepcheck.search.theories.probability.means import (
    event_of,
    instances_about,
    instances_of,
    landmarks,
    mean,
    mean_equation,
    outcome_laws,
)
from stepcheck.search.theories.probability.surely import almost_everywhere
from stepcheck.search.theories.sums import body_function
from stepcheck.search.theories.using import stated, through
from stepcheck.terms import ONE, SCALAR, ZERO, Term, add, mul, node


def _given(term: Term) -> Term:
    return term.args[1].args[0]


def _conditional_means(term: Term) -> list[Term]:
    """The outermost ones."""
    if term.op == "E" or not term.random:
        return [term] if term.op == "E" and not term.loose else []
    return list(dict.fromkeys(each for arg in term.args for each in _conditional_means(arg)))


def _known_as(ctx: Context, term: Term, value: Term) -> dict[str, Term]:
    """The term as a function of the value and of two means that it determines, in the library's words."""
    unused = node("E", ZERO, node("given", value))
    first, second, *_ = *_conditional_means(term), unused, unused
    f, g = (as_function(ctx, _given(each), value) for each in (first, second))
    return {"h": as_function(ctx, term, value, first, second), "U": first.args[0], "f": f, "V": second.args[0], "g": g}


def _split_known(ctx: Context, monomial: Term, value: Term) -> tuple[Term, Term]:
    """The factors that the value determines, and the others."""
    return split(monomial, lambda each: attempt(_known_as, ctx, each, value) is None)


def _taken_out(ctx: Context, known: Term, rest: Term, value: Term) -> Theorem:
    """⊢ E(known * rest | value) = known * E(rest | value)"""
    law = ctx.law("conditional_known", Y=rest, Z=value, **_known_as(ctx, known, value))
    same = bridge(ctx, law.right.args[0], known)
    inside = in_argument(law.left, 0, in_argument(law.left.args[0], 0, same))
    return chain(symmetry(inside), law, in_argument(law.right, 0, same))


@simplifier("E")
def _linear_given(ctx: Context, term: Term) -> Theorem | None:
    ctx, body, value = ctx.fixed, term.args[0], _given(term)
    if body.kind not in SCALAR:
        return None
    if body.op == "add":
        law = ctx.law("conditional_add", X=body.args[0], Y=add(*body.args[1:]), Z=value)
    elif (parted := _split_known(ctx, body, value))[0] is not ONE:
        law = _taken_out(ctx, *parted, value)
    else:
        inside = needed(inner_sum(Linear.of(ctx, mean(body))[0], body))
        law = ctx.law("conditional_sum", S=inside.right.args[0], w=body_function(ctx, inside.right), Z=value)
        return transitivity(in_argument(term, 0, inside), law)
    return through(ctx, term, law)


def _conditioned(ctx: Context, known: Term, rest: Term, value: Term) -> Theorem:
    """⊢ E(known * rest) = E(known * E(rest | value))"""
    taken = _taken_out(ctx, known, rest, value)
    return transitivity(symmetry(ctx.law("tower", Y=mul(known, rest), Z=value)), mean_equation(taken))


@simplifier("mean")
def _tower(ctx: Context, term: Term) -> Theorem | None:
    """One conditional mean among known factors loses its condition; beside unknown factors, it gives it to them."""
    ctx, body = ctx.fixed, term.args[0]
    means = [atom for atom in atoms(body) if atom.op == "E"] if body.op != "add" and body.kind in SCALAR else []
    for chosen in sorted(means, key=lambda each: -each.args[1].size):
        value = _given(chosen)
        known, rest = _split_known(ctx, body, value)
        others = other_factors(body, chosen)
        if rest is not ONE and chosen in atoms(known):
            law = attempt(_conditioned, ctx, known, rest, value)
        elif (
            rest is ONE
            and chosen in factors(body)
            and not any(each.op == "E" and each.args[1] is chosen.args[1] for each in atoms(others))
        ):
            law = (found := attempt(_conditioned, ctx, others, chosen.args[0], value)) and symmetry(found)
        else:
            continue
        if law:
            return through(ctx, term, law)
    return None


def _almost_equal(ctx: Context, atom: Term) -> Theorem | None:
    """⊢ P(atom = something simpler) = 1"""
    body, value = atom.args[0], _given(atom)
    if body.op == "E" and (f := attempt(as_function, ctx, value, _given(body))):
        return attempt(ctx.law, "tower_nested", Y=body.args[0], Z=_given(body), f=f)
    for fact, halves in product(instances_of(ctx, "independent", atom), groupings(factors(body))):
        _, left, right = fact.statement.args
        for first, second in (halves, halves[::-1]) if ctx.normal(fact.left) is atom.args[1] else ():
            f, g = attempt(as_function, ctx, first, left), attempt(as_function, ctx, second, right)
            if f and g:
                return ctx.law("conditional_product", fact, X=left, Y=right, Z=fact.left.args[0], f=f, g=g)
    return ctx.law("conditional_independent", Y=body, Z=value) if any(stated(ctx, "independent", "mutual")) else None


@early_simplifier("mean", "has_mean")
def _almost_surely_given(ctx: Context, term: Term) -> Theorem | None:
    ctx, body = ctx.fixed, term.args[0]
    for atom in (each for each in atoms(body) if each.op == "E" and each.kind in SCALAR and ctx.normal(each) is each):
        if certain := attempt(_almost_equal, ctx, atom):
            event = event_of(certain)
            inner = ctx.assuming(event)
            equation = put_in(inner, body, transitivity(bridge(ctx, atom, event.args[0]), assume(event)))
            if equation.right is not body:
                return almost_everywhere(ctx, term, certain, equation)
    return None


@prover("has_mean")
def _conditional_moments(ctx: Context, goal: Term) -> Theorem | None:
    base, exponent = as_power(goal.args[0])
    if base.op != "E" or exponent.data not in (1, 2):
        return None
    name = "tower" if exponent is ONE else "conditional_square"
    return ctx.fixed.law(f"{name} exists", Y=base.args[0], Z=_given(base))


@mover("mean")
def _by_hypothesis_given(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """Condition on a value, where a hypothesis says what the conditional mean then is."""
    ctx, body = ctx.fixed, atom.args[0]
    for law in outcome_laws(ctx) if body.op != "add" else ():
        if law.conclusion.op != "eq" or not any(part.op == "E" for part in law.conclusion.subterms()):
            continue
        for fact in instances_about(ctx, law, landmarks(law.conclusion), landmarks(body)):
            zero = as_zero(ctx, fact)
            for target in _conditional_means(zero.right):
                known, rest = _split_known(ctx, body, _given(target))
                if rest is target.args[0] and (solved := attempt(isolate, ctx, zero, target)):
                    step = _conditioned(ctx, known, rest, _given(target))
                    put = mean_equation(in_argument(step.right.args[0], 1, solved))
                    yield (law, "given"), chain(mean_equation(by_algebra(ctx, body, step.left.args[0])), step, put)


@mover("mean")
def _by_independence_given(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """Condition on a value that makes the factors independent."""
    for fact in instances_of(ctx.fixed, "independent", atom) if atom.args[0].op == "mul" else ():
        if fact.left.op == "given":
            yield ("given", fact.left), symmetry(ctx.fixed.law("tower", Y=atom.args[0], Z=fact.left.args[0]))
