"""A statement of a paper once it has been judged."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from stepcheck.check.results import Verdict
from stepcheck.paper.links import Case, Link
from stepcheck.terms import Term
from stepcheck.tex.syntax import NOTHING, Node


class Limits(NamedTuple):
    """What the proof of a statement took for granted, and so passes on to whatever uses it."""

    needs: tuple[Term, ...] = ()
    bounds: tuple[Term, ...] = ()  # the signs and ranges among its premises
    held: frozenset[str] = frozenset()  # the letters to which its other premises give one value
    case: Case | None = None
    flipped: frozenset[str] = frozenset()  # the doubts on whose less likely reading it was proved

    def joined(self, other: Limits) -> Limits:
        needs, bounds = (tuple(dict.fromkeys(a + b)) for a, b in zip(self[:2], other[:2], strict=True))
        return Limits(needs, bounds, self.held | other.held, self.case or other.case, other.flipped)


@dataclass(frozen=True, eq=False)
class Said:
    """A link, or a chain of equations from end to end."""

    link: Link
    formula: Node
    verdict: Verdict
    limits: Limits

    @property
    def left(self) -> Node:
        return self.formula.kids[0] if self.formula.kids else NOTHING

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(self.formula.letters())


class Origin(NamedTuple):
    name: str  # as `rests_on` gives it
    line: int | None = None
    case: Case | None = None
