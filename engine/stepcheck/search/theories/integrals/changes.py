"""Changes of an integral's interval and variable: reversing, splitting and substitution."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from stepcheck.kernel import domain_congruence, transitivity
from stepcheck.search.polynomials import collected, is_arithmetic, product_of, split, tidy
from stepcheck.search.registry import Stuck, attempt, gather, needed
from stepcheck.search.rewriting import chain, in_argument
from stepcheck.search.theories.building import MINUS_INFINITY, opposite
from stepcheck.search.theories.integrals.families import HALF_LINE, UNIT
from stepcheck.search.theories.integrals.integral import Ends, Integral, Value, shape_of
from stepcheck.search.theories.limits.forms import sign_of
from stepcheck.search.theories.limits.near import roots_in, swapped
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
    if low is high:
        return integral.by_law("integral_empty", f=integral.body)
    if integral.shape != "finite":
        return reversed_ends(integral) if (low is INFINITY or high is MINUS_INFINITY) else None
    if integral.ctx.prove(less(low, high)) or not integral.ctx.prove(at_most(high, low)):
        return None
    if integral.ctx.prove(at_most(low, high)):
        return integral.by_law("integral_empty", f=integral.body)
    return reversed_ends(integral)


def split_at(integral: Integral, point: Term) -> Value:
    return integral.by_law(f"integral_split_{integral.shape}", f=integral.body, c=point)


def as_difference(integral: Integral, wider: Term) -> Value | None:
    """As the integral over an interval that shares one end, less the rest of that."""
    ends = [mine for mine, other in zip(integral.interval.args, wider.args, strict=True) if mine is not other]
    if len(ends) != 1 or ends[0].kind not in SCALAR:
        return None
    ctx, whole = integral.ctx, integral.across(wider)
    exists, equation = needed(ctx.prove(integral.linear.exists(integral.body))), split_at(whole, ends[0]).equation
    rest = next(piece for piece in equation.right.args if piece is not integral.term)
    return Value(exists, ctx.obvious(equal(integral.term, minus(whole.term, rest)), equation))


def by_symmetry(integral: Integral, depth: int = 0) -> Value | None:
    """An even or odd integrand over an interval about 0: the lower half is reflected onto the upper."""
    ctx, (low, high) = integral.ctx, integral.interval.args
    if integral.shape != "line" and (integral.shape != "finite" or tidy(add(low, high)) is not ZERO):
        return None
    change = substitution(integral.across(node("interval", low, ZERO)), opposite(integral.x))
    upper = Integral.of(ctx, change.result)
    parities = (upper.inner.search(equal(upper.body, each), depth) for each in (integral.body, opposite(integral.body)))
    parity = needed(next(filter(None, parities), None))
    exists, equation = split_at(integral, ZERO)
    reflected = change.prove().equation
    reflected = chain(
        reflected, domain_congruence(reflected.right, ctx.simplify(reflected.right.args[0])), upper.linear.over(parity)
    )
    return Value(exists, transitivity(equation, in_argument(equation.right, 0, reflected)))


def breaks(integral: Integral) -> list[Term]:
    """The points at which the integrand changes from one formula to another."""
    found = [part for part in integral.body.subterms() if part.op in _BREAKS and not part.loose]
    return list(dict.fromkeys(root for part in found for root in roots_in(part, integral.x)))


def split_at_a_break(integral: Integral) -> Value:
    return split_at(integral, needed(next(filter(integral.contains, breaks(integral)), None)))


def split_at_a_pole(integral: Integral) -> Value:
    return split_at(integral, needed(next(filter(integral.contains, roots_in(integral.body, integral.x)), None)))


class Change(NamedTuple):
    """The integral that a change leads to, which can be looked at before the change is proved."""

    result: Term
    prove: Callable[[], Value]


def substitution(integral: Integral, u: Term) -> Change:
    """To an integral over u, a monotone function of x."""
    ctx, x, slope = integral.ctx, integral.x, integral.slope(u)
    if integral.shape == "finite" and not integral.varies(slope):
        return _linear_substitution(integral, slope, ctx.normal(substitute(u, {x: ZERO})))
    sign = needed(sign_of(integral.inner, slope))
    here = Ends.of(ctx, integral.interval)
    image = node("interval", *[needed(find(near, substitute(u, {x: near.x}))).value for near in here[:2]][::sign])
    body = _in_terms_of(integral, u, over(integral.body, mul(number(sign), slope)))

    def prove() -> Value:
        there = Ends.of(ctx, image)
        approaches = {"L": here.start, "M": here.stop, "L2": there.start, "M2": there.stop}
        values = {name: near.approach for name, near in approaches.items()} | {"E": image, "c": number(sign)}
        return integral.by_law("integral_substitution", *here.facts, *there.facts, f=slope, g=u, h=body, **values)

    return Change(bind("integral", image, x, body), prove)


def _linear_substitution(integral: Integral, slope: Term, shift: Term) -> Change:
    """The interval may run either way, and keeps its direction if the sign of the slope is known."""
    ctx, x = integral.ctx, integral.x
    needed(ctx.prove(nonzero(slope)))
    sign = sign_of(ctx, slope) or 1
    body = over(substitute(integral.body, {x: over(minus(x, shift), slope)}), mul(number(sign), slope))
    image = node("interval", *[ctx.normal(add(mul(slope, end), shift)) for end in integral.interval.args][::sign])
    name = "integral_affine" if sign > 0 else "integral_reflect"
    return Change(bind("integral", image, x, body), partial(integral.by_law, name, f=body, c=slope, d=shift))


def substituted(integral: Integral, u: Term) -> Value:
    return substitution(integral, u).prove()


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


def standardisation(integral: Integral) -> Change:
    """To 0..1 or 0..oo, where the families live: 0..1 is reflected, and the line split at the integrand's centre."""
    (low, high), x = integral.interval.args, integral.x
    if integral.interval is HALF_LINE:
        raise Stuck
    if integral.interval is UNIT:
        return substitution(integral, minus(ONE, x))
    if integral.shape == "line":
        centre = next(iter(gather(_centres, integral)), ZERO)
        upper = bind("integral", HALF_LINE, x, substitute(integral.body, {x: add(x, centre)}))
        return Change(upper, partial(split_at, integral, centre))
    if integral.shape == "finite":
        return substitution(integral, over(minus(x, low), minus(high, low)))
    return substitution(integral, minus(x, low) if integral.shape == "above" else minus(high, x))


def _centres(integral: Integral) -> Iterator[Term]:
    """The shifts that clear the second-highest power of x from a polynomial in the integrand."""
    for base, exponent in integral.powers().items():
        terms = attempt(integral.by_degree, exponent if base is EULER else base) or {}
        top = next((degree for degree in terms if degree.op == "number" and degree.data == len(terms) - 1), ONE)
        if len(terms) > 1 and top is not ONE and (below := terms.get(number(top.data - 1))):
            yield integral.ctx.normal(over(opposite(below), mul(top, terms[top])))


def inner_functions(integral: Integral) -> list[Term]:
    """Parts of the integrand that might serve as a new variable, the larger first."""
    x, found = integral.x, []
    if integral.is_arbitrary:
        return [each for each in integral.arguments if each is not x]
    for part in integral.body.subterms():
        if integral.varies(part) and not part.loose and part.kind in SCALAR:
            if part.op in ("log", "sin", "cos") or (part.op == "pow" and integral.varies(part.args[1])):
                found.append(part)
            if not is_arithmetic(part):
                found += [arg for arg in part.args if arg.kind in SCALAR and integral.varies(arg) and not arg.loose]
            elif part.op == "pow" and part.args[1].kind is not Kind.NAT and part.args[0].op != "pow":
                is_root = part.args[1].kind is Kind.REAL and part.args[1].data > 0
                found += [part.args[0], part] if is_root else [part.args[0]]
    return [each for each in dict.fromkeys(found) if each is not x]
