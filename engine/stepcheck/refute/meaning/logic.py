"""Statements: relations and connectives."""

from __future__ import annotations

from flint import arb

from stepcheck.refute.meaning.algebra import Row
from stepcheck.refute.meaning.domains import infinite_sign
from stepcheck.refute.meaning.evaluator import Evaluator, means
from stepcheck.refute.meaning.point import Env
from stepcheck.refute.values.arithmetic import compare, sign
from stepcheck.refute.values.matrices import Matrix
from stepcheck.refute.values.signals import Tie, Undecided, Undefined, Value
from stepcheck.refute.values.spans import INFINITY
from stepcheck.terms import Kind, Term

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


@means("true", "false", "sure", "empty")
def _constant(ev: Evaluator, term: Term, env: Env) -> Value:
    return term.op in ("true", "sure")


@means("not")
def _not(ev: Evaluator, term: Term, env: Env) -> Value:
    return not ev.value(term.args[0], env)


@means("and", "or")
def _connective(ev: Evaluator, term: Term, env: Env) -> Value:
    return (all if term.op == "and" else any)(ev.value(arg, env) for arg in term.args)


@means("implies")
def _implies(ev: Evaluator, term: Term, env: Env) -> Value:
    return not ev.value(term.args[0], env) or ev.value(term.args[1], env)


@means("defined", "exists")
def _defined(ev: Evaluator, term: Term, env: Env) -> Value:
    try:
        ev.value(term.args[0], env)
    except Undefined:
        return False
    return True


def related(relation: str, left: Value, right: Value) -> bool:
    if not isinstance(left, bool | Matrix | Row | tuple) and not isinstance(right, bool | Matrix | Row | tuple):
        return compare(relation, left, right)
    if type(left) is not type(right) or relation not in ("eq", "ne", "iff"):
        raise Undecided
    if type(left) is Matrix:
        same = _all_zero(list(left + -right))
    else:
        same = set(left) == set(right) if type(left) is tuple else left == right
    return same != (relation == "ne")


def _all_zero(entries: list[Value]) -> bool:
    tie = None
    for entry in entries:
        try:
            if sign(entry):
                return False
        except Tie as error:
            tie = error
    if tie:
        raise tie
    return True


def side(ev: Evaluator, term: Term, env: Env) -> Value:
    """One side of a relation, which may be infinite if the other is a limit."""
    return INFINITY * infinite_sign(term) if term.kind is Kind.INFINITE else ev.value(term, env)


@means(*COMPARISONS, "iff")
def _relation(ev: Evaluator, term: Term, env: Env) -> Value:
    left, right = side(ev, term.args[0], env), side(ev, term.args[1], env)
    try:
        return related(term.op, left, right)
    except Tie:
        if _is_solved(ev, term, env) or (term.args[0] is term.args[1] and type(left) is arb):
            return term.op in ("eq", "le", "ge")
        raise


def gap(ev: Evaluator, relation: Term, env: Env) -> Value:
    return ev.value(relation.args[0], env) + -ev.value(relation.args[1], env)


def _is_solved(ev: Evaluator, relation: Term, env: Env) -> bool:
    """Whether the two sides are equal somewhere in the ball that was found for that purpose.

    Their gap is continuous over the balls, since it could be enclosed, so a change of sign across this ball shows a
    root. With several equations, each has a ball of its own, and the Poincare-Miranda theorem gives a common root.
    """
    env = env[: relation.loose]
    if not ev.point.roots or relation.random or any(type(each) is not int for each in env):
        return False
    cell = ev.point.roots.get((relation, env))
    if cell is None or relation.args[0].kind is Kind.MATRIX:
        return False
    ball = ev.cell(cell)
    faces = [ev.elsewhere(ev.point.changed(cell, ball.mid() + step * ball.rad() * 0.75)) for step in (-1, 1)]
    return sign(gap(faces[0], relation, env)) * sign(gap(faces[1], relation, env)) < 0
