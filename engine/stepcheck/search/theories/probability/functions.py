"""Seeing a term as a function of some random values. These are guesses, which normal forms then check."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stepcheck.search.context import Context
from stepcheck.search.matching import matches
from stepcheck.search.polynomials import factors
from stepcheck.search.registry import Stuck, attempt, needed
from stepcheck.search.theories.probability.means import indicator, random_terms
from stepcheck.terms import (
    BINDERS,
    FALSE,
    ONE,
    OVER_OUTCOMES,
    SCALAR,
    TRUE,
    ZERO,
    Kind,
    Term,
    bind,
    disjunction,
    element_sort,
    equal,
    function,
    instance,
    minus,
    mul,
    node,
    number,
    opened,
    over,
    substitute,
    variable,
)

LONGEST_LIST = 12
_FIRST_SERIAL = 3 * 10**9  # of the variables that stand for values and places here


@dataclass(frozen=True)
class _Part:
    """A random monomial, and how to read it off a value, for all `places` in the families that the value holds."""

    monomial: Term
    reading: Term
    places: frozenset[Term]


def argument(place: int) -> Term:
    """The variable that stands for the value at that place among a function's arguments."""
    return variable("", Kind.REAL, _FIRST_SERIAL + place)


def members(value: Term) -> list[Term]:
    """The entries of a short list; any other value on its own."""
    length = _length(value)
    return [_entry(value, k) for k in range(1, length + 1)] if length else [value]


def listed(values: Sequence[Term]) -> Term:
    """The tuple of the values."""
    place, body = argument(0), values[-1]
    for position in range(len(values) - 1, 0, -1):
        body = node("if", equal(place, number(position)), values[position - 1], body)
    return bind("tuple", node("range", ONE, number(len(values))), place, body) if len(values) > 1 else body


def _length(value: Term) -> int:
    ends = value.args[0].args if value.op == "tuple" and value.args[0].op == "range" else (ZERO, ZERO)
    return int(ends[1].data) if ends[0] is ONE and ends[1].op == "number" and 0 < ends[1].data <= LONGEST_LIST else 0


def _entry(value: Term, position: int) -> Term:
    entry = instance(value, number(position))
    while entry.op == "if" and entry.args[0].op == "eq" and all(each.op == "number" for each in entry.args[0].args):
        entry = entry.args[1 if entry.args[0].args[0] is entry.args[0].args[1] else 2]
    return entry


def _parts(ctx: Context, value: Term, reading: Term, places: frozenset[Term] = frozenset()) -> Iterator[_Part]:
    if _length(value):
        for position, entry in enumerate(members(value), 1):
            yield from _parts(ctx, entry, node("item", reading, number(position)), places)
    elif value.op == "tuple":
        place = variable("", element_sort(value), _FIRST_SERIAL + 100 + len(places))
        yield from _parts(ctx, instance(value, place), node("item", reading, place), places | {place})
    elif value.kind in SCALAR:
        pieces, shift = random_terms(ctx.normal(value))
        for scale, monomial in pieces if len(pieces) == 1 else ():
            shifted = minus(reading, shift)
            yield _Part(monomial, shifted if scale is ONE else over(shifted, scale), places)


def in_terms_of(ctx: Context, term: Term, *values: Term) -> Term | None:
    """The normal term with `argument(k)` for the k-th value, if nothing random is then left in it."""
    known = ctx.remember(
        ("parts", values),
        lambda: [part for k, value in enumerate(values) for part in _parts(ctx, value, argument(k))],
        [],
    )

    def read(part: Term) -> Term | None:
        for each in known:
            if not each.places and each.monomial is part:
                return each.reading
            if each.places and each.monomial.op == part.op:
                for found in matches(each.monomial, part, each.places):
                    if len(found) == len(each.places):
                        return substitute(each.reading, found)
        return None

    def visit(part: Term, depth: int) -> Term:
        if not part.random:
            return part
        if part in values:
            return argument(values.index(part))
        if part.op == "mul":
            whole = next((each for each in known if each.monomial.op == "mul" and _divides(each.monomial, part)), None)
            if whole:
                return mul(whole.reading, *[visit(f, depth) for f in factors(part) if f not in whole.monomial.args])
        elif found := read(part):
            return found
        if part.kind is Kind.BOOL and (found := read(indicator(part))):
            return equal(found, ONE)
        if part.op in BINDERS:
            bound = variable("", element_sort(part), _FIRST_SERIAL + 200 + depth)
            return bind(part.op, visit(part.args[0], depth), bound, visit(instance(part, bound), depth + 1))
        if part.op in OVER_OUTCOMES or not part.args:
            raise Stuck
        return part.with_args(tuple([visit(arg, depth) for arg in part.args]))

    return attempt(visit, term, 0)


def _divides(monomial: Term, multiple: Term) -> bool:
    return set(factors(monomial)) <= set(factors(multiple))


def as_function(ctx: Context, term: Term, *values: Term) -> Term:
    """The function that takes the values to the term."""
    body = needed(in_terms_of(ctx, term if term in values else ctx.normal(term), *values))
    for place in reversed(range(len(values))):
        body = function(argument(place), body)
    return body


def places_read(body: Term, index: Term) -> Term:
    """The condition on `index` under which a function of a tuple looks at that entry."""
    if argument(0) not in body.free:
        return FALSE
    if body.op == "item" and body.args[0] is argument(0):
        return equal(index, body.args[1])
    if body.op in BINDERS:
        bound, inside = opened(body, index)
        read = places_read(inside, index)
        return (
            node("member", index, body.args[0])
            if read is equal(index, bound)
            else bind("any", body.args[0], bound, read)
        )
    return disjunction(*[places_read(arg, index) for arg in body.args]) if body.args else TRUE
