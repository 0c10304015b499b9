"""The type of what has been proved. Nothing outside the kernel may import this module."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from stepcheck.kernel.formation import is_statement
from stepcheck.terms import Term


class KernelError(Exception):
    """A rule was applied where it does not hold."""


class Ground(NamedTuple):
    """Something taken without proof here."""

    source: Literal["library", "axiom", "admit"]
    name: str


class Theorem:
    """`hypotheses ⊢ statement`: for all values of the variables, and at each outcome, the one implies the other.

    Every operator is total here, with some fixed value where the language leaves it undefined (0^-1 is 0). That a
    user's terms are defined is a separate statement, which `definedness` writes out.
    """

    __slots__ = ("grounds", "hypotheses", "statement")

    statement: Term
    hypotheses: frozenset[Term]
    grounds: frozenset[Ground]

    def __init__(self) -> None:
        raise KernelError("only the kernel's rules make theorems")

    def __setattr__(self, name: str, value: object) -> None:
        raise KernelError("theorems cannot be changed")

    def __reduce__(self) -> tuple[object, ...]:
        """For the store of results, which is trusted to give back what it was given."""
        return derive, (self.statement, (), self.hypotheses, self.grounds)

    def __repr__(self) -> str:
        return f"{sorted(self.hypotheses)} ⊢ {self.statement}"

    @property
    def left(self) -> Term:
        return self.statement.args[0]

    @property
    def right(self) -> Term:
        return self.statement.args[1]


_set_grounds, _set_hypotheses, _set_statement = (vars(Theorem)[name].__set__ for name in Theorem.__slots__)


def derive(
    statement: Term,
    premises: Iterable[Theorem] = (),
    hypotheses: frozenset[Term] | None = None,
    grounds: frozenset[Ground] = frozenset(),
) -> Theorem:
    """A theorem with the grounds of its premises and, unless others are given, their hypotheses."""
    require(is_statement(statement), "not a closed statement")
    inherited: frozenset[Term] = frozenset()
    for premise in premises:
        if not premise.hypotheses <= inherited:
            inherited = inherited | premise.hypotheses if inherited else premise.hypotheses
        if not premise.grounds <= grounds:
            grounds = grounds | premise.grounds if grounds else premise.grounds
    theorem = object.__new__(Theorem)
    _set_statement(theorem, statement)
    _set_hypotheses(theorem, inherited if hypotheses is None else hypotheses)
    _set_grounds(theorem, grounds)
    return theorem


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise KernelError(complaint)
