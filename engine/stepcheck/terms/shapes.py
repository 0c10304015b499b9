"""The rows and columns of a matrix term."""

from __future__ import annotations

from stepcheck.terms.sorts import Kind
from stepcheck.terms.term import Term
from stepcheck.terms.vocabulary import BINDERS

Shape = tuple[Term, Term]


def shape(term: Term) -> Shape | None:
    """None for what is no matrix, for a bare matrix variable, and where the parts disagree."""
    if term.kind is not Kind.MATRIX:
        return None
    op, args = term.op, term.args
    if op in ("shaped", "zeros"):
        return args[-2], args[-1]
    if op in ("eye", "matpow") or (op == "inv" and len(args) == 2):
        return args[-1], args[-1]
    if op == "slopes":
        return None
    if op in ("gradient", "abbreviation"):
        return shape(args[0])
    if op in BINDERS:
        inner = shape(args[1])
        return inner if inner and not (inner[0].loose or inner[1].loose) else None
    known = [shape(arg) for arg in args if arg.kind is Kind.MATRIX]
    shapes = [each for each in known if each]
    if not shapes or len(shapes) < len(known):
        return None
    first, last = shapes[0], shapes[-1]
    if op == "transpose":
        return first[1], first[0]
    if op in ("mul", "matmul"):
        return first[0], last[1]
    if op in ("Var", "Cov"):
        return first[0], last[0]
    return first if len(set(shapes)) == 1 else None
