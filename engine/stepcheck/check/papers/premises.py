"""What a step may rest on. It is plain data with no place in it, so that a verdict can be stored by its premises."""

from __future__ import annotations

from typing import NamedTuple

from stepcheck.check.results import Verdict
from stepcheck.terms import INTEGERS, REALS, WHOLE, Kind, Term, bind, conjunction, implication


class Premise(NamedTuple):
    """Something said earlier, with its symbols read as they are in one step."""

    statement: Term
    verdict: Verdict | None = None  # None for a convention of the notation
    parameters: frozenset[Term] = frozenset()  # for all of whose values in `range` it holds
    range: tuple[Term, ...] = ()  # the conditions under which it was stated
    needs: tuple[Term, ...] = ()  # those of its own proof, which have no parameter
    defines: bool = False  # a name stands for its right side, whose variables a binder may therefore move
    sentence: int = -1  # the same for those that stand in one sentence
    guesses: frozenset[str] = frozenset()
    is_cited: bool = False
    is_comment: bool = False
    is_source: bool = False  # the equation on the row before the step
    is_own: bool = False  # an earlier link of the step's chain, between two expressions

    @property
    def is_convention(self) -> bool:
        return self.verdict is None

    @property
    def is_unverified(self) -> bool:
        """No proof may use it, but a counterexample must respect it."""
        return self.verdict is Verdict.UNKNOWN

    @property
    def with_its_range(self) -> Term:
        """As a script would assume it."""
        said = implication(conjunction(*self.range), self.statement)
        numbers = [each for each in sorted(self.parameters) if each.op == "variable" and not each.random]
        for each in numbers if self.range else ():
            said = bind("all", INTEGERS if each.kind in WHOLE else REALS, each, said, each.data.name)
        return said


def is_name(term: Term) -> bool:
    """Whether an equation with this left side can be a definition."""
    if term.op in ("shaped", "scalar") or (
        term.op == "pow" and term.args[1].data == 2 and term.kind is not Kind.MATRIX
    ):
        return is_name(term.args[0])
    return term.op in ("variable", "apply")
