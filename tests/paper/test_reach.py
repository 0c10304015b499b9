"""An earlier equation is used only where the paper says that it holds. The expectations are model-labelled."""

import pytest

from paper.papers import paper, results
from stepcheck.check.papers import rewriting
from stepcheck.render.text import script_text

AT_MINUS_TWO = r" \[ w = f(-2) + 1 = (-2)^2 + 1 \]"
AT_TWO = r" \[ w = f(2) + 1 = 2^2 + 1 \]"
RANGES = [
    "Suppose $f(x) = x^2$ for $x > 0$.",
    "Suppose $f(x) = x^2$\nfor all\n$x > 0$.",
    "Let $x > 0$.\n\nWe write\n" r"\[ f(x) = x^2. \]",
    "If $x > 0$, then\n" r"\[ f(x) = x^2. \]",
    r"\[ f(x) = x^2 \]" "\nwhere $x > 0$.",
    r"\[ f(x) = x^2. \]" "\nThis holds only when $x > 0$.",
    r"\[ f(x) = x^2, \quad x > 0. \]",
    "\\begin{align} f(x) &= x^2 \\\\\n &\\text{if } x \\in (0, \\infty) \\end{align}",
    r"\begin{align} f(x) &= 0 & &\text{if } x \le 0 \\ f(x) &= x^2 & &\text{if } x > 0 \end{align}",
    r"\[ f(x) = \begin{cases} x^2 & x > 0 \\ 0 & \text{otherwise} \end{cases} \]",
    r"\[ x > 0 \implies f(x) = x^2 \]",
]


def last(tmp_path, text):
    return results(paper(tmp_path, text))[-1]


@pytest.mark.parametrize("stated", RANGES)
def test_an_equation_is_used_within_its_range_and_not_outside(tmp_path, stated):
    inside = last(tmp_path, stated + AT_TWO)
    assert inside.verdict == "proved"
    assert inside.rests_on
    assert last(tmp_path, stated + AT_MINUS_TWO).verdict not in ("proved", "conditional")


@pytest.mark.parametrize(
    "text",
    [
        "For positive $x$ we have $f(x) = x^2$." + AT_MINUS_TWO,
        "Let $x$ be a positive number. We write $f(x) = x^2$." + AT_MINUS_TWO,
        "On its support the density is $f(x) = x^2$." + AT_MINUS_TWO,
        r"We have $f(x) = x^2$ for $x \in \operatorname{supp}(g)$." + AT_MINUS_TWO,
        r"\[ f(x) = x^2 \quad \text{for } x \text{ odd} \]" + AT_MINUS_TWO,
        r"We have $g(x, y) = x y$ for $x, y > 0$. \[ w = g(-1, 2) + 1 = -2 + 1 \]",
        "We solve $f(x) = x^2$." + AT_MINUS_TWO,
        "Take $x$ such that $f(x) = x^2$." + AT_MINUS_TWO,
        "Let $x = 3$. Then $f(x) = x^2$." + AT_MINUS_TWO,
        r"\[ f(x) = x^2 \implies x = 3 \]" + AT_MINUS_TWO,
        r"Let $f(x) = 3x$. Suppose that $f(x) = x^2$." + AT_MINUS_TWO,
        r"We have $f(\hat{x}) = \hat{x}^2$." + AT_MINUS_TWO,
        r"Let $f(x) = x^2$ for $x > 0$. \[ w = \int_{-1}^1 f(x) \, dx = \frac{2}{3} \]",
        r"Let $y = x^2$ for $x > 0$. \[ w = \int_{-1}^1 y \, dx = \frac{2}{3} \]",
        r"Let $c_{ij} = 0$ for $i \neq j$. \[ w = \sum_{i=1}^n \sum_{j=1}^n c_{ij} = 0 \]",
        r"Let $c_{ij} = 0$ for $i \neq j$. \[ w = 2 \sum_{i=1}^n c_{ii} = 0 \]",
        r"Let $a_i = i$ for $i = 1, 2, \ldots, n$. \[ w = \sum_{i=0}^n a_i = \frac{n(n+1)}{2} \]",
        r"There is an index with $a_k = 0$. \[ w = \sum_{k=1}^n a_k = 0 \]",
        r"Under $H_0$ we have $\mu = 2a$. In general, \[ w = \mu + 1 = 2a + 1 \]",
        r"If the coin is fair, $p = q$. The variance is \[ w = p q = q^2 \]",
        r"If $n = 1$, then $S = a$. If $n = 2$, then $T = b$. \[ w = S + T = a + b \]",
        r"Case 1: $x > 0$. Then $g = x$. Case 2: $x < 0$. \[ w = g + 1 = x + 1 \]",
        r"Let $c = 2x$ and $f(x) = x + c$. \[ w = f(3) + 1 = 4 + c \]",
        r"Let $y = x^2$ and $g = y + 1$. \[ w = \int_0^1 g \, dx = g \cdot 1 \]",
        r"Let $y = x^2$ and $f(x) = x y$. \[ w = \int_0^1 f(x) \, dx = \frac{y}{2} \]",
        r"Let $y = x^2$ and $J = \int_0^1 y \, dx$. \[ w = 2 J = 2 y \]",
        r"Let $x < 0$. \[ w = \sqrt{x^2} = x \]",
        r"Let $\sigma = -1$. \[ w = \sqrt{\sigma^2} + \sigma = 2 \sigma \]",
        r"Let $f(x) = \mathrm{E}[x Y]$. \[ w = \mathrm{E}[f(Z)] = \mathrm{E}[Z Y] \]",
    ],
)
def test_an_equation_is_not_used_beyond_its_reach(tmp_path, text):
    assert last(tmp_path, text).verdict in ("unknown", "refuted")


def test_what_a_proof_needed_limits_its_result(tmp_path):
    text = r"Let $g(x) = \sqrt{x^2}$. \[ f(x) = g(x) = x \] \[ w = f(-2) + 1 = -2 + 1 \]"
    assert [each.verdict for each in results(paper(tmp_path, text))][1::2] == ["conditional", "unknown"]


def test_a_range_that_is_not_known_to_hold_is_a_need(tmp_path):
    result = last(tmp_path, r"Let $f(x) = x^2$ for $x > 1$. \[ w = f(2a) + 1 = 4 a^2 + 1 \]")
    assert (result.verdict, list(map(script_text, result.needs))) == ("conditional", ["2 * a > 1"])


@pytest.mark.parametrize(
    "text",
    [
        r"Let $a_i = i$ for $i = 1, 2, \ldots, n$. \[ w = \sum_{i=1}^n a_i = \frac{n(n+1)}{2} \]",
        r"Let $f(x) = x^2$ for $x > 0$. \[ w = \int_1^2 f(x) \, dx = \frac{7}{3} \]",
        r"Let $f(x) = x^2$ for $x > 0$. \[ w = \frac{d}{dx} f(x) = 2x \]",
    ],
)
def test_a_binder_may_keep_within_the_range(tmp_path, text):
    assert last(tmp_path, text).verdict in ("proved", "conditional")


def test_a_case_in_words_is_named_and_is_no_ground_for_a_refutation(tmp_path):
    stated, step = r"Under the null hypothesis, $\mu = 0$. ", r"\[ w = \mu + a = a \]"
    assert last(tmp_path, f"{stated}Then {step}").rests_on == ("line 1, under the null hypothesis",)
    assert last(tmp_path, f"{stated}We turn to {step}").verdict == "unknown"


def test_the_kernel_refuses_a_wrong_substitution(tmp_path, monkeypatch):
    text = r"Let $f(x) = x^2$ for $x > 0$." + AT_MINUS_TWO
    monkeypatch.setattr(
        rewriting._Application,
        "_instance",
        lambda self, values, bound: rewriting.instantiated(self.rule.right, values),
    )
    assert last(tmp_path, text).verdict == "unknown"
    assert last(tmp_path, text.replace("-2", "2")).verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ w = 2 \int_0^\infty (f(x)^2 + 1) \, dx = \int_0^\infty 2 (f(x)^2 + 1) \, dx \]",
        r"\[ w = \int_0^1 \frac{1}{x} \, dx - \int_0^1 \frac{1}{x} \, dx = 0 \]",
        r"\[ w = \mathrm{E}\left[ \frac{2}{X - X} \right] = 2 \, \mathrm{E}\left[ \frac{1}{X - X} \right] \]",
    ],
)
def test_a_need_that_cannot_be_met_gives_no_verdict(tmp_path, text):
    assert last(tmp_path, text).verdict == "unknown"


def test_a_proportion_from_earlier_equations(tmp_path):
    assert last(tmp_path, r"Let $g(x) = 3x$. \[ f(x) = g(x) x \propto x^2 \]").verdict == "proved"
    assert last(tmp_path, r"Let $y = x^2$. \[ f(x) = x y \propto x \]").verdict == "unknown"
