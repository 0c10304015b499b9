"""Proving an inequality as a calculus book does: it is tight at a point, and the slope leads away from there."""

from __future__ import annotations

from stepcheck.kernel import Theorem, discharge, modus_ponens
from stepcheck.search.context import Context
from stepcheck.search.decide import by_parts, is_compound
from stepcheck.search.polynomials import costly, top_atoms
from stepcheck.search.registry import attempt, needed, tactic
from stepcheck.search.rewriting import back, difference, is_comparison, restated
from stepcheck.search.tactics.solving import by_arithmetic
from stepcheck.search.theories.building import HALF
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
    sort_of,
    substitute,
)

MOST_VARIABLES = 3
HIGHEST_ORDER = 3  # of the derivatives that are looked at
_TRANSCENDENTAL = frozenset({"log", "pow", "sin", "cos", "asin", "atan", "erf"})
_LANDMARKS = (ZERO, ONE, HALF)


@tactic(48)
def by_slope(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    return ctx.remember(("slope", goal), lambda: attempt(_by_slope, ctx, goal, HIGHEST_ORDER))


def _by_slope(ctx: Context, goal: Term, order: int) -> Theorem | None:
    step = ctx.simplify(goal)
    normal = step.right
    if not order or normal.op not in ("lt", "le") or costly(normal) or len(normal.free) > MOST_VARIABLES:
        return None
    gap = difference(goal) if is_comparison(goal) and not costly(goal) else normal.args[1]
    curved = [atom for atom in top_atoms(normal) if atom.op in _TRANSCENDENTAL]
    if any(atom.op == "pow" and atom.args[0].free for atom in curved):  # its logarithm is the better start
        return None
    numbers = [each for each in sorted(normal.free) if sort_of(each) == Sort(Kind.REAL)]
    for varying in (each for each in numbers if any(each in atom.free for atom in curved)):
        for start in (*_LANDMARKS, *[each for each in numbers if each is not varying]):
            tight = ctx.simplify(substitute(gap, {varying: start}))
            if tight.right is ZERO and (grown := attempt(_growth, ctx, normal.op, gap, varying, start, order)):
                return back(step, restated(ctx, ctx.obvious(node(normal.op, ZERO, gap), tight, *grown), normal))
    return None


def _growth(ctx: Context, op: str, gap: Term, varying: Term, start: Term, order: int) -> list[Theorem]:
    """That the gap grows as the variable leaves the start, on each side where it may lie."""
    found = [needed(ctx.prove(negation(equal(start, varying))))] if op == "lt" else []
    for low, high, rising in ((start, varying, gap), (varying, start, mul(MINUS_ONE, gap))):
        never = ctx.prove(at_most(high, low))
        side = node(op, low, high)
        found.append(
            never or discharge(side, _increase(ctx.assuming(side), op, low, high, function(varying, rising), order))
        )
    return found


def _increase(ctx: Context, op: str, low: Term, high: Term, rising: Term, order: int) -> Theorem:
    """That the function is lower at `low` than at `high`; the sign of its slope may need this method again."""

    def prove(inner: Context, goal: Term) -> Theorem | None:
        if is_compound(goal):
            return by_parts(inner, goal, prove)
        if (proof := inner.prove(goal)) or not is_comparison(goal):
            return proof
        return _by_slope(inner, goal, order - 1) or by_arithmetic(inner, goal, 0)

    law = needed(ctx.engine.rulebook.get(f"increasing_{op}"))[0]
    theorem, count = ctx.instance(law, {law.by_name["a"]: low, law.by_name["c"]: high, law.by_name["f"]: rising})
    for _ in range(count):
        theorem = modus_ponens(theorem, needed(prove(ctx, theorem.left)))
    return theorem
