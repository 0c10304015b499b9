"""The algebra, sign and solver rules: whatever they prove is true at every point that meets its hypotheses."""

from contextlib import suppress
from random import Random

import pytest

from formulas import FIELD, PIECES, ROOTS, IrrationalError, core, formula, point, value, x
from stepcheck.kernel import Solver, TooLargeError, assume, by_signs, by_solver, expand, factor, identity, smt
from stepcheck.terms import ONE, ZERO, at_most, equal, less, negation

COMPARISONS = ("{} < {}", "{} <= {}", "{} = {}", "{} != {}")


def confirmations(theorem, random):
    """At how many random points the theorem says something; it must be true at each of them."""
    count = 0
    for at in [point(random) for _ in range(12)] if theorem else ():
        with suppress(IrrationalError):
            if all(value(each, at) for each in theorem.hypotheses):
                assert value(theorem.statement, at), (theorem, at)
                count += 1
    return count


@pytest.mark.parametrize("rule", [expand, factor])
@pytest.mark.parametrize("oracle", [assume, lambda _: None])
def test_a_normal_form_has_the_value_of_its_term(rule, oracle):
    random = Random(1)
    terms = [core(formula(random, 3, (*FIELD, *FIELD[:4], *ROOTS, "abs({})"))) for _ in range(250)]
    assert sum(confirmations(rule(term, oracle), random) for term in terms) > 1000


@pytest.mark.parametrize(
    ("left", "right", "conditions"),
    [
        ("(x + y)^2", "x^2 + 2*x*y + y^2", []),
        ("x^0", "1", []),
        ("(x - x)^0", "1", []),
        ("(x^2 - 1) / (x - 1)", "x + 1", ["x - 1 != 0"]),
        ("sqrt(x + 1)^2", "x + 1", ["x + 1 >= 0"]),
        ("x / sqrt(x)", "(x^(1/4))^2", ["x >= 0", "sqrt(x) != 0"]),
        ("1 / (1 / x)", "x", ["x != 0", "1 / x != 0"]),
    ],
)
def test_an_identity_carries_exactly_its_conditions(left, right, conditions):
    assert identity(core(left), core(right), assume).hypotheses == set(map(core, conditions))
    assert (identity(core(left), core(right), lambda _: None) is None) == bool(conditions)


@pytest.mark.parametrize(
    ("left", "right"), [("sqrt(x^2)", "x"), ("(x^2)^(3/2)", "x^3"), ("sqrt(4)", "-2"), ("f(x)", "f(y)"), ("x^k", "x")]
)
def test_what_is_no_identity_is_not_proved(left, right):
    assert identity(core(left), core(right), assume) is None


@pytest.mark.parametrize("text", ["1 / (x - x)", "1 / 0 + 1 / (x - x) + 1 / y", "1 / (sqrt(2)^2 - 2)", "sqrt(1 / 0)"])
@pytest.mark.parametrize("rule", [expand, factor])
def test_dividing_by_zero_leaves_a_hypothesis_that_cannot_hold(rule, text):
    theorem = rule(core(text), assume)
    assert by_solver(core("false"), list(map(assume, sorted(theorem.hypotheses))), Solver.REAL)[0]


@pytest.mark.parametrize("text", ["(x + y + z + k + n)^100", "(10^2000)^2000"])
def test_a_huge_expansion_is_refused(text):
    with pytest.raises(TooLargeError):
        expand(core(text), assume)


def against_zero(term, random):
    relation = random.choice([less, at_most, equal])(*random.sample([term, ZERO], 2))
    return negation(relation) if random.random() < 0.4 else relation


def test_a_sign_follows_from_the_signs_of_the_parts():
    random = Random(2)

    def evidence(term):
        return [assume(against_zero(random.choice([term, term, x]), random))] if term.op == "variable" else []

    terms = [core(formula(random, 3, (*FIELD, *ROOTS, "{}^k", "{}^n", "{}^y", "abs({})"))) for _ in range(700)]
    assert sum(confirmations(by_signs(against_zero(term, random), evidence), random) for term in terms) > 500


def comparison(random, leaves=("x", "y", "k", "n", "0", "1", "(-1)", "(1/2)")):
    sides = [formula(random, 2, (*FIELD, *ROOTS[:3], *PIECES), leaves) for _ in range(2)]
    return random.choice(COMPARISONS).format(*sides)


@pytest.mark.parametrize("solver", Solver)
def test_the_solver_never_contradicts_a_point(solver):
    """At a point, a random statement is true or false. Given the point, the solver must not prove the opposite."""
    random, decided = Random(3), 0
    for _ in range(40):
        inner = comparison(random, ("i", "i", "x", "k", "1"))
        quantified = f"{random.choice(['all', 'any'])}({inner} for i in {random.choice(['0', 'k'])}..n)"
        claim, at = core(quantified if random.random() < 0.3 else comparison(random)), point(random)
        premises = [assume(equal(name, core(str(number)))) for name, number in at.items()]
        with suppress(IrrationalError):
            truth, falsehood = (claim, negation(claim))[:: 1 if value(claim, at) else -1]
            assert by_solver(falsehood, premises, solver)[0] is None, (claim, at)
            decided += by_solver(truth, premises, solver)[0] is not None
    assert decided >= 5


@pytest.mark.parametrize("solver", Solver)
@pytest.mark.parametrize(
    "text",
    [
        "x > 0 => x >= 1",
        "k / 2 in integer",
        "k >= 0",
        "x * (1 / x) = 1",
        "sqrt(x)^2 = x",
        "x^(1/3) >= 0",
        "X = Y => E(X) = E(Y)",
        "X = Y => E(N | X) = E(N | Y)",
        "X = 0 => P(X = 0) = P(0 = 0)",
        "f(x) = g(x) => diff(f(x), x) = diff(g(x), x)",
        "lim(f(t) for t -> 0+) = lim(f(t) for t -> 0-)",
        "lim(f(t) for t : nat -> oo) = lim(f(t) for t -> oo)",
        "sum(w(i, j) for i in S for j in 1..n) = sum(w(j, i) for i in S for j in 1..n)",
        "all(f(i) = 0 for i in nat) => f(k) = 0",
        "all(f(i) = 0 for i in integer) => f(x) = 0",
        "all(any(w(i, j) = 0 for j in real) for i in real) => any(all(w(i, j) = 0 for i in real) for j in real)",
        "all(sqrt(t) = sqrt(s) for t in real for s in real)",
        "any(p or not p for i in 1..n)",
    ],
)
def test_the_solver_does_not_prove(text, solver):
    assert by_solver(core(text), [], solver)[0] is None


@pytest.mark.parametrize(
    ("text", "solver"),
    [
        ("k > 0 => k >= 1", Solver.QUICK),
        ("x = y => E(x * X) = E(y * X)", Solver.QUICK),
        ("x * y > 1 => x * y > 0", Solver.LINEAR),
        ("x^2 + y^2 >= 2 * x * y", Solver.REAL),
        ("all(f(i) = 0 for i in nat) => f(n) = 0", Solver.QUANTIFIED),
    ],
)
def test_the_solver_proves(text, solver):
    assert by_solver(core(text), [], solver)[0].statement is core(text)


def test_the_solver_names_only_the_premises_that_it_used():
    premises = [assume(core(text)) for text in ("y > 0", "x > 2", "p")]
    assert by_solver(core("x > 1"), premises, Solver.QUICK)[0].hypotheses == {core("x > 2")}


def test_an_interrupted_problem_does_not_leak_into_the_next(monkeypatch):
    run = smt._run

    def interrupted(context, commands):
        if "check-sat" in commands:
            raise KeyboardInterrupt
        return run(context, commands)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(smt, "_run", interrupted)
        by_solver(core("41 < 42"), [], Solver.QUICK)
    assert by_solver(equal(core("41"), ONE), [], Solver.QUICK) == (None, True)
