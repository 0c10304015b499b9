import pytest

from stepcheck.refute import likely_repairs, rescuing_hypotheses, small_edits
from stepcheck.render.text import script_text

FAMILY = "let n : nat; let a[i], b[i] : real; "


@pytest.mark.parametrize(
    ("source", "right"),
    [
        ("let x, y : real; (x + y)^2 = x^2 + x*y + y^2", "x^2 + 2 * x * y + y^2"),
        ("let x, y : real; (x - y)*(x + y) = x^2 + y^2", "x^2 - y^2"),
        (FAMILY + "sum(a[i] for i in 1..n) = sum(a[j + 1] for j in 0..n)", "sum(a[j + 1] for j in 0..n - 1)"),
        (
            FAMILY + "let w : real; diff(sum(w*a[i]*b[i] for i in 1..n), w) = sum(b[i] for i in 1..n)",
            "sum(a[i] * b[i] for i in 1..n)",
        ),
        ("let x : real; assume x > 1; (x - 1) * (x + 1) / (x - 1) = x + 2", "x + 1"),
        ("let x : real; (x + 1/2)^2 = x^2 + x + 1/2", "x^2 + x + 1 / 4"),
        ("let A, B : matrix(2, 2); (A*B)' = A'*B'", "B' * A'"),
    ],
)
def test_the_best_repair_undoes_the_slip(step, source, right):
    assert script_text(likely_repairs(*step(source))[0].args[1]) == right


@pytest.mark.parametrize(
    ("source", "hypothesis"),
    [
        ("let x : real; sqrt(x^2) = x", "x >= 0"),
        ("let n : nat; 0^n = 0", "n >= 1"),
        ("let a, b, c : real; assume a*c = b*c; a = b", "c != 0"),
        ("let A, B : event; P(A, B) = P(A) * P(B)", "independent(A, B)"),
        ("let A : matrix(2, 2); let x : vector(2); grad(x'*A*x, x) = 2*A*x", "symmetric(A)"),
        (FAMILY + "sum(abs(a[i]) for i in 1..n) = sum(a[i] for i in 1..n)", "a[i] >= 0 for i in 1..n"),
    ],
)
def test_the_first_rescue_is_the_missing_hypothesis(step, source, hypothesis):
    assert script_text(rescuing_hypotheses(*step(source))[0]) == hypothesis


def test_a_true_claim_needs_no_diagnosis(step):
    claim = step("let x : real; x + x = 2*x")
    assert likely_repairs(*claim) == rescuing_hypotheses(*claim) == []


def test_small_edits_are_distinct_closed_and_change_something(step):
    claim, _ = step(FAMILY + "sum(a[i] * b[j] for i in 1..n for j in 1..i) = n")
    edits = list(small_edits(claim))
    assert len(set(edits)) == len(edits) > 50
    assert claim not in edits
    assert not any(edit.loose for edit in edits)
    assert "sum(a[j] * b[j] for i in 1..n for j in 1..i) = n" in map(script_text, edits)
