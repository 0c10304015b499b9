"""Substitution captures neither a bound variable nor the outcome."""

import pytest

from formulas import N, X, core, k, m, n, written, x, y
from stepcheck.terms import CaptureError, Kind, bind, element_sort, function, instance, opened, substitute

f, w = written("f(x)").args[0], written("w(x, y)").args[0]


def test_variables_are_replaced_all_at_once():
    assert substitute(core("x - 2*y"), {x: y, y: x}) is core("y - 2*x")


def test_a_free_variable_stays_free_under_a_binder_of_its_name():
    assert substitute(core("sum(x * k for k in 1..n)"), {x: k}) is core("sum(k * j for j in 1..n)")


def test_an_instance_reaches_beneath_inner_binders():
    outer = core("sum(sum(w(i, j) for j in 1..i) for i in 1..n)")
    assert instance(outer, m) is core("sum(w(m, j) for j in 1..m)")


def test_opening_and_binding_undo_each_other():
    binder = core("sum(x * sum(w(i, j) for j in 1..i) for i in 1..n)")
    first, body = opened(binder)
    second, _ = opened(binder, body)
    assert first not in binder.free and second is not first
    assert bind("sum", binder.args[0], first, body) is binder


def test_a_function_is_applied_to_bound_variables_without_mixing_them_up():
    inner = function(x, core("sum(x * j for j in 1..2)"))
    assert substitute(core("sum(f(i) for i in k..n)"), {f: inner}) is core(
        "sum(sum(i * j for j in 1..2) for i in k..n)"
    )
    swapped = function(x, function(y, core("y - x")))
    assert substitute(core("sum(w(i, j) for i in k..n for j in 1..m)"), {w: swapped}) is core(
        "sum(j - i for i in k..n for j in 1..m)"
    )


def test_kinds_follow_the_values_put_in():
    assert substitute(core("n^m + 1"), {m: core("-1")}).kind is Kind.REAL
    assert substitute(core("x + 1"), {x: n}).kind is Kind.NAT


def test_a_bound_natural_is_not_one_once_its_range_moves():
    binder = core("sum(i for i in n..m)")
    assert element_sort(binder).kind is Kind.NAT
    assert opened(substitute(binder, {n: k}))[1].kind is Kind.INTEGER


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("all(p for i in -1..n)", Kind.INTEGER),
        ("sum(1 for i in 0..oo if i > 2)", Kind.NAT),
        ("lim(1 for i : nat -> oo)", Kind.NAT),
        ("lim(1 for t -> oo)", Kind.REAL),
        ("integral(1 for t in 0..n)", Kind.REAL),
        ("diff(n, n)", Kind.REAL),
    ],
)
def test_a_bound_variable_has_the_kind_of_its_domain(text, kind):
    assert element_sort(written(text)).kind is kind


@pytest.mark.parametrize("text", ["E(x * Y)", "P(Y > x)", "Y ~ Normal(x, 1)", "independent(Y + x, Y)", "E(Y | Y + x)"])
def test_a_random_value_cannot_stand_for_a_fixed_one_over_all_outcomes(text):
    with pytest.raises(CaptureError):
        substitute(core(text), {x: X})


def test_nor_can_it_by_way_of_a_function_or_an_index():
    with pytest.raises(CaptureError):
        substitute(core("f(X)"), {f: function(x, core("E(x * Y)"))})
    with pytest.raises(CaptureError):
        substitute(core("E(f(1))"), {f: function(x, core("x * Y"))})
    with pytest.raises(CaptureError):
        instance(core("sum(E(i * Y) for i in 1..n)"), N)


def test_it_can_at_one_outcome():
    assert substitute(core("x * E(Y)"), {x: X}) is core("X * E(Y)")
