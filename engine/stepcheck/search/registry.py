"""Where theories and tactics plug into the search. Any of them may give up by raising Stuck."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from stepcheck.kernel import KernelError, Theorem
from stepcheck.terms import CaptureError, Term

if TYPE_CHECKING:
    from stepcheck.search.context import Context


class Stuck(Exception):
    """A law is missing, or one of its conditions could not be proved."""


Rule = Callable[["Context", Term], Theorem | None]
FactSource = Callable[["Context", Sequence[Term]], Iterable[Theorem]]
Move = tuple[Hashable, Theorem | None]  # moves with one key are also made together
Mover = Callable[["Context", Term, Sequence[Term]], Iterable[Move]]
Splitter = Callable[["Context", Term], Iterable[Term]]
Tactic = Callable[["Context", Term, int], Theorem | None]

EARLY_SIMPLIFIERS: dict[str, list[Rule]] = defaultdict(list)
SIMPLIFIERS: dict[str, list[Rule]] = defaultdict(list)
PROVERS: dict[str, list[Rule]] = defaultdict(list)
MOVERS: dict[str, list[Mover]] = defaultdict(list)
SPLITTERS: dict[str, list[Splitter]] = defaultdict(list)
FACT_SOURCES: list[FactSource] = []
TACTICS: list[tuple[int, Tactic]] = []

_Function = TypeVar("_Function")
_Result = TypeVar("_Result")


def _by_operator(table: dict[str, list[_Function]], ops: Iterable[str]) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        for op in ops:
            table[op].append(function)
        return function

    return register


def simplifier(*ops: str) -> Callable[[Rule], Rule]:
    """Given a term whose parts are normal, an equation that takes it towards its own normal form."""
    return _by_operator(SIMPLIFIERS, ops)


def early_simplifier(*ops: str) -> Callable[[Rule], Rule]:
    """The same, but tried on the term as it stands, before its parts are put in normal form."""
    return _by_operator(EARLY_SIMPLIFIERS, ops)


def prover(*ops: str) -> Callable[[Rule], Rule]:
    """A quick proof of a statement, tried for every side condition with that operator."""
    return _by_operator(PROVERS, ops)


def mover(*ops: str) -> Callable[[Mover], Mover]:
    """Given a normal atom and the others in sight, equations `atom = ...` that may or may not help."""
    return _by_operator(MOVERS, ops)


def splitter(*ops: str) -> Callable[[Splitter], Splitter]:
    """Given a normal atom, conditions that would simplify it if they were settled."""
    return _by_operator(SPLITTERS, ops)


def fact_source(source: FactSource) -> FactSource:
    """Given the normal atoms of a problem, facts about them for the solver."""
    FACT_SOURCES.append(source)
    return source


def tactic(rank: int) -> Callable[[Tactic], Tactic]:
    """A way to attack a goal, searching for subgoals at the depth given. Lower ranks are tried first."""

    def register(function: Tactic) -> Tactic:
        TACTICS.append((rank, function))
        TACTICS.sort(key=lambda entry: (entry[0], entry[1].__name__))
        return function

    return register


def attempt(function: Callable[..., _Result], *args: object, **values: object) -> _Result | None:
    """The result, or None if the function is stuck or the kernel refuses what it tries."""
    try:
        return function(*args, **values)
    except (Stuck, CaptureError, KernelError):
        return None


def gather(generator: Callable[..., Iterable[_Result]], *args: object) -> list[_Result]:
    """All that the generator gives before it is stuck."""
    found: list[_Result] = []
    attempt(lambda: found.extend(generator(*args)))
    return found


def needed(result: _Result | None) -> _Result:
    if result is None:
        raise Stuck
    return result
