"""Moves that bring two sums, products or integrals over the same range: shifting, reversing, splitting, swapping."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from stepcheck.kernel import Theorem, domain_congruence, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import factors, linear_in, negated, tidy
from stepcheck.search.registry import Move, attempt, mover, needed
from stepcheck.search.rewriting import in_argument
from stepcheck.search.theories.building import other_factors
from stepcheck.search.theories.linear import Linear, inner_sum, outside_of, taken_inside
from stepcheck.search.theories.sums import body_function, same_set
from stepcheck.search.theories.telescoping import adjusted, restricted
from stepcheck.terms import (
    FUNCTIONS,
    MINUS_ONE,
    ONE,
    SCALAR,
    WHOLE,
    ZERO,
    Term,
    add,
    function,
    instance,
    minus,
    node,
    over,
    substitute,
)

_INDEXED = frozenset({"apply", "item", "entry", "pow", "binom", *FUNCTIONS})
MOST_REINDEXINGS = 4


@mover("sum", "prod")
def _align(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    if atom.kind not in SCALAR:
        return
    domain = atom.args[0]
    partners = [other for other in others if other.op == atom.op and other is not atom]
    for other in dict.fromkeys(partner.args[0] for partner in partners):
        if other is not domain:
            yield ("fit", other), attempt(fitted_to, ctx, atom, other)
    if domain.op != "range":
        return
    for partner in partners:
        if partner.args[0].op == "range" and partner.args[1] is not atom.args[1]:
            for name, offset in reindexings(ctx, atom, partner):
                yield (name, offset, domain), attempt(_reindexed, ctx, atom, name, offset, partner.args[0])


def reindexings(ctx: Context, atom: Term, partner: Term) -> list[tuple[str, Term]]:
    """Shifts i -> i + c and reversals i -> c - i that make the ends meet, or the arguments of like atoms."""
    mine, theirs = atom.args[0].args, partner.args[0].args
    _, index, body = ctx.enter(atom)
    guesses: list[tuple[str, Term]] = []
    for places in _like_places(body, instance(partner, index), index):
        a, b = (linear_in(place, index) for place in places)
        if a and b and a[0] in (b[0], negated(b[0])) and a[0].op == "number":
            offset = tidy(over(minus(b[1], a[1]), a[0]))
            guesses += [("shift" if a[0] is b[0] else "reverse", offset)] if offset.kind in WHOLE else []
    guesses += [("shift", minus(*ends)) for ends in zip(mine, theirs, strict=True)]
    if len(mine) == 2 and tidy(minus(minus(*mine), minus(*theirs))) is ZERO:
        guesses.append(("reverse", add(mine[0], theirs[1])))
    tidied = dict.fromkeys((name, tidy(offset)) for name, offset in guesses)
    return [(name, offset) for name, offset in tidied if (name, offset) != ("shift", ZERO)][:MOST_REINDEXINGS]


def _like_places(first: Term, second: Term, index: Term) -> Iterator[tuple[Term, Term]]:
    """The parts that stand in the same place in two bodies, or in two of their atoms of one kind."""

    def kind(term: Term) -> tuple[str, Term | None]:
        return term.op, term.args[0] if term.op in ("apply", "item") else None

    mine, theirs = (
        [part for part in body.subterms() if index in part.free and not part.loose] for body in (first, second)
    )
    yield first, second
    for a, b in product(mine, theirs):
        if kind(a) == kind(b) and a.op in _INDEXED:
            yield from zip(a.args, b.args, strict=True)


def _reindexed(ctx: Context, atom: Term, name: str, offset: Term, target: Term) -> Theorem:
    start, end = atom.args[0].args
    law = ctx.law(f"{atom.op}_{name}", f=body_function(ctx, atom), a=start, b=end, j=offset)
    law = transitivity(law, domain_congruence(law.right, ctx.simplify(law.right.args[0])))
    fitted = attempt(fitted_to, ctx, law.right, target)
    return transitivity(law, fitted) if fitted else law


def fitted_to(ctx: Context, atom: Term, target: Term) -> Theorem | None:
    """⊢ atom = the same over the part of its domain that lies in `target`, combined with the rest."""
    domain, body = atom.args[0], body_function(ctx, atom)
    if domain is target:
        return None
    if equal_sets := attempt(same_set, ctx, domain, target):
        return domain_congruence(atom, equal_sets)
    if domain.op == target.op == "range":
        return _trimmed(ctx, atom, *target.args)
    if target.op == "filter" and atom.op == "prod":
        _, bound, condition = ctx.enter(target)
        return ctx.law("prod_split", D=domain, p=function(bound, condition), f=body)
    return None


def _trimmed(ctx: Context, atom: Term, low: Term, high: Term) -> Theorem | None:
    """⊢ atom = the same over low..high, with the parts before and after; at whichever ends it can be cut."""

    def cut_after(term: Term, middle: Term) -> Theorem | None:
        start, end = term.args[0].args
        if tidy(minus(middle, end)) is ZERO or tidy(minus(middle, start)) is MINUS_ONE:
            return None
        return attempt(ctx.law, f"{term.op}_split_range", f=body_function(ctx, term), a=start, j=middle, b=end)

    upper = cut_after(atom, high)
    lower = cut_after(upper.right.args[0] if upper else atom, tidy(add(low, MINUS_ONE)))
    return transitivity(upper, in_argument(upper.right, 0, lower)) if upper and lower else upper or lower


@mover("sum", "prod")
def _peel(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """Take out an end term, where there is no other sum or product to align with."""
    domain = atom.args[0]
    is_alone = all(other.op != atom.op or other is atom for other in others)
    if domain.op == "range" and atom.kind in SCALAR and is_alone:
        start, end = domain.args
        yield "first", _trimmed(ctx, atom, add(start, ONE), end)
        yield "last", _trimmed(ctx, atom, start, add(end, MINUS_ONE))


@mover("sum")
def _swap(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """Exchange two sums. An inner range that depends on the outer index is first widened to a fixed one."""
    if atom.kind not in SCALAR:
        return
    linear, body = Linear.of(ctx, atom)
    if inside := attempt(inner_sum, linear, body):
        yield ("swap", atom), attempt(outside_of, linear, inside)
        return
    row = needed(varying_row(linear, body))
    for wide in hulls(linear, row.right.args[0], others):
        if widened := attempt(widen, linear.inner, row.right, wide):
            yield ("swap", atom), attempt(outside_of, linear, transitivity(row, widened))
            return


def varying_row(linear: Linear, body: Term) -> Theorem | None:
    """⊢ body = a sum whose set depends on the outer index, where one is among its factors."""
    total = next((each for each in factors(body) if each.op == "sum" and linear.varies(each.args[0])), None)
    return taken_inside(linear.inner, body, other_factors(body, total), total) if total else None


def hulls(linear: Linear, domain: Term, others: Sequence[Term]) -> Iterator[Term]:
    """Fixed sets that may hold `domain` whatever the outer index is."""
    outer = needed(linear.domain)
    if domain.op == outer.op == "range" and linear.bound:
        for low, high in (outer.args, outer.args[::-1]):
            ends = (substitute(end, {linear.bound: at}) for end, at in zip(domain.args, (low, high), strict=True))
            yield node("range", *map(tidy, ends))
    yield from (other.args[0] for other in others if other.op == "sum" and not linear.varies(other.args[0]))


def widen(ctx: Context, total: Term, wide: Term) -> Theorem:
    """⊢ a sum = the sum over a wider set, with an indicator of the narrower."""
    return ctx.law("sum_subset", S=total.args[0], D=wide, f=body_function(ctx, total))


@mover("sum", "series")
def _extend(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """A part of a sum that a hypothesis speaks of is that sum less the other parts."""
    stated = [
        each for fact in ctx.facts if fact.statement.op == "eq" for each in fact.statement.args if each.op == atom.op
    ]
    for whole in dict.fromkeys(map(ctx.normal, stated)) if atom.args[0].op in ("range", "ray") else ():
        is_wider = whole.op == atom.op and whole.args[0].op == atom.args[0].op and whole is not atom
        if is_wider and whole.args[1] is atom.args[1] and (parts := attempt(restricted, ctx, whole, atom.args[0])):
            yield ("extend", whole), adjusted(ctx, atom, [(MINUS_ONE, parts)])
