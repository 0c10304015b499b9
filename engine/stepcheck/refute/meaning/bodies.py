"""Concrete bodies for arbitrary functions and sequences, simplest first."""

from __future__ import annotations

from typing import NamedTuple

from stepcheck.terms import Kind, Sort, Term, add, equal, less, make, mul, node, number, power


class Body(NamedTuple):
    text: str  # in the argument `u` and the coefficients `a` and `b`
    term: Term  # with those three as its bound variables, in that order


_U, _A, _B = (make("bound", (), (index, Sort(Kind.REAL))) for index in range(3))
_SQUARE = power(_U, number(2))

BODIES = (
    Body("{a}", _A),
    Body("{a}*{u} + {b}", add(mul(_A, _U), _B)),
    Body("{a}*{u}^2 + {b}", add(mul(_A, _SQUARE), _B)),
    Body("{a}*{u}^3 + {b}*{u}", add(mul(_A, power(_U, number(3))), mul(_B, _U))),
    Body("{a}/(1 + {u}^2) + {b}", add(node("div", _A, add(number(1), _SQUARE)), _B)),
    Body("{a}*2^(-{u})", mul(_A, power(number(2), node("neg", _U)))),
    Body("{a}*exp(-{u}^2)", mul(_A, node("exp", node("neg", _SQUARE)))),
    Body("{a}*abs({u}) + {b}", add(mul(_A, node("abs", _U)), _B)),
    Body("{a}*indicator({u} = {b})", mul(_A, node("indicator", equal(_U, _B)))),
    Body("{a}*indicator({b} < {u})", mul(_A, node("indicator", less(_B, _U)))),
)
SMOOTH = 7  # how many of them are smooth
