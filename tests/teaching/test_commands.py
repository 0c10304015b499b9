import csv
from pathlib import Path

import pytest
from typer.testing import CliRunner

from stepcheck.check.checker import check_script
from stepcheck.check.results import FileResult, StepResult
from stepcheck.cli.commands import app
from stepcheck.script import parse_script, read_script
from stepcheck.teaching.feedback import inert
from stepcheck.teaching.grading import Examiner, Grade
from stepcheck.teaching.worksheet import set_worksheet, solution_beside

DERIVATIONS = Path(__file__).parents[2] / "derivations"
WORKSHEETS = [path for path in sorted((DERIVATIONS / "exercises").glob("*.deriv")) if ".solution" not in path.name]
SHEET = 'import "given.deriv"\nlet x : real\nsquare(x + 1) - 1\n  = ?\n  = x * (x + 2)\n'
RIGHT = SHEET.replace("?", "x^2 + 2x")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("given.deriv").write_text("define square(t) = t^2\n")
    Path("sheet.deriv").write_text(SHEET)
    Path("in").mkdir()
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False)


def outcomes():
    with Path("feedback/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["submission"]: row["outcome"] for row in csv.DictReader(file)}


def examined(worksheet, script, abandoned=None, seconds=1e6):
    found = list(Examiner(worksheet, seconds)(script, 60_000, abandoned or {}, lambda task: None))
    steps = tuple(each for each in found if isinstance(each, StepResult))
    return Grade("", FileResult(script, tuple(each for each in found if each not in steps), steps))


def test_a_class_is_graded_and_each_file_costs_only_itself(run):
    texts = {
        "right": RIGHT,
        "=1+1": RIGHT,
        "slip": SHEET.replace("?", "x^2 + 3x"),
        "blank": SHEET,
        "empty": "",
        "leap": SHEET.replace("  = ?\n", ""),
        "pole": SHEET.replace("?", "(x^3 + 2 * x^2) / x"),
        "typo": SHEET.replace("?", "x^2 +* \x1b[2J"),
        "importer": 'import "sheet.solution.deriv"\n' + RIGHT,
    }
    for name, text in texts.items():
        Path(f"in/{name}.deriv").write_text(text)
    Path("sheet.solution.deriv").write_text(RIGHT)
    Path("in/binary.deriv").write_bytes(b"\xff\xfe")
    Path("in/link.deriv").symlink_to("../sheet.solution.deriv")
    result = run("grade sheet.deriv in -j 1")
    assert result.exit_code == 1
    assert {name.removesuffix(".deriv"): outcome for name, outcome in outcomes().items()} == {
        "right": "passed",
        "'=1+1": "passed",
        "slip": "wrong",
        "blank": "unfinished",
        "empty": "rejected",
        "leap": "step too big",
        "pole": "conditional",
        "typo": "unreadable",
        "importer": "rejected",
        "binary": "unreadable",
        "link": "unreadable",
    }
    slip = Path("feedback/slip.txt").read_text()
    assert "slip.deriv:4:3" in slip
    assert "counterexample" in slip
    assert "2 * x" not in slip
    assert "\x1b" not in result.stdout + Path("feedback/typo.txt").read_text()


def test_what_runs_out_of_time_is_not_checked(run):
    Path("in/slow.deriv").write_text(
        RIGHT + "lemma l\nshow x = x\n" + "".join(f"x <= x + {n}\n" for n in range(200)) + "qed"
    )
    assert run("grade sheet.deriv in --time-limit 0.001").exit_code == 1
    assert outcomes() == {"slow.deriv": "not checked"}
    assert "wrong" not in Path("feedback/slow.txt").read_text()


def test_a_submission_is_left_after_two_stalls_or_at_its_deadline():
    sheet = "let x : real\n(x + 1)^2 = ? = x * (x + 2) + 1\n"
    worksheet = set_worksheet(parse_script(sheet), None, None, False)
    script = parse_script(sheet.replace("?", "x^2 + 2x + 1") + "x = x\nx + 0 = x")
    stalled, late = (
        examined(worksheet, script, {"0": "it hung", "2": "it hung"}),
        examined(worksheet, script, seconds=-1),
    )
    assert [each.verdict for each in stalled.file.steps] == ["unknown", "proved", "unknown", "unknown"]
    assert [each.verdict for each in late.file.steps] == ["proved", "unknown", "unknown", "unknown"]
    assert stalled.outcome == late.outcome == "not checked"


def test_a_solution_that_does_not_pass_stops_the_grading(run):
    Path("in/right.deriv").write_text(RIGHT)
    Path("sheet.solution.deriv").write_text(SHEET.replace("  = ?\n", ""))
    result = run("grade sheet.deriv in -j 1")
    assert result.exit_code == 2
    assert "the solution itself does not pass" in result.output
    assert not Path("feedback").exists()


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("ann", "ann"),
        ("=A1", "'=A1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@x", "'@x"),
        ("\t=A1", "'    =A1"),
        ("a;=A1", "a;'=A1"),
        ("a\r\n=A1", "a\\r\\n=A1"),
    ],
)
def test_no_cell_is_a_formula(cell, shown):
    assert inert(cell) == shown


def test_a_hint_shows_no_more_than_its_level(run):
    Path("sheet.solution.deriv").write_text(RIGHT.replace("2x", '2x by "multiplying out"'))
    first, third = run("hint sheet.deriv").stdout, run("hint sheet.deriv --level 3").stdout
    assert first.endswith("= rule: multiplying out\n")
    assert third.endswith("= look at: square(x + 1) - 1\n  = next line: = x^2 + 2 * x\n")


def test_there_is_no_hint_without_a_hole(run):
    result = run("hint given.deriv")
    assert result.exit_code == 2
    assert "write `?` where you are stuck" in result.output


@pytest.mark.parametrize("path", WORKSHEETS, ids=lambda path: path.stem)
def test_each_solution_passes_its_worksheet_and_the_blank_does_not(path):
    script, solution = read_script(path), read_script(solution_beside(path))
    worksheet = set_worksheet(script, solution, None, False)
    blank = examined(worksheet, script)
    assert (examined(worksheet, solution).outcome, blank.outcome) == ("passed", "unfinished")
    assert all(result.ok for result in blank.file.steps)


@pytest.mark.parametrize("path", sorted((DERIVATIONS / "tutorial").glob("*.deriv")), ids=lambda path: path.stem)
def test_each_lesson_checks(path):
    script = read_script(path)
    assert not script.problems
    assert {result.ok for result in check_script(script)} == {True}
