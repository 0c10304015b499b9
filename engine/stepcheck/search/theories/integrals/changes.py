"""Changes of an integral's interval and variable: reversing, splitting and substitution."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.search.polynomials import collected, is_arithmetic, product_of, split
from stepcheck.search.registry import Stuck, attempt, gather, needed
from stepcheck.search.theories.integrals.families import HALF_LINE, UNIT, by_family
from stepcheck.search.theories.integrals.integral import Ends, Integral, Value, shape_of
from stepcheck.search.theories.limits.forms import sign_of
from stepcheck.search.theories.limits.near import MINUS_INFINITY, opposite, roots_in, swapped
from stepcheck.search.theories.limits.questions import find
from stepcheck.terms import (
    EULER,
    INFINITY,
    MINUS_ONE,
    ONE,
    SCALAR,
    ZERO,
    Kind,
    Term,
    add,
    at_most,
    bind,
    equal,
    less,
    minus,
    mul,
    node,
    nonzero,
    number,
    over,
    power,
    substitute,
    variable,
)

_BREAKS = ("abs", "sign", "min", "max", "lt", "le")


def reversed_ends(integral: Integral) -> Value:
    shape = shape_of(node("interval", *integral.interval.args[::-1]))
    return integral.by_law(f"integral_reverse_{shape}", f=integral.body)


def turned_forwards(integral: Integral) -> Value | None:
    """An empty interval gives 0, and one that runs backwards is reversed."""
    low, high = integral.interval.args
    if integral.shape != "finite":
        return reversed_ends(integral) if low is not high and (low is INFINITY or high is MINUS_INFINITY) else None
    if integral.ctx.prove(less(low, high)) or not integral.ctx.prove(at_most(high, low)):
        return None
    if integral.ctx.prove(at_most(low, high)):
        return integral.by_law("integral_empty", f=integral.body)
    return reversed_ends(integral)


def split_at(integral: Integral, point: Term) -> Value:
    return integral.by_law(f"integral_split_{integral.shape}", f=integral.body, c=point)


def less_the_tail(integral: Integral) -> Value | None:
    """An integral from 0, as one of a family over the half line less what lies beyond."""
    low, high = integral.interval.args
    if low is not ZERO or high.kind not in SCALAR:
        return None
    whole = Integral.of(integral.ctx, bind("integral", HALF_LINE, integral.x, integral.body))
    by_family(whole)
    exists, equation = needed(integral.ctx.prove(integral.linear.exists(integral.body))), split_at(whole, high).equation
    return Value(
        exists, integral.ctx.obvious(equal(integral.term, minus(whole.term, equation.right.args[1])), equation)
    )


def breaks(integral: Integral) -> list[Term]:
    """The points at which the integrand changes from one formula to another."""
    found = [part for part in integral.body.subterms() if part.op in _BREAKS and not part.loose]
    return list(dict.fromkeys(root for part in found for root in roots_in(part, integral.x)))


def split_at_a_break(integral: Integral) -> Value | None:
    point = next(filter(integral.contains, breaks(integral)), None)
    return point and split_at(integral, point)


def substituted(integral: Integral, u: Term) -> Value:
    """As an integral over u, a monotone function of x."""
    ctx, x = integral.ctx, integral.x
    slope = integral.slope(u)
    if integral.shape == "finite" and not integral.varies(slope):
        shift = ctx.normal(substitute(u, {x: ZERO}))
        needed(ctx.prove(nonzero(slope)))
        body = over(substitute(integral.body, {x: over(minus(x, shift), slope)}), slope)
        return integral.by_law("integral_affine", f=body, c=slope, d=shift)
    sign = needed(sign_of(integral.inner, slope))
    start, stop, facts = Ends.of(ctx, integral.interval)
    image = node("interval", *[needed(find(near, substitute(u, {x: near.x}))).value for near in (start, stop)][::sign])
    there = Ends.of(ctx, image)
    approaches = {"L": start, "M": stop, "L2": there.start, "M2": there.stop}
    values = {name: near.approach for name, near in approaches.items()}
    body = _in_terms_of(integral, u, over(integral.body, mul(number(sign), slope)))
    return integral.by_law(
        "integral_substitution", *facts, *there.facts, E=image, f=slope, g=u, h=body, c=number(sign), **values
    )


def _in_terms_of(integral: Integral, u: Term, body: Term) -> Term:
    """The body as a function of u, which is then written x."""
    stand_in = variable("u", Kind.REAL, -2)
    direct = swapped(integral.inner.normal(body), u, stand_in)
    if integral.varies(direct):
        direct = substitute(body, {integral.x: _inverse(integral, u, stand_in)})
    return substitute(direct, {stand_in: integral.x})


def _inverse(integral: Integral, term: Term, value: Term) -> Term:
    """The x at which the term has the value, where it is built from x by steps that can be undone."""
    if term is integral.x:
        return value
    varying = [arg for arg in term.args if integral.varies(arg)]
    if len(varying) > 1 and term.op == "mul" and len(powers := collected(mul(*varying))) == 1:
        return _inverse(integral, mul(split(term, integral.varies)[0], product_of(powers)), value)
    if len(varying) != 1:
        raise Stuck
    rest = [arg for arg in term.args if arg is not varying[0]]
    match term.op:
        case "add":
            value = minus(value, add(*rest))
        case "mul":
            value = over(value, mul(*rest))
        case "pow" if varying[0] is term.args[0]:
            value = power(value, power(rest[0], MINUS_ONE))
        case "pow":
            value = over(node("log", value), node("log", rest[0]))
        case "log":
            value = power(EULER, value)
        case _:
            raise Stuck
    return _inverse(integral, varying[0], value)


def standardised(integral: Integral) -> Value | None:
    """Moved to 0..1 or 0..oo, where the families live; the whole line is split at the integrand's centre."""
    (low, high), x = integral.interval.args, integral.x
    if integral.interval in (UNIT, HALF_LINE):
        return None
    if integral.shape == "line":
        return split_at(integral, next(iter(gather(_centres, integral)), ZERO))
    if integral.shape == "finite":
        return substituted(integral, over(minus(x, low), minus(high, low)))
    return substituted(integral, minus(x, low) if integral.shape == "above" else minus(high, x))


def _centres(integral: Integral) -> Iterator[Term]:
    for base, exponent in integral.powers().items():
        terms = attempt(integral.by_degree, exponent if base is EULER else base) or {}
        top = next((degree for degree in terms if degree.op == "number" and degree.data == len(terms) - 1), ONE)
        if len(terms) > 1 and top is not ONE and (below := terms.get(number(top.data - 1))):
            yield integral.ctx.normal(over(opposite(below), mul(top, terms[top])))


def inner_functions(integral: Integral) -> list[Term]:
    """Parts of the integrand that might serve as a new variable, the larger first."""
    x, found = integral.x, []
    for part in integral.body.subterms():
        if integral.varies(part) and not part.loose and part.kind in SCALAR:
            if part.op in ("log", "sin", "cos") or (part.op == "pow" and integral.varies(part.args[1])):
                found.append(part)
            if not is_arithmetic(part):
                found += [arg for arg in part.args if arg.kind in SCALAR and integral.varies(arg) and not arg.loose]
            elif part.op == "pow" and part.args[1].kind is not Kind.NAT:
                found += [part.args[0], *[part] * (part.args[1].kind is Kind.REAL and part.args[1].data > 0)]
    return [each for each in dict.fromkeys(found) if each is not x]
