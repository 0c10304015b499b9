import json
import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from stepcheck.cli.commands import app

TRUE = "let x : real\n(x + 1)^2 - 1 = x^2 + 2*x  @1\n  = x * (x + 2)\n"
FALSE = "let x : real\n(x + 1)^2 = x^2 + 1\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"true.deriv": TRUE, "false.deriv": FALSE, "bad.deriv": "y = 1\n"}.items():
        (tmp_path / name).write_text(text)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False)


def test_a_true_script_passes_quietly(run):
    result = run("check true.deriv --no-cache")
    assert (result.exit_code, result.stdout) == (0, "ok: 1 file, 2 steps: 2 proved\n")


def test_a_false_script_fails(run):
    result = run("check false.deriv")
    assert result.exit_code == 1
    assert result.stdout.startswith("refuted: this step is false\n --> false.deriv:2:")


def test_json_covers_every_file_in_order(run):
    result = run("check . paper.tex --format json --jobs 2")
    files = json.loads(result.stdout)["files"]
    assert result.exit_code == 2
    assert [(file["path"], len(file["errors"]), [step["verdict"] for step in file["steps"]]) for file in files] == [
        ("bad.deriv", 1, []),
        ("false.deriv", 0, ["refuted"]),
        ("true.deriv", 0, ["proved", "proved"]),
        ("paper.tex", 1, []),
    ]


def test_explain_shows_the_steps_on_a_line(run):
    result = run("explain true.deriv:3")
    assert result.exit_code == 0
    assert "= claim: x^2 + 2 * x = x * (x + 2)" in result.stdout
    assert "= foundations:" in result.stdout


def test_the_library_can_be_searched(run):
    found = run("library GAMMA --axioms").stdout.splitlines()[:-1]
    facts = [head + statement for head, statement in zip(found[::2], found[1::2], strict=True)]
    assert facts
    assert all("gamma" in fact.lower() and "(axiom)" in fact for fact in facts)
    assert run("library no_such_word").exit_code == 1


def test_a_report_of_a_false_step_is_written_and_fails(run, tmp_path):
    assert run("report true.deriv false.deriv -o out/a.tex").exit_code == 1
    assert r"\note{Refuted}" in (tmp_path / "out/a.tex").read_text()


def test_a_script_with_errors_gets_no_report(run, tmp_path):
    (tmp_path / "a.tex").write_text("earlier")
    assert run("report bad.deriv -o a.tex").exit_code == 2
    assert (tmp_path / "a.tex").read_text() == "earlier"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check missing.deriv", "no such file"),
        ("check true.deriv --jobs 0", "--jobs"),
        ("check true.deriv --time-limit nan", "must be above 0"),
        ("explain true.deriv", "expected a script and a line"),
        ("explain true.deriv:1", "the nearest is on line 2"),
        ("report true.deriv -o a.docx", "must end in .tex, .pdf, .html or .md"),
        ("report true.deriv -o a.pdf --fragment", "a fragment must end in .tex"),
        ("report true.deriv -o a.md --template none.jinja", "cannot read the template none.jinja"),
        ("serve true.deriv", "is a file"),
        ("report a.tex -o ./a.tex", "it is one of the inputs"),
    ],
)
def test_wrong_calls_say_why(run, line, message):
    result = run(line)
    assert result.exit_code == 2
    assert message in result.output


def test_help_and_version_load_no_engine():
    command = [sys.executable, "-X", "importtime", "-m", "stepcheck"]
    shown = subprocess.run([*command, "--help"], capture_output=True, text=True, check=True)
    assert "explain" in shown.stdout
    assert not any(f" {heavy}" in shown.stderr for heavy in ("sympy", "z3", "lark", "jinja2", "stepcheck.check"))
    assert subprocess.check_output([*command, "--version"], text=True) == f"stepcheck {version('stepcheck')}\n"
