import re
from pathlib import Path

import nbformat
import pytest
from IPython.core.error import UsageError
from nbclient import NotebookClient

from outside import chromium, needs_chromium
from shells import ipython
from stepcheck import check_step, check_text

EXAMPLE = Path(__file__).parents[2] / "examples" / "notebook.ipynb"


@pytest.fixture
def shell():
    with ipython() as shell:
        shell.run_line_magic("load_ext", "stepcheck")
        yield shell


@pytest.fixture
def derive(shell):
    def run(text, cell=None, line=""):
        outcome = shell.run_cell(f"%%derive {line}\n{text}", cell_id=cell)
        outcome.raise_error()
        return outcome.result

    return run


def verdicts(result):
    assert not result.errors
    return [str(step.verdict) for step in result.steps]


def in_force(shell, capsys):
    capsys.readouterr()
    shell.run_line_magic("derive", "")
    return capsys.readouterr().out.splitlines()


def test_an_edited_cell_replaces_what_it_said(derive, shell, capsys):
    derive("let x : real", "a")
    derive("assume x > 0", "b")
    assert verdicts(derive("abs(x) = x", "c")) == ["proved"]
    derive("assume x < 0", "b")
    derive("assume x < 0", "b")
    result = derive("abs(x) = x", "c")
    assert verdicts(result) == ["refuted"]
    assert "From earlier cells: x &lt; 0<" in result._repr_html_()
    assert in_force(shell, capsys) == ["let x : real", "assume x < 0"]
    assert derive("assume x <", "b").errors
    assert in_force(shell, capsys) == ["let x : real"]


def test_a_cell_never_sees_those_after_it(derive):
    derive("let x : real\nx / x = 1", "a")
    derive("assume x > 0", "b")
    assert verdicts(derive("let x : real\nx / x = 1", "a")) == ["conditional"]


def test_a_cell_that_is_deleted_or_becomes_python_is_forgotten(derive, shell, capsys):
    for cell, text in enumerate(["let x : real", "assume x > 0", "assume x > 1"]):
        derive(text, f"cell {cell}")
    shell.run_cell("pass", cell_id="cell 1")
    shell.parent_header = {"metadata": {"deletedCells": ["cell 2"]}}
    shell.run_cell("pass")
    assert in_force(shell, capsys) == ["let x : real"]


def test_without_identities_cells_go_by_name_text_or_theorem(derive, shell, capsys):
    for _ in range(2):
        derive("let x : real")
        derive("assume x > 0")
    assert in_force(shell, capsys) == ["let x : real", "assume x > 0"]
    derive("let x : real")
    assert verdicts(derive("abs(x) = x")) == ["refuted"]
    derive("let y : real", line="--reset")
    for sign in "><":
        derive(f"assume y {sign} 0", line="sign")
        assert verdicts(derive(f"theorem t\nshow 2y {sign} 0\nqed")) == ["proved"]
    assert in_force(shell, capsys) == ["let y : real", "assume y < 0", "theorem t", "show 2y < 0", "qed"]
    shell.run_line_magic("derive", "--reset")
    assert derive("y = y").errors[0].message == "`y` is not declared"


def test_a_cell_that_an_edit_broke_is_left_out_until_it_is_mended(derive):
    derive("let x, y : real", "a")
    derive("assume y > 0\nassume x > y", "b")
    derive("let x : real", "a")
    result = derive("abs(x) = x", "c")
    assert verdicts(result) == ["refuted"]
    assert "`assume y > 0` is left out: `y` is not declared" in str(result)
    derive("let x, y : real", "a")
    assert verdicts(derive("abs(x) = x", "c")) == ["proved"]


def test_lines_are_those_of_the_cell_and_trust_is_passed_on(derive):
    derive('title "One"\nlet x, y : real\nassume x > 0\nx + 0 = x\ny = 3  by admit @1', "a")
    first, second, third = derive('title "Two"\n2y = 6  by @1\nx = 5  by admit\n2x = 10', "b").steps
    assert (first.line, first.verdict, first.rests_on) == (3, "assumed", ["admit at an earlier cell"])
    assert (second.line, third.rests_on) == (4, ["admit at <cell>:4"])
    (error,) = derive("\nassume x < 0\nx = x", "b").errors
    assert (error.line, error.message) == (3, "this contradicts an earlier cell")


def test_a_cell_cannot_continue_the_one_before(derive):
    derive("let x : real\nassume x > 0")
    assert "cannot start with an operator" in derive("+ 1\nx > 1").errors[0].message


@pytest.mark.parametrize("line", ["--what", "--budget none", "--time-limit 0", "a b", "'"])
def test_a_wrong_option_is_a_usage_error(shell, line):
    with pytest.raises(UsageError):
        shell.run_cell_magic("derive", line, "1 = 1")


@needs_chromium
def test_styles_stay_inside_and_text_stays_text():
    result = check_text('title "<script>a</script>"\n"<img src=x>"\nlet x : real\nx^2 = x')
    outputs = "".join(each._repr_html_() for each in (result, check_step("x / x", 1), check_text("<img src=x>")))
    assert not re.search("<script|<img", outputs)
    host = '<main><h1>a</h1><p class="tally proved">b</p><table><tr><td>c</td></tr></table><button>d</button></main>'
    styles = """() => [...document.querySelectorAll("html, body, main *")].map(each => {
        const style = getComputedStyle(each);
        return [...style].filter(name => !/size|height|origin/.test(name)).map(name => style.getPropertyValue(name));
    })"""
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(host)
        before = page.evaluate(styles)
        page.set_content(host + outputs)
        assert page.evaluate(styles) == before
        assert page.evaluate("getComputedStyle(document.querySelector('.note')).borderLeftWidth") == "3px"


def test_the_example_notebook_runs_in_a_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    patience = {"iopub_timeout": 120, "raise_on_iopub_timeout": True}  # by default, late output is dropped
    notebook = NotebookClient(
        nbformat.read(EXAMPLE, 4), resources={"metadata": {"path": tmp_path}}, **patience
    ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    _, chain, slip, repair, step, need, standing = outputs
    assert "3 steps: 3 proved" in chain.data["text/html"]
    assert "<math" in chain.data["text/html"]
    assert "Counterexample" in slip.data["text/html"]
    assert "- 2 * theta^2 * c" in repair.data["text/plain"]
    assert step.data["text/plain"].startswith("<Step conditional")
    assert need.data["text/plain"] == "Ne(x - 1, 0)"
    assert "assume v > 0" in standing.text
