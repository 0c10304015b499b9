"""Macros, included files, Markdown, and files as people save them."""

import pytest

from paper.papers import claims, paper, steps, verdicts
from stepcheck.paper.reader import read_paper

SAMPLE = "Café:\n\\begin{align}\n(a - b)^2 &= a^2 - 2ab + b^2 \\\\\n &= a^2 - ab + b^2\n\\end{align}\n"


@pytest.mark.parametrize("name", ["paper.tex", "paper.md"])
@pytest.mark.parametrize(
    "data",
    [
        SAMPLE.encode(),
        SAMPLE.encode("utf-8-sig"),
        SAMPLE.replace("\n", "\r\n").encode(),
        SAMPLE.replace(" - ", "\u00a0- ").encode("latin-1"),
        SAMPLE.replace("-", "−").encode(),
    ],
    ids=["plain", "BOM", "CRLF", "Latin-1", "minus"],
)
def test_ways_of_saving(tmp_path, name, data):
    read = paper(tmp_path, data, name)
    assert [(step.sign.line, step.sign.column) for step in steps(read)] == [(3, 12), (4, 3)]
    assert verdicts(read) == ["proved", "refuted"]


def test_macros_keep_the_place_of_their_use(tmp_path):
    text = r"""\newcommand{\sq}[2][2]{\left(#2\right)^{#1}} \def\is{=} \let\half\frac
\[ \sq{a + b}
   \is \sq[3]{\half{c}{2}} \]"""
    read = paper(tmp_path, text)
    assert claims(read) == ["(a + b)^2 = (c / 2)^3"]
    assert (steps(read)[0].sign.line, steps(read)[0].sign.column) == (3, 4)


def test_a_macro_without_end_costs_only_its_own_formula(tmp_path):
    first, second = claims(paper(tmp_path, r"\def\x{1\x\x} \[ a = \x \] \[ b = 2 \]"))
    assert first == "`\\x`, as one use of a macro may expand to at most 50,000 symbols"
    assert second == "b = 2"


def test_inputs_stay_within_the_folder(tmp_path):
    (tmp_path / "outside.tex").write_text(r"\[ a = 1 \]")
    (folder := tmp_path / "paper").mkdir()
    (folder / "part.tex").write_text("\n\\[ b = 2 \\]")
    read = paper(folder, r"\input{../outside} \input{part}")
    assert claims(read) == ["`../outside`, which is not a file in the paper's folder", "b = 2"]
    assert read.script.included[read.script.homes[1]].path.name == "part.tex"


def test_a_file_that_includes_itself(tmp_path):
    (problem,) = paper(tmp_path, "\n\\input{paper}").script.problems
    assert (problem.span.line, problem.message) == (2, "`paper` includes itself, and a file may not")


def test_markdown_hides_code_and_money(tmp_path):
    text = (
        "It costs $5, or 10% more.\n\n```\n$$ a = 1 $$\n```\n`$$ b = 2 $$` <!-- $$ c = 3 $$ -->\n```math\nd = 4\n```\n"
    )
    assert claims(paper(tmp_path, text + "So$$e_1 = 5$$", "notes.md")) == ["d = 4", "e_1 = 5"]


def test_comments_declare_assume_and_skip(tmp_path):
    text = r"""% stepcheck: let A, B : matrix(n, n)
% stepcheck: assume s > 0
\[ (A + B) A = A A + B A \] \[ \sqrt{s^2} = s \]
% stepcheck: skip
\[ 1 + 1 = 3 \]"""
    read = paper(tmp_path, text)
    assert verdicts(read) == ["proved", "proved"]
    assert steps(read)[0].claim.args[0].kind == "matrix"


def test_a_comment_with_an_error(tmp_path):
    (problem,) = paper(tmp_path, "text\n<!-- stepcheck: let x : reel -->", "notes.md").script.problems
    assert problem.span.line == 2
    assert "reel" in problem.message


def test_unsaved_text_is_read_and_every_input_is_listed(tmp_path):
    (tmp_path / "own.sty").write_text(r"\def\two{2}")
    (tmp_path / "part.tex").write_text(r"\[ b = \two \]")
    read = read_paper(tmp_path / "new.tex", text=r"\usepackage{own,amsmath} \input{part} \input{later}")
    assert claims(read)[0] == "b = 2"
    names = {path.name for path in read.script.inputs}
    assert names == {"new.tex", "own.sty", "amsmath.sty", "part.tex", "later.tex", "later"}


@pytest.mark.parametrize(
    "step", [r"a = \frac{b}{c^{2}}", r"\mathbf{v} = \hat{\mathbf{u}}", r"a = \left( b \right)", r"a = \sq{b + 1}"]
)
def test_a_step_spans_its_closing_braces(tmp_path, step):
    (found,) = steps(paper(tmp_path, "\\def\\sq#1{(#1)^2}\n" rf"\[ {step}. \]"))
    assert (found.span.column, found.span.end_column) == (4, 4 + len(step))


def test_an_environment_that_is_commented_out_hides_nothing(tmp_path):
    text = "%\\begin{comment}\n\\[ a = 1 \\]\n%\\end{comment}\n\\begin{comment} \\[ b = 2 \\] % \n\\end{comment}"
    assert claims(paper(tmp_path, text)) == ["a = 1"]
