"""Asking Z3 for values at which the claim fails. Sizes, and whatever it cannot express, keep their drawn values."""

from __future__ import annotations

from contextlib import suppress

import z3
from flint import fmpq

from stepcheck.refute.meaning import Evaluator
from stepcheck.refute.meaning.formulas import Translation
from stepcheck.refute.meaning.point import Cell, Env, Point
from stepcheck.refute.search.problem import Problem
from stepcheck.refute.values.arithmetic import exact
from stepcheck.refute.values.signals import NoValue, Value
from stepcheck.terms import Kind, Term, node


class Proposer:
    """Asks each distinct question once."""

    def __init__(self, problem: Problem) -> None:
        self.statements = (*problem.hypotheses, node("not", problem.claim))
        self.asked: set[tuple[Value, ...]] = set()

    def propose(self, ev: Evaluator) -> Point | None:
        question = _Question(ev)
        for statement in self.statements:
            with suppress(NoValue):
                question.solver.add(question.translated(statement, ()))
        kept = tuple((cell, str(ev.point.cells[cell])) for cell in ev.read)
        if kept in self.asked or all(cell in ev.read for cell in question.unknowns):
            return None
        self.asked.add(kept)
        return question.answer()


class _Question(Translation):
    """Whatever `ev` has read keeps its value; the other cells are unknowns."""

    def __init__(self, ev: Evaluator) -> None:
        super().__init__(ev)
        self.unknowns: dict[Cell, Value] = {}

    def answer(self) -> Point | None:
        point = self.ev.point
        kept = [(unknown, point.cells[cell]) for cell, unknown in self.unknowns.items() if cell in self.ev.read]
        self.solver.add(*self.conditions, *[unknown == self.constant(value) for unknown, value in kept])
        if self.check() != z3.sat:
            return None
        model = self.solver.model()
        for cell, unknown in self.unknowns.items():
            value = model.eval(unknown, model_completion=True)
            value = value.approx(12) if z3.is_algebraic_value(value) else value
            point.cells[cell] = exact(fmpq(value.numerator_as_long(), value.denominator_as_long()))
        return point

    def other(self, term: Term, env: Env) -> Value:
        if term.op == "sqrt":
            root = self.fresh(Kind.REAL)
            self.solver.add(root >= 0, root * root == self.translated(term.args[0], env))
            return root
        cell = self.cell_of(term, self.concrete(term, env)) if term.op in ("variable", "apply") else None
        if cell is None:
            return super().other(term, env)
        if cell not in self.unknowns:
            self.unknowns[cell] = self.fresh(Kind(cell.role))
        return self.unknowns[cell]

    def cell_of(self, term: Term, env: Env) -> Cell | None:
        """The cell that holds a variable or entry, if one does."""
        place = tuple(exact(self.ev.value(index, env)) for index in term.args[1:])
        probe = self.ev.elsewhere(self.ev.point)
        probe.value(term, env)
        cells = [Cell(role, term.args[0] if term.args else term, place) for role in ("real", "integer", "nat")]
        return next((cell for cell in cells if cell in probe.read), None)
