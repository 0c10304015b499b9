"""Drawing the cells of a point, in ways that make its hypotheses likely to hold."""

from __future__ import annotations

from random import Random

from flint import fmpq

from stepcheck.refute.meaning.bodies import BODIES, SMOOTH
from stepcheck.refute.meaning.constructions import Constructions
from stepcheck.refute.meaning.point import Cell, Point
from stepcheck.refute.meaning.variables import Form, Layout
from stepcheck.refute.search.problem import Problem
from stepcheck.refute.values.arithmetic import exact
from stepcheck.refute.values.signals import Value
from stepcheck.terms import Kind, Term, sort_of, variable


def _numbers(text: str) -> list[Value]:
    return [exact(fmpq(*map(int, each.split("/")))) for each in text.split()]


_FRACTIONS = _numbers("1/3 2/5 3/7 3/4 1/5 5/8 2/3 5/7 1/4 4/5 2/7 3/5")
_POSITIVE = _numbers("2 3 3/2 5/3 7/4 5/2 4/3 7/3 2/3 3/5 1/3 3/4")
_SIGNED = _POSITIVE + [-each for each in _POSITIVE]
_EDGES = _numbers("0 0 1 1 -1 2 1/2")
_SMALL = _numbers("1 -1 2 -2 0 3 1/2 -1/2")
_WIDE = _numbers("10 -10 1/10 -1/10 7 -5 25 1/100 99/100 100 1 0 4 -4")

# Each style is where real numbers are drawn from, and where naturals are. Attempts take them in turn.
_STYLES = [
    (_POSITIVE, [2, 3]),
    (_SIGNED, [2, 3, 1]),
    (_FRACTIONS, [2, 1, 3]),
    (_EDGES, [0, 1]),
    (_SMALL, [1, 2, 3]),
    (_SIGNED, [3, 4, 2]),
    (_EDGES, [0, 1, 2]),
    (_WIDE, [0, 1, 2, 5, 7]),
]


def drawn_point(problem: Problem, attempt: int) -> Point:
    built = problem.constructions[attempt % len(problem.constructions)]
    return Point(built, _Drawer(problem, built, attempt))


class _Drawer:
    """Draws the cells of one point."""

    def __init__(self, problem: Problem, built: Constructions, attempt: int) -> None:
        self.problem, self.built, self.attempt, self.random = problem, built, attempt, Random(attempt)
        self.reals, self.naturals = _STYLES[attempt % len(_STYLES)]
        self.generic = attempt % len(_STYLES) < 3
        if attempt % 5 == 4 and attempt > 8 and (unusual := [each for each in problem.constants if each not in _SMALL]):
            self.reals = unusual + _EDGES[:3]
            self.naturals = [abs(each) for each in self.reals if type(each) is int] or self.naturals
        self.mood = self.random.random() if attempt > 1 else 0  # shared by the variables, so that they are built alike
        self.used: set[Value] = set()
        self.coins = 0
        self.truths: dict[Term, int] = {}
        self.sure: dict[Term, bool] = {}

    def __call__(self, cell: Cell) -> Value:
        pick, owner = self.random.choice, cell.variable or variable("")
        marks = self.problem.marks.get(owner, set())
        match cell.role:
            case "nat" | "integer" | "real" if "matched" in marks and cell.place and self.attempt % 2:
                return pick([1, 2])  # so that an equation between random values sometimes holds
            case "real":
                return self.real(owner)
            case "nat" if "dimension" in marks:
                return pick([2, 2, 2, 3, 1] if self.attempt else [2])
            case "nat":
                return pick([0, 1, 2, 1, 2, 3] if owner.random else self.naturals)
            case "integer":
                return pick(self.naturals) * pick([1, 1, -1] if self.attempt else [1]) - pick([0, owner.random])
            case "bool" if self.attempt % 4 == 3 and self.sure.setdefault(owner, self.random.random() < 0.6):
                return 1  # an event that is sure is independent of everything
            case "bool":  # a constant event is dull, so the second outcome mostly differs from the first
                last = self.truths.get(owner)
                self.truths[owner] = pick([0, 1] if last is None else [1 - last] * 3 + [last])
                return self.truths[owner]
            case "weight":
                return pick([1, 2, 3, 4] if self.generic else [1, 1, 1, 1, 0] if self.reals is _EDGES else [1])
            case "size" if owner.random:
                return pick([2, 2, 2, 3] if self.attempt > 3 else [2])
            case "size" if owner.kind is Kind.SET:
                return pick([2, 3, 2, 1] if self.generic else [2, 1, 0, 3])
            case "size":  # two equally likely outcomes make every variance a square
                return pick([3, 4] if self.generic else [2, 2, 2, 4, 3])
            case "choice" if cell.place == ("coins",):
                self.coins += 1
                return self.coins
            case "choice":
                return self.random.randrange(60)
            case "body":
                return self.body(owner, marks)
            case "period":
                return self.period(owner, marks)
            case "form":
                return self.form(marks)
        return self.layout(marks)

    def real(self, owner: Term) -> Value:
        """Generic values differ from one another. Matrices have whole entries, which are quicker."""
        pool = [1, 2, -1, 3, -2, 4, -3] if self.generic and owner.kind is Kind.MATRIX else self.reals
        fresh = [each for each in pool if each not in self.used] if self.generic else pool
        self.used.add(value := self.random.choice(fresh or pool))
        return value

    def body(self, owner: Term, marks: set[str]) -> int:
        """A place in `BODIES`, counted from 1; 0 for a table."""
        choose = self.random.randint
        if owner in self.built.recurrences:
            return 0
        if sort_of(owner).indexed:
            wanted = "formula" in marks or ("everywhere" in marks and self.random.random() < 0.4)
            return self.random.choice([6, 6, 5, 2, 1, 3]) if wanted else 0
        if not marks & {"formula", "everywhere", "continuous", "smooth"} and self.attempt % 2:
            return 0
        if self.attempt < 3:
            return (3, 7, 4)[self.attempt]
        return choose(1, SMOOTH if "smooth" in marks else SMOOTH + 1 if "continuous" in marks else len(BODIES))

    def period(self, owner: Term, marks: set[str]) -> int:
        if marks & {"iid", "identical", "formula"}:
            return 1
        if owner.random and marks & {"equation", "product", "chance"} and 0.3 < self.mood < 0.55:
            return 1
        return self.random.choice([3, 2, 1, 4]) if "everywhere" in marks else 0

    def form(self, marks: set[str]) -> int:
        if "posdef" in marks:
            return Form.POSITIVE
        if "equation" in marks and self.mood > 0.4:
            return self.random.choice([Form.ORTHOGONAL, Form.ORTHOGONAL, Form.DIAGONAL, Form.SYMMETRIC])
        return Form.SYMMETRIC if "symmetric" in marks else Form.GENERAL

    def layout(self, marks: set[str]) -> int:
        apart = marks & {"independent", "iid", "product"}
        if self.built.parents and self.mood > 0.85:
            return Layout.PARITY
        if self.built.parents and not marks & {"independent", "iid", "conditional"} and self.attempt % 3 == 1:
            return Layout.CHILD
        if "iid" in marks and self.mood > 0.6:
            return Layout.PAIRED
        if self.mood > 0.7 and marks - {"matched"} and "iid" not in marks:
            return self.random.choice([Layout.SHARED, Layout.SHARED, Layout.ROW, Layout.OWN])
        if "distributed" in marks and not apart:
            return Layout.OWN if self.mood < 0.5 else Layout.SHARED
        if marks & {"given", "partition", "disjoint"} and not (apart and self.mood > 0.4):
            return Layout.SHARED
        if "conditional" in marks and not apart:
            return self.random.choice([Layout.MIXED, Layout.MIXED, Layout.OWN][: 2 + self.attempt % 2])
        return Layout.OWN if apart else Layout.SHARED
