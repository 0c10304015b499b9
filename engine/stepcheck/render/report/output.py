"""Filling the template, and writing the report as .tex or .pdf."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from itertools import count
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from stepcheck.check.results import FileResult
from stepcheck.render.report.compose import section, with_imports

_COMPILERS = {
    "latexmk": ["-norc", "-pdf", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"],
    "tectonic": ["--untrusted"],
}
_TIME_TO_COMPILE = 300  # seconds


class ReportError(Exception):
    """No report can be written. The message is for the user."""


def report_latex(files: Sequence[FileResult]) -> str:
    """A standalone document, for scripts that have no errors."""
    # Braces belong to LaTeX, so the template's own delimiters are these.
    environment = Environment(
        "<%", "%>", "<<", ">>", "<#", "#>",
        loader=PackageLoader(__package__), undefined=StrictUndefined,
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True,
    )  # fmt: skip
    numbers = count(1)
    sections = [section(file, numbers) for file in files]
    return environment.get_template("report.tex.jinja").render(sections=sections, version=version("stepcheck"))


def check_destination(destination: Path, inputs: Iterable[Path]) -> None:
    """Raise whatever can be known to be wrong before any checking is done."""
    if destination.suffix.lower() not in (".tex", ".pdf"):
        raise ReportError(f"cannot write {destination}: the name of a report must end in .tex or .pdf")
    if os.path.realpath(destination) in map(os.path.realpath, inputs):
        raise ReportError(f"cannot write {destination}: it is one of the inputs")
    if destination.suffix.lower() == ".pdf":
        _compiler()


def write_report(files: Sequence[FileResult], destination: Path) -> None:
    """Replace `destination` in one move, so that a failure leaves an earlier report whole."""
    check_destination(destination, [script.path for file in files for script in with_imports(file.script)])
    content = report_latex(files).encode("ascii")
    if destination.suffix.lower() == ".pdf":
        content = _compiled(content)
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".stepcheck-", dir=destination.parent) as folder:
            draft = Path(folder, "report")
            draft.write_bytes(content)
            draft.replace(destination)
    except OSError as error:
        raise ReportError(f"cannot write {destination}: {error.strerror}") from error


def _compiler() -> list[str]:
    for name, options in _COMPILERS.items():
        if program := shutil.which(name):
            return [program, *options]
    raise ReportError(
        "a .pdf needs latexmk or tectonic on PATH: install one (on Debian or Ubuntu, "
        "`apt install latexmk texlive-latex-recommended`), or write a .tex report"
    )


def _compiled(latex: bytes) -> bytes:
    command = _compiler()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "report.tex")
        source.write_bytes(latex)
        try:
            run = subprocess.run(
                [*command, source.name], cwd=folder, env={"SOURCE_DATE_EPOCH": "0", **os.environ},
                stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=_TIME_TO_COMPILE,
            )  # fmt: skip
            if not run.returncode:
                return source.with_suffix(".pdf").read_bytes()
        except (OSError, subprocess.TimeoutExpired) as error:
            raise ReportError(f"{Path(command[0]).name} failed: {error}") from error
    output = (run.stdout + run.stderr).splitlines()
    causes = [line for line in output if line.startswith(("!", "error"))] or output[-1:]
    raise ReportError(f"{Path(command[0]).name} failed: {' '.join(causes[:3])}")
