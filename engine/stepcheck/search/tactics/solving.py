"""Tactics that hand the goal to a law or to the solver, with more effort than a side condition gets."""

from __future__ import annotations

from stepcheck.kernel import Solver, Theorem
from stepcheck.search.context import Context
from stepcheck.search.decide import by_laws
from stepcheck.search.polynomials import top_atoms
from stepcheck.search.premises import premises
from stepcheck.search.registry import attempt, gather, tactic
from stepcheck.search.rewriting import back, normalized
from stepcheck.search.theories.tuples import extensionality
from stepcheck.terms import Term


@tactic(15)
def by_a_law(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    return by_laws(ctx, goal, depth)


@tactic(30)
def by_arithmetic(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    return ctx.remember(("arithmetic", goal), lambda: _by_arithmetic(ctx, goal))


def _by_arithmetic(ctx: Context, goal: Term) -> Theorem | None:
    step = ctx.simplify(goal)
    known = premises(ctx, [goal, step.right], thorough=True)
    return back(step, ctx.solve(step.right, known, Solver.QUICK, Solver.REAL, Solver.THOROUGH))


@tactic(45)
def by_quantifiers(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """First-order reasoning, where the goal or a fact about it has a quantifier."""
    step = ctx.simplify(goal)
    quantified = [fact for fact in ctx.facts if _has_quantifier(fact.statement) and fact.statement.op != "always"]
    near = [fact for fact in quantified if not fact.statement.free.isdisjoint(goal.free)]
    entrywise = gather(extensionality, ctx, step.right)
    if not (
        entrywise
        or _has_quantifier(step.right)
        or (near and (depth or any(fact.statement.op != "all" for fact in near)))
    ):
        return None

    def compute() -> Theorem | None:
        known = [*premises(ctx, [goal, step.right]), *[normalized(ctx, fact) for fact in (*quantified, *entrywise)]]
        return back(step, attempt(ctx.obvious, step.right, *known, solver=Solver.QUANTIFIED))

    return ctx.remember(("quantifiers", goal), compute)


def _has_quantifier(statement: Term) -> bool:
    return any(
        atom.op in ("all", "any") or (atom.op in ("indicator", "if") and _has_quantifier(atom.args[0]))
        for atom in top_atoms(statement)
    )
