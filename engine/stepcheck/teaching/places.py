"""The blocks of a script, each with what it has to show."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from stepcheck.script.model import Assume, Block, Cases, Chain, Induction, Item, Let, Result, Span, Step, steps_of
from stepcheck.teaching.patterns import is_hole
from stepcheck.terms import Term, add, number, substitute


@dataclass(frozen=True)
class Place:
    """The top level, or the proof of a result, or a case, base or step within one."""

    path: tuple[str, ...]  # such as ("proof of t", "step"), the same in every script that has this block
    items: Block
    span: Span | None = None
    result: Result | None = None
    goals: tuple[Term, ...] = ()  # its claim; in a base, also with the variable left in
    hypotheses: tuple[Term, ...] = ()
    earlier: tuple[Step, ...] = ()  # the result's steps in the blocks around it

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for item in self.items if isinstance(item, Chain) for step in item.steps)

    @property
    def is_leaf(self) -> bool:
        """Whether it must reach its goal itself, with no induction or cases."""
        return bool(self.goals) and not any(isinstance(item, (Induction, Cases)) for item in self.items)

    @property
    def is_base(self) -> bool:
        return len(self.goals) > 1

    @property
    def is_blank(self) -> bool:
        """Whether a worksheet leaves the argument here to the student."""
        bare = self.result is not None and not self.result.show.admitted and not steps_of(self.result.proof)
        return any(map(is_gap, self.items)) or (bare and self.is_leaf)


def is_gap(item: Item) -> bool:
    """A `?` on a line of its own."""
    return isinstance(item, Chain) and is_hole(item.steps[0].claim)


def places(items: Block) -> Iterator[Place]:
    """Outer blocks come before those within them."""
    return _within(Place((), items))


def _within(place: Place) -> Iterator[Place]:
    stated = [fact for item in place.items for fact in _assumed(item)]
    place = replace(place, hypotheses=(*place.hypotheses, *stated))
    yield place
    for item in place.items:
        for inner in _blocks(item, replace(place, earlier=(*place.earlier, *place.steps))):
            yield from _within(inner)


def _assumed(item: Item) -> tuple[Term, ...]:
    return (item.statement,) if isinstance(item, Assume) else item.facts if isinstance(item, Let) else ()


def _blocks(item: Item, outer: Place) -> Iterator[Place]:
    path = outer.path
    match item:
        case Result():
            items, goals = item.setting + item.proof, (item.show.claim,)
            yield Place((*path, f"proof of {item.name}"), items, item.show.span, item, goals, outer.hypotheses)
        case Cases():
            for position, case in enumerate(item.cases, 1):
                known = (*outer.hypotheses, case.condition)
                yield replace(
                    outer, path=(*path, f"case {position}"), items=case.body, span=case.span, hypotheses=known
                )
        case Induction():
            claim, variable = outer.goals[0], item.variable

            def at(shift: int) -> Term:
                return substitute(claim, {variable: add(variable, number(shift))}) if shift else claim

            inner, at_start = replace(outer, span=item.span), substitute(claim, {variable: item.start})
            yield replace(inner, path=(*path, "base"), items=item.base, goals=(at_start, claim))
            known = (*outer.hypotheses, at(item.known))
            yield replace(inner, path=(*path, "step"), items=item.step, goals=(at(item.proved),), hypotheses=known)
