import pytest

from stepcheck.check.checker import check_script
from stepcheck.check.judge import Judge
from stepcheck.check.results import Fact, StepResult
from stepcheck.check.scope import Hypothesis, Scope
from stepcheck.render.text import script_text
from stepcheck.script import parse_script, read_script
from stepcheck.script.errors import START
from stepcheck.search import Rulebook, empty_context
from stepcheck.terms import ZERO, less, variable


def results(source, **options):
    script = parse_script(source)
    assert script.problems == ()
    return list(check_script(script, **options))


def verdicts(source, **options):
    return [str(each.verdict) for each in results(source, **options) if isinstance(each, StepResult)]


def needs(source):
    return sorted(script_text(need) for need in results(source)[-1].needs)


def test_needs_are_the_plainest_conditions_and_can_be_pasted():
    declared, step = "let x, y : real\n", "log(x * y) = log(x) + log(y)"
    assert needs(declared + step) == ["x > 0", "y > 0"]
    assert verdicts(declared + "".join(f"assume {need}\n" for need in needs(declared + step)) + step) == ["proved"]


def test_a_need_under_a_binder_keeps_its_range():
    source = "let n : nat\nlet a[i] : real\nsum(log(a[i]) for i in 1..n) = log(prod(a[i] for i in 1..n))"
    assert needs(source) == ["a[i] > 0 for i in 1..n"]


def test_a_refuted_step_gets_a_repair_that_is_proved():
    (result,) = results("let x : real\n(x + 1)^2 = x^2 + x + 1")
    assert (result.witness.left, result.witness.right) == ("4", "3")
    assert script_text(result.repair) == "(x + 1)^2 = x^2 + 2 * x + 1"


def test_admits_pass_to_the_steps_that_need_them_and_to_no_others():
    admitted, using, apart = results("let x : real\nlet f(x) : real\nf(x) = 0 by admit\n2 * f(x) = 0\nx + x = 2 * x")
    assert [str(each.verdict) for each in (admitted, using, apart)] == ["assumed", "assumed", "proved"]
    assert using.rests_on == admitted.rests_on == ("admit at <script>:3",)


def test_an_imported_theorem_is_used_at_other_variables(tmp_path):
    (tmp_path / "linear.deriv").write_text(
        "let x : real\naxiom linear: erf(x) <= 2 * abs(x)\n"
        "theorem halved\n  show erf(x) / 2 <= abs(x)    by linear\nqed\n"
    )
    (tmp_path / "main.deriv").write_text(
        'import "linear.deriv"\nlet y : real\nerf(y^3) / 2 <= abs(y^3) by halved(x := y^3)\n'
    )
    (result,) = check_script(read_script(tmp_path / "main.deriv"))
    assert (str(result.verdict), result.rests_on) == ("proved", ("linear",))


def test_contradictory_hypotheses_are_one_error_that_names_their_lines():
    problem, *steps = results("let x : real\nassume x > 1\nassume x < 0\nx = 7\nx = 8")
    assert (problem.span.line, problem.message) == (3, "this contradicts line 2")
    assert [str(each.verdict) for each in steps] == ["unknown", "unknown"]


def test_an_unknown_name_after_by_is_an_error_that_suggests_the_nearest():
    problem, step = results("let x : real\nassume pos: x > 0\nx / x = 1 by poss, algebra, total")
    assert (problem.span.line, problem.help) == (3, "did you mean `pos`?")
    assert str(step.verdict) == "proved"


def test_a_step_that_outruns_its_budget_says_so_and_how_often_it_held():
    (result,) = results("let n : nat\nsum(k^3 for k in 1..n) = sum(k for k in 1..n)^2", budget=5)
    assert (str(result.verdict), result.reason) == ("unknown", "no proof was found within the work budget")
    assert result.held > 3


def test_a_step_that_cites_a_failed_one_names_it_or_does_without():
    source = "let n : nat\nsum(k^3 for k in 1..n) = sum(k for k in 1..n)^2 @cubes\n"
    source += "2 * sum(k^3 for k in 1..n) = 2 * sum(k for k in 1..n)^2 by cubes\nn + n = 2 * n by cubes"
    _, citing, easy = results(source, budget=100, abandoned={"0": "it hung"})
    assert (str(citing.verdict), citing.reason) == ("unknown", "it cites `cubes`, which is not proved")
    assert str(easy.verdict) == "proved"


@pytest.mark.parametrize(("note", "budgets"), [("", [8000, 1000, 1000]), ("expect refuted", [8000, 8000])])
def test_only_an_unexpected_failure_cuts_the_budget_of_what_rests_on_it(monkeypatch, note, budgets):
    seen, attempt = [], Judge._attempt
    monkeypatch.setattr(Judge, "_attempt", lambda self, brief: seen.append(self.answers.budget) or attempt(self, brief))
    proof = f"x = x + 1 @slip {note}\nx + x = 2 * x by slip"
    results(f"let x : real\ntheorem t\nshow x * x = x^2\n{proof}\nqed", budget=8000)
    assert seen == budgets


def test_an_abandoned_step_costs_only_itself():
    assert verdicts("let x : real\nx + x = 2 * x\nx * x = x^2", abandoned={"0": "it hung"}) == ["unknown", "proved"]


def test_a_peak_at_the_end_of_a_very_wide_range_is_not_missed():
    assert verdicts("integral(exp(-x^2) for x in 0..10^20) > 1/2", budget=500) != ["refuted"]


def test_the_library_s_binomial_law_can_be_cited():
    source = """
    let V : set
    let W[t] : random V
    let H(x : V) : bool
    let n : nat
    define q = P(H(W[1]))
    assume P([W[t] for t in s..m] = v) = prod(P(W[1] = v[t]) for t in s..m)
      for s in 1..oo for m in integer for v in V^(s..m)
    P(sum(indicator(H(W[t])) for t in 1..n) = 0) = (1 - q)^n    by binomial_law(p := q, s := 1, n := n, k := 0)
    """
    assert verdicts(source) == ["proved"]


MANY = "".join(f"let x{k} : real\nassume x{k} > {k}\n" for k in range(60))


def test_among_many_hypotheses_the_distant_ones_still_count():
    linked = "".join(f"assume x{k} > x{k + 1}\n" for k in range(4))
    steps = list(check_script(parse_script(MANY + linked + "x0 / x0 = 1\nx0 > x4\nx30 > 31")))
    assert [each.verdict for each in steps] == ["proved", "proved", "refuted"]


def test_among_many_hypotheses_a_contradiction_proves_nothing():
    problem, step = check_script(parse_script("let y : real\nassume y > 1\nassume y < 0\n" + MANY + "x30 < 0"))
    assert (problem.message, step.verdict) == ("this contradicts line 2", "unknown")


def test_an_induction_on_a_claim_that_says_nothing():
    (step,) = check_script(parse_script("let n : nat\ntheorem t\nshow true\ninduct n from 0\nbase\nstep\nqed"))
    assert step.verdict == "proved"


def test_a_result_that_is_imported_along_many_paths_counts_once(tmp_path):
    for depth in range(15):
        imports = f'import "{depth + 1}.deriv"\n' * 4 * (depth < 14)
        (tmp_path / f"{depth}.deriv").write_text(f"{imports}theorem t{depth}\nshow {depth} < 20\nqed\n")
    assert [each.verdict for each in check_script(read_script(tmp_path / "0.deriv"))] == ["proved"]


def test_a_corner_is_the_only_need_of_a_derivative():
    assert needs("let x : real\ndiff(max(x, 1), x) = indicator(x > 1)") == ["x != 1"]


def test_among_many_hypotheses_those_near_a_claim_are_the_scopes_own():
    def hypothesis(name):
        statement = less(ZERO, variable(name))
        return Hypothesis(Fact("hypothesis", name, statement), statement, START)

    outer = Scope(empty_context(Rulebook([]))).assuming(*[hypothesis(f"a{k}") for k in range(50)])
    newest = [hypothesis(f"b{k}") for k in range(8)]
    with_x, with_y = (outer.assuming(hypothesis(name), *newest) for name in "xy")
    claim = less(variable("a3"), variable("x"))
    assert [each.fact.name for each in with_x.around(claim).hypotheses[:-8]] == ["a3", "x"]
    assert [each.fact.name for each in with_y.around(claim).hypotheses[:-8]] == ["a3"]
    assert [each.fact.name for each in outer.around(claim).hypotheses[:-8]] == ["a3"]
