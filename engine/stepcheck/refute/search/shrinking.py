"""Making a failing point as small and round as it will go."""

from __future__ import annotations

from random import Random

from flint import fmpq

from stepcheck.refute.judgement import Finding, Judgement, judge
from stepcheck.refute.meaning import Evaluator
from stepcheck.refute.meaning.point import Cell, Point
from stepcheck.refute.search.mending import Goal, Mender, admissible
from stepcheck.refute.search.problem import Problem
from stepcheck.refute.search.trials import trial
from stepcheck.refute.values.arithmetic import EXACT
from stepcheck.refute.values.signals import Budget, Value

_ROUND = (0, 1, -1, 2, fmpq(1, 2), -2, 3)
_FIRST = ("nat", "size", "body", "integer")  # the cells that decide how many others there are


def _ugliness(cell: Cell, value: Value) -> float:
    if not isinstance(value, EXACT):
        return 30
    if cell.role == "weight" and value == 0:
        return 2
    if cell.role in ("layout", "form", "period", "choice"):
        return 0
    value = fmpq(value)
    return min(25, abs(int(value.p)) + 1.25 * (int(value.q) - 1) + 0.5 * (value < 0))


def _total(ev: Evaluator) -> float:
    return sum(3 + _ugliness(cell, ev.point.cells[cell]) for cell in ev.read)


def _simpler(cell: Cell, value: Value) -> list[Value]:
    options = [*_ROUND, value // 2, value - 1] if type(value) is int and value > 3 else _ROUND
    limit = _ugliness(cell, value)
    return [each for each in options if admissible(cell, each) and _ugliness(cell, each) < limit]


def shrunk(problem: Problem, best: Judgement, budget: Budget) -> Judgement:
    goals = [Goal(each) for each in problem.hypotheses]
    if problem.claim.op in ("iff", "implies") and not problem.claim.random:
        goals += [Goal(side, truth) for side, truth in zip(problem.claim.args, best.sides, strict=True)]

    def at(point: Point, cell: Cell) -> Judgement | None:
        mender = Mender(Evaluator(point, budget, best.ev.estimates), Random(0), [cell])
        if not mender.meet(goals, moves=2 if cell.role in ("real", "weight") else 5):
            return None
        return judge(mender.ev.elsewhere(mender.ev.point), problem.claim, problem.hypotheses, best.precision)

    for _ in range(3):
        before = best
        for cell in sorted(best.ev.read, key=lambda cell: cell.role not in _FIRST):
            for value in _simpler(cell, best.ev.point.cells[cell]) if cell in best.ev.read else []:
                found = trial(at, best.ev.point.changed(cell, value), cell) if budget.left > 0 else None
                if found and found.finding is Finding.FAILS and _total(found.ev) < _total(best.ev):
                    best = found
                    break
        if best is before:
            break
    return best
