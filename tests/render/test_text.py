import pytest

from render.judged import claim
from render.random_terms import DECLARATIONS
from stepcheck.render.text import script_text
from stepcheck.terms import (
    EULER,
    MINUS_ONE,
    ONE,
    TRUE,
    Kind,
    Sort,
    add,
    bind,
    less,
    minus,
    mul,
    node,
    nonzero,
    number,
    over,
    power,
    variable,
)  # fmt: skip


@pytest.mark.parametrize(
    "text",
    [
        "x - (y - 1) = x + (y + 1)",
        "(x * y) * x = x / (y * x) * y",
        "-x^2 = (-x)^2",
        "x^y^2 = (x^y)^2",
        "x * (-y) = -(x * y)",
        "(n!)! = (n + 1)!",
        "0.50 * m = g(s[k + 1])",
        "0 < x <= y < 1",
        "(x > 0 or y > 0) and not x > y",
        "(x > 0 => y > 0) => x > y",
        "a[i] > w[i, j] for i in 1..n for j in 1..i if j != k",
        "f(t) > 0 for t in (0, 1)",
        "f(t) > 0 for t in real",
        "f(t) > 0 for t in (x, y) if t != 1",
        "f(x) > 0 for i in 1..n for x in [i, oo)",
        "sum(1 / i^2 for i in 1..oo) = integral(f(t) for t in -oo..x + 1)",
        "lim(f(t) for t -> 0+) = lim(a[i] for i : nat -> oo)",
        "diff(g(x), x, 2) = at(diff(m, x), x = 1)",
        "diff(sum(a[i] for i in 1..n), a[k]) = 1",
        "(x if x > 0 else -x) = abs(x)",
        "P(A, X > 0 | B, not A) = E(X | A)",
        "Cov(X, Y | A) = Var(X)",
        "independent(Z[i] for i in 1..n)",
        "independent(X, Y | A)",
        "X ~ Normal(0, x^2)",
        "v' * inv(M) * v = M[1, k] + v[k]",
        "grad(v' * v, v) = zeros(n)",
        "sum(1 for u in {b in V if x > 0}) = sum(u[1] for u in (0..1)^(1..n))",
        "eventually(f(t) > 0 for t -> oo)",
        "almost(f(t) > 0 for t in 0..1)",
        "x - 1 in nat",
        "continuous(g)",
        "integral(f(t) for t in I) = lim(f(t) for t -> L)",
        "not (A or B) = A",
    ],
)
def test_prints_as_written(text):
    printed = script_text(claim(DECLARATIONS, text))
    assert claim(DECLARATIONS, printed) is claim(DECLARATIONS, text)
    assert printed == text


def test_core_terms_are_respelt():
    x, y = variable("x"), variable("y")
    assert script_text(minus(x, over(y, add(x, ONE)))) == "x - y / (x + 1)"
    assert script_text(mul(number(-3), power(x, number(-2)), y)) == "-(3 * y / x^2)"
    assert script_text(power(EULER, mul(MINUS_ONE, x))) == "exp(-x)"
    assert script_text(nonzero(power(x, over(ONE, number(2))))) == "x^(1 / 2) != 0"
    event = variable("A", Sort(Kind.BOOL, random=True))
    assert script_text(node("mean", node("indicator", event))) == script_text(node("P", event, TRUE)) == "P(A)"


def test_bound_variables_never_capture():
    i, hidden = variable("i", Kind.NAT), variable("", Kind.NAT, 1)
    domain, body = node("range", ONE, number(3)), less(hidden, i)
    assert script_text(bind("all", domain, hidden, body)) == "j < i for j in 1..3"
    assert script_text(bind("all", domain, hidden, body, "i")) == "i1 < i for i1 in 1..3"
