"""Which named distribution a random value has: by a hypothesis, or as a combination of values that have one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from stepcheck.kernel import Theorem, congruence, convert
from stepcheck.search.context import Context
from stepcheck.search.polynomials import linear_in, split, tidy
from stepcheck.search.registry import Stuck, attempt, fact_source, gather, needed, prover
from stepcheck.search.rewriting import back, bridge, in_argument
from stepcheck.search.theories.probability.functions import argument, in_terms_of
from stepcheck.search.theories.probability.identical import same_law
from stepcheck.search.theories.probability.means import first_indices, instances_of, random_atoms, random_terms
from stepcheck.search.theories.using import said_of, stated
from stepcheck.terms import ONE, ZERO, Term, add, equal, function, minus, mul

_PARAMETERS = {
    "Bernoulli": "p", "Binomial": "np", "Poisson": "r", "Geometric": "p",
    "Uniform": "ab", "Normal": "mv", "Exponential": "r", "Gamma": "ab", "Beta": "ab",
}  # fmt: skip
CONTINUOUS = frozenset({"Uniform", "Normal", "Exponential", "Gamma", "Beta"})


def law_of(ctx: Context, fact: Theorem, name: str, **values: Term) -> Theorem:
    """The library's DISTRIBUTION_name, for the value and the parameters in a fact X ~ DISTRIBUTION(...)."""
    parameters = dict(zip(_PARAMETERS[fact.right.op], fact.right.args, strict=True))
    return ctx.law(f"{fact.right.op.lower()}_{name}", fact, X=fact.left, **parameters, **values)


def distributions_in(ctx: Context, term: Term) -> list[Theorem]:
    """The facts X ~ L about the random values in the term."""

    def find() -> Iterator[Theorem]:
        for fact in instances_of(ctx, "distributed", term):
            if fact.right.op in _PARAMETERS and not set(random_atoms(fact.left)).isdisjoint(random_atoms(term)):
                yield fact
        spoken_of = [law.conclusion for law in stated(ctx, "distributed") if not law.unknowns]
        for value, known in product(random_atoms(term), spoken_of if any(stated(ctx, "identical")) else ()):
            other, law = known.args
            if value is not other and (twin := same_law(ctx, value, other)):
                yield ctx.law("law_of_identical", twin, X=value, Y=other, L=law)

    return ctx.remember(("distributions", term), lambda: gather(find), []) if any(stated(ctx, "distributed")) else []


@fact_source
def _shared_parameters(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    """`X[i] ~ L for i in 1..n` says that L's parameters are valid, provided that there is a first index."""
    for law in stated(ctx, "lt", "le") if any(stated(ctx, "distributed")) else ():
        if law.unknowns and law.conclusion.free.isdisjoint(law.free) and not law.conclusion.free.isdisjoint(in_sight):
            firsts = first_indices(law)
            if len(firsts) == len(law.free):
                yield ctx.instance(law, firsts)[0]


def in_general_form(ctx: Context, fact: Theorem) -> Theorem:
    """An exponential value as a Gamma value."""
    return convert(law_of(ctx, fact, "as_gamma"), fact) if fact.right.op == "Exponential" else fact


def distribution_of(ctx: Context, value: Term) -> Theorem | None:
    """⊢ value ~ L"""
    if not value.random or not any(stated(ctx, "distributed")):
        return None
    return ctx.remember(
        ("distribution of", value),
        lambda: attempt(lambda: said_of(ctx, _derived(ctx, ctx.normal(value)), value, bridge)),
    )


def _derived(ctx: Context, value: Term) -> Theorem:
    facts = distributions_in(ctx, value)
    if own := next((fact for fact in facts if ctx.normal(fact.left) is value), None):
        return own
    for fact in facts:
        if (image := in_terms_of(ctx, value, fact.left)) and (line := linear_in(tidy(image), argument(0))):
            return _mapped(ctx, fact, *line)
    pieces, shift = random_terms(value)
    if len(pieces) > 1 and shift is ZERO:
        return _added(ctx, mul(*pieces[0]), add(*[mul(*piece) for piece in pieces[1:]]))
    if len(pieces) > 1:
        return _mapped(ctx, needed(distribution_of(ctx, minus(value, shift))), ONE, shift)
    if not pieces or pieces[0][1].op != "sum":
        raise Stuck
    total = _summed(ctx, pieces[0][1])
    return total if pieces[0][1] is value else _mapped(ctx, total, pieces[0][0], shift)


def _mapped(ctx: Context, fact: Theorem, scale: Term, shift: Term) -> Theorem:
    return law_of(ctx, in_general_form(ctx, fact), "affine", c=scale, d=shift)


def _added(ctx: Context, first: Term, second: Term) -> Theorem:
    """The distribution of the sum of two values, by the library's DISTRIBUTION_add."""
    x, y = (in_general_form(ctx, needed(distribution_of(ctx, each))) for each in (first, second))
    (a, b), (c, d) = ((each.right.args[0], each.right.args[-1]) for each in (x, y))  # first and last parameters
    values = {"a": a, "b": c if x.right.op == "Poisson" else b, "c": c, "d": d, "n": a, "l": c, "p": b}
    return ctx.law(f"{x.right.op.lower()}_add", x, y, X=first, Y=second, **values)


def _summed(ctx: Context, total: Term) -> Theorem:
    """The distribution of a finite sum of weighted values, by the library's DISTRIBUTION_sum."""
    inner, bound, body = ctx.enter(total)
    weight, member = split(body, lambda each: each.random)
    law = in_general_form(inner, needed(distribution_of(inner, member))).right
    first, last = law.args[0], law.args[-1]
    bodies = {key: function(bound, each) for key, each in {"W": member, "f": weight, "u": first, "w": last}.items()}
    if bound in last.free and law.op in ("Bernoulli", "Gamma"):
        raise Stuck
    return ctx.law(f"{law.op.lower()}_sum", S=total.args[0], p=last, b=last, **bodies)


@prover("distributed")
def _distributed(ctx: Context, goal: Term) -> Theorem | None:
    ctx, (value, wanted) = ctx.fixed, goal.args
    if wanted.op == "Bernoulli" and value.op == "indicator":
        fact = ctx.law("bernoulli_of_values", X=value)
    else:
        fact = needed(distribution_of(ctx, value))
    if {fact.right.op, wanted.op} == {"Exponential", "Gamma"}:
        same = ctx.law("exponential_as_gamma", X=value, r=wanted.args[-1])
        fact = in_general_form(ctx, fact)
        if wanted.op == "Exponential":
            return back(same, ctx.prove(same.right))
    if fact.right.op != wanted.op:
        return None
    same = congruence(
        fact.right, [needed(ctx.search(equal(a, b), 1)) for a, b in zip(fact.right.args, wanted.args, strict=True)]
    )
    return convert(in_argument(fact.statement, 1, same), fact)


@prover("identical")
def _same_distribution(ctx: Context, goal: Term) -> Theorem | None:
    fact = needed(distribution_of(ctx.fixed, goal.args[0]))
    return ctx.fixed.law("identical_of_law", fact, X=goal.args[0], Y=goal.args[1], L=fact.right)
