"""Terms as Z3 formulas, and Z3's confirmation of a hypothesis about all numbers once its functions have bodies."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import reduce

import z3
from flint import fmpq

from stepcheck.backstop import timed
from stepcheck.refute.meaning.algebra import members
from stepcheck.refute.meaning.evaluator import Evaluator
from stepcheck.refute.meaning.point import Env
from stepcheck.refute.meaning.syntax import is_infinite, unfolded
from stepcheck.refute.meaning.variables import body_of, coefficients
from stepcheck.refute.values.arithmetic import EXACT, exact
from stepcheck.refute.values.signals import Undecided, Value
from stepcheck.terms import WHOLE, Kind, Term, element_sort, sort_of

_EFFORT = 60_000  # Z3's count of work
_BACKSTOP = 700  # milliseconds, for the loops in which Z3 does not count
_CHARGE = 15_000  # what one question costs the evaluator's budget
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


class Translation:
    """Bound variables may stand for Z3 expressions. What does not depend on those is evaluated."""

    def __init__(self, ev: Evaluator) -> None:
        self.ev = ev
        self.context = z3.Context()  # in a fresh one, Z3's count of work is repeatable
        self.solver = z3.Solver(ctx=self.context)
        self.solver.set(rlimit=_EFFORT, timeout=_BACKSTOP)
        self.conditions: list[Value] = []  # that no denominator is 0

    def check(self) -> Value:
        self.ev.budget.spend(_CHARGE)
        with timed(_BACKSTOP):
            return self.solver.check()

    def fresh(self, kind: Kind) -> Value:
        found = z3.ToReal(z3.FreshInt(ctx=self.context)) if kind in WHOLE else z3.FreshReal(ctx=self.context)
        self.solver.add(*([found >= 0] if kind is Kind.NAT else []))
        return found

    def constant(self, value: Value) -> Value:
        if isinstance(value, bool):
            return z3.BoolVal(value, self.context)
        if not isinstance(value, EXACT) or fmpq(value).height_bits() > 512:
            raise Undecided
        return z3.RealVal(str(value), self.context)

    def concrete(self, term: Term, env: Env) -> Env:
        """`env`, provided that the term can be evaluated in it."""
        if term.random or any(map(z3.is_expr, env[: term.loose])):
            raise Undecided
        return env

    def translated(self, term: Term, env: Env) -> Value:
        ev = self.ev
        ev.budget.spend(20)
        if term.op == "always":
            return self.other(term, env)
        term = unfolded(term)
        op, args = term.op, term.args
        if op == "bound":
            return value if z3.is_expr(value := env[term.data[0]]) else self.constant(value)
        if op in _OPERATIONS:
            return _OPERATIONS[op](*[self.translated(arg, env) for arg in args])
        if op in _FOLDS:
            join, unit = _FOLDS[op]
            indices = members(ev, args[0], self.concrete(args[0], env))
            return _OPERATIONS[join](self.constant(unit), *[self.translated(args[1], (k, *env)) for k in indices])
        if op == "div":
            return self.quotient(*[self.translated(arg, env) for arg in args])
        if op == "pow":
            n = exact(ev.value(args[1], self.concrete(args[1], env)))
            if type(n) is int and abs(n) <= _HIGHEST_POWER:
                product = math.prod([self.translated(args[0], env)] * abs(n), start=self.constant(1))
                return product if n >= 0 else self.quotient(self.constant(1), product)
        if op == "member" and args[1].op in ("reals", "anything", "naturals", "integers", "ray", "range", "filter"):
            return self.contains(args[1], self.translated(args[0], env), env)
        return self.other(term, env)

    def other(self, term: Term, env: Env) -> Value:
        ev, function = self.ev, term.args[0] if term.op == "apply" else term
        built = function.op == "variable" and function not in ev.point.constructions.recurrences
        if built and (body := body_of(ev, function)):
            arguments = [self.translated(arg, env) for arg in term.args[1:]]
            kinds = sort_of(function).parameters
            self.conditions += [z3.IsInt(x) for x, kind in zip(arguments, kinds, strict=True) if kind in WHOLE]
            argument = sum(k * each for k, each in enumerate(arguments, 1))
            return self.translated(body.term, (argument, *coefficients(ev, function)))
        return self.constant(ev.value(term, self.concrete(term, env)))

    def quotient(self, top: Value, bottom: Value) -> Value:
        self.conditions.append(bottom != 0)
        return top / bottom

    def contains(self, domain: Term, value: Value, env: Env) -> Value:
        if domain.op == "filter":
            return z3.And(self.contains(domain.args[0], value, env), self.translated(domain.args[1], (value, *env)))
        if domain.op in ("reals", "anything"):
            return self.constant(True)
        if domain.op == "interval" and not any(end.kind is Kind.INFINITE for end in domain.args):
            a, b = (self.translated(end, env) for end in domain.args)
            return (value - a) * (value - b) < 0
        if domain.op not in ("naturals", "integers", "ray", "range"):
            raise Undecided
        ends = [self.translated(end, env) for end in domain.args]
        self.conditions += map(z3.IsInt, ends)
        bounds = zip((operator.ge, operator.le), [0] if domain.op == "naturals" else ends, strict=False)
        return z3.And(z3.IsInt(value), *[bound(value, end) for bound, end in bounds])


def is_valid(ev: Evaluator, statement: Term, env: Env) -> bool:
    """Whether Z3 shows a universal statement defined and true."""
    translation = Translation(ev)
    while statement.op == "all" and is_infinite(statement.args[0]):
        kind = element_sort(statement).kind
        value = translation.fresh(kind)
        inside = translation.contains(statement.args[0], value, env)
        if not all(z3.is_true(z3.simplify(each)) for each in translation.conditions):
            return False
        translation.solver.add(inside)
        statement, env = statement.args[1], (value, *env)
    body = translation.translated(statement, env)
    translation.solver.add(z3.Not(z3.And(body, *translation.conditions)))
    return bool(translation.check() == z3.unsat)
