"""What the search asks about integrals, and the order in which the ways of answering are tried.

Ways that are quick and always make progress belong to the normal form. The others are moves.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from stepcheck.kernel import Theorem, reflexivity, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import coefficient, costly, linear_in, split, top_atoms
from stepcheck.search.proposals import antiderivative
from stepcheck.search.registry import Move, attempt, mover, needed, prover, simplifier, splitter, tactic
from stepcheck.search.rewriting import back, by_algebra, replaced, rewrite, then_simplify
from stepcheck.search.theories.integrals.antiderivatives import from_table
from stepcheck.search.theories.integrals.changes import (
    Change,
    breaks,
    by_symmetry,
    inner_functions,
    split_at_a_break,
    split_at_a_pole,
    standardisation,
    substituted,
    substitution,
    turned_forwards,
)
from stepcheck.search.theories.integrals.families import UNIT, by_family, recognised
from stepcheck.search.theories.integrals.fundamental import by_antiderivative, by_comparison, of_continuous
from stepcheck.search.theories.integrals.integral import Integral, Value, weight
from stepcheck.search.theories.limits.near import lasting
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.using import stated
from stepcheck.terms import EULER, NATURALS, ONE, SCALAR, ZERO, Term, equal, instance, less, node, number, over

Way = Callable[[Integral], Value | None]
SHARE = 0.5  # of the budget that is left, for one way
MOST_SUBSTITUTIONS = 4


def first_of(integral: Integral, ways: Iterable[Way]) -> Value | None:
    """The value by the first way that gives one within its share of the budget."""
    within = integral.ctx.engine.budget.within
    return next(filter(None, (within(SHARE, attempt, way, integral) for way in ways)), None)


def _quickly(integral: Integral) -> Value | None:
    return lasting(integral.ctx, ("integral", integral.term), lambda: first_of(integral, _quick_ways(integral)))


def _quick_ways(integral: Integral) -> list[Way]:
    if integral.is_arbitrary:
        by_table = [_by_table] if has_slopes(integral.body) else []
        return [turned_forwards, split_at_a_break, *by_table, _by_argument]
    if not recognised(integral):
        return [turned_forwards, _of_power, split_at_a_break, _by_table, _as_a_family, by_symmetry, split_at_a_pole]
    if integral.interval is UNIT and all(base.op in ("add", "variable") for base in integral.powers()):
        # A polynomial is left to the search, so that Euler's integral can be proved for one without being assumed.
        return [_of_power] if _is_polynomial(integral) else [by_family]
    return [by_family]


def has_slopes(term: Term) -> bool:
    return any(part.op == "derivative" for part in term.subterms())


def _is_polynomial(integral: Integral) -> bool:
    return all(integral.ctx.prove(node("member", times, NATURALS)) for times in integral.powers().values())


def _of_power(integral: Integral) -> Value | None:
    powers = integral.powers()
    if integral.shape == "finite" and powers.keys() <= {integral.x} and _is_polynomial(integral):
        return integral.by_law("integral_power", n=powers.get(integral.x, ZERO))
    return None


def _by_table(integral: Integral) -> Value:
    return by_antiderivative(integral, needed(from_table(integral)))


def _as_a_family(integral: Integral) -> Value | None:
    return _if_closed(integral.ctx, standardisation(integral), recognised)


def _if_closed(ctx: Context, change: Change, is_solved: Callable[[Integral], object]) -> Value | None:
    """The value, if the change leads to integrals that are solved."""
    result = Integral.of(ctx, change.result).normal()
    if not all(map(is_solved, result.pieces())) and not is_solved(result):
        return None
    value = change.prove()
    equation = then_simplify(ctx, value.equation)
    found = [by_family(Integral.of(ctx, atom)).equation for atom in top_atoms(equation.right) if atom.op == "integral"]
    return Value(value.exists, transitivity(equation, replaced(ctx, equation.right, *found)))


def _by_argument(integral: Integral) -> Value | None:
    """Where functions with no formula are all applied to one linear argument, that becomes the variable."""
    match integral.arguments:
        case [only] if only is not integral.x and not only.loose and linear_in(only, integral.x):
            return substituted(integral, only)
    return None


def by_substitution(integral: Integral) -> Value | None:
    """A closed form, by a substitution that leads to one."""

    def closed_by(u: Term, _: Integral) -> Value | None:
        return _if_closed(integral.ctx, substitution(integral, u), lambda each: recognised(each) or _quickly(each))

    if recognised(integral):
        return attempt(by_family, integral)
    guesses = [] if integral.is_arbitrary else inner_functions(integral)[:MOST_SUBSTITUTIONS]
    ways = [partial(closed_by, u) for u in guesses]
    return lasting(integral.ctx, ("substituted", integral.term), partial(first_of, integral, ways))


def _by_proposal(integral: Integral) -> Value | None:
    """By an antiderivative that SymPy proposes. It has none to offer for a power with a symbolic exponent."""

    def checked(_: Integral) -> Value:
        return by_antiderivative(integral, antiderivative(integral.inner, integral.body, integral.x))

    symbolic = any(base is not EULER and times.op != "number" for base, times in integral.powers().items())
    ways = [] if symbolic or integral.is_arbitrary or recognised(integral) else [checked]
    return lasting(integral.ctx, ("proposed", integral.term), partial(first_of, integral, ways))


@simplifier("integral")
def _value(ctx: Context, term: Term) -> Theorem | None:
    value = _quickly(Integral.of(ctx, term))
    return value and value.equation


@simplifier("integral")
def _monic(ctx: Context, term: Term) -> Theorem | None:
    """Terms that must stay together under the integral have 1 for their first numerical coefficient."""
    linear, body = Linear.of(ctx, term)
    scale = number(coefficient(body.args[0])) if body.op == "add" else ONE
    if scale is ONE:
        return None
    law = linear.law("scale", c=scale, f=linear.inner.normal(over(body, scale)))
    return transitivity(linear.over(by_algebra(linear.inner, body, instance(law.left, needed(linear.bound)))), law)


@prover("integrable")
def _exists(ctx: Context, goal: Term) -> Theorem | None:
    integral = Integral.of(ctx, goal)
    if integral.term is weight(integral.interval):
        return ctx.law("weight_exists", D=integral.interval)
    if proof := _as_part_of_known(integral) or attempt(of_continuous, integral):
        return proof
    if integral.inner.normal(integral.body) is not integral.body or split(integral.body, integral.varies)[0] is not ONE:
        return None
    if value := _quickly(integral):
        return value.exists
    heads = [part.args[0] for part in integral.applications]
    if recognised(integral) or not all(_is_regular(ctx, head) for head in heads):
        return None
    return ctx.engine.budget.within(SHARE, by_comparison, integral)


def _is_regular(ctx: Context, head: Term) -> bool:
    """Whether a function with no formula is assumed continuous or differentiable, at least somewhere."""
    return any(
        head in law.conclusion.free for law in stated(ctx, "continuous", "smooth", "differentiable", "converges")
    )


@tactic(25)
def exists_by_closed_form(ctx: Context, goal: Term, _: int) -> Theorem | None:
    if goal.op != "integrable":
        return None
    step = ctx.simplify(goal)
    integral = Integral.of(ctx, step.right)
    return back(step, needed(by_substitution(integral) or _by_proposal(integral)).exists)


@tactic(26)
def by_proposed_antiderivatives(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    def evaluated(inner: Context, part: Term) -> Theorem | None:
        if "integral" not in costly(part):
            return reflexivity(part)
        value = attempt(lambda: _by_proposal(Integral.of(inner, part))) if part.op == "integral" else None
        return value and value.equation

    normal = ctx.simplify(goal)
    step = rewrite(ctx, normal.right, evaluated)
    return None if step.right is step.left else back(transitivity(normal, step), ctx.search(step.right, depth + 1))


def _as_part_of_known(integral: Integral) -> Theorem | None:
    known = [fact for fact in integral.ctx.facts if fact.statement.op == "integrable"]
    alike = [fact for fact in known if fact.right is integral.term.args[1]]
    proofs = (attempt(integral.linear.law, "of_part", fact, f=integral.body, E=fact.left) for fact in alike)
    return next(filter(None, proofs), None)


@mover("integral")
def _closed_form(ctx: Context, atom: Term, _: Sequence[Term]) -> Iterator[Move]:
    value = by_substitution(Integral.of(ctx, atom))
    yield "closed form", value and value.equation


@splitter("integral", "integrable")
def _unsettled(ctx: Context, atom: Term) -> Iterator[Term]:
    """Whether a break lies within the interval, whether a frequency is 0, and which way the interval runs."""
    integral = Integral.of(ctx, atom)
    ends = [end for end in integral.interval.args if end.kind in SCALAR]
    for point in breaks(integral):
        yield from (less(a, b) for end in ends for a, b in ((end, point), (point, end)))
    for u in inner_functions(integral):
        if not integral.is_arbitrary and (line := linear_in(u, integral.x)) and line[0].free:
            yield equal(line[0], ZERO)
    if len(ends) == 2 and not integral.is_arbitrary:
        yield from (less(*ends), equal(*ends))
