"""Powers, logarithms and absolute values. In normal form a base is irreducible and an exponent is one monomial."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from stepcheck.kernel import Theorem, sign_claim, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import coefficient, costly, factors, monomials, negated, tidy, top_atoms
from stepcheck.search.registry import Move, Stuck, attempt, mover, prover, simplifier, splitter
from stepcheck.search.rewriting import back, bridge, chain, in_argument, is_comparison
from stepcheck.search.theories.building import other_factors
from stepcheck.search.theories.factoring import (
    absolute_of_product,
    distribute,
    is_negated_atom,
    nonnegative_factors,
    oriented,
)
from stepcheck.search.theories.using import through
from stepcheck.terms import (
    EULER,
    INTEGERS,
    MINUS_ONE,
    ONE,
    ZERO,
    Term,
    add,
    at_most,
    equal,
    less,
    minus,
    mul,
    node,
    number,
    power,
)

LARGEST_MULTIPLE = 8  # of a logarithm that is turned into a power


@simplifier("pow")
def _base(ctx: Context, term: Term) -> Theorem | None:
    base, exponent = term.args
    literal = exponent.op == "number"
    if (literal and exponent.data.denominator == 1) or (literal and base.op == "pow" and base.args[1].op != "number"):
        return None
    if base is EULER or (base.op not in ("mul", "pow") and oriented(ctx, base).right is base):
        return None
    whole = not literal and ctx.prove(node("member", exponent, INTEGERS))
    factored = (oriented if whole else nonnegative_factors)(ctx, base)
    if is_negated_atom(factored.right) and not ctx.prove(at_most(ZERO, base)):
        return ctx.law("mul_pow", x=MINUS_ONE, y=base.args[1], a=exponent)
    spread = distribute(
        ctx,
        factored.right,
        lambda part: node("pow", part, exponent),
        lambda a, b: ctx.law("mul_pow", x=a, y=b, a=exponent),
        lambda a, b: ctx.law("pow_pow", x=a, a=b, b=exponent),
    )
    return transitivity(in_argument(term, 0, factored), spread)


@simplifier("pow")
def _exponent(ctx: Context, term: Term) -> Theorem | None:
    base, exponent = term.args
    pieces = monomials(exponent)
    if len(pieces) > 1:
        for piece in reversed(pieces):
            rest = add(*[each for each in pieces if each is not piece])
            if found := attempt(_split, ctx, term, rest, piece):
                return found
    elif exponent.op != "number" and (scale := coefficient(exponent)) != 1:
        unit = mul(*factors(exponent)[1:])
        law = ctx.law("pow_pow", x=base, a=unit, b=number(scale))
        return through(ctx, term, symmetry(law), place=1)
    return None


def _split(ctx: Context, term: Term, first: Term, second: Term) -> Theorem:
    return through(ctx, term, ctx.law("pow_add", x=term.args[0], a=first, b=second), place=1)


@simplifier("pow")
def _logarithm_in_exponent(ctx: Context, term: Term) -> Theorem | None:
    """b^(a log x) is x^(a log b): e^(log x) is x, and of the two forms the one with the first base is normal."""
    base, exponent = term.args
    for each in factors(exponent):
        if each.op == "log" and (base is EULER or each.args[0] < base):
            law = ctx.law("pow_log", x=base, y=each.args[0], a=other_factors(exponent, each))
            return through(ctx, term, law, place=1)
        if each is power(node("log", base), MINUS_ONE):
            return ctx.law("pow_as_exp", x=base, a=exponent)
    return None


@mover("pow")
def _towards_lower_power(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """Where the base may be 0, exponents do not split freely: x^n becomes x^(n - 1) * x if x^(n - 1) is about."""
    base, exponent = atom.args
    for other in others:
        if other.op == "pow" and other.args[0] is base and other is not atom and other.args[1].op == "add":
            rest = tidy(minus(exponent, other.args[1]))
            yield ("lower", other), attempt(_split, ctx, atom, other.args[1], rest)


@splitter("pow")
def _zero_base(ctx: Context, atom: Term) -> Iterator[Term]:
    base, exponent = atom.args
    if base is ZERO:
        yield equal(exponent, ZERO)
    elif exponent.op == "add":
        yield equal(base, ZERO)


@simplifier("log")
def _logarithm(ctx: Context, term: Term) -> Theorem | None:
    if not ctx.prove(less(ZERO, term.args[0])):
        return None
    factored = nonnegative_factors(ctx, term.args[0])
    spread = distribute(
        ctx,
        factored.right,
        lambda part: node("log", part),
        lambda a, b: ctx.law("log_mul", x=a, y=b),
        lambda a, b: ctx.law("log_pow", x=a, a=b),
    )
    return transitivity(in_argument(term, 0, factored), spread)


@simplifier("abs")
def _absolute(ctx: Context, term: Term) -> Theorem | None:
    inner = term.args[0]
    for sign, value in ((at_most(ZERO, inner), inner), (at_most(inner, ZERO), mul(MINUS_ONE, inner))):
        if proof := ctx.prove(sign):
            return ctx.obvious(equal(term, value), proof)
    if is_negated_atom(inner):
        return ctx.obvious(equal(term, node("abs", inner.args[1])))
    factored = oriented(ctx, inner)
    return transitivity(in_argument(term, 0, factored), absolute_of_product(ctx, factored.right))


def in_logarithms(ctx: Context, comparison: Term) -> Theorem:
    """⊢ comparison = that of the logarithms of two positive sides: its own, or the two signs of its normal form."""
    step = ctx.simplify(comparison)
    if not is_comparison(step.right):
        raise Stuck
    sides = [comparison.args] if is_comparison(comparison) else []
    terms = monomials(step.right.args[1])
    if len(terms) == 2:
        sides[:0] = [(negated(terms[0]), terms[1]), (negated(terms[1]), terms[0])]
    elif (below := [each for each in terms if coefficient(each) < 0]) and len(below) < len(terms):
        sides.append((negated(add(*below)), add(*[each for each in terms if each not in below])))
    for low, high in sides:
        if law := attempt(ctx.law, f"log_{step.right.op}", x=low, y=high):
            return transitivity(bridge(ctx, comparison, law.left), law)
    raise Stuck


def in_exponentials(ctx: Context, comparison: Term) -> Theorem:
    """⊢ comparison = that of a product with 1, where it compares small multiples of logarithms with 0."""
    if not is_comparison(comparison) or comparison.args[0] is not ZERO or costly(comparison):
        raise Stuck
    gap = comparison.args[1]
    logs = [each for each in monomials(gap) if any(atom.op == "log" for atom in top_atoms(each))]
    if not logs or not all(map(_is_small_multiple, logs)):
        raise Stuck
    law = ctx.law(f"log_{comparison.op}", x=ONE, y=power(EULER, gap))
    return chain(bridge(ctx, comparison, law.right), symmetry(law), ctx.simplify(law.left))


def _is_small_multiple(monomial: Term) -> bool:
    rest = [each.op for each in factors(monomial) if each.op != "number"]
    return rest == ["log"] and abs(coefficient(monomial)) <= LARGEST_MULTIPLE


def _by_form(ctx: Context, goal: Term, change: Callable[[Context, Term], Theorem]) -> Theorem | None:
    step = in_argument(goal, 0, change(ctx, goal.args[0])) if goal.op == "not" else change(ctx, goal)
    return back(step, ctx.prove(step.right))


@prover("lt", "le", "not")
def _sum_of_logarithms(ctx: Context, goal: Term) -> Theorem | None:
    """The sign of log(p) - log(q) is a question about p / q."""
    claim = sign_claim(goal)
    terms = monomials(claim[0]) if claim else []
    return _by_form(ctx, goal, in_exponentials) if len(terms) > 1 and all(map(_is_small_multiple, terms)) else None


@prover("lt", "le", "not")
def _power_against_number(ctx: Context, goal: Term) -> Theorem | None:
    """Which side of a number a power lies on, as in 0 < 1 - p^n, is a question about its logarithm."""
    claim = sign_claim(goal)
    terms = monomials(claim[0]) if claim else []
    if len(terms) != 2 or terms[1].op != "number" or coefficient(terms[0]) * terms[1].data > 0:
        return None
    if not any(atom.op == "pow" and atom.free for atom in top_atoms(terms[0])):
        return None
    return _by_form(ctx, goal, in_logarithms)
