"""Readings of written terms that both definedness and meaning need."""

from __future__ import annotations

from fractions import Fraction

from stepcheck.terms import (
    BINDERS,
    Kind,
    Term,
    add,
    bind,
    conjunction,
    equal,
    function,
    mul,
    node,
    opened,
    substitute,
    variable,
)
from stepcheck.terms.shapes import unit


def literal(term: Term) -> Fraction | None:
    """The value of a number as it is typed: 2, 0.5, -1/2."""
    if term.op == "number":
        value: Fraction = term.data
        return value
    if term.op not in ("decimal", "neg", "div"):
        return None
    top = literal(term.args[0])
    if top is None or term.op != "div":
        return -top if top and term.op == "neg" else top
    bottom = literal(term.args[1])
    return top / bottom if bottom else None


def unpartial(term: Term) -> Term:
    """diff(e, z[j]) as the derivative of a function of one number, which stands for z[j] while the rest is held."""
    component = term.args[0]
    whole, *position = component.args
    serial = max([0, *[free.data.serial for free in term.free]]) + 1
    moving, *indices = (variable("t", Kind.REAL, serial + place) for place in range(len(position) + 1))
    if component.op == "entry":
        varied = add(whole, mul(add(moving, node("neg", component)), unit(whole, *position)))
    else:
        varied = node("if", conjunction(*map(equal, indices, position)), moving, node("apply", whole, *indices))
        for index in reversed(indices):
            varied = function(index, varied)
    held, body = opened(term, moving, *indices)
    return bind("derivative", component, moving, substitute(_plain(body), {held: varied}), "t")


def _plain(term: Term) -> Term:
    """With every partial derivative inside it read as an ordinary one."""
    if not any(part.op == "partial" for part in term.subterms()):
        return term
    if term.op == "partial":
        return unpartial(term)
    if term.op not in BINDERS:
        return term.with_args(tuple(map(_plain, term.args)))
    bound, body = opened(term)
    return bind(term.op, _plain(term.args[0]), bound, _plain(body), term.data.name)
