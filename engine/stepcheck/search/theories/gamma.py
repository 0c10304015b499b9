"""Gamma, and so factorials, by whole shifts of the argument; binomial coefficients by way of Gamma."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import constant_term, tidy, top_atoms
from stepcheck.search.registry import Move, attempt, mover, simplifier, splitter
from stepcheck.search.rewriting import replaced
from stepcheck.search.theories.hypergeometric.formal import whole_difference
from stepcheck.search.theories.using import through
from stepcheck.terms import MINUS_ONE, ZERO, Term, add, less, minus, mul, number

LONGEST_SHIFT = 100
FARTHEST = 8  # of binomials that count as neighbours


@simplifier("gamma", "digamma")
def _shifted(ctx: Context, term: Term) -> Theorem | None:
    """The constant in the argument is brought into (0, 1], as far as that passes no pole."""
    argument = term.args[0]
    constant = constant_term(argument)
    if 1 < constant <= LONGEST_SHIFT:
        law = ctx.law(f"{term.op}_successor", x=tidy(add(argument, MINUS_ONE)))
        return through(ctx, term, law)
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


@mover("binom")
def _towards_neighbour(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    yield "neighbours", by_neighbour(ctx, atom, others)
    top, bottom = atom.args
    tops = [other.args[0] for other in others if other.op == "binom" and other is not atom]
    if any(whole_difference(other, minus(bottom, top)) is not None for other in tops):
        yield ("negation", atom), attempt(ctx.law, "binom_negation", x=top, k=bottom)


def by_neighbour(ctx: Context, atom: Term, others: Sequence[Term]) -> Theorem | None:
    """Of binomials that differ by whole numbers, each is a multiple of that with the highest top and lowest bottom."""
    top, bottom = atom.args
    gaps = [list(map(whole_difference, other.args, atom.args)) for other in others if other.op == "binom"]
    near = [(up, down) for up, down in gaps if up is not None and down is not None and abs(up) + abs(down) < FARTHEST]
    wanted = {"binom_lower": any(down < 0 for _, down in near), "binom_upper": any(up > 0 for up, _ in near)}
    step = next(filter(None, (attempt(ctx.law, name, x=top, k=bottom) for name in wanted if wanted[name])), None)
    if step is None:
        return None
    further = by_neighbour(ctx, next(each for each in top_atoms(step.right) if each.op == "binom"), others)
    return transitivity(step, replaced(ctx, step.right, further)) if further else step


@mover("gamma")
def _duplication(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """Gamma at a half goes, where Gamma at about twice the argument is in sight."""
    doubled = mul(number(2), atom.args[0])
    if constant_term(atom.args[0]).denominator == 2 and any(
        other.op == "gamma" and whole_difference(other.args[0], doubled) is not None for other in others
    ):
        yield "duplication", ctx.law("gamma_duplication", x=atom.args[0])
