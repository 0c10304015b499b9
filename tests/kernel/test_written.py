"""Where written terms are defined and what they mean, against the contract and against the separate evaluator."""

from random import Random

import pytest

from formulas import FIELD, PIECES, ROOTS, core, formula, statement, written
from stepcheck import refute
from stepcheck.kernel import assertion, definedness, meaning
from stepcheck.render.text import script_text
from stepcheck.terms import FUNCTIONS, conjunction, equal, node
from stepcheck.terms.vocabulary import DISTRIBUTIONS


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("x^2 / 2 + n! + sqrt(n) + x^n + binom(x, k)", []),
        ("0 * (x / x)", ["x != 0"]),
        ("log(sqrt(x))", ["x >= 0", "sqrt(x) > 0"]),
        ("(n - 1)!", ["n - 1 >= 0"]),
        ("x^k", ["k >= 0 or x != 0"]),
        ("x^(-1/2)", ["x > 0"]),
        ("x^y", ["x > 0 or (x = 0 and y >= 0) or (x < 0 and y in integer)"]),
        ("a[x]", ["x in integer"]),
        ("(1 / x if p else 1 / y)", ["p => x != 0", "not p => y != 0"]),
        ("1 / x > 0 and 1 / y > 0", ["x != 0", "1 / x > 0 => y != 0"]),
        ("p or 1 / y > 0", ["not p => y != 0"]),
        ("defined(1 / x)", []),
        ("sum(1 / i for i in k..n if i != 1)", ["all(i != 0 for i in k..n if i != 1)"]),
        ("sum(1 for i in 1..x)", ["x in integer"]),
        ("sqrt(at(n, n = k))", ["at(n, n = k) >= 0"]),
        ("at(sqrt(n), n = k)", ["k >= 0"]),
        ("P(A | B)", ["P(B) > 0"]),
        ("E(1 / X)", ["P(X != 0) = 1", "moments(1 / X, 1)"]),
        ("E(log(X) | A)", ["P(A) > 0", "P(A => X > 0) = 1", "moments(indicator(A) * log(X), 1)"]),
        ("Var(X)", ["moments(X, 2)"]),
        ("Cov(X, Y)", ["moments(X, 1)", "moments(Y, 1)", "moments(X * Y, 1)"]),
        ("independent(X, Y | A)", ["P(A) > 0"]),
        ("inv(M)", ["invertible(M)"]),
        ("M^k", ["k >= 0"]),
        ("M[k, 1]", ["k in 1..2", "1 in 1..2"]),
    ],
)
def test_the_conditions_of(text, conditions):
    assert list(map(meaning, definedness(written(text)))) == list(map(core, conditions))


@pytest.mark.parametrize(
    ("text", "operators"),
    [
        ("integral(1 / t for t in 0..1)", ["almost", "integrable"]),
        ("sum(1 / i for i in 1..oo)", ["all", "summable"]),
        ("lim(1 / t for t -> 0)", ["eventually", "converges"]),
        ("lim(1 / t for t -> 0+) = oo", ["eventually"]),
        ("diff(sqrt(x), x)", ["le", "eventually", "differentiable"]),
    ],
)
def test_an_infinite_operator_needs_its_body_and_its_own_existence(text, operators):
    assert [meaning(each).op for each in definedness(written(text))] == operators


def test_saying_that_a_limit_exists_does_not_presume_it():
    (exists,) = definedness(written("lim(f(t) for t -> 0)"))
    assert definedness(exists) == ()


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("sqrt(x) + ln(y) + 0.5", "x^(1/2) + log(y) + 1/2"),
        ("n!", "gamma(n + 1)"),
        ("at(x + y, x = y, y = x)", "y + x"),
        ("P(A | B)", "E(indicator(A) * indicator(B)) / E(indicator(B))"),
        ("Var(X)", "E((X - E(X))^2)"),
        ("Cov(X, Y)", "E((X - E(X)) * (Y - E(Y)))"),
        ("moments(X, 1/2)", "moments(abs(X)^(1/2), 1)"),
        ("sum(f(i) for i in 1..oo if i != 2)", "sum((f(i) if i != 2 else 0) for i in 1..oo)"),
        ("lim(f(t) for t -> 0) = -oo", "lim(-f(t) for t -> 0) = oo"),
        ("symmetric(M)", "M' = M"),
    ],
)
def test_the_meaning_of(text, same):
    assert core(text) is core(same)


def test_a_random_statement_is_asserted_defined_and_true_at_every_outcome():
    assert assertion(statement("1 / X > 0")) is node("always", core("X != 0 and 1 / X > 0"))


PARTIAL = (
    *FIELD[1:], *ROOTS, *PIECES[-2:], *[f"{name}({{}})" for name in FUNCTIONS], "{}^{}", "{}^{}", "{}!", "a[{}]",
    "binom({}, {})", "beta({}, {})", "sum({} / i for i in {}..{})", "prod(log(i) for i in k..n if i > {})",
    "at({}, n = {})", "at({}, k = {})", "indicator({} > 0 and {} > 0)", "indicator({} > 0 or {} > 0)",
    "indicator({} > 0 => {} > 0)", "indicator(any({} / i > 0 for i in k..n))", "indicator(defined({}))",
    *[f"cdf({name}({', '.join(['{}'] * count)}), 1)" for name, count in DISTRIBUTIONS.items()],
)  # fmt: skip


@pytest.mark.parametrize("form", dict.fromkeys(PARTIAL))
def test_the_evaluator_finds_a_term_defined_exactly_where_its_conditions_hold(form):
    random, held = Random(form), 0
    for _ in range(3):
        term = written(form.format(*[formula(random, 1, PARTIAL) for _ in range(form.count("{}"))]))
        agreement = equal(
            *[node("indicator", each) for each in (node("defined", term), conjunction(*definedness(term)))]
        )
        sampling = refute.sample(agreement, [], refute.Effort.GLANCE)
        assert not sampling.witness and not sampling.undefined, script_text(term)
        held += sampling.held
    assert held
