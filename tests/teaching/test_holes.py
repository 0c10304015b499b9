import json

import pytest

from stepcheck.check.checker import check_script
from stepcheck.check.results import FileResult
from stepcheck.render.data import results_json
from stepcheck.render.report import Request, write_report
from stepcheck.render.terminal import results_text
from stepcheck.script import parse_script


def checked(text):
    script = parse_script("let x : real\n" + text)
    assert not script.problems
    return FileResult(script, (), tuple(sorted(check_script(script), key=lambda result: result.step.index)))


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("x + x = ? = 2x = x * 2", "open open proved"),
        ("? = ?", "open"),
        ("0 * ? = 0", "open"),
        ("x = ? by admit", "open"),
        ("define f(t) = 1\nf(?) = 1", "open"),
        ("2x = 4 <=> ? <=> x = 2", "open open"),
        ("let A : matrix(2, 2)\n(A * A)' = ? * A'", "open"),
        ("theorem t\nshow x = x\n?\nqed", "open open"),
        ("theorem t\nshow x^2 >= 0\ncase x > 0\n?\ncase x <= 0\nqed", "open open"),
        ("theorem t\nshow x > 0\n?\nqed", "refuted open"),
        ("x = ?\nx = x + 1", "open refuted"),
    ],
)
def test_a_hole_is_open_and_never_proved(text, verdicts):
    assert [result.verdict for result in checked(text).steps] == verdicts.split()


def test_a_step_that_may_need_an_open_one_waits_for_it():
    script = parse_script("let x : real\nx = ?\nlog(exp(x) + exp(2x)) = x + log(1 + exp(x))")
    assert [result.verdict for result in check_script(script, budget=1)] == ["open", "open"]


@pytest.mark.parametrize(
    "text",
    ["assume x > ?", "define d = ?", "axiom a: ?", "theorem t\nshow x = ?\nqed", "x = x by pow_add(x := ?)"],
)
def test_a_hole_stands_only_in_a_chain(text):
    (problem,) = parse_script("let x : real\n" + text).problems
    assert problem.message == "a hole can stand only in a step of a chain"


def test_holes_are_reported_and_do_not_fail_a_check():
    file = checked("x + x = ?")
    assert results_text([file]).endswith("ok: 1 file, 1 step: 1 open")
    assert json.loads(results_json([file]))["files"][0]["steps"][0]["verdict"] == "open"


@pytest.mark.parametrize(("ending", "box"), [("tex", r"\boxed"), ("md", r"\boxed"), ("html", 'class="boxed"')])
def test_a_report_shows_a_hole_as_a_box(tmp_path, ending, box):
    path = tmp_path / f"sheet.{ending}"
    write_report([checked("theorem t\nshow x + x = 2x\nx + x = ? * x = 2x\n?\nqed")], Request(path, False, None, None))
    text = path.read_text(encoding="utf-8")
    assert box in text
    assert "not verified" in text
