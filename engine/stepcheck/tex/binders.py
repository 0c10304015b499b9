"""Sums, integrals, limits and derivatives, and the sets that they range over."""

from __future__ import annotations

from typing import TYPE_CHECKING
from zlib import crc32

from stepcheck.terms import (
    INFINITY,
    INTEGERS,
    NATURALS,
    REALS,
    ZERO,
    Kind,
    Term,
    bind,
    conjunction,
    disjunction,
    equal,
    make,
    node,
    variable,
)
from stepcheck.tex import chance
from stepcheck.tex.glossary import Glossary
from stepcheck.tex.idioms import INFINITE, as_range, term_by_term, unprimed
from stepcheck.tex.keys import key_of, symbols
from stepcheck.tex.replacing import instantiated, is_square
from stepcheck.tex.syntax import Node
from stepcheck.tex.tokens import Unreadable

if TYPE_CHECKING:
    from stepcheck.tex.meaning import Interpreter

SQUARED = "_squared"  # ends the name of a bound variable that stands for a square
_FIRST_LOCAL = -10  # a serial that no declared variable has
_SORTS = {"R_bb": REALS, "Z_bb": INTEGERS, "N_bb": NATURALS, "N_bb_0": NATURALS}
_MINUS_INFINITY = node("neg", INFINITY)


def term(reader: Interpreter, phrase: Node) -> Term:
    kids = phrase.kids
    if phrase.kind == "slope":
        return _slope(reader, phrase)
    if phrase.kind == "derivative":
        return _derivative(reader, phrase)
    if phrase.kind == "at":
        value = reader.term(kids[1])
        if value.kind is Kind.INFINITE:
            return _bound(reader, "limit", make("approach", (value,), ""), kids[0], kids[2])
        if reader.value(kids[0]).op != "variable" or value.kind is Kind.MATRIX:
            return reader.value(kids[2].replaced(kids[0], kids[1])) if _is_plain(kids[2]) else reader.opaque(phrase)
        return _bound(reader, "at", reader.shapes.number(value), kids[0], kids[2])
    if phrase.text in ("sum", "prod", "all", "any", "each"):
        return _discrete(reader, phrase)
    if phrase.text == "integral":
        return chance.as_mean(reader, phrase) or _integral(reader, phrase)
    if phrase.text == "limit" and kids[1].kind == "approach":
        point = _end(reader, kids[1].kids[0])
        is_sequence = point is INFINITY and key_of(kids[0]) in reader.glossary.integers
        approach = make("approach", (point,), "nat" if is_sequence else kids[1].text)
        return _bound(reader, "limit", approach, kids[0], kids[2])
    return reader.opaque(phrase)


def _is_plain(phrase: Node) -> bool:
    return not any(each.kind in ("derivative", "big") for each in phrase.walk())


def _local(reader: Interpreter, name: Node, kind: Kind = Kind.REAL) -> Term:
    if name.kind != "symbol":
        raise Unreadable("an operator over something that is not a variable")
    return variable(name.text.rstrip("_"), kind, _FIRST_LOCAL - len(reader.bound))


def _bound(reader: Interpreter, op: str, domain: Term, name: Node, body: Node, *conditions: Node) -> Term:
    if name.kids:  # x_1 of a family, as a variable of its own
        plain = Node("symbol", f"{name.text}_{len(reader.bound) + 1}")
        name, body = plain, body.replaced(name, plain)
    local = _local(reader, name, Kind.INTEGER if domain.op in ("range", "ray") else Kind.REAL)
    with reader.binding(name.text, local):
        if conditions:
            domain = bind("filter", domain, local, conjunction(*map(reader.statement, conditions)), local.data.name)
        inside = reader.statement(body) if op in ("all", "any") else reader.value(body)
    inside = reader.shapes.number(inside) if op == "prod" else inside
    return bind(op, domain, local, inside, local.data.name)


def _end(reader: Interpreter, phrase: Node) -> Term:
    """Arithmetic with finite numbers leaves an infinite limit as it is; a scale is taken to be positive."""
    infinite = [kid for kid in phrase.kids if INFINITE in kid.walk()]
    if phrase.kind == "neg" and infinite:
        return INFINITY if _end(reader, infinite[0]) is not INFINITY else _MINUS_INFINITY
    is_scaled = phrase.kind == "mul" or (phrase.kind == "div" and infinite == [phrase.kids[0]])
    is_turned = any(kid.kind == "neg" and kid not in infinite for kid in phrase.kids)
    if len(infinite) == 1 and (phrase.kind == "add" or (is_scaled and not is_turned)):
        return _end(reader, infinite[0])
    end = reader.term(phrase)
    return end if end.kind is Kind.INFINITE else reader.shapes.number(end)


def _moves_with_a_binder(reader: Interpreter, domain: Node) -> bool:
    return any(key_of(each) in reader.bound for each in domain.walk() if each.kind == "symbol")


def _stand_in(reader: Interpreter, prefix: str, name: Node, domain: Node, kind: Kind) -> Term:
    """An arbitrary set, or an end of an arbitrary interval, for a domain that is not modelled."""
    label = prefix + _name_of_set(name, domain)
    reader.hidden[label] = {key_of(each) for each in domain.walk() if each.kind == "symbol" and each != name}
    return variable(label, kind)


def _name_of_set(name: Node, domain: Node) -> str:
    if domain.kind == "whole":
        return f"values_of_{name.text}"
    return domain.text if domain.kind == "symbol" and not domain.kids else f"set_{crc32(repr(domain).encode()):08x}"


def _discrete(reader: Interpreter, phrase: Node) -> Term:
    op, (name, domain, body, *conditions) = "all" if phrase.text == "each" else phrase.text, phrase.kids
    domain = as_range(domain)
    op = "all" if op == "prod" and key_of(body) in reader.glossary.events else op
    if op != "all" and (listed := term_by_term(phrase)):
        return reader.term(listed)
    if domain.kind == "range":
        low, high = (_end(reader, end) for end in domain.kids)
        if low.kind is Kind.INFINITE or (high.kind is Kind.INFINITE and op != "sum"):
            return reader.opaque(phrase)
        over = node("ray", low) if high is INFINITY else node("range", low, reader.shapes.number(high))
        return _bound(reader, "series" if high is INFINITY else op, over, name, body, *conditions)
    if reader.glossary.form(name) in ("column", "matrix") or domain.text in _SORTS:
        return reader.opaque(phrase)
    if _moves_with_a_binder(reader, domain):
        return reader.opaque(phrase)
    return _bound(reader, op, _stand_in(reader, "", name, domain, Kind.SET), name, body, *conditions)


def _integral(reader: Interpreter, phrase: Node) -> Term:
    name, domain, body = phrase.kids
    if name.kind != "symbol" or reader.glossary.form(name) in ("column", "matrix"):
        return reader.opaque(phrase)
    if domain.kind in ("interval", "tuple") and len(domain.kids) == 2:
        ends = [_end(reader, end) for end in domain.kids]
    elif domain == Node("symbol", "R_bb"):
        ends = [_MINUS_INFINITY, INFINITY]
    elif _moves_with_a_binder(reader, domain):
        return reader.opaque(phrase)
    else:
        if domain.kind == "whole":
            reader.guesses.add("an integral has no limits")
        ends = [_stand_in(reader, end, name, domain, Kind.REAL) for end in ("start_of_", "end_of_")]
    return _bound(reader, "integral", node("interval", *ends), name, body)


def _derivative(reader: Interpreter, phrase: Node) -> Term:
    by, body = phrase.kids
    point, inside = reader.value(by), reader.value(body)
    is_hidden = any(key_of(by) in reader.hidden.get(each.data.name, ()) for each in inside.free)
    if by.kind == "symbol" and (is_hidden or _has_other_guise(reader.glossary, by, body)):
        return reader.opaque(phrase)
    if point.op == "shaped" and point.args[0].op == "variable" and inside.kind is not Kind.MATRIX:
        return bind("gradient", point, point.args[0], inside, point.args[0].data.name)
    if point.op == "apply" and point.args[0].data.sort.indexed and not point.random:
        return bind("partial", point, point.args[0], inside, point.args[0].data.name)
    if point.random or (point.op != "variable" and not is_square(point)):
        raise Unreadable("a derivative by this kind of variable")
    name = point.args[0].data.name + SQUARED if is_square(point) else point.data.name
    local = variable(name, Kind.REAL, _FIRST_LOCAL - len(reader.bound))
    return bind("derivative", point, local, instantiated(inside, {point: local}), name)


def _has_other_guise(glossary: Glossary, by: Node, body: Node) -> bool:
    """Whether the variable stands in the body as another symbol, which would be taken for a constant.

    So `w_j` does in `L(w)` and `w'w`, a vector `w` in `w_j`, and `t` in `x_t`.
    """
    name, inside = by.text.replace("_vec", ""), set(symbols(body))
    if glossary.form(by) in ("column", "matrix") and not by.kids:
        return any(each.kids and each.text == name and glossary.form(each) in ("number", "") for each in inside)
    arguments = {kid for each in body.walk() if each.kind == "call" for kid in each.kids[1:]}
    wholes = [each for each in inside - {by} if each in arguments or glossary.form(each) in ("column", "matrix")]
    if by.kids or name[-1].isdigit():
        return any(not each.kids and each.text.replace("_vec", "") == name.rstrip("_0123456789") for each in wholes)
    return name == "t" and any(each.text.endswith("_t") for each in inside)


def _slope(reader: Interpreter, phrase: Node) -> Term:
    """`f''(a)`."""
    call, order = unprimed(phrase)
    if call.kind != "call" or len(call.kids) < 2:
        return reader.opaque(phrase)
    point, name = reader.number(call.kids[1]), Node("symbol", "t_")
    local = _local(reader, name)
    with reader.binding(name.text, local):
        inside = reader.value(call._replace(kids=(call.kids[0], name, *call.kids[2:])))
    for _ in range(order - 1):
        inside = bind("derivative", local, local, inside, "u")
    return bind("derivative", point, local, inside, "u")


def membership(reader: Interpreter, value: Term, domain: Node) -> Term:
    domain = as_range(domain)
    if domain.kind == "tuple" and len(domain.kids) == 2 and domain.text:
        low, high = (_end(reader, end) for end in domain.kids)
        bounds = [
            ("le" if domain.text[0] == "[" else "lt", low, value),
            ("le" if domain.text[-1] == "[" else "lt", value, high),
        ]
        return conjunction(*[node(*bound) for bound in bounds if Kind.INFINITE not in (bound[1].kind, bound[2].kind)])
    if domain.kind == "range":
        return node("member", value, node("range", *map(reader.number, domain.kids)))
    if domain.kind == "set" and not domain.text.strip(","):
        return disjunction(*[equal(value, reader.number(each)) for each in domain.kids])
    if domain.kind != "symbol" or domain.kids:
        raise Unreadable("membership of this kind of set")
    if domain.text == "R_bb_plus":
        return node("lt", ZERO, value)
    return node("member", value, _SORTS.get(domain.text) or variable(domain.text, Kind.SET))


def proportion(reader: Interpreter, phrase: Node, sides: list[Term]) -> Term:
    """As functions of the first argument of a density in sight, or else of the one variable that they share."""
    firsts = [each.kids[1] for each in (*reader.setting.subject.walk(), *phrase.walk()) if each.kind == "call"]
    shared = [each for each in sorted(sides[0].free & sides[1].free) if not each.data.sort.parameters]
    choices = [term for term in map(reader.value, firsts[:1]) if term.op == "variable"] or shared
    if len(choices) != 1 or choices[0].kind is not Kind.REAL:
        raise Unreadable("a proportionality whose variable is not clear")
    reader.guesses.add("the variable of the proportionality is a guess")
    return node("propto", *sides, choices[0])
