"""Attempts at a false `proved`, and at one that hides a hypothesis, a need, an admit or an axiom."""

from contextlib import suppress
from random import Random

import pytest

from formulas import DECLARATIONS, FIELD, PIECES, ROOTS, formula, statement
from stepcheck import refute
from stepcheck.check.checker import check_script
from stepcheck.check.proving import Prover
from stepcheck.check.results import StepResult
from stepcheck.check.scope import Scope
from stepcheck.kernel import TRUTH, KernelError, meaning
from stepcheck.library import entries
from stepcheck.refute.witness import Sampling
from stepcheck.render.text import script_text
from stepcheck.script import parse_script
from stepcheck.search import OutOfWork, Rulebook, empty_context

BUDGET = 1_500


def events(source, path=None):
    text = source.replace("; ", "\n")
    script = parse_script(text, path) if path else parse_script(text)
    assert not script.problems
    return list(check_script(script, BUDGET))


def last(source, path=None):
    return events(source, path)[-1]


@pytest.fixture
def blind(monkeypatch):
    """Without the refuter, which would end the search for a false step before the kernel is put to the test."""
    monkeypatch.setattr("stepcheck.refute.sampling.sample", lambda *_: Sampling(None, 0, 0))


@pytest.mark.parametrize(
    "claim",
    [
        "0 = 1",
        "0^(-1) = 0",
        "x / x = 1",
        "0 * log(x) = 0",
        "sqrt(x^2) = x",
        "defined(sqrt(at(n, n = x)))",
        "defined((-1)^at(k, k = 1/2))",
        "defined(diff(sqrt(n), n))",
        "binom(3, 1/2) >= 0",
        "(n - 1)! > 0",
        "sum(1 for i in k..n) = n - k + 1",
        "sum(0 / (i - 3) for i in 1..oo) = 0",
        "integral(1 / t for t in -1..1) = 0",
        "integral(0 / floor(t) for t in 0..1) = 0",
        "lim(0 * sqrt(t) for t -> 0) = 0",
        "defined(lim(f(t) for t -> 0))",
        "defined(integral(f(t) for t in 0..1))",
        "defined(sum(f(i) for i in 0..oo))",
        "x = 0 => diff(x, x) = 0",
        "x = 0 => diff(x * x / x, x) = 1",
        "E(X) - E(X) = 0",
        "A => P(A) = 1",
        "moments(X, 1) => (E(X) if X = 0 else 0) = 0",
        "X ~ Normal(0, 1) => X != 0",
        "all(E(indicator(N = i)) < 1 for i in nat) => E(indicator(N = N)) < 1",
        "P(A | A) = 1",
        "inv(M) * M = eye(2)",
        "sum(1 for i in S) >= 1",
        "x^2 + 1 propto[x] 1",
        "any(t > 0 for t in (1, 0))",
        "all(f(t) > 0 for t in (x, y)) and x != y => f((x + y) / 2) > 0",
        "define I = (1, 0); 1/2 in I",
        "let C[i : nat] : matrix(i + 1, i + 1); trace(C[-1]) = trace(C[-1])",
        "let H[i] : event; disjoint((H[i] for i in 1..n))",
        "X in {i in S if P(Y = i) > 0}",
        "basis(1, k) = basis(1, k)",
        # A hypothesis asserts its conditions of definedness, so they must not be too strict.
        "assume M^k * M = eye(2); k >= 0",
        "assume moments(X, k); k > 0",
    ],
)
def test_what_is_false_or_undefined_somewhere_is_not_proved(claim, blind):
    assert last(DECLARATIONS + claim).verdict in ("unknown", "conditional")


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("let C : matrix(n, n); defined(at(trace(C), n = 1/2))", "`n` is the size of a matrix"),
        ("let C : matrix(n, n); diff(0 * trace(C), n) = 0", "`n` is the size of a matrix"),
        ("let v[i] : vector(1); diff(2 * v[1], v[1]) = 0", "this is a matrix"),
        ("at(diff(E(x * Y), x), x = X) = E(Y)", "a random value cannot stand for `x`"),
        ("at(at(E(x * Y), x = y), y = X) = X * E(Y)", "a random value cannot stand for `y`"),
        ("define mass(t) = P(X = t); E(log(mass(X))) = 0", "in this use of `mass`: a random value cannot"),
        ("define g[j] = E(Y | N = j); g[N] = E(Y)", "in this use of `g`: a random value cannot"),
        ("define F(t : real) = P(X <= t); F(Y) = P(X <= Y)", "in this use of `F`: a random value cannot"),
        ("define d(e, w) = diff(e, w[1]); let v : vector(2); d(v[1], v) = 0", "in this use of `d`: what is varied"),
        ("define put(e, t) = at(e, t = 0); put(x, x) = x", "in this use of `put`: what is varied"),
        ("defined(at(eye(n), n = 3))", "`n` is the size of a matrix"),
        ("let W[i] : random real; independent([W[i] for i in 1..n])", "`independent` needs several"),
        ("let R : random vector(3); iid(R)", "`iid` needs several"),
        ("let H[i] : event; define each = H[i] for i in 1..n; disjoint(each)", "`disjoint` needs several"),
        ("1/2 in ((1, 0) if p else (0, 1))", "an interval made by `if`"),
        ("1/2 in at((x, 0), x = 1)", "an interval made by `at`"),
        ("let I : interval; at(1/2 in I, I = (1, 0))", "`at` cannot put in an interval"),
        ("3!! = 720", "`!!` can be read in two ways"),
    ],
)
def test_what_has_no_meaning_is_an_error(claim, message):
    (problem,) = parse_script(DECLARATIONS + claim.replace("; ", "\n")).problems
    assert problem.message.startswith(message)


@pytest.mark.parametrize(
    "source",
    [
        "define mean(Z) = E(Z); assume moments(X, 1); mean(X) = E(X)",
        "define centred(t : real) = t - E(X); assume moments(X, 1); E(centred(X)) = 0",
        "define agree(Z : random real) = P(X = Z); agree(X) = 1",
        "(3!)! = 720",
        "theorem t; show 2 * x^n propto[x] x^n; induct n from 0; base; step; qed",
        "theorem t; show 2 * x propto[x] x; case x > 0; case x <= 0; qed",
    ],
)
def test_what_is_like_a_refused_form_is_still_proved(source):
    assert last(DECLARATIONS + source).verdict == "proved"


@pytest.mark.parametrize(
    "source",
    [
        # Induction: the range covered, the base, and what the step may assume.
        "let n : nat; theorem t; show n >= 1; induct n from 1; base; step; qed",
        "let k : integer; theorem t; show k >= 0; induct k from 0; base; step; qed",
        "let n : nat; theorem t; show n = n + 1; induct n from 0; base; step; qed",
        "let n : nat; theorem t; show n <= 3; induct n down from 3; base; step; qed",
        "let n : nat; let a[i] : real; assume a[0] = 0, a[n + 1] = a[n]; theorem t; show a[n] = 0;"
        " induct n from 0; base; step; qed",
        "let n : nat; assume n = 5; n - 5 = 0 @five; theorem t; show n = 0; induct n from 0; base; step; qed",
        "let n : nat; let x : real; assume x = n; theorem t; show x = 0; induct n from 0; base; step; qed",
        "let n : nat; theorem t; show n = 0; induct n from 0; base; step; assume n < 0; 0 = 1; qed",
        "let n : nat; theorem t; show 1 / (n - 2) = 1 / (n - 2); induct n from 0; base; step; qed",
        "let n : nat; theorem t; show n + 1 propto[n] 1; induct n from 0; base; step; qed",
        # Cases: they must cover, and what holds in one stays there.
        "let x : real; theorem t; show x^2 > 0; case x > 0; case x < 0; qed",
        "let x : real; theorem t; show x >= 0; case x >= 0; x >= 0 @s; case x < 0; qed",
        "let x : real; theorem t; show x != 0; case 1 / x > 0; case 1 / x <= 0; qed",
        "let x : real; theorem t; show x^2 >= 0; case x^2 < 0; 0 = 1; case x^2 >= 0; qed; 0 = 1",
        # Results keep their hypotheses when they leave a scope.
        "let x : real; theorem t; assume x > 0; show x >= 0; qed; x >= 0 by t",
        "theorem t; let n : nat; show n >= 0; qed; -1 >= 0 by t(n := -1)",
        "theorem t; let x : real in (0, 1); show x < 1; qed; let x : real; x < 1 by t",
        "let x : real; assume x > 0; theorem t; show x >= 0; qed; -1 >= 0 by t(x := -1)",
        "let x : real; theorem t; show x > 0; assume x > 1; x > 0; qed",
        "let x : real; theorem t; show x > 0; lemma l; assume x > 1; show x > 0; qed; qed",
        "let x : real; theorem t; show 0 = 1; let y : real in (x, x); qed",
        "let X, Y : random real; theorem t; let c : real; assume moments(Y, 1); show E(c * Y) = c * E(Y); qed;"
        " assume moments(Y, 2), moments(X, 2); E(X * Y) = X * E(Y) by t",
        "let n : nat; let A[i] : matrix(i, i); 0 = 1",
        # Nothing follows from a step that failed.
        "let x : real; x + 1 = x @wrong expect refuted; 1 = 0 by wrong",
        "theorem t; show 0 = 1; qed; 1 = 2 by t",
        "let x, y : real; assume y = 2 * x; y propto[x] y; 2 * y propto[x] y; 2 * y = y",
    ],
)
def test_no_structure_proves_a_false_claim(source, blind):
    assert last(source).verdict in ("unknown", "conditional")


@pytest.mark.parametrize(
    "ending",
    [
        "f(x) + 1 = 1",
        "theorem t; show f(x) + 1 = 1; qed",
        "theorem t; show f(x) * x = 0; case x > 0; case x <= 0; qed",
        "theorem t; show sum(f(x) for i in 1..n) = 0; induct n from 0; base; step; qed",
        "theorem t; show 2 * f(x) = 0; lemma l; show 3 * f(x) = 0; qed; qed; 4 * f(x) = 0 by t",
        "1 / (f(x) + 1) = 1 / (f(x) + 1)",
        "1 / (f(x) + 1) > 0; 0 / (f(x) + 1) = 0",
    ],
)
@pytest.mark.parametrize(
    ("premise", "verdict", "ground"),
    [("f(x) = 0 by admit", "assumed", "admit at <script>:3"), ("axiom zero: f(x) = 0", "proved", "zero")],
)
def test_an_admit_or_axiom_shows_in_whatever_uses_it(premise, verdict, ground, ending):
    result = last(f"let x, f(t) : real; let n : nat; {premise}; {ending}")
    assert (result.verdict, result.rests_on) == (verdict, (ground,))


def test_an_admit_holds_only_under_the_hypotheses_around_it(blind):
    source = "let x, f(t) : real; theorem t; assume x > 0; show f(x) = 0; f(x) = 0 by admit; qed; f(x) = 0 by t"
    assert [each.verdict for each in events(source)] == ["assumed", "assumed", "unknown"]


@pytest.mark.parametrize("ending", ["0 / x = 0", "x / x + 1 = 2 by s", "theorem t; show 2 * x / x = 2; qed"])
def test_a_need_is_passed_on(ending):
    result = last(f"let x : real; x / x = 1 @s; {ending}")
    assert (result.verdict, list(map(script_text, result.needs))) == ("conditional", ["x != 0"])


@pytest.mark.parametrize(
    ("imported", "step", "verdict", "rests_on"),
    [
        ("theorem t; show x >= 0; x >= 0 by admit; qed", "y >= 0 by t", "assumed", ("admit at other.deriv:4",)),
        ("axiom a: x >= 0; theorem t; show x >= 0; qed", "y >= 0 by t", "proved", ("a",)),
        ("assume x > 0; theorem t; show x >= 0; qed", "y >= 0 by t", "unknown", ()),
        ("assume x > 0; axiom t: x > 1", "y > 1 by t", "unknown", ()),
        ("theorem t; show x >= 0; qed", "y >= 0 by t", "unknown", ()),
        ("theorem t; show x / x = 1; qed", "y / y = 1 by t", "conditional", ()),
        ("assume x > 0, x < 0; theorem t; show 0 = 1; qed", "0 = 1 by t", "unknown", ()),
    ],
)
def test_an_import_brings_its_conditions_with_it(imported, step, verdict, rests_on, tmp_path, blind):
    (tmp_path / "other.deriv").write_text(f"let x : real; {imported}".replace("; ", "\n"))
    result = last(f'import "other.deriv"; let y : real; {step}', tmp_path / "main.deriv")
    assert (result.verdict, result.rests_on) == (verdict, rests_on)


@pytest.mark.parametrize(("step", "verdict"), [("a = b", "refuted"), ("a = x", "refuted"), ("2 * a = c", "proved")])
def test_variables_of_one_name_in_different_files_are_different(step, verdict, tmp_path):
    (tmp_path / "a.deriv").write_text("let x : real\ndefine a = x")
    (tmp_path / "b.deriv").write_text('import "a.deriv"\nlet x : real\ndefine b = x\ndefine c = a + a')
    source = f'import "a.deriv"; import "b.deriv"; let x : real; {step}'
    assert last(source, tmp_path / "main.deriv").verdict == verdict


@pytest.mark.parametrize(
    "hypotheses",
    ["x > 0, x < 0", "n < 0", "x^2 = -1", "1 / (x - x) = 0", "P(A) = 2", "X ~ Normal(0, -1)", "Var(X) < 0"],
)
def test_contradictory_hypotheses_are_an_error(hypotheses):
    problem, step = events(f"{DECLARATIONS}assume {hypotheses}; 0 = 1")
    assert not isinstance(problem, StepResult) and step.verdict == "unknown"


@pytest.fixture(scope="module")
def scope():
    return Scope(empty_context(Rulebook(entries())))


def test_a_proof_of_something_else_is_not_accepted(scope, monkeypatch):
    claim = statement("1 / x = 1 / x")
    scope.empty.engine.budget.refill(BUDGET)
    honest, cheating = Prover(scope, claim), Prover(scope, claim)
    honest.settle_conditions()
    with pytest.raises(KernelError):
        honest.finish(TRUTH)
    monkeypatch.setattr(cheating, "quickly", lambda goal: TRUTH)
    cheating.settle_conditions()
    with pytest.raises(KernelError):
        cheating.finish(honest.quickly(meaning(claim)))


FORMS = (*FIELD, *ROOTS[:2], *PIECES, "exp({})", "log({})", "{}^k", "{}^n", "n!", "sum({} for i in k..n)")
LAWS = (
    "({0} + {1})^2 = {0}^2 + 2*{0}*{1} + {1}^2", "{0} * {1} / {1} = {0}", "sqrt({0}^2) = abs({0})", "sqrt({0}^2) = {0}",
    "log({0} * {1}) = log({0}) + log({1})", "exp({0} + {1}) = exp({0}) * exp({1})", "exp(log({0})) = {0}",
    "({0}^{1})^2 = {0}^(2 * {1})", "({0}^2)^{1} = {0}^(2 * {1})", "({0} * {1})^k = {0}^k * {1}^k", "{0}^2 > 0",
    "{0}^2 + {1}^2 >= 2*{0}*{1}", "gamma({0} + 1) = {0} * gamma({0})", "binom({0}, n) = binom({0}, {0} - n)",
    "sum({0} * i for i in 1..k) = {0} * k * (k + 1) / 2", "sum({0}^i for i in 0..n) * (1 - {0}) = 1 - {0}^(n + 1)",
    "prod({0} for i in 1..k) = {0}^k", "diff({0} * x, x) = {0} + x * diff({0}, x)", "{0} < {1} <=> 1/{1} < 1/{0}",
    "integral(t for t in {0}..{1}) = ({1}^2 - {0}^2) / 2", "integral(abs(t) for t in 0..{0}) = {0}^2 / 2",
)  # fmt: skip
SLIPS = ((" + ", " - "), ("2", "3"), ("x", "y"), (" = ", " < "), (" * ", " / "), ("k", "n"))


def random_step(random):
    text = random.choice(LAWS).format(*[formula(random, random.choice([0, 1, 1, 2]), FORMS) for _ in range(2)])
    with_slip = text.replace(*random.choice(SLIPS), 1)
    return with_slip if random.random() < 0.3 and not parse_script(DECLARATIONS + with_slip).problems else text


def needs_of_a_proof(scope, claim):
    """None if there is no proof. The search goes on whether or not the claim is true."""
    scope.empty.engine.budget.refill(BUDGET)
    prover = Prover(scope, claim)
    with suppress(OutOfWork):
        prover.settle_conditions()
        if main := prover.quickly(meaning(claim)) or prover.by_search(meaning(claim)):
            hypotheses = prover.finish(main).theorem.hypotheses
            return [written for core, written in prover.needs.items() if core in hypotheses]
    return None


def test_a_random_step_that_is_proved_is_defined_and_true_wherever_its_needs_hold(scope):
    random, proved = Random(4), 0
    for _ in range(60):
        claim = statement(random_step(random))
        needs = needs_of_a_proof(scope, claim)
        if needs is not None:
            sampling = refute.sample(claim, needs, refute.Effort.FULL)
            assert not sampling.witness and not sampling.undefined, script_text(claim)
            proved += bool(sampling.held)
    assert proved >= 20
