"""Showing two terms equal part by part."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice, product
from operator import is_not

from stepcheck.kernel import Theorem, body_congruence, congruence, discharge, domain_congruence, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import top_atoms
from stepcheck.search.registry import Stuck, attempt, needed, prover, tactic
from stepcheck.search.rewriting import back, bridge, by_algebra, chain, in_argument, is_comparison, replaced
from stepcheck.search.theories.sums import same_set
from stepcheck.search.tidying import tidied
from stepcheck.terms import BINDERS, OVER_OUTCOMES, Kind, Term, add, conjunction, equal, instance, mul, parts, within

MOST_PAIRS = 8
MOST_ATOMS = 60  # of a side, among which pairs are sought
SMALL = 24  # an equation that is quicker to normalise whole


def by_arguments(ctx: Context, first: Term, second: Term, depth: int) -> Theorem | None:
    """⊢ first = second, where they have one operator and equal parts."""
    if (first.op, first.data, len(first.args)) != (second.op, second.data, len(second.args)) or not first.args:
        return None
    ctx = ctx.fixed if first.op in OVER_OUTCOMES else ctx
    if first.op in BINDERS:
        step = domain_congruence(first, _equal(ctx, first.args[0], second.args[0], depth))
        inner, bound, body = ctx.enter(step.right)
        return transitivity(
            step, body_congruence(step.right, bound, _equal(inner, body, instance(second, bound), depth))
        )
    if first.op == "apply" and first.args[0] is not second.args[0]:
        return None
    return congruence(first, [_equal(ctx, a, b, depth) for a, b in zip(first.args, second.args, strict=True)])


def _equal(ctx: Context, first: Term, second: Term, depth: int) -> Theorem:
    if not (within(first.kind, second.kind) or within(second.kind, first.kind)):
        raise Stuck
    if first.kind is Kind.SET and first is not second:
        return ctx.prove(equal(first, second)) or same_set(ctx, first, second, depth)
    return needed(ctx.search(equal(first, second), depth))


@prover("eq")
def _in_the_one_part_that_differs(ctx: Context, goal: Term) -> Theorem | None:
    left, right = goal.args
    if left.size + right.size < SMALL:
        return None
    if left.op == right.op and tidied(left).right is tidied(right).right:
        return bridge(ctx, left, right)
    if left.op in ("add", "mul") or (left.op == right.op and sum(map(is_not, left.args, right.args)) == 1):
        return strip_what_is_shared(ctx, goal, -1)
    return None


@tactic(10)
def strip_what_is_shared(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """An author who changes one part of a line copies the rest."""
    if goal.op != "eq":
        return None
    left, right = goal.args
    if left.op == right.op == "and" and (common := [each for each in left.args if each in right.args]):
        return _given(ctx, goal, common, depth + 1)
    for op, join in (("add", add), ("mul", mul)):
        if op in (left.op, right.op) and is_comparison(goal):
            mine, theirs = Counter(parts(left, op)), Counter(parts(right, op))
            if shared := mine & theirs:
                a, b, rest = (join(*each.elements()) for each in (mine - shared, theirs - shared, shared))
                inner = in_argument(join(a, rest), 0, needed(ctx.search(equal(a, b), depth + 1)))
                return chain(by_algebra(ctx, left, inner.left), inner, by_algebra(ctx, inner.right, right))
            return None
    if is_comparison(left) and all(map(is_not, left.args, right.args)):
        depth = -1  # terms have more likely moved from side to side
    return by_arguments(ctx, left, right, depth + 1)


def _given(ctx: Context, goal: Term, shared: list[Term], depth: int) -> Theorem:
    """Two conjunctions are equal if their other parts are, wherever the shared ones hold."""
    rest = [conjunction(*[each for each in side.args if each not in shared]) for side in goal.args]
    premise = conjunction(*shared)
    return ctx.obvious(goal, discharge(premise, needed(ctx.assuming(premise).search(equal(*rest), depth))))


@tactic(35)
def identify_atoms(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Find two atoms that are equal though their normal forms differ, as written or once normal."""
    for step in (replaced(ctx, goal), ctx.simplify(goal)):
        for first, second in islice(_likely_pairs(step.right), MOST_PAIRS):
            if same := ctx.engine.budget.within(0.3, attempt, by_arguments, ctx, first, second, depth):
                fewer = transitivity(step, replaced(ctx, step.right, same))
                if fewer.right is not step.right and ctx.normal(fewer.right) is not ctx.normal(goal):
                    return back(fewer, ctx.search(fewer.right, depth + 1))
    return None


def _likely_pairs(goal: Term) -> Iterator[tuple[Term, Term]]:
    sides = [top_atoms(side) for side in goal.args] if goal.op in ("eq", "lt", "le") else [top_atoms(goal), []]
    only = [[atom for atom in mine if atom not in theirs][:MOST_ATOMS] for mine, theirs in (sides, sides[::-1])]
    pairs = product(*only) if all(only) else combinations(only[0] or only[1], 2)
    alike = [(a, b) for a, b in pairs if a.op == b.op and a.args and (a.op != "apply" or a.args[0] is b.args[0])]
    for a, b in sorted(alike, key=lambda pair: len(pair[0].free ^ pair[1].free)):
        yield (a, b) if a.size >= b.size else (b, a)
