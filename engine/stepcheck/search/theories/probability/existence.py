"""That the mean of a monomial exists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from stepcheck.kernel import Solver, Theorem, everywhere
from stepcheck.search.context import Context
from stepcheck.search.polynomials import as_power, factors, is_arithmetic, is_literal_power, tidy
from stepcheck.search.premises import premises
from stepcheck.search.registry import attempt, needed, prover
from stepcheck.search.rewriting import is_comparison
from stepcheck.search.theories.probability.functions import as_function
from stepcheck.search.theories.probability.means import (
    events_and_rest,
    has_mean,
    indicator,
    instances_about,
    landmarks,
    outcome_laws,
    same_mean,
    sources,
)
from stepcheck.search.theories.using import said_of, stated
from stepcheck.terms import ONE, SCALAR, TWO, ZERO, Kind, Term, add, at_most, mul, node, number, over, power

_MAY_BE_BOUNDED = ("sin", "cos", "atan", "sign", "erf", "min", "max")


@prover("has_mean")
def _on_an_event(ctx: Context, goal: Term) -> Theorem | None:
    """Indicators among the factors only make it smaller."""
    body, ctx = goal.args[0], ctx.fixed
    if body.kind not in SCALAR:
        return None
    events, rest = events_and_rest(body)

    def without(dropped: Sequence[Term]) -> Theorem:
        kept = mul(*[indicator(each) for each in events if each not in dropped], *rest)
        proof = needed(ctx.prove(has_mean(kept)))
        for event in dropped:
            proof = ctx.law("restricted_moments", proof, A=event, f=proof.left)
        return said_of(ctx, proof, body)

    partial_means = any(part.op == "indicator" for each in _known_bodies(ctx, body) for part in each.subterms())
    choices = [events, *([[each] for each in events] if partial_means and len(events) > 1 else [])]
    return next((proof for dropped in choices if dropped and (proof := attempt(without, dropped))), None)


def _known_bodies(ctx: Context, body: Term) -> list[Term]:
    """What is known to have a mean, and shares something random with the body."""
    laws = [law for law in stated(ctx, "has_mean") if not law.conclusion.free.isdisjoint(sources(body))]
    return [law.conclusion.args[0] for law in laws]


def _degree(term: Term) -> Fraction:
    """How fast the term grows with the random values in it, if it is like a polynomial."""
    if not term.random or term.op == "indicator":
        return Fraction()
    if is_literal_power(term):
        return Fraction(_degree(term.args[0]) * abs(term.args[1].data))
    if term.op == "mul":
        return sum(map(_degree, term.args), Fraction())
    return max(map(_degree, term.args)) if term.op in ("add", "abs", "min", "max") else Fraction(1)


@prover("has_mean")
def _from_higher_moments(ctx: Context, goal: Term) -> Theorem | None:
    body, ctx = goal.args[0], ctx.fixed
    if not body.random or body.kind not in SCALAR or body.op == "add" or ctx.normal(body) is not body:
        return None
    highest = max(map(_degree, _known_bodies(ctx, body)), default=0)
    events, rest = events_and_rest(body)
    if not rest or any(not each.random for each in rest):
        return None
    for first, second in _halves(ctx, body) if highest >= _degree(body) else ():
        if proof := attempt(ctx.law, "product_moments", f=first, g=second):
            return same_mean(ctx, proof, body)
    if highest >= 2 * _degree(body) > 0 and (proof := attempt(ctx.law, "first_moment", f=body)):
        return proof
    return None if events else _dominated(ctx, body, highest)


def _halves(ctx: Context, body: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to write the body as a product of two values that may have second moments."""
    events, rest = events_and_rest(body)
    weight = [indicator(each) for each in events]
    if len(rest) > 1:
        yield mul(rest[0], *weight), mul(*rest[1:], *weight)
    for known in _known_bodies(ctx, body):
        root, exponent = as_power(known)
        if exponent is TWO and root.op == "mul" and sources(root) <= body.free:
            other = tidy(over(body, root))
            if all(as_power(each)[1].data > 0 for each in factors(other)):
                yield root, other


def _dominated(ctx: Context, body: Term, highest: Fraction | int) -> Theorem | None:
    """By a constant, or by 1 and the powers of the values that it is made of."""
    inside = _values_in(body)
    orders = {_degree(body), *map(_degree, _known_bodies(ctx, body))} if inside != [body] or highest > 1 else set()
    for order in sorted(each for each in orders if each >= _degree(body) and each.denominator == 1):
        powers = [power(each, number(order)) for each in inside]
        if body not in powers and all(ctx.prove(has_mean(each)) for each in powers):
            fixed = [each for each in _fixed_parts(body) if _degree(body) == 1]
            sizes = [ctx.law("abs_moments", f=each) for each in powers]
            top = add(ONE, *[node("abs", each) for each in fixed], *[each.left for each in sizes])
            below = attempt(ctx.obvious, at_most(node("abs", body), node("abs", top)), solver=Solver.REAL)
            if below:
                return ctx.knowing(sizes).law("dominated", everywhere(below), f=body, g=top)
    return _bounded(ctx, body)


@prover("has_mean")
def _finitely_valued(ctx: Context, goal: Term) -> Theorem | None:
    """A function of a value that lies in a finite set."""
    body, ctx = goal.args[0], ctx.fixed
    for law in outcome_laws(ctx) if body.kind in SCALAR and events_and_rest(body)[1] and body.random else ():
        if law.conclusion.op == "member" and law.conclusion.args[1].kind is Kind.SET:
            for fact in instances_about(ctx, law, landmarks(law.conclusion), landmarks(body)):
                if f := attempt(as_function, ctx, body, fact.left):
                    return same_mean(ctx, ctx.law("finite_moments", X=fact.left, S=fact.right, h=f), body)
    return None


def _values_in(term: Term) -> list[Term]:
    if is_arithmetic(term) or term.op in ("abs", "min", "max"):
        return list(dict.fromkeys(each for arg in term.args for each in _values_in(arg)))
    return [term] if term.random else []


def _fixed_parts(term: Term) -> list[Term]:
    if not term.random:
        return [term]
    return [each for arg in term.args for each in _fixed_parts(arg)] if term.op in ("add", "abs", "min", "max") else []


def _bounded(ctx: Context, body: Term) -> Theorem | None:
    """A factor that is bounded, by its form or by what always holds, times something that has a mean."""
    for each in factors(body):
        base = as_power(each)[0] if as_power(each)[1].kind is Kind.NAT else each
        if base.op not in _MAY_BE_BOUNDED and all(
            law.conclusion.free.isdisjoint(sources(base)) for law in outcome_laws(ctx)
        ):
            continue
        known = premises(ctx, [at_most(ZERO, base)])
        top = add(ONE, *[node("abs", limit) for limit in dict.fromkeys([*_limits(known), *_fixed_parts(base)])])
        if below := attempt(ctx.obvious, at_most(node("abs", base), top), *known):
            law = ctx.law("bounded_factor", everywhere(below), f=base, c=top, g=tidy(over(body, base)))
            return said_of(ctx, law, body)
    return None


def _limits(facts: Iterable[Theorem]) -> Iterator[Term]:
    """The fixed numbers that the facts compare random values with."""
    for part in (part for fact in facts for part in fact.statement.subterms()):
        if is_comparison(part) and part.random and not part.loose:
            yield from (limit for side in part.args for limit in _fixed_parts(side))
