"""Certificates are only guesses, so a wrong one would show as a lost proof. Here they are compared with known ones."""

import pytest

from formulas import core, k
from stepcheck.search.registry import Stuck
from stepcheck.search.theories.hypergeometric.formal import factored
from stepcheck.search.theories.hypergeometric.gosper import telescoper


def rational(text):
    return factored(core(text))


@pytest.mark.parametrize(
    ("ratio", "certificate"),
    [
        ("x", "1 / (x - 1)"),  # x^k
        ("(k + 1) / k", "(k - 1) / 2"),  # k
        ("(k + 1)^2 / k", "1 / k"),  # k k!
        ("(k - n) / (k + 1)", "-k / n"),  # (-1)^k binom(n, k)
    ],
)
def test_a_term_that_telescopes_has_its_certificate(ratio, certificate):
    scales, found = telescoper(k, rational(ratio), [])
    assert (scales, factored(found)) == ([], rational(certificate))


@pytest.mark.parametrize("ratio", ["k / (k + 1)", "k + 1", "(n - k) / (k + 1)"])
def test_a_term_that_does_not_telescope_has_none(ratio):
    with pytest.raises(Stuck):
        telescoper(k, rational(ratio), [])


def test_one_row_of_binomials_telescopes_against_half_the_next():
    scales, _ = telescoper(k, rational("(n - k) / (k + 1)"), [rational("(n + 1) / (n + 1 - k)")])
    assert scales == [rational("-1/2")]
