"""Theorems taken apart for use: unknowns, conditions and one conclusion."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from stepcheck.kernel import (
    TRUTH,
    KernelError,
    Theorem,
    assume,
    conjoin,
    conjuncts,
    discharge,
    generalize,
    here,
    instantiate,
    modus_ponens,
    specialize,
)
from stepcheck.search.polynomials import atoms, top_atoms
from stepcheck.terms import ANYTHING, TRUE, CaptureError, Term, element_sort, variable

Trigger = tuple[Term, ...]  # patterns that between them mention every unknown


@dataclass(frozen=True, eq=False)
class Law:
    theorem: Theorem  # c1 => c2 => ... => conclusion
    unknowns: dict[Term, Term | None]  # each with the variable that it stood for, if any
    conditions: tuple[Term, ...]
    conclusion: Term

    @cached_property
    def free(self) -> frozenset[Term]:
        return frozenset(self.unknowns)

    @cached_property
    def by_name(self) -> dict[str, Term]:
        return {unknown.data.name: unknown for unknown in self.unknowns}

    @cached_property
    def triggers(self) -> list[Trigger]:
        return triggers_in(self.conclusion, self.free)


def laws_of(theorem: Theorem, originals: Sequence[Term] = ()) -> Iterator[Law]:
    """A law for each conclusion. `originals` are the variables that the outermost quantifiers were made from."""

    def visit(part: Theorem, unknowns: dict[Term, Term | None], conditions: tuple[Term, ...]) -> Iterator[Law]:
        statement = part.statement
        match statement.op:
            case "and":
                for each in conjuncts(part):
                    yield from visit(each, unknowns, conditions)
            case "always":
                yield from visit(here(part), unknowns, conditions)
            case "all":
                place = len(unknowns)
                original = originals[place] if place < len(originals) and statement.args[0] is ANYTHING else None
                name = original.data.name if original else ""
                unknown = variable(name, element_sort(statement), -10 - place)
                yield from visit(specialize(part, unknown), {**unknowns, unknown: original}, conditions)
            case "implies":
                premise, assumed = _assumed(statement.args[0])
                yield from visit(modus_ponens(part, premise), unknowns, (*conditions, *assumed))
            case _ if statement is not TRUE:
                distinct = tuple(dict.fromkeys(conditions))
                for condition in reversed(distinct):
                    part = discharge(condition, part)
                yield Law(part, unknowns, distinct, statement)

    return visit(theorem, {}, ())


def instances_at(laws: Iterable[Law], values: Mapping[str, Term], visible: Container[Term]) -> Iterator[Theorem]:
    """The laws at the values named, or at their own variables where those are visible; the rest stay quantified."""
    for law in laws:
        chosen = {
            unknown: values.get(own.data.name, own)
            for unknown, own in law.unknowns.items()
            if own and (own.data.name in values or own in visible)
        }
        try:
            theorem = instantiate(law.theorem, chosen)
        except (KernelError, CaptureError):
            continue
        theorem = modus_ponens(theorem, TRUTH) if theorem.left is TRUE else theorem
        for unknown in reversed([each for each in law.unknowns if each not in chosen]):
            theorem = generalize(unknown, ANYTHING, theorem)
        yield theorem


def _assumed(premise: Term) -> tuple[Theorem, tuple[Term, ...]]:
    """The premise, from its conjuncts assumed one by one."""
    if premise.op != "and":
        return (TRUTH, ()) if premise is TRUE else (assume(premise), (premise,))
    each = [_assumed(part) for part in premise.args]
    return conjoin(*[theorem for theorem, _ in each]), tuple(part for _, assumed in each for part in assumed)


@lru_cache(maxsize=1 << 12)
def triggers_in(term: Term, unknowns: frozenset[Term]) -> list[Trigger]:
    """The atoms that mention every unknown that any atom does; failing those, a few that do so between them."""
    candidates = [atom for atom in atoms(term) if atom not in unknowns and not atom.free.isdisjoint(unknowns)]
    wanted = frozenset().union(*[atom.free & unknowns for atom in candidates])
    outermost = [atom for atom in top_atoms(term) if atom in candidates]
    for group in (outermost, candidates):
        if whole := [atom for atom in group if wanted <= atom.free]:
            return [(atom,) for atom in whole]
    chosen: list[Term] = []
    for atom in candidates:
        if not wanted.isdisjoint(atom.free):
            chosen.append(atom)
            wanted -= atom.free
    return [tuple(chosen)] if chosen else []
