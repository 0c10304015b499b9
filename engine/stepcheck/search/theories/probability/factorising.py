"""The mean of a product of independent values is the product of their means."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from stepcheck.kernel import Theorem, assume, discharge, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.instances import local_instances
from stepcheck.search.polynomials import factors, monomials, split, tidy
from stepcheck.search.registry import Move, Stuck, attempt, fact_source, mover, needed, prover, simplifier
from stepcheck.search.rewriting import as_zero, bridge, by_algebra, chain, in_argument, is_comparison, isolate
from stepcheck.search.theories.logic import settled
from stepcheck.search.theories.probability.events import put_in
from stepcheck.search.theories.probability.independence import Family, families, givens, pairs, separated, termwise
from stepcheck.search.theories.probability.means import (
    events_and_rest,
    indicator,
    is_probability,
    is_spread,
    mean,
    mean_equation,
    random_atoms,
    scalar_means,
)
from stepcheck.search.theories.using import said_of, stated
from stepcheck.terms import SCALAR, ZERO, Term, add, conjunction, equal, instance, minus, mul, negation, node, power

MOST_GROUPED = 6  # factors whose every grouping is tried


@dataclass(frozen=True)
class _OnEvent:
    """A monomial, seen as some factors times the first term of the indicator of the event that is given."""

    given: Term
    weight: Term  # that term
    factors: list[Term]


def _on_events(ctx: Context, body: Term) -> Iterator[_OnEvent]:
    if body.kind not in SCALAR or body.op == "add" or not any(stated(ctx, "independent", "mutual")):
        return
    each = factors(body)
    for given in givens(ctx, body) if all(f.random for f in each) else ():
        terms = monomials(ctx.normal(indicator(given)))
        weight = min(terms, key=lambda term: term.size, default=ZERO)
        if set(factors(weight)) <= set(each):
            yield _OnEvent(given, weight, [f for f in each if f not in factors(weight)])


def groupings(each: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """The ways to share factors between two products that have no random value in common."""
    for size in range(1, len(each) // 2 + 1 if len(each) <= MOST_GROUPED else 2):
        for chosen in combinations(each, size):
            others = [f for f in each if f not in chosen]
            if set(random_atoms(*chosen)).isdisjoint(random_atoms(*others)):
                yield mul(*chosen), mul(*others)


def _product_laws(ctx: Context, on: _OnEvent, suffix: str) -> Iterator[Theorem | None]:
    """Attempts at the product rule for the conditional mean, or with the suffix " exists" at its existence."""
    for first, second in groupings(on.factors):
        if not suffix and is_probability(mean(mul(first, second))):
            events = [conjunction(*events_and_rest(each)[0]) for each in (first, second)]
            if apart := separated(ctx, on.given, *map(indicator, events)):
                yield attempt(ctx.law, "independent_events", apart, C=on.given, A=events[0], B=events[1])
        elif apart := separated(ctx, on.given, first, second):
            yield attempt(ctx.law, f"independent_mean{suffix}", apart, C=on.given, X=first, Y=second)
    if any(_ranging(each) for each in on.factors):
        for family in families(ctx, mul(on.weight, *on.factors)):
            if family.given is on.given:
                yield attempt(_over_family, ctx, family, on.factors, suffix)


def _ranging(factor: Term) -> tuple[Term, Callable[[Term], Term]] | None:
    """Where the factor is a product over a set in effect: the binder, and the factor at each index."""
    if factor.op == "prod":
        return factor, partial(instance, factor)
    if factor.op == "indicator" and factor.args[0].op == "all":
        return factor.args[0], lambda index: indicator(instance(factor.args[0], index))
    if factor.op != "pow":
        return None
    base, exponent = factor.args
    if not exponent.random and (inner := _ranging(base)):
        return inner[0], lambda index: power(inner[1](index), exponent)
    scale, total = split(exponent, lambda each: each.random)
    if not base.random and total.op == "sum":
        return total, lambda index: power(base, mul(scale, instance(total, index)))
    return None


def _over_family(ctx: Context, family: Family, each: Sequence[Term], suffix: str) -> Theorem | None:
    ranging = [needed(_ranging(factor)) for factor in each]
    binder, domain = ranging[0][0], ranging[0][0].args[0]
    if any(other.args[0] is not domain for other, _ in ranging):
        return None
    bound = ctx.enter(binder)[1]
    body = mul(*[at(bound) for _, at in ranging])
    if all(other.op == "all" for other, _ in ranging):
        if suffix:
            return None
        event = conjunction(*events_and_rest(body)[0])
        return family.law(ctx, "mutual_independence", S=domain, r=termwise(ctx, family, binder, event))
    images = Family(family.law(ctx, "mutual_functions", S=domain, h=termwise(ctx, family, binder, body)))
    return images.law(ctx, f"mutual_mean{suffix}")


@simplifier("mean")
def _factorised(ctx: Context, term: Term) -> Theorem | None:
    ctx = ctx.fixed
    for on in _on_events(ctx, term.args[0]):
        for law in filter(None, _product_laws(ctx, on, "")):
            joint, inverse = law.left.args
            cleared = in_argument(mul(law.left, inverse.args[0]), 0, law)
            value = transitivity(by_algebra(ctx, joint, cleared.left), cleared)
            if found := attempt(_from_joint, ctx, term, value):
                return found
    return None


def _from_joint(ctx: Context, term: Term, value: Theorem) -> Theorem:
    """⊢ term = ..., from the value of a mean whose body has the term's among its monomials."""
    body, joint = term.args[0], ctx.simplify(value.left.args[0])
    if body not in monomials(joint.right):
        raise Stuck
    if joint.right is body:
        return transitivity(mean_equation(symmetry(joint)), value)
    law = ctx.law("mean_add", f=joint.left, g=tidy(minus(body, joint.right)))
    return chain(mean_equation(bridge(ctx, body, law.left.args[0])), law, in_argument(law.right, 0, value))


@prover("has_mean")
def _exists_by_independence(ctx: Context, goal: Term) -> Theorem | None:
    body, ctx = goal.args[0], ctx.fixed
    for on in _on_events(ctx, body):
        if events_and_rest(body)[1] and ctx.normal(body) is body:
            for law in filter(None, _product_laws(ctx, on, " exists")):
                if proof := attempt(said_of, ctx, law, body, bridge):
                    return proof
    return None


def coincidences(body: Term) -> Iterator[tuple[Term, Term]]:
    """The pairs of indices at which one family is read."""
    for first, second in combinations(random_atoms(body), 2):
        if first.op == second.op == "apply" and first.args[0] is second.args[0]:
            yield from (
                (a, b)
                for a, b in zip(first.args[1:], second.args[1:], strict=True)
                if a is not b and not (a.random or b.random)
            )


def _on_and_off_diagonal(ctx: Context, term: Term, a: Term, b: Term, off: Theorem) -> Theorem:
    """⊢ term = (its value with a for b if a = b else the value that `off` gives where they differ)"""
    same = equal(b, a)
    on = put_in(ctx, term, assume(same))
    cases = [discharge(same, on), discharge(negation(same), off)]
    return ctx.obvious(equal(term, node("if", same, on.right, off.right)), *cases)


def open_coincidences(ctx: Context, term: Term) -> Iterator[tuple[Term, Term]]:
    """Indices a and b beneath the mean that may or may not be equal, where a can be put for the variable b."""
    for pair in coincidences(term.args[0]):
        a, b = sorted(pair, key=lambda index: (index.op == "variable", index.op == "variable" and index.data.serial))
        if b.op == "variable" and b not in a.free and not settled(ctx, equal(b, a)):
            yield a, b


@simplifier("mean")
def _independent_unless_same(ctx: Context, term: Term) -> Theorem | None:
    """Two members of a family that may be one and the same."""
    ctx = ctx.fixed
    for a, b in open_coincidences(ctx, term) if any(stated(ctx, "independent", "mutual")) else ():
        if off := _factorised(ctx.assuming(negation(equal(b, a))), term):
            return _on_and_off_diagonal(ctx, term, a, b, off)
    return None


@mover("mean")
def _known_unless_same(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """The same, where a hypothesis gives the mean, or the covariance, of two different members."""
    ctx = ctx.fixed
    for a, b in open_coincidences(ctx, atom):
        apart = ctx.assuming(negation(equal(b, a)))
        for law, values in local_instances(ctx, atom):
            is_equation = is_comparison(law.conclusion) and law.conclusion.op == "eq"
            fact = attempt(apart.apply, law, values) if is_equation else None
            if fact and (off := attempt(isolate, apart, as_zero(apart, fact), atom)):
                yield (law, "apart"), _on_and_off_diagonal(ctx, atom, a, b, off)


@fact_source
def _independent_as_written(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    """The product rule for two values that normal forms take apart, such as X + Y or the event `A or B`."""
    means = scalar_means(in_sight)
    if not means or ctx.engine.nesting > 1:
        return
    ctx = ctx.fixed
    for fact in pairs(ctx, add(*means)) if any(stated(ctx, "independent")) else ():
        given, first, second = fact.statement.args
        if any(is_spread(ctx, value) for value in (first, second)) and "tuple" not in (first.op, second.op):
            yield from filter(None, [attempt(ctx.law, "independent_mean", fact, C=given, X=first, Y=second)])
