"""Means as sums and integrals against a mass function or a density, and those as means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, generalize, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import tidy, top_atoms
from stepcheck.search.registry import Move, attempt, mover, prover
from stepcheck.search.rewriting import back, bridge
from stepcheck.search.theories.building import MINUS_INFINITY
from stepcheck.search.theories.probability.functions import argument, as_function
from stepcheck.search.theories.probability.means import events_and_rest, indicator, same_mean, same_terms, scalar_means
from stepcheck.search.theories.probability.named import CONTINUOUS, distributions_in, law_of
from stepcheck.search.theories.sums import solved_for
from stepcheck.search.theories.using import stated
from stepcheck.terms import INFINITY, ONE, REALS, SCALAR, ZERO, Kind, Term, add, at_most, function, node, over

_POINT = argument(0)


def _density(fact: Theorem, point: Term) -> Term:
    return node("pdf" if fact.right.op in CONTINUOUS else "pmf", fact.right, point)


def _as_total(ctx: Context, fact: Theorem, f: Term, domain: Term, suffix: str = "") -> Theorem:
    """⊢ E(f(X), where X is in the domain) = the sum, series or integral of f against the law of X."""
    value = fact.left
    if domain.op == "ray":
        return ctx.law(f"mean_as_series{suffix}", X=value, f=f, j=domain.args[0])
    if domain.kind is Kind.SET:
        return ctx.law("mean_as_sum", X=value, f=f, S=domain)
    low, high = (end.kind is not Kind.INFINITE for end in domain.args)
    name = ("between" if high else "above") if low else ("below" if high else "everywhere")
    return _with_density(ctx, f"mean_{name}", fact, f=f, a=domain.args[0], b=domain.args[1])


def _with_density(ctx: Context, name: str, fact: Theorem, **values: Term) -> Theorem:
    """One of the library's laws for a value that has no atoms."""
    atomless = generalize(_POINT, REALS, law_of(ctx, fact, "mass", x=_POINT))
    return ctx.law(name, fact, atomless, X=fact.left, L=fact.right, **values)


def _weighings(ctx: Context, total: Term, among: Term) -> Iterator[tuple[Theorem, Term]]:
    """Each distribution that the body may be weighed by, with the function that is weighed."""
    if not any(stated(ctx, "distributed")) or total.random or total.args[0].op not in ("range", "ray", "interval"):
        return
    inner, bound, body = ctx.enter(total)
    spoken_of = add(among, *[law.conclusion.args[0] for law in stated(ctx, "distributed") if not law.unknowns])
    for fact in distributions_in(ctx, spoken_of):
        if (fact.right.op in CONTINUOUS) == (total.args[0].op == "interval"):
            density = inner.normal(_density(fact, bound))
            ratio = tidy(over(inner.normal(body), density)) if density is not ZERO else ZERO
            shared = {atom for atom in top_atoms(density) if bound in atom.free and atom is not bound}
            if ratio is not ZERO and not any(atom in shared or atom.op == "pdf" for atom in top_atoms(ratio)):
                yield fact, function(bound, ratio)


@mover("sum", "series", "integral")
def _total_as_mean(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    if not any(stated(ctx, "distributed")):
        return
    ctx = ctx.fixed
    for fact, f in _weighings(ctx, atom, add(*scalar_means(others))):
        if law := attempt(_as_total, ctx, fact, f, atom.args[0]):
            same = attempt(same_terms, ctx, atom, law.right)
            yield ("mean", fact.statement), same and attempt(transitivity, same, symmetry(law))


@prover("summable")
def _summable_as_mean(ctx: Context, goal: Term) -> Theorem | None:
    for fact, f in _weighings(ctx.fixed, goal, ZERO):
        if exists := attempt(_as_total, ctx.fixed, fact, f, goal.args[0], " exists"):
            return back(same_terms(ctx.fixed, goal, exists.statement), exists)
    return None


@prover("integrable")
def _integrable_as_mean(ctx: Context, goal: Term) -> Theorem | None:
    for fact, f in _weighings(ctx.fixed, goal, ZERO):
        if exists := attempt(_with_density, ctx.fixed, "density_integrable", fact, f=f, D=goal.args[0]):
            return back(same_terms(ctx.fixed, goal, exists.statement), exists)
    return None


def _support(fact: Theorem) -> Term:
    parameters = fact.right.args
    match fact.right.op:
        case "Bernoulli" | "Binomial":
            return node("range", ZERO, parameters[0] if len(parameters) > 1 else ONE)
        case "Poisson" | "Geometric":
            return node("ray", ZERO if fact.right.op == "Poisson" else ONE)
        case "Uniform" | "Beta":
            return node("interval", *(parameters if fact.right.op == "Uniform" else (ZERO, ONE)))
    return node("interval", MINUS_INFINITY if fact.right.op == "Normal" else ZERO, INFINITY)


def _functions_of_named(ctx: Context, body: Term) -> Iterator[tuple[Theorem, Term]]:
    for fact in distributions_in(ctx, body) if body.kind in SCALAR else ():
        if f := attempt(as_function, ctx, body, fact.left):
            yield fact, f


def _beyond_threshold(ctx: Context, body: Term, fact: Theorem) -> tuple[Term, Term]:
    """The support, cut off below where one of the body's events says so; and the body without that event."""
    domain = _support(fact)
    for event in events_and_rest(body)[0]:
        start = solved_for(fact.left, event) if event.op == ("lt" if domain.op == "interval" else "le") else None
        if (
            start
            and not start.random
            and (domain.args[0].kind is Kind.INFINITE or ctx.prove(at_most(domain.args[0], start)))
        ):
            return node(domain.op, start, *domain.args[1:]), tidy(over(body, indicator(event)))
    return domain, body


@mover("mean")
def _mean_as_total(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    ctx = ctx.fixed

    def as_total(fact: Theorem) -> Theorem:
        domain, body = _beyond_threshold(ctx, atom.args[0], fact)
        law = _as_total(ctx, fact, as_function(ctx, body, fact.left), domain)
        return transitivity(bridge(ctx, atom, law.left), law)

    for fact in distributions_in(ctx, atom) if atom.kind in SCALAR else ():
        yield "total", attempt(as_total, fact)


@prover("has_mean")
def _exists_as_total(ctx: Context, goal: Term) -> Theorem | None:
    body, ctx = goal.args[0], ctx.fixed
    if events_and_rest(body)[0] or body.op == "add" or not any(stated(ctx, "distributed")):
        return None
    for fact, f in _functions_of_named(ctx, body):
        domain, values = _support(fact), {"X": fact.left, "f": f}
        if domain.op == "range":
            law = ctx.law("finite_support_moments", S=domain, **values)
        elif domain.op == "ray":
            law = ctx.law("moments_from_series", **values)
        else:
            law = _with_density(ctx, "moments_from_integral", fact, f=f, D=domain)
        return same_mean(ctx, law, body)
    return None
