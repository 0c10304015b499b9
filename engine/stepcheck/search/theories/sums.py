"""Finite sums: filters, single indices and short ranges."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from stepcheck.kernel import Theorem, assume, discharge, transitivity
from stepcheck.search.context import Context
from stepcheck.search.evident import evident
from stepcheck.search.instances import local_instances
from stepcheck.search.polynomials import atoms, factors, linear_in, occurs, tidy
from stepcheck.search.registry import attempt, fact_source, needed, simplifier, splitter
from stepcheck.search.rewriting import by_algebra, chain, in_argument
from stepcheck.search.theories.building import other_factors, zero_of
from stepcheck.search.theories.linear import Linear
from stepcheck.terms import (
    MINUS_ONE,
    ONE,
    SCALAR,
    ZERO,
    Kind,
    Term,
    add,
    at_most,
    bind,
    conjunction,
    equal,
    function,
    instance,
    less,
    minus,
    mul,
    node,
    variable,
)

LONGEST_UNROLLED = 50


def body_function(ctx: Context, binder: Term) -> Term:
    """The binder's body as a function of its variable, as a law takes it."""
    _, bound, body = ctx.enter(binder)
    return function(bound, body)


def same_set(ctx: Context, first: Term, second: Term, depth: int = 0) -> Theorem:
    """⊢ first = second, because they have the same members."""

    def included(part: Term, whole: Term) -> Theorem:
        member = variable("", Kind.REAL, -1)
        return needed(ctx.search(bind("all", part, member, node("member", member, whole)), depth))

    return ctx.law("set_extensionality", included(first, second), included(second, first), D=first, S=second)


@simplifier("filter")
def _one_filter(ctx: Context, term: Term) -> Theorem | None:
    domain = term.args[0]
    inner, bound, condition = ctx.enter(term)
    if domain.op == "filter":
        joined = conjunction(instance(domain, bound), condition)
        return same_set(ctx, term, bind("filter", domain.args[0], bound, joined))
    return same_set(ctx, term, domain) if evident(inner, condition) else None


@simplifier("sum")
def short_range(ctx: Context, term: Term) -> Theorem | None:
    """Of a sum or a product: a short one loses its last term, and an empty one goes."""
    domain = term.args[0]
    if domain.op != "range" or term.kind not in SCALAR:
        return None
    start, end = domain.args
    length = tidy(minus(end, start))
    if length.op == "number" and 0 <= length.data < LONGEST_UNROLLED:
        return ctx.law(f"{term.op}_last", f=body_function(ctx, term), a=start, b=end)
    emptiness = needed(evident(ctx, less(end, start)))
    return ctx.law(f"{term.op}_empty_range", emptiness, f=body_function(ctx, term), a=start, b=end)


@simplifier("sum")
def _filter_as_factor(ctx: Context, term: Term) -> Theorem | None:
    domain = term.args[0]
    if domain.op != "filter" or term.kind not in SCALAR:
        return None
    return ctx.law("sum_filter", D=domain.args[0], p=body_function(ctx, domain), f=body_function(ctx, term))


def solved_for(bound: Term, comparison: Term) -> Term | None:
    """The value of the index at which a normal comparison's two sides meet."""
    line = linear_in(comparison.args[1], bound) if comparison.op in ("eq", "lt", "le") else None
    return zero_of(*line) if line and line[0].op == "number" else None


@simplifier("sum")
def _index_condition(ctx: Context, term: Term) -> Theorem | None:
    """An indicator that picks one index, or that cuts off one end of the range."""
    linear, body = Linear.of(ctx, term)
    bound, domain = needed(linear.bound), term.args[0]
    picks = [each for each in factors(body) if each.op == "indicator" and each.args[0].args[:1] == (ZERO,)]
    for each in sorted(picks, key=lambda pick: pick.args[0].op != "eq"):
        condition = each.args[0]
        value = solved_for(bound, condition)
        if value is None:
            continue
        rest = other_factors(body, each)
        law: Theorem | None
        if condition.op == "eq":
            law = linear.law("delta", j=value, f=rest)
        elif domain.op == "range":
            start = add(value, ONE) if condition.op == "lt" else value
            law = attempt(linear.law, "tail", f=rest, j=start, b=domain.args[1])
        else:
            law = None
        if law:
            wanted = instance(law.left, bound)
            same = in_argument(each, 0, needed(linear.inner.prove(equal(condition, wanted.args[0].args[0]))))
            step = by_algebra(linear.inner, body, mul(each, rest))
            return chain(linear.over(transitivity(step, in_argument(step.right, 0, same))), law)
    return None


@splitter("sum", "prod")
def _emptiness(ctx: Context, atom: Term) -> Iterator[Term]:
    if atom.args[0].op == "range":
        yield less(*reversed(atom.args[0].args))


def stated_bounds(ctx: Context, body: Term, index: Term) -> Iterator[tuple[Term, Term, Theorem]]:
    """The parts of a body that vary, each with what a hypothesis says that it lies above or below, and that fact."""
    for atom in (each for each in atoms(body) if index in each.free and each is not index):
        size = node("abs", atom)
        for law, values in (*local_instances(ctx, atom), *local_instances(ctx, size)):
            fact = attempt(ctx.apply, law, values) if law.conclusion.op in ("le", "lt") else None
            for part, bound in permutations(fact.statement.args) if fact else ():
                if fact and occurs(part, body) and occurs(atom, part) and not occurs(atom, bound):
                    yield part, bound, fact
                elif fact and part is size:
                    yield from ((atom, each, fact) for each in (bound, mul(MINUS_ONE, bound)))


@fact_source
def _inhabited_ranges(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    """A sum that is said not to be 0 has some terms."""
    for layer in ctx.layers:
        for fact in layer.remember("inhabited", partial(_inhabited, layer), []):
            if not fact.statement.free.isdisjoint(in_sight):
                yield fact


def _inhabited(layer: Context) -> list[Theorem]:
    found = []
    for statement, fact in layer.own_facts.items():
        for total, other in permutations(statement.args) if statement.op in ("eq", "lt", "le") else ():
            if total.op == "sum" and total.args[0].op == "range" and other.op == "number" and total.kind in SCALAR:
                found.append(attempt(_has_terms, layer, total, fact))
    return [each for each in found if each]


def _has_terms(ctx: Context, total: Term, fact: Theorem) -> Theorem:
    start, end = total.args[0].args
    empty = ctx.law("sum_empty_range", assume(less(end, start)), f=body_function(ctx, total), a=start, b=end)
    return ctx.obvious(at_most(start, end), fact, discharge(less(end, start), empty))
