"""Core terms respelt as a person would write them, so that the printers need know only written terms."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from stepcheck.terms import EULER, INFINITY, ONE, TRUE, Kind, Term, make, mul, node, number, parts, power

_RENAMED = {"matadd": "add", "matmul": "mul", "scale": "mul"}
_EXISTING = {
    "summable": "series", "integrable": "integral", "converges": "limit", "differentiable": "derivative",
    "has_mean": "mean", "has_KL": "KL",
}  # fmt: skip
_SIZED = {"inv": 1, "det": 1, "invertible": 1, "posdef": 1}  # in core terms, a size follows these many arguments


@lru_cache(maxsize=1 << 12)
def as_written(term: Term) -> Term:
    """`x^-1` becomes `1 / x`, `-1 * x` becomes `-x`, and so on. What an author wrote stays, but for `not a = b`."""
    op, args = _RENAMED.get(term.op, term.op), term.args
    if op == "decimal":
        return term
    if op == "code":
        return as_written(args[0])
    if term.op == "matpow":
        return node("pow", *map(as_written, args[:2]))
    if op == "e":
        return node("exp", ONE)
    if op == "pow" and args[0] is EULER:
        return node("exp", as_written(args[1]))
    if op == "not" and args[0].op == "eq" and args[0].args[0].kind is not Kind.BOOL:
        return node("ne", *map(as_written, args[0].args))
    if op == "diverges":
        return node("eq", as_written(make("limit", args, term.data)), INFINITY)
    if op in _EXISTING:
        return node("defined", as_written(make(_EXISTING[op], args, term.data)))
    if op == "mean":
        value = as_written(args[0])
        return node("P", value.args[0], TRUE) if value.op == "indicator" else node("E", value, TRUE)
    if op in _SIZED and len(args) > _SIZED[op]:
        args = args[:-1]
    if op in ("number", "pow", "mul") and any(map(_is_core_factor, args if op == "mul" else [term])):
        return _quotient(parts(node(op, *args), "mul") if op == "mul" else [term])
    return make(op, tuple([as_written(arg) for arg in args]), term.data)


@lru_cache(maxsize=1 << 12)
def unfolded(term: Term) -> Term:
    """With each definition written out, for a reader who has not seen it."""
    return unfolded(term.args[0]) if term.op == "abbreviation" else term.with_args(tuple(map(unfolded, term.args)))


def _is_negative(term: Term) -> bool:
    return term.op == "number" and term.data < 0


def _is_reciprocal(term: Term) -> bool:
    return term.op == "pow" and _is_negative(term.args[1]) and term.args[0] is not EULER


def _is_core_factor(term: Term) -> bool:
    return _is_reciprocal(term) or (term.op == "number" and term.kind is not Kind.NAT)


def _quotient(factors: list[Term]) -> Term:
    coefficient = Fraction(1)
    top: list[Term] = []
    bottom: list[Term] = []
    for factor in factors:
        if factor.op == "number":
            coefficient *= factor.data
        elif _is_reciprocal(factor):
            bottom.append(as_written(power(factor.args[0], number(-factor.args[1].data))))
        else:
            top.append(as_written(factor))
    size = _scaled(abs(coefficient.numerator), top)
    if bottom or coefficient.denominator != 1:
        size = node("div", size, _scaled(coefficient.denominator, bottom))
    return node("neg", size) if coefficient < 0 else size


def _scaled(times: int, factors: list[Term]) -> Term:
    return mul(*factors) if times == 1 else mul(number(times), *factors)
