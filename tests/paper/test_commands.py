"""Papers on the command line, and LaTeX inside scripts."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from paper.papers import paper, results
from stepcheck.check.checker import check_script
from stepcheck.check.results import FileResult
from stepcheck.cli.commands import app
from stepcheck.render.draft import draft
from stepcheck.render.github import results_github
from stepcheck.render.terminal import results_text
from stepcheck.render.text import script_text
from stepcheck.script import parse_script, steps_of

SLIP = "\\[ w = (a + b)^2\n = a^2 + ab + b^2 \\]\n\\[ v = \\oops \\]\n"


def checked(folder, text, name="paper.tex"):
    read = paper(folder, text, name)
    return FileResult(read.script, (), tuple(results(read)))


def test_a_folder_reports_an_included_file_once_and_in_its_own_place(tmp_path):
    (tmp_path / "main.tex").write_text("\\def\\two{2}\n\\input{part}")
    (tmp_path / "part.tex").write_text("\n\\[ w = a + a = \\two a \\] \\[ v = \\oops \\]")
    run = CliRunner().invoke(app, ["check", str(tmp_path), "--format", "json", "--jobs", "1"])
    main, part = json.loads(run.stdout)["files"]
    assert (run.exit_code, main["steps"], Path(part["path"]).name) == (0, [], "part.tex")
    assert [(step["line"], step["verdict"], step["unread"]) for step in part["steps"]] == [
        (2, "assumed", False),
        (2, "proved", False),
        (2, "unknown", True),
    ]


def test_the_text_shows_refuted_steps_and_counts(tmp_path):
    text = results_text([checked(tmp_path, SLIP)])
    assert text.startswith("refuted: this step is false")
    assert "a^2 + 2 * a * b + b^2" in text
    assert text.endswith("failed: 1 file, 3 steps: 1 refuted, 1 assumed, 1 unread")


def test_the_reading_that_was_proved_is_the_one_shown(tmp_path):
    (path := tmp_path / "slash.tex").write_text("\\[ w = \\frac{ab}{2}\n = a/2b \\]")
    assert "claim: a * b / 2 = a / 2 * b" in CliRunner().invoke(app, ["explain", f"{path}:2"]).stdout


def test_annotations(tmp_path):
    error, notice, counts = results_github([checked(tmp_path, SLIP, "a,b.tex")]).split("\n")
    assert error.startswith("::error file=") and "a%2Cb.tex,line=2,endLine=2,col=2," in error
    assert "%0AProved after one small change" in error
    assert notice.endswith("::cannot read the command `\\oops`")
    assert counts == "3 steps: 1 refuted, 1 assumed, 1 unread"


def test_an_imported_paper_is_a_script_that_is_proved(tmp_path):
    text = r"""Let $g(t) = \gamma t$. \[ w = \log g(x) = \log (\gamma x) = \log \gamma + \log x \] \[ v = \oops \]
               \[ u = (A y)^T y = y^T A^T y \] \[ s = \Gamma(\gamma + 1) = \gamma \, \Gamma(\gamma) \]"""
    written = draft([checked(tmp_path, text)])
    assert "  define g(t) = gamma * t\n" in written
    assert "  assume x > 0\n" in written
    assert "cannot read the command `\\oops`" in written
    script = parse_script(written)
    assert not script.problems
    assert [result.verdict for result in check_script(script)] == ["proved"] * 5


def test_import_never_overwrites(tmp_path):
    (tmp_path / "ridge.tex").write_text("No maths.")
    (tmp_path / "ridge.deriv").write_text("mine")
    run = CliRunner().invoke(app, ["import", str(tmp_path / "ridge.tex")])
    assert (run.exit_code, (tmp_path / "ridge.deriv").read_text()) == (2, "mine")


DECLARATIONS = (
    "let x, p, e : real\nlet n : nat\nlet a[i] : real\nlet f(x) : real\nlet v : vector(n)\ndefine m = 2 * x\n"
)


@pytest.mark.parametrize(
    ("latex", "meant"),
    [
        (r"\frac{p(x + 1)}{2} + f(x + 1)", "p * (x + 1) / 2 + f(x + 1)"),
        (r"\sum_{k=1}^n a_k m", "sum(a[k] * m for k in 1..n)"),
        (r"\mathbf{v}^\top \mathbf{v} + v_1 + e^2", "v' * v + v[1] + e^2"),
    ],
)
def test_latex_in_a_script(latex, meant):
    script = parse_script(f"{DECLARATIONS}${latex}$ = 0")
    assert not script.problems
    assert script_text(steps_of(script.items)[0].claim) == f"{meant} = 0"


@pytest.mark.parametrize(
    ("latex", "message"),
    [("x + y", "`y` is not declared"), (r"\log x p", "this can be read in two ways"), (r"\oops", "cannot read the")],
)
def test_latex_in_a_script_is_never_guessed(latex, message):
    (problem,) = parse_script(f"{DECLARATIONS}${latex}$ = 0").problems
    assert problem.message.startswith(message)
