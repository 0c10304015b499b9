"""How each idiom is read. The readings are model-labelled."""

import pytest

from paper.papers import claims, paper

READINGS = {
    r"p(1 - q) + p": "p * (1 - q) + p",
    r"f(x) + f(x + 1)": "f(x) + f(x + 1)",
    r"\exp\left[ -b x \right]": "exp(-(b * x))",
    r"\ln x \cdot \frac{b^a}{\Gamma(a)}": "ln(x) * (b^a / gamma(a))",
    r"\log 2 \pi \sigma^2": "log(2 * pi * sigma^2)",
    r"\log_2 x": "log(x) / log(2)",
    r"\sin^2 x": "sin(x)^2",
    r"\frac12 x \cdot -2": "1 / 2 * x * (-2)",
    r"\sum_{i=1}^n x_i^2 - n \bar{x}^2": "sum(x[i]^2 for i in 1..n) - n * x_bar^2",
    r"\sum_{i=1}^n x_i + y_i": "sum(x[i] + y[i] for i in 1..n)",
    r"\sum_{x \in \{0, 1\}} g(x)": "g(0) + g(1)",
    r"\sum_{\substack{i=1 \\ i \ne j}}^n a_{ij}": "sum(a[i, j] for i in 1..n if i != j)",
    r"a_n + \hat{\beta}_1 + \mu_2^{*} + \mathrm{RSS}": "a_n + beta_hat_1 + mu_2_star + RSS",
    r"x_1 + x_2 + \ldots + x_n": "sum(x[k] for k in 1..n)",
    r"{n \choose k} k!": "binom(n, k) * k!",
    r"|a - b| + |a||b|": "abs(a - b) + abs(a) * abs(b)",
    r"(x - \mu)^\mathrm{T} \Sigma^{-1} (x - \mu) + \ln |\Sigma|": "(x - mu)' * inv(Sigma) * (x - mu) + ln(det(Sigma))",
    r"p(y \mid \theta) \, p(\theta)": "p_y_given_theta(y, theta) * p_theta(theta)",
    r"\mathrm{E}(X^2) - \mathrm{E}[X]^2": "E(X^2) - E(X)^2",
    r"\Pr(X = 1 | A \cap B)": "P(X = 1 | A, B)",
    r"\left\langle \ln x \right\rangle_{p(x)}": "E(ln(x))",
    r"\mathcal{N}(x; m, v)": "pdf(Normal(m, v), x)",
    r"\mathrm{KL}[\mathcal{N}(0, v) \,||\, \mathcal{N}(m, 1)]": "KL(Normal(0, v), Normal(m, 1))",
    r"\int_0^\infty x + e^{-x} \, dx + 1": "integral(x + exp(-x) for x in 0..oo) + 1",
    r"\int_1^2 \frac{\mathrm{d}t}{t}": "integral(1 / t for t in 1..2)",
    r"\left[ x^2 \right]_{x=a}^{b}": "at(x^2, x = b) - at(x^2, x = a)",
    r"\frac{\partial^2}{\partial x^2} x^3": "diff(x^3, x, 2)",
    r"\lim_{h \to 0^+} h": "lim(h for h -> 0+)",
    r"\begin{cases} x, & x > 0 \\ 0, & \text{otherwise.} \end{cases}": "(x if x > 0 else 0)",
    "α − 2\u00a0β²": "alpha - 2 * beta^2",
}


@pytest.mark.parametrize(("latex", "reading"), READINGS.items())
def test_idiom(tmp_path, latex, reading):
    assert claims(paper(tmp_path, rf"\[ w = {latex} \; . \]")) == [f"w = {reading}"]


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"a = \mystery{b}", r"the command `\mystery`"),
        (r"a = (b + c", "a bracket that is never closed"),
        (r"a = b \pm c", "a `±`"),
        (r"a = 1 + x + \cdots", "an ellipsis whose pattern is not clear"),
        (r"a = x_1 + x_3 + \cdots + x_n", "an ellipsis whose pattern is not clear"),
        (r"a = \int x", "an integral with no differential"),
        ("a = " + "(" * 200 + "x" + ")" * 200, "a formula nested more than 60 deep"),
        ("a = " + "{" * 200 + "x" + "}" * 200, "a formula nested more than 60 deep"),
        ("a = " + "x / " * 1000 + "x", "more than 120 operations within each other"),
        ("a = " + "x + " * 3000 + "x", "a formula of more than 4,000 symbols"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_read_is_named(tmp_path, latex, reason):
    assert claims(paper(tmp_path, f"$$ {latex} $$")) == [reason]


def test_rows_that_continue_and_statements_side_by_side(tmp_path):
    text = r"""\begin{align}
        a &= \left[ b + \right. \\ & \left. c \right] \\
          &+ d && \text{by (1)} \\
          &\overset{\eqref{one}}{\leq} e, \quad f = g \quad \text{for } x > 0, \; i = 1, \ldots, n \\
        -h &= 2
    \end{align} and so $$ = 3 \quad (7) $$"""
    assert claims(paper(tmp_path, text)) == ["a = (b + c) + d", "(b + c) + d <= exp(1)", "f = g", "-h = 2", "2 = 3"]


def test_prose_gives_shapes(tmp_path):
    text = r"Let $A$ be an $n \times n$ matrix, and $B \in \mathbb{R}^{n \times n}$. \[ A B - I = B A \]"
    assert claims(paper(tmp_path, text)) == ["A * B - eye(n) = B * A"]


def test_a_letter_that_is_a_vector_in_one_place_and_a_matrix_in_another(tmp_path):
    text = r"Let $\beta$ be a vector, $y = X \beta$ and $X \sim \mathcal{N}(\mu, \Sigma)$."
    text += r"\[ \beta = (X^T X)^{-1} X^T y \]"
    assert claims(paper(tmp_path, text)) == ["beta = inv(X' * X) * X' * y"]
