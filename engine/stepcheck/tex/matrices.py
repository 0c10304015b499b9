"""Transposes, bars, entries, and matrices that are written out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stepcheck.terms import ONE, Kind, Term, add, mul, node, number, variable
from stepcheck.tex.keys import is_capital, symbols
from stepcheck.tex.syntax import Node
from stepcheck.tex.tokens import Unreadable

if TYPE_CHECKING:
    from stepcheck.tex.meaning import Interpreter


def term(reader: Interpreter, phrase: Node) -> Term:
    kind, kids, shapes = phrase.kind, phrase.kids, reader.shapes
    if kind == "filled":
        sizes = [*map(reader.number, kids), ONE][:2]
        if phrase.text == "1":
            reader.guesses.add("a vector of ones is not modelled")
            return node("shaped", variable("ones_" + "_".join(map(repr, sizes)), Kind.MATRIX), *sizes)
        return node("eye", sizes[0]) if phrase.text == "I" else node("zeros", *sizes)
    if kind == "table":
        return written_out([[reader.value(entry) for entry in line.kids] for line in kids])
    if kind == "abs" and (kids[0].kind == "set" or "_cal" in kids[0].text):
        return reader.opaque(phrase)
    inner = reader.value(kids[0])
    if inner.kind is not Kind.MATRIX:
        if kind == "abs" and any(is_capital(each.text) for each in symbols(kids[0])) and not inner.random:
            reader.guesses.add("the bars may be a determinant or a count")
        if kind == "entry":
            return reader.opaque(phrase)
        if kind != "abs" and not any(part.op == "scalar" for part in inner.subterms()):
            raise Unreadable(f"the {kind} of what seems to be a number")
        return inner if kind == "transpose" else node("abs", inner)
    if kind == "entry":
        indices = [*map(reader.number, kids[1:]), ONE]
        if len(indices) != (2 if shapes.of(inner)[1] is ONE else 3):
            raise Unreadable("a row or block of a matrix")
        return node("entry", inner, *indices[:2])
    if phrase.text == "spectral" and ONE not in shapes.of(inner):
        return reader.opaque(phrase)
    if kind == "transpose":
        shapes.arrays[shapes.of(inner)] = None
    if kind == "abs" and shapes.of(inner)[1] is not ONE:
        return node("det", shapes.square(inner))
    return node("transpose" if kind == "transpose" else "norm", inner)


def written_out(lines: list[list[Term]]) -> Term:
    rows, columns = number(len(lines)), number(len(lines[0]))
    if any(len(line) != len(lines[0]) or any(each.kind is Kind.MATRIX for each in line) for line in lines):
        raise Unreadable("a block matrix")

    def unit(row: int, column: int) -> list[Term]:
        down, across = node("basis", number(row), rows), node("transpose", node("basis", number(column), columns))
        return [down] if columns is ONE else [across] if rows is ONE else [down, across]

    return add(*[mul(each, *unit(i, j)) for i, line in enumerate(lines, 1) for j, each in enumerate(line, 1)])
