import re
from xml.etree.ElementTree import fromstring

import pytest

from render.test_report import awkward, random_chains
from stepcheck.render.document.model import Curves
from stepcheck.render.document.prose import prose
from stepcheck.render.html.characters import unescaped
from stepcheck.render.html.flow import flowing
from stepcheck.render.html.plots import Drawing, drawing
from stepcheck.render.latex import symbols
from stepcheck.render.latex.escape import escaped
from stepcheck.render.latex.safe import joined, safe_math
from stepcheck.render.report import formats, report_text

CHILDREN = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2, "msubsup": 3, "munderover": 3}


def outline(element):
    """Such as `mfrac(a 2)`, without spaces and rows."""
    inner = " ".join(filter(None, map(outline, element)))
    assert len(element) == CHILDREN.get(element.tag, len(element))
    return element.text or (
        inner if element.tag in ("math", "mrow", "mspace", "p", "span") else f"{element.tag}({inner})"
    )


def converted(latex):
    return outline(fromstring(f"<p>{flowing(latex, display=True)}</p>"))


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{a - 1.5}{12} x_{i}^{2}", "mfrac(a − 1.5 12) msubsup(x i 2)"),
        (r"\sum_{i=1}^{n} \int_{0}^{\infty}", "munderover(∑ i = 1 n) msubsup(∫ 0 ∞)"),
        (r"\lim_{t \to 0} \sqrt{t} \sqrt[{3}]{t}", "munder(lim t → 0) msqrt(t) mroot(t 3)"),
        (r"\mathbb{E}\mathbb{R}\mathcal{B}\mathbf{1}\boldsymbol{\mu}\mathfrak{C}", "𝔼 ℝ ℬ 𝟏 𝝁 ℭ"),
        (r"\operatorname{Var}(\hat{\varphi}) < \phi \epsilon f'", "Var ( mover(φ ˆ) ) < ϕ ϵ msup(f ′)"),
        (r"\begin{cases} 1 & \text{if} \\ 0 & b \end{cases}", "{ mtable(mtr(mtd(1) mtd(if)) mtr(mtd(0) mtd(b))) mo()"),
        (r"\biggl\lvert a \biggr\rvert \left\{ b \right)", "| a | { b )"),
    ],
)
def test_forms(latex, expected):
    assert converted(latex) == expected


def test_every_known_command_has_a_character():
    for command in [*sorted(symbols.PLAIN), *[name + "{a}{b}" for name in [*symbols.ARITIES, *symbols.TEXT_FONTS]]]:
        assert command == r"\backslash" or "\\" not in converted(joined(safe_math(command + "_a^b"))), command


def test_whatever_the_printers_write_is_well_formed():
    formulas = re.findall("<math.*?</math>", report_text([random_chains(4, 80), awkward()], formats.html()))
    assert len(formulas) > 200
    for formula in formulas:
        assert not re.search(r"\\[a-zA-Z]|[\ue000-\ue0ff]", outline(fromstring(formula)).replace(r"\input", ""))


@pytest.mark.parametrize("text", ["50% & a_b <i> {c} \\d [e] ^~|$#", "Gödel’s θ ≤ 中 ß", "w" * 60])
def test_words_within_mathematics_come_back(text):
    assert unescaped(escaped(text)) == text


def test_a_stop_stays_with_its_formula():
    paragraph = fromstring(f"<p>{formats.html().text(prose('Take $x$, and $y$.'))}</p>")
    assert [(outline(formula), formula.tail) for formula in paragraph] == [("x ,", " and "), ("y .", None)]


def test_a_plot_has_round_ticks_and_lifts_the_pen_at_a_gap():
    picture = drawing(Curves("", 1.0, (-2.0, -1.0, 0.0, 1.0, 2.0), (2.0, 1.0, None, 1.0, 2.0), (0.0,) * 5))
    assert [text for _, text in picture.across] == ["−2", "−1", "0", "1", "2"]
    assert re.findall("[ML]", picture.curves[0].path) == list("MLML")
    (left,), (right,) = [curve.dots for curve in picture.curves]
    assert left[0] == right[0] == picture.across[3][0]
    assert Drawing.top < left[1] < right[1] < Drawing.bottom


@pytest.mark.parametrize(
    "heights", [(1.0, 1.0, 1.0), (-1.7e308, 0.0, 1.7e308), (0.0, 5e-324, 1e-323), (None, 1.0, None)]
)
def test_extreme_heights_can_be_drawn(heights):
    picture = drawing(Curves("", 0.0, (-1.0, 0.0, 1.0), heights, heights))
    assert len(picture.up) >= 2
    assert all(Drawing.top <= place <= Drawing.bottom for place, _ in picture.up)
