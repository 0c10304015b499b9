"""A light normal form that needs no context: arithmetic is multiplied out at every depth, and nothing else is done."""

from __future__ import annotations

from functools import lru_cache

from stepcheck.kernel import (
    Solver,
    Theorem,
    TooLargeError,
    body_congruence,
    by_signs,
    by_solver,
    congruence,
    domain_congruence,
    expand,
    reflexivity,
    transitivity,
)
from stepcheck.terms import BINDERS, SCALAR, Term, conjunction, equal, opened, parts

LARGEST = 60  # a larger sum or product is only tidied inside


@lru_cache(maxsize=1 << 14)
def tidied(term: Term) -> Theorem:
    if not term.args:
        return reflexivity(term)
    if term.op in BINDERS:
        step = domain_congruence(term, tidied(term.args[0]))
        bound, body = opened(step.right)
        return transitivity(step, body_congruence(step.right, bound, tidied(body)))
    step = congruence(term, [tidied(arg) for arg in term.args])
    return transitivity(step, _at_the_top(step.right) or reflexivity(step.right))


def _at_the_top(term: Term) -> Theorem | None:
    if term.op == "and" and (flat := conjunction(*parts(term, "and"))) is not term:
        return by_solver(equal(term, flat), (), Solver.QUICK)[0]
    if term.op in ("add", "mul", "pow") and term.kind in SCALAR and _arithmetic_size(term) <= LARGEST:
        try:
            return expand(term, lambda condition: by_signs(condition, lambda _: ()))
        except TooLargeError:
            return None
    return None


def _arithmetic_size(term: Term) -> int:
    return 1 + sum(map(_arithmetic_size, term.args)) if term.op in ("add", "mul", "pow") else 1
