"""Views of means, and derived rules for working beneath them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from stepcheck.kernel import Theorem, congruence, reflexivity, symmetry
from stepcheck.search.context import Context
from stepcheck.search.instances import local_laws
from stepcheck.search.laws import Law
from stepcheck.search.matching import Values, matches
from stepcheck.search.polynomials import atoms, factors, grouped
from stepcheck.search.registry import attempt
from stepcheck.search.rewriting import bridge, by_algebra, chain, in_argument, with_body
from stepcheck.search.theories.linear import Piece
from stepcheck.search.theories.using import said_of, stated, through
from stepcheck.terms import ONE, SCALAR, TRUE, Term, add, equal, instance, mul, node, sort_of


def mean(body: Term) -> Term:
    return node("mean", body)


def has_mean(body: Term) -> Term:
    return node("has_mean", body)


def indicator(event: Term) -> Term:
    return node("indicator", event)


def events_and_rest(monomial: Term) -> tuple[list[Term], list[Term]]:
    """The events whose indicators are among the factors, and the other factors."""
    each = factors(monomial)
    return [f.args[0] for f in each if f.op == "indicator"], [f for f in each if f.op != "indicator"]


def is_probability(term: Term) -> bool:
    return term.op == "mean" and not events_and_rest(term.args[0])[1]


def scalar_means(terms: Iterable[Term]) -> list[Term]:
    """Those of the terms that are means of numbers, and not of matrices."""
    return [term for term in terms if term.op == "mean" and term.kind in SCALAR]


def random_terms(polynomial: Term) -> tuple[list[Piece], Term]:
    """Its random monomials with their coefficients, and the rest."""
    pieces = grouped(polynomial, lambda each: each.random)
    return [piece for piece in pieces if piece[1] is not ONE], add(*[scale for scale, part in pieces if part is ONE])


def is_spread(ctx: Context, value: Term) -> bool:
    """Whether its normal form has several random terms, so that means of it are taken apart."""
    return value.kind in SCALAR and len(random_terms(ctx.normal(value))[0]) > 1


def sources(term: Term) -> frozenset[Term]:
    """The random variables and families in the term."""
    return frozenset(each for each in term.free if each.random)


def event_of(theorem: Theorem) -> Term:
    """The event A, in P(A) = ..."""
    return theorem.left.args[0].args[0]


def beneath(term: Term, equation: Theorem) -> Theorem:
    """⊢ the mean, or the statement that it exists, = the same of an equal body."""
    return congruence(term, [equation])


def mean_equation(equation: Theorem) -> Theorem:
    """⊢ s = t  gives  ⊢ E(s) = E(t)"""
    return beneath(mean(equation.left), equation)


def same_mean(ctx: Context, theorem: Theorem, body: Term) -> Theorem:
    """That the body has a mean, or what it is, from the same of something with its normal form."""
    if theorem.statement.op == "has_mean":
        return said_of(ctx, theorem, body, bridge)
    return through(ctx, mean(body), theorem, bridge)


def same_terms(ctx: Context, total: Term, other: Term) -> Theorem:
    """⊢ total = other, where they have one domain and their bodies have one normal form."""
    return with_body(ctx, total, lambda inner, bound, body: bridge(inner, body, instance(other, bound)))


def as_one_event(ctx: Context, events: Sequence[Term]) -> Theorem:
    """⊢ the product of the events' indicators = the indicator of their conjunction."""
    product = mul(*map(indicator, events))
    if len(events) < 2:
        return reflexivity(product) if events else ctx.obvious(equal(ONE, indicator(TRUE)))
    later = as_one_event(ctx, events[1:])
    law = symmetry(ctx.law("indicator_and", p=events[0], q=later.right.args[0]))
    step = in_argument(mul(indicator(events[0]), later.left), 1, later)
    return chain(by_algebra(ctx, product, step.left), step, law)


def outcome_laws(ctx: Context) -> list[Law]:
    """What is known to hold at every outcome."""
    return ctx.remember("outcome laws", lambda: [law for _, law in local_laws(ctx) if law.conclusion.random], [])


def instances_of(ctx: Context, op: str, term: Term) -> Iterator[Theorem]:
    """The facts with that operator, at the values where they speak of the events and random values in the term."""
    for law in stated(ctx, op):
        if not sources(law.conclusion).isdisjoint(term.free) or any(each.random for each in law.unknowns):
            yield from instances_about(ctx, law, landmarks(law.conclusion), landmarks(term))


def first_indices(law: Law) -> Values:
    """The start of the range of each of the law's indices."""
    ranges = [each.args for each in law.conditions if each.op == "member" and each.args[1].op == "range"]
    return {index: domain.args[0] for index, domain in ranges if index in law.free and domain.free.isdisjoint(law.free)}


def landmarks(term: Term) -> list[Term]:
    """The closed random parts by which an instance of a law can be recognised."""
    relations = [part for part in term.subterms() if part.op in ("eq", "lt", "le") and part.random and not part.loose]
    return [*relations, *random_atoms(term)]


def instances_about(
    ctx: Context, law: Law, patterns: Iterable[Term], terms: Sequence[Term], guessing: bool = False
) -> Iterator[Theorem]:
    """The law's conclusion, at the values where some of the patterns are among the terms.

    With `guessing`, an index that they leave open is the first of its range.
    """
    firsts = first_indices(law)

    def extend(left: Sequence[Term], values: Values) -> Iterator[Values]:
        if law.free <= values.keys():
            yield values
            return
        for place, pattern in enumerate(left):
            if not pattern.free & law.free <= values.keys():
                for term in terms:
                    for found in matches(pattern, term, law.free, values) if term.op == pattern.op else ():
                        yield from extend(left[place + 1 :], found)
        if guessing and law.free <= values.keys() | firsts.keys():
            yield {**firsts, **values}

    distinct = {
        tuple(values[each] for each in law.unknowns): values for values in islice(extend(list(patterns), {}), 40)
    }
    for values in distinct.values():
        if theorem := attempt(ctx.apply, law, values):
            yield theorem


def random_atoms(*terms: Term) -> list[Term]:
    """The random variables and members of random families in the terms."""
    found = (atom for term in terms for atom in atoms(term) if atom.random and atom.op in ("variable", "apply"))
    return [atom for atom in dict.fromkeys(found) if atom.args or not sort_of(atom).parameters]
