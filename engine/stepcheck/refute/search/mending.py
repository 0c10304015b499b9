"""Moving a point until statements hold: find the smallest part that fails, and change one cell that it reads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from flint import arb, fmpq

from stepcheck.refute.meaning import Evaluator
from stepcheck.refute.meaning.chance import Unset, outcomes, typical
from stepcheck.refute.meaning.evaluator import Outcome
from stepcheck.refute.meaning.logic import COMPARISONS, gap
from stepcheck.refute.meaning.point import Cell, Env, Point
from stepcheck.refute.meaning.probability import holds, items_of, overlap
from stepcheck.refute.meaning.quantifiers import instances
from stepcheck.refute.meaning.syntax import unfolded
from stepcheck.refute.meaning.variables import Layout
from stepcheck.refute.search.solving import bracketed_roots, rational_roots
from stepcheck.refute.values.arithmetic import EXACT, exact, signs
from stepcheck.refute.values.matrices import Matrix
from stepcheck.refute.values.signals import NoValue, Undecided, Value
from stepcheck.terms import SCALAR, Kind, Term, node

_NUMBERS = ("real", "integer", "nat", "weight")
_PATIENCE = 8_000  # the work after which an attempt to meet some goals is given up
_OFFSETS: tuple[Value, ...] = (1, -1, fmpq(1, 2), fmpq(-1, 2), 0, fmpq(1, 10), fmpq(-1, 10))


@dataclass(frozen=True)
class Goal:
    """That a statement have this truth value, at one outcome if that is given and otherwise at all."""

    statement: Term
    truth: bool = True
    env: Env = ()
    outcome: Outcome | None = None

    def is_met(self, ev: Evaluator) -> bool:
        try:
            if self.outcome is None:
                return holds(ev, self.statement, self.env) == self.truth
            with ev.at(self.outcome):
                if self.statement.op in ("partition", "disjoint"):
                    return not overlap(ev, self.statement, items_of(ev, self.statement.args, self.env))
                return bool(ev.value(self.statement, self.env)) == self.truth
        except (NoValue, Unset):
            return False

    def part(self, statement: Term, truth: bool, *inner: Value) -> Goal:
        return Goal(unfolded(statement), truth, (*inner, *self.env), self.outcome)

    def gap(self, ev: Evaluator) -> Value:
        """The difference of the sides; for matrices, its entries."""
        try:
            with ev.at(self.outcome or {}):
                return gap(ev, self.statement, self.env)
        except Unset:
            raise Undecided from None


def _parts(ev: Evaluator, goal: Goal, random: Random) -> list[Goal]:
    """Smaller goals, of which an unmet one is worth meeting."""
    term, truth = goal.statement, goal.truth
    if term.op in ("all", "any") and not term.args[0].random:
        found = [goal.part(term.args[1], truth, value) for value in instances(ev, term, goal.env)[0]]
        return found if truth == (term.op == "all") else random.sample(found, len(found))
    if goal.outcome is None and (term.random or (truth and term.op in ("partition", "disjoint"))):
        items = [(term, goal.env)] if term.random else items_of(ev, term.args, goal.env)
        reached = outcomes(ev, lambda: [_quietly(ev, *item) for item in items], True, typical)
        return [Goal(term, truth, goal.env, outcome) for outcome, _, _ in reached]
    if term.op == "not":
        return [goal.part(term.args[0], not truth)]
    if term.op in ("and", "or", "implies"):
        found = [goal.part(arg, truth != (term.op == "implies" and k == 0)) for k, arg in enumerate(term.args)]
        return found if truth == (term.op == "and") else random.sample(found, len(found))
    if term.op in ("iff", "eq", "ne") and term.args[0].kind is Kind.BOOL:
        changed = random.choice(term.args)
        return [goal.part(changed, True), goal.part(changed, False)]
    if term.op == "member" and truth and term.args[1].op in ("range", "ray", "filter"):
        value, domain = term.args
        if domain.op == "filter":
            return [goal.part(node("member", value, domain.args[0]), True)]
        return [goal.part(node(op, value, end), True) for op, end in zip(("ge", "le"), domain.args, strict=False)]
    return []


def _quietly(ev: Evaluator, term: Term, env: Env) -> Value:
    try:
        return ev.value(term, env)
    except NoValue:
        return None


def _culprit(ev: Evaluator, goal: Goal, random: Random) -> Goal:
    """The smallest unmet part of an unmet goal."""
    try:
        unmet = next((part for part in _parts(ev, goal, random) if not part.is_met(ev)), None)
    except (NoValue, Unset):
        return goal
    return _culprit(ev, unmet, random) if unmet else goal


def admissible(cell: Cell, value: Value) -> bool:
    """Whether the cell may hold the value. The evaluator relies on this, and does not check it."""
    if cell.role in ("real", "weight"):
        return cell.role == "real" or signs(value)[0] >= 0
    return type(value) is int and (value >= 0 or cell.role == "integer")


class Mender:
    """One attempt to meet some goals. A cell that was solved for is not moved again while another will do."""

    def __init__(self, ev: Evaluator, random: Random, fixed: Sequence[Cell] = ()) -> None:
        self.ev, self.random, self.fixed = ev, random, fixed
        self.pinned: dict[Cell, int] = {}

    def meet(self, goals: Sequence[Goal], moves: int) -> bool:
        """Afterwards `ev` is at the point reached, and if the goals are met it has evaluated them all."""
        first = 0  # goals before the one that failed last are looked at after it
        floor = self.ev.budget.left - _PATIENCE
        for move in range(moves + 1):
            order = [*range(first, len(goals)), *range(first)]
            unmet = next((place for place in order if not goals[place].is_met(self.ev)), None)
            if unmet is None:
                return True
            if move == moves or (move > 1 and self.ev.budget.left < floor):
                return False
            moved = self.mend(_culprit(self.ev, goals[unmet], self.random))
            if moved is None:
                return False
            self.ev, first = self.ev.elsewhere(moved), unmet
        return False

    def mend(self, goal: Goal) -> Point | None:
        """A point that differs in one cell: one that meets the goal if any is found, or else one at random."""
        probe = self.ev.elsewhere(point := self.ev.point)
        goal.is_met(probe)
        term = goal.statement
        if term.op == "independent" and goal.truth and (apart := self.set_apart(term, probe)):
            return apart
        cells = [cell for cell in probe.read if cell not in self.fixed and cell.role not in ("layout", "period")]
        numeric = term.op in COMPARISONS and (term.args[0].kind in SCALAR or term.args[0].kind is Kind.MATRIX)
        equation = numeric and term.op == ("eq" if goal.truth else "ne")
        cells.sort(
            key=lambda cell: self.pinned.get(cell, 0) + 2 * (cell.role not in _NUMBERS) * numeric + self.luck(cell)
        )
        # An irrational value spoils later equations, and in a probability space a rational one is seldom far off.
        irrational = equation and (not any(each.random for each in term.free) or self.random.random() < 0.1)
        for exactly in (True, False) if irrational else (True,):
            for cell in cells[: 6 if exactly else 2]:
                for value in self.values(goal, cell, numeric, equation) if exactly else self.roots(goal, cell):
                    if not admissible(cell, value) or value is point.cells[cell]:
                        continue
                    moved = point.changed(cell, value)
                    if type(value) is arb:
                        moved.roots[term, goal.env[: term.loose]] = cell
                    if goal.is_met(self.ev.elsewhere(moved)) or (equation and self.nearer(goal, moved)):
                        for each in cells if equation else []:
                            self.pinned[each] = self.pinned.get(each, 0) + 1
                        self.pinned[cell] = self.pinned.get(cell, 0) + 1
                        return moved
        if not cells:
            return None
        cell = self.random.choice(cells)
        return point.changed(cell, point.draw(cell))

    def set_apart(self, independence: Term, probe: Evaluator) -> Point | None:
        """The point with one of the variables that should be independent given a source of chance of its own."""
        point, given = probe.point, independence.args[0].free
        cells = [cell for cell in probe.read if cell.role == "layout" and cell.variable not in given]
        cells = [cell for cell in cells if point.cells[cell] != Layout.OWN]
        return point.changed(self.random.choice(cells), Layout.OWN) if cells else None

    def luck(self, cell: Cell) -> float:
        """Sizes and indices are moved less readily than real numbers."""
        return self.random.random() * 1.5 + 0.5 * (cell.role == "nat")

    def values(self, goal: Goal, cell: Cell, numeric: bool, equation: bool) -> Iterator[Value]:
        point, now = self.ev.point, self.ev.point.cells[cell]
        if cell.role == "bool":
            yield 1 - now
            return
        if not equation or cell.role not in _NUMBERS:
            yield point.draw(cell)
        if numeric and cell.role in _NUMBERS:
            place = self.first_difference(goal)
            roots = rational_roots(lambda x: self.gap_at(goal, cell, x, place), now)
            for root in self.random.sample(roots, len(roots)):
                steps = [0] if equation else self.random.sample(_OFFSETS, len(_OFFSETS))
                near = root if cell.role in ("real", "weight") or equation else int(fmpq(root).floor())
                yield from (exact(near + step) for step in steps)
        if cell.role in _NUMBERS and not (equation and cell.role == "real"):
            small = [0, 1, 2, 3, -1, fmpq(1, 2), 4, 6, 12] + ([-now] if isinstance(now, EXACT) else [])
            yield from self.random.sample(small, 4)

    def roots(self, goal: Goal, cell: Cell) -> Iterator[Value]:
        scalar = goal.statement.args[0].kind in SCALAR
        if scalar and cell.role == "real" and goal.outcome is None and all(type(each) is int for each in goal.env):
            radius = arb(2) ** (8 * min(len(self.ev.point.roots), 6) - 80)  # wide enough to absorb earlier balls
            yield from bracketed_roots(lambda x: self.gap_at(goal, cell, x, 0), radius)

    def gap_at(self, goal: Goal, cell: Cell, value: Value, place: int) -> Value:
        if cell.role not in ("real", "weight") and type(value) is fmpq:
            raise Undecided
        found = goal.gap(self.ev.elsewhere(self.ev.point.changed(cell, value)))
        return list(found)[place % (found.height * found.width)] if type(found) is Matrix else found

    def first_difference(self, goal: Goal) -> int:
        return next(iter(self.differences(goal, self.ev)), 0)

    def differences(self, goal: Goal, ev: Evaluator) -> list[int]:
        """Where the two sides of a matrix equation differ."""
        if goal.statement.args[0].kind is not Kind.MATRIX:
            return []
        try:
            return [place for place, entry in enumerate(goal.gap(ev)) if signs(entry) != (0, 0)]
        except NoValue:
            return []

    def nearer(self, goal: Goal, moved: Point) -> bool:
        return 0 < len(self.differences(goal, self.ev.elsewhere(moved))) < len(self.differences(goal, self.ev))
