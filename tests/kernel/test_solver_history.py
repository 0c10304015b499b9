"""What the solver proves, and from which premises, does not depend on the problems before it."""

from random import Random

from formulas import core
from stepcheck.kernel import Solver, assume, by_solver, smt

FACTS = [
    "k >= 1",
    "k >= 2",
    "n >= k",
    "n >= 2 * k",
    "x > k",
    "x > 0",
    "y >= x",
    "y > n",
    "x * y > 1",
    "p",
    "p => n > 0",
]
GOALS = ["n >= 1", "y > 0", "x + y > 0", "x * y > 0", "y^2 > 0", "n != 0", "x > y"]


def used(goal, facts):
    theorem, _ = by_solver(core(goal), [assume(core(each)) for each in facts], Solver.QUICK)
    return theorem and theorem.hypotheses


def test_the_order_of_problems_changes_no_answer():
    random = Random(0)
    problems = [(random.choice(GOALS), tuple(random.sample(FACTS, 7))) for _ in range(40)]

    def answers(order):
        smt._answer.cache_clear()
        smt._quickly.cache_clear()
        return {problem: used(*problem) for problem in order}

    found = answers(problems)
    assert found == answers(reversed(problems))
    assert 10 < sum(each is not None for each in found.values()) < len(found)


def test_a_linear_problem_takes_the_earliest_premises_that_will_do():
    assert used("n >= 1", ["x > 0", "k >= 1", "n >= k", "n >= 5"]) == {core("k >= 1"), core("n >= k")}
    assert used("n >= 1", ["n >= 5", "x > 0", "k >= 1", "n >= k"]) == {core("n >= 5")}
