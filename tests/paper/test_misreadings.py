"""Rows that a careless reading would verify or refute. The expectations are model-labelled."""

import pytest

from paper.papers import claims, paper, results, verdicts

PRODUCT_OF_MEANS = r" \[ w = \mathrm{E}[XY] = \mathrm{E}[X] \mathrm{E}[Y] \]"


@pytest.mark.parametrize(
    "row",
    [
        r"\sum_{x \in \{1, 1\}} x = 2",
        r"\int_0^{(-1) \cdot \infty} e^{-x} dx = 1",
        r"5 + \dots + 1 = 0",
        r"\lfloor 1.2 \rceil = 2",
        r"1 - 1 = 0.\overline{3}",
        r"x + x = 2x.y",
        r"x_{i.} - x_{.i} = 0",
        r"\|A^T\|_2 = \|A^T\|_F",
        r"\mathrm{E}[(X - \mathrm{E}[X])^2] = (X - \mathrm{E}[X])^2",
        r"\frac{\partial}{\partial v_j} (L(v) + v_j^2) = 2 v_j",
        r"\frac{\partial}{\partial \theta_1} (L(\theta) + \theta_1^2) = 2 \theta_1",
        r"\nabla_v (v^T v + \sum_{j=1}^n v_j^2) = 2 v",
        r"\frac{\partial}{\partial x_i} (x_i + \max_j x_j) = 1",
        r"\frac{d}{dt} (t + x_t) = 1",
        r"\frac{d}{dt} (t + \int_{x > t} f(x) dx) = 1",
        r"\frac{\partial^3}{\partial x \partial y} x y = 1",
        r"\int_{x > t} f(x) dx = \int_{x < t} f(x) dx",
        r"\sum_{i=1}^n \int_{A_i} f(x) dx = n \int_{A_i} f(x) dx",
        r"\int_0^1 x \, dF(x) = x^2",
        r"\sum_{i=1}^{\lfloor x \rfloor} 1 = x",
        r"\frac{ab}{2} = a/2b = \frac{a}{2b}",
    ],
)
def test_a_false_row_is_not_verified(tmp_path, row):
    assert verdicts(paper(tmp_path, rf"\[ w = {row} \]"))[-1] in ("unknown", "refuted")


@pytest.mark.parametrize(
    ("latex", "reading"),
    [
        (r"{a + b}^2 + {2x}^2", "a + b^2 + 2 * x^2"),
        (r"x - \textcolor{red}{a + b}", "x - a + b"),
        (r"\ln{a + b}", "ln(a + b)"),
        (r"5\,000 + \frac{1{,}000}{0{,}125}", "5000 + 1000 / 0.125"),
        (r"\sum_{i \ge 0}^n i", "sum(i for i in 0..n)"),
        (r"\sum_{i=1}^n \mathbf{x_i^T x_i}", "sum(x_vec[i]' * x_vec[i] for i in 1..n)"),
        (r"\frac{\partial^3}{\partial x^2 \partial y} (x y)", "diff(diff(x * y, x, 2), y)"),
    ],
)
def test_it_is_read_as_it_prints(tmp_path, latex, reading):
    assert claims(paper(tmp_path, rf"\[ w = {latex} \]")) == [f"w = {reading}"]


@pytest.mark.parametrize(
    ("quality", "holds"),
    [("a symmetric", True), ("a skew-symmetric", False), ("an asymmetric", False), ("a not always symmetric", False)],
)
def test_a_quality_that_is_denied_is_no_premise(tmp_path, quality, holds):
    text = rf"Let $A$ be {quality} matrix. \[ B = A + A^T = 2A \]"
    assert (verdicts(paper(tmp_path, text))[-1] == "proved") == holds


@pytest.mark.parametrize(
    ("prose", "holds"),
    [
        ("Let $X$ and $Y$ be independent random variables.", True),
        ("If $X$ and $Y$ are independent, then", True),
        ("If $X$ and $Y$ are independent, it is easy. In general,", False),
        ("Suppose $X$ and $Y$ are independent given $Z$.", False),
        ("Let $X$ and $Y$ be not necessarily independent random variables.", False),
    ],
)
def test_independence_in_words(tmp_path, prose, holds):
    assert (verdicts(paper(tmp_path, prose + PRODUCT_OF_MEANS))[-1] in ("proved", "conditional")) == holds


def test_a_step_names_the_reading_that_was_proved_and_is_used_on_it(tmp_path):
    _, proved, _, later = results(paper(tmp_path, r"\[ w = \frac{ab}{2} = a/2b \] \[ v = 2w = \frac{a}{b} \]"))
    assert (proved.verdict, proved.rests_on) == ("proved", ("the less likely reading of a slash",))
    assert later.verdict == "refuted"


def test_a_rounded_value_is_not_built_on(tmp_path):
    text = r"\[ c = \frac13 = 0.33 \] \[ w = 300 c = 99 \] \[ v = 300 c = 100 \]"
    assert verdicts(paper(tmp_path, text))[1::2] == ["proved", "unknown", "proved"]


def test_chains_side_by_side_continue_in_their_own_columns(tmp_path):
    text = r"\begin{align} a &= (x + 1)^2 & b &= (x - 1)^2 \\ &= x^2 + 2x + 1 & &= x^2 - 2x + 1 \end{align}"
    assert verdicts(paper(tmp_path, text)) == ["assumed", "proved", "assumed", "proved"]
