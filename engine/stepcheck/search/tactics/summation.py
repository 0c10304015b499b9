"""Comparing and evaluating sums as the author wrote them, before normal forms take them apart."""

from __future__ import annotations

from stepcheck.kernel import Theorem, reflexivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms
from stepcheck.search.registry import needed, tactic
from stepcheck.search.rewriting import back, replaced
from stepcheck.search.tactics.cases import split
from stepcheck.search.theories.closed_forms import TOTALS, closed_form
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.logic import settled
from stepcheck.terms import ZERO, Term, at_most


@tactic(16)
def term_by_term(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    low, high = goal.args if goal.op == "le" else (ZERO, ZERO)
    if low.op not in TOTALS or low.op != high.op or low.args[0] is not high.args[0]:
        return None
    linear, below = Linear.of(ctx, low)
    above = Linear.of(ctx, high)[1]
    order = needed(linear.inner.search(at_most(below, above), depth + 1))
    return linear.law("monotone", linear.throughout(order), f=below, g=above)


@tactic(18)
def by_closed_forms(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    totals = [atom for atom in atoms(goal) if atom.op in TOTALS and not atom.random]
    outcomes = [closed_form(ctx, total) for total in totals]
    known = [each for each in outcomes if isinstance(each, Theorem)]
    if goal.op != "eq" and None in outcomes:  # it is more likely to hold term by term
        return None
    if obstacle := next((each for each in outcomes if isinstance(each, Term) and not settled(ctx, each)), None):
        return split(ctx, goal, obstacle, depth + 1)
    step = replaced(ctx, goal, *known) if known else reflexivity(goal)
    return back(step, ctx.search(step.right, depth + 1)) if step.right is not goal else None
