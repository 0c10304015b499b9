"""Proving an inequality as a calculus book does: it is tight at a point, and the slope leads away from there."""

from __future__ import annotations

from fractions import Fraction

from stepcheck.kernel import Theorem, discharge
from stepcheck.search.context import Context
from stepcheck.search.polynomials import costly, top_atoms
from stepcheck.search.registry import needed, tactic
from stepcheck.search.rewriting import back, difference, is_comparison, restated
from stepcheck.terms import (
    MINUS_ONE,
    ONE,
    ZERO,
    Kind,
    Sort,
    Term,
    at_most,
    equal,
    function,
    mul,
    negation,
    node,
    number,
    sort_of,
    substitute,
)

_TRANSCENDENTAL = frozenset({"log", "pow", "sin", "cos", "asin", "atan", "erf"})
MOST_VARIABLES = 3


@tactic(58)
def by_slope(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    step = ctx.simplify(goal)
    if step.right.op not in ("lt", "le") or costly(step.right) or len(step.right.free) > MOST_VARIABLES:
        return None
    gap = difference(goal) if is_comparison(goal) else step.right.args[1]
    curved = [atom for atom in top_atoms(step.right) if atom.op in _TRANSCENDENTAL]
    numbers = [each for each in sorted(gap.free) if sort_of(each) == Sort(Kind.REAL)]
    for varying in (each for each in numbers if any(each in atom.free for atom in curved)):
        for start in (ZERO, ONE, number(Fraction(1, 2)), *[each for each in numbers if each is not varying]):
            if tight := ctx.prove(equal(substitute(gap, {varying: start}), ZERO)):
                grown = _from(ctx, function(varying, gap), start, varying, step.right.op, depth)
                return back(step, restated(ctx, ctx.obvious(node(step.right.op, ZERO, gap), tight, *grown), step.right))
    return None


def _from(ctx: Context, gap: Term, start: Term, end: Term, op: str, depth: int) -> list[Theorem]:
    """That the gap grows from start to end, on each side of the start where the end may lie."""
    _, bound, body = ctx.enter(gap)
    found = []
    for low, high, rising in ((start, end, gap), (end, start, function(bound, mul(MINUS_ONE, body)))):
        side = node(op, low, high)
        if never := ctx.prove(at_most(high, low)):
            found += [never]
        else:
            law = needed(ctx.engine.rulebook.named.get(f"increasing_{op}"))[0]
            values = {law.by_name[name]: value for name, value in (("a", low), ("c", high), ("f", rising))}
            found.append(discharge(side, ctx.assuming(side).apply(law, values, depth=depth)))
    return [*found, *filter(None, [ctx.prove(negation(equal(start, end)))])]
