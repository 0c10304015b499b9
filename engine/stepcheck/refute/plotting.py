"""The two sides of a failing claim as curves through its witness."""

from __future__ import annotations

from math import isfinite

from flint import arb, fmpq

from stepcheck.refute.judgement import all_hold
from stepcheck.refute.meaning import Evaluator
from stepcheck.refute.meaning.logic import COMPARISONS
from stepcheck.refute.meaning.point import Cell
from stepcheck.refute.search.problem import Problem
from stepcheck.refute.search.trials import trial
from stepcheck.refute.values.arithmetic import EXACT, exact
from stepcheck.refute.values.signals import Budget, NoValue, Value
from stepcheck.refute.witness import Plot
from stepcheck.terms import Kind, Term

_WORK = 30_000
_STEPS = 32  # on each side of the witness
_MOST_VARIABLES = 3
_NUMBERS = (Kind.NAT, Kind.INTEGER, Kind.REAL)


def plot(task: Problem, ev: Evaluator) -> Plot | None:
    """Along the first real variable that the hypotheses let move, and that moves a side."""
    claim = task.claim
    if claim.op not in (*COMPARISONS, "propto") or claim.random or any(s.kind not in _NUMBERS for s in claim.args):
        return None
    cells = {
        cell.variable: cell
        for cell in ev.read
        if cell.role == "real" and cell.variable in claim.free and not cell.place
        if isinstance(ev.point.cells[cell], EXACT)
    }
    budget = Budget(_WORK)
    for variable in [each for each in claim.subterms() if each in cells][:_MOST_VARIABLES]:
        if found := trial(_along, task, Evaluator(ev.point, budget), variable, cells[variable]):
            return found
    return None


def _along(task: Problem, ev: Evaluator, variable: Term, cell: Cell) -> Plot | None:
    centre = fmpq(ev.point.cells[cell])
    for reach in (max(2 * abs(centre), fmpq(2)), max(abs(centre), fmpq(1, 2))):  # narrower, if hypotheses are
        points = [exact(centre + reach * fmpq(step, _STEPS)) for step in range(-_STEPS, _STEPS + 1)]
        sides = [_sides(task, ev.elsewhere(ev.point.changed(cell, point))) for point in points]
        defined = [pair for pair in sides if None not in pair]
        if len(defined) >= _STEPS:
            break
    if len(defined) < _STEPS // 4 or len(set(defined)) == 1:
        return None
    left, right = zip(*sides, strict=True)
    return Plot(variable, _float(centre), tuple(map(_float, points)), left, right)


def _sides(task: Problem, ev: Evaluator) -> tuple[float | None, ...]:
    allowed = all_hold(ev, task.hypotheses)
    return tuple(_height(ev, side) if allowed else None for side in task.claim.args[:2])


def _height(ev: Evaluator, side: Term) -> float | None:
    try:
        height = _float(ev.value(side))
    except NoValue:
        return None
    return height if isfinite(height) else None


def _float(value: Value) -> float:
    return float(arb(value))
