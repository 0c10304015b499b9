"""The algebra, sign and solver rules: whatever they prove is true at every point that meets its hypotheses."""

from contextlib import suppress
from itertools import permutations
from random import Random

import pytest

from formulas import FIELD, PIECES, ROOTS, IrrationalError, X, Y, core, formula, point, value, x
from stepcheck.kernel import Solver, TooLargeError, assume, by_signs, by_solver, expand, factor, identity, smt
from stepcheck.terms import (
    ANYTHING,
    ONE,
    REALS,
    ZERO,
    Kind,
    Sort,
    add,
    at_most,
    bind,
    equal,
    implication,
    less,
    mul,
    negation,
    node,
    number,
    variable,
)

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


@pytest.mark.parametrize(
    "text", ["1 / (x - x)", "1 / 0 + 1 / (x - x) + 1 / y", "1 / (sqrt(2)^2 - 2)", "sqrt(1 / 0)", "sqrt(2) / 0"]
)
@pytest.mark.parametrize("rule", [expand, factor])
def test_dividing_by_zero_leaves_a_hypothesis_that_cannot_hold(rule, text):
    theorem = rule(core(text), assume)
    assert by_solver(core("false"), list(map(assume, sorted(theorem.hypotheses))), Solver.REAL)[0]


@pytest.mark.parametrize(
    ("rule", "text", "form"),
    [
        (expand, "(x + 1) / (x + 1)^2", "pow(add(x, 1), -1)"),
        (expand, "(x^2 + x) / (x * y) - x / y", "pow(y, -1)"),
        (expand, "sqrt(x^(-1))^3", "pow(pow(x, -1), 3/2)"),
        (expand, "(x + 1)^2001", "pow(add(x, 1), 2001)"),
        (expand, "(x / 2 + 1) / x", "add(1/2, pow(x, -1))"),
        (factor, "(x^2 - 1) / (x - 1)", "add(x, 1)"),
        (factor, "x^2 + 2 * x + 1", "pow(add(x, 1), 2)"),
    ],
)
def test_the_normal_form_of(rule, text, form):
    assert repr(rule(core(text), assume).right) == form


def test_nothing_is_asked_about_the_inside_of_an_atom():
    assert not expand(core("sqrt(1 / x)"), lambda goal: assume(goal) if goal.op == "not" else None).hypotheses


def test_a_polynomial_in_very_many_atoms_is_not_factored():
    total = add(*[node("sin", number(place)) for place in range(201)])
    assert factor(mul(total, x), assume).right.op == "add"


@pytest.mark.parametrize(
    "text", ["(x + y + z + k + n)^100", "(10^2000)^2000", "(x + 1)^150 * (y + 1)^150", "(x + 1)^1001 * (x - 1)^1001"]
)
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


@pytest.mark.parametrize(
    ("claim", "facts", "follows"),
    [
        ("x + y > 0", ["x > 0", "y >= 0"], True),
        ("x * y > 0", ["x < 0", "y < 0"], True),
        ("x^2 >= 0", [], True),
        ("x^k != 0", ["x < 0"], True),
        ("n >= 0", [], True),
        ("x > 0", ["p", "not p", "y > 0", "x > 1", "x >= 0"], False),
        ("x + y > 0", ["x > 0", "y < 0"], False),
        ("x + y = 0", ["x > 0", "y = 0"], False),
        ("x + 1 + y > 0", ["x > 0"], False),
        ("x * k * y = 0", ["y = 0"], True),
        ("x^3 >= 0", [], False),
        ("x^n <= 0", ["x <= 0"], False),
        ("x^n = 0", ["x = 0"], False),
        ("x^(1/2) >= 0", [], False),
        ("min(0, x) in real", [], False),
        ("1 < 2", [], False),
        ("0 in nat", [], False),
        ("x > 0", ["y < x"], False),
        ("x < 0", ["x < y"], False),
    ],
)
def test_what_follows_by_signs(claim, facts, follows):
    assert bool(by_signs(core(claim), lambda _: [assume(core(fact)) for fact in facts])) == follows


def test_a_sign_rests_on_the_evidence_that_narrowed_it():
    evidence = [assume(core(text)) for text in ("x >= 0", "not x < 0", "x != 0", "x < 0")]
    assert by_signs(core("x > 0"), lambda _: evidence).hypotheses == {core("x >= 0"), core("x != 0")}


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
        "all(t >= 0 for t in integer)",
        "max(x, y) <= x",
        "x > 1 => x^(-3/2) > 1",
        "x in S => x in integer",
        "all(t > 0 => 1 / t = 1 / x for t in real) or x <= 0",
        "sum(i * x for i in 1..n) = sum(i * i for i in 1..n)",
    ],
)
def test_the_solver_does_not_prove(text, solver):
    assert by_solver(core(text), [], solver)[0] is None


@pytest.mark.parametrize(
    ("text", "solver"),
    [
        ("k > 0 => k >= 1", Solver.QUICK),
        ("x = y => E(x * X) = E(y * X)", Solver.QUICK),
        ("x = y => f(x) = f(y)", Solver.QUICK),
        ("X = Y => f(X) = f(Y)", Solver.QUICK),
        ("k = x => f(k) = f(x)", Solver.QUICK),
        ("x = y => sum(i * x for i in 1..n) = sum(i * y for i in 1..n)", Solver.QUICK),
        ("x = y => trace(x * M) = trace(y * M)", Solver.QUICK),
        ("(p <=> q) => P(p) = P(q)", Solver.QUICK),
        ("M = M' and p => M = M'", Solver.QUICK),
        ("(M if p else M') = M and q => q", Solver.QUICK),
        ("x in integer and x > 0 => x >= 1", Solver.QUICK),
        ("floor(x) <= x <= ceil(x)", Solver.QUICK),
        ("x < 1/2 => max(x, 0) < 1/2", Solver.QUICK),
        ("2 * x * y = x * y + x * y", Solver.QUICK),
        ("x * y > 1 => x * y > 0", Solver.LINEAR),
        ("2 * x * y > 2 => x * y > 1", Solver.LINEAR),
        ("x * y * z > 1 => x * y * z > 0", Solver.LINEAR),
        ("x^0 = 1 and x^y = x^y", Solver.REAL),
        ("x = 4 => x^(3/2) = 8 and x^(-1/2) = 1/2", Solver.REAL),
        ("x^7 > 1 => x^7 > 0 and floor(x) = floor(x) and ceil(x) = ceil(x)", Solver.REAL),
        ("x in integer => x in integer", Solver.REAL),
        ("all(i^2 >= 0 for i in real)", Solver.QUANTIFIED),
        ("x^2 + y^2 >= 2 * x * y", Solver.REAL),
        ("all(f(i) = 0 for i in nat) => f(n) = 0", Solver.QUANTIFIED),
    ],
)
def test_the_solver_proves(text, solver):
    assert by_solver(core(text), [], solver)[0].statement is core(text)


NAT_VALUED = variable("c", Sort(Kind.NAT, parameters=(Kind.REAL,)))
FRESH = variable("", Kind.REAL, 1)  # the variable that a quantifier is opened with


@pytest.mark.parametrize("solver", Solver)
@pytest.mark.parametrize(
    "claim",
    [
        implication(equal(node("apply", NAT_VALUED, x), ZERO), equal(NAT_VALUED, variable("d", NAT_VALUED.data.sort))),
        implication(less(ZERO, FRESH), core("all(0 < t for t in real)")),
        implication(less(ZERO, core("1 / x")), bind("all", REALS, x, less(ZERO, core("1 / x")))),
        implication(equal(X, ZERO), bind("all", ANYTHING, Y, implication(equal(Y, ZERO), equal(core("E(Y)"), ZERO)))),
        bind("all", ANYTHING, X, bind("all", ANYTHING, Y, core("X = Y => E(X) = E(Y)"))),
        core("(M = M') and (M = 2 * M) => false"),
    ],
    ids=repr,
)
def test_the_solver_keeps_variables_apart(claim, solver):
    assert by_solver(claim, [], solver)[0] is None


def test_a_function_that_counts_may_stand_under_a_quantifier():
    positive = bind("all", REALS, x, less(ZERO, node("apply", NAT_VALUED, x)))
    assert by_solver(less(ZERO, node("apply", NAT_VALUED, x)), [assume(positive)], Solver.QUANTIFIED)[0]


@pytest.mark.parametrize("solver", Solver)
@pytest.mark.parametrize("answer", ["unknown", "error", '(error "line 1")\nunsat'])
def test_only_a_bare_unsat_is_believed(solver, answer, monkeypatch, forgetful):
    monkeypatch.setattr(smt, "_check", lambda *_: answer)
    assert by_solver(core("0 < 1"), [], solver) == (None, False)


def test_the_solver_names_only_the_premises_that_it_used():
    premises = [assume(core(text)) for text in ("y > 0", "x > 2", "p")]
    assert by_solver(core("x > 1"), premises, Solver.QUICK)[0].hypotheses == {core("x > 2")}


@pytest.fixture
def forgetful():
    """Tests that tamper with Z3 neither read nor leave answers."""

    def forget():
        smt._answer.cache_clear()
        smt._quickly.cache_clear()
        smt._idle.clear()

    forget()
    yield
    forget()


def failing(monkeypatch, command):
    run = smt._run
    monkeypatch.setattr(smt, "_run", lambda context, text: "error" if command in text else run(context, text))


@pytest.mark.parametrize("order", list(permutations(["x > 2", "x > y", "y > 1", "x > 3"])))
def test_the_solver_prefers_the_earliest_premises(order):
    premises = list(map(core, order))
    ways = [{core("x > 2")}, {core("x > 3")}, {core("x > y"), core("y > 1")}]
    earliest = min(ways, key=lambda way: max(map(premises.index, way)))
    assert by_solver(core("x > 1"), list(map(assume, premises)), Solver.QUICK)[0].hypotheses == earliest


@pytest.mark.parametrize("solver", Solver)
def test_all_premises_count_where_z3_does_not_name_them(solver, monkeypatch, forgetful):
    failing(monkeypatch, "(get-unsat-core)")
    assert core("x > 2") in by_solver(core("x > 1"), [assume(core("x > 2"))], solver)[0].hypotheses


def test_only_the_plain_search_is_trusted_to_name_premises(monkeypatch, forgetful):
    check, premises = smt._check, [core("x > 2"), core("y > 0")]

    def undecided_at_first(context, command, *limits):
        return "unknown" if command == smt._PLAIN else check(context, command, *limits)

    monkeypatch.setattr(smt, "_check", undecided_at_first)
    assert by_solver(core("x > 1"), list(map(assume, premises)), Solver.THOROUGH)[0].hypotheses == set(premises)


@pytest.mark.parametrize("command", ["(check-sat", "(pop)"])
def test_a_context_is_not_used_again_after_an_error(command, monkeypatch, forgetful):
    failing(monkeypatch, command)
    by_solver(core("1 < 2"), [], Solver.LINEAR)
    assert not smt._idle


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
