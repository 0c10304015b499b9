"""Bounds on a sum or product that come from its terms one by one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from stepcheck.kernel import Theorem
from stepcheck.search.matching import matches
from stepcheck.search.polynomials import as_power, atoms, factors, linear_in, tidy, top_atoms
from stepcheck.search.registry import attempt, needed
from stepcheck.search.tactics.sight import TOTALS, Sight
from stepcheck.search.theories.closed_forms import closed_form, is_hypergeometric_total
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.sums import body_function, stated_bounds
from stepcheck.search.theories.using import with_stand_ins
from stepcheck.terms import ONE, ZERO, Term, at_most, function, instance, make, mul, node, over, power


def is_nonnegative(linear: Linear, body: Term) -> bool:
    return linear.inner.prove(at_most(ZERO, body)) is not None


def single_terms(sight: Sight) -> Iterator[Theorem | None]:
    """One term against a whole sum, and one factor that makes a product 0."""
    for total in sight.totals(*TOTALS):
        linear, body = Linear.of(sight.ctx, total)
        index = needed(linear.bound)
        patterns = [
            atom for atom in atoms(body) if atom.op in ("apply", "entry", "item", "binom") and index in atom.free
        ]
        places = [
            found[index]
            for pattern, atom in product(patterns, sight.atoms)
            if pattern.op == atom.op
            for found in matches(pattern, atom, frozenset([index]))
        ]
        if places and (total.op == "prod" or is_nonnegative(linear, body)):
            for place in dict.fromkeys(places):
                yield attempt(linear.law, "zero" if total.op == "prod" else "term", f=body, j=place)


def bounded_terms(sight: Sight) -> Iterator[Theorem | None]:
    """What is known of each term, summed; with the closed form of the bound, if it has one."""
    for total in (each for each in sight.totals("sum", "series") if each in sight.wanted):
        linear, body = Linear.of(sight.ctx, total)
        for part, bound, fact in (
            *stated_bounds(linear.inner, body, needed(linear.bound)),
            *_shares(sight, linear, body),
        ):
            rival = with_stand_ins(linear.inner, body, {part: bound})
            rival = mul(tidy(over(body, part)), bound) if fact.right.op == "sum" else rival
            for low, high in permutations((body, rival)) if rival is not body and bound is not ZERO else ():
                if order := linear.inner.knowing([fact]).prove(at_most(low, high)):
                    yield attempt(linear.law, "monotone", linear.throughout(order), f=low, g=high)
                    value = closed_form(sight.ctx, linear.at(rival))
                    yield value if isinstance(value, Theorem) else None
                    break


def _shares(sight: Sight, linear: Linear, body: Term) -> Iterator[tuple[Term, Term, Theorem]]:
    """A factor that is squared is no more than its own sum, if that is in sight."""
    for base, times in map(as_power, factors(body)):
        if times.data > 1 and linear.op == "sum" and (whole := linear.at(base)) in sight.atoms:
            summand = function(needed(linear.bound), base)
            if fact := attempt(linear.inner.law, "sum_term", D=whole.args[0], f=summand, j=linear.bound):
                yield base, whole, fact


def against_stated(sight: Sight) -> Iterator[Theorem | None]:
    """A sum whose terms are multiples of those of a sum with a known value."""
    for total, known in permutations(sight.totals("sum", "series"), 2):
        if total in sight.wanted and known.args[0] is total.args[0] and sight.value(known) is not known:
            linear, body = Linear.of(sight.ctx, total)
            weight = Linear.of(sight.ctx, known)[1]
            if set(factors(weight)) < set(factors(body)):
                yield _compared(linear, body, weight)


def _compared(linear: Linear, first: Term, second: Term) -> Theorem | None:
    """The totals of two bodies in order, where a short search finds the bodies in order."""
    for low, high in permutations((first, second)):
        if linear.op == "prod" and not is_nonnegative(linear, low):
            continue
        if order := linear.outer.engine.budget.within(0.15, linear.inner.search, at_most(low, high), 1):
            return attempt(linear.law, "monotone", linear.throughout(order), f=low, g=high)
    return None


def factorwise(sight: Sight) -> Iterator[Theorem | None]:
    """Factor by factor: against another product, a power of a constant, or the exponential of a sum."""
    for total in sight.totals("prod"):
        linear, body = Linear.of(sight.ctx, total)
        index = needed(linear.bound)
        rivals = [ONE, *[instance(each, index) for each in sight.totals("prod") if each.args[0] is total.args[0]]]
        for base, exponent in (atom.args for atom in sight.wanted if atom.op == "pow"):
            sums = [each for each in top_atoms(exponent) if each.op == "sum" and each.args[0] is total.args[0]]
            line = linear_in(tidy(exponent), sums[0]) if sums else None
            rivals.append(power(base, mul(line[0], instance(sums[0], index))) if line else base)
        yield from (_compared(linear, body, rival) for rival in dict.fromkeys(rivals) if rival is not body)


def triangle_inequality(sight: Sight) -> Iterator[Theorem | None]:
    for atom in sight.wanted:
        if atom.op == "abs" and atom.args[0].op in ("sum", "series"):
            linear, body = Linear.of(sight.ctx, atom.args[0])
            yield attempt(linear.law, "triangle", f=body)


def partial_sums(sight: Sight) -> Iterator[Theorem | None]:
    """A finite sum is at most the whole series, where that has a closed form."""
    ctx = sight.ctx
    for total in sight.totals("sum"):
        if total in sight.wanted and is_hypergeometric_total(ctx, total):
            start, end = total.args[0].args
            value = closed_form(ctx, make("series", (node("ray", start), total.args[1]), total.data))
            if isinstance(value, Theorem):
                yield from (value, attempt(ctx.law, "series_partial", f=body_function(ctx, total), a=start, b=end))
