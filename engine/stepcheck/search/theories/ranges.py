"""Moves that bring two sums, products or integrals over the same range: shifting, reversing, splitting, swapping."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, domain_congruence, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms, factors, linear_in, tidy
from stepcheck.search.registry import Move, attempt, mover, needed
from stepcheck.search.rewriting import in_argument
from stepcheck.search.theories.linear import Linear, exchanged, inner_sum, taken_inside
from stepcheck.search.theories.sums import body_function, same_set
from stepcheck.terms import (
    MINUS_ONE,
    ONE,
    SCALAR,
    ZERO,
    Term,
    add,
    function,
    instance,
    minus,
    mul,
    node,
    substitute,
)


@mover("sum", "prod")
def _align(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    if atom.kind not in SCALAR:
        return
    domain = atom.args[0]
    partners = [other for other in others if other.op == atom.op and other is not atom]
    for other in dict.fromkeys(partner.args[0] for partner in partners):
        if other is not domain:
            yield ("fit", other), attempt(_fitted, ctx, atom, other)
    if domain.op != "range":
        return
    for partner in partners:
        if partner.args[0].op == "range" and partner.args[1] is not atom.args[1]:
            for name, offset in _reindexings(ctx, atom, partner):
                yield (name, offset, domain), attempt(_reindexed, ctx, atom, name, offset, partner.args[0])


def _reindexings(ctx: Context, atom: Term, partner: Term) -> list[tuple[str, Term]]:
    """Shifts i -> i + c and reversals i -> c - i that make the ends meet, or the arguments of like atoms."""
    (start, end), (other_start, other_end) = atom.args[0].args, partner.args[0].args
    _, index, body = ctx.enter(atom)
    guesses = [("shift", minus(start, other_start)), ("shift", minus(end, other_end))]
    for mine in atoms(body):
        for theirs in atoms(instance(partner, index)):
            if mine.op == theirs.op and mine.op in ("apply", "item") and mine.args[0] is theirs.args[0]:
                for first, second in zip(mine.args[1:], theirs.args[1:], strict=True):
                    a, b = linear_in(first, index), linear_in(second, index)
                    if a and b and a[0] in (ONE, MINUS_ONE) and b[0] in (ONE, MINUS_ONE):
                        guesses.append(("shift" if a[0] is b[0] else "reverse", mul(a[0], minus(b[1], a[1]))))
    if tidy(minus(minus(end, start), minus(other_end, other_start))) is ZERO:
        guesses.append(("reverse", add(start, other_end)))
    tidied = dict.fromkeys((name, tidy(offset)) for name, offset in guesses)
    return [(name, offset) for name, offset in tidied if (name, offset) != ("shift", ZERO)]


def _reindexed(ctx: Context, atom: Term, name: str, offset: Term, target: Term) -> Theorem:
    start, end = atom.args[0].args
    law = ctx.law(f"{atom.op}_{name}", f=body_function(ctx, atom), a=start, b=end, j=offset)
    law = transitivity(law, domain_congruence(law.right, ctx.simplify(law.right.args[0])))
    fitted = attempt(_fitted, ctx, law.right, target)
    return transitivity(law, fitted) if fitted else law


def _fitted(ctx: Context, atom: Term, target: Term) -> Theorem | None:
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
    """Take out an end term where something like it stands outside."""
    domain = atom.args[0]
    if domain.op == "range" and atom.kind in SCALAR and any(o.op == atom.op and o is not atom for o in others):
        return
    if domain.op == "range" and atom.kind in SCALAR:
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
        yield ("swap", atom), attempt(_swapped, linear, inside)
        return
    total = next((each for each in factors(body) if each.op == "sum" and linear.varies(each.args[0])), None)
    if total is None:
        return
    rest = mul(*[each for each in factors(body) if each is not total])
    for wide in _hulls(linear, total.args[0], others):
        inside = attempt(taken_inside, linear.inner, body, rest, total)
        if inside and (widened := attempt(widen, linear.inner, inside.right, wide)):
            yield ("swap", atom), attempt(_swapped, linear, transitivity(inside, widened))
            return


def _hulls(linear: Linear, domain: Term, others: Sequence[Term]) -> Iterator[Term]:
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


def _swapped(linear: Linear, inside: Theorem) -> Theorem:
    return transitivity(linear.over(inside), exchanged(linear, inside.right))
