"""A first try with algebra and linearity alone, for steps that only move large unchanged parts about."""

from __future__ import annotations

from stepcheck.kernel import Theorem, expand, identity, reflexivity, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import is_arithmetic
from stepcheck.search.registry import attempt, prover
from stepcheck.search.rewriting import chain, from_parts, is_comparison, map_parts
from stepcheck.search.theories.linear import EXISTS, by_linearity, sum_outside
from stepcheck.terms import ZERO, Term


@prover("eq")
def _shallowly(ctx: Context, goal: Term) -> Theorem | None:
    if not is_comparison(goal) or ZERO in goal.args or _leaves(goal.args[0]) != _leaves(goal.args[1]):
        return None
    left, right = (_shallow(ctx, side) for side in goal.args)
    same = identity(left.right, right.right, ctx.prove)
    return same and chain(left, same, symmetry(right))


def _leaves(term: Term) -> set[str]:
    """The operators that a shallow normal form leaves as they are."""
    if is_arithmetic(term) or term.op in EXISTS:
        return {op for arg in (term.args[-1:] if term.op in EXISTS else term.args) for op in _leaves(arg)}
    return {term.op} - {"variable", "bound"}


def _shallow(ctx: Context, term: Term) -> Theorem:
    return ctx.remember(("shallow", term), lambda: _computed(ctx, term), reflexivity(term))


def _computed(ctx: Context, term: Term) -> Theorem:
    if term.op in EXISTS:
        step = map_parts(ctx, term, _shallow)
        apart = attempt(by_linearity, ctx, step.right) or (term.op != "sum" and attempt(sum_outside, ctx, step.right))
        return chain(step, apart, _shallow(ctx, apart.right)) if apart else step
    if not is_arithmetic(term) or not term.args:
        return reflexivity(term)
    ctx.spend(1)
    step = _with_shallow_atoms(ctx, term)
    return transitivity(step, expand(step.right, ctx.prove))


def _with_shallow_atoms(ctx: Context, term: Term) -> Theorem:
    if is_arithmetic(term) and term.args:
        return from_parts(term, [_with_shallow_atoms(ctx, arg) for arg in term.args])
    return _shallow(ctx, term)
