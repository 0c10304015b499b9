"""SymPy's expressions to terms. Wherever the term is defined, it has the expression's value."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import count, pairwise

import sympy
from sympy.assumptions import AppliedPredicate
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from stepcheck.symbolic.assumptions import PREDICATES
from stepcheck.symbolic.vocabulary import CONSTANTS, HEADS, Expression, Untranslatable
from stepcheck.terms import (
    EULER,
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Kind,
    Term,
    add,
    bind,
    conjunction,
    make,
    minus,
    mul,
    node,
    number,
    over,
    power,
    variable,
)

_HALF = number(Fraction(1, 2))
_OPERATORS = {head: op for op, head in HEADS.items()} | {sympy.MatAdd: "add", sympy.MatMul: "mul"}
_CONSTANTS = {value: make(op) for op, value in CONSTANTS.items()} | {
    -sympy.oo: node("neg", INFINITY),
    sympy.S.Naturals: node("ray", ONE),
}
_SPELT_OUT: dict[Expression, Callable[..., Term]] = {
    sympy.exp: lambda x: power(EULER, x),
    sympy.cot: lambda x: over(node("cos", x), node("sin", x)),
    sympy.sec: lambda x: over(ONE, node("cos", x)),
    sympy.csc: lambda x: over(ONE, node("sin", x)),
    sympy.coth: lambda x: over(node("cosh", x), node("sinh", x)),
    sympy.sech: lambda x: over(ONE, node("cosh", x)),
    sympy.csch: lambda x: over(ONE, node("sinh", x)),
    sympy.asinh: lambda x: node("log", add(x, power(add(mul(x, x), ONE), _HALF))),
    sympy.acosh: lambda x: node("log", add(x, power(add(mul(x, x), MINUS_ONE), _HALF))),
    sympy.atanh: lambda x: mul(_HALF, node("log", over(add(ONE, x), minus(ONE, x)))),
    sympy.erfc: lambda x: minus(ONE, node("erf", x)),
    sympy.Mod: lambda x, y: minus(x, mul(y, node("floor", over(x, y)))),
    sympy.frac: lambda x: minus(x, node("floor", x)),
    sympy.Heaviside: lambda x, at_zero: node(
        "if", node("gt", x, ZERO), ONE, node("if", node("lt", x, ZERO), ZERO, at_zero)
    ),
    sympy.Equivalent: lambda *sides: conjunction(*[node("iff", *pair) for pair in pairwise(sides)]),
    sympy.Inverse: lambda matrix, *_: node("inv", matrix),
    MatrixElement: lambda matrix, *place: node("entry", matrix, *map(_counted_from_one, place)),
    **dict.fromkeys([sympy.re, sympy.conjugate, sympy.UnevaluatedExpr], lambda x: x),
}
_ADVICE = {
    "ImaginaryUnit": "numbers are real",
    "ComplexInfinity": "SymPy has divided by zero",
    "NaN": "SymPy has met an undefined value",
    "ImmutableDenseMatrix": "use a MatrixSymbol, or check each entry",
    "RandomSymbol": "write random values as text, such as `E(X)`",
}


class Reader(ABC):
    """A subclass says what the free symbols stand for."""

    def __init__(self) -> None:
        self._bound: dict[Expression, Term] = {}
        self._least: dict[Expression, Expression] = {}  # each index, as its lower bound plus a natural number
        self._serials = count(1)

    @abstractmethod
    def free(self, head: Expression, arity: int = 0) -> Term:
        """The variable for a symbol, a matrix symbol, the base of an indexed symbol or an undefined function."""

    def name(self, symbol: Expression) -> str:
        return str(symbol.name)

    def term(self, expression: Expression) -> Term:
        head, args = type(expression), expression.args
        if expression in _CONSTANTS and not expression.is_Float:
            return _CONSTANTS[expression]
        match expression:
            case sympy.Rational():
                return number(Fraction(int(expression.p), int(expression.q)))
            case sympy.Float():
                return _exact(expression)
            case sympy.Symbol() | sympy.MatrixSymbol():
                return self._bound.get(expression) or self.free(expression)
            case sympy.Idx() if len(args) == 1:
                return self.term(expression.label)
            case sympy.Indexed():
                return node("apply", self.free(expression.base, len(args) - 1), *map(self.term, expression.indices))
            case AppliedUndef() if args:
                return node("apply", self.free(head, len(args)), *map(self.term, args))
            case sympy.Add() if not expression.is_Matrix:
                return add(*map(self.term, expression.as_ordered_terms()))
            case sympy.log() if len(args) == 2:
                return over(*[node("log", self.term(arg)) for arg in args])
            case sympy.beta() if len(args) == 1:
                return node("beta", *[self.term(args[0])] * 2)
            case sympy.polygamma() if args[0] == 0:
                return node("digamma", self.term(args[1]))
            case sympy.KroneckerDelta() if len(args) == 2:
                return node("indicator", node("eq", *map(self.term, args)))
            case sympy.MatPow() if head is sympy.MatPow and args[1].is_negative:
                return power(node("inv", self.term(args[0])), self.term(-args[1]))
            case sympy.MatPow() if head is sympy.MatPow:
                return node("pow", *map(self.term, args))
            case sympy.Piecewise():
                return self._choice(args)
            case sympy.Sum() | sympy.Product():
                return self._repeated(head is sympy.Sum, expression.function, expression.limits)
            case sympy.Integral():
                return self._integral(expression.function, expression.limits)
            case sympy.Derivative():
                return self._derivative(expression)
            case sympy.Subs():
                return self._substituted(expression.expr, list(zip(*args[1:], strict=True)))
            case sympy.Limit():
                return self._limit(*args)
            case sympy.Contains() if isinstance(args[1], sympy.Interval):
                return self._between(self.term(args[0]), args[1])
            case sympy.Contains():
                return node("member", *map(self.term, args))
            case AppliedPredicate():
                return self._predicate(str(expression.function.name), expression.arguments)
        if head in _SPELT_OUT:
            return _SPELT_OUT[head](*map(self.term, args))
        if head in _OPERATORS:
            operands = tuple(map(self.term, args))
            return (
                operands[0]
                if head in (sympy.MatAdd, sympy.MatMul) and not args[1:]
                else make(_OPERATORS[head], operands)
            )
        advice = _ADVICE.get(head.__name__)
        raise Untranslatable(f"SymPy's `{head.__name__}` has no counterpart here" + (f": {advice}" if advice else ""))

    @contextmanager
    def _binding(self, symbol: Expression, least: Expression = None) -> Iterator[Term]:
        """A bound variable takes the values of its range, whatever its symbol assumes."""
        if isinstance(symbol, sympy.Idx):
            symbol = symbol.label
        if not isinstance(symbol, sympy.Symbol):
            raise Untranslatable(f"only a symbol can be a bound variable, not `{symbol}`")
        outer = self._bound, self._least
        bound = variable(self.name(symbol), Kind.REAL, next(self._serials))
        values = sympy.Dummy() if least is None else self._signed(least) + sympy.Dummy(nonnegative=True, integer=True)
        self._bound, self._least = {**self._bound, symbol: bound}, {**self._least, symbol: values}
        yield bound
        self._bound, self._least = outer

    def _signed(self, expression: Expression) -> Expression:
        """In symbols that assume all that is known of their signs."""
        return expression.xreplace(self._least) if not expression.is_Rational else expression

    def know_natural(self, symbol: Expression) -> None:
        self._least[symbol] = sympy.Dummy(nonnegative=True, integer=True)

    def _choice(self, branches: Sequence[Expression]) -> Term:
        *guarded, (otherwise, last) = branches
        if last is not sympy.true:
            raise Untranslatable("a Piecewise needs a last branch `(value, True)`")
        term = self.term(otherwise)
        for value, condition in reversed(guarded):
            term = node("if", self.term(condition), self.term(value), term)
        return term

    def _repeated(self, is_sum: bool, body: Expression, limits: Sequence[Expression]) -> Term:
        """To SymPy a range that runs backwards takes away the terms between its ends. Ours would be empty."""
        if not limits:
            return self.term(body)
        *inner, (index, lower, upper) = limits
        if lower.is_infinite or (upper.is_infinite and not (is_sum and upper is sympy.oo)):
            raise Untranslatable("the only infinite range is that of a Sum up to `oo`")

        def over_range(first: Expression, last: Expression) -> Term:
            start = self.term(first)
            domain = node("ray", start) if last is sympy.oo else node("range", start, self.term(last))
            op = "series" if last is sympy.oo else "sum" if is_sum else "prod"
            with self._binding(index, first) as bound:
                return bind(op, domain, bound, self._repeated(is_sum, body, inner), bound.data.name)

        if upper is sympy.oo or is_evidently_nonnegative(self._signed(upper - lower + 1)):
            return over_range(lower, upper)
        return (minus if is_sum else over)(over_range(lower, upper), over_range(upper + 1, lower - 1))

    def _integral(self, body: Expression, limits: Sequence[Expression]) -> Term:
        if not limits:
            return self.term(body)
        *inner, (symbol, *ends) = limits
        if len(ends) != 2:
            raise Untranslatable("an Integral needs both its limits; to check an antiderivative, differentiate it")
        interval = node("interval", *map(self.term, ends))
        with self._binding(symbol) as bound:
            return bind("integral", interval, bound, self._integral(body, inner), bound.data.name)

    def _derivative(self, derivative: Expression) -> Term:
        term = self.term(derivative.expr)
        for symbol, order in derivative.variable_count:
            if not isinstance(symbol, sympy.Symbol) or not order.is_Integer or order > 100:
                raise Untranslatable("a Derivative must be by a symbol, and its order a small number")
            point = self.term(symbol)
            for _ in range(order):
                term = bind("derivative", point, point, term, point.data.name)
        return term

    def _substituted(self, body: Expression, values: Sequence[tuple[Expression, Expression]]) -> Term:
        """The values go in all at once, so each is read outside all the binders."""

        def inside(pending: Sequence[tuple[Expression, Term]]) -> Term:
            if not pending:
                return self.term(body)
            with self._binding(pending[0][0]) as bound:
                return bind("at", pending[0][1], bound, inside(pending[1:]), bound.data.name)

        return inside([(symbol, self.term(value)) for symbol, value in values])

    def _limit(self, body: Expression, symbol: Expression, point: Expression, direction: Expression) -> Term:
        """SymPy's limit is from the right unless it says otherwise. That of an integer symbol is a sequence's."""
        if symbol.is_integer and point is not sympy.oo:
            raise Untranslatable(f"the integer `{symbol}` can only tend to `oo`")
        side = "nat" if symbol.is_integer else "" if point.is_infinite or direction.name == "+-" else direction.name
        if side == "nat" and (symbol.is_even or symbol.is_odd or symbol.is_prime or symbol.is_composite):
            raise Untranslatable(f"a limit runs through all the integers, and `{symbol}` leaves some out")
        approach = make("approach", (self.term(point),), side)
        with self._binding(symbol) as bound:
            return bind("limit", approach, bound, self.term(body), bound.data.name)

    def _between(self, value: Term, interval: Expression) -> Term:
        ends = [("gt", "ge", interval.left, interval.left_open), ("lt", "le", interval.right, interval.right_open)]
        return conjunction(
            *[
                node(strict if is_open else weak, value, self.term(end))
                for strict, weak, end, is_open in ends
                if not end.is_infinite
            ]
        )

    def _predicate(self, name: str, arguments: Sequence[Expression]) -> Term:
        if name in ("symmetric", "invertible"):
            return node(name, *map(self.term, arguments))
        if name not in PREDICATES:
            raise Untranslatable(f"`Q.{name}` has no counterpart here: state it as text")
        return PREDICATES[name](self.term(arguments[0]))


def is_evidently_nonnegative(expression: Expression) -> bool:
    """SymPy guesses the sign of an irrational constant, so an expression that has one is never evident."""
    guessed = any(part.is_number and not part.is_Rational for part in sympy.preorder_traversal(expression))
    return not guessed and bool(expression.is_nonnegative)


def _counted_from_one(index: Term) -> Term:
    return number(index.data + 1) if index.op == "number" else add(index, ONE)


def _exact(value: Expression) -> Term:
    """A Float is a binary fraction. It is taken only where that is the decimal that it prints as."""
    exact = sympy.Rational(value)
    fraction = Fraction(int(exact.p), int(exact.q))
    if fraction != Fraction(str(value)):
        raise Untranslatable(f"the Float {value} is rounded: write a Rational, or the decimal as text")
    return number(fraction)
