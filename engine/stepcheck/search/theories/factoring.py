"""Factoring with an eye to signs, for the functions that turn products into sums or products."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from flint import fmpz

from stepcheck.kernel import Theorem, factor, reflexivity, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import as_power, constant_term, factors, is_arithmetic, looks_negative, negated
from stepcheck.search.registry import needed
from stepcheck.search.rewriting import by_algebra, in_argument, replaced
from stepcheck.terms import MINUS_ONE, ZERO, Term, at_most, equal, mul, node, number, power

_LARGEST_FACTORED = 10**18


def oriented(ctx: Context, term: Term) -> Theorem:
    """⊢ term = a product of powers of primes and irreducibles, each turned so as not to be negative if that is known.

    One of unknown sign has a positive constant term, so 1 - p stays as it is.
    """
    factored = factor(term, ctx.prove)
    scale, powers = Fraction(1), []
    for each in factors(factored.right):
        base, exponent = as_power(each)
        if each.op == "number":
            scale *= each.data
        elif exponent.data.denominator == 1 and _is_turned(ctx, base):
            scale *= -1 if exponent.data % 2 else 1
            powers.append(power(negated(base), exponent))
        else:
            powers.append(each)
    return by_algebra(ctx, term, mul(*_primes(scale), *powers)) if scale else factored


def _is_turned(ctx: Context, base: Term) -> bool:
    if looks_negative(base) and ctx.prove(at_most(base, ZERO)):
        return True
    if ctx.prove(at_most(ZERO, base)):
        return False
    return constant_term(base) < 0 or ctx.prove(at_most(base, ZERO)) is not None


def _primes(value: Fraction) -> list[Term]:
    found = [MINUS_ONE] if value < 0 else []
    for whole, sign in ((abs(value.numerator), 1), (value.denominator, -1)):
        pairs = fmpz(whole).factor() if whole < _LARGEST_FACTORED else [(whole, 1)]
        found += [power(number(int(prime)), number(sign * int(count))) for prime, count in pairs]
    return found


def nonnegative_factors(ctx: Context, term: Term) -> Theorem:
    """The same for a term that is not negative, with abs around each factor that may be."""
    sign = needed(ctx.prove(at_most(ZERO, term)))
    factored = oriented(ctx, term)
    if all(ctx.prove(at_most(ZERO, base)) for base in _bases(factored.right)):
        return factored
    whole = ctx.obvious(equal(term, node("abs", term)), sign)
    whole = transitivity(whole, in_argument(whole.right, 0, factored))
    whole = transitivity(whole, absolute_of_product(ctx, factored.right))
    bases = [node("abs", base) for base in _bases(factored.right)]
    return transitivity(whole, replaced(ctx, whole.right, *map(ctx.simplify, bases)))


def absolute_of_product(ctx: Context, product: Term) -> Theorem:
    return distribute(
        ctx,
        product,
        lambda part: node("abs", part),
        lambda a, b: ctx.law("abs_mul", x=a, y=b),
        lambda a, b: ctx.law("abs_pow", x=a, a=b),
    )


def is_negated_atom(term: Term) -> bool:
    return term.op == "mul" and len(term.args) == 2 and term.args[0] is MINUS_ONE and not is_arithmetic(term.args[1])


def _bases(product: Term) -> list[Term]:
    if product.op in ("mul", "pow") and not is_negated_atom(product):
        return [base for part in (product.args if product.op == "mul" else product.args[:1]) for base in _bases(part)]
    return [product]


def distribute(
    ctx: Context,
    product: Term,
    wrap: Callable[[Term], Term],
    of_product: Callable[[Term, Term], Theorem],
    of_power: Callable[[Term, Term], Theorem],
) -> Theorem:
    """⊢ wrap(product) = the function taken through to the bases, by its laws for a product and for a power."""

    def visit(term: Term) -> Theorem:
        if term.op == "pow":
            law = of_power(*term.args)
            inner = [term.args[0]]
        elif term.op == "mul" and not is_negated_atom(term):
            inner = [term.args[0], mul(*term.args[1:])]
            law = transitivity(in_argument(wrap(term), 0, by_algebra(ctx, term, mul(*inner))), of_product(*inner))
        else:
            return reflexivity(wrap(term))
        return transitivity(law, replaced(ctx, law.right, *map(visit, inner)))

    return visit(product)
