"""Double sums over a triangle: each folds onto the part above the diagonal, which is a square less its mirror."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from stepcheck.kernel import Theorem, domain_congruence, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import tidy, top_atoms
from stepcheck.search.registry import Move, attempt, mover, needed
from stepcheck.search.rewriting import as_zero, by_algebra, in_argument, isolate
from stepcheck.search.theories.linear import Linear, taken_inside
from stepcheck.search.theories.ranges import hulls, varying_row, widen
from stepcheck.search.theories.sums import body_function
from stepcheck.terms import ONE, SCALAR, Term, function, minus, node


@mover("sum")
def _triangle(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    if atom.kind not in SCALAR or atom.args[0].op != "range":
        return
    linear, body = Linear.of(ctx, atom)
    row = needed(varying_row(linear, body))
    (start, end), columns = atom.args[0].args, row.right.args[0]
    nested = linear.over(row)
    if columns.op != "range":
        return
    if columns.args[1] is end and tidy(minus(columns.args[0], needed(linear.bound))) is ONE:
        mirrored = as_zero(ctx, transitivity(nested, _law(ctx, "sum_mirror", nested.right)))
        value = isolate(ctx, mirrored, atom)
        is_simpler = all((each.size, each) < (atom.size, atom) for each in top_atoms(value.right) if _is_double(each))
        yield ("mirror", is_simpler), value
        return
    low, high = next(hulls(linear, columns, ())).args
    for ends in dict.fromkeys(product((start, low), (end, high))):
        if squared := attempt(_over_square, ctx, linear, row, node("range", *ends)):
            yield "fold", transitivity(squared, _law(ctx, "sum_fold", squared.right))
            return


def _is_double(term: Term) -> bool:
    return term.op == "sum" and any(each.op == "sum" and each.args[0].loose for each in term.args[1].subterms())


def _law(ctx: Context, name: str, double: Term) -> Theorem:
    """The law at the range and the summand of a double sum."""
    linear, row = Linear.of(ctx, double)
    summand = function(needed(linear.bound), body_function(linear.inner, row))
    law = ctx.law(name, w=summand, a=double.args[0].args[0], b=double.args[0].args[1])
    columns = by_algebra(linear.inner, row.args[0].args[0], Linear.of(ctx, law.left)[1].args[0].args[0])
    return transitivity(linear.over(domain_congruence(row, in_argument(row.args[0], 0, columns))), law)


def _over_square(ctx: Context, linear: Linear, row: Theorem, side: Term) -> Theorem:
    """⊢ the double sum = one with indicators, in which both indices run over `side`."""
    wide = linear.over(transitivity(row, widen(linear.inner, row.right, side)))
    wide = transitivity(wide, widen(ctx, wide.right, side))
    square, body = Linear.of(ctx, wide.right)
    return transitivity(wide, square.over(taken_inside(square.inner, body, *body.args)))
