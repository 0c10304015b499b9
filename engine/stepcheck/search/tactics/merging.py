"""Comparing sums, integrals and means by putting them under one operator and comparing there."""

from __future__ import annotations

from stepcheck.kernel import Theorem, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import as_power, factors, monomials, tidy, top_atoms
from stepcheck.search.registry import attempt, needed, tactic
from stepcheck.search.rewriting import back, by_algebra, chain, in_argument, is_comparison, replaced
from stepcheck.search.theories.linear import EXISTS, Linear, Piece, combination
from stepcheck.search.theories.ranges import widen
from stepcheck.terms import ONE, ZERO, Term, add, at_most, node, nonzero, over


@tactic(40)
def merge(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    step = ctx.simplify(goal)
    if not is_comparison(step.right):
        return None
    totals = [atom for atom in top_atoms(step.right) if atom.op in EXISTS]
    for model in {(total.op, *total.args[:-1]): total for total in totals}.values():
        for with_rest in (False, True):
            if proof := ctx.engine.budget.within(0.6, attempt, _merged, ctx, step.right, model, with_rest, depth):
                return back(step, proof)
    return None


def _merged(ctx: Context, goal: Term, model: Term, with_rest: bool, depth: int) -> Theorem | None:
    """Merge the operators that are like `model`; `with_rest` takes the other terms inside too, as a constant."""
    linear, _ = Linear.of(ctx, model)
    pieces, rest, widened = _pieces(ctx, linear, goal.args[1])
    if not pieces:
        return None
    if with_rest:
        measure = ctx.simplify(linear.at(ONE))
        if rest is ZERO or not ctx.prove(nonzero(measure.right)):
            return None
        pieces, rest = [*pieces, (over(rest, measure.right), ONE)], ZERO
        widened.append(symmetry(measure))
    body = combination(pieces)
    relation = "eq" if goal.op == "eq" else "le"
    outside = ctx.search(node(goal.op, ZERO, rest), depth)
    strict = goal.op == "lt" and outside is None
    outside = needed(ctx.search(at_most(ZERO, rest), depth) if strict else outside)
    inside = needed(linear.inner.search(node("lt" if strict else relation, ZERO, body), depth + 1))
    spread = linear.spread(pieces)
    if relation == "eq":
        total = transitivity(linear.over(symmetry(inside)), ctx.simplify(linear.at(ZERO)))
    else:
        known = [linear.existence(pieces)] if EXISTS[linear.op] else []
        total = linear.law("positive" if strict else "nonnegative", *known, linear.throughout(inside), f=body)
    narrow = replaced(ctx, spread.right, *map(symmetry, widened))
    same = chain(spread, narrow)
    whole = by_algebra(ctx, goal.args[1], add(same.right, rest))
    whole = transitivity(whole, in_argument(whole.right, 0, symmetry(same)))
    step = in_argument(goal, 1, whole)
    return back(step, ctx.obvious(step.right, total, outside))


def _pieces(ctx: Context, linear: Linear, polynomial: Term) -> tuple[list[Piece], Term, list[Theorem]]:
    """The terms under the operator, the others, and the equations that widened some sums to its domain."""
    pieces, rest, widened = [], [], []
    for monomial in monomials(polynomial):
        totals = [base for base, times in map(as_power, factors(monomial)) if base.op == linear.op and times.data >= 1]
        for total in sorted(totals, key=lambda total: -total.size):
            wide = None
            if linear.domain and total.args[0] is not linear.domain:
                wide = attempt(widen, ctx, total, linear.domain) if linear.op == "sum" else None
                if wide is None:
                    continue
                widened.append(wide)
            pieces.append((tidy(over(monomial, total)), Linear.of(ctx, wide.right if wide else total)[1]))
            break
        else:
            rest.append(monomial)
    return pieces, add(*rest), widened
