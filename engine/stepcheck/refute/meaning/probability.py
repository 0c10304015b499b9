"""Probabilities, moments, and statements about the whole probability space."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from stepcheck.refute.meaning.chance import Reading, Unset, mean, outcomes, support, typical
from stepcheck.refute.meaning.constructions import MIRRORED
from stepcheck.refute.meaning.estimation import is_plain
from stepcheck.refute.meaning.evaluator import Evaluator, Outcome, means
from stepcheck.refute.meaning.logic import related
from stepcheck.refute.meaning.point import Env
from stepcheck.refute.meaning.quantifiers import instances, is_constructed
from stepcheck.refute.meaning.syntax import is_infinite, unfolded
from stepcheck.refute.values.arithmetic import compare, divide, require
from stepcheck.refute.values.functions import absolute, power
from stepcheck.refute.values.laws import Law
from stepcheck.refute.values.matrices import Matrix
from stepcheck.refute.values.signals import NoValue, Undecided, Value
from stepcheck.terms import TRUE, Term, head_of

Item = tuple[Term, Env]


def source_of(ev: Evaluator, term: Term, env: Env) -> Unset | None:
    """The source with infinitely many values that the term simply is."""
    if head_of(unfolded(term)).op != "variable" or any(arg.random for arg in unfolded(term).args[1:]):
        return None
    try:
        with ev.at({}):
            ev.value(term, env)
    except Unset as unset:
        return unset if unset.law and head_of(unfolded(term)) not in ev.point.constructions.recurrences else None
    return None


def _conditional_mean(ev: Evaluator, read: Reading, given: Term, env: Env, estimate: bool) -> Value:
    """The mean given an event, or given the values that some random terms take at the current outcome."""
    if given is TRUE:
        return mean(ev, read, {}, estimate)
    fixed: Outcome = {}
    wanted: list[tuple[Term, Value]] = [(given, True)]
    if given.op == "given":
        wanted = []
        for part in given.args:
            value = ev.value(part, env)
            if source := source_of(ev, part, env):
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


def _tail(ev: Evaluator, event: Term, env: Env, estimate: bool) -> Value | None:
    """The chance that a variable with a named law compares so with something else, if that is what the event says."""
    event = unfolded(event) if event.random else event
    if event.op not in MIRRORED:
        return None
    left, right = event.args
    relation, subject, bound = (event.op, left, right) if left.random else (MIRRORED[event.op], right, left)
    source = source_of(ev, subject, env)
    if not source or not source.law or not subject.free.isdisjoint(each for each in bound.free if each.random):
        return None
    law = source.law

    def chance() -> Value:
        x = ev.value(bound, env)
        if source.key in ev.outcome:
            raise Undecided  # the two sides are not independent
        at = law.density(x) if law.discrete and relation in ("eq", "lt", "ge") else 0
        if relation == "eq":
            return at
        below = law.cumulative(x) + -at
        return below if relation in ("lt", "le") else 1 + -below

    return mean(ev, chance, {}, estimate)


@means("P", "E", "Var", "Cov")
def _moment(ev: Evaluator, term: Term, env: Env) -> Value:
    *operands, given = term.args
    estimate = all(map(is_plain, env[: term.loose]))
    if term.op == "P" and given is TRUE and (chance := _tail(ev, operands[0], env, estimate)) is not None:
        return chance
    average = partial(_conditional_mean, ev, given=given, env=env, estimate=estimate)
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


def _at_every_outcome(ev: Evaluator, read: Reading) -> bool:
    sampled: list[Law] = []

    def few(law: Law) -> list[Value]:
        sampled.append(law)
        return typical(law)

    if not all([truth for _, _, truth in outcomes(ev, read, True, few)]):  # noqa: C419 (all must be defined)
        return False
    try:
        if not sampled or all(truth for _, _, truth in outcomes(ev, read, True, support)):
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
    """The operands of `independent`, `partition` and the like, with each `for` clause spread out."""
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
