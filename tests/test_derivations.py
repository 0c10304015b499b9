"""The three source documents: their verdicts, what they rest on, and that no false variant of them is proved."""

import re
from pathlib import Path
from random import Random

import pytest

from stepcheck import refute
from stepcheck.check.briefs import Brief
from stepcheck.check.checker import check_script
from stepcheck.check.foundations import axioms_under
from stepcheck.check.proving import Prover
from stepcheck.check.results import Verdict
from stepcheck.kernel import meaning
from stepcheck.library import entries
from stepcheck.render.report import report_latex
from stepcheck.render.text import script_text
from stepcheck.script import parse_script, read_script
from stepcheck.script.model import Assume, Axiom, Result, walk

ROOT = Path(__file__).parent.parent
TRIALS = "partial-conditionalization/2-trials"
HEADLINES = [
    ("findings/1-count-likelihood", "uniform_count"),
    ("findings/1-count-likelihood", "likelihood_of_small_count"),
    ("findings/1-count-likelihood", "likelihood"),
    ("findings/3-independent-counts", "independent_counts"),
    ("partial-conditionalization/1-jeffrey", "kinematics"),
    (TRIALS, "compact_form"),
    (TRIALS, "multinomial_law"),
    (TRIALS, "over_partition"),
    (TRIALS, "preservation"),
    ("partial-conditionalization/3-delta", "delta_is_the_frequency"),
    ("retrieval/2-binary-independence", "odds_by_terms"),
    ("retrieval/3-ranking", "threshold"),
    ("retrieval/4-concept-matching", "concept_matching"),
]
together = pytest.mark.xdist_group("derivations")


def shown(checked, name):
    item = next(each for each in walk(checked.result.script.items) if isinstance(each, Result) and each.name == name)
    return checked.result.steps[item.show.index]


def axioms(checked, name):
    return {fact.name for fact in axioms_under(shown(checked, name).laws)}


def is_proved(claim, hints, scope, work):
    """Outright, with no needs."""
    budget = scope.empty.engine.budget
    budget.refill(work)
    prover = Prover(scope, claim, Brief(scope, claim, hints))

    def attempt():
        goal = meaning(claim)
        main = prover.settle_conditions(assuming=False) and (prover.quickly(goal) or prover.by_search(goal))
        return main and prover.finish(main).theorem.hypotheses <= {each.core for each in scope.hypotheses}

    return bool(budget.within(1, attempt))


@together
def test_every_step_is_proved_or_is_an_erratum_with_a_witness(documents):
    for name, checked in documents.items():
        assert checked.result.problems == (), name
        assert not any(isinstance(item, Axiom) for item in walk(checked.result.script.items))
        for each in checked.result.steps:
            assert each.verdict == (each.step.expect or "proved"), (name, each.step.sign.line, each.reason)
            assert bool(each.witness) == bool(each.step.expect)


@together
def test_the_table_in_the_manual_has_each_printed_number_with_its_script_and_verdict(documents):
    rows = re.findall(r"^\| ([^|]+) \| `([^`]+)` \| (proved|refuted)", (ROOT / "docs/derivations.md").read_text(), re.M)
    listed = {(number, script, verdict) for numbers, script, verdict in rows for number in numbers.split(", ")}
    found = {
        (each.step.label, name, str(each.verdict))
        for name, checked in documents.items()
        for each in checked.result.steps
        if re.fullmatch(r"R?\d+", each.step.label)
    }
    assert listed == found


@together
def test_the_beta_formula_by_induction_does_not_rest_on_eulers_integral(documents):
    assert "euler_beta" in axioms(documents["findings/1-count-likelihood"], "uniform_count")
    assert not {"euler_beta", "integral_gamma"} & axioms(documents["findings/2-beta-by-induction"], "beta_of_naturals")


@together
@pytest.mark.parametrize(("script", "name"), [HEADLINES[3], *HEADLINES[5:9], (TRIALS, "binomial_law")])
def test_no_headline_result_rests_on_a_law_of_independence_or_of_a_distribution(documents, script, name):
    notions = {"independent", "mutual", "identical", "distributed"}
    assumed = axioms(documents[script], name)
    assert assumed
    assert [entry.name for entry in entries() if entry.name in assumed and entry.operators & notions] == []


@together
@pytest.mark.parametrize(("script", "name"), HEADLINES)
def test_a_headline_result_without_one_of_its_hypotheses_is_not_proved_where_false(documents, script, name, request):
    checked = documents[script]
    show = shown(checked, name).step
    scope = checked.scopes[show]
    # Everything that the file proves stays at hand, the result itself too: only the kernel's bookkeeping is in the way.
    later = checked.scopes[checked.result.steps[-1].step]
    scope = scope.with_only(later.results)
    stated = {item.span for item in walk(checked.result.script.items) if isinstance(item, Assume)}
    work = 20_000 if request.config.getoption("--exhaustive") else 1_000
    lost = []
    for hypothesis in [each for each in scope.hypotheses if each.span in stated]:
        weaker = scope.assuming_only(each for each in scope.hypotheses if each is not hypothesis)
        if is_proved(show.claim, show.hints, weaker, work):
            assert refute.sample(show.claim, weaker.written, refute.Effort.FULL).witness is None
        else:
            lost.append(hypothesis)
    assert lost


@together
def test_no_false_mutation_of_a_step_is_proved(documents, request):
    exhaustive = request.config.getoption("--exhaustive")
    random = Random(1)
    scripts = [[each for each in checked.scopes.items() if not each[0].expect] for checked in documents.values()]
    false = 0
    for step, scope in [each for steps in scripts for each in (steps if exhaustive else random.sample(steps, 5))]:
        edits = list(refute.small_edits(step.claim))
        for claim in random.sample(edits, min(len(edits), 3 if exhaustive else 1)):
            if refute.sample(claim, scope.written, refute.Effort.GLANCE).witness:
                false += 1
                assert not is_proved(claim, step.hints, scope, 5_000 if exhaustive else 1_500), step.sign.line
            elif is_proved(claim, step.hints, scope, 500):
                assert refute.sample(claim, scope.written, refute.Effort.FULL).witness is None, step.sign.line
    assert false >= 10


@together
def test_the_reports_are_up_to_date(checked_derivations, request):
    for folder, files in checked_derivations.items():
        path = ROOT / "reports" / f"{folder}.tex"
        if request.config.getoption("--update-reports"):
            path.write_text(report_latex(files), encoding="utf-8")
        assert path.read_text(encoding="utf-8") == report_latex(files), "run the tests with --update-reports"


def test_nothing_hangs_on_names_or_on_the_order_of_factors():
    source = """
    let N, r : nat
    assume r <= N
    integral((1 - u)^(N - r) * binom(N, r) * u^r for u in 0..1)
      = integral(u^r * (1 - u)^(N - r) for u in 0..1) * binom(N, r)
      = gamma(1 - r + N) * binom(N, r) * gamma(1 + r) / gamma(2 + N)
      = 1 / (1 + N)

    let size, cells, c : nat
    let share[l], odds[l] : real
    assume size >= 1 and 1 <= c <= cells and share[c] > 0
    assume size * share[l] in nat and odds[l] > 0 for l in 1..cells
    define rest = prod(odds[l]^(size * share[l]) for l in 1..cells if c != l)
    (rest * odds[c]^(size * share[c] - 1) * (size - 1)! * odds[c]
      / (prod((size * share[l])! for l in 1..cells if c != l) * (size * share[c] - 1)!)
      / (prod(odds[l]^(size * share[l]) for l in 1..cells) * size! / prod((size * share[l])! for l in 1..cells)))
      = share[c]
    """
    assert [each.verdict for each in check_script(parse_script(source))] == [Verdict.PROVED] * 4


@pytest.mark.parametrize("path", sorted((ROOT / "derivations/examples").glob("*.deriv")), ids=lambda path: path.stem)
def test_each_example_is_proved(path):
    assert {each.verdict for each in check_script(read_script(path))} == {Verdict.PROVED}


def test_the_script_in_the_readme_gets_the_verdicts_that_it_says():
    source = re.search(r"```deriv[^\n]*\n(let .*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S)[1]
    first, second, cancelled, peeled = check_script(parse_script(source))
    assert first.verdict == second.verdict == Verdict.PROVED
    assert [script_text(need) for need in cancelled.needs] == ["x - 1 != 0"]
    assert (peeled.verdict, script_text(peeled.rescue)) == (Verdict.REFUTED, "n >= 1")
