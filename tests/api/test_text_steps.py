from decimal import Decimal
from fractions import Fraction

import pytest

from stepcheck import InputError, check_step

PROVED = [
    ("(x + 1)^2", "x^2 + 2x + 1"),
    ("-x", "0 - x"),
    ("θ²", "theta *\n theta"),
    (Fraction(-1, 2), Decimal("-0.5")),
    (0.25, "1/4"),
    (r"\frac{x^2 - 1}{x - 1}", "x + 1", r"x \neq 1"),
    (r"\[ \frac{a}{b} \]", r"$\frac{a + b}{b}$ - 1", (each for each in ["b > 0"])),
    ("(a + b)^2", "a^2 + 2ab + b^2"),
    ("a(b + c)", "ab + ac"),
    ("p(1 - p)", "p - p^2"),
    ("x^10", "x^{10}"),
    ("sum(i for i in 1..n)", "n(n + 1)/2"),
    (r"\sum_{i=1}^2 x_i", "x_1 + x_2"),
    (r"\sum_{i=1}^n (x_i - \bar{x})", 0),
    (r"\frac{p(x)}{2}", "p(x) / 2"),
    (r"\Gamma(\gamma + 1)", r"\gamma \Gamma(\gamma)", r"\gamma > 0"),
    ("beta * gamma", "gamma * beta"),
    ("e^x", "exp(x)"),
    ("diff(u(x + 1)^2, x)", "2 * u(x + 1) * diff(u(x + 1), x)", "smooth(u)"),
    ("a[n + 1] - a[n]", "d", "a[i + 1] = a[i] + d for i in integer"),
    ("2m", "a + b", "define m = (a + b) / 2"),
    ("abs(n)", "n", "let n : nat"),
    ("abs(a * b)", "a * b", "let a : real in (0, 1)\nassume b > a"),
    ("E(a * X + b)", r"a \mathbb{E}[X] + b", "moments(X, 1)"),
    ("E(X)", "n * p", "X ~ Binomial(n, p)"),
    (r"P(A \cap B)", "P(A) * P(B)", "independent(A, B)"),
    (r"(AB)^\top", r"B^\top A^\top"),
    ("(A + B)^T", "A^T + B^T"),
    ("x^(T + 1)", "x * x^T", "x > 0"),
    ("A A^{-1}", "I", ["let A : matrix(n, n)", "invertible(A)"]),
    (r"(\mathbf{A} + \mathbf{I})^T", r"\mathbf{A}^T + \mathbf{I}"),
    (r"\sqrt{x^2}", "|x|"),
    ("E[X + Y]", "E[X] + E[Y]", ["moments(X, 1)", "moments(Y, 1)"]),
    ("xy", "yx"),
    ("x' * A * x", "trace(A * x * x')"),
    ("inv(A) * A", "eye(n)", "invertible(A)"),
]
REFUTED = [
    ("sqrt(x^2)", "x"),
    ("f(x + y)", "f(x) + f(y)"),
    ("E(x * y)", "E(x) * E(y)"),
    ("E(a * X^2)", "a * E(X)^2"),
    ("P(A, B)", "P(A) * P(B)"),
    ("(A * B)'", "A' * B'"),
    ("A * B", "B * A", "let A : matrix(n, n)"),
    (r"(AB)^\top", r"A^\top B^\top"),
    ("sum(1 for i in 1..n)", "n", "n in integer"),
]
REFUSED = [
    (("x +", "x"), "^lhs: "),
    (("x", " "), "^rhs: this is empty"),
    (("x) = (y", "x"), "^lhs: .*closes nothing"),
    (("1", "2 by admit"), "^rhs: .*more than a formula"),
    (("1", "2 expect refuted"), "^rhs: .*more than a formula"),
    (("1", "?"), "^rhs: a hole"),
    (("1", "1 # \n + 1"), "^rhs: a comment"),
    (("1", "2", "axiom a: 1 = 2"), "^assuming: "),
    (("1", "1 = 1"), "^rhs: cannot compare"),
    (("x", "x + 1", ["x > 0", "x < 0"]), r"^assuming\[1\]: this contradicts"),
    (("cot(x)", "1 / tan(x)"), "`cot` is not declared"),
    (("(A*B)^T", "B^T * A^T"), "`T` is not declared"),
    (("A A^{-1}", "I"), "`I` is not declared"),
    (("2*ab", "2*a*b"), r"write `a \* b`"),
    ((r"\sum_{i=1}^2 x_i", "1*x_1 + x_2"), "`x_1` is not declared"),
    ((r"\mathbf{x}^T \mathbf{x}", r"\sum_{i=1}^n x_i^2"), "two ways"),
    ((r"\frac{1}{", "1"), "^lhs: cannot read"),
    (("__import__('os')", "1"), "^lhs: "),
    ((0.1, "0.1"), "rounded"),
    ((float("nan"), 0), "undefined"),
    ((1j, 0), "not complex"),
    ((None, 0), "not NoneType"),
    (("x", "x", b"x > 0"), "not bytes"),
    (("x", "x", True), "Ne"),
]


@pytest.mark.parametrize("arguments", PROVED, ids=lambda each: str(each[0]))
def test_proved(arguments):
    assert check_step(*arguments).verdict == "proved"


@pytest.mark.parametrize("arguments", REFUTED, ids=lambda each: each[0])
def test_inference_does_not_hide_a_false_step(arguments):
    step = check_step(*arguments)
    assert (step.verdict, step.ok) == ("refuted", False)
    assert step.counterexample


@pytest.mark.parametrize(("arguments", "message"), REFUSED)
def test_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        check_step(*arguments)


def test_needs_can_be_assumed():
    step = check_step("log(a * b) / c", "(log(a) + log(b)) / c")
    assert (step.verdict, step.ok) == ("conditional", False)
    assert check_step(step.lhs, step.rhs, step.needs).verdict == "proved"


def test_a_step_says_which_capitals_it_took_for_numbers():
    assert repr(check_step("AB", "BA")) == "<Step proved (taking A, B for numbers): A * B = B * A>"
    assert str(check_step("N * x", "x * N")).endswith("\n(taking N for a number)")
    assert "taking" not in repr(check_step("A * B", "B * A", "let A, B : real")) + repr(check_step("A''", "A"))


def test_other_relations():
    assert check_step("x^2", 0, relation=">=")
    assert not check_step("x^2", 0, relation=">")
    assert check_step("2x + 3 = 7", "x = 2", relation="<=>")
    assert check_step("exp(x + c)", "exp(x)", relation="propto[x]")
    with pytest.raises(InputError, match="relation"):
        check_step("1", "2", relation="= 1 by admit\n2 =")
