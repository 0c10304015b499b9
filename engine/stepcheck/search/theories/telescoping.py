"""Relating a sum or series to similar ones, by a certificate that a combination of their terms telescopes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from stepcheck.kernel import Theorem, congruence, expand, reflexivity, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import as_power, factors, split, tidy, top_atoms
from stepcheck.search.registry import Stuck, attempt, needed
from stepcheck.search.rewriting import back, by_algebra, chain, in_argument, replaced, then_simplify
from stepcheck.search.theories.gamma import by_neighbour
from stepcheck.search.theories.hypergeometric.formal import (
    factored,
    is_rational,
    quotient,
    shifted,
    term_ratio,
    whole_difference,
)
from stepcheck.search.theories.hypergeometric.gosper import telescoper
from stepcheck.search.theories.linear import Linear, Piece, combination
from stepcheck.search.theories.sums import body_function
from stepcheck.search.theories.using import through
from stepcheck.terms import (
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Kind,
    Term,
    add,
    at_most,
    bind,
    equal,
    function,
    instance,
    make,
    minus,
    mul,
    nonzero,
    number,
    variable,
)


class Unsettled(Stuck):
    """The way is open on one side of this condition, and the other side is a special case."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


def related(ctx: Context, total: Term, partners: Sequence[Term]) -> Theorem:
    """⊢ total = a combination of the partners, and terms from the ends of their ranges."""
    _, index, body = ctx.enter(total)
    multiples = [quotient(ctx, instance(partner, index), body, index) for partner in partners]
    ratio = term_ratio(ctx, body, index)
    ctx.spend(10 + ratio.size)
    scales, certificate = telescoper(index, ratio, multiples)
    for scale in scales:
        _require_regular(ctx, scale, index)
    weighted = [(ONE, total), *[each for each in zip(scales, partners, strict=True) if each[0] is not ZERO]]
    ends = _shared_ends(ctx, [term.args[0] for _, term in weighted])
    shared = total.with_args((total.args[0].with_args(tuple(ends)), total.args[1]))
    forms = _antidifferences(ctx, function(index, factored(certificate)), [shared, *[t for _, t in weighted[1:]]])
    for trims in ((0, 0), (0, -1), (1, 0), (1, -1)) if total.op == "sum" else ((0,), (1,)):
        domain = total.args[0].with_args(tuple(tidy(add(e, number(by))) for e, by in zip(ends, trims, strict=True)))
        for antidifference in forms[: 1 if any(trims) else 2]:
            if found := telescoped(ctx, weighted, domain, antidifference):
                return found
    raise Stuck


def _antidifferences(ctx: Context, certificate: Term, totals: Sequence[Term]) -> list[Term]:
    """The certificate times the first term, written by way of each similar term; those with fewest poles first."""
    inner, index, body = ctx.enter(totals[0])
    if certificate.args[1] is ZERO:
        return [certificate]
    cores = [split(factored(instance(total, index)), lambda each: not is_rational(each, index))[1] for total in totals]
    forms = []
    for core in dict.fromkeys([*cores, shifted(cores[0], index, -1)]):
        rational = factored(mul(instance(certificate, index), quotient(ctx, body, core, index)))
        poles = [base for base in _denominators(rational) if not inner.prove(nonzero(base))]
        forms.append(([index in pole.free for pole in poles], rational, core))
    forms.sort(key=lambda form: (len(form[0]), form[0].count(False)))
    _require_regular(ctx, forms[0][1], index)
    return [function(index, mul(rational, core)) for poles, rational, core in forms if poles == forms[0][0]]


def _denominators(product: Term) -> list[Term]:
    return [base for base, times in map(as_power, factors(product)) if times.data < 0]


def _require_regular(ctx: Context, product: Term, index: Term) -> None:
    for base in _denominators(product):
        if index not in base.free and not ctx.prove(nonzero(base)):
            raise Unsettled(equal(base, ZERO))


def require_order(ctx: Context, low: Term, high: Term) -> None:
    """That one integer is at most another. If it may just fail, that is one case, which is best put as an equation."""
    if not ctx.prove(at_most(low, high)):
        just_fails = ctx.prove(at_most(low, add(high, ONE)))
        raise Unsettled(equal(low, add(high, ONE)) if just_fails else at_most(low, high))


def _shared_ends(ctx: Context, domains: Sequence[Term]) -> list[Term]:
    """The ends of the part that the ranges or rays have in common."""

    def ordered(first: Term, second: Term) -> tuple[Term, Term]:
        if ctx.prove(at_most(second, first)):
            return second, first
        require_order(ctx, first, second)
        return first, second

    starts, *ends = zip(*[domain.args for domain in domains], strict=True)
    start = reduce(lambda a, b: ordered(a, b)[1], starts)
    return [start, *[reduce(lambda a, b: ordered(a, b)[0], each) for each in ends]]


def telescoped(ctx: Context, weighted: Sequence[Piece], domain: Term, antidifference: Term) -> Theorem | None:
    """The first of the sums, whose weight is 1, by the others; on `domain` their weighted terms are differences."""
    total = weighted[0][1]
    linear, _ = Linear.of(ctx, total.with_args((domain, total.args[1])))
    index = needed(linear.bound)
    pieces = [(scale, instance(term, index)) for scale, term in weighted]
    step = minus(instance(antidifference, add(index, ONE)), instance(antidifference, index))
    termwise = attempt(same_term, linear.inner, combination(pieces), step)
    if termwise is None:
        return None
    values = {"f": combination(pieces), "g": instance(antidifference, index), "b": domain.args[-1]}
    known = [linear.throughout(termwise)]
    if total.op == "sum":
        require_order(ctx, domain.args[0], add(domain.args[1], ONE))
    else:
        known += _limit_of_terms(linear, values["g"])
        values["c"] = known[-1].right
    whole = linear.law("telescope", *known, **values)
    cuts = [(scale, restricted(ctx, term, domain)) for scale, term in weighted if term.args[0] is not domain]
    return adjusted(ctx, total, [(ONE, transitivity(symmetry(linear.spread(pieces)), whole)), *cuts])


def _limit_of_terms(linear: Linear, term: Term) -> list[Theorem]:
    if not is_rational(term, needed(linear.bound)) and linear.has((ONE, term)):
        return [linear.law("terms_vanish exists", f=term), linear.law("terms_vanish", f=term)]
    return sequence_limit(linear.outer, function(needed(linear.bound), term))


def sequence_limit(ctx: Context, sequence: Term) -> list[Theorem]:
    """That the sequence converges, and to what."""
    index = variable("", Kind.NAT, -1)
    along, body = make("approach", (INFINITY,), "nat"), instance(sequence, index)
    return [
        needed(ctx.search(bind("converges", along, index, body), 1)),
        ctx.simplify(bind("limit", along, index, body)),
    ]


def restricted(ctx: Context, total: Term, domain: Term) -> Theorem:
    """⊢ total = the same over a part of its range, plus the terms before and after."""
    ends = dict(zip("ab", total.args[0].args, strict=False)) | dict(zip("lu", domain.args, strict=False))
    return ctx.law(f"{total.op}_within", f=body_function(ctx, total), **ends)


def adjusted(ctx: Context, term: Term, equations: Sequence[tuple[Term, Theorem]]) -> Theorem:
    """⊢ term = term + c (r - l) + ..., multiplied out, for weights c and equations l = r."""
    zeros = []
    for scale, equation in equations:
        gap = in_argument(add(equation.left, mul(MINUS_ONE, equation.left)), 0, equation)
        zeros.append(in_argument(mul(scale, gap.left), 1, gap))
    padded = congruence(add(term, *[each.left for each in zeros]), [reflexivity(term), *zeros])
    return chain(by_algebra(ctx, term, padded.left), padded, expand(padded.right, ctx.prove))


def same_term(ctx: Context, left: Term, right: Term) -> Theorem:
    """⊢ left = right, once the binomials and the powers that differ by whole shifts are put in terms of each other."""
    goal = equal(left, right)
    step = reflexivity(goal)
    for _ in range(2):
        present = top_atoms(step.right)
        lowered = [_NEIGHBOURS[atom.op](ctx, atom, present) for atom in present if atom.op in _NEIGHBOURS]
        step = then_simplify(ctx, transitivity(step, replaced(ctx, step.right, *filter(None, lowered))))
    return needed(back(step, ctx.known(step.right)))


def _by_lowest_power(ctx: Context, atom: Term, others: Sequence[Term]) -> Theorem | None:
    base, exponent = atom.args
    alike = [other.args[1] for other in others if other.op == "pow" and other.args[0] is base]
    gap = max(whole_difference(exponent, each) or 0 for each in alike)
    law = attempt(ctx.law, "pow_add", x=base, a=tidy(add(exponent, number(-gap))), b=number(gap)) if gap else None
    return law and through(ctx, atom, law, place=1)


_NEIGHBOURS = {"binom": by_neighbour, "pow": _by_lowest_power}
