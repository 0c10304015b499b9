"""From written terms to core terms: definitions unfolded, and each notation put in terms of a few."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from stepcheck.kernel import chance
from stepcheck.kernel.definedness import definedness
from stepcheck.kernel.written import literal, unpartial
from stepcheck.terms import (
    BINDERS,
    EULER,
    FALSE,
    INFINITY,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    Kind,
    Term,
    add,
    at_most,
    bind,
    conjunction,
    equal,
    instance,
    less,
    make,
    mul,
    negation,
    node,
    number,
    opened,
    over,
    power,
    shape,
    variable,
)
from stepcheck.terms.shapes import unit

_EXISTENCE = {
    "series": "summable", "integral": "integrable", "limit": "converges", "derivative": "differentiable",
    "KL": "has_KL",
}  # fmt: skip


def assertion(statement: Term) -> Term:
    """What a hypothesis or a step says: at every outcome it is defined, and true."""
    said = conjunction(*map(meaning, definedness(statement)), meaning(statement))
    return node("always", said) if said.random else said


@lru_cache(maxsize=1 << 15)
def meaning(term: Term) -> Term:
    """The core term that has the same value wherever `term` is defined."""
    op = term.op
    if not term.args:
        return {"sure": TRUE, "empty": FALSE}.get(op, term)
    if (value := literal(term)) is not None:
        return number(value)
    match op:
        case "abbreviation":
            return meaning(term.args[0])
        case "at":
            return meaning(instance(term, term.args[0]))
        case "partial":
            return meaning(unpartial(term))
        case "defined":
            return conjunction(*map(meaning, definedness(term.args[0])))
        case "gradient" | "around":
            return meaning(_by_entries(term, op))
        case "exists" if term.args[0].op == "gradient":
            return meaning(_by_entries(term.args[0], op))
        case "pow" if term.args[0].op == "norm" and term.args[1] is number(2):
            return meaning(term.args[0]).args[0]
        case "exists":
            core = meaning(term.args[0])
            return make(_EXISTENCE[core.op], core.args, core.data)
        case "ne":
            return negation(meaning(equal(*term.args)))
        case "eq" if Kind.INFINITE in (term.args[0].kind, term.args[1].kind):
            return _infinite_limit(*sorted(map(meaning, term.args), key=lambda side: side.kind is Kind.INFINITE))
    if op in BINDERS:
        return _binder(term)
    args = tuple(map(meaning, term.args))
    if op in chance.OPERATORS:
        return chance.lowered(op, args)
    matrices = [arg for arg in term.args if arg.kind is Kind.MATRIX]
    return (_of_matrices(op, args, matrices[0]) if matrices else _of_numbers(op, args)) or term.with_args(args)


def _binder(term: Term) -> Term:
    bound, body = opened(term)
    domain, body = meaning(term.args[0]), meaning(body)
    while term.op == "series" and domain.op == "filter":
        nothing = node("zeros", ONE, ONE) if body.kind is Kind.MATRIX else ZERO
        domain, body = domain.args[0], node("if", instance(domain, bound), body, nothing)
    return bind(term.op, domain, bound, body)


def _by_entries(binder: Term, op: str) -> Term:
    """A gradient is made of partial derivatives, so it, its existence and what holds around it go entry by entry."""
    point, serial = binder.args[0], max([0, *[free.data.serial for free in binder.free]]) + 1
    rows, columns = shape(point) or (ZERO, ZERO)
    t, i, j = (variable("", kind, serial + place) for place, kind in enumerate((Kind.REAL, Kind.NAT, Kind.NAT)))
    direction = unit(point, i, ONE if columns is ONE else j)
    moved = instance(binder, add(point, mul(t, direction)))
    if op == "around":
        body = bind("eventually", make("approach", (ZERO,), ""), t, moved)
    else:
        slope = bind("derivative", ZERO, t, moved)
        body = node("exists", slope) if op == "exists" else mul(slope, direction)
    for index, size in [(i, rows)] if columns is ONE else [(j, columns), (i, rows)]:
        body = bind("sum" if op == "gradient" else "all", node("range", ONE, size), index, body)
    return body


def _infinite_limit(limit: Term, infinity: Term) -> Term:
    if limit.op != "limit":
        return FALSE
    bound, body = opened(limit)
    return bind("diverges", limit.args[0], bound, body if infinity is INFINITY else mul(MINUS_ONE, body))


def _of_numbers(op: str, args: tuple[Term, ...]) -> Term | None:
    first = args[0]
    match op:
        case "neg" if first.kind is Kind.INFINITE:
            return node("neg", first) if first is INFINITY else INFINITY
        case "neg":
            return mul(MINUS_ONE, first)
        case "div":
            return over(*args)
        case "exp":
            return power(EULER, first)
        case "ln":
            return node("log", first)
        case "sqrt":
            return power(first, number(Fraction(1, 2)))
        case "factorial":
            return node("gamma", add(first, ONE))
        case "beta":
            return over(mul(*[node("gamma", arg) for arg in args]), node("gamma", add(*args)))
    return _relation(op, args)


def _relation(op: str, args: tuple[Term, ...]) -> Term | None:
    match op:
        case "gt":
            return less(args[1], args[0])
        case "ge":
            return at_most(args[1], args[0])
        case "iff":
            return equal(*args)
    return None


def _of_matrices(op: str, args: tuple[Term, ...], written: Term) -> Term | None:
    first = args[0]
    match op:
        case "add":
            return node("matadd", *args)
        case "neg":
            return node("scale", MINUS_ONE, first)
        case "div":
            return node("scale", power(args[1], MINUS_ONE), first)
        case "mul":
            numbers = [arg for arg in args if arg.kind is not Kind.MATRIX]
            matrices = [arg for arg in args if arg.kind is Kind.MATRIX]
            product = node("matmul", *matrices) if len(matrices) > 1 else matrices[0]
            return node("scale", mul(*numbers), product) if numbers else product
        case "symmetric":
            return equal(node("transpose", first), first)
        case "norm":
            return power(node("trace", node("matmul", node("transpose", first), first)), number(Fraction(1, 2)))
        case "scalar":
            return node("trace", first)
        case "inv" | "det" | "invertible" | "posdef" | "pow":
            size = meaning((shape(written) or (ZERO,))[0])
            if op == "pow" and args[1].op == "number" and args[1].data < 0:
                args = node("inv", first, size), number(-args[1].data)
            return node("matpow" if op == "pow" else op, *args, size)
    return _relation(op, args)
