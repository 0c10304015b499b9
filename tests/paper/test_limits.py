"""Whatever a file holds, it gives verdicts or a message with a place, and nothing outside its folder is read."""

from pathlib import Path
from random import Random

import pytest

from paper.papers import claims, paper, steps
from stepcheck.check.papers.checker import check_paper
from stepcheck.paper import sources
from stepcheck.paper.reader import read_paper

PIECES = r"""
    \[ \] $$ $ \( \) { } ( ) [ ] | \| \{ \} \left( \right) \left. \right| & \\ = < \le \ne \in \sim \propto := \to
    + - / ! ' , . ; ^ _ ^T ^{-1} 0 1 2 0.5 a b x X i n f(x) p(x|y) x_i \bar{x} \sigma^2 \mathbf{v} \infty \ldots \quad
    \frac \sqrt \binom \log \exp \det \sum_{i=1}^n \prod_i \int_0^1 dx \lim_{x\to0} \frac{d}{dx} \nabla \mathrm{E}
    \Pr \mathrm{Var} \mathcal{N} \begin{align} \end{align} \begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix}
    \begin{theorem} \end{proof} \section \label{a} \eqref{a} \text{if} \forall \implies \def\m#1{#1\m} \m \let \input
    \newcommand # % ``` <!-- --> Let for if é ∑ −
""".split()  # noqa: SIM905
WHOLE = ["\n", "\n\n", "% stepcheck: let x : vector(n)\n", "% stepcheck: assume x >\n", "<!-- stepcheck: skip -->"]
FORMULAS = [
    r"w = \sum_{i=1}^n ( x_i - \bar{x} ) ^2 = \sum_{i=1}^n x_i ^2 - n \bar{x} ^2",
    r"f(x) = \int_0^1 x t dt = \frac {x} {2} \quad \text{for} x > 0",
    r"\mathrm{E} [ a X + b ] = a \mathrm{E} [ X ] + b \le \sqrt { \mathrm{Var} ( X ) }",
    r"L = \mathbf{v} ^T A ^{-1} \mathbf{v} = \det ( A ) \frac{d}{dx} \log x",
]


def first_message(read):
    if read.script.problems:
        return read.script.problems[0].span.line, read.script.problems[0].message
    return next((step.sign.line, step.unread) for step in steps(read) if step.unread)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (r"\def\x{\x} \x", "50,000 symbols"),
        (r"\def\x#1{\x{#1#1}} \[ a = \x{b} \]", "50,000 symbols"),
        (r"\def\d#1{#1#1} \[ a = " + r"\d{" * 40 + "b" + "}" * 40 + r"\]", "100,000 symbols"),
        (r"\[ a = " + "(" * 20_000 + r"\]", "4,000 symbols"),
        (r"\[ a = " + "{" * 2_000 + r"\]", "60 deep"),
        ("a" * 2_000_001, "2,000,000 bytes"),
    ],
    ids=["recursive", "growing", "exponential", "brackets", "braces", "long"],
)
def test_a_limit_is_named_at_its_place(tmp_path, monkeypatch, text, limit):
    monkeypatch.setattr(sources, "MAX_EXPANSIONS", 100_000)
    line, message = first_message(paper(tmp_path, "\n" + text))
    assert limit in message
    assert line == (1 if "bytes" in limit else 2)


@pytest.mark.parametrize(("count", "limit"), [(2, "includes itself"), (30, "at most 16 deep")])
def test_files_that_include_each_other(tmp_path, count, limit):
    for place in range(count):
        (tmp_path / f"f{place}.tex").write_text(f"\n\n\\input{{f{(place + 1) % count}}}")
    line, message = first_message(read_paper(tmp_path / "f0.tex"))
    assert line == 3
    assert limit in message


def test_a_file_that_is_missing_from_a_formula_leaves_it_unread(tmp_path):
    assert claims(paper(tmp_path, r"\[ 1 = 2 \input{rest} \]")) == ["`rest`, which is not a file in the paper's folder"]


@pytest.mark.parametrize(
    "text",
    [
        r"\input{link}",
        r"\input{door/secret}",
        r"\input{../secret}",
        r"\usepackage{link,../secret,door/secret}",
        '% stepcheck: import "secret.tex"',
    ],
)
def test_nothing_outside_the_folder_is_opened(tmp_path, monkeypatch, text):
    (folder := tmp_path / "paper").mkdir()
    (folder / "door").symlink_to(tmp_path)
    for ending in (".tex", ".sty"):
        (tmp_path / f"secret{ending}").write_text(r"\[ a = 1 \]")
        (folder / f"link{ending}").symlink_to(tmp_path / f"secret{ending}")
    (folder / "paper.tex").write_text(text)
    opened, open_file = [], Path.open
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Path, "open", lambda path, *rest, **more: opened.append(path) or open_file(path, *rest, **more))
    read_paper(folder / "paper.tex")
    assert [path.name for path in opened] == ["paper.tex"]


def damaged(random):
    """A formula with a few pieces changed, among pieces drawn at random."""
    pieces = random.choice(FORMULAS).split()
    for _ in range(random.randrange(4)):
        place = random.randrange(len(pieces))
        pieces[place : place + random.randrange(3)] = random.choices(PIECES, k=random.randrange(1, 3))
    before, after = (random.choices(PIECES + WHOLE, k=random.randrange(6)) for _ in range(2))
    return " ".join([*before, "\n\n$$", *pieces, "$$", *after])


@pytest.mark.parametrize("name", ["paper.tex", "paper.md"])
def test_any_text_gives_verdicts_or_an_error_with_a_place(tmp_path, name):
    random, judged = Random(name), 0
    for _ in range(20):
        text = damaged(random)
        read = read_paper(tmp_path / name, text=text)
        found = list(check_paper(read, budget=200))
        lines = [*[each.span.line for each in read.script.problems], *[each.step.sign.line for each in found]]
        assert all(1 <= line <= text.count("\n") + 1 for line in lines), text
        assert read.script.problems or len(found) == len(steps(read)), text
        judged += sum(not each.step.unread for each in found)
    assert judged > 8
