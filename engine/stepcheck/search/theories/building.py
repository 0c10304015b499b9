"""Terms that several theories build. They only guide the search, and prove nothing."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from stepcheck.search.polynomials import factors, tidy
from stepcheck.terms import INFINITY, MINUS_ONE, WHOLE, Term, mul, node, number, over

HALF = number(Fraction(1, 2))
MINUS_INFINITY = node("neg", INFINITY)


def opposite(term: Term) -> Term:
    """-1 times any term, with nothing multiplied out. For a normal form, see `polynomials.negated`."""
    return mul(MINUS_ONE, term)


def rounded_down(term: Term) -> Term:
    return term if term.kind in WHOLE else node("floor", term)


def other_factors(monomial: Term, factor: Term) -> Term:
    return mul(*[each for each in factors(monomial) if each is not factor])


def zero_of(slope: Term, start: Term) -> Term:
    """Where slope * x + start is 0."""
    return tidy(over(opposite(start), slope))


def in_two(op: str, operands: Sequence[Term], place: int = 1) -> Term:
    """A sum or product, of numbers or of matrices, bracketed as one of two: those before the place, and the rest."""
    return node(op, *[node(op, *half) if len(half) > 1 else half[0] for half in (operands[:place], operands[place:])])
