"""The evaluator, which shares nothing with the prover, tries every axiom: it must be defined and true."""

from collections import Counter
from functools import cache
from itertools import product
from random import Random

import pytest

from formulas import statement, written
from stepcheck.library import entries
from stepcheck.refute.judgement import Finding
from stepcheck.refute.sampling import Allowance, judgements
from stepcheck.refute.search.problem import Problem, problem
from stepcheck.terms import MINUS_ONE, ONE, ZERO, Kind, Sort, add, function, node, sort_of, substitute, variable, within

pytestmark = pytest.mark.xdist_group("axioms")  # the tests share their findings

AXIOMS = [entry for entry in entries() if entry.is_axiom]
ALLOWANCE = Allowance(attempts=80, work=12_000, each=30_000)
GLANCE = Allowance(attempts=8, work=2_000, each=10_000)  # at each boundary
FAULTS = {Finding.FAILS, Finding.UNDEFINED}
COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")
CONFIRMATIONS = {Finding.HOLDS, Finding.CLOSE}

EXAMPLES = {  # for the variables that the evaluator cannot draw
    Kind.APPROACH: [written(f"lim(0 for t {way})").args[0] for way in ("-> 1+", "-> oo", ": nat -> oo")],
    Kind.INTERVAL: [written(f"integral(0 for t in {ends})").args[0] for ends in ("-1..2", "1..0", "0..oo")],
    Kind.LAW: [statement(f"X ~ {law}").args[1] for law in ("Bernoulli(1/3)", "Uniform(-1, 2)", "Exponential(2)")],
}


@cache
def findings(claim, hypotheses=(), allowance=ALLOWANCE):
    """An axiom says nothing where its premises are undefined or false, so they count as hypotheses."""
    if claim.op == "implies":
        return findings(claim.args[1], (*hypotheses, claim.args[0]), allowance)
    task = problem(claim, hypotheses)
    task = Problem(task.claim, task.hypotheses + sum(task.unrelated, ()))
    return Counter(each.finding for each in judgements(task, allowance))


def findings_of(entry, boundary=(), allowance=ALLOWANCE):
    statements, total = entry.statements, Counter()
    abstract = [each for each in statements.variables if each.kind in EXAMPLES]
    for choice in range(3 if abstract else 1):
        values = {each: EXAMPLES[each.kind][choice] for each in abstract} | dict(boundary)
        claim, *hypotheses = (substitute(each, values) for each in (statements.conclusion, *statements.hypotheses))
        total += findings(claim, tuple(hypotheses), allowance)
    return total


@pytest.mark.parametrize("entry", AXIOMS, ids=lambda entry: entry.name)
def test_no_point_is_found_where_the_axiom_is_false_or_undefined(entry):
    assert FAULTS.isdisjoint(findings_of(entry))


def boundaries(variables, statements):
    """Values for some of the variables: the edges of each alone, and the corners of all the numbers together."""
    numbers = [each for each in variables if sort_of(each) in map(Sort, (Kind.NAT, Kind.INTEGER, Kind.REAL))]
    small = {each: [value for value in (ZERO, ONE, MINUS_ONE) if within(value.kind, each.kind)] for each in numbers}
    compared = [part.args for part in node("and", *statements).subterms() if part.op in COMPARISONS and not part.loose]
    found = []
    for name in variables:
        ends = [pair[1 - side] for pair in compared for side in (0, 1) if pair[side] is name]
        sort, values = sort_of(name), []
        if name in numbers:
            one_less = [add(each, MINUS_ONE) for each in numbers if each.kind is name.kind is Kind.INTEGER]
            values = [*small[name], *numbers, *one_less, *[each for each in ends if not each.random]]
        elif sort == Sort(Kind.SET):
            values = [node("range", ONE, ZERO), node("range", ZERO, ZERO)]
        elif sort.kind is Kind.REAL:  # a function or a random value
            values = [constant(each, len(sort.parameters)) for each in (ZERO, ONE, MINUS_ONE)]
            values += [each for each in variables if sort_of(each) == sort and not sort.parameters]
        found += [((name, value),) for value in values if name not in value.free and within(value.kind, name.kind)]
    corners = product(*[[(name, value) for value in values] for name, values in small.items()])
    return list(dict.fromkeys([*found, *(corners if 2 <= len(numbers) <= 4 else ())]))


def constant(value, parameters):
    return function(variable("t"), constant(value, parameters - 1)) if parameters else value


def test_each_axiom_holds_at_its_boundaries(request):
    """One in a hundred by default, and all with `--exhaustive`."""
    cases = [
        (entry, boundary)
        for entry in AXIOMS
        for boundary in boundaries(entry.statements.variables, [entry.statements.conclusion])
    ]
    chosen = cases if request.config.getoption("--exhaustive") else Random(0).sample(cases, len(cases) // 100)
    found = {(entry.name, boundary): findings_of(entry, boundary, GLANCE) for entry, boundary in chosen}
    confirmed = sum(not CONFIRMATIONS.isdisjoint(each) for each in found.values())
    print(f"{confirmed} of {len(chosen)} boundaries were confirmed; the rest are excluded or cannot be evaluated")
    assert [case for case, each in found.items() if not FAULTS.isdisjoint(each)] == []
    assert confirmed > len(chosen) / 4


@pytest.mark.parametrize(
    "text",
    [
        "x >= 7/13 => log(x - 7/13) < x",
        "x * (1 + y^2) / (x * (1 + y^2)) = 1",
        "(x + 1) / (x + 1) = 1",
        "(x - y) / (x - y) = 1",
        "sum(1 for i in S) >= 1",
        "Var(X) > 0",
    ],
)
def test_a_law_that_fails_only_at_a_boundary_would_be_caught_there(text):
    claim = statement(text)
    edges = boundaries(sorted(claim.free), [claim])
    assert any(not FAULTS.isdisjoint(findings(substitute(claim, dict(edge)), (), GLANCE)) for edge in edges)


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
