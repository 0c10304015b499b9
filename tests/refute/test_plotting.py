import math

import pytest

from stepcheck import refute
from stepcheck.script import parse_script, steps_of
from stepcheck.script.model import Assume


def plot_of(text):
    script = parse_script(f"let x, y : real\nlet n : nat\n{text}\n")
    hypotheses = [item.statement for item in script.items if isinstance(item, Assume)]
    return refute.sample(steps_of(script.items)[0].claim, hypotheses, refute.Effort.FULL).witness.plot


def test_the_curves_are_the_two_sides():
    plot = plot_of("diff(sin(x)^2, x) = 2*sin(x)")
    assert plot.variable.data.name == "x"
    assert plot.at in plot.points
    assert plot.left == pytest.approx([math.sin(2 * x) for x in plot.points])
    assert plot.right == pytest.approx([2 * math.sin(x) for x in plot.points])


def test_a_curve_has_no_height_where_its_side_is_undefined():
    plot = plot_of("log(x) = x")
    assert [height is None for height in plot.left] == [x <= 0 for x in plot.points]
    assert None not in plot.right


def test_the_curves_keep_within_the_hypotheses():
    plot = plot_of("assume 0 < x < 1\nx^2 = x")
    assert [height is not None for height in plot.right] == [0 < x < 1 for x in plot.points]


def test_a_variable_that_a_hypothesis_fixes_is_passed_over():
    assert plot_of("assume x = 2\nx*y = x + y").variable.data.name == "y"


@pytest.mark.parametrize("text", ["n^2 = n", "1 = 2", "x > 0 <=> x > 1"])
def test_some_claims_have_no_plot(text):
    assert plot_of(text) is None
