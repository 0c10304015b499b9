"""The equations that statistical notation implies without stating them."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from stepcheck.terms import ONE, TWO, Kind, Term, add, equal, node
from stepcheck.tex.idioms import INFINITE, UNIT, difference, probability
from stepcheck.tex.keys import key_of
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable

if TYPE_CHECKING:
    from stepcheck.tex.meaning import Interpreter

_EVERYWHERE = Node("interval", "", (Node("neg", "", (INFINITE,)), INFINITE))


def note_density(reader: Interpreter, phrase: Node, conditional: Term) -> None:
    """p(x | y) is p(x, y) / p(y)."""
    left, _, right = phrase.text.partition("|")
    head, *values = phrase.kids
    if not right or conditional.kind is Kind.MATRIX:
        return
    pairs = list(zip(f"{left},{right}".split(","), values, strict=True))

    def density(arguments: list[tuple[str, Node]]) -> Term:
        names, kids = zip(*sorted(arguments), strict=True)
        return reader.call(Node("call", ",".join(names) + "|", (head, *kids)))

    quotient = node("div", density(pairs), density(pairs[left.count(",") + 1 :]))
    reader.conventions[equal(conditional, quotient)] = "the definition of a conditional density"


def note_statistic(reader: Interpreter, symbol: Node) -> None:
    """A bar marks the mean of a family that is summed somewhere, and `s` its sample variance or covariance."""
    name, ranges = symbol.text, reader.glossary.ranges
    spread = re.fullmatch(r"s_(\w)(\w?)", name)
    families = [*filter(None, spread.groups())] if spread else [name.removesuffix("_bar")] * name.endswith("_bar")
    if symbol.kids or not families or families[0] not in ranges or ranges[families[0]].kids[0].text != "1":
        return
    key, index, over = key_of(symbol), Node("symbol", "i"), ranges[families[0]]
    own = reader.named(key, name, [], True, reader.setting.is_random(key, reader.glossary))
    members = [Node("symbol", each, (index,)) for each in families]
    if spread:
        gaps = [difference(each, Node("symbol", f"{each.text}_bar")) for each in members]
        members = [Node("mul", "", (gaps[0], gaps[-1]))]
    try:
        total, count = reader.value(Node("big", "sum", (index, over, members[0]))), reader.number(over.kids[1])
        own = node("pow", reader.shapes.number(own), TWO) if len(families) == 1 and spread else own
        mean = node("div", total, add(count, node("neg", ONE)) if spread else count)
        sides = reader.shapes.alike([own, mean])
    except Unreadable:
        return
    reader.conventions[equal(*sides)] = f"{name} is the sample {'(co)variance' if spread else 'mean'}"
    if spread:
        reader.guesses.add("a sample variance may be divided by n or by n - 1")


def noting_inner_products(reader: Interpreter, product: Term) -> Term:
    """x'y is the sum of x_i y_i, where the entries are summed somewhere or x has a mean."""
    for part in [part for part in (product, *product.args) if part.op == "scalar" and part.args[0].op == "mul"]:
        *_, row, column = factors = part.args[0].args
        vectors = [row.args[0], column] if row.op == "transpose" and len(factors) == 2 else []
        names = [each.args[0].data.name for each in vectors if each.op == "shaped" and each.args[0].op == "variable"]
        ranges = [reader.glossary.ranges[name] for name in names if name in reader.glossary.ranges]
        if (
            len(names) == 2
            and ranges
            and all(reader.glossary.forms.get(f"{name}[]", "number") == "number" for name in names)
        ):
            index = Node("symbol", "i")
            entries = [Node("symbol", name, (index,)) for name in names if not name.startswith("ones_")]
            total = reader.number(Node("big", "sum", (index, ranges[0], Node("mul", "", tuple(entries)))))
            reader.conventions[equal(part, total)] = "an inner product is a sum over entries"
    return product


def note_distribution_function(reader: Interpreter, phrase: Node, term: Term) -> None:
    """F_X(a) is P(X <= a)."""
    named = re.fullmatch(r"F_([A-Z])", phrase.kids[0].text)
    if named and len(phrase.kids) == 2 and reader.setting.is_random(named[1], reader.glossary) and not term.random:
        below = Node("relation", "le", (Node("symbol", named[1]), phrase.kids[1]))
        with suppress(Unreadable):
            chance = reader.term(probability([below]))
            reader.conventions[equal(term, chance)] = f"{named[0]} is a distribution function"


def note_total(reader: Interpreter, phrase: Node, total: Term) -> None:
    """Over all its values, a density weighs the other factors into a mean, and a joint one leaves its margin."""
    name, domain, body, *conditions = phrase.kids
    is_whole = (
        domain.kind == "whole"
        or domain == _EVERYWHERE
        or domain.text in (f"{name.text.upper()}_cal", name.text.title(), "R_bb")
    )
    factors = list(body.kids) if body.kind == "mul" else [body]
    densities = [(each, rest) for each in factors if (rest := _margin(each, name))]
    if conditions or not is_whole or len(densities) != 1 or total.kind is Kind.MATRIX:
        return
    ((density, margin),) = densities
    factors.remove(density)
    weighed = Node("mul", "", (margin, *factors)) if factors else margin
    if name in weighed.walk():
        value = Node("symbol", name.text.upper())
        is_plain = margin == UNIT and "|" not in density.text.rstrip("|") and len(name.text) == 1
        if not is_plain or reader.setting.drawn or not reader.setting.is_random(value.text, reader.glossary):
            return
        weighed = Node("moment", "E", (Node("tuple", "", (weighed.replaced(name, value),)), Node("tuple"), NOTHING))
    with suppress(Unreadable):
        reader.conventions[equal(total, reader.number(weighed))] = (
            f"the density of {name.text} is taken over all its values"
        )


def _margin(factor: Node, name: Node) -> Node | None:
    """What is left of a density once `name` is summed out; None if the factor is no density of it."""
    if factor.kind == "chance":
        takes_value = Node("relation", "eq", (Node("symbol", name.text.upper()), name))
        return UNIT if factor == probability([takes_value]) else None
    if factor.kind != "call" or factor.kids[1:].count(name) != 1:
        return None
    head, *values = factor.kids
    if not factor.text:
        return UNIT if values == [name] and head.text in (f"f_{name.text.upper()}", f"p_{name.text.upper()}") else None
    left, _, right = factor.text.partition("|")
    names, place = left.split(","), values.index(name)
    if place >= len(names) or head.text not in ("p", "q"):
        return None
    del names[place], values[place]
    return Node("call", f"{','.join(names)}|{right}", (head, *values)) if names else UNIT
