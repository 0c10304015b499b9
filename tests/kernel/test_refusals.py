"""Every condition of every rule is enforced, and nothing outside the kernel can make a theorem."""

import ast
import pickle
from pathlib import Path

import pytest

from formulas import A, N, X, core, k, n, p, q, written, x, y
from stepcheck import kernel
from stepcheck.kernel import TRUTH, Ground, KernelError, Solver, Theorem, assume, postulate, reflexivity
from stepcheck.terms import ANYTHING, ONE, REALS, ZERO, bind, equal, function, node

PACKAGE = Path(kernel.__file__).parent.parent
GROUND = Ground("axiom", "anything")
TOTAL = core("sum(f(i) for i in 1..n)")
LOOSE = TOTAL.args[1]
MATRIX = core("M")
f, w = written("f(x)").args[0], written("w(x, y)").args[0]


def given(text):
    return assume(core(text))


def granted(text, *hypotheses):
    theorem = postulate(core(text), GROUND)
    return kernel.conjuncts(kernel.conjoin(theorem, *map(given, hypotheses)))[0]


def put(name, value):
    return kernel.instantiate(reflexivity(name), {name: value})


def induct(base="f(0) = 0", step="0 <= n => (f(n) = 0 => f(n + 1) = 0)", *hypotheses):
    return kernel.induction(core("f(n) = 0"), n, ZERO, 0, 1, granted(base), granted(step, *hypotheses))


REFUSED = {
    "not a closed statement": [
        lambda: assume(x),
        lambda: assume(equal(LOOSE, ZERO)),
        lambda: postulate(x, GROUND),
        lambda: kernel.discharge(x, assume(p)),
        lambda: reflexivity(LOOSE),
        lambda: kernel.unfold_member(MATRIX, REALS),
        lambda: kernel.unfold_member(LOOSE, REALS),
        lambda: kernel.against_zero(core("p <=> q")),
        lambda: kernel.some_disjunct(node("or", p, equal(LOOSE, ZERO)), assume(p)),
        lambda: kernel.by_signs(node("le", ZERO, node("indicator", equal(LOOSE, ZERO))), lambda _: ()),
        lambda: kernel.by_solver(x, [], Solver.QUICK),
        lambda: kernel.by_solver(equal(LOOSE, ZERO), [], Solver.QUICK),
    ],
    "not its premise": [
        lambda: kernel.modus_ponens(given("p => q"), assume(q)),
        lambda: kernel.modus_ponens(given("p or q"), assume(p)),
    ],
    "not one of its disjuncts": [
        lambda: kernel.some_disjunct(core("p and q"), assume(p)),
        lambda: kernel.some_disjunct(core("p or q"), TRUTH),
    ],
    "not a choice": [lambda: kernel.choose(core("p and q and A"), assume(p))],
    "not its condition": [lambda: kernel.choose(core("(x if p else y)"), assume(q))],
    "not a closed number": [
        lambda: kernel.expand(MATRIX, lambda _: None),
        lambda: kernel.factor(LOOSE, lambda _: None),
    ],
    "not a variable": [
        lambda: kernel.generalize(ONE, REALS, TRUTH),
        lambda: kernel.instantiate(granted("x < 1"), {ONE: ZERO}),
    ],
    "the variable is not fresh": [
        lambda: kernel.generalize(k, core("x in 1..k").args[1], granted("k = k")),
        lambda: kernel.body_congruence(core("sum(i * k for i in 1..n)"), k, granted("k * k = k^2")),
    ],
    "the variable does not cover the domain": [
        lambda: kernel.generalize(n, REALS, granted("n >= 0")),
        lambda: kernel.generalize(n, core("x in k..1").args[1], granted("n >= 0")),
        lambda: kernel.generalize(X, REALS, granted("E(X) = 0")),
        lambda: kernel.body_congruence(core("integral(floor(t) for t in 0..1)"), k, granted("floor(k) = k")),
        lambda: kernel.body_congruence(core("lim(floor(t) for t -> oo)"), n, granted("floor(n) = n")),
        lambda: kernel.body_congruence(core("diff(floor(n), n)"), k, granted("floor(k) = k")),
    ],
    "a hypothesis mentions the variable": [
        lambda: kernel.generalize(x, REALS, given("x > 0")),
        lambda: kernel.instantiate(given("x > 0"), {x: y}),
        lambda: kernel.body_congruence(TOTAL, k, granted("f(k) = 0", "k in 1..m")),
        lambda: kernel.body_congruence(core("diff(f(x), x)"), y, granted("f(y) = 0", "y = x")),
    ],
    "not a universal statement": [lambda: kernel.specialize(given("any(f(i) = 0 for i in S)"), x)],
    "a hypothesis is random": [
        lambda: kernel.everywhere(assume(A)),
        lambda: kernel.congruence(core("E(X)"), [given("X = 0")]),
        lambda: kernel.body_congruence(bind("mutual", REALS, x, core("x * X")), x, granted("x * X = 0", "X = 0")),
        lambda: kernel.domain_congruence(
            bind("mutual", written("S"), x, X), assume(equal(written("S"), core("x in 1..N").args[1]))
        ),
    ],
    "not a statement about every outcome": [lambda: kernel.here(given("not A"))],
    "not an integer": [
        lambda: kernel.induction_goals(p, x, ZERO, 0, 1),
        lambda: kernel.induction_goals(p, N, ZERO, 0, 1),
        lambda: kernel.induction_goals(p, core("n + 1"), ZERO, 0, 1),
    ],
    "not a fixed start": [
        lambda: kernel.induction_goals(p, n, core("n - 1"), 0, 1),
        lambda: kernel.induction_goals(p, n, N, 0, 1),
    ],
    "not a step of one": [
        lambda: kernel.induction_goals(p, n, ZERO, 0, 2),
        lambda: kernel.induction_goals(p, n, ZERO, 0, 0),
    ],
    "not the base and the step": [
        lambda: induct(base="f(1) = 0"),
        lambda: induct(step="1 <= n => (f(n) = 0 => f(n + 1) = 0)"),
    ],
    "a hypothesis mentions the index": [lambda: induct("f(0) = 0", "0 <= n => (f(n) = 0 => f(n + 1) = 0)", "n = 3")],
    "not a closed term": [
        lambda: put(x, LOOSE),
        lambda: kernel.specialize(given("all(f(t) = 0 for t in real)"), LOOSE),
    ],
    "the wrong number of parameters": [
        lambda: put(x, f),
        lambda: put(f, x),
        lambda: put(f, w),
        lambda: put(f, function(x, function(y, x))),
    ],
    "not a function of numbers": [lambda: put(w, function(x, x)), lambda: put(f, bind("lambda", ANYTHING, n, n))],
    "the wrong sort": [
        lambda: put(p, x),
        lambda: put(n, p),
        lambda: put(x, p),
        lambda: put(x, node("oo")),
        lambda: put(written("S"), REALS),
    ],
    "not an equation": [
        lambda: kernel.symmetry(given("x < y")),
        lambda: kernel.transitivity(given("x = y"), given("y < z")),
        lambda: kernel.convert(given("p and q"), assume(p)),
        lambda: kernel.congruence(core("abs(x)"), [given("x < y")]),
        lambda: kernel.body_congruence(TOTAL, k, granted("f(k) < 0")),
        lambda: kernel.domain_congruence(TOTAL, given("x < y")),
    ],
    "the equations do not meet": [lambda: kernel.transitivity(given("x = y"), given("z = x"))],
    "not the left side": [lambda: kernel.convert(given("p <=> q"), assume(q))],
    "a binder is at its head": [lambda: kernel.congruence(core("diff(y, x)"), [reflexivity(x), reflexivity(y)])],
    "not its arguments": [lambda: kernel.congruence(core("abs(x)"), [given("y = z")])],
    "not a binder and a variable": [
        lambda: kernel.body_congruence(TOTAL, ONE, granted("f(1) = 0")),
        lambda: kernel.body_congruence(core("x + y"), k, granted("y = 0")),
    ],
    "not its body": [lambda: kernel.body_congruence(TOTAL, k, granted("g(k) = 0"))],
    "the variable has another sort": [
        lambda: kernel.body_congruence(bind("all", ANYTHING, n, core("n >= 0")), k, granted("k >= 0 <=> p"))
    ],
    "not its domain": [
        lambda: kernel.domain_congruence(TOTAL, reflexivity(written("S"))),
        lambda: kernel.domain_congruence(core("min(x, y, z)"), reflexivity(x)),
    ],
    "not numbers": [
        lambda: kernel.identity(p, x, lambda _: None),
        lambda: kernel.identity(x, p, lambda _: None),
    ],
    "the oracle proved something else": [
        lambda: kernel.expand(core("x / x"), lambda _: given("y != 0")),
        lambda: kernel.expand_matrix(core("M'"), lambda _: TRUTH),
    ],
    "not a comparison": [lambda: kernel.against_zero(core("x^y"))],
    "not a scale": [
        lambda: kernel.against_zero(core("x < y"), core("-1")),
        lambda: kernel.against_zero(core("x = y"), ZERO),
        lambda: kernel.against_zero(core("x = y"), x),
    ],
    "not a matrix or its trace": [lambda: kernel.expand_matrix(x, lambda _: None)],
}


@pytest.mark.parametrize(("complaint", "misuse"), [(text, each) for text, group in REFUSED.items() for each in group])
def test_a_rule_refuses(complaint, misuse):
    with pytest.raises(KernelError, match=f"^{complaint}$"):
        misuse()


def nodes_in(folder, kind):
    for path in sorted(folder.rglob("*.py")):
        for each in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(each, kind):
                yield path.relative_to(PACKAGE).as_posix(), each


def test_every_condition_has_a_misuse_above():
    calls = [call for _, call in nodes_in(PACKAGE / "kernel", ast.Call) if getattr(call.func, "id", "") == "require"]
    assert {call.args[1].value for call in calls} == set(REFUSED)


def test_theorems_are_neither_made_nor_changed_by_hand():
    with pytest.raises(KernelError):
        Theorem()
    with pytest.raises(KernelError):
        assume(p).hypotheses = frozenset()


def test_a_stored_theorem_keeps_its_hypotheses_and_grounds():
    theorem = pickle.loads(pickle.dumps(granted("x = 0", "p")))
    assert (theorem.statement, theorem.hypotheses, theorem.grounds) == (core("x = 0"), {p}, {GROUND})


def test_only_the_library_and_the_users_own_axioms_and_admits_are_taken_without_proof():
    importers = {"derive": set(), "postulate": set()}
    for path, name in nodes_in(PACKAGE, ast.alias):
        if name.name in importers and not path.startswith("kernel/"):
            importers[name.name].add(path)
    assert importers == {"derive": set(), "postulate": {"library/entry.py", "check/scope.py"}}
