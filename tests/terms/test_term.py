"""Terms are shared, and know their kind, their variables and whether they are random."""

import os
import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

from formulas import X, core, k, n, p, q, written, x, y
from stepcheck.terms import (
    FALSE,
    TRUE,
    Kind,
    add,
    conjunction,
    disjunction,
    implication,
    number,
    parts,
    power,
    variable,
    within,
)


def test_equal_terms_are_one_object():
    assert add(x, number(2)) is written("x + 2") is pickle.loads(pickle.dumps(written("x + 2")))
    assert number(2) is number(Fraction(4, 2))
    assert add(x, y) is not add(y, x)


def test_a_variable_is_its_name_its_sort_and_its_serial():
    assert len({variable("v"), variable("v"), variable("v", Kind.NAT), variable("v", Kind.REAL, 1)}) == 3


def test_core_terms_forget_the_names_of_bound_variables():
    assert written("sum(a[i] for i in 1..n)") is not written("sum(a[j] for j in 1..n)")
    assert core("sum(a[i] for i in 1..n)") is core("sum(a[j] for j in 1..n)")


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (Kind.NAT, ["0", "n + 1", "n * m", "n^m", "abs(k)", "binom(n, k)", "indicator(p)", "sum(n for i in S)"]),
        (Kind.INTEGER, ["-n", "n - 1", "k^n", "floor(x)", "sign(x)", "min(n, k)", "(n if p else k)", "binom(k, n)"]),
        (Kind.REAL, ["n / m", "n^k", "abs(x)", "sum(n for i in 1..oo)", "E(N)", "diff(n, n)", "at(n, n = -1)"]),
        (Kind.MATRIX, ["2 * M", "M^n", "M / 2", "sum(M for i in S)"]),
    ],
)
def test_a_kind_covers_every_value_of_the_term(kind, texts):
    assert {text: written(text).kind for text in texts} == dict.fromkeys(texts, kind)


def test_kinds_nest():
    assert within(Kind.NAT, Kind.INTEGER) and within(Kind.INTEGER, Kind.REAL)
    assert not within(Kind.INTEGER, Kind.NAT) and not within(Kind.BOOL, Kind.REAL)


@pytest.mark.parametrize("text", ["X + 1", "A", "f(X)", "E(X | Y)", "P(A | Y)", "sum(1 for i in 1..N)", "X - E(X)"])
def test_what_depends_on_the_outcome_is_random(text):
    assert written(text).random and core(text).random


@pytest.mark.parametrize("text", ["x", "E(X)", "P(A | X > 0)", "Var(E(X | Y))", "independent(X, Y)", "moments(X, 2)"])
def test_what_looks_at_all_outcomes_is_not(text):
    assert not written(text).random and not core(text).random


def test_bound_variables_are_not_free():
    assert written("sum(x * k for k in 1..n) + E(X)").free == {x, n, X}
    assert written("k + sum(k for k in 1..2)").free == {k}
    assert written("sum(i for i in 1..n)").args[1].loose == 1


def test_the_builders_drop_what_says_nothing():
    assert conjunction(p, TRUE, p) is disjunction(FALSE, p) is implication(TRUE, p) is p
    assert conjunction() is implication(p, TRUE) is TRUE
    assert parts(conjunction(p, conjunction(q, p)), "and") == [p, q, p]


def test_the_order_of_terms_is_the_same_in_every_process():
    program = "from stepcheck.terms import *; print(add(variable('x'), number(2)).digest)"
    seeded = os.environ | {"PYTHONHASHSEED": "12345"}
    run = subprocess.run([sys.executable, "-c", program], env=seeded, capture_output=True, text=True, check=True)
    assert int(run.stdout) == add(variable("x"), number(2)).digest


def test_terms_with_one_digest_are_still_ordered():
    first, second = (power(number(3), number(exponent)) for exponent in (-1, -2))
    assert first.digest == second.digest
    assert sorted([first, second]) == sorted([second, first])


def test_a_term_stays_the_only_one_of_its_form_however_many_come_after_it(monkeypatch):
    monkeypatch.setattr("stepcheck.terms.term._MOST_RECENT", 4)

    def sums():
        return [add(x, add(variable(f"u{place}"), y)) for place in range(50)]

    assert all(first is second for first, second in zip(sums(), sums(), strict=True))
