"""Tuples: what follows from belonging to V^S, and equality entry by entry."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from stepcheck.kernel import Theorem, reflexivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms
from stepcheck.search.registry import attempt, fact_source, needed, prover, simplifier
from stepcheck.search.rewriting import bridge
from stepcheck.search.theories.sums import body_function
from stepcheck.terms import Term, equal, implication, negation, node


def _memberships(ctx: Context, value: Term) -> Iterator[Theorem]:
    """The facts that put `value` in a set of tuples."""
    for fact in ctx.facts:
        if fact.statement.op == "member" and fact.left is value and fact.right.op == "tuples":
            yield fact


def _of_member(ctx: Context, name: str, member: Theorem, **values: Term) -> Theorem:
    return ctx.law(name, member, u=member.left, V=member.right.args[0], S=member.right.args[1], **values)


@simplifier("indices")
def _indices(ctx: Context, term: Term) -> Theorem:
    return _of_member(ctx, "member_indices", needed(next(_memberships(ctx, term.args[0]), None)))


@prover("member")
def _entry_in_its_set(ctx: Context, goal: Term) -> Theorem | None:
    """An entry of a tuple, or either branch of a choice."""
    value, domain = goal.args
    if value.op == "if":
        ways = (value.args[0], value.args[1]), (negation(value.args[0]), value.args[2])
        proofs = [needed(ctx.prove(implication(case, node("member", branch, domain)))) for case, branch in ways]
        return ctx.obvious(goal, *proofs)
    for member in _memberships(ctx, value.args[0]) if value.op == "item" else ():
        if member.right.args[0] is domain:
            return _of_member(ctx, "member_items", member, j=value.args[1])
    return None


@fact_source
def _about_tuples(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    for atom in in_sight:
        for member in _memberships(ctx, atom.args[0]) if atom.op == "item" else ():
            yield from filter(None, [attempt(_of_member, ctx, "member_items", member, j=atom.args[1])])


def extensionality(ctx: Context, goal: Term) -> Iterator[Theorem]:
    """What it means for the tuples in a normal statement to be equal."""
    listed = [reflexivity(atom) for atom in atoms(goal) if atom.op == "tuple"]
    for atom in atoms(goal) if listed else ():
        listed += [_of_member(ctx, "member_listed", member) for member in _memberships(ctx, atom)]
    for first, second in combinations(listed, 2):
        domain = first.right.args[0]
        if ctx.normal(domain) is ctx.normal(second.right.args[0]):
            law = ctx.law(
                "tuple_equal", S=domain, f=body_function(ctx, first.right), g=body_function(ctx, second.right)
            )
            same = bridge(ctx, second.right, law.left.args[1])
            yield ctx.obvious(equal(equal(first.left, second.left), law.right), law, first, second, same)
