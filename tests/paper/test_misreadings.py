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
        r"\mathbb{E}[(X - c)^2] = \operatorname{Var} X + \mathbb{E}(X - c)^2",
        r"\overline{x^2} - \bar{x}^2 = 0",
        r"\mathbb{E}_t[X_{t+1}] = \mathbb{E}[X_{t+1}]",
        r"\mathbb{E}_X[XY] = \mathbb{E}[XY]",
        r"\mathbb{E}^Q X = \mathbb{E} X",
        r"\mathbb{E}'[X] = \mathbb{E}[X]",
        r"X'X = X X'",
        r"O(n) - O(n) = 0",
        r"(x + \text{const}) - (y + \text{const}) = x - y",
        r"\sum_{i=1, j=i+1}^n 1 = \sum_{i=1, i=j-1}^n 1",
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
        (r"\sum_{i=1,j=1}^n a_i b_j", "sum(a[i] * b[j] for i in 1..n for j in 1..n)"),
        (r"\prod_{i=1, j=0}^{n, m} a_{ij}", "prod(a[i, j] for i in 1..n for j in 0..m)"),
        (r"\sum_{x \in A, y \in B} x y", "sum(x * y for x in A for y in B)"),
        (r"\sum_{1 \le i < j \le n} a_{ij}", "sum(a[i, j] for i in 1..n for j in 1..n if i < j)"),
        (r"\sum_{j=1, j \ne i}^n a_j", "sum(a[j] for j in 1..n if j != i)"),
        (r"\sum_{i: y_i = 1} y_i", "sum(y[i] for i in values_of_i if y[i] = 1)"),
        (r"\sum_{i \in [n]} a_i", "sum(a[i] for i in 1..n)"),
        (r"\mathsf{E} X^2 + \mathsf{E}(X - a)(Y - b)", "E(X^2) + E((X - a) * (Y - b))"),
        (r"\sum_{i \ge 0}^n i", "sum(i for i in 0..n)"),
        (r"\sum_{i=1}^n \mathbf{x_i^T x_i}", "sum(x_vec[i]' * x_vec[i] for i in 1..n)"),
        (r"\frac{\partial^3}{\partial x^2 \partial y} (x y)", "diff(diff(x * y, x, 2), y)"),
    ],
)
def test_it_is_read_as_it_prints(tmp_path, latex, reading):
    assert claims(paper(tmp_path, rf"\[ w = {latex} \]")) == [f"w = {reading}"]


@pytest.mark.parametrize(
    "side",
    [
        r"2x \text{ divided by } 3",
        r"2x \quad \text{less one half of} \quad x",
        r"2x \text{ divided by $3$}",
        r"2x \text{ squared}",
        r"2x \text{ without } x",
        r"2x \text{ or } -x",
        r"2x \text{ and } 3",
        r"2x \operatorname{mod} 3",
        r"2x \quad (\text{mod } 3)",
        r"2x \\ &\quad \text{divided by } 3",
        r"x + \text{higher terms} \\ &+ x",
        r"2x \\ \text{total cost} &= 2x",
        r"\max(2x \text{ taken from } 2x)",
        r"\sum_{i=1 \text{ or } i=2}^2 x",
        r"\begin{cases} 2x & \text{if not } x > 0 \\ 2x & \text{otherwise} \end{cases}",
    ],
)
def test_words_within_a_formula_leave_it_unread(tmp_path, side):
    read = paper(tmp_path, rf"\begin{{align}} w &= x + x \\ &= {side} \end{{align}}")
    assert claims(read)[-1].startswith("the words")


@pytest.mark.parametrize(
    "aside",
    [r"\text{ for all } x", r"\quad \text{(linearity in } x)", r"&& \text{linearity in } x", r"\quad \text{as above}"],
)
def test_words_beside_a_formula_do_not(tmp_path, aside):
    read = paper(tmp_path, rf"\begin{{align}} \text{{Step 1: }} w &= x + x \\ &= 2x {aside} \end{{align}}")
    assert claims(read) == ["w = x + x", "x + x = 2 * x"]


@pytest.mark.parametrize("constant", [r"\mathrm{const.}", "C"])
def test_a_constant_may_take_in_terms(tmp_path, constant):
    assert verdicts(paper(tmp_path, rf"\[ w = (x + 1)^2 + {constant} = x^2 + 2x + {constant} \]"))[-1] == "unknown"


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
