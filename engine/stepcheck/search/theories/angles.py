"""Sines, cosines and their inverses. In normal form an angle is one monomial, with a coefficient of the form 1/n."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import floor, lcm

from stepcheck.kernel import Theorem
from stepcheck.search.context import Context
from stepcheck.search.polynomials import coefficient, factors, monomials, negated, tidy, top_atoms
from stepcheck.search.registry import Move, attempt, mover, simplifier
from stepcheck.search.theories.building import HALF
from stepcheck.search.theories.using import through
from stepcheck.terms import ZERO, Term, minus, mul, node, number, over

PI = node("pi")
LARGEST_MULTIPLE = 12  # of an angle that is multiplied out
_QUARTER = Fraction(1, 4)
_RIGHT = mul(HALF, PI)
_FAMILIAR = [mul(number(Fraction(twelfths, 12)), PI) for twelfths in (0, 2, 3, 4, 6)]


def _unit(monomial: Term) -> Term:
    return mul(*[each for each in factors(monomial) if each.op != "number"])


def _added(ctx: Context, term: Term, part: Term) -> Theorem:
    """The addition formula, for that part of the angle and the rest."""
    return through(ctx, term, ctx.law(f"{term.op}_add", x=part, y=minus(term.args[0], part)))


@simplifier("sin", "cos")
def _half_turns(ctx: Context, term: Term) -> Theorem | None:
    angle = term.args[0]
    if angle is ZERO or PI in factors(angle):
        return through(ctx, term, ctx.law(f"{term.op}_half_turns", k=tidy(over(angle, PI))))
    return None


@simplifier("sin", "cos", "asin", "atan", "erf")
def _by_symmetry(ctx: Context, term: Term) -> Theorem | None:
    if term.args[0] is not ZERO and coefficient(monomials(term.args[0])[0]) < 0:
        return through(ctx, term, ctx.law(f"{term.op}_negated", x=negated(term.args[0])))
    return None


@simplifier("sin", "cos")
def _by_addition(ctx: Context, term: Term) -> Theorem | None:
    angle = term.args[0]
    if angle.op == "add":
        return _added(ctx, term, angle.args[0])
    share = _share(coefficient(angle), _unit(angle))
    return _added(ctx, term, mul(number(share), _unit(angle))) if 0 < share != coefficient(angle) else None


def _share(scale: Fraction, unit: Term) -> Fraction:
    """How many units to split off. Multiples of pi are first brought within half a right angle."""
    if unit is PI and scale > _QUARTER:
        return Fraction(floor(scale)) if scale > 1 else Fraction(1, 2)
    if unit is PI and scale == Fraction(1, 12):
        return _QUARTER
    return Fraction(scale.numerator // 2 if scale.numerator <= LARGEST_MULTIPLE else 0, scale.denominator)


@mover("sin", "cos")
def _towards_finer_angle(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """Where x / 2 is about, x becomes x / 2 + x / 2."""
    unit, own = _unit(atom.args[0]), coefficient(atom.args[0])
    related = [each.args[0] for each in others if each.op in ("sin", "cos") and _unit(each.args[0]) is unit]
    finest = Fraction(1, lcm(*[coefficient(angle).denominator for angle in related]))
    if finest < own:
        yield "finer angles", attempt(_added, ctx, atom, mul(number(finest), unit))


@simplifier("asin", "atan")
def _inverse(ctx: Context, term: Term) -> Theorem | None:
    """Try the angles that stand inside, or for a constant those that everybody knows."""
    value = term.args[0]
    inside = [atom.args[0] for atom in top_atoms(value) if atom.op in ("sin", "cos")]
    candidates = [each for angle in inside for each in (angle, minus(_RIGHT, angle), minus(angle, _RIGHT))]
    for angle in dict.fromkeys(candidates if value.free or inside else _FAMILIAR):
        if law := attempt(ctx.law, f"{term.op}_inverse", x=value, y=angle):
            return law
    return None
