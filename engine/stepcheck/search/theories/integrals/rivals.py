"""Turning an integral that has no closed form into the others in sight: by splitting, substitution or parts."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial

from stepcheck.kernel import Theorem
from stepcheck.search.context import Context
from stepcheck.search.polynomials import linear_in, tidy, top_atoms
from stepcheck.search.registry import Move, attempt, mover, tactic
from stepcheck.search.rewriting import back, replaced
from stepcheck.search.theories.building import opposite
from stepcheck.search.theories.integrals.changes import (
    as_difference,
    by_symmetry,
    inner_functions,
    reversed_ends,
    split_at,
    substituted,
    substitution,
)
from stepcheck.search.theories.integrals.families import HALF_LINE, UNIT, recognised
from stepcheck.search.theories.integrals.fundamental import integrated_by_parts
from stepcheck.search.theories.integrals.integral import Integral
from stepcheck.search.theories.integrals.questions import MOST_SUBSTITUTIONS, Way, by_substitution, first_of, has_slopes
from stepcheck.terms import MINUS_ONE, SCALAR, Term, add, minus, mul, over, power


def _integrals(terms: Iterable[Term]) -> list[Term]:
    return [term for term in terms if term.op == "integral" and term.args[0].op == "interval"]


@mover("integral")
def _towards_rivals(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    integral = Integral.of(ctx, atom)
    if recognised(integral) or by_substitution(integral):
        return
    rivals = [other for other in _integrals(others) if other is not atom]
    for key, way in _ways(integral, rivals):
        value = ctx.remember((key, atom), partial(first_of, integral, [way]))
        yield (key, atom), value and value.equation
    parts_may_help = any(map(has_slopes, [atom, *rivals])) if integral.is_arbitrary else bool(rivals)
    if parts_may_help:
        powers = [power(*each) for each in integral.powers().items()]
        waves = [base for base in integral.powers() if base.op in ("sin", "cos")]
        for u in dict.fromkeys([*(powers if len(powers) > 1 else [integral.body]), *waves]):
            key = "parts", u, atom
            yield key, ctx.remember(key, partial(attempt, integrated_by_parts, integral, u))


def _ways(integral: Integral, rivals: Sequence[Term]) -> Iterator[tuple[Hashable, Way]]:
    x, (low, high) = integral.x, integral.interval.args
    guesses = [*inner_functions(integral)[:MOST_SUBSTITUTIONS], *_mirror(integral)]
    points = []
    for wider in (UNIT, HALF_LINE) if rivals else ():
        if recognised(integral.across(wider)):
            yield ("difference", wider), partial(as_difference, wider=wider)
    if integral.is_arbitrary:
        yield "symmetry", partial(by_symmetry, depth=1)
    for rival in rivals:
        ends = rival.args[0].args
        guesses += _maps_onto(x, low, high, rival.args[0])
        if ends == (high, low):
            yield "reverse", reversed_ends
        elif rival.args[1] is integral.term.args[1]:
            points += [end for end in ends if end.kind in SCALAR and end not in (low, high)]
            yield ("difference", rival.args[0]), partial(as_difference, wider=rival.args[0])
    for point in dict.fromkeys(points):
        yield ("split", point), partial(split_at, point=point)
    for u in dict.fromkeys(guesses):
        if _leads_to(integral, u, [integral.term, *rivals]):
            yield ("substitute", u), partial(substituted, u=u)


def _leads_to(integral: Integral, u: Term, rivals: Sequence[Term]) -> bool:
    """Whether substituting u brings out the integrand of a rival."""

    def integrands() -> set[Term]:
        result = Integral.of(integral.ctx, substitution(integral, u).result).normal()
        return {piece.term.args[1] for piece in result.pieces()}

    found = integral.ctx.remember(("leads to", u, integral.term), partial(attempt, integrands)) or set()
    wanted = [piece.term.args[1] for rival in rivals for piece in Integral.of(integral.ctx, rival).pieces()]
    return not found.isdisjoint(wanted)


@tactic(18)
def substitute_as_written(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Normal forms multiply out the very part, such as (x - m) / s, that the author took for the new variable."""
    written = _integrals(top_atoms(goal))
    rivals = _integrals(top_atoms(ctx.normal(goal))) if len(written) > 1 else []
    for atom in written if rivals else ():
        integral = Integral.of(ctx, atom)
        others = [rival for rival in rivals if rival not in top_atoms(ctx.normal(atom))]
        parts = [part for part in integral.body.subterms() if part.op in ("add", "mul") and not part.loose]
        for u in [part for part in parts if linear_in(tidy(part), integral.x)][:MOST_SUBSTITUTIONS] if others else ():
            if _leads_to(integral, u, others) and (value := attempt(substituted, integral, u)):
                step = replaced(ctx, goal, value.equation)
                return back(step, ctx.search(step.right, depth))
    return None


def _mirror(integral: Integral) -> list[Term]:
    """The reflection that takes the interval to itself, if there is one."""
    if integral.shape == "finite":
        return [minus(add(*integral.interval.args), integral.x)]
    return [opposite(integral.x)] if integral.shape == "line" else []


def _maps_onto(x: Term, low: Term, high: Term, interval: Term) -> list[Term]:
    """Simple functions that take low..high onto the interval."""
    start, stop = interval.args
    if (low, high) == (start, stop):
        return [power(x, MINUS_ONE)] if interval is HALF_LINE else []
    if all(end.kind in SCALAR for end in (low, high, start, stop)):
        stretch = over(minus(stop, start), minus(high, low))
        return [add(start, mul(stretch, minus(x, low))), minus(stop, mul(stretch, minus(x, low)))]
    if high is stop and low.kind in SCALAR and start.kind in SCALAR:
        return [add(start, minus(x, low))]
    return [opposite(x), power(x, MINUS_ONE)]
