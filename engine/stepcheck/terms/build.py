"""Short ways to build terms."""

from __future__ import annotations

from stepcheck.terms.sorts import Kind, Sort, Symbol
from stepcheck.terms.term import Term, make, number

ZERO, ONE, TWO, MINUS_ONE = number(0), number(1), number(2), number(-1)
TRUE, FALSE = make("true"), make("false")
NATURALS, INTEGERS, REALS, ANYTHING = make("naturals"), make("integers"), make("reals"), make("anything")
INFINITY, EULER = make("oo"), make("e")


def variable(name: str, sort: Sort | Kind = Kind.REAL, serial: int = 0) -> Term:
    return make("variable", (), Symbol(name, sort if isinstance(sort, Sort) else Sort(sort), serial))


def node(op: str, *args: Term) -> Term:
    return make(op, args)


def _joined(op: str, args: tuple[Term, ...], unit: Term) -> Term:
    return make(op, args) if len(args) > 1 else args[0] if args else unit


def add(*terms: Term) -> Term:
    return _joined("add", terms, ZERO)


def mul(*factors: Term) -> Term:
    return _joined("mul", factors, ONE)


def minus(left: Term, right: Term) -> Term:
    return left if right is ZERO else add(left, mul(MINUS_ONE, right))


def power(base: Term, exponent: Term) -> Term:
    return base if exponent is ONE else make("pow", (base, exponent))


def over(top: Term, bottom: Term) -> Term:
    return mul(top, power(bottom, MINUS_ONE))


def equal(left: Term, right: Term) -> Term:
    return make("eq", (left, right))


def less(left: Term, right: Term) -> Term:
    return make("lt", (left, right))


def at_most(left: Term, right: Term) -> Term:
    return make("le", (left, right))


def negation(statement: Term) -> Term:
    return make("not", (statement,))


def nonzero(term: Term) -> Term:
    return negation(equal(term, ZERO))


def conjunction(*statements: Term) -> Term:
    return _joined("and", tuple(dict.fromkeys(s for s in statements if s is not TRUE)), TRUE)


def disjunction(*statements: Term) -> Term:
    return _joined("or", tuple(dict.fromkeys(s for s in statements if s is not FALSE)), FALSE)


def implication(premise: Term, conclusion: Term) -> Term:
    return conclusion if premise is TRUE or conclusion is TRUE else make("implies", (premise, conclusion))


def parts(term: Term, op: str) -> list[Term]:
    """The operands of a nested `and`, `or`, `add` or `mul`; the term itself if it is none."""
    if term.op != op:
        return [term]
    found = []
    for arg in term.args:
        found += parts(arg, op) if arg.op == op else [arg]
    return found
