import hashlib
import os
import random
import shutil
import subprocess

import pytest

from render.judged import claim, judged
from render.test_text import DECLARATIONS, random_number
from stepcheck.check.results import Verdict
from stepcheck.refute.witness import Space, Witness
from stepcheck.render.latex import symbols
from stepcheck.render.report import ReportError, report_latex, write_report
from stepcheck.render.report.wording import value
from stepcheck.terms import variable

needs_tex = pytest.mark.skipif(not shutil.which("latexmk") and not os.environ.get("CI"), reason="TeX is not installed")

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
        "\\begin{theorem}[{gauss}]\nAs before, assume that $n \\le 100$~(small). Then",
        r"\emph{Base case: $n = 0$.}",
        r"\reason{by the definition of $S(m)$} \tag{1}",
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
        r"\verdict{conditional}",
        r"\begin{claim}[{open}]",
        r"\verdict{not proved}",
        "This step rests on the axiom ``magic''.",
        r"the step admitted on line~7 of \texttt{proof.deriv}",
        "not verified: 3 steps did not pass",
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
    assert value(text) == latex


def test_line_ends_and_folders_do_not_change_the_bytes():
    latex = report_latex([judged(PROOF.replace("\n", "\r\n"), path="elsewhere/proof.deriv")])
    assert latex == report_latex([judged(PROOF)])
    assert hashlib.sha256(PROOF.encode()).hexdigest() in latex


@needs_tex
def test_reports_compile_with_no_overfull_line(tmp_path):
    rng = random.Random(2)
    chains = "\n".join(f"{random_number(rng, 5)} = {random_number(rng, 7)} @{k}" for k in range(40))
    write_report([judged(PROOF), mixed(), awkward(), judged(DECLARATIONS + chains)], tmp_path / "out.tex")
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "out.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert [line for line in run.stdout.splitlines() if line.startswith(("!", "Overfull"))] == []
    assert run.returncode == 0
    assert r"\input" not in (tmp_path / "out.tex").read_text()


@needs_tex
def test_a_pdf_is_the_same_each_time(tmp_path):
    for name in ("a.pdf", "b.pdf"):
        write_report([judged(PROOF)], tmp_path / name)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.pdf", "b.pdf"]
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()


def test_a_failed_report_leaves_the_earlier_one(tmp_path, monkeypatch):
    earlier = tmp_path / "out.pdf"
    earlier.write_text("earlier")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ReportError, match="needs latexmk or tectonic"):
        write_report([judged(PROOF)], earlier)
    (tmp_path / "latexmk").write_text("#!/bin/sh\necho '! Out of ink.'\nexit 1\n")
    (tmp_path / "latexmk").chmod(0o755)
    with pytest.raises(ReportError, match="latexmk failed: ! Out of ink"):
        write_report([judged(PROOF)], earlier)
    assert earlier.read_text() == "earlier"
