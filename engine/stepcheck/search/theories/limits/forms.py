"""Limits by the form of a function: the limit laws, continuity, and the arithmetic of infinite limits."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

from stepcheck.kernel import conjoin, generalize, symmetry
from stepcheck.search.context import Context
from stepcheck.search.polynomials import collected, linear_in, split
from stepcheck.search.registry import Stuck, attempt, needed
from stepcheck.search.theories.building import HALF, MINUS_INFINITY, opposite
from stepcheck.search.theories.limits.near import FAR, Limit, Near, finite, swapped
from stepcheck.terms import (
    BINDERS,
    EULER,
    INFINITY,
    MINUS_ONE,
    ONE,
    OVER_OUTCOMES,
    SCALAR,
    ZERO,
    Term,
    add,
    at_most,
    bind,
    function,
    instance,
    less,
    make,
    minus,
    mul,
    node,
    parts,
    power,
    substitute,
)

_ODD = ("atan", "erf")
Find = Callable[[Near, Term], Limit | None]


def by_form(near: Near, body: Term, find: Find) -> Limit | None:
    """The limit, from those that `find` gives for the parts."""
    if not near.varies(body):
        return near.limit("limit_constant", c=body)
    if body is near.x:
        return _of_variable(near)
    match body.op:
        case "add":
            found = _of_sum(near, body, find)
        case "mul":
            found = _of_product(near, body, find)
        case "pow":
            found = _of_power(near, body, find)
        case "sum" | "prod":
            found = _of_each(near, body, find)
        case "abs" | "asin" | "min" | "max" if len(body.args) < 3:
            inside = [finite(needed(find(near, each))) for each in body.args]
            found = near.limit(f"limit_{body.op}", *inside)
        case _:
            found = _of_function(near, body, find)
    return found and near.restated(found, body)


def _of_variable(near: Near) -> Limit:
    if near.point is MINUS_INFINITY:
        return Limit(near.x, MINUS_INFINITY, (near.law("diverges_downwards"),))
    if near.point is INFINITY:
        return near.limit("diverges_naturals" if near.is_sequence else "diverges_identity")
    return near.limit({"+": "limit_right", "-": "limit_left", "": "limit_identity"}[near.approach.data], a=near.point)


def _parts(near: Near, body: Term, find: Find) -> tuple[list[Limit], list[Term]]:
    """The limits of the operands, the constant ones taken together; and the operands that have none."""
    operands = parts(body, body.op)
    constant = [each for each in operands if not near.varies(each)]
    join = add if body.op == "add" else mul
    operands = [join(*constant), *filter(near.varies, operands)] if constant else operands
    found = [find(near, each) for each in operands]
    return list(filter(None, found)), [each for each, limit in zip(operands, found, strict=True) if limit is None]


def _of_sum(near: Near, body: Term, find: Find) -> Limit | None:
    limits, unknown = _parts(near, body, find)
    if not limits or len({limit.sign for limit in limits} - {0}) > 1:
        return None
    total = reduce(partial(plus, near), limits)
    for each in unknown if total.sign else ():
        total = _outgrowing(near, total, each, minus(opposite(_bound(near, each)), ONE))
    return total if total.sign or not unknown else None


def plus(near: Near, first: Limit, second: Limit) -> Limit:
    first, second = (second, first) if second.sign else (first, second)
    if not first.sign:
        return near.limit("limit_add", first, second)
    return _outgrowing(near, first, second.body, ZERO if second.sign else minus(first.upwards(second.value), ONE))


def _outgrowing(near: Near, infinite: Limit, other: Term, bound: Term) -> Limit:
    """The sum of an infinite limit and a term that, turned the same way, stays above the bound."""
    total = near.limit("diverges_add", infinite, g=infinite.upwards(other), c=bound)
    return total if infinite.sign > 0 else near.turned(total, add(infinite.body, other))


def _bound(near: Near, term: Term) -> Term:
    """A bound for a term that oscillates: the size of its constant factor, if the rest stays within 1."""
    constant, varying = split(term, near.varies)
    needed(near.inner.prove(at_most(node("abs", varying), ONE)))
    return node("abs", constant)


def _of_product(near: Near, body: Term, find: Find) -> Limit | None:
    limits, unknown = _parts(near, body, find)
    if not unknown:
        return attempt(reduce, partial(times, near), limits) or _geometric(near, body)
    bounds = [_bound(near, each) for each in unknown]
    rest = find(near, mul(*[limit.body for limit in limits]))
    if rest is None or rest.value is not ZERO:
        return None
    for each, bound in zip(unknown, bounds, strict=True):
        rest = near.limit("limit_bounded", rest, g=each, c=bound)
    return rest


def times(near: Near, first: Limit, second: Limit) -> Limit:
    first, second = (second, first) if second.sign else (first, second)
    if not first.sign:
        return near.limit("limit_mul", first, second)
    sign = second.sign or needed(sign_of(near.ctx, second.value))
    other, value = (second.body, second.value) if sign > 0 else (opposite(second.body), opposite(second.value))
    product = near.limit("diverges_mul", first, g=other, c=ONE if second.sign else mul(HALF, value))
    body = mul(first.body, second.body)
    return near.restated(product, body) if sign == first.sign else near.turned(product, body)


def sign_of(ctx: Context, value: Term) -> int | None:
    """1 or -1, if the value is known to be positive or negative."""
    return 1 if ctx.prove(less(ZERO, value)) else -1 if ctx.prove(less(value, ZERO)) else None


def _geometric(near: Near, body: Term) -> Limit | None:
    """A power of n times c^n, where c may be 0 or negative."""
    constant, varying = split(body, near.varies)
    powers = collected(varying)
    degree, ratio = powers.pop(near.x, ZERO), []
    for base, exponent in powers.items():
        slope, start = needed(linear_in(exponent, near.x))
        ratio.append(power(base, slope))
        constant = mul(constant, power(base, start))
    if not near.is_sequence or near.varies(mul(degree, *ratio)):
        return None
    decay = near.limit("limit_geometric", a=degree, c=mul(*ratio))
    return times(near, near.limit("limit_constant", c=constant), decay)


def _of_power(near: Near, body: Term, find: Find) -> Limit | None:
    base, exponent = body.args
    if not near.varies(exponent):
        return raised(near, needed(find(near, base)), exponent)
    top = find(near, exponent)
    if base is EULER and top and top.sign:
        return near.limit("diverges_exp", top) if top.sign > 0 else near.limit("limit_exp", top, f=exponent)
    bottom = find(near, base)
    if top and bottom and not (top.sign or bottom.sign) and (found := attempt(near.limit, "limit_pow", bottom, top)):
        return found
    if base is EULER or not near.eventually(less(ZERO, base)):
        return _geometric(near, body)
    equation = near.inner.assuming(less(ZERO, base)).law("pow_as_exp", x=base, a=exponent)
    return near.restated(needed(find(near, equation.right)), body, symmetry(equation))


def raised(near: Near, base: Limit, exponent: Term) -> Limit:
    if exponent is ONE:
        return base
    if base.sign < 0:
        raise Stuck
    first, second = ("diverges_power", "limit_reciprocal") if base.sign else ("limit_power", "diverges_pole")
    return attempt(near.limit, first, base, c=exponent) or near.limit(second, base, c=exponent)


def _of_each(near: Near, body: Term, find: Find) -> Limit | None:
    """A finite sum or product over a fixed set."""
    if near.varies(body.args[0]):
        return None
    _, index, each = near.beneath.enter(body)
    outside, fresh, _ = near.ctx.enter(bind(body.op, body.args[0], index, ZERO))
    inner = Near.along(outside, near.approach)
    each = substitute(each, {index: fresh, near.x: inner.x})
    limit = needed(find(inner, each))
    if limit.sign:
        return None
    known = generalize(fresh, body.args[0], conjoin(*limit.proofs))
    values = {"w": function(fresh, function(inner.x, each)), "v": function(fresh, limit.value)}
    return near.limit(f"limit_{body.op}", known, S=body.args[0], **values)


def _of_function(near: Near, body: Term, find: Find) -> Limit | None:
    """A function of one varying number: continuous at the limit of that, or with a known limit at infinity."""
    varying = arguments(near, body)
    if len(varying) != 1:
        return None
    argument, inside = varying[0], needed(find(near, varying[0]))
    if inside.sign < 0 and body.op in _ODD:
        return find(near, opposite(node(body.op, opposite(argument))))
    if inside.sign > 0 and body.op in ("log", *_ODD):
        return near.limit("diverges_log" if body.op == "log" else f"limit_{body.op}", inside)
    if inside.sign:
        is_composed = inside.sign > 0 and argument is not near.x and body.op == "apply"
        return _through_infinity(near, inside, function_of(near, body, argument), find) if is_composed else None
    if body.op == "log" and inside.value is ZERO:
        return near.turned(near.limit("diverges_log", raised(near, inside, MINUS_ONE)), body)
    outer = function_of(near, body, argument)
    names = ["limit_differentiable", "limit_continuous"]
    return next(filter(None, (attempt(near.limit, name, inside, g=outer) for name in names)), None)


def _through_infinity(near: Near, inside: Limit, outer: Term, find: Find) -> Limit | None:
    """By the limit that the outer function has at infinity, as a function of reals or as a sequence."""
    for name, approach in (("limit_outer", FAR), ("limit_subsequence", make("approach", (INFINITY,), "nat"))):
        far = Near.along(near.ctx, approach)
        if (known := find(far, instance(outer, far.x))) and not known.sign:
            return near.limit(name, inside, *known.proofs, g=outer, a=known.value)
    return None


def arguments(near: Near, body: Term) -> list[Term]:
    """What the body is a function of, if it is one of numbers alone."""
    varying = list(dict.fromkeys(filter(near.varies, body.args)))
    if body.op == "integral" and varying == [body.args[0]]:
        return list(filter(near.varies, body.args[0].args))
    plain = body.op not in OVER_OUTCOMES and all(each.kind in SCALAR and not each.loose for each in varying)
    return varying if plain and not (body.op in BINDERS and near.varies(body.args[1])) else []


def function_of(near: Near, body: Term, argument: Term) -> Term:
    """The function that gives the body at that argument."""
    return function(near.x, swapped(body, argument, near.x))
