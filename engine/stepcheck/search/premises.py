"""Choosing what the solver is told: facts connected to the goal, and what laws say of the atoms in sight."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from stepcheck.kernel import Theorem, assume, discharge, modus_ponens
from stepcheck.search.context import Context
from stepcheck.search.instances import Instance, library_instances, local_instances
from stepcheck.search.polynomials import atoms, is_arithmetic
from stepcheck.search.registry import FACT_SOURCES, attempt, gather, needed
from stepcheck.search.rewriting import normalized
from stepcheck.terms import FALSE, TRUE, Term, conjunction

MOST_ATOMS = 40
MOST_NESTING = 4
_QUANTIFIERS = ("all", "any")
_READABLE = frozenset({"not", "and", "or", "implies", "eq", "lt", "le", "member", "variable", "apply", "true", "false"})


@contextmanager
def nested(ctx: Context) -> Iterator[None]:
    ctx.engine.nesting += 1
    try:
        yield
    finally:
        ctx.engine.nesting -= 1


def premises(ctx: Context, goals: Sequence[Term], thorough: bool = False) -> list[Theorem]:
    """Normal forms of the facts that may bear on `goals`, which are forms of one statement."""
    nesting = ctx.engine.nesting
    quantified = any(atom.op in _QUANTIFIERS for goal in goals for atom in atoms(goal))
    usable = [
        fact for fact in ctx.facts if _is_readable(fact.statement, quantified) or fact.statement in atoms(goals[-1])
    ]
    chosen: dict[Term, Theorem] = {}
    seen = dict.fromkeys(atom for goal in goals for atom in atoms(goal))
    variables = frozenset().union(*[goal.free for goal in goals])
    asked = 0

    def take(theorems: Iterable[Theorem]) -> None:
        nonlocal variables
        for theorem in theorems:
            fact = theorem if _is_plain(theorem.statement) else normalized(ctx, theorem)
            variables |= theorem.statement.free
            if fact.statement is not TRUE and fact.statement not in chosen:
                chosen[fact.statement] = fact
                if not nesting:
                    seen.update(dict.fromkeys(atoms(theorem.statement) + atoms(fact.statement)))

    with nested(ctx):
        take(fact for fact in ctx.own_facts.values() if ctx.parent and fact in usable and _is_plain(fact.statement))
        for _ in range(3 if thorough else 2):
            while near := [fact for fact in usable if _touches(fact.statement, variables)]:
                usable = [fact for fact in usable if not _touches(fact.statement, variables)]
                take(near)
            in_sight = list(seen)[: MOST_ATOMS * (2 if thorough else 1)]
            if nesting < MOST_NESTING:
                for atom in in_sight[asked:]:
                    take(_about(ctx, atom))
            asked = len(in_sight)
        if nesting < MOST_NESTING:
            for source in FACT_SOURCES:
                take(gather(source, ctx, in_sight))
        if thorough:
            for atom in in_sight:
                found = [*library_instances(ctx, "compare", atom, in_sight), *local_instances(ctx, atom, in_sight)]
                take(_as_premises(ctx, found))
        take(fact for fact in usable if _touches(fact.statement, variables))
    return list(chosen.values())


def contradiction(ctx: Context, about: Term = TRUE) -> Theorem | None:
    """A quick proof of `false` from the facts, and from what laws say of their atoms and of those in `about`."""
    stated = conjunction(about, *[fact.statement for fact in ctx.facts if _is_readable(fact.statement, False)])
    return attempt(ctx.obvious, FALSE, *premises(ctx, [stated, ctx.normal(stated)], thorough=True))


def bounds(ctx: Context, atom: Term) -> list[Instance]:
    """The instances of hypotheses, and of the library's bounds, that the atom sets off."""
    if atom.op == "variable":
        return []
    return ctx.remember(
        ("bounds", atom), lambda: [*local_instances(ctx, atom), *library_instances(ctx, "bound", atom)], []
    )


def _about(ctx: Context, atom: Term) -> list[Theorem]:
    return ctx.remember(("about", atom, ctx.engine.nesting > 1), lambda: _as_premises(ctx, bounds(ctx, atom)), [])


def _as_premises(ctx: Context, instances: Iterable[Instance]) -> list[Theorem]:
    found = [attempt(_as_premise, ctx, each) for each in instances if _is_readable(each[0].conclusion, True)]
    return [theorem for theorem in found if theorem]


def _as_premise(ctx: Context, instance: Instance) -> Theorem:
    """Conditions that the solver can read are left to it; the others are proved."""
    theorem, count = ctx.instance(*instance)
    kept = []
    for _ in range(count):
        condition = theorem.left
        proof = ctx.known(condition)
        if proof is None and _is_readable(condition, False):
            kept.append(condition)
            proof = assume(condition)
        theorem = modus_ponens(theorem, proof or needed(ctx.prove(condition)))
    for condition in reversed(kept):
        theorem = discharge(condition, theorem)
    return theorem


def _touches(statement: Term, variables: frozenset[Term]) -> bool:
    return not statement.free or not statement.free.isdisjoint(variables)


def _is_readable(statement: Term, quantified: bool) -> bool:
    """Whether the solver can make anything of it."""
    if statement.op in ("not", "and", "or", "implies"):
        return all(_is_readable(part, quantified) for part in statement.args)
    return statement.op in _READABLE or (quantified and statement.op in _QUANTIFIERS)


def _is_plain(term: Term) -> bool:
    """Whether it is made of variables by logic and arithmetic alone, so that the solver needs no normal form."""
    if term.op == "pow":
        return False
    if term.op == "mul" and sum(arg.op != "number" for arg in term.args) > 1:
        return False
    is_domain = term.op in ("range", "ray", "integers", "naturals")
    return not term.args or (
        (is_arithmetic(term) or is_domain or term.op in _READABLE) and all(map(_is_plain, term.args))
    )
