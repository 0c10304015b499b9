"""Terms to SymPy's expressions, which have the same value wherever the term is defined."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce

import sympy

from stepcheck.symbolic.vocabulary import ASSUMPTIONS, CONSTANTS, HEADS, Expression, Untranslatable
from stepcheck.terms import Kind, Term, instance, opened, sort_of

_SPELT_OUT: dict[str, Callable[..., Expression]] = {
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
    "exp": sympy.exp,
    "ln": sympy.log,
    "sqrt": sympy.sqrt,
    "iff": sympy.Equivalent,
    "if": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
    "indicator": lambda condition: sympy.Piecewise((1, condition), (0, True)),
    "inv": lambda matrix, *_: matrix**-1,
    "scalar": lambda matrix: matrix[0, 0],
    "entry": lambda matrix, row, column: matrix[row - 1, column - 1],
    "symmetric": sympy.Q.symmetric,
    "invertible": lambda matrix, *_: sympy.Q.invertible(matrix),
    "posdef": lambda matrix, *_: sympy.Q.symmetric(matrix) & sympy.Q.positive_definite(matrix),
}
_ON_MATRICES = {"add": operator.add, "mul": operator.mul, "pow": operator.pow}


class Writer:
    def __init__(self) -> None:
        self.heads: dict[Term, Expression] = {}  # the symbol, base or function that stands for each variable

    def expression(self, term: Term) -> Expression:
        op, args = term.op, term.args
        if term.random or op in ("P", "E", "Var", "Cov"):
            raise Untranslatable("events and random values have no counterpart in SymPy")
        match op:
            case "number":
                return sympy.Rational(term.data.numerator, term.data.denominator)
            case "decimal" | "abbreviation":
                return self.expression(args[0])
            case "variable":
                return self._head(term)
            case "apply" if args[0].op == "variable":
                head, values = self._head(args[0]), tuple(map(self.expression, args[1:]))
                return head[values] if sort_of(args[0]).indexed else head(*values)
            case "shaped" if args[0].op == "variable":
                return self._head(args[0], *map(self.expression, args[1:]))
            case "member":
                return self._member(self.expression(args[0]), args[1])
            case "sum" | "series" | "prod":
                return self._repeated(term)
            case "integral" if args[0].op == "interval":
                symbol, body = self._opened(term)
                return sympy.Integral(body, (symbol, *map(self.expression, args[0].args)))
            case "limit" if args[0].op == "approach":
                symbol, body = self._opened(term)
                side = args[0].data if args[0].data in ("+", "-") else "+-"
                return sympy.Limit(body, symbol, self.expression(args[0].args[0]), side)
            case "derivative":
                return self._derivative(term)
            case "at":
                return self.expression(instance(term, args[0]))
        if op in CONSTANTS:
            return CONSTANTS[op]
        if term.kind is Kind.MATRIX and op in _ON_MATRICES:
            return reduce(_ON_MATRICES[op], map(self.expression, args))
        build = _SPELT_OUT.get(op) or HEADS.get(op)
        if not build or (op in ("eq", "ne") and args[0].kind is Kind.SET):
            raise Untranslatable(f"`{op}`, as it is used here, has no counterpart in SymPy")
        return build(*map(self.expression, args))

    def _head(self, variable: Term, *sizes: Expression) -> Expression:
        if variable not in self.heads:
            name, sort = variable.data.name or "t", sort_of(variable)
            while any(name == each.name for each in self.heads.values()):
                name += "_"
            if sizes:
                self.heads[variable] = sympy.MatrixSymbol(name, *sizes)
            elif sort.kind in ASSUMPTIONS:
                maker = sympy.IndexedBase if sort.indexed else sympy.Function if sort.parameters else sympy.Symbol
                self.heads[variable] = maker(name, **ASSUMPTIONS[sort.kind])
            else:
                raise Untranslatable(f"`{name}` is of a sort that has no counterpart in SymPy")
        return self.heads[variable]

    def _opened(self, binder: Term, *conditions: Term) -> tuple[Expression, ...]:
        """The symbol, the body and the filters. The symbol assumes no sign, and can capture no other."""
        bound, body = opened(binder, *self.heads)
        taken = {each.data.name for each in binder.args[1].free}.union(each.name for each in self.heads.values())
        name = bound.data.name or "t"
        while name in taken.union(each.data.name for each in binder.args[0].free if binder.op != "derivative"):
            name += "_"
        self.heads[bound] = sympy.Symbol(name, **ASSUMPTIONS[Kind.REAL if bound.kind is Kind.REAL else Kind.INTEGER])
        inside = [self.expression(each) for each in (body, *[instance(each, bound) for each in conditions])]
        return self.heads.pop(bound), *inside

    def _repeated(self, binder: Term) -> Expression:
        """An upper bound is kept from falling below the empty range, where SymPy would take terms away."""
        domain, filters = binder.args[0], []
        while domain.op in ("filter", "abbreviation"):
            filters += [domain] * (domain.op == "filter")
            domain = domain.args[0]
        if domain.op not in ("range", "ray"):
            raise Untranslatable("SymPy's sums and products run over ranges alone")
        lower, *upper = map(self.expression, domain.args)
        symbol, body, *conditions = self._opened(binder, *filters)
        if conditions:
            body = sympy.Piecewise((body, sympy.And(*conditions)), (int(binder.op == "prod"), True))
        last = sympy.Max(upper[0], lower - 1) if upper else sympy.oo
        return (sympy.Product if binder.op == "prod" else sympy.Sum)(body, (symbol, lower, last))

    def _derivative(self, binder: Term) -> Expression:
        point = binder.args[0]
        if point.op == "variable" and point.kind is Kind.REAL and point not in binder.args[1].free:
            return sympy.Derivative(self.expression(instance(binder, point)), self.expression(point))
        symbol, body = self._opened(binder)
        return sympy.Subs(sympy.Derivative(body, symbol), symbol, self.expression(point))

    def _member(self, value: Expression, domain: Term) -> Expression:
        if domain.op not in ("range", "ray", "interval"):
            return sympy.Contains(value, self.expression(domain))
        lower, upper, *_ = *map(self.expression, domain.args), sympy.oo
        if domain.op == "interval":
            return sympy.Or(sympy.And(lower < value, value < upper), sympy.And(upper < value, value < lower))
        return sympy.And(sympy.Contains(value, sympy.S.Integers), lower <= value, value <= upper)
