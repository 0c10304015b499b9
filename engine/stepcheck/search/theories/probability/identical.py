"""Values with the same distribution stand in for each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, assume, convert, discharge, symmetry
from stepcheck.search.context import Context
from stepcheck.search.decide import by_laws
from stepcheck.search.registry import Move, attempt, mover, prover
from stepcheck.search.rewriting import bridge, in_argument
from stepcheck.search.theories.probability.events import put_in
from stepcheck.search.theories.probability.factorising import coincidences
from stepcheck.search.theories.probability.functions import as_function
from stepcheck.search.theories.probability.means import first_indices, indicator, random_atoms
from stepcheck.search.theories.using import said_of, stated, through
from stepcheck.terms import Kind, Term, equal, negation, node


def _twins(ctx: Context, body: Term, others: Sequence[Term]) -> Iterator[Theorem]:
    """⊢ identical(X, Y), where the body is a function of X, and Y is among the others or first in its family."""
    values = random_atoms(body)
    if len(values) != 1 or not any(stated(ctx, "identical")):
        return
    own = values[0]
    candidates = random_atoms(*others)
    for law in stated(ctx, "identical"):
        candidates += [
            own.with_args((own.args[0], first)) for first in first_indices(law).values() if len(own.args) == 2
        ]
        candidates += [each for each in random_atoms(law.conclusion) if each.free.isdisjoint(law.free)]
    for other in dict.fromkeys(candidates):
        if other is not own and other.kind is own.kind and (twin := same_law(ctx, *map(_as_value, (own, other)))):
            yield twin


def _as_value(term: Term) -> Term:
    return indicator(term) if term.kind is Kind.BOOL else term


def same_law(ctx: Context, first: Term, second: Term) -> Theorem | None:
    """Members of a family at indices that may coincide have the same distribution either way."""
    goal = node("identical", first, second)
    if proof := by_laws(ctx, goal, 0):
        return proof
    if proof := by_laws(ctx, node("identical", second, first), 0):
        return ctx.law("identical_symmetric", proof, X=second, Y=first)
    same = equal(first, second)
    for a, b in coincidences(goal):
        if apart := by_laws(ctx.assuming(negation(equal(a, b))), goal, 0):
            moved = put_in(ctx, first, assume(equal(a, b)))
            if moved.statement is same:
                itself = convert(
                    in_argument(node("identical", second, second), 0, symmetry(moved)),
                    ctx.law("identical_itself", X=second),
                )
                return ctx.obvious(goal, discharge(equal(a, b), itself), discharge(negation(equal(a, b)), apart))
    return None


def _transferred(ctx: Context, name: str, body: Term, twin: Theorem) -> Theorem:
    return ctx.law(name, twin, X=twin.left, Y=twin.right, f=as_function(ctx, body, twin.left))


@mover("mean")
def _same_mean(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    ctx = ctx.fixed
    for twin in _twins(ctx, atom.args[0], others):
        if law := attempt(_transferred, ctx, "identical_mean", atom.args[0], twin):
            yield ("identical", twin.right), through(ctx, atom, law, bridge)


@prover("has_mean")
def _same_existence(ctx: Context, goal: Term) -> Theorem | None:
    ctx, body = ctx.fixed, goal.args[0]
    if not any(stated(ctx, "identical")):
        return None
    laws = [*stated(ctx, "has_mean"), *stated(ctx, "distributed")]
    known = random_atoms(*[law.conclusion for law in laws if not law.unknowns])
    for twin in _twins(ctx, body, known) if known else ():
        is_known = twin.right in map(_as_value, known)
        if is_known and (law := attempt(_transferred, ctx, "identical_mean exists", body, twin)):
            return said_of(ctx, law, body, bridge)
    return None
