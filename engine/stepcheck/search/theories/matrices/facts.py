"""The library's laws and the known facts, at given matrices."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from stepcheck.kernel import Theorem, congruence
from stepcheck.search.context import Context
from stepcheck.search.instances import Instance
from stepcheck.search.laws import Law
from stepcheck.search.matching import matches
from stepcheck.search.registry import Stuck, attempt
from stepcheck.search.rewriting import back
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.matrices.words import letters, sized, sizes
from stepcheck.search.theories.using import Alike, stated
from stepcheck.terms import Kind, Term, function


def matrix_law(ctx: Context, name: str, *known: Theorem, **values: Term) -> Theorem:
    """`Context.law`, with the law's dimensions read from the values of its matrices."""
    for law in ctx.engine.rulebook.get(name, ())[:1]:
        for matrix, dimensions in _dimensions(law):
            value = values[matrix]
            while value.op == "lambda":
                value = value.args[1]
            if any(size.loose for size in sizes(value)):
                raise Stuck
            values |= {size.data.name: each for size, each in zip(dimensions, sizes(value), strict=True) if size.free}
    return ctx.law(name, *known, **values)


@cache
def _dimensions(law: Law) -> list[tuple[str, tuple[Term, ...]]]:
    """The name of each of the law's matrices, with its sizes."""
    shaped = [part.args for part in law.theorem.statement.subterms() if part.op == "shaped"]
    return [((head.args or (head,))[0].data.name, tuple(rest)) for head, *rest in shaped]


def linear_law(linear: Linear, name: str, *known: Theorem, **values: Term) -> Theorem:
    """The library's matrix_OPERATOR_name, in which F, G, Q and f are bodies and D is the domain."""
    if linear.domain and linear.bound:
        values |= {key: function(linear.bound, value) for key, value in values.items() if key in "FGQf"}
        values["D"] = linear.domain
    return matrix_law(linear.outer, f"matrix_{linear.op}_{name}", *known, **values)


def of_alike(ctx: Context, op: str, matrix: Term, alike: Alike) -> Theorem | None:
    """⊢ op(matrix, size), from a fact about a matrix that `alike` equates with this one."""
    goal = sized(op, matrix)

    def restate(instance: Instance) -> Theorem | None:
        proof = ctx.apply(*instance)
        return back(congruence(goal, list(map(partial(alike, ctx), goal.args, proof.statement.args))), proof)

    for law in stated(ctx, op):
        if _names(law.conclusion) - law.free in (_names(matrix), set()):
            for instance in instances_among(law, matrix):
                if proof := attempt(restate, instance):
                    return proof
    return None


def _names(term: Term) -> set[Term]:
    return {free for free in term.free if free.kind is Kind.MATRIX}


def instances_among(law: Law, term: Term) -> Iterator[Instance]:
    """The instances of a law in which one of its letters is one of the term's."""
    if not law.unknowns:
        yield law, {}
    patterns = [each for each in letters(law.conclusion) if law.unknowns and law.free <= each.free]
    found = {
        tuple(values[unknown] for unknown in law.unknowns): values
        for pattern in patterns
        for letter in letters(term)
        for values in matches(pattern, letter, law.free)
        if len(values) == len(law.free)
    }
    yield from ((law, values) for values in found.values())
