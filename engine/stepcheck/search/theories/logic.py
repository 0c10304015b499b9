"""Comparisons, connectives, and the values that depend on a condition."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import gcd, lcm

from stepcheck.kernel import (
    TRUTH,
    Solver,
    Theorem,
    against_zero,
    by_signs,
    choose,
    reflexivity,
    some_disjunct,
    transitivity,
    truth_value,
    unfold_member,
)
from stepcheck.search.context import Context
from stepcheck.search.evident import evident
from stepcheck.search.polynomials import coefficient, monomials, negated
from stepcheck.search.registry import early_simplifier, needed, prover, simplifier, splitter
from stepcheck.search.rewriting import is_comparison
from stepcheck.terms import (
    FALSE,
    ONE,
    SCALAR,
    TRUE,
    ZERO,
    Kind,
    Term,
    add,
    at_most,
    bind,
    conjunction,
    disjunction,
    equal,
    less,
    minus,
    mul,
    negation,
    node,
    number,
    opened,
    parts,
)

MOST_EXTREMA = 8  # arguments of a `min` or `max` that is taken apart


def settled(ctx: Context, condition: Term) -> Theorem | None:
    """A proof of the condition or of its negation."""
    if condition is TRUE or condition is FALSE:
        return TRUTH if condition is TRUE else ctx.obvious(negation(FALSE))
    return evident(ctx, condition) or evident(ctx, negation(condition))


@simplifier("eq", "lt", "le")
def _comparison(ctx: Context, term: Term) -> Theorem | None:
    """0 is on the left, and on the right a polynomial with coprime integer coefficients."""
    left, right = term.args
    if left is right and term.op == "eq":
        return truth_value(reflexivity(left))
    if not is_comparison(term):
        return _folded(ctx, term)
    if left is not ZERO:
        return against_zero(term)
    if right.op == "number":
        return truth_value(needed(by_signs(term, lambda _: ()) or by_signs(negation(term), lambda _: ())))
    scales = [coefficient(each) for each in monomials(right)]
    if not any(scales):
        return None
    scale = Fraction(lcm(*[each.denominator for each in scales]), gcd(*[each.numerator for each in scales]))
    scale = -scale if term.op == "eq" and scales[0] < 0 else scale
    return None if scale == 1 else against_zero(term, number(scale))


@simplifier("not", "and", "or", "implies")
def _folded(ctx: Context, term: Term) -> Theorem | None:
    simpler = _simpler(term)
    return None if simpler is term else ctx.obvious(equal(term, simpler))


def _simpler(term: Term) -> Term:
    first, last = term.args[0], term.args[-1]
    match term.op:
        case "not" if first.op in ("true", "false"):
            return FALSE if first is TRUE else TRUE
        case "not" if first.op == "not":
            return first.args[0]
        case "not" if first.op in ("lt", "le"):
            return _complement(first)
        case "and":
            return FALSE if FALSE in term.args else conjunction(*sorted(parts(term, "and")))
        case "or":
            return TRUE if TRUE in term.args else disjunction(*sorted(parts(term, "or")))
        case "implies" if first is FALSE or last in (first, TRUE):
            return TRUE
        case "implies" | "eq" if first is TRUE:
            return last
        case "implies" | "eq" if last is FALSE:
            return negation(first)
        case "eq" if first.kind is Kind.BOOL and (last is TRUE or first is FALSE):
            return equal(last, first)
    return term


def _complement(comparison: Term) -> Term:
    """The negation of a normal inequality, as an inequality."""
    return node("le" if comparison.op == "lt" else "lt", ZERO, negated(comparison.args[1]))


@simplifier("member")
def _member(ctx: Context, term: Term) -> Theorem:
    return unfold_member(*term.args)


@simplifier("all")
def _trivially_all(ctx: Context, term: Term) -> Theorem | None:
    return truth_value(needed(ctx.prove(term))) if term.args[1] is TRUE else None


@simplifier("any")
def _any(ctx: Context, term: Term) -> Theorem:
    """There is no counterexample to the negation."""
    bound, body = opened(term)
    dual = negation(bind("all", term.args[0], bound, negation(body)))
    return ctx.obvious(equal(term, dual), solver=Solver.QUANTIFIED)


@prover("or")
def _some_disjunct(ctx: Context, goal: Term) -> Theorem | None:
    for disjunct in goal.args:
        if proof := ctx.prove(disjunct):
            return some_disjunct(goal, proof)
    return None


@early_simplifier("if")
def _settled_choice(ctx: Context, term: Term) -> Theorem | None:
    proof = settled(ctx, term.args[0])
    return proof and choose(term, proof)


@simplifier("if")
def _choice(ctx: Context, term: Term) -> Theorem | None:
    """A choice between numbers is a sum weighted by indicators."""
    condition, then, otherwise = term.args
    if term.kind not in SCALAR or Kind.ELEMENT in (then.kind, otherwise.kind):
        return None
    return ctx.law("choice_by_indicator", p=condition, a=then, b=otherwise)


@simplifier("indicator")
def _indicator(ctx: Context, term: Term) -> Theorem | None:
    """The indicator of a compound statement is a polynomial in those of its parts."""
    condition = term.args[0]
    each = [node("indicator", part) for part in condition.args if part.kind is Kind.BOOL]
    if proof := settled(ctx, condition):
        holds = proof.statement is condition
        return ctx.obvious(equal(term, ONE if holds else ZERO), proof)
    match condition.op:
        case "not":
            value = minus(ONE, each[0])
        case "and":
            return _of_conjunction(ctx, term)
        case "or":
            value = minus(ONE, node("indicator", conjunction(*map(negation, condition.args))))
        case "implies":
            value = minus(ONE, node("indicator", conjunction(condition.args[0], negation(condition.args[1]))))
        case "if":
            value = node("if", condition.args[0], *each[1:])
        case "eq" if each:
            both = node("indicator", node("and", *condition.args))
            value = add(minus(ONE, add(*each)), mul(number(2), both))
        case "lt" | "le" if coefficient(monomials(condition.args[1])[0]) < 0:
            value = minus(ONE, node("indicator", _complement(condition)))
        case _:
            return None
    return ctx.obvious(equal(term, value))


def _of_conjunction(ctx: Context, term: Term) -> Theorem:
    first, *rest = term.args[0].args
    law = ctx.law("indicator_and", p=first, q=conjunction(*rest))
    return law if law.left is term else transitivity(ctx.obvious(equal(term, law.left)), law)


@simplifier("min", "max")
def _in_pairs(ctx: Context, term: Term) -> Theorem | None:
    """The library speaks of two arguments."""
    if not 2 < len(term.args) <= MOST_EXTREMA:
        return None
    return ctx.obvious(equal(term, node(term.op, term.args[0], node(term.op, *term.args[1:]))))


@splitter("indicator", "if", "abs", "sign", "min", "max")
def _condition(ctx: Context, atom: Term) -> Iterator[Term]:
    first = atom.args[0]
    if atom.op in ("min", "max"):
        yield at_most(first, atom.args[1])
    elif atom.op in ("abs", "sign"):
        yield from (less(first, ZERO), equal(first, ZERO))
    else:
        yield first
