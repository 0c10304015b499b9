"""Probabilities, moments, and statements about the whole probability space."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Sequence
from functools import partial

from flint import fmpq

from stepcheck.refute.meaning.chance import Reading, Unset, mean, outcomes
from stepcheck.refute.meaning.constructions import MIRRORED, head, is_infinite, shift, unfolded
from stepcheck.refute.meaning.estimation import is_plain
from stepcheck.refute.meaning.evaluator import Evaluator, Outcome, means
from stepcheck.refute.meaning.logic import instances, is_constructed, related, window
from stepcheck.refute.meaning.point import Cell, Env
from stepcheck.refute.meaning.variables import Layout
from stepcheck.refute.values.arithmetic import compare, divide, exact, require
from stepcheck.refute.values.functions import absolute, power
from stepcheck.refute.values.laws import Law
from stepcheck.refute.values.matrices import Matrix
from stepcheck.refute.values.polynomials import indeterminate
from stepcheck.refute.values.signals import NoValue, Tie, Undecided, Value
from stepcheck.refute.values.spans import INFINITY, Span
from stepcheck.terms import TRUE, Term

Item = tuple[Term, Env]
Table = dict[Hashable, Value]  # each value with its probability


def _key(value: Value) -> Hashable:
    key: Hashable = tuple(map(exact, value)) if type(value) is Matrix else exact(value)
    return key


def _source(ev: Evaluator, term: Term, env: Env) -> Unset | None:
    """The source with infinitely many values that the term simply is."""
    if head(unfolded(term)).op != "variable" or any(arg.random for arg in unfolded(term).args[1:]):
        return None
    try:
        with ev.at({}):
            ev.value(term, env)
    except Unset as unset:
        return unset if unset.law and head(unfolded(term)) not in ev.point.constructions.recurrences else None
    return None


def _conditional_mean(ev: Evaluator, read: Reading, given: Term, env: Env, size: int) -> Value:
    estimate = all(map(is_plain, env[:size]))
    if given is TRUE:
        return mean(ev, read, {}, estimate)
    fixed: Outcome = {}
    wanted: list[tuple[Term, Value]] = [(given, True)]
    if given.op == "given":
        wanted = []
        for part in given.args:
            value = ev.value(part, env)
            if source := _source(ev, part, env):
                fixed[source.key] = value
            else:
                wanted.append((part, value))

    def happens() -> bool:
        return all(related("eq", ev.value(part, env), value) for part, value in wanted)

    chance = mean(ev, lambda: int(happens()), fixed, estimate)
    if given.op == "given" and not compare("gt", chance):
        raise Undecided  # any value will do on a null set
    require(compare("gt", chance))
    return divide(mean(ev, lambda: read() if happens() else 0, fixed, estimate), chance)


def _tail(ev: Evaluator, event: Term, env: Env) -> Value | None:
    """The chance that a variable with a named law compares so with a fixed number, if that is what the event says."""
    event = unfolded(event)
    if event.op not in MIRRORED or event.args[0].random == event.args[1].random:
        return None
    relation, (subject, bound) = (
        (event.op, event.args) if event.args[0].random else (MIRRORED[event.op], event.args[::-1])
    )
    source = _source(ev, subject, env)
    if not source or not source.law:
        return None
    law, x = source.law, ev.value(bound, env)
    at = law.density(x) if law.discrete and relation in ("eq", "lt", "ge") else 0
    if relation == "eq":
        return at
    below = law.cumulative(x) + -at
    return below if relation in ("lt", "le") else 1 + -below


@means("P", "E", "Var", "Cov")
def _moment(ev: Evaluator, term: Term, env: Env) -> Value:
    *operands, given = term.args
    if term.op == "P" and given is TRUE and (chance := _tail(ev, operands[0], env)) is not None:
        return chance
    average = partial(_conditional_mean, ev, given=given, env=env, size=term.loose)
    first, last = (partial(ev.value, operand, env) for operand in (operands[0], operands[-1]))
    if term.op in ("P", "E"):
        return average((lambda: int(first())) if term.op == "P" else first)
    centre = average(first)
    other = centre if operands[0] is operands[-1] else average(last)

    def product() -> Value:
        left = first() + -centre
        right = left if operands[0] is operands[-1] else last() + -other
        return left * (right.transpose() if type(right) is Matrix else right)

    return average(product)


@means("moments")
def _has_moments(ev: Evaluator, term: Term, env: Env) -> Value:
    read, order = partial(ev.value, term.args[0], env), ev.value(term.args[1], env)
    if not compare("ge", order):
        raise Undecided
    try:
        mean(ev, read, {}, estimate=False)  # finitely many values, or a polynomial in laws that have every moment
    except Undecided:
        mean(ev, lambda: power(absolute(read()), order), {}, all(map(is_plain, env[: term.loose])))
    return True


def typical(law: Law) -> list[Value]:
    """A few values inside the support."""
    low, high = law.support
    if high is not None:
        return [low + (high + -low) * fmpq(k, 6) for k in (3, 1, 5)]
    return [0, 1, -2, 7] if low is None else [low + k for k in ((0, 1, 2, 7) if law.discrete else (1, fmpq(1, 3), 7))]


def _support(law: Law) -> list[Value]:
    low, high = law.support
    return [Span(-INFINITY if low is None else low, INFINITY if high is None else high, law.discrete)]


def _at_every_outcome(ev: Evaluator, read: Reading) -> bool:
    sampled: list[Law] = []

    def few(law: Law) -> list[Value]:
        sampled.append(law)
        return typical(law)

    if not all([truth for _, _, truth in outcomes(ev, read, True, few)]):  # noqa: C419 (all must be defined)
        return False
    try:
        if not sampled or all(truth for _, _, truth in outcomes(ev, read, True, _support)):
            return True
    except NoValue:
        pass
    raise Undecided


def holds(ev: Evaluator, statement: Term, env: Env = ()) -> bool:
    """The truth of a statement; if it is random, whether it holds at every outcome."""
    if not statement.random:
        return bool(ev.value(statement, env))
    if statement.op == "all" and not statement.args[0].random:
        if is_infinite(statement.args[0]) and is_constructed(ev, statement):
            return True
        values, complete = instances(ev, statement, env)
        truth = all([holds(ev, statement.args[1], (value, *env)) for value in values])  # noqa: C419
        if truth and not complete:
            raise Undecided
        return truth
    return _at_every_outcome(ev, partial(ev.value, statement, env))


@means("always")
def _always(ev: Evaluator, term: Term, env: Env) -> Value:
    return holds(ev, term.args[0], env)


def items_of(ev: Evaluator, terms: Sequence[Term], env: Env) -> list[Item]:
    found: list[Item] = []
    for term in terms:
        if term.op != "each":
            found.append((term, env))
        elif is_infinite(term.args[0]) or term.args[0].random:
            raise Undecided
        else:
            for index in ev.value(term.args[0], env):
                found += items_of(ev, term.args[1:], (index, *env))
    return found


def overlap(ev: Evaluator, term: Term, items: list[Item]) -> bool:
    """Whether the current outcome lies in too many blocks, or in too few."""
    count = sum(ev.value(*item) for item in items)
    return bool(count > 1 or (count == 0 and term.op == "partition"))


@means("partition", "disjoint")
def _blocks(ev: Evaluator, term: Term, env: Env) -> Value:
    items = items_of(ev, term.args, env)
    return _at_every_outcome(ev, lambda: not overlap(ev, term, items))


def _table(ev: Evaluator, read: Reading) -> Table:
    table: Table = {}
    for _, weight, value in outcomes(ev, read, null=False):
        table[value] = table.get(value, 0) + weight
    return table


def _sources(ev: Evaluator, item: Item) -> set[Hashable]:
    reached = outcomes(ev, partial(ev.value, *item), False, lambda _: [indeterminate()])
    return {key for outcome, _, _ in reached for key in outcome}


def _are_independent(ev: Evaluator, items: list[Item], given: Term, env: Env) -> bool:
    sources = [_sources(ev, item) for item in items]
    if given is TRUE and sum(map(len, sources)) == len(set().union(*sources)):
        return True

    def read() -> Hashable:
        parts = given.args if given.op == "given" else ()
        if not parts and not ev.value(given, env):
            return None
        return tuple(_key(ev.value(part, env)) for part in parts), tuple(_key(ev.value(*item)) for item in items)

    joints: dict[Hashable, dict[tuple[Hashable, ...], Value]] = {}
    for key, weight in _table(ev, read).items():
        if isinstance(key, tuple):
            joints.setdefault(key[0], {})[key[1]] = weight
    return bool(joints) and all(_factorises(ev, joint, len(items)) for joint in joints.values())


def _factorises(ev: Evaluator, joint: dict[tuple[Hashable, ...], Value], count: int) -> bool:
    total = sum(joint.values())
    marginals: list[Table] = [{} for _ in range(count)]
    for values, weight in joint.items():
        for marginal, value in zip(marginals, values, strict=True):
            marginal[value] = marginal.get(value, 0) + divide(weight, total)
    ev.budget.spend(len(joint) * count)
    return math.prod(map(len, marginals)) == len(joint) and all(
        compare("eq", weight, total * math.prod(marginal[v] for marginal, v in zip(marginals, values, strict=True)))
        for values, weight in joint.items()
    )


def _representatives(ev: Evaluator, terms: Sequence[Term], env: Env) -> list[Item]:
    """The items, with one period standing for an infinite family whose entries each have a source of their own."""
    found: list[Item] = []
    for term in terms:
        if term.op != "each" or not is_infinite(term.args[0]):
            found += items_of(ev, [term], env)
            continue
        entry, stretch = unfolded(term.args[1]), window(ev, term, env)
        family = head(entry)
        alone = sum(family in other.free for other in terms) == 1
        plain = family.op == "variable" and [shift(index) for index in entry.args[1:]] == [(0, 0)]
        if stretch is None or not (alone and plain) or ev.cell(Cell("layout", family)) != Layout.OWN:
            raise Undecided
        found += [(entry, (index, *env)) for index in stretch]
    return found


@means("independent")
def _independent(ev: Evaluator, term: Term, env: Env) -> Value:
    given, *terms = term.args
    items = (_representatives if given is TRUE else items_of)(ev, terms, env)
    return _are_independent(ev, items, given, env)


def _law(ev: Evaluator, item: Item) -> Law | Table:
    source = _source(ev, *item)
    return source.law if source and source.law else _table(ev, lambda: _key(ev.value(*item)))


def _same_law(a: Law | Table, b: Law | Table) -> bool:
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(a[key] is b[key] or compare("eq", a[key], b[key]) for key in a)
    if isinstance(a, dict) or isinstance(b, dict) or a.name != b.name:
        raise Undecided
    return all(x is y or compare("eq", x, y) for x, y in ((a.a, b.a), (a.b, b.b)))


@means("iid", "identical")
def _identical(ev: Evaluator, term: Term, env: Env) -> Value:
    items = _representatives(ev, term.args, env)
    if not all(_same_law(a, b) for a, b in itertools.pairwise([_law(ev, item) for item in items])):
        return False
    return term.op == "identical" or _are_independent(ev, items, TRUE, env)


@means("distributed")
def _distributed(ev: Evaluator, term: Term, env: Env) -> Value:
    value, law = term.args[0], ev.value(term.args[1], env) if not term.args[1].random else None
    if law is None:
        raise Undecided
    if law.name == "Binomial":
        ev.budget.spend(law.a * 8)
        masses: Table = {k: mass for k in range(law.a + 1) if compare("gt", mass := law.inner_density(k))}
        return _same_law(_law(ev, (value, env)), masses)
    source = _source(ev, value, env)
    if source and source.law and source.law.name == law.name:
        return _same_law(source.law, law)
    for order, moment in enumerate(law.moments(5)):
        try:
            if compare("ne", mean(ev, lambda k=order: power(ev.value(value, env), k), {}, False), moment):  # type: ignore[misc]
                return False
        except Tie:
            continue
    raise Tie  # the first moments agree
