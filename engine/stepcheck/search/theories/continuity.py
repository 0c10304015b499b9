"""Continuity, by the form of a function; and integrals that exist because of it."""

from __future__ import annotations

from stepcheck.kernel import Theorem, body_congruence
from stepcheck.search.context import Context
from stepcheck.search.polynomials import collected, product_of
from stepcheck.search.registry import attempt, needed, prover
from stepcheck.search.rewriting import back, bridge, by_algebra, in_argument
from stepcheck.search.theories.linear import Linear
from stepcheck.terms import SCALAR, Term, function, node


@prover("continuous")
def _by_form(ctx: Context, goal: Term) -> Theorem | None:
    """A sum or product of any length, by the laws for two."""
    if goal.args[0].op != "lambda":
        return None
    inner, bound, body = ctx.enter(goal.args[0])
    if bound not in body.free:
        return ctx.law("continuous_constant", c=body)
    if body.op not in ("add", "mul"):
        return None
    first, rest = body.args[0], body.args[1] if len(body.args) == 2 else node(body.op, *body.args[1:])
    law = ctx.law(f"continuous_{body.op}", f=function(bound, first), g=function(bound, rest))
    regrouped = body_congruence(goal.args[0], bound, by_algebra(inner, body, node(body.op, first, rest)))
    return back(in_argument(goal, 0, regrouped), law)


@prover("integrable")
def _continuous_integrand(ctx: Context, goal: Term) -> Theorem | None:
    linear, body = Linear.of(ctx, goal)
    ends = goal.args[0].args
    if not ends or not all(each.kind in SCALAR for each in (*ends, body)):
        return None
    for form in dict.fromkeys([body, product_of(collected(body))]):
        if proof := attempt(
            ctx.law, "continuous_integrable", f=function(needed(linear.bound), form), a=ends[0], b=ends[1]
        ):
            return back(linear.over(bridge(linear.inner, body, form), goal.op), proof)
    return None


@prover("almost", "eventually")
def _everywhere(ctx: Context, goal: Term) -> Theorem:
    _, bound, body = ctx.enter(goal)
    return ctx.law(f"{goal.op}_if_all", D=goal.args[0], L=goal.args[0], p=function(bound, body))
