import pytest

from stepcheck.refute import Effort, sample, satisfiable
from stepcheck.refute.judgement import Finding
from stepcheck.refute.meaning.constructions import constructions
from stepcheck.refute.sampling import Allowance, judgements
from stepcheck.refute.search.problem import problem
from stepcheck.render.text import script_text

FAMILY = "let n : nat; let a[i] : real; "
EVENTS = "let A, B, C : event; "
NORMAL = "let X, Y : random real; let m, v : real; assume X ~ Normal(m, v); "
RACE = "let X, Y : random {0}; assume X ~ {1}(1); assume Y ~ {1}(2); assume independent(X, Y); "
RECURRENCE = "let n : nat; let r : real; let x[t] : real; assume x[t + 1] = r * x[t] for t in nat; "
TUPLES = (
    "let n : nat; let V : set; let R[i] : random V; let g(a : V), c[i] : integer; "
    "assume P([R[i] for i in 1..n] = v) = prod(P(R[i] = v[i]) for i in 1..n) for v in V^(1..n); "
    "P(all(g(R[i]) = c[i] for i in 1..n)) = "
)

# Each is a setting, a false claim in it, and a true one.
TWINS = [
    ("let x : real; ", "sqrt(x^2) = x", "sqrt(x^2) = abs(x)"),
    ("", "tanh(200) = 1", "tanh(200) < 1"),
    ("let n : nat; ", "prod(n - k for k in 0..40) = 0", "prod(n - k for k in 0..n) = 0"),
    ("let x : real; ", "sign(1000*x - 123457)^2 = 1", "sign(1000*x - 123457)^2 <= 1"),
    ("let a, b, c : real; assume a*c = b*c; ", "a = b", "a*c^2 = b*c^2"),
    (FAMILY + "assume sum(a[i] for i in 1..n) = 1; ", "a[1] = 1", "sum(2*a[i] for i in 1..n) = 2"),
    ("let x, y : real; assume y > 0; ", "exp(2*x) = y <=> x = log(y)", "x^2 = y => x^4 >= 0"),
    ("let x, c : real; ", "exp(x*c) propto[x] exp(x)", "exp(x + c) propto[x] exp(x)"),
    ("let x : real; assume x = 1; ", "diff(x^2, x) = diff(x, x)", "diff(x^3, x, 2) = 6"),
    (
        "let f(x) : real; let x : real; assume smooth(f); ",
        "diff(f(2*x), x) = diff(f(x), x)",
        "diff(2*f(x), x) = 2*diff(f(x), x)",
    ),
    (
        FAMILY + "assume n >= 1; define s = sum(a[i]^2 for i in 1..n); ",
        "diff(s, a[1]) = a[1]",
        "diff(s, a[1]) = 2*a[1]",
    ),
    ("", "integral(exp(-x^2) for x in -oo..oo) = pi", "integral(exp(-x^2) for x in -oo..oo) = sqrt(pi)"),
    ("", "integral(log(x) for x in 0..1) = 1", "integral(log(x) for x in 0..1) = -1"),
    ("", "sum(1/k^2 for k in 1..oo) = pi^2/8", "sum(1/k^2 for k in 1..oo) = pi^2/6"),
    ("", "lim(x/(x + 1) for x -> oo) = oo", "lim((1 + 1/n)^n for n : nat -> oo) = exp(1)"),
    (RECURRENCE, "x[n] = r^(n + 1) * x[0]", "x[n] = r^n * x[0]"),
    (FAMILY + "assume 0 < a[i] < 1 for i in nat; ", "a[n] < 1/2", "a[n]^2 < a[n]"),
    (
        "let f(x) : real; let a : real; assume f(x) <= f(y) for x in real for y in real if x <= y; ",
        "f(a) <= f(0)",
        "f(a) <= f(a + 1)",
    ),
    (EVENTS + "assume independent(A, B); ", "P(A, B | C) = P(A | C) * P(B | C)", "P(A, not B) = P(A) * P(not B)"),
    (EVENTS + "assume independent(A, B | C); ", "P(A, B) = P(A) * P(B)", "P(A, B | C) = P(A | C) * P(B | C)"),
    ("let X, Y : random real; assume moments(Y, 2); ", "Var(Y) = E(Var(Y | X))", "E(E(Y | X)) = E(Y)"),
    (RACE.format("real", "Exponential"), "P(X < Y) = 2/3", "P(X < Y) = 1/3"),
    (RACE.format("nat", "Poisson"), "P(X + Y = 2) = pmf(Poisson(2), 2)", "P(X + Y = 2) = pmf(Poisson(3), 2)"),
    ("let c : real; assume any(t^2 = c for t in real); ", "c > 0", "c >= 0"),
    (NORMAL, "E(X^2) = v", "E(X^2) = v + m^2"),
    (NORMAL + "assume Y ~ Normal(m, v); ", "E(X*Y) = m^2", "E(X - Y) = 0"),
    ("let X : random nat; let p : real; assume X ~ Geometric(p); ", "P(X > 2) = (1 - p)^3", "P(X > 2) = (1 - p)^2"),
    (
        "let X[i] : random nat; let i, j : nat; assume iid(X[k] for k in nat); ",
        "P(X[i] + X[j] = 1) = P(X[0] + X[1] = 1)",
        "P(X[i] = 1) = P(X[j] = 1)",
    ),
    (TUPLES, "prod(P(g(R[1]) = c[i]) for i in 1..n)", "prod(P(g(R[i]) = c[i]) for i in 1..n)"),
    (
        "let n : nat; let A : matrix(n, n); assume det(A) > 0; ",
        "grad(log(det(A)), A) = inv(A)",
        "grad(log(det(A)), A) = inv(A)'",
    ),
    ("let Q : matrix(2, 2); assume Q'*Q = eye(2); ", "Q*Q = eye(2)", "Q*Q' = eye(2)"),
    ("let v : vector(3); ", "basis(2, 3)' * v = v[1]", "basis(2, 3)' * v = v[2]"),
    ("let M : matrix(2, 2); ", "integral(t*M for t in 0..2) = M", "integral(t*M for t in 0..2) = 2*M"),
    ("let x : real; assume x = 0; ", "integral(1/x for t in 1..1) = 1", "defined(integral(1/x for t in 1..1))"),
    ("let x : real; assume x = 0; ", "diff(x*abs(x), x) = 1", "diff(x*abs(x), x) = 0"),
    ("let N : random nat; assume N ~ Geometric(1); ", "E(1/(N - 2)) = 1", "defined(E(1/(N - 2)))"),
]

# A side is undefined, a hypothesis cannot be met, or the claim is true in a way that sampling can easily miss.
NEVER_REFUTED = [
    "let x : real; x / x = 1",
    "(-8)^(1/3) = 2",
    "let a[i] : real; a[1/2] = a[0]",
    "let x : real; assume x > 1; assume x < 0; 1 = 2",
    "let a[i] : real; assume a[t] <= 1000 - t for t in nat; assume a[t] >= 0 for t in nat; a[0] = 7",
    "let a[i] : real; assume a[t + 1] = a[t]^2 + 1 for t in integer; 1 = 2",
    "let a[i] : real; assume a[t + 1] = a[t] / (t - 500) for t in nat; a[0] = 7",
    "let X : random nat; assume X ~ Normal(0, 1); E(X) = 1",
    "integral(1/x for x in -1..1) = 100",
    "integral(x/(1 + x^2) for x in -oo..oo) = 1",
    "integral(exp(-(x - 1000)^2) for x in -oo..oo) = sqrt(pi)",
    "integral(1 + exp(-(10000*(x - 0.3))^2) for x in 0..1) > 1.0001",
    "integral(indicator(0.3 < x < 0.30001) for x in 0..1) = 0.00001",
    "let x : real; assume 0 < x < 1; diff(integral(indicator(t < x) for t in 0..1), x) = 1",
    "sum((-1)^k for k in 0..oo) = 7",
    "sum(1/k for k in 1..oo) = 7",
    "sum(indicator(k = 5000) for k in 0..oo) = 1",
    "sum(exp(-500) * 500^k / k! for k in 0..oo) = 1",
    "lim((-1)^n for n : nat -> oo) = 7",
    "lim(sin(pi*x) for x -> oo) = 7",
    "lim(abs(x)/x for x -> 0) = 7",
    "lim(indicator(log(x) > 500) for x -> oo) = 1",
    "lim(atan(x - 10^90) for x -> oo) = pi/2",
    # What lies beyond the stretch that an estimate looks at.
    "sum(2^(-k) + exp(-(k - 3000)^2) for k in 0..oo) > 3",
    "sum(pmf(Poisson(1), k) + pmf(Poisson(3000), k) for k in 0..oo) = 2",
    "sum(1/k^2 + 1/(k + 10^6)^1.5 for k in 1..oo) > pi^2/6 + 0.001",
    "let N : random nat; assume N ~ Poisson(1); E(1 + 3000^N * exp(-2999)) = 2",
    "let c : real; at(sum(1/k^2 + 1/(k + c)^1.5 for k in 1..oo), c = 10^6) > pi^2/6 + 0.001",
    "lim(tanh(log(x) - 1000) for x -> oo) = 1",
    "lim(erf(log(x) + 300) for x -> 0+) = -1",
    "lim(sum(2^(-k) for k in 0..n) + tanh(n - 5000) for n : nat -> oo) = 3",
    "let x : real; assume x = 0; diff(x * indicator(sqrt(abs(x)) > 1/200), x) = 0",
    "let x : real; assume x = 0; diff(x * tanh(10^6 * x)^2 + abs(x)^3, x) = 0",
    # A hypothesis asserts that it is defined, and a convention that is open decides nothing.
    EVENTS + "assume not independent(A, B | C); P(C) > 0",
    "let a[t] : real; assume a[t] >= 0 for t in nat if 1/(t - 77) > 0; 1 = 2",
    "let x : real; pmf(Normal(0, 1), x) = 0",
    "let g(s, t) : real; assume g(t, 0) = t for t in real; assume continuous(g); assume g(1, 1) = 5; "
    "defined(lim(g(1, t) for t -> 0)) => lim(g(1, t) for t -> 0) = 1",
    "let X, Y : random real; assume X ~ Normal(pi, 1); assume Y ~ Normal(pi + 10^(-60), 1); P(X = Y) < 1",
    "9^9^9 > 0",
    "(10^9)! > 0",
    "sum(k for k in 1..10^9) > 0",
]

# The same, where a full hunt is slow and the first few points would already mislead.
NOISE = "let X : random real; assume X ~ Normal(0, 1); let Y : random {}; assume Y ~ {}; assume independent(X, Y); "
NOT_REFUTED_EARLY = [
    # A hypothesis about every index fails only at a far one.
    "let X[t] : random real; assume independent(X[t], X[50]) for t in nat; Var(X[50]) = 0",
    "let z[i], c : real; assume diff(c*z[7], z[t]) = 0 for t in nat; c = 0",
    "let a[t] : real; define D = {t in nat if t = 3}; assume any(a[t] > 0 for t in D); a[3] > 0",
    "let V, U : set; let R[t] : V; let s in U; assume R[t] = s for t in nat; s in V",
    "let f(x, y) : real; assume continuous(f); assume f(x, y) = x for x in real for y in real if x < y; f(1, 2) = 1",
    # An instance settles a quantifier that is undefined at another value.
    "all(1/(t - 77) > 0 for t in nat) <=> true",
    # There is no mean, though that over X is 0.
    NOISE.format("real", "Normal(0, 1)") + "E(1/Y * X) = 1",
    NOISE.format("nat", "Poisson(1)") + "E(exp(Y^2) * X) = 1",
]


@pytest.mark.parametrize(("setting", "false", "true"), TWINS, ids=[twin[1] for twin in TWINS])
def test_refutes_a_false_claim_and_not_its_true_twin(step, setting, false, true):
    assert sample(*step(setting + false), Effort.FULL).witness
    found = sample(*step(setting + true), Effort.FULL)
    assert found.witness is None
    assert found.held > 0


@pytest.mark.parametrize("source", NEVER_REFUTED)
def test_refutes_only_what_is_certainly_false(step, source):
    assert sample(*step(source), Effort.FULL).witness is None


@pytest.mark.parametrize("source", NOT_REFUTED_EARLY)
def test_the_first_points_do_not_mislead(step, source):
    found = judgements(problem(*step(source)), Allowance(attempts=3, work=10_000, each=4_000))
    assert Finding.FAILS not in [each.finding for each in found]


@pytest.mark.parametrize(
    ("hypothesis", "is_hopeless"),
    [
        ("a[k] = sum(a[i] for i in 1..k - 1) for k in nat", True),
        ("P([R[t] for t in s..k] = v) = a[0] for s in 1..oo for k in integer for v in V^(s..k)", True),
        ("a[k] = sum(a[i] for i in 1..k - 1) for k in 1..n", False),
        ("a[0] > 0 or sum(a[i] for i in 1..k) > 0 for k in nat", False),
        ("sum(a[i] for i in 1..n*k) = a[0] for k in nat", False),
    ],
)
def test_no_point_is_tried_under_a_hypothesis_about_ranges_of_every_length(step, hypothesis, is_hopeless):
    task = problem(*step(FAMILY + f"let V : set; let R[t] : random V; assume {hypothesis}; a[0] = a[0]"))
    assert task.is_hopeless is is_hopeless
    assert any(judgements(task, Allowance(20, 20_000, 20_000))) is not is_hopeless


def shown(witness):
    return {script_text(term): value for term, value in witness.values}


def test_a_glance_gives_the_smallest_witness_without_unrelated_variables(step):
    source = FAMILY + "let z : real; assume z > 3; sum(a[i] for i in 1..n) = sum(a[i] for i in 0..n)"
    witness = sample(*step(source), Effort.GLANCE).witness
    assert (shown(witness), witness.left, witness.right) == ({"n": "0", "a[0]": "1"}, "0", "1")
    assert not witness.numerical


def test_a_quantified_claim_names_its_index(step):
    witness = sample(*step("all(k^2 < 9 for k in 1..3)"), Effort.FULL).witness
    assert shown(witness) == {"k": "3"}


def test_only_full_effort_estimates_and_it_says_so(step):
    claim = step("integral(exp(-x) for x in 0..oo) = 2")
    assert sample(*claim, Effort.GLANCE).witness is None
    witness = sample(*claim, Effort.FULL).witness
    assert (witness.left, witness.right, witness.numerical) == ("1", "2", True)


def test_a_mean_over_two_laws_is_estimated(step):
    witness = sample(*step(NOISE.format("real", "Exponential(1)") + "E(exp(-Y) * X^2) = 1"), Effort.FULL).witness
    assert (witness.left, witness.numerical) == ("0.5", True)


def test_pairwise_independence_is_shown_as_a_table(step):
    pairs = "assume independent(A, B); assume independent(A, C); assume independent(B, C); "
    space = sample(*step(EVENTS + pairs + "P(A, B, C) = P(A) * P(B) * P(C)"), Effort.FULL).witness.space
    assert space.probabilities == ("1/4",) * 4
    assert [column.count("true") for _, column in space.columns] == [2, 2, 2]


def test_counts_points_at_which_a_side_is_undefined(step):
    found = sample(*step("let x : real; sqrt(x)^2 = x"), Effort.FULL)
    assert found.held > 0
    assert found.undefined > 0


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("let f(x) : real; assume continuous(f); assume defined(integral(f(x) for x in 0..oo))", True),
        ("let n : nat; let b : real; assume n*b in nat; assume 0 < b < 1; assume n >= 1", True),
        ("let A : matrix(3, 3); assume posdef(A); assume invertible(A + eye(3))", True),
        ("let x : real; assume x^2 = 2; assume x < 0", True),
        (EVENTS + "assume partition(A, B); assume P(A) = 0.3; assume P(B, C) > 0", True),
        (EVENTS + "assume disjoint(A, B); assume P(A) = 0.6; assume P(B) = 0.6", False),
        ("let n : nat; assume n^2 = 2", False),
    ],
)
def test_satisfiable(step, source, expected):
    assert satisfiable(step(source)[1]) is expected


@pytest.mark.parametrize(
    "hypothesis",
    [
        "diff(f(t), t) = f(t) for t in real",
        "f(t) = f(0) + t for t in real",
        "f(t) = integral(f(s) for s in 0..t) for t in real",
        "a[t] = at(a[k], k = t) + 1 for t in nat",
    ],
)
def test_a_hypothesis_that_refers_to_itself_is_no_recurrence(step, hypothesis):
    _, hypotheses = step(f"let f(t), a[t] : real; let k : nat; assume {hypothesis}")
    assert not constructions(hypotheses, recur=True).recurrences
