"""Gathering evidence for the kernel's rule of signs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

from stepcheck.kernel import Theorem, by_signs, factor, reflexivity, sign_claim
from stepcheck.search.context import Context
from stepcheck.search.instances import local_laws, word_for_word
from stepcheck.search.polynomials import (
    as_power,
    constant_term,
    costly,
    factors,
    is_arithmetic,
    looks_negative,
    monomials,
    negated,
    without_constant,
)
from stepcheck.search.premises import MOST_NESTING, bounds
from stepcheck.search.registry import attempt, gather, needed
from stepcheck.search.rewriting import back, by_algebra, is_comparison, normalized, replaced
from stepcheck.terms import (
    MINUS_ONE,
    ZERO,
    Term,
    add,
    at_most,
    less,
    mul,
    node,
    nonzero,
    number,
)


def by_known_signs(ctx: Context, goal: Term) -> Theorem | None:
    return by_signs(goal, partial(_as_written, ctx)) or by_signs(goal, partial(_evidence, ctx))


def signs_of_products(ctx: Context, goal: Term) -> Iterator[Theorem]:
    """What is known of the sign of each product in a normal comparison, which the solver is slow to see."""
    claim = sign_claim(goal)
    for monomial in monomials(claim[0]) if claim else ():
        product = mul(*[each for each in factors(monomial) if each.op != "number"])
        if product.op in ("mul", "pow"):
            questions = (less(ZERO, product), at_most(ZERO, product), nonzero(product))
            yield from islice(filter(None, (by_known_signs(ctx, each) for each in questions)), 1)


def by_factors(ctx: Context, goal: Term, probe: bool) -> Theorem | None:
    """By the signs of the factors; with `probe`, each of those is a side condition of its own."""
    claim = sign_claim(goal)
    if claim is None or claim[0].op not in (("add", "mul", "pow") if probe else ("add",)):
        return None
    if probe and goal.op == "eq":  # no sign of a factor makes a product 0
        return None
    factored = ctx.remember(("factored", claim[0]), lambda: factor(claim[0], ctx.prove), reflexivity(claim[0]))
    bases = [as_power(each)[0] for each in factors(factored.right) if each.op != "number"]
    if len(bases) < 2 and all(each in bases or each.op == "number" for each in factors(factored.right)):
        return None

    unsigned: list[Term] = []  # once a factor may have any sign, the others cannot help

    def evidence(term: Term) -> Iterator[Theorem]:
        yield from _evidence(ctx, term)
        if probe and term in bases and not unsigned:
            if proof := ctx.prove(nonzero(term)) if claim[1] == {-1, 1} else _probed(ctx, term):
                yield proof
            elif term in factors(factored.right):
                unsigned.append(term)

    step = replaced(ctx, goal, factored)
    return back(step, by_signs(step.right, evidence))


def _probed(ctx: Context, term: Term) -> Theorem | None:
    ways = [(ZERO, term), (term, ZERO)]
    for sides in reversed(ways) if looks_negative(term) else ways:
        if weak := ctx.prove(at_most(*sides)):
            return ctx.prove(less(*sides)) or weak
    return ctx.prove(nonzero(term))


@lru_cache(maxsize=1 << 13)
def _sign_statements(term: Term) -> tuple[Term, ...]:
    return less(ZERO, term), at_most(ZERO, term), nonzero(term), less(term, ZERO)


def _as_written(ctx: Context, term: Term) -> Iterator[Theorem]:
    """What is known of this very term, or stated of a family that it belongs to. No normal form is needed."""
    yield from filter(None, map(ctx.known, _sign_statements(term)))
    for _, law in local_laws(ctx) if costly(term) else ():
        claim = sign_claim(law.conclusion)
        if claim and claim[0].op == term.op and law.unknowns:
            yield from filter(None, [word_for_word(ctx, law, claim[0], term)])


def _evidence(ctx: Context, term: Term) -> Iterator[Theorem]:
    """Comparisons as they were written or proved, then in normal form, and then what laws say."""
    heads = costly(term)
    yield from _as_written(ctx, term)
    for layer in ctx.layers if term.free else ():
        for fact, its_heads in layer.remember("comparisons", partial(_comparisons, layer)):
            if term.free <= fact.statement.free and its_heads == heads:
                yield fact
                yield from layer.remember(("forms", fact), partial(layer.aside, _forms, layer, fact), ())
    if not is_arithmetic(term) and ctx.engine.nesting < MOST_NESTING:
        yield from ctx.remember(("signs", term), lambda: ctx.aside(_signs_by_laws, ctx, term), ())


def _signs_by_laws(ctx: Context, atom: Term) -> list[Theorem]:
    found = [attempt(ctx.apply, law, values) for law, values in bounds(ctx, atom) if sign_claim(law.conclusion)]
    return [theorem for theorem in found if theorem]


def _comparisons(layer: Context) -> list[tuple[Theorem, frozenset[str]]]:
    facts = [fact for fact in layer.own_facts.values() if is_comparison(_unnegated(fact.statement))]
    return [(fact, costly(fact.statement)) for fact in facts]


def _forms(layer: Context, fact: Theorem) -> list[Theorem]:
    normal = normalized(layer, fact)
    return [normal, *gather(_consequences, layer, normal)]


def _consequences(ctx: Context, fact: Theorem) -> Iterator[Theorem]:
    """From 0 <= p - 1, that 1 - p <= 0 and that 0 < p."""
    if fact.statement.op not in ("lt", "le"):
        return
    term = fact.right

    def from_form(goal: Term, subject: Term, form: Term) -> Theorem:
        step = replaced(ctx, goal, by_algebra(ctx, subject, form))
        return needed(back(step, by_signs(step.right, lambda _: [fact])))

    if term.op == "add" or term.op == "mul":
        yield from_form(node(fact.statement.op, negated(term), ZERO), negated(term), mul(MINUS_ONE, term))
    if (shift := constant_term(term)) < 0:
        rest = without_constant(term)
        yield from_form(less(ZERO, rest), rest, add(term, number(-shift)))


def _unnegated(statement: Term) -> Term:
    return statement.args[0] if statement.op == "not" else statement
