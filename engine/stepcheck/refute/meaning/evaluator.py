"""The evaluator. Each node gives a value, or raises `Undefined` or `Undecided`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from stepcheck.refute.meaning.point import Cell, Env, Point
from stepcheck.refute.values.signals import Budget, Exhausted, Undecided, Value
from stepcheck.terms import Term

Meaning = Callable[["Evaluator", Term, Env], Value]
Outcome = dict[Hashable, Value]  # how each source of chance has turned out so far

_MEANINGS: dict[str, Meaning] = {}
_WORTH_REMEMBERING = frozenset({"sum", "prod", "P", "E", "Var", "Cov", "inv", "shaped"})


def means(*operators: str) -> Callable[[Meaning], Meaning]:
    def register(meaning: Meaning) -> Meaning:
        _MEANINGS.update(dict.fromkeys(operators, meaning))
        return meaning

    return register


class Evaluator:
    def __init__(self, point: Point, budget: Budget, estimates: bool = True) -> None:
        self.point = point
        self.budget = budget
        self.estimates = estimates  # whether quadrature and extrapolation are allowed
        self.numerical = False  # whether they were used
        self.outcome: Outcome = {}
        self.read: dict[Cell, None] = {}  # in the order of first reading
        self.entries: dict[tuple[Term, Env], Callable[[], Value]] = {}  # how to read again each variable or entry
        self.memo: dict[Hashable, Value] = {}
        self.cost = 1  # of one node: more while values are intervals

    def value(self, term: Term, env: Env = ()) -> Value:
        budget = self.budget
        budget.left -= self.cost
        if budget.left < 0:
            raise Exhausted
        key: Hashable = term
        if term.random:
            return _MEANINGS.get(term.op, _unknown)(self, term, env)
        if term.loose:
            if term.op not in _WORTH_REMEMBERING or any(type(each) is not int for each in env[: term.loose]):
                return _MEANINGS.get(term.op, _unknown)(self, term, env)
            key = (term, env[: term.loose])
        found = self.memo.get(key)
        if found is None:
            found = self.memo[key] = _MEANINGS.get(term.op, _unknown)(self, term, env)
        return found

    def arguments(self, term: Term, env: Env) -> list[Value]:
        return [self.value(arg, env) for arg in term.args]

    def body(self, binder: Term, value: Value, env: Env) -> Value:
        return self.value(binder.args[1], (value, *env))

    def cell(self, cell: Cell) -> Value:
        self.read[cell] = None
        found = self.point.cells.get(cell)
        if found is None:
            found = self.point.cells[cell] = self.point.draw(cell)
        return found

    @contextmanager
    def at(self, outcome: Outcome) -> Iterator[None]:
        before, self.outcome = self.outcome, outcome
        try:
            yield
        finally:
            self.outcome = before

    def elsewhere(self, point: Point) -> Evaluator:
        """A fresh evaluator that spends the same budget."""
        self.budget.spend(10)
        return Evaluator(point, self.budget, self.estimates)


def _unknown(ev: Evaluator, term: Term, env: Env) -> Value:
    raise Undecided
