"""What Z3 is told. It would coerce or reject much that is wrongly put, so its answers alone would not show a fault."""

import pytest

from formulas import X, core, written, x
from stepcheck.kernel.smtlib import Problem
from stepcheck.terms import ANYTHING, bind, equal

WAYS = {
    "quick": (True, False, True), "linear": (True, False, False), "real": (False, False, True),
    "quantified": (True, True, True),
}  # fmt: skip
f, g = (written(f"{name}(x)").args[0] for name in "fg")


@pytest.mark.parametrize(
    ("way", "term", "text"),
    [
        ("quick", core("k < n"), "(< s0 s1)"),
        ("quick", core("k < x"), "(< (to_real s0) s1)"),
        ("quick", core("indicator(p) + x"), "(+ (to_real (ite s0 1 0)) s1)"),
        ("quick", core("2 * x * y"), "(* (to_real 2) s0 s1)"),
        ("quick", core("x * indicator(p)"), "(ite s0 s1 0.0)"),
        ("linear", core("indicator(p) * indicator(k < n)"), "(ite (and s0 (< s1 s2)) 1 0)"),
        ("real", core("indicator(p) * k * x"), "(ite s0 (* s1 s2) 0.0)"),
        ("quick", core("x^0"), "1.0"),
        ("quick", core("x^7"), "(s0 s1 (to_real 7))"),
        ("quick", core("f(x)"), "(s0 s1)"),
        ("quick", core("M = M'"), "(s0" + " (to_real 2)" * 4 + ")"),
        ("quick", core("sum(i * x for i in k..n)"), "(s0 (to_real s1) (to_real s2) s3)"),
        ("quick", equal(f, g), "s0"),
        ("quick", core("all(t > 0 for t in real)"), "(s0 (to_real 0))"),
        ("linear", core("2 * x * y"), "(* (to_real 2) (s0 s1 s2))"),
        ("linear", core("x * y * z"), "(s0 s1 s2 s3)"),
        ("real", core("indicator(p) + k"), "(+ (ite s0 1.0 0.0) s1)"),
        ("real", core("f(x) + floor(x) + ceil(x)"), "(+ s0 s1 s2)"),
        ("real", core("x in integer"), "s0"),
        ("quantified", core("all(t^(-1) > x for t in real)"), "(forall ((v0 Real)) (=> true (< s0 (s1 v0 (- 1)))))"),
        ("quantified", bind("all", ANYTHING, X, equal(X, x)), "(s0 s1)"),
    ],
    ids=repr,
)
def test_the_text_of(way, term, text):
    assert Problem(*WAYS[way]).text(term) == text


@pytest.mark.parametrize(("text", "is_linear"), [("2 * x + y", True), ("x * y", False), ("2 * x * y", False)])
def test_a_problem_knows_whether_it_has_a_product(text, is_linear):
    problem = Problem(*WAYS["quick"])
    problem.text(core(text))
    assert problem.is_linear == is_linear
