import io
import json
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

import stepcheck
from stepcheck import check_file, check_many, check_text
from stepcheck.api import checking, corpus
from stepcheck.check.files import Source
from stepcheck.cli.commands import app
from stepcheck.render.data import results_json

GOOD = "let x : real\n(x + 1)^2 = x^2 + 2x + 1\n"
MIXED = """\
let x : real
let A, B : event
x / x = 1  @7
x^2 = x
P(A, B) = P(A) * P(B)
x + x = 2x
x = 3  by admit
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("good.deriv").write_text(GOOD)
    Path("false.deriv").write_text("1 = 2\n")
    Path("broken.deriv").write_bytes(b"\0\xff")
    return tmp_path


@pytest.fixture
def paper(folder):
    Path("paper").mkdir()
    Path("paper/main.tex").write_text(
        "\\newcommand{\\sq}[1]{(#1)^2}\n\\input{part}\n\\[ \\sq{a - b} = a^2 - 2ab + b^2 \\]\n"
    )
    Path("paper/part.tex").write_text("\\[ \\sq{a + b} = (a + b)(a + b) = a^2 - 2ab + b^2 \\]\n")
    return Path("paper/main.tex")


def outline(results):
    return sorted(
        (each.path, each.ok, len(each.errors), [str(step.verdict) for step in each.steps]) for each in results
    )


PATHS = ["good.deriv", "broken.deriv", "missing.deriv", "false.deriv"]
OUTLINE = [
    ("broken.deriv", False, 1, []),
    ("false.deriv", False, 0, ["refuted"]),
    ("good.deriv", True, 0, ["proved"]),
    ("missing.deriv", False, 1, []),
]


def test_a_step_has_every_field_of_the_json():
    files = checking.Options().verdicts(Source(Path("a.deriv"), Path(), text=MIXED))
    (printed,), result = json.loads(results_json(files))["files"], stepcheck.Result.of(files)
    assert result.to_dict() == printed
    assert [str(step.verdict) for step in result.steps] == ["conditional", "refuted", "refuted", "proved", "assumed"]
    for step, fields in zip(result.steps, printed["steps"], strict=True):
        plain = fields.keys() - {"counterexample", "facts"}
        assert {name: getattr(step, name) for name in plain} == {name: fields[name] for name in plain}
    assert result.steps[2].counterexample.space.values.keys() == {"A", "B"}


def test_results_pickle_with_all_that_they_can_show():
    result = check_text(MIXED)
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, str(copy), copy._repr_html_()) == (result, str(result), result._repr_html_())
    assert str(copy.steps[0].needs[0].to_sympy()) == "Ne(x, 0)"
    assert "counterexample: x = " in str(copy.steps[1])
    assert [bool(step) for step in copy.steps] == [False, False, False, True, True]
    assert not copy


def test_unpickling_makes_no_term_so_any_thread_may_do_it():
    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            assert not module.startswith("stepcheck.terms")
            return super().find_class(module, name)

    assert Watching(io.BytesIO(pickle.dumps(check_text(MIXED)))).load().steps[0].needs == ["x != 0"]


def test_bad_input_gives_errors_and_a_wrong_call_raises(folder):
    assert [(each.line, each.column) for each in check_text("let x : real\nx = y").errors] == [(2, 5)]
    assert "no such file" in check_file("missing.deriv").errors[0].message
    assert "check_many" in check_file(folder).errors[0].message
    with pytest.raises(TypeError, match="check_file"):
        check_text(Path("good.deriv"))
    with pytest.raises(ValueError, match="time_limit"):
        check_text(GOOD, time_limit=float("nan"))
    with pytest.raises(ValueError, match="budget"):
        check_many([], budget=0)


def test_text_imports_from_the_folder_of_its_path(folder):
    Path("lib").mkdir()
    Path("lib/a.deriv").write_text("define two = 2\n")
    assert check_text('import "a.deriv"\ntwo = 2', "lib/b.deriv").ok


def test_a_paper_of_several_files_is_one_result_in_reading_order(paper):
    for result in (check_file(paper), check_text(paper.read_text(), paper), *check_many("paper")):
        found = [(Path(step.path).name, str(step.verdict)) for step in result.steps]
        assert found == [("part.tex", "proved"), ("part.tex", "refuted"), ("main.tex", "proved")]
        assert (result.path, result.ok) == (str(paper), False)
        assert "part.tex:1" in result._repr_html_()
        assert all(step.verdict in step._repr_html_() for step in result.steps)


def test_many_files_are_checked_as_they_are_asked_for(folder):
    asked = []
    results = check_many(asked.append(path) or path for path in PATHS)
    assert (next(results).path, asked) == (PATHS[0], PATHS[:1])
    assert outline(results) == [each for each in OUTLINE if each[0] != PATHS[0]]


def test_a_crash_costs_one_file(folder, monkeypatch):
    def crashing(source, settings, real=checking.check_here):
        return 1 / 0 if source.path.name == "good.deriv" and not source.refusal else real(source, settings)

    monkeypatch.setattr(checking, "check_here", crashing)
    crashed, checked = check_many(["good.deriv", "false.deriv"])
    assert "ZeroDivisionError" in crashed.errors[0].message
    assert checked.steps[0].verdict == "refuted"


def test_results_stream_and_a_lost_task_costs_one_file(folder):
    class Manual(Executor):
        def submit(self, work, task):
            calls.append((Future(), task))
            return calls[-1][0]

    calls = []
    results = check_many(["good.deriv", "false.deriv", "broken.deriv"], Manual())
    (first, _), (second, task), (third, _) = calls
    second.set_result(corpus._run(task))
    assert next(results).path == "false.deriv"
    first.set_exception(OSError("the worker died"))
    assert "the worker died" in next(results).errors[0].message
    results.close()
    assert third.cancelled()


def test_threads_with_little_stack_get_the_verdicts_of_one_thread(folder):
    deep = "let x : real\n" + "1 + (" * 90 + "x" + ")" * 90 + " = x + 90"
    texts = [deep, *[f"let t{n} : real\n(t{n} + {n})^2 = t{n}^2 + {2 * n} * t{n} + {n * n + n % 2}" for n in range(8)]]
    size, limit = threading.stack_size(128 << 10), sys.getrecursionlimit()
    sys.setrecursionlimit(900)
    try:
        with ThreadPoolExecutor(4) as executor:
            results = list(executor.map(lambda text: check_text(text, cache=False), texts))
            assert outline(check_many(PATHS, executor)) == OUTLINE
        assert (sys.getrecursionlimit(), threading.stack_size()) == (900, 128 << 10)
    finally:
        threading.stack_size(size)
        sys.setrecursionlimit(limit)
    assert [str(each.steps[0].verdict) for each in results] == ["proved", *["proved", "refuted"] * 4]


def test_a_dask_cluster_whose_worker_is_in_another_folder(folder):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    options["scheduler_kwargs"]["dashboard_address"] = "127.0.0.1:0"
    with LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster, Client(cluster) as client:
        client.run(os.chdir, folder.parent)
        assert outline(check_many(PATHS, client.get_executor())) == OUTLINE
        Path("good.deriv").write_text("1 = 2")
        (again,) = check_many(["good.deriv"], client.get_executor())
    assert (again.steps[0].path, again.steps[0].verdict) == ("good.deriv", "refuted")


def test_an_unguarded_script_runs_once_and_keeps_its_process_as_it_was(folder):
    Path("main.py").write_text("""
import os, signal, sys
import stepcheck
print([name for name in sys.modules if name.startswith("stepcheck.")])
def state():
    return sys.getrecursionlimit(), signal.getsignal(signal.SIGINT), dict(os.environ), sys.path[:]
before = state()
print(stepcheck.check_step("x + x", "2x", cache=False).verdict, "sympy" in sys.modules)
slow = "sum(binom(n, k)^3 * x^k for k in 0..n) + (x + y + z + 1)^60"
print(stepcheck.check_step(slow, "exp(x) * gamma(n + y)", time_limit=0.001, cache=False).reason)
print(state() == before)
""")
    printed = subprocess.run([sys.executable, "main.py"], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["[]", "proved False", "the time limit of 0.001 s ran out", "True"]


def test_new_writes_a_script_that_passes_and_never_overwrites(folder):
    def new(*arguments):
        return CliRunner().invoke(app, ["new", *arguments]).exit_code

    assert [new(), new("a/b"), new("a"), new("v1.2")] == [0, 0, 0, 0]
    for path in ("derivation.deriv", "a/b.deriv", "a/derivation.deriv", "v1.2.deriv"):
        assert {step.verdict for step in check_file(path).steps} == {"proved"}
    unassumed = check_text(Path("derivation.deriv").read_text().replace("assume x > 1", ""))
    assert unassumed.steps[0].verdict == "conditional"
    Path("link.deriv").symlink_to("nowhere.deriv")
    assert [new("good.deriv"), new("link.deriv"), new("paper.tex"), new("good.deriv/a")] == [2, 2, 2, 2]
    assert Path("good.deriv").read_text() == GOOD
    assert not Path("nowhere.deriv").exists()
