"""What the notation of probability means, in terms of the mean and of independence between two values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations

from stepcheck.terms import (
    MINUS_ONE,
    ONE,
    TRUE,
    Kind,
    Term,
    bind,
    conjunction,
    disjunction,
    equal,
    implication,
    minus,
    mul,
    negation,
    node,
    number,
    opened,
    over,
    power,
    variable,
)

OPERATORS = frozenset(
    {"P", "E", "Var", "Cov", "given", "moments", "independent", "iid", "identical", "partition", "disjoint"}
)


def lowered(op: str, args: tuple[Term, ...]) -> Term:
    """The core term for one of OPERATORS, whose arguments are core terms but for `each`."""
    match op:
        case "P" | "E":
            return _mean(_value(args[0]), args[1])
        case "Var" | "Cov":
            return _covariance(args[0], args[-2], args[-1])
        case "given":
            return node("given", _joint(args))
        case "moments":
            return node("has_mean", _moment(*args))
        case "independent":
            return _independent(args[0], args[1:])
        case "identical":
            return node("identical", *map(_value, args))
        case "iid":
            alike = _between_members(args, lambda a, b: node("identical", _value(a), _value(b)))
            return conjunction(_independent(TRUE, args), alike)
    disjoint = _between_members(args, lambda a, b: negation(node("and", a, b)))
    covering = disjunction(*map(_some_member, args)) if op == "partition" else TRUE
    return node("always", conjunction(disjoint, covering))


def _mean(value: Term, given: Term) -> Term:
    if given is TRUE:
        return node("mean", value)
    if given.op == "given":
        return node("E", value, given)
    weight = _value(given)
    if value.kind is Kind.MATRIX:
        return node("scale", power(node("mean", weight), MINUS_ONE), node("mean", node("scale", weight, value)))
    return over(node("mean", mul(value, weight)), node("mean", weight))


def _covariance(first: Term, second: Term, given: Term) -> Term:
    if first.kind is not Kind.MATRIX:
        a, b = (minus(value, _mean(value, given)) for value in (first, second))
        return _mean(power(a, number(2)) if a is b else mul(a, b), given)
    a, b = (node("matadd", value, node("scale", MINUS_ONE, _mean(value, given))) for value in (first, second))
    return _mean(node("matmul", a, node("transpose", b)), given)


def _moment(value: Term, order: Term) -> Term:
    if order is ONE:
        return value
    if value.kind is Kind.MATRIX:
        square = node("trace", node("matmul", node("transpose", value), value))
        return square if order is number(2) else power(square, over(order, number(2)))
    return power(value if order.op == "number" and order.kind is Kind.NAT else node("abs", value), order)


def _value(item: Term) -> Term:
    """One number that determines the item: an event's indicator, a family's tuple, or the code of a matrix."""
    if item.op == "each":
        bound, body = opened(item)
        return bind("tuple", item.args[0], bound, _coded(body))
    return node("indicator", item) if item.kind is Kind.BOOL else item


def _coded(item: Term) -> Term:
    value = _value(item)
    return node("code", value) if value.kind is Kind.MATRIX else value


def _joint(items: Sequence[Term]) -> Term:
    if len(items) == 1:
        return _coded(items[0])
    place = variable("", Kind.INTEGER, -1)
    body = _coded(items[-1])
    for position in range(len(items) - 1, 0, -1):
        body = node("if", equal(place, number(position)), _coded(items[position - 1]), body)
    return bind("tuple", node("range", ONE, number(len(items))), place, body)


def _independent(given: Term, items: Sequence[Term]) -> Term:
    """Each item is independent of the later ones together, and a family's members of each other."""
    statements = [node("independent", given, _coded(items[k]), _joint(items[k + 1 :])) for k in range(len(items) - 1)]
    for item in items:
        if item.op == "each":
            bound, body = opened(item, given)
            statements.append(bind("mutual", item.args[0], bound, node("conditioned", _coded(body), given)))
            if body.op == "each":
                statements.append(bind("all", item.args[0], bound, _independent(given, [body])))
    return conjunction(*statements)


def _between_members(items: Sequence[Term], relation: Callable[[Term, Term], Term]) -> Term:
    """That `relation` holds between any two members of the items that stand at different places."""

    def across(first: Term, second: Term) -> Term:
        if "each" not in (first.op, second.op):
            return relation(first, second)
        family, other = (first, second) if first.op == "each" else (second, first)
        bound, body = opened(family, other)
        return bind("all", family.args[0], bound, across(body, other))

    def inside(family: Term) -> Term:
        domain = family.args[0]
        i, at_i = opened(family)
        j, at_j = opened(family, i)
        apart = bind("all", domain, j, implication(negation(equal(i, j)), across(at_i, at_j)))
        return bind("all", domain, i, conjunction(apart, _between_members([at_i], relation)))

    families = [inside(item) for item in items if item.op == "each"]
    return conjunction(*families, *[across(a, b) for a, b in combinations(items, 2)])


def _some_member(item: Term) -> Term:
    if item.op != "each":
        return item
    bound, body = opened(item)
    return bind("any", item.args[0], bound, _some_member(body))
