import hashlib
import random
import re
from pathlib import Path

import pytest

from outside import needs_tex, tex_complaints, two_columns
from render.judged import checked, claim, judged
from render.random_terms import DECLARATIONS, random_text
from stepcheck.check.results import Verdict
from stepcheck.refute.witness import Space, Witness
from stepcheck.render.document.witnesses import value
from stepcheck.render.latex import symbols
from stepcheck.render.report import ReportError, Request, formats, report_latex, report_text, write_report
from stepcheck.script import read_script
from stepcheck.terms import variable

DERIVATIONS = Path(__file__).parents[2] / "derivations"
PROOF = r"""title "Gauss's sum"
let n : nat
let x : real
assume small: n <= 100
assume x > 0
define S(m) = sum(i for i in 1..m)
theorem gauss
  show S(n) = n*(n + 1)/2
  induct n from 0
  base
  step
    S(n + 1) = S(n) + n + 1       by S   @1
      = n*(n + 1)/2 + n + 1       by ih  @1a
      = (n + 1)*(n + 2)/2         by "collecting $n+1$"
qed
2*S(n) = n*(n + 1)  by gauss, small
"""
MIXED = """let x : real
let A : event
axiom magic: x^3 > 0
sqrt(x^2) = x  @9 expect refuted
x / x = 1
P(A) = 1/2
sin(x) < 2 by admit
theorem open
  show x^2 >= x
  case x >= 1
  case x < 1
qed
x > 0
"""


def mixed():
    space = Space(("1/3", "2/3"), ((variable("A"), ("true", "false")),))
    return judged(
        MIXED,
        {
            "verdict": Verdict.REFUTED,
            "witness": Witness(((variable("x"), "-1"),), "1", "-1"),
            "rescue": claim("let x : real", "x >= 0"),
        },
        {"verdict": Verdict.CONDITIONAL, "needs": (claim("let x : real", "x != 0"),)},
        {"verdict": Verdict.REFUTED, "witness": Witness((), "1/3", "1/2", space)},
        {"verdict": Verdict.ASSUMED, "rests_on": ("admit at /home/someone/proof.deriv:7",)},
        {"verdict": Verdict.UNKNOWN, "reason": "no rule applies"},
        {"rests_on": ("magic",)},
        path="/home/someone/proof.deriv",
    )


def awkward():
    text = (
        r"100% & a_b #1 \input{x} ^^5cinput } { ~ <script> é 中 θ≤ $\input{x}$ $x^2^3$ $\frac{a}{b}$ \end{document} $"
    )
    commands = [*symbols.PLAIN, *[name + "{a}{b}" for name in [*symbols.ARITIES, *symbols.TEXT_FONTS]]]
    commands += [size + fence for size in symbols.SIZES for fence in symbols.DELIMITERS]
    every_command = " ".join(f"${command}_a^b$" for command in sorted(commands))
    total = " + ".join(f"{k}*x^{k}" for k in range(2, 30))
    return judged(
        f'title "{text}"\n"{text} {"w" * 200}"\n"{every_command}"\n'
        f'let x : real as "x"\nlet y : real as "}}\\input{{x}}%"\nassume {total} > 0\n'
        f'y = {total} by "{text} {text}" @1\n = ({total}) / sqrt({total}) @1\n'
        f" = 2^({total})\n = ({total} if x > 0 else 0)\n",
        path="100%_&.deriv",
    )


def test_a_proof_reads_as_a_paper():
    latex = report_latex([judged(PROOF)])
    for expected in [
        r"\title{Gauss's sum}",
        "Let $n$ be a natural number, and $x$ a real number.",
        "\\begin{theorem}[{Gauss}]\\label{proof:gauss}\nAs before, assume that $n \\le 100$~(small). Then",
        r"\emph{Base case: $n = 0$.}",
        r"\reason{by the definition of $S$} \tag{1}",
        r"\reason{by the induction hypothesis} \tag{1a}",
        r"\reason{by Theorem~1 and (small)}",
        "The script has 5 steps: 5 proved.",
    ]:
        assert expected in latex


def test_whatever_is_not_proved_is_marked():
    latex = report_latex([mixed()])
    for expected in [
        r"\note{Erratum}{Step~(9) is false. For $x = -1$, the left side is $1$ but the right side is $-1$. "
        r"It holds if $x \ge 0$.}",
        r"\textbf{{[}conditional{]}}",
        r"\begin{claim}[{Open}]",
        r"\textbf{{[}not proved{]}}",
        "This step rests on the axiom {``}magic''.",
        r"the step admitted on line~7 of \texttt{proof.deriv}",
        "not verified: 3 steps did not pass",
        r"\emph{Case 2: $x < 1$.} No steps are given.",
    ]:  # fmt: skip
        assert expected in latex
    assert "someone" not in latex


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("1.5*10^(-12)", r"$1.5 \cdot 10^{-12}$"),
        ("1/2*t^2 - t", "$(1/2) t^{2} - t$"),
        ("{0, 1}", r"$\{0, 1\}$"),
        ("[1, 0; 0, -1]", r"$\left(\begin{smallmatrix} 1 & 0 \\ 0 & -1 \end{smallmatrix}\right)$"),
        ("exp(t)", r"\texttt{exp(t)}"),
    ],
)
def test_the_values_of_a_counterexample(text, latex):
    assert formats.latex(fragment=False).text(value(text)) == latex


def test_line_ends_and_folders_do_not_change_the_bytes():
    latex = report_latex([judged(PROOF.replace("\n", "\r\n"), path="elsewhere/proof.deriv")])
    assert latex == report_latex([judged(PROOF)])
    assert hashlib.sha256(PROOF.encode()).hexdigest() in latex


def random_chains(seed, count):
    rng = random.Random(seed)
    return judged(
        DECLARATIONS
        + "\n".join(f"{random_text(rng, 'number', 5)} = {random_text(rng, 'number', 7)} @{k}" for k in range(count))
    )


@needs_tex
def test_reports_compile_with_no_overfull_line(tmp_path):
    latex = report_latex([judged(PROOF), mixed(), awkward(), random_chains(2, 40)])
    assert tex_complaints(latex, tmp_path) == []
    assert r"\input" not in latex


@needs_tex
@pytest.mark.parametrize(
    ("preamble", "files"),
    [
        ("", lambda: [judged(PROOF), judged(PROOF), mixed()]),
        (
            r"\usepackage{graphicx}\newtheorem{theorem}{Proposition}[section]\newcommand{\note}{mine}",
            lambda: [judged(PROOF), awkward(), random_chains(3, 25)],
        ),
    ],
)
def test_a_fragment_compiles_in_two_columns(tmp_path, preamble, files):
    write_report(files(), Request(tmp_path / "part.tex", fragment=True))
    assert tex_complaints(two_columns("part", preamble), tmp_path, passes=2) == []


def test_labels_outlast_edits_elsewhere():
    def labels(source):
        return re.findall(r"\\label\{(.*?)\}", report_text([judged(source)], formats.latex(fragment=True)))

    assert labels(PROOF) == ["proof:gauss", "proof:eq:1", "proof:eq:1a"]
    edited = PROOF.replace("theorem gauss", "lemma first\nshow x = x\nqed\ntheorem gauss") + "x = x @1\n"
    assert labels(edited) == ["proof:first", *labels(PROOF), "proof:eq:1:2"]
    assert r"by Theorem~\ref{proof:gauss}" in report_text([judged(PROOF)], formats.latex(fragment=True))


@needs_tex
@pytest.mark.xdist_group("derivations")
def test_the_reports_of_the_derivations_compile(checked_derivations, tmp_path):
    done = {file.script.path: file for folder in checked_derivations.values() for file in folder}
    files = [done.get(path) or checked(read_script(path)) for path in sorted(DERIVATIONS.rglob("*.deriv"))]
    assert len(files) > len(done) > 0
    assert tex_complaints(report_latex(files), tmp_path) == []
    write_report(files, Request(tmp_path / "part.tex", fragment=True))
    assert tex_complaints(two_columns("part"), tmp_path, passes=2) == []


def test_a_users_template_replaces_ours_and_text_stays_text(tmp_path):
    template = tmp_path / "mine.jinja"
    template.write_text(
        '<% import "parts.tex.jinja" as tex %>\n'
        "<% for section in sections %>\n\\chapter{<< section.title >>}\n<< tex.parts(section.body) >><% endfor %>"
    )
    write_report([judged('title "50% of $x_1$"\nlet x : real\n')], Request(tmp_path / "a.tex", template=template))
    assert (tmp_path / "a.tex").read_text() == "\\chapter{50\\% of $x_{1}$}\nLet $x$ be a real number.\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n{% if %}", "mine.jinja:2: Expected an expression"),
        ("\n\n{{ sections[0].author }}", "mine.jinja:3: .* has no attribute 'author'"),
        ("{{ version.__class__.__mro__ }}", "mine.jinja:1: .* is unsafe"),
        ("{{ sections.clear() }}", "mine.jinja:1: .* is unsafe"),
        ("{% include '../output.py' %}", "mine.jinja:1: there is no template"),
        ("{{ 1 / 0 }}", "mine.jinja:1: division by zero"),
    ],
)
def test_a_bad_template_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "mine.jinja").write_text(text)
    with pytest.raises(ReportError, match=message):
        write_report([judged(PROOF)], Request(tmp_path / "a.md", template=tmp_path / "mine.jinja"))
    assert not (tmp_path / "a.md").exists()


@needs_tex
def test_a_pdf_is_the_same_each_time(tmp_path):
    for name in ("a.pdf", "b.pdf"):
        write_report([judged(PROOF)], Request(tmp_path / name))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.pdf", "b.pdf"]
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()


def test_a_failed_report_leaves_the_earlier_one(tmp_path, monkeypatch):
    earlier = tmp_path / "out.pdf"
    earlier.write_text("earlier")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ReportError, match="needs latexmk or tectonic"):
        write_report([judged(PROOF)], Request(earlier))
    (tmp_path / "latexmk").write_text("#!/bin/sh\necho '! Out of ink.'\nexit 1\n")
    (tmp_path / "latexmk").chmod(0o755)
    with pytest.raises(ReportError, match="latexmk failed: ! Out of ink"):
        write_report([judged(PROOF)], Request(earlier))
    assert earlier.read_text() == "earlier"
