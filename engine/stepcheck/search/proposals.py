"""Asking SymPy for certificates. Terms go and come back as trees, never as text; its answers prove nothing."""

from __future__ import annotations

import sys
from collections.abc import Callable
from fractions import Fraction
from itertools import count
from typing import Any

from stepcheck.search.context import Context
from stepcheck.search.polynomials import is_arithmetic
from stepcheck.search.registry import Stuck, needed
from stepcheck.terms import EULER, ONE, ZERO, Term, add, less, mul, node, number, power

Expression = Any  # SymPy's
MOST_CALLS = 1_500_000  # of Python functions, for one answer: some of SymPy's searches never end
MOST_DEGREE = 200  # SymPy's polynomials are dense, so that one call can take as long as their degree is high
COST = 300  # to the budget
_SAME_NAME = ("log", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "erf")


class _TooLong(BaseException):
    """Not an Exception, which SymPy would catch."""


class Translation:
    """Whatever does not hold the variable is a symbol to SymPy, with its sign if that is known."""

    def __init__(self, ctx: Context, x: Term) -> None:
        self.ctx, self.x = ctx, x
        self.symbols: dict[Term, Expression] = {}

    def expression(self, term: Term) -> Expression:
        import sympy

        if term.op == "number":
            return sympy.Rational(term.data.numerator, term.data.denominator)
        if term.op in ("pi", "e"):
            return sympy.pi if term.op == "pi" else sympy.E
        if term is self.x or not (self.x in term.free or is_arithmetic(term) or not term.free):
            sign = "positive" if self.ctx.prove(less(ZERO, term)) else "real"
            return self.symbols.setdefault(term, sympy.Symbol(f"v{len(self.symbols)}", **{sign: True}))
        degrees = term.args[-1].subterms() if term.op in ("pow", "sin", "cos", "tan", "sinh", "cosh", "tanh") else ()
        if any(part.op == "number" and abs(part.data.numerator) > MOST_DEGREE for part in degrees):
            raise Stuck
        head = {"add": "Add", "mul": "Mul", "pow": "Pow"}.get(term.op, term.op if term.op in _SAME_NAME else None)
        return getattr(sympy, needed(head))(*map(self.expression, term.args))

    def term(self, expression: Expression) -> Term:
        named = {symbol: term for term, symbol in self.symbols.items()}
        if expression in named:
            return named[expression]
        if expression.is_Rational:
            return number(Fraction(int(expression.p), int(expression.q)))
        if expression.is_Piecewise:  # the branch for parameters in general position
            general = [value for value, condition in expression.args if not condition.is_Equality]
            return self.term(general[0])
        head, args = type(expression).__name__, [self.term(arg) for arg in expression.args]
        match head:
            case "Pi" | "Exp1":
                return node("pi") if head == "Pi" else EULER
            case "exp":
                return power(EULER, args[0])
            case "log":
                return node("log", node("abs", args[0]))
            case "asinh":
                return node("log", add(args[0], power(add(mul(*args, *args), ONE), number(Fraction(1, 2)))))
            case _ if head in ("Add", "Mul", "Pow", "Abs", *_SAME_NAME):
                return node(head.lower(), *args)
        raise Stuck


def _bounded(work: Callable[[], Expression]) -> Expression:
    """The result, unless it takes too many calls or SymPy fails in one of its many ways."""
    calls = count()

    def watch(*_: object) -> None:
        if next(calls) > MOST_CALLS:
            raise _TooLong

    before = sys.gettrace()
    sys.settrace(watch)
    try:
        return work()
    except (_TooLong, Exception) as error:
        raise Stuck from error
    finally:
        sys.settrace(before)


def antiderivative(ctx: Context, body: Term, x: Term) -> Term:
    translation = Translation(ctx, x)
    integrand, symbol = translation.expression(body), translation.expression(x)
    ctx.spend(COST)

    import sympy
    from sympy.core.cache import clear_cache

    clear_cache()  # so that the count of calls does not depend on earlier questions
    return translation.term(_bounded(lambda: sympy.integrate(integrand, symbol, meijerg=False, conds="none")))
