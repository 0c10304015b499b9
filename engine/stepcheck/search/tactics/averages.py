"""The classical inequalities between sums and products, at the sums and products that are in sight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, permutations, product

from stepcheck.kernel import Theorem, assume
from stepcheck.search.context import Context
from stepcheck.search.matching import matches
from stepcheck.search.polynomials import atoms, linear_in, tidy, top_atoms
from stepcheck.search.registry import attempt, gather, needed, tactic
from stepcheck.search.rewriting import is_comparison, replaced
from stepcheck.search.tactics.solving import by_arithmetic
from stepcheck.search.theories.closed_forms import closed_form
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.sums import stated_bounds
from stepcheck.terms import (
    ONE,
    SCALAR,
    ZERO,
    Term,
    at_most,
    conjunction,
    equal,
    instance,
    less,
    minus,
    mul,
    node,
    over,
    power,
)

MOST_TOTALS = 8
_TOTALS = ("sum", "series", "prod")


@tactic(25)
def by_inequalities_of_sums(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    if not (goal.op in ("le", "lt", "not", "or") or is_comparison(goal)):
        return None
    stated = [
        fact.statement
        for fact in ctx.facts
        if _is_about_numbers(fact.statement) and not fact.statement.free.isdisjoint(goal.free)
    ]
    if not any(atom.op in _TOTALS for each in (goal, *stated) for atom in atoms(each)):
        return None
    sight = Sight(ctx, atoms(conjunction(goal, ctx.normal(goal))), stated)
    for source in (_single_terms,) if goal.op == "eq" else _SOURCES:
        found = ctx.remember((source, goal), partial(gather, source, sight), [])
        facts = [fact for fact in found if fact and not ctx.known(fact.statement)]
        if facts and (proof := ctx.engine.budget.within(0.6, _from_facts, ctx.knowing(facts), goal, depth)):
            return proof
    return None


def _is_about_numbers(statement: Term) -> bool:
    return is_comparison(statement.args[0] if statement.op == "not" else statement)


def _from_facts(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    return (
        ctx.prove(goal)
        or by_arithmetic(ctx, goal, depth)
        or (ctx.search(goal, 1) if depth and goal.op != "eq" else None)
    )


@dataclass(frozen=True)
class Sight:
    ctx: Context
    wanted: Sequence[Term]  # the atoms of the goal, as written and in normal form
    stated: Sequence[Term]  # the hypotheses that share a variable with it

    @cached_property
    def atoms(self) -> list[Term]:
        return list(dict.fromkeys([*self.wanted, *[atom for each in self.stated for atom in atoms(each)]]))

    def totals(self, *ops: str) -> list[Term]:
        return [atom for atom in self.atoms if atom.op in ops and atom.kind in SCALAR][:MOST_TOTALS]

    def by_domain(self) -> Iterator[tuple[Linear, list[Term]]]:
        """Each operator that the goal has, with the normal bodies that it is seen with, and with 1 for a finite sum."""
        totals = self.totals("sum", "series")
        for model in {(each.op, each.args[0]): each for each in totals if each in self.wanted}.values():
            linear, _ = Linear.of(self.ctx, model)
            bodies = [
                linear.inner.normal(Linear.of(self.ctx, each)[1]) for each in totals if each.args[0] is model.args[0]
            ]
            yield linear, list(dict.fromkeys([*bodies, *[ONE] * (model.op == "sum")]))

    def value(self, total: Term) -> Term:
        """What a hypothesis says that the sum comes to; failing that, the sum."""
        sides = [pair for each in self.stated if each.op == "eq" for pair in (each.args, each.args[::-1])]
        return next((b for a, b in sides if a.op == total.op and self.ctx.normal(a) is self.ctx.normal(total)), total)


def _is_nonnegative(linear: Linear, body: Term) -> bool:
    return linear.inner.prove(at_most(ZERO, body)) is not None


def _single_terms(sight: Sight) -> Iterator[Theorem | None]:
    """One term against a whole sum, and one factor that makes a product 0."""
    for total in sight.totals(*_TOTALS):
        linear, body = Linear.of(sight.ctx, total)
        index = needed(linear.bound)
        patterns = [atom for atom in atoms(body) if atom.op in ("apply", "entry", "item") and index in atom.free]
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
    """What a hypothesis says of each term, summed; with the closed form of the bound, if it has one."""
    for total in sight.totals("sum", "series"):
        linear, body = Linear.of(sight.ctx, total)
        index = needed(linear.bound)
        for part, bound, fact in stated_bounds(linear.inner, body, index) if total in sight.wanted else ():
            rival = replaced(linear.inner, body, assume(equal(part, bound))).right
            if rival is body or bound is ZERO:
                continue
            for low, high in permutations((body, rival)):
                if order := linear.inner.knowing([fact]).prove(at_most(low, high)):
                    yield attempt(linear.law, "monotone", linear.throughout(order), f=low, g=high)
                    value = closed_form(sight.ctx, linear.at(rival))
                    yield value if isinstance(value, Theorem) else None
                    break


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
    ctx = sight.ctx
    parts = [part for atom in sight.wanted for part in atom.subterms()]
    exponential = any(each.op == "pow" and any(atom.op in _TOTALS for atom in atoms(each.args[1])) for each in parts)
    if not exponential and all(each.op != "log" for each in parts):
        return
    for linear, weight, value in _weighted(sight):
        logarithms = [
            atom for atom in top_atoms(ctx.normal(linear.at(mul(weight, node("log", value))))) if atom.op == linear.op
        ]
        if logarithms and all(atom in sight.atoms for atom in logarithms):
            name = "jensen_exp" if exponential else "jensen_log"
            whole = sight.value(linear.at(weight)), sight.value(linear.at(mul(weight, value)))
            yield attempt(linear.law, name, f=weight, g=value, c=whole[0], d=whole[1])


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
        for rival in dict.fromkeys(each for each in rivals if each is not body):
            for low, high in ((body, rival), (rival, body)):
                if _is_nonnegative(linear, low) and sight.ctx.engine.budget.within(
                    0.2, linear.inner.search, at_most(low, high), 1
                ):
                    yield attempt(linear.law, "monotone", f=low, g=high)
                    break


_SOURCES = (_single_terms, _termwise, _positive_averages, _jensen, _cauchy_schwarz, _triangle, _products)
