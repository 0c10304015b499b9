"""Convergence of series, and moves that bring two series to one start."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, convert, transitivity
from stepcheck.search.context import Context
from stepcheck.search.hypergeometric.formal import is_rational, may_be_hypergeometric, shifted, term_ratio
from stepcheck.search.instances import local_instances, local_laws
from stepcheck.search.polynomials import as_power, atoms, factors, occurs, tidy
from stepcheck.search.registry import Move, attempt, mover, needed, prover
from stepcheck.search.rewriting import back, bridge, by_algebra, normalized
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.ranges import reindexings
from stepcheck.search.theories.sums import body_function, solved_for
from stepcheck.search.theories.telescoping import restricted, same_term, sequence_limit
from stepcheck.terms import (
    ONE,
    SCALAR,
    WHOLE,
    ZERO,
    Term,
    add,
    at_most,
    equal,
    function,
    instance,
    less,
    mul,
    node,
    number,
    power,
    substitute,
)


@prover("summable")
def _by_ratio(ctx: Context, goal: Term) -> Theorem | None:
    """A hypergeometric term is judged by the limit of its ratio, and a rational one by its degree."""
    linear, body = Linear.of(ctx, goal)
    index = needed(linear.bound)
    if index not in body.free or not may_be_hypergeometric(body, index):
        return None
    if is_rational(body, index):
        limit = sequence_limit(ctx, function(index, mul(power(index, number(2)), body)))
        return linear.law("order", *limit, r=number(2), f=body, c=limit[1].right)
    ratio = term_ratio(ctx, body, index)
    limit = sequence_limit(ctx, function(index, ratio))
    needed(ctx.prove(less(node("abs", limit[1].right), ONE)))
    start = _beyond_poles(ctx, goal.args[0].args[0], ratio, index)
    tail, _ = Linear.of(ctx, goal.with_args((node("ray", start), goal.args[1])))
    at = {index: needed(tail.bound)}
    recurrence = same_term(tail.inner, substitute(shifted(body, index, 1), at), substitute(mul(ratio, body), at))
    return linear.law("ratio", *limit, tail.throughout(recurrence), f=body, g=ratio, b=start, c=limit[1].right)


def _beyond_poles(ctx: Context, start: Term, ratio: Term, index: Term) -> Term:
    for base, times in map(as_power, factors(ratio)):
        root = solved_for(index, equal(ZERO, base)) if times.data < 0 else None
        if root and not ctx.prove(less(root, start)):
            start = _later(ctx, start, add(root if root.kind in WHOLE else node("floor", root), ONE))
    return start


def _convergent(ctx: Context) -> Iterator[Theorem]:
    """The series that are said to converge, as written and in normal form."""
    for _, law in local_laws(ctx):
        if law.conclusion.op == "summable" and not law.unknowns and (known := attempt(ctx.apply, law, {})):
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
            tail = _later(ctx, start, moved.statement.args[0].args[0])
            linear, body = Linear.of(ctx, goal.with_args((node("ray", tail), goal.args[1])))
            if same := attempt(bridge, linear.inner, instance(moved.statement, needed(linear.bound)), body):
                return _from(ctx, convert(linear.over(same, "summable"), _from(ctx, moved, tail)), start)
    return None


def _later(ctx: Context, first: Term, second: Term) -> Term:
    if ctx.prove(at_most(second, first)):
        return first
    return tidy(second) if ctx.prove(at_most(first, second)) else node("max", first, second)


def _from(ctx: Context, convergence: Theorem, start: Term) -> Theorem:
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
    kept = [mul(*[each for each in factors(body) if may_be_hypergeometric(each, index)])]
    kept += [each for each in known if each is not body and set(factors(each)) <= set(factors(body))]
    for part in kept:
        rest = mul(*[each for each in factors(body) if each not in factors(part)])
        for bound in dict.fromkeys([*_stated_bounds(linear.inner, rest), ONE, *(known if part is ONE else ())]):
            majorant = linear.inner.normal(mul(node("abs", part), bound))
            if (may_be_hypergeometric(majorant, index) or majorant in known) and index in majorant.free:
                if law := attempt(linear.law, "dominated", h=part, f=rest, g=bound):
                    return back(linear.over(by_algebra(linear.inner, body, mul(part, rest)), "summable"), law)
    return None


def _stated_bounds(ctx: Context, term: Term) -> Iterator[Term]:
    for atom in atoms(node("abs", term)):
        for law, values in local_instances(ctx, atom):
            if law.conclusion.op in ("le", "lt") and not occurs(
                atom, bound := substitute(law.conclusion.args[1], values)
            ):
                yield bound


@mover("series")
def _align(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    start = atom.args[0].args[0]
    partners = [other for other in others if other.op == "series" and other is not atom]
    if atom.kind not in SCALAR:
        return
    for partner in partners:
        if partner.args[0] is not atom.args[0]:
            yield ("fit", partner.args[0]), attempt(restricted, ctx, atom, partner.args[0])
        for name, offset in reindexings(ctx, atom, partner) if partner.args[1] is not atom.args[1] else ():
            if name == "shift":
                law = ctx.law("series_shift", f=body_function(ctx, atom), a=start, j=offset)
                fitted = attempt(restricted, ctx, law.right, partner.args[0])
                yield ("shift", offset, atom.args[0]), transitivity(law, fitted) if fitted else law
    for other in others:
        if other.op == "sum" and other.args[0].op == "range" and other.args[1] is atom.args[1]:
            yield "partial sum", attempt(restricted, ctx, atom, node("ray", tidy(add(other.args[0].args[1], ONE))))
    if not partners:
        yield "first", attempt(restricted, ctx, atom, node("ray", tidy(add(start, ONE))))
