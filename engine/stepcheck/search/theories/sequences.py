"""Limits of sequences about which something is known from the first index on."""

from __future__ import annotations

from stepcheck.kernel import Theorem, generalize, symmetry
from stepcheck.search.context import Context
from stepcheck.search.decide import as_stated
from stepcheck.search.instances import local_laws
from stepcheck.search.registry import Stuck, early_simplifier, needed, prover
from stepcheck.search.tactics.citing import substituted
from stepcheck.search.theories.limits.near import Near
from stepcheck.search.theories.using import stated
from stepcheck.terms import ONE, Term, function, instance, make, node

_TAIL = node("ray", ONE)


def _on_tail(ctx: Context, binder: Term) -> tuple[Context, Term, Term]:
    if binder.args[0].data != "nat" or not any(law.unknowns for _, law in local_laws(ctx)):
        raise Stuck
    return ctx.enter(make("all", (_TAIL, binder.args[1]), binder.data))


def _eventually(ctx: Context, index: Term, proof: Theorem) -> Theorem:
    return ctx.law("eventually_from", generalize(index, _TAIL, proof), p=function(index, proof.statement))


@prover("eventually")
def _from_the_start(ctx: Context, goal: Term) -> Theorem:
    inner, index, body = _on_tail(ctx, goal)
    return _eventually(ctx, index, needed(as_stated(inner, body)))


def _constant_tail(ctx: Context, binder: Term) -> tuple[Theorem, ...]:
    """That the limit exists, and its value."""
    inner, index, body = _on_tail(ctx, binder)
    equations = (substituted(law, 0, inner, body) for law in stated(ctx, "eq"))
    equation = needed(next((each for each in equations if each and index not in each.right.free), None))
    near = Near.along(ctx, binder.args[0])
    values = {"c": equation.right, "f": equation.right, "a": equation.right, "g": instance(binder, near.x)}
    known = near.law("limit_constant exists", **values), near.law("limit_constant", **values)
    agreeing = _eventually(ctx, index, symmetry(equation))
    return tuple(near.law(name, *known, agreeing, **values) for name in ("limit_local exists", "limit_local"))


@prover("converges")
def _converges(ctx: Context, goal: Term) -> Theorem:
    return _constant_tail(ctx, goal)[0]


@early_simplifier("limit")
def _limit(ctx: Context, term: Term) -> Theorem:
    return _constant_tail(ctx, term)[1]
