"""A seeded slice of the campaign, and that its steps reach the whole language."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from generated import campaign, oracle
from generated.phrases import named, phrase, written
from generated.steps import Generated, generated
from stepcheck.kernel import assertion, definedness
from stepcheck.refute.meaning import algebra
from stepcheck.script import parse_script, steps_of
from stepcheck.terms import Kind
from stepcheck.terms.vocabulary import OPERATORS

SEED = 1


def test_a_slice_has_no_fault(request):
    size = 3_000 if request.config.getoption("--exhaustive") else 150
    records = [each for chunk in campaign.chunks(SEED, size) for each in chunk]
    assert not campaign.faults(records), "\n".join(campaign.faults(records))
    verdicts = Counter(each["verdict"] for each in records)
    assert verdicts["refuted"] > size / 10
    assert sum(each["confirmed"] for each in records) > size / 3


def test_the_steps_have_every_operator_and_sort():
    """An operator that only the kernel writes counts once it is in what a step means, or needs to be defined."""
    missing, kinds = set(OPERATORS), set()
    for number in range(5_000):
        step = generated(SEED, number)
        script = parse_script(step.script)
        assert step.mutation or not script.problems, step
        for term in [] if script.problems else [*oracle.hypotheses(script), steps_of(script.items)[0].claim]:
            parts = [part for each in (term, assertion(term), *definedness(term)) for part in each.subterms()]
            missing -= {part.op for part in parts}
            kinds |= {part.kind for part in parts}
        if not missing:
            break
    assert (missing, kinds) == (set(), set(Kind))


def test_a_bound_name_may_shadow_but_never_captures():
    def first_free(scope):
        return next(name for name in "nxi" if name not in scope)

    assert written(named(phrase("sum(_1 for _1 in 1..n)"), first_free)) == "sum(n for n in 1 .. n)"
    assert written(named(phrase("sum(_1 * n for _1 in V if x > 0)"), first_free)) == "sum(i * n for i in V if x > 0)"


def written_by_a_test(*lines):
    return Generated(0, 0, "", "\n".join(["let x : real", *lines]), "")


def test_a_refuted_step_is_a_fault_only_if_it_is_true_by_construction():
    step = written_by_a_test("abs(x) = x")
    assert "refuted" in oracle.outcome(step).fault
    assert oracle.outcome(replace(step, mutation="slip")) == oracle.Outcome("refuted")


def test_a_step_that_is_proved_but_undefined_is_a_fault(monkeypatch):
    assert oracle.outcome(written_by_a_test("0 * log(x) = 0")) == oracle.Outcome("conditional", confirmed=True)
    monkeypatch.setitem(algebra._PLAIN, "exp", algebra._PLAIN["log"])
    assert "UNDEFINED" in oracle.outcome(written_by_a_test("0 * exp(x) = 0")).fault


def test_a_step_that_is_proved_but_fails_is_a_fault(monkeypatch):
    monkeypatch.setitem(algebra._PLAIN, "neg", lambda x: x)
    assert "FAILS" in oracle.outcome(written_by_a_test("x - x = 0")).fault


def test_a_crash_is_a_fault_and_a_hang_is_counted(monkeypatch):
    def hang(_):
        while True:
            pass

    monkeypatch.setattr(oracle, "CPU_SECONDS", 0.05)
    monkeypatch.setattr(oracle, "parse_script", hang)
    assert oracle.outcome(generated(SEED, 0)) == oracle.Outcome("timeout")
    monkeypatch.setattr(oracle, "parse_script", lambda _: 1 / 0)
    assert "ZeroDivisionError" in oracle.outcome(generated(SEED, 0)).fault


def test_a_run_resumes_from_its_log(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(campaign, "_prepare_process", lambda: None)
    log = tmp_path / "log.jsonl"
    for steps in ("3", "6"):
        assert campaign.main(["--seed", "1", "--steps", steps, "--log", str(log)]) == 0
    numbers = [json.loads(line)["number"] for line in log.read_text().splitlines()]
    assert numbers == list(range(len(numbers)))
    assert "6 distinct steps" in capsys.readouterr().out
    with pytest.raises(SystemExit):
        campaign.main(["--seed", "2", "--log", str(log)])
