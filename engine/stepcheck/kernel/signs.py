"""The quick rule for side conditions: the sign of a sum, product or power, from the signs of its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial

from stepcheck.kernel.theorem import Theorem, derive, require
from stepcheck.terms import ONE, WHOLE, ZERO, Kind, Term, equal, minus, mul, node

Evidence = Callable[[Term], Iterable[Theorem]]  # theorems that compare a term with 0
Signs = frozenset[int]  # those of -1, 0 and 1 that are possible

ANY_SIGN: Signs = frozenset({-1, 0, 1})
_ALLOWED = {"eq": frozenset({0}), "lt": frozenset({1}), "le": frozenset({0, 1})}


@lru_cache(maxsize=1 << 13)
def sign_claim(statement: Term) -> tuple[Term, Signs] | None:
    """The term that `statement` compares with 0, and the signs that it allows."""
    if statement.op == "not":
        inner = sign_claim(statement.args[0])
        return (inner[0], ANY_SIGN - inner[1]) if inner else None
    if statement.op not in _ALLOWED or ZERO not in statement.args:
        return None
    left, right = statement.args
    signs = _ALLOWED[statement.op]
    return (right, signs) if left is ZERO else (left, frozenset(-sign for sign in signs))


def against_zero(statement: Term, scale: Term = ONE) -> Theorem:
    """⊢ (s < t) = (0 < c (t - s)) for a number c > 0, and the same for <=; for =, c need only be other than 0."""
    require(statement.op in _ALLOWED, "not a comparison")
    left, right = statement.args
    require(scale.op == "number" and (scale.data != 0 if statement.op == "eq" else scale.data > 0), "not a scale")
    difference = minus(right, left)
    return derive(equal(statement, node(statement.op, ZERO, difference if scale is ONE else mul(scale, difference))))


def by_signs(statement: Term, evidence: Evidence) -> Theorem | None:
    """⊢ 0 < t, and the like, where the signs of the parts of t allow nothing else."""
    claim = sign_claim(statement)
    if claim is None:
        return None
    used: list[Theorem] = []
    return derive(statement, used) if _signs_of(evidence, used, {}, claim[0]) <= claim[1] else None


def _signs_of(evidence: Evidence, used: list[Theorem], known: dict[Term, Signs], term: Term) -> Signs:
    """The theorems that it takes are added to `used`."""
    if term not in known:
        signs = _by_form(term, partial(_signs_of, evidence, used, known))
        for theorem in evidence(term) if len(signs) > 1 else ():
            told = sign_claim(theorem.statement)
            if told and told[0] is term and not signs <= told[1]:
                signs &= told[1]
                used.append(theorem)
                if len(signs) <= 1:
                    break
        known[term] = signs
    return known[term]


def _by_form(term: Term, signs_of: Callable[[Term], Signs]) -> Signs:
    signs = ANY_SIGN
    if term.op == "number":
        signs = frozenset({(term.data.numerator > 0) - (term.data.numerator < 0)})
    elif term.op in ("pi", "e"):
        signs = frozenset({1})
    elif term.op in ("add", "mul"):
        signs = signs_of(term.args[0])
        for other in map(signs_of, term.args[1:]):
            signs = _of_both(term.op, signs, other)
            if term.op == "add" and signs == ANY_SIGN:
                break
    elif term.op == "pow":
        signs = frozenset(sign for base in signs_of(term.args[0]) for sign in _of_power(base, term.args[1]))
    return signs - {-1} if term.kind is Kind.NAT else signs


@cache
def _of_both(op: str, first: Signs, second: Signs) -> Signs:
    products = frozenset(a * b for a in first for b in second)
    if op == "mul":
        return products
    return ANY_SIGN if -1 in products else frozenset(a or b for a in first for b in second)


def _of_power(base: int, exponent: Term) -> Iterable[int]:
    literal = exponent.op == "number"
    if base == 1 or exponent is ZERO:
        return (1,)
    if base == 0:
        return (0,) if literal else (0, 1)
    if exponent.kind not in WHOLE:
        return ANY_SIGN
    return ((-1,) if exponent.data % 2 else (1,)) if literal else (-1, 1)
