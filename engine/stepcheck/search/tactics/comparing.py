"""Getting one comparison from another: by a factor of known sign, by logarithms or squares, or by factoring."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from stepcheck.kernel import Theorem, assume, by_signs, convert, discharge, factor, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import as_power, costly, factors, monomials, top_atoms
from stepcheck.search.registry import attempt, needed, tactic
from stepcheck.search.rewriting import back, by_algebra, chain, in_argument, is_comparison, normalized, then_simplify
from stepcheck.search.tactics.cases import split
from stepcheck.search.theories.factoring import oriented
from stepcheck.search.theories.logic import settled
from stepcheck.search.theories.powers import in_exponentials, in_logarithms
from stepcheck.terms import ONE, ZERO, Term, at_most, equal, less, mul, node, over

MOST_FACTS = 6
SMALL = 40  # a fact that is worth normalising whatever it holds


def _comparisons_about(ctx: Context, goal: Term) -> Iterator[Theorem]:
    """The latest facts that compare numbers and share a variable with the goal, bounds on one variable aside."""
    related = (
        fact
        for fact in ctx.facts
        if is_comparison(fact.statement) and fact.statement.size > 3 and not fact.statement.free.isdisjoint(goal.free)
    )
    return islice(related, MOST_FACTS)


@tactic(18)
def by_scaling(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """The goal is a fact multiplied through by something of the right sign."""
    step = ctx.simplify(goal)
    if not is_comparison(step.right):
        return None
    for fact in _comparisons_about(ctx, goal):
        if fact.statement.size > SMALL and not costly(fact.statement) <= costly(goal):
            continue
        normal = normalized(ctx, fact)
        if is_comparison(normal.statement) and (proof := attempt(_as_multiple, ctx, step.right, normal)):
            return back(step, proof)
    return None


@tactic(9)
def by_scaling_both_ways(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Two comparisons say the same if one is a multiple of the other, as they stand or once restated."""
    if goal.op != "eq" or not all(map(is_comparison, goal.args)):
        return None

    def forms(side: Term) -> Iterator[Theorem]:
        yield ctx.simplify(side)
        yield from (then_simplify(ctx, form) for form in _restatements(ctx, side, _has_logarithm_or_exponent(goal)))

    def follows(first: Term, second: Term) -> Theorem:
        return discharge(first, needed(_as_multiple(ctx, second, assume(first))))

    for left in forms(goal.args[0]):
        for right in forms(goal.args[1]):
            a, b = left.right, right.right
            if is_comparison(a) and is_comparison(b) and (way := attempt(follows, a, b)):
                same = ctx.obvious(equal(a, b), way, follows(b, a))
                return chain(left, same, symmetry(right))
    return None


def _has_logarithm_or_exponent(statement: Term) -> bool:
    return any(atom.op in ("log", "pow") for atom in top_atoms(statement))


@lru_cache(maxsize=1 << 10)
def _sums_in(term: Term) -> frozenset[frozenset[Term]]:
    """The atoms of each factor of its numerator that is a sum."""
    powers = map(as_power, factors(factor(term, assume).right))
    return frozenset(frozenset(top_atoms(base)) for base, times in powers if base.op == "add" and times.data > 0)


def _as_multiple(ctx: Context, goal: Term, fact: Theorem) -> Theorem | None:
    """The goal, from a fact of which it is a multiple. Both are comparisons in normal form."""
    wanted, given = goal.args[1], fact.right
    if fact.statement.op not in (goal.op, "lt" if goal.op == "le" else goal.op) or given.op != "add":
        return None
    ctx.spend(2 + (wanted.size + given.size) // 40)
    if _sums_in(wanted).isdisjoint(_sums_in(given)):
        return None
    ratio = factor(over(wanted, given), assume).right
    known = [fact]
    if goal.op != "eq":
        known.append(needed(ctx.prove(node(goal.op, ZERO, ratio))))
    step = in_argument(goal, 1, by_algebra(ctx, wanted, mul(ratio, given)))
    return back(step, by_signs(step.right, lambda _: known))


@tactic(17)
def by_a_vanishing_factor(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Over one denominator, a numerator may simplify further: 1 / (1 + sin(x)) meets 1 - sin(x) only there."""
    step = ctx.simplify(goal)
    if step.right.op != "eq" or not is_comparison(step.right):
        return None
    whole = step.right.args[1]
    if not any(as_power(each)[1].data < 0 for monomial in monomials(whole) for each in factors(monomial)):
        return None
    factored = transitivity(step, in_argument(step.right, 1, factor(whole, ctx.prove)))
    powers = map(as_power, factors(factored.right.args[1]))
    above = [ctx.simplify(base) for base, exponent in powers if exponent.data > 0 and base.op == "add"]
    return back(factored, by_signs(factored.right, lambda _: above))


@tactic(33)
def by_one_factor(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Set aside the factors whose signs are known, if that leaves one."""
    step = ctx.simplify(goal)
    if step.right.op not in ("lt", "le") or costly(step.right):
        return None
    factored = oriented(ctx, step.right.args[1])
    if sum(bool(each.free) for each in factors(factored.right)) < 2:
        return None
    signs = {each: ctx.prove(node(step.right.op, ZERO, each)) for each in factors(factored.right)}
    rest = [each for each, sign in signs.items() if not sign]
    if sum(bool(each.free) for each in rest) != 1:
        return None
    known = [*filter(None, signs.values()), needed(ctx.search(node(step.right.op, ZERO, mul(*rest)), depth + 1))]
    regrouped = by_algebra(ctx, factored.left, mul(*[each.right for each in known]))
    step = transitivity(step, in_argument(step.right, 1, regrouped))
    return back(step, by_signs(step.right, lambda _: known))


@tactic(25)
def by_restating(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Take logarithms or squares of the goal, of the facts, or of both, and compare again."""
    step = ctx.simplify(goal)
    if not is_comparison(step.right):
        return None
    facts = [fact for fact in _comparisons_about(ctx, goal) if costly(fact.statement) <= costly(goal)]
    logs = any(map(_has_logarithm_or_exponent, [step.right, *[fact.statement for fact in facts]]))
    inner = ctx.knowing(convert(form, fact) for fact in facts for form in _restatements(ctx, fact.statement, logs))
    for form in (step, *_restatements(ctx, goal, logs)):
        if proof := inner.prove(form.right) or by_scaling(inner, form.right, depth):
            return back(form, proof)
    return None


def _restatements(ctx: Context, comparison: Term, logs: bool) -> Iterator[Theorem]:
    """⊢ comparison = that of the squares, where a side has a root; and with `logs`, that of the logarithms."""
    if is_comparison(comparison) and any(map(_has_root, comparison.args)):
        low, high = comparison.args
        if squared := attempt(ctx.law, f"square_{comparison.op}", x=low, y=high):
            yield squared
    if logs and (taken := attempt(in_logarithms, ctx, comparison)):
        yield taken


def _has_root(product: Term) -> bool:
    powers = [as_power(each) for each in factors(product)]
    return any(times.data.denominator == 2 or (times is not ONE and _has_root(base)) for base, times in powers)


@tactic(55)
def by_logarithms(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Compare two positive products of powers by their logarithms."""
    if not any(atom.op in ("pow", "prod") for atom in top_atoms(ctx.normal(goal))):
        return None
    logs = in_logarithms(ctx, goal)
    return back(logs, ctx.search(logs.right, depth))


@tactic(56)
def by_exponentials(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Compare a sum of logarithms with 0 by its exponential."""
    step = ctx.simplify(goal)
    step = transitivity(step, in_exponentials(ctx, step.right))
    return back(step, ctx.search(step.right, depth))


@tactic(54)
def by_vanishing_base(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """A power has a logarithm only once the case of a zero base is set aside."""
    if goal.op not in ("lt", "le") or costly(goal):
        return None
    for base in [atom.args[0] for atom in top_atoms(goal) if atom.op == "pow"]:
        if ctx.prove(at_most(ZERO, base)) and not settled(ctx, less(ZERO, base)):
            return split(ctx, goal, less(ZERO, base), depth + 1)
    return None
