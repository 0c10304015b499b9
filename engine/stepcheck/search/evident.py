"""Questions that normal forms ask of every atom, and that nearly always fail. Few of them need the quick prover."""

from __future__ import annotations

from functools import lru_cache

from stepcheck.kernel import Theorem
from stepcheck.search.context import Context
from stepcheck.search.instances import local_laws
from stepcheck.search.polynomials import atoms, costly, top_atoms
from stepcheck.search.premises import is_plain
from stepcheck.search.registry import attempt
from stepcheck.terms import Kind, Term

_OPAQUE = frozenset({"sum", "prod", "mean", "has_mean", "independent", "mutual", "identical", "tuple"})


def evident(ctx: Context, goal: Term) -> Theorem | None:
    """As `prove`, with less effort. It does not look for a contradiction among facts with no bearing on the goal."""
    ctx = ctx.outside(goal)
    return ctx.known(goal) or ctx.aside(_evident, ctx, goal)


def _evident(ctx: Context, goal: Term) -> Theorem | None:
    core = goal.args[0] if goal.op == "not" else goal
    if core.op in ("variable", "apply"):
        return None if _subjects(core).isdisjoint(_spoken_of(ctx, quantified=True)) else ctx.prove(goal)
    if core.op == "all" and core.random and costly(core):  # then a fact about the outcome is needed
        return ctx.prove(goal) if any(law.conclusion.random for _, law in local_laws(ctx)) else None
    if _is_about_variables(goal):
        facts, variables = _connected(ctx, goal.free)
        if variables.isdisjoint(_spoken_of(ctx, quantified=False)):
            return ctx.remember(("evident", goal), lambda: attempt(ctx.obvious, goal, *facts))
    return ctx.prove(goal)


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


def _spoken_of(ctx: Context, quantified: bool) -> frozenset[Term]:
    """The subjects of the facts, but for those that are about variables alone."""

    def compute() -> frozenset[Term]:
        said = [
            law.conclusion if law.unknowns else law.theorem.statement
            for law in ctx.own_laws
            if quantified or not law.unknowns
        ]
        outer = _spoken_of(ctx.parent, quantified) if ctx.parent else frozenset()
        return outer.union(*[_subjects(each) for each in said if not _is_about_variables(each)])

    return ctx.remember(("spoken of", quantified), compute)


@lru_cache(maxsize=1 << 13)
def _subjects(term: Term) -> frozenset[Term]:
    """The variables in it that it may constrain: not an index, nor what is summed or averaged."""
    if term.op == "apply":
        return term.args[0].free
    if term.op in _OPAQUE:
        return frozenset()
    if term.op == "eq" and term.args[0].kind is not Kind.BOOL and all(map(costly, term.args)):
        return frozenset().union(*[each.free for each in top_atoms(term) if each.op == "variable"])
    if term.op == "all":
        return _subjects(term.args[1])
    return frozenset().union(*map(_subjects, term.args)) if term.args else term.free
