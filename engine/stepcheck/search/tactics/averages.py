"""The classical inequalities between sums and products, at the sums and products that are in sight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, permutations, product

from stepcheck.kernel import Theorem, assume, convert, modus_ponens
from stepcheck.search.context import Context
from stepcheck.search.matching import matches
from stepcheck.search.polynomials import as_power, atoms, factors, linear_in, tidy, top_atoms
from stepcheck.search.registry import attempt, gather, needed, tactic
from stepcheck.search.rewriting import by_algebra, in_argument, is_comparison, replaced
from stepcheck.search.tactics.sight import TOTALS, Sight, has_total, statements_about
from stepcheck.search.tactics.solving import by_arithmetic
from stepcheck.search.theories.closed_forms import closed_form, is_hypergeometric_total
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.sums import body_function, stated_bounds
from stepcheck.terms import (
    ONE,
    ZERO,
    Term,
    at_most,
    conjunction,
    equal,
    function,
    implication,
    instance,
    less,
    make,
    minus,
    mul,
    node,
    over,
    power,
)


@tactic(25)
def by_inequalities_of_sums(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    if not (goal.op in ("not", "or") or is_comparison(goal)):
        return None
    stated = statements_about(ctx, goal)
    if not any(map(has_total, (goal, *stated))):
        return None
    sight = Sight(ctx, atoms(conjunction(goal, ctx.normal(goal))), stated)
    for source in (_single_terms,) if goal.op == "eq" else _SOURCES:
        found = ctx.remember((source, goal), partial(gather, source, sight), [])
        facts = [fact for fact in found if fact and not ctx.known(fact.statement)]
        if facts and (proof := ctx.engine.budget.within(0.5, _from_facts, ctx, facts, goal, depth)):
            return proof
    return None


def _from_facts(ctx: Context, facts: Sequence[Theorem], goal: Term, depth: int) -> Theorem | None:
    """By arithmetic; or with a bound in place of what it bounds; or by a search that knows some sums to be positive."""
    informed = ctx.knowing(facts)
    if proof := informed.prove(goal) or by_arithmetic(informed, goal, depth):
        return proof
    for fact in facts if depth and goal.op in ("le", "lt") else ():
        for part, bound in permutations(fact.statement.args) if fact.statement.op == "le" else ():
            stronger = replaced(ctx, goal, assume(equal(part, bound))).right if part in top_atoms(goal) else goal
            enough = stronger is not goal and informed.prove(implication(stronger, goal))
            if enough and (proof := ctx.engine.budget.within(0.6, ctx.search, stronger, depth)):
                return modus_ponens(enough, proof)
    return informed.search(goal, depth + 1) if depth and all(fact.statement.op == "lt" for fact in facts) else None


def _is_nonnegative(linear: Linear, body: Term) -> bool:
    return linear.inner.prove(at_most(ZERO, body)) is not None


def _single_terms(sight: Sight) -> Iterator[Theorem | None]:
    """One term against a whole sum, and one factor that makes a product 0."""
    for total in sight.totals(*TOTALS):
        linear, body = Linear.of(sight.ctx, total)
        index = needed(linear.bound)
        patterns = [
            atom for atom in atoms(body) if atom.op in ("apply", "entry", "item", "binom") and index in atom.free
        ]
        places = [
            found[index]
            for pattern, atom in product(patterns, sight.atoms)
            if pattern.op == atom.op
            for found in matches(pattern, atom, frozenset([index]))
        ]
        if places and (total.op == "prod" or _is_nonnegative(linear, body)):
            for place in dict.fromkeys(places):
                yield attempt(linear.law, "zero" if total.op == "prod" else "term", f=body, j=place)


def _termwise(sight: Sight) -> Iterator[Theorem | None]:
    """What is known of each term, summed; with the closed form of the bound, if it has one."""
    for total in (each for each in sight.totals("sum", "series") if each in sight.wanted):
        linear, body = Linear.of(sight.ctx, total)
        for part, bound, fact in (
            *stated_bounds(linear.inner, body, needed(linear.bound)),
            *_shares(sight, linear, body),
        ):
            rival = replaced(linear.inner, body, assume(equal(part, bound))).right
            rival = mul(tidy(over(body, part)), bound) if fact.right.op == "sum" else rival
            for low, high in permutations((body, rival)) if rival is not body and bound is not ZERO else ():
                if order := linear.inner.knowing([fact]).prove(at_most(low, high)):
                    yield attempt(linear.law, "monotone", linear.throughout(order), f=low, g=high)
                    value = closed_form(sight.ctx, linear.at(rival))
                    yield value if isinstance(value, Theorem) else None
                    break


def _against_stated(sight: Sight) -> Iterator[Theorem | None]:
    """A sum whose terms are multiples of those of a sum with a known value."""
    for total, known in permutations(sight.totals("sum", "series"), 2):
        if total in sight.wanted and known.args[0] is total.args[0] and sight.value(known) is not known:
            linear, body = Linear.of(sight.ctx, total)
            weight = Linear.of(sight.ctx, known)[1]
            if set(factors(weight)) < set(factors(body)):
                yield _compared(linear, body, weight)


def _compared(linear: Linear, first: Term, second: Term) -> Theorem | None:
    """The totals of two bodies in order, where a short search finds the bodies in order."""
    for low, high in permutations((first, second)):
        search = partial(linear.inner.search, at_most(low, high), 1)
        if (linear.op != "prod" or _is_nonnegative(linear, low)) and (
            order := linear.outer.engine.budget.within(0.15, search)
        ):
            return attempt(linear.law, "monotone", linear.throughout(order), f=low, g=high)
    return None


def _shares(sight: Sight, linear: Linear, body: Term) -> Iterator[tuple[Term, Term, Theorem]]:
    """A factor that is squared is no more than its own sum, if that is in sight."""
    for base, times in map(as_power, factors(body)):
        if times.data > 1 and linear.op == "sum" and (whole := linear.at(base)) in sight.atoms:
            summand = function(needed(linear.bound), base)
            if fact := attempt(linear.inner.law, "sum_term", D=whole.args[0], f=summand, j=linear.bound):
                yield base, whole, fact


def _partial_sums(sight: Sight) -> Iterator[Theorem | None]:
    """A finite sum is at most the whole series, where that has a closed form."""
    ctx = sight.ctx
    for total in sight.totals("sum"):
        if total in sight.wanted and is_hypergeometric_total(ctx, total):
            start, end = total.args[0].args
            value = closed_form(ctx, make("series", (node("ray", start), total.args[1]), total.data))
            if isinstance(value, Theorem):
                yield from (value, attempt(ctx.law, "series_partial", f=body_function(ctx, total), a=start, b=end))


def _tangents(sight: Sight) -> Iterator[Theorem | None]:
    """Gibbs's argument: in each term, however deep the sums nest, log x lies between 1 - 1/x and x - 1."""
    for total in (each for each in sight.totals("sum", "series") if each in sight.wanted):
        yield from (attempt(_by_tangent, sight.ctx, total, above) for above in (False, True))


def _by_tangent(ctx: Context, term: Term, above: bool) -> Theorem:
    if term.op in ("sum", "series"):
        linear, body = Linear.of(ctx, term)
        order = _by_tangent(linear.inner, body, above)
        return linear.law("monotone", linear.throughout(order), f=order.left, g=order.right)
    logarithm = needed(next((each for each in factors(term) if each.op == "log"), None))
    weight, value = mul(*[each for each in factors(term) if each is not logarithm]), logarithm.args[0]
    law = ctx.law("weighted_log_below" if above else "weighted_log_above", c=weight, d=value)
    return convert(in_argument(law.statement, 1 - above, by_algebra(ctx, mul(weight, logarithm), term)), law)


def _triangle(sight: Sight) -> Iterator[Theorem | None]:
    for atom in sight.wanted:
        if atom.op == "abs" and atom.args[0].op in ("sum", "series"):
            linear, body = Linear.of(sight.ctx, atom.args[0])
            yield attempt(linear.law, "triangle", f=body)


def _cauchy_schwarz(sight: Sight) -> Iterator[Theorem | None]:
    for linear, bodies in sight.by_domain():
        for middle, (first, second) in product(bodies, combinations(bodies, 2)):
            may_fit = middle not in (first, second) and middle.free <= first.free | second.free
            if may_fit and linear.inner.normal(minus(mul(middle, middle), mul(first, second))) is ZERO:
                yield attempt(linear.law, "cauchy_schwarz", f=first, g=second, h=middle)


def _weighted(sight: Sight) -> Iterator[tuple[Linear, Term, Term]]:
    """Weights that are not negative, each with a positive value that makes another body in sight from it."""
    for linear, bodies in sight.by_domain():
        for weight, body in permutations(bodies, 2):
            value = tidy(over(body, weight))
            if _is_nonnegative(linear, weight) and linear.inner.prove(less(ZERO, value)):
                yield linear, weight, value


def _positive_averages(sight: Sight) -> Iterator[Theorem | None]:
    for linear, weight, value in _weighted(sight):
        if weight is not ONE and not _is_positive(linear, mul(weight, value)):
            yield attempt(linear.law, "average_positive", f=weight, g=value)


def _is_positive(linear: Linear, body: Term) -> bool:
    return linear.inner.prove(less(ZERO, body)) is not None


def _jensen(sight: Sight) -> Iterator[Theorem | None]:
    """For the logarithm or the exponential. A product of positive factors is the exponential of a sum."""
    ctx = sight.ctx
    products = [Linear.of(ctx, total) for total in sight.totals("prod") if total in sight.wanted]
    as_sums = [law for linear, body in products if (law := attempt(linear.law, "as_exp", f=body))]
    seen = [*sight.atoms, *[atom for law in as_sums for atom in atoms(ctx.normal(law.right))]]
    parts = [part for atom in sight.wanted for part in atom.subterms()]
    exponential = as_sums or any(each.op == "pow" and has_total(each.args[1]) for each in parts)
    if not exponential and all(each.op != "log" for each in parts):
        return
    for linear, weight, value in _weighted(sight):
        average = ctx.normal(linear.at(mul(weight, node("log", value))))
        totals = [atom for atom in top_atoms(average) if atom.op == linear.op]
        if totals and all(atom in seen for atom in totals):
            c, d = sight.value(linear.at(weight)), sight.value(linear.at(mul(weight, value)))
            yield attempt(linear.law, "jensen_exp" if exponential else "jensen_log", f=weight, g=value, c=c, d=d)
            yield from as_sums


def _products(sight: Sight) -> Iterator[Theorem | None]:
    """Factor by factor: against another product, a power of a constant, or the exponential of a sum."""
    for total in sight.totals("prod"):
        linear, body = Linear.of(sight.ctx, total)
        index = needed(linear.bound)
        rivals = [ONE, *[instance(each, index) for each in sight.totals("prod") if each.args[0] is total.args[0]]]
        for base, exponent in (atom.args for atom in sight.wanted if atom.op == "pow"):
            sums = [each for each in top_atoms(exponent) if each.op == "sum" and each.args[0] is total.args[0]]
            line = linear_in(tidy(exponent), sums[0]) if sums else None
            rivals.append(power(base, mul(line[0], instance(sums[0], index))) if line else base)
        yield from (_compared(linear, body, rival) for rival in dict.fromkeys(rivals) if rival is not body)


_SOURCES = (
    _single_terms,
    _termwise,
    _positive_averages,
    _jensen,
    _tangents,
    _cauchy_schwarz,
    _triangle,
    _partial_sums,
    _against_stated,
    _products,
)
