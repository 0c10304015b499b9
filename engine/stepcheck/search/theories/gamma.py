"""Gamma, and so factorials, by whole shifts of the argument; binomial coefficients by way of Gamma."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.kernel import Theorem, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import constant_term, tidy
from stepcheck.search.registry import simplifier, splitter
from stepcheck.search.rewriting import by_algebra, in_argument
from stepcheck.terms import MINUS_ONE, ZERO, Term, add, less

LONGEST_SHIFT = 100


@simplifier("gamma", "digamma")
def _shifted(ctx: Context, term: Term) -> Theorem | None:
    """The constant in the argument is brought into (0, 1], as far as that passes no pole."""
    argument = term.args[0]
    constant = constant_term(argument)
    if 1 < constant <= LONGEST_SHIFT:
        law = ctx.law(f"{term.op}_successor", x=tidy(add(argument, MINUS_ONE)))
        return transitivity(in_argument(term, 0, by_algebra(ctx, argument, law.left.args[0])), law)
    return ctx.law(f"{term.op}_from_successor", x=argument) if -LONGEST_SHIFT <= constant <= 0 else None


@simplifier("binom")
def _falling_product(ctx: Context, term: Term) -> Theorem | None:
    top, bottom = term.args
    if bottom.op == "number" and 0 < bottom.data <= LONGEST_SHIFT:
        return ctx.law("binom_lower", x=top, k=bottom)
    return None


@splitter("binom")
def _outside_the_triangle(ctx: Context, atom: Term) -> Iterator[Term]:
    top, bottom = atom.args
    yield from (less(bottom, ZERO), less(top, ZERO), less(top, bottom))
