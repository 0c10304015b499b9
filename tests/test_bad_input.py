"""Scripts that are huge, or someone else's. tests/script/test_fuzzing.py tries those that are merely wrong."""

import csv
import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from outside import needs_tex
from render.judged import checked, judged
from stepcheck.check.files import find_scripts
from stepcheck.paper import sources
from stepcheck.render.report import Request, write_report
from stepcheck.render.terminal import results_text
from stepcheck.script import errors, parse_script
from stepcheck.teaching.worksheet import solution_beside
from stepcheck.tex import lexemes, syntax

PROGRAM = Path(sysconfig.get_path("scripts"), "stepcheck")
DECLARATIONS = "let a, b, c, d, x : real\nlet s[i], f(t) : real\nlet X : random real\n"
TRUE = "let x : real\nx + x = 2 * x\n"
SECRET = "the password is swordfish\n"
NOT_FALSE, NOT_TRUE = {"proved", "unknown"}, {"refuted", "unknown"}


def doubling(count, head, body):
    return f"define d0{head} = x + 1\n" + "".join(f"define d{k + 1}{head} = {body.format(k)}\n" for k in range(count))


def run(folder, line, program=(PROGRAM,)):
    """As a user would, with 4 GB of memory."""
    command = ["sh", "-c", 'ulimit -v 4194304; exec "$@"', "sh", *program, *line.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    assert "crashed" not in done.stdout + done.stderr
    return done


HUGE = {
    "9^9^9^9 > 0": NOT_FALSE,
    "9^9^9^9 = 1": NOT_TRUE,
    "$9^{9^{9^9}} = \\binom{10^9}{10^8}$": NOT_TRUE,
    "(10^9)! = 10^9 * (10^9 - 1)!": NOT_FALSE,
    "(10^9)! = gamma(10^9)": NOT_TRUE,
    "assume x > (10^9)!\nx > 0": NOT_FALSE,
    "binom(10^9, 10^8) = binom(10^9, 9 * 10^8)": NOT_FALSE,
    "(a + b + c + d + x)^500 >= 0": NOT_FALSE,
    "(a + b + c + d + x)^500 = 1": NOT_TRUE,
    "sum(i for i in 1..10^12) = 10^12 * (10^12 + 1) / 2": NOT_FALSE,
    "trace(eye(10^9)) = 10^9": NOT_FALSE,
    "det(eye(10^9)) = 2": NOT_TRUE,
    "1e999 * 1e999 * 1e999 * 1e999 * 1e999 * x > 1": NOT_TRUE,
}
SLOWER = {
    "(" * 20_000 + "x" + ")" * 20_000 + " = x": {"proved"},
    "sum(i for i in 1..10^12) = 1": NOT_TRUE,
    "assume (a + b + c + d + x)^500 = 1\na = 1": NOT_TRUE,
    "diff(exp(sin(x)) / (1 + x^2), x, 20) = 0": NOT_TRUE,
    "assume X ~ Normal(0, 1)\nE(X^(10^6)) = 1": NOT_TRUE,
    "integral(sin(10^9 * t) * cos(t)^3 / (2 + sin(t)) for t in 0..1) = 1": NOT_TRUE,
    " + ".join(f"s[{k}]" for k in range(2_000)) + " = 1": NOT_TRUE,
    " * ".join(f"(s[{k}] + 1)" for k in range(2_000)) + " = 1": NOT_TRUE,
}


def test_huge_values_get_an_honest_verdict_and_a_report(tmp_path, request):
    cases = HUGE | SLOWER if request.config.getoption("--exhaustive") else HUGE
    for place, text in enumerate(cases):
        (tmp_path / f"{place:02}.deriv").write_text(DECLARATIONS + text)
    files = json.loads(run(tmp_path, "check . --format json --jobs 1").stdout)["files"]
    for file, (text, allowed) in zip(files, cases.items(), strict=True):
        (step,) = file["steps"]
        assert step["verdict"] in allowed, text[:80]
        assert "time limit" not in json.dumps(step)
    assert run(tmp_path, "report . -o report.html --jobs 1").returncode == 1
    assert (tmp_path / "report.html").exists()


def test_huge_values_in_a_worksheet_and_in_submissions(tmp_path):
    sheet = f"{DECLARATIONS}(x + 1)^2 - 1 + 9^9^9^9\n  = ?\n  = x * (x + 2) + 9^9^9^9\n"
    lines = {"right": "x^2 + 2x + 9^9^9^9", "huge": "(10^9)! * (a + b + c + d + x)^500", "long": "1" * 100_000}
    (tmp_path / "in").mkdir()
    (tmp_path / "sheet.deriv").write_text(sheet)
    for name, line in lines.items():
        (tmp_path / f"in/{name}.DERIV").write_text(sheet.replace("?", line))
    assert "hint 3 of 3" in run(tmp_path, "hint sheet.deriv --level 3").stdout
    run(tmp_path, "grade sheet.deriv in --jobs 1")
    with (tmp_path / "feedback/grades.csv").open(encoding="utf-8-sig") as table:
        outcomes = {row[0]: row[1] for row in csv.reader(table)}
    assert (outcomes["right.DERIV"], outcomes["long.DERIV"]) == ("passed", "unreadable")
    assert outcomes["huge.DERIV"] != "passed"


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("1" * 100_000 + " = 1", "at most 1,000 digits"),
        ("$" + "1" * 2_000 + "$ = 1", "at most 1,000 digits"),
        ("diff(x^2, x, 10^6) = 0", "from 1 to 20"),
        ("diff(diff(f(x), x, 20), x) = 0", "at most 20 in all"),
        ("$" + "(" * 20_000 + "x" + ")" * 20_000 + "$ = x", "more than 4,000 symbols"),
        ("$" + "{" * 100 + "x" + "}" * 100 + "$ = x", "more than 60 deep"),
        ("$" + "-" * 3_000 + "x$ = x", "more than 120 operations"),
        (doubling(60, "", "d{0} * d{0}"), "more than 200,000 symbols"),
        (doubling(600, "(t)", "d{0}(d{0}(t))"), "more than 200,000 symbols"),
    ],
    ids=lambda each: each[:24],
)
def test_past_a_limit_comes_a_refusal_that_names_it(text, limit):
    file = checked(parse_script(DECLARATIONS + text))
    assert limit in file.problems[0].message
    assert len(file.problems) <= 2
    assert len(results_text([file])) < 2_000


def test_the_manual_states_each_limit():
    table = (Path(__file__).parents[1] / "docs/language.md").read_text().partition("\n## Limits\n")[2]
    modules = errors, lexemes, syntax, sources
    limits = [(name, value) for each in modules for name, value in vars(each).items() if name.startswith("MAX_")]
    assert [name for name, value in limits if f"| {value:,} " not in table] == []


@pytest.mark.parametrize("program", [(PROGRAM,), (sys.executable, "-m", "stepcheck")], ids=["installed", "module"])
def test_no_code_in_their_folder_is_run(tmp_path, program):
    modules = ["sympy", "lark", "z3", "typer", "socket", "pickle", "json", "multiprocessing", "sitecustomize"]
    (tmp_path / "stepcheck").mkdir()
    # `python -m` itself looks in the current folder for the package that it is told to run.
    for name in [*modules, *["stepcheck/__init__"] * (len(program) == 1)]:
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')\n")
    (tmp_path / "a.deriv").write_text(TRUE)
    assert run(tmp_path, "check a.deriv --no-cache", program).returncode == 0
    assert not (tmp_path / "ran").exists()


@needs_tex
def test_a_pdf_takes_no_settings_or_styles_from_their_folder(tmp_path, monkeypatch):
    for name in ("latexmkrc", ".latexmkrc"):
        (tmp_path / name).write_text(f"open(my $file, '>', '{tmp_path}/ran');\n")
    for name in ("amsmath.sty", "report.tex.jinja", "parts.tex.jinja"):
        (tmp_path / name).write_text("\\undefined <% broken\n")
    monkeypatch.chdir(tmp_path)
    write_report([judged(TRUE)], Request(Path("out.pdf")))
    assert Path("out.pdf").read_bytes().startswith(b"%PDF")
    assert not Path("ran").exists()


def test_nothing_outside_their_folder_is_read_and_no_pipe_is_opened(tmp_path):
    theirs = tmp_path / "theirs"
    theirs.mkdir()
    (tmp_path / "secret.deriv").write_text(SECRET)
    (theirs / "fine.deriv").write_text(TRUE)
    (theirs / "LOUD.DERIV").write_text(TRUE)
    links = {"inner.deriv": "fine.deriv", "out.deriv": "../secret.deriv", "out.tex": "../secret.deriv", "up": ".."}
    for name, target in {**links, "zero.deriv": "/dev/zero", "loop.deriv": "loop.deriv"}.items():
        (theirs / name).symlink_to(target)
    os.mkfifo(theirs / "pipe.deriv")
    imports = ["../secret.deriv", tmp_path / "secret.deriv", "up/secret.deriv", "out.deriv", "pipe.deriv"]
    (theirs / "importing.deriv").write_text("".join(f'import "{each}"\n' for each in imports))
    done = run(tmp_path, "check theirs --format json --jobs 1")
    found = {Path(file["path"]).name: file["errors"] for file in json.loads(done.stdout)["files"]}
    assert "password" not in done.stdout
    assert (found["fine.deriv"], found["LOUD.DERIV"], len(found["importing.deriv"])) == ([], [], len(imports))
    assert all(
        "leads out of the folder" in found[name][0]["message"] for name in ("out.deriv", "out.tex", "zero.deriv")
    )
    assert "not a plain file" in found["pipe.deriv"][0]["message"]
    assert "cannot be read" in found["loop.deriv"][0]["message"]
    assert all("not a plain file" in each.refusal for each in find_scripts([theirs / "pipe.deriv", Path("/dev/zero")]))


def test_a_solution_is_not_taken_from_outside_the_folder(tmp_path):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "secret.deriv").write_text(SECRET)
    (tmp_path / "theirs/sheet.solution.deriv").symlink_to("../secret.deriv")
    assert solution_beside(tmp_path / "theirs/sheet.deriv") is None


def test_an_interrupted_report_leaves_the_earlier_one_whole(tmp_path, monkeypatch):
    earlier = tmp_path / "out.md"
    earlier.write_text("earlier")

    def half_written(path, content):
        path.write_text(content[: len(content) // 2].decode())
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", half_written)
    with pytest.raises(KeyboardInterrupt):
        write_report([judged(TRUE)], Request(earlier))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.md": "earlier"}
