"""Asking Z3 for values at which the claim fails. Sizes, and whatever it cannot express, keep their drawn values."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import reduce

import z3
from flint import fmpq

from stepcheck.refute.meaning import Evaluator
from stepcheck.refute.meaning.algebra import members
from stepcheck.refute.meaning.constructions import unfolded
from stepcheck.refute.meaning.point import Cell, Env, Point
from stepcheck.refute.search.problem import Problem
from stepcheck.refute.values.arithmetic import EXACT, exact
from stepcheck.refute.values.signals import NoValue, Undecided, Value
from stepcheck.terms import Term, node

_EFFORT = 60_000  # Z3's count of work
_BACKSTOP = 700  # milliseconds, for the loops in which Z3 does not count
_HIGHEST_POWER = 8

_OPERATIONS: dict[str, Callable[..., Value]] = {
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge", "neg")},
    "iff": operator.eq,
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: math.prod(xs),
    "and": z3.And,
    "or": z3.Or,
    "not": z3.Not,
    "implies": z3.Implies,
    "if": z3.If,
    "abs": lambda x: z3.If(x < 0, -x, x),
    "min": lambda *xs: reduce(lambda a, b: z3.If(a < b, a, b), xs),
    "max": lambda *xs: reduce(lambda a, b: z3.If(a < b, b, a), xs),
    "indicator": lambda holds: z3.ToReal(z3.If(holds, 1, 0)),
    "sign": lambda x: z3.ToReal(z3.If(x > 0, 1, z3.If(x < 0, -1, 0))),
    "floor": lambda x: z3.ToReal(z3.ToInt(x)),
    "ceil": lambda x: -z3.ToReal(z3.ToInt(-x)),
}
_FOLDS = {"sum": ("add", 0), "prod": ("mul", 1), "all": ("and", True), "any": ("or", False)}


class Proposer:
    """Asks each distinct question once."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.asked: set[tuple[Value, ...]] = set()

    def propose(self, ev: Evaluator) -> Point | None:
        problem = self.problem
        if problem.claim.op == "propto" or any(
            each.random for each in node("and", problem.claim, *problem.hypotheses).free
        ):
            return None
        question = _Question(ev)
        for statement in (*problem.hypotheses, node("not", problem.claim)):
            try:
                question.solver.add(question.translated(statement, ()))
            except NoValue:
                continue
        kept = tuple((cell, str(ev.point.cells[cell])) for cell in ev.read)
        if kept in self.asked or all(cell in ev.read for cell in question.unknowns):
            return None
        self.asked.add(kept)
        return question.answer()


class _Question:
    """Whatever `ev` has read keeps its value; the other cells are unknowns."""

    def __init__(self, ev: Evaluator) -> None:
        self.ev = ev
        self.context = z3.Context()  # in a fresh one, Z3's count of work is repeatable
        self.solver = z3.Solver(ctx=self.context)
        self.solver.set(rlimit=_EFFORT, timeout=_BACKSTOP)
        self.unknowns: dict[Cell, Value] = {}

    def answer(self) -> Point | None:
        point = self.ev.point
        kept = [(unknown, point.cells[cell]) for cell, unknown in self.unknowns.items() if cell in self.ev.read]
        self.solver.add(*[unknown == self.constant(value) for unknown, value in kept])
        if self.solver.check() != z3.sat:
            return None
        model = self.solver.model()
        for cell, unknown in self.unknowns.items():
            value = model.eval(unknown, model_completion=True)
            value = value.approx(12) if z3.is_algebraic_value(value) else value
            point.cells[cell] = exact(fmpq(value.numerator_as_long(), value.denominator_as_long()))
        return point

    def constant(self, value: Value) -> Value:
        if isinstance(value, bool):
            return z3.BoolVal(value, self.context)
        if not isinstance(value, EXACT) or fmpq(value).height_bits() > 512:
            raise Undecided
        return z3.RealVal(str(value), self.context)

    def unknown(self, cell: Cell) -> Value:
        if cell not in self.unknowns:
            name = f"x{len(self.unknowns)}"
            found = z3.Real(name, self.context) if cell.role == "real" else z3.ToReal(z3.Int(name, self.context))
            self.solver.add(*([found >= 0] if cell.role == "nat" else []))
            self.unknowns[cell] = found
        return self.unknowns[cell]

    def translated(self, term: Term, env: Env) -> Value:
        ev, term = self.ev, unfolded(term)
        ev.budget.spend(20)
        op, args = term.op, term.args
        if op in _OPERATIONS:
            return _OPERATIONS[op](*[self.translated(arg, env) for arg in args])
        if op in _FOLDS:
            join, unit = _FOLDS[op]
            bodies = [self.translated(args[1], (index, *env)) for index in members(ev, args[0], env)]
            return _OPERATIONS[join](self.constant(unit), *bodies)
        if op == "div":
            return self.quotient(*[self.translated(arg, env) for arg in args])
        if op == "pow" and type(n := exact(ev.value(args[1], env))) is int and abs(n) <= _HIGHEST_POWER:
            product = math.prod([self.translated(args[0], env)] * abs(n), start=self.constant(1))
            return product if n >= 0 else self.quotient(self.constant(1), product)
        if op == "sqrt":
            root = z3.FreshReal(ctx=self.context)
            self.solver.add(root >= 0, root * root == self.translated(args[0], env))
            return root
        if op == "member" and args[1].op in ("naturals", "integers"):
            value = self.translated(args[0], env)
            return z3.And(z3.IsInt(value), value >= 0) if args[1].op == "naturals" else z3.IsInt(value)
        if op in ("variable", "apply") and (cell := self.cell_of(term, env)):
            return self.unknown(cell)
        return self.constant(ev.value(term, env))

    def quotient(self, top: Value, bottom: Value) -> Value:
        self.solver.add(bottom != 0)
        return top / bottom

    def cell_of(self, term: Term, env: Env) -> Cell | None:
        """The cell that holds a variable or entry, if one does."""
        variable, index = (
            (term.args[0], self.ev.arguments(node("add", *term.args[1:]), env)) if term.args else (term, [])
        )
        probe = self.ev.elsewhere(self.ev.point)
        probe.value(term, env)
        place = tuple(map(exact, index))
        cells = [Cell(role, variable, place) for role in ("real", "integer", "nat")]
        return next((cell for cell in cells if cell in probe.read), None)
