"""Integrals and derivatives in a row, where `d` is no factor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from stepcheck.tex.neutral import WHOLE, items_of, joined, mentions, scripts_of
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.usage import is_simple, stem, unwrapped

if TYPE_CHECKING:
    from stepcheck.tex.rows import Row

_D = Node("letter", "d_up")
_ORDERS = [str(order) for order in range(2, 21)]
_DIFFERENTIALS = ("d", "d_up", "partial")


def differentiates(node: Node) -> bool:
    if node.kind != "frac":
        return False
    top, bottom = map(items_of, node.kids)
    return stem(top[0]) == stem(bottom[0]) and stem(top[0]) in _DIFFERENTIALS and len(bottom) > 1


def integral(row: Row, below: Node, above: Node) -> Node:
    phrase, items = row.phraser.phrase, row.items
    place = _differential(row)
    variable, body, row.items = items[place + 1], items[:place], items[place + 2 :]
    if not stem(variable):  # d(z + m) is that expression's derivative, times dz
        inner = [
            each
            for each in variable.walk()
            if each.kind == "letter" and each.text in {name for item in body for name in item.letters()}
        ]
        bounded = {*below.letters(), *above.letters()}
        chosen = [each for each in inner if each.text not in bounded][:1] or inner[:1]
        if variable.kind != "fence" or not chosen:
            raise Unreadable("the differential of an expression")
        slope = Node("frac", "", (Node("row", "", (_D, variable)), Node("row", "", (_D, chosen[0]))))
        variable, body = chosen[0], [Node("fence", "(", (joined("row", body),)), slope]
    if body and row.ahead[:2] == ("fence", "(") and is_simple(row.ahead.kids[0]):  # dF(x) is no dF times x
        variable = Node("row", "", (variable, row.items.pop(0)))
    if not body and row.is_juxtaposed():
        end = row.end_of_product(0)
        body, row.items = row.items[:end], row.items[end:]
    while body and body[-1].kind == "times":
        body.pop()
    ends = [phrase(_limit(end)) for end in (below, above) if end is not NOTHING]
    domain = Node("interval", "", tuple(ends)) if len(ends) == 2 else ends[0] if ends else WHOLE
    with row.phraser.binding(variable):
        integrand = row.inner(body) if body else Node("number", "1")
    return Node("big", "integral", (phrase(variable), domain, integrand))


def _limit(end: Node) -> Node:
    """The `a` of `x = a`, and the `A` of `x ∈ A`."""
    return end.kids[2] if end.kind == "relation" and end.kids[1].text in ("eq", "member") else end


def _differential(row: Row) -> int:
    items, inner = row.items, 0
    for place, item in enumerate(items):
        top = items_of(item.kids[0]) if item.kind == "frac" and not differentiates(item) else ()
        if len(top) == 2 and top[0].text in _DIFFERENTIALS and not inner:
            items[place : place + 1] = [item._replace(kids=(Node("number", "1"), item.kids[1])), *top]
            return place + 1
        inner += {"integral": 1, "iint": 2}.get(unwrapped(item).text, 0)
        is_last = not any(later.text == "d_up" for later in items[place + 1 :])
        if (item.text == "d_up" or (item.text == "d" and is_last)) and place + 1 < len(items):
            if not inner and items[place + 1].kind not in ("sign", "times"):
                return place
            inner = max(inner - 1, 0)
    raise Unreadable("an integral with no differential")


def derivative(row: Row, item: Node) -> Node:
    (mark, *top), bottom = map(items_of, item.kids)
    order = scripts_of(mark)[1]
    variables = [each for each in bottom if stem(each) not in _DIFFERENTIALS]
    if order is not NOTHING and order.text != str(len(variables)):
        variables = [each for variable in variables for each in _repeated(variable)]
        if order.text != str(len(variables)):
            raise Unreadable("a derivative of this order")
    body = row.inner(top) if top else _differentiated(row, variables)
    for variable in variables:
        body = Node("derivative", "", (row.phraser.phrase(variable), body))
    return body


def _repeated(variable: Node) -> list[Node]:
    """The `x^2` under a higher derivative is `x` twice."""
    count = scripts_of(variable)[1].text
    return [variable._replace(kids=(*variable.kids[:2], NOTHING))] * int(count) if count in _ORDERS else [variable]


def _differentiated(row: Row, variables: Sequence[Node]) -> Node:
    first = row.factor()
    if row.items and row.ahead.kind != "sign" and unwrapped(row.ahead).kind != "evaluated":
        rest = row.items[: row.end_of_product(0)]
        if mentions(rest, {stem(each) for each in variables}) and row.phraser.choose("reach", first.kind != "add"):
            row.items = row.items[row.ahead.kind == "times" and row.ahead.text != "/" :]
            return Node("mul", "", (first, row.product()))
    return first


def gradient(row: Row, item: Node) -> Node:
    below, above = scripts_of(item)
    body = row.factor() if below is NOTHING else _differentiated(row, [below])
    if below is not NOTHING:
        variable = row.phraser.phrase(below)
    elif body.kind != "call":
        raise Unreadable("a gradient that does not name its variable")
    elif len(body.kids) == 2 and body.kids[1].kind == "symbol" and not body.kids[1].kids and above is NOTHING:
        variable = body.kids[1]
    elif above is NOTHING:  # at a point that is no variable, it is a function of its own
        return body._replace(kids=(body.kids[0]._replace(text=f"grad_{body.kids[0].text}_vec"), *body.kids[1:]))
    else:
        raise Unreadable("a matrix of second derivatives")
    gradient = Node("derivative", "", (variable, body))
    return gradient if above is NOTHING else Node("derivative", "", (variable, gradient))
