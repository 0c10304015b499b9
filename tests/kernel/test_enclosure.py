"""The kernel's rule for constants: its bounds hold, and it says nothing of a term that may be undefined."""

from fractions import Fraction

import mpmath
import pytest

from stepcheck.kernel import enclosure, meaning
from stepcheck.script import parse_script


def term(text):
    script = parse_script(f"let x : real\n{text} = x")
    assert not script.problems
    return meaning(script.items[-1].steps[0].claim.args[0])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("pi - exp(1)", lambda: mpmath.pi - mpmath.e),
        ("log(2) / sqrt(3)", lambda: mpmath.log(2) / mpmath.sqrt(3)),
        ("abs(sin(4)) + (-1/3)^5", lambda: -mpmath.sin(4) - mpmath.mpf(1) / 243),
        ("gamma(-1/2) * digamma(3)", lambda: mpmath.gamma(-0.5) * mpmath.digamma(3)),
        ("erf(1) + acos(-1/2) + tanh(2)", lambda: mpmath.erf(1) + mpmath.acos(-0.5) + mpmath.tanh(2)),
    ],
)
@pytest.mark.parametrize("bits", [24, 200])
def test_the_bounds_hold_and_are_close(text, value, bits):
    theorem = enclosure(term(text), bits)
    low, high = theorem.left.args[0].data, theorem.right.args[1].data
    with mpmath.workdps(120):
        assert low <= Fraction(str(value())) <= high
    assert high - low < Fraction(2) ** (10 - bits)
    assert not theorem.hypotheses


@pytest.mark.parametrize(
    "text",
    [
        "x + pi",
        "log(0)",
        "log(sin(pi))",
        "1 / sin(pi)",
        "sqrt(sin(pi))",
        "(-8)^(1/3)",
        "(-2)^(1 + 1)",
        "sqrt(-1)^0",
        "0 * log(-1)",
        "tan(pi / 2)",
        "asin(1 + 1 / 10^30)",
        "acos(-1 - 1 / 10^30)",
        "gamma(sin(pi))",
        "digamma(sin(pi) - 2)",
        "exp(10^100)",
        "2^30000",
    ],
)
def test_what_is_open_doubtful_or_vast_has_no_enclosure(text):
    assert enclosure(term(text), 64) is None
