"""The written term that each form of expression becomes."""

import pytest

from stepcheck.script import parse_script, steps_of
from stepcheck.terms import Kind, shape

SETTING = """
let a, b, c, x, y, theta : real
let n, m, j : nat
let z[i] : real
let f(x) : real
let A, B : event
let X, Y : random real
let M : matrix(n, n)
let W : matrix(n, m)
let u, v : vector(n)
let r : random vector(n)
let V : set
let t in V^(1..n)
let I : interval
let L : approach
"""
M, U, V = "shaped(M, n, n)", "shaped(u, n, 1)", "shaped(v, n, 1)"


def claims(source):
    script = parse_script(SETTING + source)
    assert script.problems == ()
    return [step.claim for step in steps_of(script.items)]


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("a - b + c", "add(a, neg(b), c)"),
        ("(a - b) + c", "add(add(a, neg(b)), c)"),
        ("a*b/c*x", "mul(div(mul(a, b), c), x)"),
        ("-x^2", "neg(pow(x, 2))"),
        ("a^b^c", "pow(a, pow(b, c))"),
        ("2^-x", "pow(2, neg(x))"),
        ("2x^2 + 2(x + 1)", "add(mul(2, pow(x, 2)), mul(2, add(x, 1)))"),
        ("0.1", "decimal(1/10)"),
        ("1e-3", "decimal(1/1000)"),
        ("2^n!", "pow(2, factorial(n))"),
        ("θ² − a·x⁻¹", "add(pow(theta, 2), neg(mul(a, pow(x, neg(1)))))"),
        ("sum(z[i] for i in 1..n if i != j)", "sum(filter(range(1, n), ne($0, j)), apply(z, $0))"),
        ("sum(i*k for i in 1..n for k in 1..i)", "sum(range(1, n), sum(range(1, $0), mul($1, $0)))"),
        ("sum(x^k for k in 0..∞)", "series(ray(0), pow(x, $0))"),
        ("integral(f(x) for x in -oo..0)", "integral(interval(neg(oo), 0), apply(f, $0))"),
        ("integral(x for x in I)", "integral(I, $0)"),
        ("lim(x for x -> L)", "limit(L, $0)"),
        ("diff(x^3, x, 2)", "derivative(x, derivative($0, pow($0, 3)))"),
        ("diff(z[1], z[j])", "partial(apply(z, j), apply($0, 1))"),
        ("at(x - y, x = y, y = x)", "at(x, at(y, add($0, neg($1))))"),
        ("(a if x > 0 else b)", "if(gt(x, 0), a, b)"),
        ("P(A, X = 1 | B, A)", "P(and(A, eq(X, 1)), and(B, A))"),
        ("E(Y | X)", "E(Y, given(X))"),
        ("Cov(r)", "Var(shaped(r, n, 1), true)"),
        ("u' * v", f"scalar(mul(transpose({U}), {V}))"),
        ("u' * v * M", f"mul(scalar(mul(transpose({U}), {V})), {M})"),
        ("M + zeros(n)", f"add({M}, zeros(n, n))"),
        ("grad(u[1], u)", f"gradient({U}, entry(shaped($0, n, 1), 1, 1))"),
        ("inv(a)", "div(1, a)"),
        ("t[1] + 1", "add(item(t, 1), 1)"),
        ("{e in V if e != t[1]}", "filter(V, ne($0, item(t, 1)))"),
        ("[X for i in 1..n]", "tuple(range(1, n), X)"),
        ("(0..1)^(1..n)", "tuples(range(0, 1), range(1, n))"),
    ],
)
def test_expression(source, written):
    (claim,) = claims(f"defined({source})")
    assert repr(claim.args[0]) == written


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("n!=3", "ne(n, 3)"),
        ("0 < x <= 1", "and(lt(0, x), le(x, 1))"),
        ("x in [0, 1)", "and(le(0, x), lt(x, 1))"),
        ("x in (0, oo)", "lt(0, x)"),
        ("x in nat", "member(x, naturals)"),
        ("a, b > 0", "and(gt(a, 0), gt(b, 0))"),
        ("A, a ≥ 0", "and(A, ge(a, 0))"),
        ("A => B => A", "implies(A, implies(B, A))"),
        ("not A and B or A", "or(and(not(A), B), A)"),
        ("f(x) > 0 for x in real", "all(reals, gt(apply(f, $0), 0))"),
        ("M = 0", f"eq({M}, zeros(n, n))"),
        ("X ~ Normal(0, 1)", "distributed(X, Normal(0, 1))"),
        ("independent(A, X = i for i in 1..n | B)", "independent(B, A, each(range(1, n), eq(X, $0)))"),
        ("almost(x > 0 for x in 0..1)", "almost(interval(0, 1), gt($0, 0))"),
        ("lim(x for x -> oo) = oo", "eq(limit(approach(oo), $0), oo)"),
        ("f(x) propto[x] x", "propto(apply(f, x), x, x)"),
    ],
)
def test_statement(source, written):
    assert [repr(claim) for claim in claims(f"theorem t\nshow {source}\nqed")] == [written]


@pytest.mark.parametrize(
    ("clause", "side"), [("x -> 0", ""), ("x -> 0+", "+"), ("x -> a-", "-"), ("x : nat -> oo", "nat")]
)
def test_a_limit_keeps_its_side(clause, side):
    (claim,) = claims(f"lim(x for {clause}) = 0")
    assert claim.args[0].args[0].data == side


def test_a_definition_is_not_captured_by_a_binder_at_its_use():
    (claim,) = claims("define d = j + 1\nsum(d * j for j in 1..n) = 0")
    assert repr(claim.args[0].args[1]) == "mul(abbreviation(add(j, 1)), $0)"


def test_an_argument_is_not_captured_by_a_binder_in_the_definition():
    (claim,) = claims("define s(k) = sum(j * k for j in 1..n)\ns(j) = 0")
    assert repr(claim.args[0].args[0]) == "sum(range(1, n), mul($0, j))"


def test_a_derivative_by_a_parameter_is_taken_at_the_argument():
    (claim,) = claims("define g(w) = diff(w * x, w)\ng(x) = g(2)")
    assert [repr(side.args[0]) for side in claim.args] == ["derivative(x, mul($0, x))", "derivative(2, mul($0, x))"]


def test_one_definition_serves_numbers_and_matrices():
    number, matrix = (claim.args[0] for claim in claims("define twice(p) = p + p\ntwice(a) = a\ntwice(W) = W"))
    assert (number.kind, repr(shape(matrix))) == (Kind.REAL, "(n, m)")
    assert number.data == matrix.data


def test_families_and_functions_are_passed_by_name():
    first, second = claims("define total(k) = sum(k[i] for i in 1..n)\ndefine s[i] = i^2\ntotal(z) = 0\nsmooth(s)")
    assert repr(first.args[0]) == "abbreviation(sum(range(1, n), apply(z, $0)), z)"
    assert repr(second) == "smooth(lambda(anything, abbreviation(pow($0, 2), $0)))"


@pytest.mark.parametrize(
    "name",
    ["base", "step", "case", "from", "down", "title", "set", "real", "sum", "beta", "E", "P", "by", "as", "show"],
)
def test_a_keyword_can_be_a_variable(name):
    (claim,) = claims(f"let {name} : real\n{name} * 2 = 1 + {name}")
    assert repr(claim) == f"eq(mul({name}, 2), add(1, {name}))"
