"""Questions that normal forms ask of every atom, and that nearly always fail. Few of them need the quick prover."""

from __future__ import annotations

from stepcheck.kernel import Theorem
from stepcheck.search.bearing import all_that_bears_on, spoken_of, subjects
from stepcheck.search.context import Context
from stepcheck.search.instances import local_laws
from stepcheck.search.polynomials import costly
from stepcheck.search.registry import attempt
from stepcheck.terms import Term


def evident(ctx: Context, goal: Term) -> Theorem | None:
    """As `prove`, with less effort. It does not look for a contradiction among facts with no bearing on the goal."""
    ctx = ctx.outside(goal)
    return ctx.known(goal) or ctx.aside(_evident, ctx, goal)


def _evident(ctx: Context, goal: Term) -> Theorem | None:
    core = goal.args[0] if goal.op == "not" else goal
    if core.op in ("variable", "apply"):
        return None if subjects(core).isdisjoint(spoken_of(ctx, quantified=True)) else ctx.prove(goal)
    if core.op == "all" and core.random and costly(core):  # then a fact about the outcome is needed
        said = (law.conclusion for _, law in local_laws(ctx))
        return ctx.prove(goal) if any(each.random and each.op != "member" for each in said) else None
    if (facts := all_that_bears_on(ctx, goal)) is not None:
        return ctx.remember(("evident", goal), lambda: attempt(ctx.obvious, goal, *facts))
    return ctx.prove(goal)
