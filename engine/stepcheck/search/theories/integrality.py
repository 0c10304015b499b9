"""Sums, products, factorials and binomial coefficients that are whole numbers."""

from __future__ import annotations

from itertools import product

from stepcheck.kernel import Theorem
from stepcheck.search.context import Context
from stepcheck.search.polynomials import collected, tidy, top_atoms
from stepcheck.search.registry import attempt, prover
from stepcheck.search.rewriting import bridge
from stepcheck.search.theories.building import in_two
from stepcheck.search.theories.sums import body_function
from stepcheck.search.theories.using import said_of
from stepcheck.terms import INTEGERS, ONE, WHOLE, Term, minus, mul, node, over

_COUNTING = ("sum", "prod", "gamma", "binom")


@prover("member")
def _whole(ctx: Context, goal: Term) -> Theorem | None:
    value, domain = goal.args
    if domain is not INTEGERS or value.kind in WHOLE or all(atom.op not in _COUNTING for atom in top_atoms(value)):
        return None
    if value.op in ("sum", "prod"):
        return ctx.law(f"{value.op}_integer", D=value.args[0], f=body_function(ctx, value))
    if value.op == "gamma":
        return ctx.law("gamma_integer", x=value.args[0])
    if value.op == "binom":
        return ctx.law("binom_integer", x=value.args[0], k=value.args[1])
    if value.op == "pow":
        return ctx.law("pow_integer", x=value.args[0], n=value.args[1])
    return attempt(_by_operands, ctx, value) or _as_binomial(ctx, goal)


def _by_operands(ctx: Context, value: Term) -> Theorem:
    first, rest = in_two(value.op, value.args).args
    law = ctx.law(f"{value.op}_integer", x=first, y=rest)
    return said_of(ctx, law, value)


def _as_binomial(ctx: Context, goal: Term) -> Theorem | None:
    """A quotient of factorials that is a binomial coefficient times a whole number."""
    gammas = {base.args[0]: times for base, times in collected(goal.args[0]).items() if base.op == "gamma"}
    above = [each for each, times in gammas.items() if times is ONE]
    below = [each for each in gammas if each not in above]
    for top, bottom in product(above, below):
        binomial = node("binom", tidy(minus(top, ONE)), tidy(minus(bottom, ONE)))
        rest = ctx.normal(over(goal.args[0], binomial))
        if rest.size < goal.args[0].size and (whole := attempt(_by_operands, ctx, mul(binomial, rest))):
            return said_of(ctx, whole, goal.args[0], bridge)
    return None
