"""Questions that normal forms ask of every atom, and that nearly always fail. Few of them need the quick prover."""

from __future__ import annotations

from functools import lru_cache

from stepcheck.kernel import Theorem
from stepcheck.search.context import Context
from stepcheck.search.instances import local_laws
from stepcheck.search.polynomials import atoms, costly
from stepcheck.search.premises import is_plain
from stepcheck.search.registry import attempt
from stepcheck.terms import Kind, Term

_OPAQUE = frozenset({"sum", "prod", "mean", "has_mean", "independent", "mutual", "identical", "tuple"})


def evident(ctx: Context, goal: Term) -> Theorem | None:
    """As `prove`, but it does not look for a contradiction among the facts that have no bearing on the goal."""
    ctx = ctx.outside(goal)
    if proof := ctx.known(goal):
        return proof
    core = goal.args[0] if goal.op == "not" else goal
    if core.op in ("variable", "apply"):
        return None if _subjects(core).isdisjoint(_spoken_of(ctx)) else ctx.prove(goal)
    if core.op == "all" and core.random and costly(core):  # then a fact about the outcome is needed
        return ctx.prove(goal) if any(law.conclusion.random for _, law in local_laws(ctx)) else None
    if _is_about_variables(goal):
        facts, variables = _connected(ctx, goal.free)
        if variables.isdisjoint(_spoken_of(ctx)):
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


def _spoken_of(ctx: Context) -> frozenset[Term]:
    """The subjects of all the facts, but for those that are about variables alone."""

    def compute() -> frozenset[Term]:
        laws = [law for _, law in local_laws(ctx) if law.unknowns or not _is_about_variables(law.theorem.statement)]
        conditions = [each for law in laws if not law.unknowns for each in law.conditions]
        return frozenset().union(*map(_subjects, [*[law.conclusion for law in laws], *conditions]))

    return ctx.remember("spoken of", compute)


@lru_cache(maxsize=1 << 13)
def _subjects(term: Term) -> frozenset[Term]:
    """The variables in it that it may constrain: not an index, nor what is summed or averaged."""
    if term.op == "apply":
        return term.args[0].free
    if term.op in _OPAQUE:
        return frozenset()
    return frozenset().union(*map(_subjects, term.args)) if term.args else term.free
