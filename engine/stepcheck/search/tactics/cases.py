"""Splitting on a condition that an atom's value, or the use of a hypothesis, hangs on."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.kernel import Theorem, discharge
from stepcheck.search.context import Context
from stepcheck.search.instances import local_instances, local_laws
from stepcheck.search.polynomials import atoms
from stepcheck.search.registry import SPLITTERS, needed, tactic
from stepcheck.search.rewriting import back
from stepcheck.search.theories.logic import settled
from stepcheck.terms import Kind, Term, implication, negation, substitute

MOST_LAYERS = 24


@tactic(50)
def by_cases(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    step = ctx.simplify(goal)
    if len(ctx.layers) > MOST_LAYERS:
        return None
    condition = next((each for each in _conditions(ctx, step.right) if not settled(ctx, each)), None)
    return back(step, split(ctx, step.right, needed(condition), depth + 1))


def split(ctx: Context, goal: Term, condition: Term, depth: int) -> Theorem:
    """Search for the goal where the condition holds, and where it does not."""
    halves = [
        discharge(case, needed(ctx.assuming(case).search(goal, depth))) for case in (condition, negation(condition))
    ]
    return ctx.obvious(goal, *halves)


def _conditions(ctx: Context, goal: Term) -> Iterator[Term]:
    """Those that can be decided here: not about the outcome, where the atom stands under P or E."""
    visible = [atom for atom in atoms(goal) if goal.random or not atom.random]
    for atom in visible:
        if atom.op not in ("sum", "prod"):
            yield from _of_atom(ctx, atom)
    for atom in visible:
        for law, values in local_instances(ctx, atom):
            unmet = [each for c in law.conditions if not ctx.prove(each := substitute(c, values))]
            if len(unmet) == 1 and unmet[0].op in ("not", "eq", "lt", "le"):
                yield unmet[0]
    for _, law in local_laws(ctx):
        if not law.unknowns and not law.conclusion.free.isdisjoint(goal.free):
            if law.conclusion.op == "or":
                yield from law.conclusion.args[:-1]
            elif law.conclusion.op == "eq":
                yield from (each for each in law.conditions if each.op in ("not", "eq", "lt", "le"))
    for atom in visible:
        if atom.op in ("sum", "prod"):
            yield from _of_atom(ctx, atom)


def _of_atom(ctx: Context, atom: Term) -> Iterator[Term]:
    return (condition for each in SPLITTERS.get(atom.op, ()) for condition in each(ctx, atom))


@tactic(12)
def both_ways(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Two statements are equal if each implies the other."""
    if goal.op != "eq" or goal.args[0].kind is not Kind.BOOL:
        return None
    ways = [needed(ctx.search(implication(a, b), depth + 1)) for a, b in (goal.args, goal.args[::-1])]
    return ctx.obvious(goal, *ways)


@tactic(14)
def one_disjunct(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    if goal.op != "or":
        return None
    for disjunct in goal.args:
        if proof := ctx.engine.budget.within(0.5, ctx.search, disjunct, depth + 1):
            return ctx.obvious(goal, proof)
    return None
