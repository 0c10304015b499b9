"""The probability space: a product of independent sources, of which only those that are read get enumerated."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq

from stepcheck.refute.meaning.estimation import estimating, is_plain
from stepcheck.refute.meaning.evaluator import Evaluator, Outcome
from stepcheck.refute.meaning.point import Cell
from stepcheck.refute.values import estimates, quadrature
from stepcheck.refute.values.arithmetic import compare, divide, integer_power, sign, signs
from stepcheck.refute.values.functions import absolute, sqrt
from stepcheck.refute.values.laws import Law
from stepcheck.refute.values.matrices import Matrix
from stepcheck.refute.values.polynomials import Poly, indeterminate
from stepcheck.refute.values.signals import NoValue, Undecided, Value
from stepcheck.refute.values.spans import INFINITY, Span
from stepcheck.terms import Term

_FEW = 10

Reading = Callable[[], Value]  # evaluates something at the evaluator's current outcome


@dataclass
class Unset(Exception):
    """A source was read that has not turned out yet. Whoever is enumerating outcomes tries each way that it can."""

    key: Hashable
    options: list[tuple[Value, Value]]  # each value with its probability
    law: Law | None = None  # in place of options, if there are infinitely many


def toss(ev: Evaluator, key: Hashable, owner: Term | None, place: tuple[Hashable, ...]) -> Value:
    """How a source turned out whose size and weights are cells of the point."""
    if key in ev.outcome:
        return ev.outcome[key]
    size = max(1, ev.cell(Cell("size", owner, place[:1] if owner is None else ())))
    weights = [ev.cell(Cell("weight", owner, (*place, k))) for k in range(size)]
    if compare("le", total := sum(weights)):
        weights, total = [1] * size, size
    raise Unset(key, [(k, divide(weight, total)) for k, weight in enumerate(weights)])


def drawn_from(ev: Evaluator, key: Hashable, law: Law) -> Value:
    if key in ev.outcome:
        return ev.outcome[key]
    if law.name != "Binomial":
        raise Unset(key, [], law)
    ev.budget.spend(law.a * (5 + law.a // 8))
    raise Unset(key, [(k, mass) for k in range(law.a + 1) if compare("gt", mass := law.inner_density(k))])


def typical(law: Law) -> list[Value]:
    """A few values inside the support."""
    low, high = law.support
    if high is not None:
        return [low + (high + -low) * fmpq(k, 6) for k in (3, 1, 5)]
    return [0, 1, -2, 7] if low is None else [low + k for k in ((0, 1, 2, 7) if law.discrete else (1, fmpq(1, 3), 7))]


def support(law: Law) -> list[Value]:
    """One interval that holds every value."""
    low, high = law.support
    return [Span(-INFINITY if low is None else low, INFINITY if high is None else high, law.discrete)]


def _attempt(ev: Evaluator, read: Reading, outcome: Outcome) -> Value:
    """What is read at the outcome, or the `Unset` source that it needs."""
    ev.budget.spend(2)
    before, ev.outcome = ev.outcome, outcome
    try:
        return read()
    except Unset as unset:
        return unset.with_traceback(None)
    finally:
        ev.outcome = before


def outcomes(
    ev: Evaluator, read: Reading, null: bool, stand_ins: Callable[[Law], list[Value]] | None = None
) -> Iterator[tuple[Outcome, Value, Value]]:
    """Each outcome, its probability and what is read there; those of probability 0 too if `null`.

    A source with infinitely many values takes its `stand_ins`, and the probability is then meaningless.
    """
    pending: list[tuple[Outcome, Value]] = [({}, 1)]
    while pending:
        outcome, weight = pending.pop()
        found = _attempt(ev, read, outcome)
        if type(found) is not Unset:
            yield outcome, weight, found
            continue
        options = found.options
        if found.law:
            if not stand_ins:
                raise Undecided
            options = [(value, 1) for value in stand_ins(found.law)]
        pending += [({**outcome, found.key: value}, weight * p) for value, p in options[::-1] if null or sign(p)]


def mean(ev: Evaluator, read: Reading, outcome: Outcome, estimate: bool = True) -> Value:
    """The expectation over every source that `outcome` leaves open."""
    found = _attempt(ev, read, outcome)
    if type(found) is not Unset:
        return found
    key, law = found.key, found.law
    if law is None:
        return sum(p * mean(ev, read, {**outcome, key: value}, estimate) for value, p in found.options if sign(p))
    may_cancel = False

    def watched() -> Value:
        nonlocal may_cancel
        may_cancel |= len(ev.outcome) > len(outcome) + 1
        return read()

    def given(value: Value) -> Value:
        return mean(ev, watched, {**outcome, key: value}, estimate=False)

    def size_given(value: Value) -> Value:
        """A bound on the mean of the absolute value."""
        return sqrt(absolute(1 + mean(ev, lambda: _square(read()), {**outcome, key: value}, estimate=False)))

    def average(function: estimates.Sampled) -> Value:
        if law.discrete and (total := _eventually_constant(law, function)) is not None:
            return total
        if not estimate or not all(map(is_plain, outcome.values())):
            raise Undecided
        return _estimated(ev, law, function)

    with suppress(Undecided):
        x = indeterminate()
        return _by_moments(x, law, given(x))
    total = average(given)
    if may_cancel:  # over the other sources, which would hide that there is no mean, as of Y / X for centred normals
        average(size_given)
    return total


def _square(value: Value) -> Value:
    return sum(integer_power(each, 2) for each in (value if type(value) is Matrix else [value]))


def _estimated(ev: Evaluator, law: Law, given: estimates.Sampled) -> Value:
    def weighted(value: Value) -> Value:
        density = law.inner_density(value)
        return 0 if signs(density) == (0, 0) else given(value) * density

    low, high = law.support
    if law.discrete:
        return estimates.series(estimating(ev, weighted), low)
    return quadrature.integral(estimating(ev, weighted), low, high)


def _eventually_constant(law: Law, given: estimates.Sampled) -> Value | None:
    """The mean, if beyond the first few values of a discrete law it no longer matters which is taken."""
    first = law.support[0]
    try:
        beyond = given(Span(first + _FEW, INFINITY, whole=True))
        if not is_plain(beyond):
            return None
        masses = {k: law.inner_density(k) for k in range(first, first + _FEW)}
        return beyond + sum(mass * (given(k) + -beyond) for k, mass in masses.items())
    except NoValue:
        return None


def _by_moments(x: Poly, law: Law, polynomial: Value) -> Value:
    if type(polynomial) is Matrix:
        return polynomial.map(lambda each: _by_moments(x, law, each))
    coefficients = x.coefficients_of(polynomial)
    return sum(a * moment for a, moment in zip(coefficients, law.moments(len(coefficients)), strict=True))
