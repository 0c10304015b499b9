"""What the two directions share."""

from __future__ import annotations

from typing import Any

import sympy

from stepcheck.terms import Kind

Expression = Any  # SymPy's

# Operators that have the same value as SymPy's wherever ours are defined.
HEADS: dict[str, Expression] = {
    "add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "log": sympy.log,
    "sin": sympy.sin, "cos": sympy.cos, "tan": sympy.tan, "asin": sympy.asin, "acos": sympy.acos, "atan": sympy.atan,
    "sinh": sympy.sinh, "cosh": sympy.cosh, "tanh": sympy.tanh, "erf": sympy.erf,
    "gamma": sympy.gamma, "digamma": sympy.digamma, "beta": sympy.beta, "factorial": sympy.factorial,
    "binom": sympy.binomial, "abs": sympy.Abs, "sign": sympy.sign, "floor": sympy.floor, "ceil": sympy.ceiling,
    "min": sympy.Min, "max": sympy.Max,
    "eq": sympy.Eq, "ne": sympy.Ne, "lt": sympy.Lt, "le": sympy.Le, "gt": sympy.Gt, "ge": sympy.Ge,
    "and": sympy.And, "or": sympy.Or, "not": sympy.Not, "implies": sympy.Implies,
    "transpose": sympy.Transpose, "trace": sympy.Trace, "det": sympy.Determinant,
    "eye": sympy.Identity, "zeros": sympy.ZeroMatrix,
}  # fmt: skip
CONSTANTS: dict[str, Expression] = {
    "pi": sympy.pi, "e": sympy.E, "oo": sympy.oo, "true": sympy.true, "false": sympy.false,
    "naturals": sympy.S.Naturals0, "integers": sympy.S.Integers, "reals": sympy.S.Reals,
}  # fmt: skip
ASSUMPTIONS = {
    Kind.NAT: {"integer": True, "nonnegative": True},
    Kind.INTEGER: {"integer": True},
    Kind.REAL: {"real": True},
}


class Untranslatable(ValueError):
    """The other side has nothing that means the same."""
