"""Statements about laws: independence, identical distribution and `~`."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Sequence
from functools import partial

from stepcheck.refute.meaning.chance import Reading, mean, outcomes
from stepcheck.refute.meaning.estimation import is_plain
from stepcheck.refute.meaning.evaluator import Evaluator, means
from stepcheck.refute.meaning.point import Cell, Env
from stepcheck.refute.meaning.probability import Item, items_of, source_of
from stepcheck.refute.meaning.quantifiers import window
from stepcheck.refute.meaning.syntax import is_infinite, shift, unfolded
from stepcheck.refute.meaning.variables import Layout
from stepcheck.refute.values.arithmetic import compare, divide, exact, require
from stepcheck.refute.values.functions import power
from stepcheck.refute.values.laws import Law
from stepcheck.refute.values.matrices import Matrix
from stepcheck.refute.values.polynomials import indeterminate
from stepcheck.refute.values.signals import Tie, Undecided, Value
from stepcheck.terms import TRUE, Term, head_of

Table = dict[Hashable, Value]  # each value with its probability


def _key(value: Value) -> Hashable:
    key: Hashable = tuple(map(exact, value)) if type(value) is Matrix else exact(value)
    return key


def _table(ev: Evaluator, read: Reading) -> Table:
    table: Table = {}
    for _, weight, value in outcomes(ev, read, null=False):
        table[value] = table.get(value, 0) + weight
    return table


def _sources(ev: Evaluator, item: Item) -> set[Hashable]:
    """The sources of chance that the item reads."""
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
    require(bool(joints))
    return all(_factorises(ev, joint, len(items)) for joint in joints.values())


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
        family = head_of(entry)
        others = [other for other in terms if other is not term]
        layouts = [ev.cell(Cell("layout", each)) for other in terms for each in sorted(other.free) if each.random]
        built = any(each in ev.point.constructions.recurrences for other in others for each in other.free)
        alone = terms.count(term) == 1 and not built and not any(family in other.free for other in others)
        apart = set(layouts) <= ({Layout.OWN} if others else {Layout.OWN, Layout.ROW, Layout.PAIRED})
        plain = family.op == "variable" and [shift(index) for index in entry.args[1:]] == [(0, 0)]
        if stretch is None or not (alone and plain and apart):
            raise Undecided
        found += [(entry, (index, *env)) for index in stretch]
    return found


@means("independent")
def _independent(ev: Evaluator, term: Term, env: Env) -> Value:
    given, *terms = term.args
    items = (_representatives if given is TRUE else items_of)(ev, terms, env)
    return _are_independent(ev, items, given, env)


def _law(ev: Evaluator, item: Item) -> Law | Table:
    source = source_of(ev, *item)
    return source.law if source and source.law else _table(ev, lambda: _key(ev.value(*item)))


def _same_law(a: Law | Table, b: Law | Table) -> bool:
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(a[key] is b[key] or compare("eq", a[key], b[key]) for key in a)
    if isinstance(a, dict) or isinstance(b, dict) or a.name != b.name:
        raise Undecided
    return all((x is y and is_plain(x)) or compare("eq", x, y) for x, y in ((a.a, b.a), (a.b, b.b)))


@means("iid", "identical")
def _identical(ev: Evaluator, term: Term, env: Env) -> Value:
    items = _representatives(ev, term.args, env)
    if not all(_same_law(a, b) for a, b in itertools.pairwise([_law(ev, item) for item in items])):
        return False
    return term.op == "identical" or _are_independent(ev, items, TRUE, env)


@means("distributed")
def _distributed(ev: Evaluator, term: Term, env: Env) -> Value:
    if term.args[1].random:
        raise Undecided
    value, law = term.args[0], ev.value(term.args[1], env)
    if law.name == "Binomial":
        ev.budget.spend(law.a * 8)
        masses: Table = {k: mass for k in range(law.a + 1) if compare("gt", mass := law.inner_density(k))}
        return _same_law(_law(ev, (value, env)), masses)
    source = source_of(ev, value, env)
    if source and source.law and source.law.name == law.name:
        return _same_law(source.law, law)

    def raised(order: int) -> Value:
        return power(ev.value(value, env), order)

    for order, moment in enumerate(law.moments(5)):
        try:
            if compare("ne", mean(ev, partial(raised, order), {}, estimate=False), moment):
                return False
        except Tie:
            continue
    raise Tie  # the first moments agree
