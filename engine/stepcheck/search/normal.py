"""The normaliser: atoms are brought to their theories' normal forms, and the kernel multiplies out the rest."""

from __future__ import annotations

from functools import lru_cache

from stepcheck.kernel import Theorem, expand, reflexivity, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.laws import Law
from stepcheck.search.matching import matches
from stepcheck.search.polynomials import factors, is_literal_power, monomials
from stepcheck.search.registry import EARLY_SIMPLIFIERS, SIMPLIFIERS, attempt
from stepcheck.search.rewriting import by_algebra, chain, from_parts, map_parts, replaced, then_simplify
from stepcheck.terms import TWO, Kind, Term, mul, number, power


def normalize(ctx: Context, term: Term) -> Theorem:
    if _is_polynomial(term):
        return _multiplied_out(ctx, _with_normal_atoms(ctx, term))
    for rule in EARLY_SIMPLIFIERS.get(term.op, ()):
        if equation := attempt(rule, ctx, term):
            return then_simplify(ctx, equation)
    step = map_parts(ctx, term, Context.simplify)
    if step.right is not term:
        return then_simplify(ctx, step)
    for law in ctx.engine.rulebook.with_role("simplify", term.op):
        if equation := by_law(ctx, law, term):
            return then_simplify(ctx, equation)
    for rule in SIMPLIFIERS.get(term.op, ()):
        equation = attempt(rule, ctx, term)
        if equation and equation.right is not term:
            return then_simplify(ctx, equation)
    return _multiplied_out(ctx, step) if is_literal_power(term) else step


def by_law(ctx: Context, law: Law, term: Term) -> Theorem | None:
    """⊢ term = the law's right side, where the term, whose parts are normal, is an instance of its left."""
    for values in matches(law.conclusion.args[0], term, law.free):
        equation = attempt(ctx.apply, law, values) if len(values) == len(law.free) else None
        if equation and equation.left is not term:
            tidied = map_parts(ctx, equation.left, Context.simplify)
            equation = transitivity(symmetry(tidied), equation) if tidied.right is term else None
        if equation:
            return equation
    return None


def _is_polynomial(term: Term) -> bool:
    return term.op in ("add", "mul") or (is_literal_power(term) and term.args[1].kind is Kind.NAT)


def _with_normal_atoms(ctx: Context, term: Term) -> Theorem:
    if not _is_polynomial(term):
        return ctx.simplify(term)
    return from_parts(term, [_with_normal_atoms(ctx, arg) if arg.args else reflexivity(arg) for arg in term.args])


def _multiplied_out(ctx: Context, equation: Theorem) -> Theorem:
    equation = transitivity(equation, expand(equation.right, ctx.prove))
    ctx.spend(2 + equation.right.size // 40)
    lowered = [found for each in _whole_powers(equation.right) if (found := attempt(_without_square, ctx, each))]
    if not lowered:
        return equation
    return then_simplify(ctx, transitivity(equation, replaced(ctx, equation.right, *lowered)))


@lru_cache(maxsize=1 << 13)
def _whole_powers(polynomial: Term) -> tuple[Term, ...]:
    powers = [each for monomial in monomials(polynomial) for each in factors(monomial) if is_literal_power(each)]
    return tuple(dict.fromkeys([each for each in powers if each.args[1].kind is not Kind.REAL]))


def _without_square(ctx: Context, term: Term) -> Theorem | None:
    """Lower the degree of an atom whose square the library knows, such as an indicator."""
    base, exponent = term.args[0], term.args[1].data
    for law in ctx.engine.rulebook.with_role("square", base.op):
        if square := by_law(ctx, law, power(base, TWO)):
            regrouped = mul(power(base, number(exponent % 2)), power(square.left, number(exponent // 2)))
            return chain(by_algebra(ctx, term, regrouped), replaced(ctx, regrouped, square))
    return None
