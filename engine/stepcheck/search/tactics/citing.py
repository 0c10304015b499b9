"""Using an equation just as it was written, before normal forms blur where it applies."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from stepcheck.kernel import Theorem, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.instances import completed, local_laws
from stepcheck.search.laws import Law
from stepcheck.search.matching import matches
from stepcheck.search.polynomials import top_atoms
from stepcheck.search.registry import attempt, prover, tactic
from stepcheck.search.rewriting import back, bridge, in_argument, restated, rewrite
from stepcheck.search.tidying import tidied
from stepcheck.terms import Term, equal


@prover("eq")
def _an_instance(ctx: Context, goal: Term) -> Theorem | None:
    """Both sides are those of a known equation."""
    for _, law in local_laws(ctx):
        if law.conclusion.op == "eq" and law.conclusion.free - law.free <= goal.free:
            for sides in (goal.args, goal.args[::-1]):
                if all(map(_may_fit, law.conclusion.args, sides)) and (proof := _at_sides(ctx, law, *sides)):
                    return proof if sides == goal.args else symmetry(proof)
    return None


def _may_fit(pattern: Term, term: Term) -> bool:
    return pattern.op == term.op or pattern.op in ("variable", "apply", "add", "mul") or term.op in ("add", "mul")


def _at_sides(ctx: Context, law: Law, left: Term, right: Term) -> Theorem | None:
    for first in matches(law.conclusion.args[0], left, law.free):
        for found in matches(law.conclusion.args[1], right, law.free, first):
            for values in completed(ctx, law, found):
                fact = attempt(ctx.apply, law, values)
                if fact and (proof := attempt(restated, ctx, fact, equal(left, right))):
                    return proof
    return None


def by_citation(ctx: Context, goal: Term, detours: int = 1) -> Theorem | None:
    """Substitutions make the two sides the same, but for arithmetic. All but a few must bring them closer."""
    if goal.op != "eq":
        return None
    steps = []
    for step in _substitutions(ctx, goal):
        if tidied(step.right.args[0]).right is tidied(step.right.args[1]).right:
            return back(step, bridge(ctx, *step.right.args))
        steps.append(step)
    best = min(steps, key=lambda step: _distance(step.right), default=None)
    if best is None:
        return None
    if _distance(best.right) >= _distance(goal):
        detours -= 1
    return back(best, by_citation(ctx, best.right, detours)) if detours >= 0 else None


def _distance(equation: Term) -> int:
    """How many atoms stand on one side only."""
    left, right = ({*top_atoms(tidied(side).right)} for side in equation.args)
    return len(left ^ right)


@tactic(11)
def by_substituting(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Rewrite one side throughout with one known equation, either way round."""
    for step in _substitutions(ctx, goal) if goal.op in ("eq", "lt", "le", "not", "member") else ():
        if proof := ctx.engine.budget.within(0.4, ctx.search, step.right, depth if step.right.size < goal.size else 0):
            return back(step, proof)
    return None


def _substitutions(ctx: Context, goal: Term) -> Iterator[Theorem]:
    for _, law in local_laws(ctx):
        for way in (0, 1) if law.conclusion.op == "eq" else ():
            pattern = law.conclusion.args[way]
            for place, side in enumerate(goal.args) if pattern.args or pattern.op == "variable" else ():
                if pattern not in law.free and pattern.free - law.free <= side.free and _has_head(side, pattern):
                    ctx.spend(1 + side.size // 20)
                    step = rewrite(ctx, side, partial(substituted, law, way))
                    if step.right is not side:
                        yield in_argument(goal, place, step)


def _has_head(term: Term, pattern: Term) -> bool:
    return any(part.op == pattern.op for part in term.subterms())


def substituted(law: Law, way: int, ctx: Context, term: Term) -> Theorem | None:
    """⊢ term = the law's other side, where the term is an instance of its left side (way 0) or its right (way 1)."""
    pattern = law.conclusion.args[way]
    if pattern.op != term.op or not ctx.holds(law.theorem):
        return None  # a fact about one outcome is not in scope beneath P or E
    for found in matches(pattern, term, law.free):
        for values in completed(ctx, law, found):
            if equation := attempt(ctx.apply, law, values):
                equation = symmetry(equation) if way else equation
                if same := attempt(bridge, ctx, term, equation.left):
                    return transitivity(same, equation)
    return None
