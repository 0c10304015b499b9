"""The evaluator, which shares nothing with the prover, tries every axiom: it must be defined and true."""

from collections import Counter
from functools import cache

import pytest

from formulas import statement, written
from stepcheck.library import entries
from stepcheck.refute.judgement import Finding
from stepcheck.refute.sampling import Allowance, judgements
from stepcheck.refute.search.problem import Problem, problem
from stepcheck.terms import Kind, substitute

pytestmark = pytest.mark.xdist_group("axioms")  # the tests share their findings

AXIOMS = [entry for entry in entries() if entry.is_axiom]
ALLOWANCE = Allowance(attempts=80, work=12_000, each=30_000)
FAULTS = {Finding.FAILS, Finding.UNDEFINED}
CONFIRMATIONS = {Finding.HOLDS, Finding.CLOSE}

EXAMPLES = {  # for the variables that the evaluator cannot draw
    Kind.APPROACH: [written(f"lim(0 for t {way})").args[0] for way in ("-> 1+", "-> oo", ": nat -> oo")],
    Kind.INTERVAL: [written(f"integral(0 for t in {ends})").args[0] for ends in ("-1..2", "1..0", "0..oo")],
    Kind.LAW: [statement(f"X ~ {law}").args[1] for law in ("Bernoulli(1/3)", "Uniform(-1, 2)", "Exponential(2)")],
}


@cache
def findings(claim, hypotheses=()):
    """An axiom says nothing where its premises are undefined or false, so they count as hypotheses."""
    if claim.op == "implies":
        return findings(claim.args[1], (*hypotheses, claim.args[0]))
    task = problem(claim, hypotheses)
    task = Problem(task.claim, task.hypotheses + sum(task.unrelated, ()))
    return Counter(each.finding for each in judgements(task, ALLOWANCE))


def findings_of(entry):
    statements, total = entry.statements, Counter()
    abstract = [each for each in statements.variables if each.kind in EXAMPLES]
    for choice in range(3 if abstract else 1):
        values = {each: EXAMPLES[each.kind][choice] for each in abstract}
        claim, *hypotheses = (substitute(each, values) for each in (statements.conclusion, *statements.hypotheses))
        total += findings(claim, tuple(hypotheses))
    return total


@pytest.mark.parametrize("entry", AXIOMS, ids=lambda entry: entry.name)
def test_no_point_is_found_where_the_axiom_is_false_or_undefined(entry):
    assert FAULTS.isdisjoint(findings_of(entry))


def test_the_evaluator_reaches_most_axioms():
    unreached = [entry.name for entry in AXIOMS if CONFIRMATIONS.isdisjoint(findings_of(entry))]
    print(f"{len(unreached)} of {len(AXIOMS)} axioms were confirmed at no point:", *unreached)
    assert len(unreached) < len(AXIOMS) / 3


@pytest.mark.parametrize(
    "text",
    [
        "x >= 0 => log(x^2) = 2 * log(x)",
        "(x^2)^(1/2) = x",
        "sum(1 for i in k..n) = n - k + 1",
        "all(f(i) > 0 for i in S) => sum(f(i) for i in S) > 0",
        "integral(t^2 for t in x..y) >= 0",
        "P(A, B) = P(A | B) * P(B)",
        "M * inv(M) = eye(2)",
    ],
)
def test_a_law_that_forgets_a_boundary_would_be_caught(text):
    assert not FAULTS.isdisjoint(findings(statement(text)))
