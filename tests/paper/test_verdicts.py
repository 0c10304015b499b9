"""The order of judging, and the care taken before a refutation. The expectations are model-labelled."""

from pathlib import Path

import pytest

from paper.papers import paper, results, verdicts
from stepcheck.paper.reader import read_paper
from stepcheck.render.text import script_text


def last(tmp_path, text):
    return results(paper(tmp_path, text))[-1]


def test_an_unstated_sign_is_a_need(tmp_path):
    result = last(tmp_path, r"\[ w = \sqrt{\sigma^2} = \sigma \]")
    assert (result.verdict, [script_text(need) for need in result.needs]) == ("conditional", ["sigma > 0"])


def test_earlier_equations_are_used_and_named(tmp_path):
    text = r"Let $c = 2a$. \begin{equation} g(t) = c t \label{g} \end{equation} \[ w = g(a + 1) = 2a^2 + 2a \]"
    result = last(tmp_path, text)
    assert (result.verdict, sorted(result.rests_on)) == ("proved", ["(g)", "line 1"])


def test_a_later_definition_shadows(tmp_path):
    text = r"Let $c = 2a$. Now let $c = 3a$. \[ w = c + 1 = 3a + 1 \] \[ v = c + 1 = 2a + 1 \]"
    assert verdicts(paper(tmp_path, text))[1::2] == ["proved", "refuted"]


def test_a_conclusion_is_not_context_for_its_proof(tmp_path):
    text = r"""\begin{theorem} Then \[ F = a + b \] \end{theorem}
               \begin{proof} \[ G = 2F = 2a + 2b \] \end{proof}"""
    assert verdicts(paper(tmp_path, text)) == ["unknown", "assumed", "unknown"]


def test_an_equation_to_be_solved(tmp_path):
    text = r"\begin{align} 2x + 3 &= 7y \\ 2x &= 7y - 3 \\ x &= \frac{7y - 3}{2} \end{align}"
    assert verdicts(paper(tmp_path, text)) == ["assumed", "proved", "proved"]


def test_a_false_consequence(tmp_path):
    assert verdicts(paper(tmp_path, r"\[ 2x + 3 = 7 \implies 2x = 10 \]")) == ["assumed", "refuted"]


def test_a_slip_comes_with_a_witness_and_a_repair(tmp_path):
    result = last(tmp_path, r"\[ w = \sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 + n \bar{x}^2 \]")
    assert result.verdict == "refuted"
    assert result.witness.left != result.witness.right
    assert script_text(result.repair).endswith("= sum(x[i]^2 for i in 1..n) - n * x_bar^2")


@pytest.mark.parametrize(
    "text",
    [
        r"\[ w = \mathrm{E}(XY) + 1 = \mathrm{E}(X) \mathrm{E}(Y) + 1 \]",
        r"\[ w = 2 \, \mathrm{Var}(Z) + a = 2 + a \]",
        r"\[ w = f(-x) + 1 = f(x) + 1 \quad \text{as it is even} \]",
        r"\[ w = \frac{1}{2} \log \frac{9}{8} = 0.0589 \]",
        r"\[ w = \sqrt{(a - b)^2} = b - a \]",
        r"\[ w = p^2 \le p \]",
        r"\[ x^2 + 2 = 3x \]",
        r"\[ Y = g(X) = b X \] \[ X = g^{-1}(Y) = \frac{1}{b} Y \]",
        r"\[ w = x + O(h) + O(h) = x + O(h) \]",
        r"\[ w = 2 \log 4 + 1 = 5 \]",
        r"\[ w = 2\frac{1}{2} + 1 = \frac{7}{2} \]",
        r"\[ w = 1,000 \cdot 2 = 2,000 \]",
        r"\[ w = (a + bi)(a - bi) = a^2 + b^2 \]",
        r"Let $y = bx + u$ and $u \sim N(0, 1)$. \[ w = \frac{d}{db} (y - bx)^2 = -2x(y - bx) \]",
        r"Suppose that \[ (a + b)^2 + a b = a^2 + b^2 - a b \]",
        r"Since $a + b = 1$, \[ w = a^2 + a b = a \]",
        r"\[ w = \frac{dy}{dx} + x = 2x \]",
        r"\[ w = \sum_x p(x) \, g(y) = g(y) \]",
    ],
)
def test_no_false_alarm(tmp_path, text):
    assert "refuted" not in verdicts(paper(tmp_path, text))


@pytest.mark.parametrize(
    "text",
    [
        r"\[ w = x^T A B x = x^T B A x \]",
        r"Let $A$ and $B$ be matrices. \[ C = A B = B A \]",
        r"\[ w = f(a + b) = f(a) + f(b) \]",
        r"\[ w = \mathrm{E}[X^2] = \mathrm{E}[X]^2 \]",
        r"\[ w = p(x) - p(y) + x - y = 0 \]",
        r"\[ w = \mathbb{E}_{p(z)}[z] = \mathbb{E}_{q(z)}[z] \]",
        r"Let $y = x^2$. \[ w = \frac{d}{dx} (x y) = y \]",
        r"\[ w = \int \nabla_\theta p_\theta(x) \, dx = \int 2 \nabla_\theta p_\theta(x) \, dx \]",
        r"For $n = 1$ it is plain. \[ w = n^2 = n \]",
        r"Suppose \[ a + b = c d \] Then \[ w = a + b = c d \]",
        r"Let $x > 1$ and $x < 0$. \[ w = |x| = 5 x \]",
        r"\[ w = \frac{a}{b - b} = \frac{a}{0} \]",
    ],
)
def test_nothing_is_verified_by_a_misreading_or_a_restatement(tmp_path, text):
    assert last(tmp_path, text).verdict not in ("proved", "conditional")


def test_an_article_is_read_completely():
    found = results(read_paper(Path(__file__).with_name("article") / "main.tex"))
    by_verdict = {
        verdict: [each.step for each in found if each.verdict == verdict]
        for verdict in ("refuted", "unknown", "assumed")
    }
    assert len(found) == 23
    assert [step.label for step in by_verdict["refuted"]] == ["eq:slip"]
    assert by_verdict["unknown"] == []
    assert len(by_verdict["assumed"]) == 5  # its five definitions


def test_a_name_that_hides_the_variable_is_no_constant_under_an_integral(tmp_path):
    assert last(tmp_path, r"Let $y = x^2$. \[ w = \int_0^1 y \, dx = y \cdot 1 \]").verdict != "proved"
    assert last(tmp_path, r"Let $y = x^2$. \[ w = \int_0^1 y \, dx = \frac{1}{3} \]").verdict == "proved"


def test_an_equation_stated_for_some_arguments_is_not_used_at_others(tmp_path):
    text = "Suppose $f(x) = x^2$ for $x > 0$.\n" r"\[ w = f(-2) + 1 = (-2)^2 + 1 \]"
    assert last(tmp_path, text).verdict == "unknown"


@pytest.mark.parametrize(
    ("text", "repaired"),
    [
        (
            r"\[ w = \frac{a^2 + b^2}{s^2} = \left( \frac{a}{s^2} \right)^2 + \left( \frac{b}{s^2} \right)^2 \]",
            "(a / s)^2 + (b / s)^2",
        ),
        (
            r"""Let $u = r t^2$. \[ J = \begin{pmatrix} \frac{du}{dr} & \frac{du}{dt} \end{pmatrix}
                = \begin{pmatrix} t^2 & r t \end{pmatrix} \]""",
            "2 * r * t",
        ),
        (
            r"\[ \ln S = a + (b + c)^2 \] Since \[ q = 1 \] we get \[ \ln S = a + b^2 + b c + c^2 \]",
            "a + b^2 + 2 * b * c + c^2",
        ),
    ],
    ids=["copied", "in a matrix", "resumed"],
)
def test_slips_beyond_one_place(tmp_path, text, repaired):
    result = last(tmp_path, text)
    assert (result.verdict, script_text(result.repair.args[1])) == ("refuted", repaired)


def test_a_conclusion_that_differs_from_its_proof(tmp_path):
    text = r"\begin{theorem} Then \[ Y = b X \] \end{theorem} \begin{proof} We get \[ Y = c X \] \end{proof}"
    assert verdicts(paper(tmp_path, "Let $b > 0$." + text)) == ["refuted", "assumed"]
    assert verdicts(paper(tmp_path, text)) == ["unknown", "assumed"]  # b may be a name for c
