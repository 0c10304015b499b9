"""The `let` lines that some terms need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from stepcheck.render.text import script_text
from stepcheck.terms import Kind, Term, head_of, shape, sort_of

_SORTS = {Kind.BOOL: "event", Kind.ELEMENT: "real"}


def declarations(terms: Sequence[Term], defined: Sequence[Term] = ()) -> Iterator[str]:
    """For each free variable that is not `defined`. Matrices come last, after their sizes."""
    shapes = {head_of(part): shape(part) for term in terms for part in term.subterms() if part.op == "shaped"}
    free = {each for term in terms for each in term.free}.difference(defined)
    rows = sorted((each in shapes, _sort(each, shapes.get(each)), _pattern(each)) for each in free)
    for (_, sort), group in groupby(rows, key=lambda row: row[:2]):
        yield f"let {', '.join(row[2] for row in group)} : {sort}"


def _pattern(symbol: Term) -> str:
    sort = sort_of(symbol)
    inside = ", ".join(f"{'i' if sort.indexed else 'x'}{place or ''}" for place in range(len(sort.parameters)))
    return str(symbol.data.name + (f"[{inside}]" if sort.indexed else f"({inside})" * bool(inside)))


def _sort(symbol: Term, sizes: tuple[Term, Term] | None) -> str:
    random = "random " * (symbol.random and symbol.kind is not Kind.BOOL)
    if sizes is None:
        return random + _SORTS.get(symbol.kind, symbol.kind)
    rows, columns = map(script_text, sizes)
    return random + (f"vector({rows})" if columns == "1" else f"matrix({rows}, {columns})")
