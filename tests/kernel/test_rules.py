"""Each rule of logic and equality gives what its docstring says, and keeps its premises' hypotheses and grounds."""

import pytest

from formulas import A, N, X, core, k, m, n, p, q, written, x, y
from stepcheck import kernel
from stepcheck.kernel import Ground, assume, postulate, reflexivity
from stepcheck.terms import ANYTHING, NATURALS, ONE, REALS, TRUE, ZERO, bind, equal, function, node, variable

ADMIT = Ground("admit", "here")


def given(text):
    return assume(core(text))


def granted(text):
    return postulate(core(text), ADMIT)


def is_sequent(theorem, text, *hypotheses):
    return theorem.statement is core(text) and theorem.hypotheses == set(map(core, hypotheses))


def test_implication():
    both = kernel.conjoin(assume(p), assume(q))
    assert is_sequent(both, "p and q", "p", "q")
    assert is_sequent(kernel.discharge(p, both), "p => p and q", "q")
    assert is_sequent(kernel.modus_ponens(given("p => q"), assume(p)), "q", "p => q", "p")


def test_conjunction_and_disjunction():
    first, second, third = kernel.conjuncts(given("p and (q and x > 0)"))
    assert (first.statement, second.statement) == (p, q)
    assert is_sequent(third, "x > 0", "p and (q and x > 0)")
    assert is_sequent(kernel.some_disjunct(core("p or q"), assume(q)), "p or q", "q")
    assert kernel.conjoin().statement is TRUE


def test_choice():
    assert is_sequent(kernel.choose(core("(x if p else y)"), assume(p)), "(x if p else y) = x", "p")
    assert is_sequent(kernel.choose(core("(x if p else y)"), given("not p")), "(x if p else y) = y", "not p")


@pytest.mark.parametrize(
    ("member", "spelled"),
    [
        ("x in 1..n", "x in integer and 1 <= x and x <= n"),
        ("k in 1..oo", "1 <= k"),
        ("k in nat", "0 <= k"),
        ("x in nat", "x in integer and 0 <= x"),
        ("X in {i in S if P(Y = i) > 0}", "X in {i in S if P(Y = i) > 0}"),
        ("x in {i in S if f(i) > 0}", "x in S and f(x) > 0"),
    ],
)
def test_membership(member, spelled):
    assert kernel.unfold_member(*core(member).args).statement is equal(core(member), core(spelled))


@pytest.mark.parametrize(
    ("ends", "spelled"),
    [("0..y", "(0 < x and x < y) or (y < x and x < 0)"), ("oo..y", "y < x"), ("y..-oo", "x < y"), ("oo..oo", "false")],
)
def test_an_interval_is_open_and_may_run_backwards(ends, spelled):
    assert kernel.membership(x, core(f"integral(1 for t in {ends})").args[0]) is core(spelled)


def test_quantifiers():
    everything = kernel.generalize(k, core("k in 1..n").args[1], given("k in 1..n"))
    assert is_sequent(everything, "all(i in 1..n for i in 1..n)")
    assert is_sequent(kernel.specialize(everything, x), "x in 1..n => x in 1..n")


def test_a_value_of_a_wider_sort_must_be_shown_to_fit():
    natural = granted("n >= 0")
    assert kernel.instantiate(natural, {n: m}).left is TRUE
    assert is_sequent(kernel.instantiate(natural, {n: k}), "k in nat => k >= 0")
    assert is_sequent(kernel.specialize(kernel.generalize(n, ANYTHING, natural), x), "x in nat => x >= 0")
    assert kernel.instantiate(granted("E(N) >= 0"), {N: X}).left is node("always", core("X in nat"))


def test_a_function_must_fit_at_every_argument():
    counts = variable("c", written("f(x)").args[0].data.sort._replace(kind=n.kind))
    theorem = kernel.instantiate(reflexivity(node("apply", counts, y)), {counts: function(x, core("x + 1"))})
    assert theorem.left is bind("all", REALS, x, node("member", core("x + 1"), NATURALS))
    assert theorem.right is core("y + 1 = y + 1")


def test_outcomes():
    always = kernel.everywhere(kernel.modus_ponens(granted("p => A"), assume(p)))
    assert always.statement is node("always", A)
    assert is_sequent(kernel.here(always), "A", "p")


@pytest.mark.parametrize(
    ("known", "proved", "step", "conclusion"),
    [
        (0, 1, "x <= k => (f(k) = 0 => f(k + 1) = 0)", "x in integer and x <= k => f(k) = 0"),
        (-1, 0, "x <= k + (-1) => (f(k + (-1)) = 0 => f(k) = 0)", "x in integer and x <= k => f(k) = 0"),
        (1, 0, "k + 1 <= x => (f(k + 1) = 0 => f(k) = 0)", "x in integer and k <= x => f(k) = 0"),
    ],
)
def test_induction_starts_at_a_value_of_the_variables_sort(known, proved, step, conclusion):
    theorem = kernel.induction(core("f(k) = 0"), k, x, known, proved, given("f(x) = 0"), granted(step))
    assert is_sequent(theorem, conclusion, "f(x) = 0") and theorem.grounds == {ADMIT}


def test_induction_on_a_natural_cannot_start_below_zero():
    assert kernel.induction_goals(p, n, k, 0, 1)[2] is core("k in nat and k <= n => p")


def test_equality():
    assert is_sequent(kernel.symmetry(given("x = y")), "y = x", "x = y")
    assert is_sequent(kernel.transitivity(given("x = y"), given("y = z")), "x = z", "x = y", "y = z")
    assert is_sequent(kernel.transitivity(reflexivity(x), given("x = y")), "x = y", "x = y")
    assert is_sequent(kernel.transitivity(given("x = y"), reflexivity(y)), "x = y", "x = y")
    assert is_sequent(kernel.convert(given("p <=> q"), assume(p)), "q", "p <=> q", "p")
    assert is_sequent(kernel.truth_value(assume(p)), "p <=> true", "p")
    assert is_sequent(kernel.truth_value(given("not p")), "p <=> false", "not p")


def test_an_argument_may_assume_its_own_guard_and_no_other():
    choice, zero = core("(x if x = 0 else x)"), given("x = 0")
    same = reflexivity(choice.args[0])
    assert is_sequent(
        kernel.congruence(choice, [same, zero, reflexivity(x)]), "(x if x = 0 else x) = (0 if x = 0 else x)"
    )
    assert kernel.congruence(choice, [same, reflexivity(x), zero]).hypotheses == {zero.statement}


@pytest.mark.parametrize(("text", "left"), [("p and p", ()), ("p => p", ()), ("p or p", ("p",)), ("p <=> p", ("p",))])
def test_only_the_right_side_is_guarded_by_the_left(text, left):
    true = kernel.truth_value(assume(p))
    assert kernel.congruence(core(text), [reflexivity(p), true]).hypotheses == set(map(core, left))
    assert kernel.congruence(core(text), [true, reflexivity(p)]).hypotheses == {p}


def test_a_body_may_assume_that_its_variable_is_in_the_domain():
    equation = kernel.modus_ponens(granted("k in 1..n => f(k) = 0"), given("k in 1..n"))
    theorem = kernel.body_congruence(core("sum(f(i) for i in 1..n)"), k, equation)
    assert is_sequent(theorem, "sum(f(i) for i in 1..n) = sum(0 for i in 1..n)") and theorem.grounds == {ADMIT}


def test_a_derivative_depends_on_its_body_beyond_its_point():
    assert kernel.binder_guard(core("diff(f(x), x)"), y) is kernel.binder_guard(core("lim(t for t -> 0)"), y) is TRUE


def test_a_domain_may_be_rewritten():
    binder = core("sum(f(i) for i in 1..n)")
    domains = kernel.congruence(binder.args[0], [reflexivity(ONE), given("n = m")])
    theorem = kernel.domain_congruence(binder, domains)
    assert is_sequent(theorem, "sum(f(i) for i in 1..n) = sum(f(i) for i in 1..m)", "n = m")


def test_a_comparison_moves_to_one_side():
    assert kernel.against_zero(core("x < y"), core("2")).right is core("0 < 2 * (y - x)")
    assert kernel.against_zero(core("x = y"), core("-2")).right is core("0 = (-2) * (y - x)")


@pytest.mark.parametrize(
    "use",
    [
        lambda fact: kernel.discharge(q, fact),
        lambda fact: kernel.conjuncts(kernel.conjoin(assume(q), fact))[0],
        lambda fact: kernel.generalize(y, REALS, fact),
        lambda fact: kernel.specialize(kernel.generalize(y, REALS, fact), ZERO),
        lambda fact: kernel.instantiate(fact, {y: ZERO}),
        lambda fact: kernel.here(kernel.everywhere(fact)),
        lambda fact: kernel.convert(kernel.symmetry(kernel.truth_value(kernel.conjoin(fact, fact))), kernel.TRUTH),
        lambda fact: kernel.congruence(core("indicator(x = 0)"), [kernel.truth_value(fact)]),
        lambda fact: kernel.expand(core("x / x"), lambda _: fact),
        lambda fact: kernel.factor(core("x / x"), lambda _: fact),
        lambda fact: kernel.identity(core("x / x"), ONE, lambda _: fact),
        lambda fact: kernel.by_signs(core("x^2 > 0"), lambda _: [fact]),
        *[lambda fact, way=way: kernel.by_solver(core("x < 0 or x > 0"), [fact], way)[0] for way in kernel.Solver],
    ],
)
def test_no_rule_loses_a_hypothesis_or_a_ground(use):
    theorem = use(kernel.modus_ponens(granted("p => x != 0"), assume(p)))
    assert p in theorem.hypotheses and theorem.grounds == {ADMIT}
