"""The rows and columns of a matrix term.

To the kernel a matrix is an array over the positive integers with finitely many entries other than 0, and a term
that has a shape is 0 outside it. Where the language leaves a matrix undefined, it is 0 throughout.
"""

from __future__ import annotations

from functools import lru_cache

from stepcheck.terms.build import ONE, ZERO, mul, node
from stepcheck.terms.sorts import Kind
from stepcheck.terms.term import Term
from stepcheck.terms.vocabulary import BINDERS, OVER_OUTCOMES

Shape = tuple[Term, Term]


@lru_cache(maxsize=1 << 14)
def shape(term: Term) -> Shape | None:
    """None for what is no matrix, for a bare matrix variable, and where the parts disagree."""
    if term.kind is not Kind.MATRIX:
        return None
    op, args = term.op, term.args
    if op in ("shaped", "zeros"):
        return args[-2], args[-1]
    if op in ("eye", "matpow") or (op == "inv" and len(args) == 2):
        return args[-1], args[-1]
    if op == "basis":
        return args[1], ONE
    if op in ("gradient", "abbreviation"):
        return shape(args[0])
    if op in BINDERS:
        inner = shape(args[1])
        return inner if inner and not (inner[0].loose or inner[1].loose) else None
    known = [shape(arg) for arg in args if arg.kind is Kind.MATRIX]
    shapes = [each for each in known if each]
    if not shapes or len(shapes) < len(known):
        return None
    if op in OVER_OUTCOMES and any(size.random for each in shapes for size in each):
        return None
    first, last = shapes[0], shapes[-1]
    if op == "transpose":
        return first[1], first[0]
    if op in ("mul", "matmul"):
        return first[0], last[1]
    if op in ("Var", "Cov"):
        return first[0], last[0]
    return first if len(set(shapes)) == 1 else None


def unit(model: Term, row: Term, column: Term) -> Term:
    """The written matrix, shaped like `model`, that is 1 at one place and 0 elsewhere."""
    rows, columns = shape(model) or (ZERO, ZERO)
    down = node("basis", row, rows)
    return down if column is columns is ONE else mul(down, node("transpose", node("basis", column, columns)))


def head_of(term: Term) -> Term:
    """The variable of `a`, `a[i]` or `f(x)`, whether or not it is a matrix."""
    return head_of(term.args[0]) if term.op in ("apply", "shaped") else term
