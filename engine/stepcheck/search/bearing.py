"""Which variables the facts bear on, as far as can be seen without a normal form."""

from __future__ import annotations

from functools import lru_cache

from stepcheck.kernel import Theorem
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms, costly, top_atoms
from stepcheck.search.premises import is_plain
from stepcheck.terms import Kind, Term

_OPAQUE = frozenset({"sum", "prod", "mean", "has_mean", "independent", "mutual", "identical", "tuple"})


def all_that_bears_on(ctx: Context, goal: Term) -> list[Theorem] | None:
    """For a linear goal about variables of which only linear facts speak, those facts. For any other, None."""
    if not _is_about_variables(goal):
        return None
    facts, variables = _connected(ctx, goal.free)
    return facts if variables.isdisjoint(spoken_of(ctx, quantified=False)) else None


@lru_cache(maxsize=1 << 13)
def _is_about_variables(statement: Term) -> bool:
    """Whether it is linear, in variables that are numbers."""
    parts = (each for each in atoms(statement) if each.op != "member")
    return is_plain(statement) and all(each.op == "variable" and each.kind is not Kind.BOOL for each in parts)


def _connected(ctx: Context, variables: frozenset[Term]) -> tuple[list[Theorem], frozenset[Term]]:
    """The facts about variables that share some with these, directly or by way of each other; and all of theirs."""
    facts = [fact for fact in ctx.facts if not variables.isdisjoint(fact.statement.free)]
    facts = [fact for fact in facts if _is_about_variables(fact.statement)]
    wider = variables.union(*[fact.statement.free for fact in facts])
    return (facts, variables) if wider == variables else _connected(ctx, wider)


def spoken_of(ctx: Context, quantified: bool) -> frozenset[Term]:
    """The subjects of the facts, but for those that are about variables alone."""

    def compute() -> frozenset[Term]:
        said = [
            law.conclusion if law.unknowns else law.theorem.statement
            for law in ctx.own_laws
            if quantified or not law.unknowns
        ]
        outer = spoken_of(ctx.parent, quantified) if ctx.parent else frozenset()
        return outer.union(*[subjects(each) for each in said if not _is_about_variables(each)])

    return ctx.remember(("spoken of", quantified), compute)


@lru_cache(maxsize=1 << 13)
def subjects(term: Term) -> frozenset[Term]:
    """The variables in it that it may constrain: not an index, nor what is summed or averaged."""
    if term.op == "apply":
        return term.args[0].free
    if term.op in _OPAQUE:
        return frozenset()
    if term.op == "eq" and term.args[0].kind is not Kind.BOOL and all(map(costly, term.args)):
        return frozenset().union(*[each.free for each in top_atoms(term) if each.op == "variable"])
    if term.op == "all":
        return subjects(term.args[1])
    return frozenset().union(*map(subjects, term.args)) if term.args else term.free
