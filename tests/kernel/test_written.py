"""Where written terms are defined and what they mean, against the contract and against the separate evaluator."""

from functools import cache
from random import Random

import pytest

from formulas import DECLARATIONS, FIELD, PIECES, ROOTS, formula, statement
from stepcheck import refute
from stepcheck.kernel import assertion, definedness, meaning
from stepcheck.render.text import script_text
from stepcheck.script import parse_script
from stepcheck.terms import FALSE, FUNCTIONS, INFINITY, conjunction, equal, node
from stepcheck.terms.vocabulary import DISTRIBUTIONS

MORE = """
let v : vector(2)
let U : random vector(2)
let C : matrix(n, n)
let F[i : nat] : matrix(i, m)
let W[i], V[i, j] : random real
let H[i], K[i, j] : event
let u in S^S
define reciprocal = 1 / x
define edge = lim(1 / t for t -> 0+)
"""


@cache
def written(text):
    script = parse_script(f"{DECLARATIONS}{MORE}assume defined({text})")
    assert not script.problems, (text, script.problems)
    return script.items[-1].statement.args[0]


def core(text):
    return meaning(written(text))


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
        ("a[x] + f(y)", ["x in integer"]),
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
        ("M^k", ["k >= 0 or invertible(M)"]),
        ("M^x", ["x in integer", "x >= 0 or invertible(M)"]),
        ("M^2 + M^(-2)", ["invertible(M)"]),
        ("C", []),
        ("F[k]", ["k > 0"]),
        ("F[n - 1]", ["n - 1 > 0"]),
        ("eye(n)", ["n > 0"]),
        ("basis(k, n)", ["n > 0"]),
        ("zeros(n, k)", ["n > 0", "k > 0"]),
        ("reciprocal", ["x != 0"]),
        ("at(y, y = 1 / x)", ["x != 0"]),
        ("beta(x, y)", ["x > 0", "y > 0"]),
        ("gamma(x)", ["x > 0 or not x in integer"]),
        ("digamma(x)", ["x > 0 or not x in integer"]),
        ("tan(x)", ["cos(x) != 0"]),
        ("asin(x) + acos(y)", ["-1 <= x", "x <= 1", "-1 <= y", "y <= 1"]),
        ("k in x..oo", ["x in integer"]),
        ("u[x]", ["x in indices(u)"]),
        ("Binomial(x, y)", ["x in nat", "y >= 0", "y <= 1"]),
        ("moments(X, n)", []),
        ("moments(X, -1)", ["P(X != 0) = 1"]),
        ("moments(U, x)", ["P(x >= 0 or norm(U) != 0) = 1"]),
        ("moments(1 / X, 2)", ["P(X != 0) = 1"]),
        ("iid(1 / X, Y)", ["P(X != 0) = 1"]),
        ("identical(1 / X, Y)", ["P(X != 0) = 1"]),
        ("1 / X ~ Normal(0, x)", ["P(X != 0) = 1", "x > 0"]),
        ("always(1 / X > 1 / x)", ["always(X != 0)", "x != 0"]),
        ("disjoint(A, 1 / X > 0)", ["always(X != 0)"]),
        ("partition(A, 1 / X > 0)", ["always(X != 0)"]),
        ("E(x)", []),
        ("P(A | 1 / X > 0)", ["P(X != 0) = 1", "P(1 / X > 0) > 0"]),
        ("Var(X | A)", ["P(A) > 0", "moments(indicator(A) * X, 2)"]),
        ("Cov(x, y | A)", ["P(A) > 0"]),
        ("Cov(U, U)", ["moments(U, 1)", "moments(U * U', 1)"]),
        ("E(X | Y)", ["moments(X, 1)"]),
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
        ("oo = edge", ["eventually"]),
        ("lim(1 / t for t -> 0+) = 0", ["eventually", "converges"]),
        ("diff(sqrt(x), x)", ["le", "eventually", "differentiable"]),
        ("diff(sqrt(a[1]), a[1])", ["le", "eventually", "differentiable"]),
        ("KL(Normal(0, 1), Normal(x, 1))", ["has_KL"]),
    ],
)
def test_an_infinite_operator_needs_its_body_and_its_own_existence(text, operators):
    assert [meaning(each).op for each in definedness(written(text))] == operators


def test_saying_that_a_limit_exists_presumes_only_its_body():
    nearby, exists = definedness(written("lim(1 / t for t -> 0)"))
    assert definedness(exists) == (nearby,)


def test_a_gradient_needs_its_body_at_the_point_and_along_each_axis():
    at_the_point, nearby, exists = map(meaning, definedness(written("grad(1 / trace(M), M)"))[-3:])
    moved = "trace(M + t * (basis(i, 2) * basis(j, 2)'))"
    assert at_the_point is core("trace(M) != 0")
    assert nearby is core(f"all(eventually({moved} != 0 for t -> 0) for i in 1..2 for j in 1..2)")
    assert [part.op for part in exists.subterms() if part.kind is exists.kind] == ["all", "all", "differentiable"]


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
        ("defined(1 / x + sqrt(y))", "x != 0 and y >= 0"),
        ("lim(f(t) for t -> 0) != oo", "not lim(f(t) for t -> 0) = oo"),
        ("norm(v)^2", "trace(v' * v)"),
        ("norm(v)^3", "sqrt(v' * v)^3"),
        ("M^(-2)", "inv(M)^2"),
        ("moments(X, n)", "moments(abs(X)^n, 1)"),
        ("moments(U, 3)", "moments((U' * U)^(3 * 2^(-1)), 1)"),
        ("Cov(U)", "E((U - E(U)) * (U - E(U))')"),
        ("iid(X, Y)", "independent(X, Y) and identical(X, Y)"),
        ("independent(X, Y, N)", "independent(X, [(Y if i = 1 else N) for i in 1..2]) and independent(Y, N)"),
        ("disjoint(A, B)", "always(not (A and B))"),
        ("partition(A, B)", "always(not (A and B) and (A or B))"),
        (
            "partition(A, H[i] for i in S)",
            "always((all(all(i != j => not (H[i] and H[j]) for j in S) for i in S)"
            " and all(not (H[i] and A) for i in S)) and (A or any(H[i] for i in S)))",
        ),
        (
            "disjoint(K[i, j] for i in S for j in 1..n)",
            "always(all(all(i != l => all(not (K[l, r] and K[i, j]) for j in 1..n for r in 1..n) for l in S)"
            " and all(j != r => not (K[i, j] and K[i, r]) for j in 1..n for r in 1..n) for i in S))",
        ),
        ("diff(a[k]^2, a[n])", "at(diff((x if k = n else a[k])^2, x), x = a[n])"),
        ("diff(v[1], v[2])", "at(diff((v + (x - v[2]) * basis(2, 2))[1], x), x = v[2])"),
        (
            "diff(sum(diff(a[i], a[1]) for i in S), a[2])",
            "at(diff(sum(at(diff((y if i = 1 else (x if i = 2 else a[i])), y), y = (x if 1 = 2 else a[1]))"
            " for i in S), x), x = a[2])",
        ),
        ("grad(v[1], v)", "sum(at(diff((v + x * basis(i, 2))[1], x), x = 0) * basis(i, 2) for i in 1..2)"),
    ],
)
def test_the_meaning_of(text, same):
    assert core(text) is core(same)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("independent(U, X)", "independent(true, code(shaped(U, 2, 1)), X)"),
        ("independent(W[i] for i in S | A)", "mutual(S, conditioned(apply(W, $0), A))"),
        (
            "independent(V[i, j] for i in S for j in S)",
            "and(mutual(S, conditioned(tuple(S, apply(V, $1, $0)), true)),"
            " all(S, mutual(S, conditioned(apply(V, $1, $0), true))))",
        ),
        ("sum(1 for i in S if p)", "sum(filter(S, p), 1)"),
        ("2 * M^2", "scale(2, matpow(shaped(M, 2, 2), 2, 2))"),
        ("det(M^k)", "det(matpow(shaped(M, 2, 2), k, 2), 2)"),
    ],
)
def test_the_core_form_of(text, form):
    assert repr(core(text)) == form


def test_infinity_is_only_the_value_of_a_limit():
    assert meaning(equal(written("x"), INFINITY)) is FALSE
    assert meaning(node("neg", node("neg", INFINITY))) is INFINITY


def test_a_fixed_statement_is_asserted_defined_and_true():
    assert assertion(statement("1 / x > 0")) is core("x != 0 and 1 / x > 0")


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
