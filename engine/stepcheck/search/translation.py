"""An integrand as SymPy is to see it, and its answer as a term. Both are loose, since the answer is only a proposal."""

from __future__ import annotations

import sympy

from stepcheck.search.context import Context
from stepcheck.search.polynomials import is_arithmetic
from stepcheck.search.registry import Stuck
from stepcheck.symbolic.reading import Reader
from stepcheck.symbolic.vocabulary import HEADS, Expression
from stepcheck.symbolic.writing import Writer
from stepcheck.terms import ZERO, Term, less, node

MOST_DEGREE = 200  # SymPy's polynomials are dense, so that one call can take as long as their degree is high
_WITH_A_DEGREE = ("pow", "sin", "cos", "tan", "sinh", "cosh", "tanh")
_ELEMENTARY = ("add", "mul", "log", "asin", "acos", "atan", "erf", *_WITH_A_DEGREE)
_IN_ANSWERS = (
    sympy.Rational,
    type(sympy.pi),
    type(sympy.E),
    sympy.exp,
    sympy.asinh,
    sympy.Abs,
    *[HEADS[op] for op in _ELEMENTARY],
)


class Question(Writer):
    """Whatever does not hold the variable is a symbol to SymPy, with its sign if that is known."""

    def __init__(self, ctx: Context, x: Term) -> None:
        super().__init__()
        self.ctx, self.x = ctx, x

    def expression(self, term: Term) -> Expression:
        if term is self.x or not (self.x in term.free or is_arithmetic(term) or not term.free):
            sign = "positive" if self.ctx.prove(less(ZERO, term)) else "real"
            return self.heads.setdefault(term, sympy.Symbol(f"v{len(self.heads)}", **{sign: True}))
        degrees = term.args[-1].subterms() if term.op in _WITH_A_DEGREE else ()
        is_high = any(part.op == "number" and abs(part.data.numerator) > MOST_DEGREE for part in degrees)
        if is_high or term.op not in ("number", "pi", "e", *_ELEMENTARY):
            raise Stuck
        return super().expression(term)


class Answer(Reader):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self._terms = {symbol: term for term, symbol in question.heads.items()}

    def free(self, head: Expression, arity: int = 0) -> Term:
        return self._terms[head]

    def term(self, expression: Expression) -> Term:
        if expression.is_Piecewise:  # the branch for parameters in general position
            return self.term(next(value for value, condition in expression.args if not condition.is_Equality))
        if isinstance(expression, sympy.log):
            return node("log", node("abs", self.term(expression.args[0])))
        if expression not in self._terms and not isinstance(expression, _IN_ANSWERS):
            raise Stuck
        return super().term(expression)
