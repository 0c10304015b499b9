"""The search proper: each tactic in turn, on a share of the budget."""

from __future__ import annotations

from functools import partial

from stepcheck.kernel import Theorem
from stepcheck.search.context import Context
from stepcheck.search.decide import by_parts, is_compound
from stepcheck.search.registry import TACTICS, attempt
from stepcheck.terms import Term

SHARE = 0.6  # of what is left, for one tactic


def explore(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    if is_compound(goal):
        proof = ctx.engine.budget.within(0.9, by_parts, ctx, goal, lambda inner, part: inner.search(part, depth))
        if proof or goal.op != "all":
            return proof
    for _, tactic in TACTICS:
        ctx.spend(1)
        if found := ctx.engine.budget.within(SHARE, partial(attempt, tactic, ctx, goal, depth - 1)):
            return found
    return None
