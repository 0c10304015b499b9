"""Constants such as pi or log(2), compared by enclosing them in rational bounds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil, floor

from stepcheck.kernel import TRUTH, Theorem, conjuncts, enclosure, instantiate, modus_ponens, sign_claim
from stepcheck.search.context import Context
from stepcheck.search.registry import fact_source, needed, prover, simplifier
from stepcheck.terms import Kind, Term, equal, implication, number, variable

ROUGH = 32  # bits, for the bounds that the solver is told
PRECISIONS = (64, 512, 4096)


def _enclosures(ctx: Context, term: Term) -> Iterator[tuple[Fraction, Fraction, Theorem]]:
    """Ever closer bounds on a constant."""
    for bits in () if term.free or term.op == "number" else PRECISIONS:
        ctx.spend(1 + bits * term.size // 2000)
        if bounds := enclosure(term, bits):
            yield bounds.left.args[0].data, bounds.right.args[1].data, bounds


@prover("lt", "le", "not")
def _by_its_sign(ctx: Context, goal: Term) -> Theorem | None:
    value, allowed = needed(None if goal.free else sign_claim(goal))
    for low, high, bounds in _enclosures(ctx, value):
        if low > 0 or high < 0:
            return _from_bounds(ctx, goal, value, bounds) if (1 if low > 0 else -1) in allowed else None
    return None


@simplifier("floor", "ceil")
def _rounded(ctx: Context, term: Term) -> Theorem | None:
    rounding, value = floor if term.op == "floor" else ceil, term.args[0]
    if value.op == "number":
        return ctx.obvious(equal(term, number(rounding(value.data))))
    for low, high, bounds in _enclosures(ctx, value):
        if rounding(low) == rounding(high):
            return _from_bounds(ctx, equal(term, number(rounding(low))), value, bounds)
    return None


def _from_bounds(ctx: Context, goal: Term, value: Term, bounds: Theorem) -> Theorem:
    """The solver sees a variable in place of the constant, so that it does not look inside."""
    stand_in = variable("", Kind.REAL, -1)
    claim = implication(bounds.statement, goal)

    def hidden(part: Term) -> Term:
        return stand_in if part is value else part.with_args(tuple(map(hidden, part.args)))

    general = instantiate(ctx.obvious(hidden(claim)), {stand_in: value})
    return modus_ponens(modus_ponens(general, TRUTH), bounds)


@fact_source
def _rough_bounds(ctx: Context, atoms: Sequence[Term]) -> Iterator[Theorem]:
    for atom in atoms:
        if not atom.free and (bounds := enclosure(atom, ROUGH)):
            yield from conjuncts(bounds)
