"""Phrases that stand for plainer ones. A paper and a script's `$...$` read them alike."""

from __future__ import annotations

from collections.abc import Iterable

from stepcheck.tex.keys import symbols
from stepcheck.tex.syntax import Node

UNIT, INFINITE = Node("number", "1"), Node("constant", "oo")
MINUS_ONE = Node("neg", "", (UNIT,))
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin"}


def difference(first: Node, second: Node) -> Node:
    return Node("add", "", (first, Node("neg", "", (second,))))


def probability(events: Iterable[Node], given: Iterable[Node] = ()) -> Node:
    return Node("chance", "", (Node("tuple", "", tuple(events)), Node("tuple", "", tuple(given))))


def spelt_out(function: Node) -> Node:
    """A function that has no operator of its own, in terms of those that have."""
    name = function.text
    if name in _RECIPROCALS:
        return Node("div", "", (UNIT, function._replace(text=_RECIPROCALS[name])))
    if name == "erfc":
        return difference(UNIT, function._replace(text="erf"))
    if name == "logit":
        return Node("function", "log", (Node("div", "", (function.kids[0], difference(UNIT, function.kids[0]))),))
    return function


def as_range(domain: Node) -> Node:
    """`{1, ..., n}` as a range. Any other domain stays as it is."""
    match domain:
        case Node("set", _, (Node("big", _, (index, run, member)),)) if member == index:
            return run
    return domain


def term_by_term(big: Node) -> Node | None:
    """A sum or product over a set of distinct numbers that is written out, such as `{0, 1}`."""
    variable, domain, body, *conditions = big.kids
    if big.text not in ("sum", "prod") or domain.kind != "set" or conditions:
        return None
    are_numbers = all(each.kind in ("number", "neg") for each in domain.kids) and not any(symbols(domain))
    if not are_numbers or len(set(domain.kids)) < len(domain.kids):
        return None
    return Node("add" if big.text == "sum" else "mul", "", tuple(body.replaced(variable, each) for each in domain.kids))


def unprimed(slope: Node) -> tuple[Node, int]:
    """`f(a)` and 2, from `f''(a)`."""
    order = 0
    while slope.kind == "slope":
        slope, order = slope.kids[0], order + 1
    return slope, order
