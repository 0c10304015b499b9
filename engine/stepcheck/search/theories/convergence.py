"""Tests for the convergence of a series."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from stepcheck.kernel import Theorem, convert
from stepcheck.search.context import Context
from stepcheck.search.polynomials import as_power, collected, factors, negated, occurs, tidy
from stepcheck.search.registry import attempt, needed, prover
from stepcheck.search.rewriting import back, bridge, by_algebra, normalized
from stepcheck.search.theories.building import rounded_down
from stepcheck.search.theories.closed_forms import written_antidifferences
from stepcheck.search.theories.hypergeometric.formal import is_rational, may_be_hypergeometric, shifted, term_ratio
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.ranges import reindexings
from stepcheck.search.theories.sums import body_function, solved_for, stated_bounds
from stepcheck.search.theories.telescoping import same_term, sequence_limit
from stepcheck.search.theories.using import stated
from stepcheck.terms import (
    MINUS_ONE,
    ONE,
    OVER_OUTCOMES,
    SCALAR,
    ZERO,
    Term,
    add,
    at_most,
    bind,
    equal,
    function,
    instance,
    less,
    mul,
    node,
    number,
    power,
    sort_of,
)


@prover("summable")
def _by_formula(ctx: Context, goal: Term) -> Theorem | None:
    """The tests for a term that is given by a formula."""
    linear, body = Linear.of(ctx, goal)
    if linear.bound not in body.free or body.kind not in SCALAR or any(sort_of(each).parameters for each in body.free):
        return None
    if any(part.op in OVER_OUTCOMES for part in body.subterms()):
        return None
    tests = (_by_ratio, _by_alternation, _by_order, _by_telescoping)
    return next(filter(None, (attempt(test, linear, body) for test in tests)), None)


def _by_ratio(linear: Linear, body: Term) -> Theorem | None:
    ctx, index = linear.outer, needed(linear.bound)
    if is_rational(body, index) or not may_be_hypergeometric(body, index):
        return None
    ratio = term_ratio(ctx, body, index)
    limit = sequence_limit(ctx, function(index, ratio))
    needed(ctx.prove(less(node("abs", limit[1].right), ONE)))
    start = _beyond_poles(ctx, needed(linear.domain).args[0], ratio, index)
    next_term = equal(shifted(body, index, 1), mul(ratio, body))
    tail, recurrence = Linear.of(ctx, bind("summable", node("ray", start), index, next_term))
    known = tail.throughout(same_term(tail.inner, *recurrence.args))
    return linear.law("ratio", *limit, known, f=body, g=ratio, b=start, c=limit[1].right)


def _by_alternation(linear: Linear, body: Term) -> Theorem | None:
    index = needed(linear.bound)
    sign = power(MINUS_ONE, index)
    size = linear.inner.normal(mul(sign, body))
    if not occurs(sign, linear.inner.normal(body)) or occurs(sign, size):
        return None
    scale = MINUS_ONE if linear.inner.prove(at_most(size, ZERO)) else ONE
    return linear.law("alternating", f=body, g=mul(scale, size), c=scale)


def _by_order(linear: Linear, body: Term) -> Theorem | None:
    """Against the power of the index that it has as a factor, or against the first that its formula falls below."""
    index = needed(linear.bound)
    own = [
        negated(times)
        for base, times in collected(body).items()
        if base is index and times.free and index not in times.free
    ]
    for order in (*own, number(2), number(Fraction(9, 8))):
        if linear.outer.prove(less(ONE, order)):
            sequence = function(index, mul(power(index, order), body))
            if limit := attempt(sequence_limit, linear.outer, sequence):
                return linear.law("order", *limit, r=order, f=body)
    return None


def _by_telescoping(linear: Linear, body: Term) -> Theorem | None:
    index = needed(linear.bound)
    for antidifference in written_antidifferences(body, index):
        limit = sequence_limit(linear.outer, function(index, antidifference))
        return linear.law("telescope exists", *limit, f=body, g=antidifference, c=limit[1].right)
    return None


def _beyond_poles(ctx: Context, start: Term, ratio: Term, index: Term) -> Term:
    """A start from which the ratio of terms has no pole at a root that is in plain sight."""
    for base, times in map(as_power, factors(ratio)):
        root = solved_for(index, equal(ZERO, base)) if times.data < 0 else None
        if root and not ctx.prove(less(root, start)):
            start = later(ctx, start, add(rounded_down(root), ONE))
    return start


def _convergent(ctx: Context) -> Iterator[Theorem]:
    """The series that are said to converge, as written and in normal form."""
    for law in stated(ctx, "summable"):
        if not law.unknowns and (known := attempt(ctx.apply, law, {})):
            yield from {each.statement: each for each in (known, normalized(ctx, known))}.values()


@prover("summable")
def _by_tail(ctx: Context, goal: Term) -> Theorem | None:
    """Far enough out its terms are those of a convergent series, perhaps shifted."""
    start = goal.args[0].args[0]
    for known in _convergent(ctx):
        other = known.statement
        if other.op != "summable" or other is goal or other.args[1].free != goal.args[1].free:
            continue
        offsets = [offset for name, offset in reindexings(ctx, other, goal) if name == "shift"]
        for offset in (ZERO, *offsets):
            moved = ctx.law(
                "series_shift exists", known, f=body_function(ctx, other), a=other.args[0].args[0], j=offset
            )
            tail = later(ctx, start, moved.statement.args[0].args[0])
            linear, body = Linear.of(ctx, goal.with_args((node("ray", tail), goal.args[1])))
            if same := attempt(bridge, linear.inner, instance(moved.statement, needed(linear.bound)), body):
                return from_start(ctx, convert(linear.over(same, "summable"), from_start(ctx, moved, tail)), start)
    return None


def later(ctx: Context, first: Term, second: Term) -> Term:
    """The larger of two indices."""
    if ctx.prove(at_most(second, first)):
        return first
    return tidy(second) if ctx.prove(at_most(first, second)) else node("max", first, second)


def from_start(ctx: Context, convergence: Theorem, start: Term) -> Theorem:
    """That the same series converges from another start."""
    series = convergence.statement
    return ctx.law("series_start", convergence, f=body_function(ctx, series), a=start, b=series.args[0].args[0])


@prover("summable")
def _by_domination(ctx: Context, goal: Term) -> Theorem | None:
    """Some factors are bounded, by 1 or as a hypothesis says, and with that bound for them the series converges."""
    linear, body = Linear.of(ctx, goal)
    index = needed(linear.bound)
    if body.op == "add" or may_be_hypergeometric(body, index) or linear.inner.normal(body) is not body:
        return None
    known = [instance(each.statement, index) for each in _convergent(ctx) if each.statement.op == "summable"]
    alike = [each for each in known if each.free == body.free and each is not body]
    kept = [mul(*[each for each in factors(body) if may_be_hypergeometric(each, index)])]
    kept += [each for each in known if each is not body and set(factors(each)) <= set(factors(body))]
    for part in kept:
        rest = mul(*[each for each in factors(body) if each not in factors(part)])
        depth = 1 if may_be_hypergeometric(rest, index) else 0
        bounds = [bound for _, bound, _ in stated_bounds(linear.inner, rest, index)]
        for bound in dict.fromkeys([*bounds, ONE, *(alike if part is ONE else ())]):
            majorant = linear.inner.normal(mul(node("abs", part), bound))
            is_plain = index in majorant.free and (may_be_hypergeometric(majorant, index) or majorant in known)
            if (
                is_plain
                and linear.outer.prove(linear.exists(majorant))
                and (order := linear.inner.search(at_most(node("abs", rest), bound), depth))
            ):
                law = linear.law("dominated", linear.throughout(order), h=part, f=rest, g=bound)
                return back(linear.over(by_algebra(linear.inner, body, mul(part, rest)), "summable"), law)
    return None
