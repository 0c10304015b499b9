"""Numbers, matrices, finite sets and tuples."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

from flint import arb, fmpq

from stepcheck.refute.meaning.evaluator import Evaluator, means
from stepcheck.refute.meaning.point import Env
from stepcheck.refute.values import functions
from stepcheck.refute.values.arithmetic import compare, divide, exact, require, tamed, whole
from stepcheck.refute.values.laws import Law, law
from stepcheck.refute.values.matrices import Matrix, identity
from stepcheck.refute.values.signals import Undecided, Value
from stepcheck.terms import DISTRIBUTIONS, Kind, Term, shape


@dataclass(frozen=True)
class Row:
    """A tuple: each index with its item, in the order of the indices."""

    items: tuple[tuple[Value, Value], ...]


def row(indices: Iterable[Value], items: Iterable[Value]) -> Row:
    pairs = zip(indices, map(exact, items), strict=True)
    return Row(tuple(sorted(pairs, key=lambda pair: (0, pair[0]) if type(pair[0]) is int else (1, repr(pair[0])))))


def _as(kind: type, value: Value) -> Value:
    """What an element is as a number, or a number as a tuple, is left open."""
    if type(value) is not kind:
        raise Undecided
    return value


def _entry(matrix: Matrix, i: Value, j: Value) -> Value:
    require(1 <= whole(i) <= matrix.height and 1 <= whole(j) <= matrix.width)
    return matrix.rows[whole(i) - 1][whole(j) - 1]


def _item(tuple_: Value, index: Value) -> Value:
    items = dict(_as(Row, tuple_).items)
    require(exact(index) in items)
    return items[exact(index)]


_PLAIN: dict[str, Callable[..., Value]] = {
    **functions.UNARY,
    "pi": arb.pi,
    "neg": lambda x: -x,
    "div": divide,
    "beta": functions.beta,
    "min": lambda *xs: -reduce(functions.maximum, [-x for x in xs]),
    "max": lambda *xs: reduce(functions.maximum, xs),
    "indicator": int,
    "scalar": lambda matrix: _entry(matrix, 1, 1),
    "entry": _entry,
    "transpose": Matrix.transpose,
    "inv": Matrix.inverse,
    "det": Matrix.determinant,
    "trace": Matrix.trace,
    "norm": lambda matrix: functions.sqrt(sum(functions.power(x, 2) for x in matrix)),
    "eye": lambda size: identity(whole(size)),
    "zeros": lambda height, width: Matrix(whole(height), whole(width), lambda i, j: 0),
    "basis": lambda index, size: Matrix(whole(size), 1, lambda i, j: int(compare("eq", index, i + 1))),
    "symmetric": Matrix.is_symmetric,
    "invertible": lambda matrix: compare("ne", matrix.determinant()),
    "posdef": Matrix.is_positive_definite,
    "indices": lambda tuple_: tuple(index for index, _ in _as(Row, tuple_).items),
    "item": _item,
    "pdf": Law.density,
    "pmf": Law.mass,
    "cdf": Law.cumulative,
    "KL": Law.divergence,
}


@means(*_PLAIN)
def _plain(ev: Evaluator, term: Term, env: Env) -> Value:
    arguments = ev.arguments(term, env)
    if term.op in ("inv", "det", "invertible", "posdef"):
        ev.budget.spend(arguments[0].height ** 4)
    return _PLAIN[term.op](*arguments)


@means(*DISTRIBUTIONS)
def _law(ev: Evaluator, term: Term, env: Env) -> Value:
    return law(term.op, *ev.arguments(term, env))


@means("number")
def _number(ev: Evaluator, term: Term, env: Env) -> Value:
    return exact(fmpq(term.data.numerator, term.data.denominator))


@means("bound")
def _bound(ev: Evaluator, term: Term, env: Env) -> Value:
    return env[term.data[0]]


@means("abbreviation", "decimal")
def _expansion(ev: Evaluator, term: Term, env: Env) -> Value:
    return ev.value(term.args[0], env)


@means("at")
def _substitution(ev: Evaluator, term: Term, env: Env) -> Value:
    if term.args[0].random:
        raise Undecided
    return ev.body(term, ev.value(term.args[0], env), env)


@means("if")
def _choice(ev: Evaluator, term: Term, env: Env) -> Value:
    return ev.value(term.args[1 if ev.value(term.args[0], env) else 2], env)


def _product(ev: Evaluator, factors: Iterable[Value]) -> Value:
    total: Value = None
    for factor in factors:
        if type(factor) is Matrix:
            ev.budget.spend(factor.height * factor.width)
        total = factor if total is None else tamed(total * factor)
    return 1 if total is None else total


@means("add")
def _add(ev: Evaluator, term: Term, env: Env) -> Value:
    first, *others = ev.arguments(term, env)
    return sum(others, first)


@means("mul")
def _mul(ev: Evaluator, term: Term, env: Env) -> Value:
    return _product(ev, ev.arguments(term, env))


@means("pow")
def _pow(ev: Evaluator, term: Term, env: Env) -> Value:
    base, exponent = ev.arguments(term, env)
    if type(base) is Matrix:
        count = abs(whole(exponent))
        ev.budget.spend(count * base.height**3)
        return _product(ev, [identity(base.height), *[base if exponent >= 0 else base.inverse()] * count])
    return functions.power(base, exponent)


@means("factorial", "binom")
def _counting(ev: Evaluator, term: Term, env: Env) -> Value:
    arguments = ev.arguments(term, env)
    if type(arguments[-1]) is int:
        ev.budget.spend(min(abs(arguments[-1]), 500) // 8)
    return (functions.factorial if term.op == "factorial" else functions.binomial)(*arguments)


@means("sum", "prod")
def _big_operator(ev: Evaluator, term: Term, env: Env) -> Value:
    values = [ev.body(term, index, env) for index in members(ev, term.args[0], env)]
    if not values and term.kind is Kind.MATRIX:
        if not (size := shape(term)):
            raise Undecided
        height, width = (whole(ev.value(each, env)) for each in size)
        return Matrix(height, width, lambda i, j: int(i == j and term.op == "prod"))
    return reduce(lambda a, b: tamed(a + b), values, 0) if term.op == "sum" else _product(ev, values)


def members(ev: Evaluator, domain: Term, env: Env) -> Sequence[Value]:
    """The elements of a finite set."""
    if domain.kind is not Kind.SET:
        raise Undecided
    found: Sequence[Value] = ev.value(domain, env)
    return found


@means("range")
def _range(ev: Evaluator, term: Term, env: Env) -> Value:
    low, high = map(whole, ev.arguments(term, env))
    ev.budget.spend(max(0, high - low))
    return tuple(range(low, high + 1))


@means("filter")
def _filter(ev: Evaluator, term: Term, env: Env) -> Value:
    return tuple(each for each in members(ev, term.args[0], env) if ev.body(term, each, env))


@means("tuple")
def _tuple(ev: Evaluator, term: Term, env: Env) -> Value:
    indices = members(ev, term.args[0], env)
    return row(indices, [ev.body(term, index, env) for index in indices])


@means("tuples")
def _tuples(ev: Evaluator, term: Term, env: Env) -> Value:
    values, indices = ev.arguments(term, env)
    ev.budget.spend(math.prod([len(values)] * min(len(indices), 64)) * (1 + len(indices)))
    return tuple(row(indices, items) for items in itertools.product(values, repeat=len(indices)))
