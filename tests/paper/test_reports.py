"""What `stepcheck report` writes, `stepcheck check` reads."""

from pathlib import Path

import pytest

from paper.papers import paper, results, steps
from stepcheck.check.papers.checker import check_paper
from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.render.report.output import Request, report_text
from stepcheck.script import read_script, steps_of

DERIVATIONS = Path(__file__).parents[2] / "derivations"
SCRIPTS = sorted(DERIVATIONS.rglob("*.deriv"))


def read_back(folder, path, name="report.tex"):
    """The verdicts that the report shows are taken on trust: they change its words, and not its formulas."""
    script = read_script(path, DERIVATIONS)
    found = tuple(StepResult(step, Verdict(step.expect or "proved")) for step in steps_of(script.items))
    return paper(folder, report_text([FileResult(script, (), found)], Request(Path(name)).format(), None), name), script


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_no_step_is_unread_and_only_an_erratum_is_refuted(tmp_path, path):
    read, script = read_back(tmp_path, path)
    assert [(step.sign.line, step.unread) for step in steps(read) if step.unread] == []
    refuted = [result.step.sign.line for result in check_paper(read, budget=1) if result.verdict == "refuted"]
    assert len(refuted) <= sum(step.expect == "refuted" for step in steps_of(script.items)), refuted


@pytest.mark.parametrize("name", ["report.tex", "report.md"])
def test_a_chain_is_verified_again(tmp_path, name):
    read, _ = read_back(tmp_path, min(DERIVATIONS.glob("tutorial/1-*.deriv")), name)
    assert {result.verdict for result in results(read)} - {"assumed"} == {"proved"}
