"""Choosing a report's format, compiling it if it is a PDF, and writing it."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from stepcheck.check.results import FileResult
from stepcheck.render.document.compose import with_imports
from stepcheck.render.report import formats
from stepcheck.render.report.templating import ReportError, report_text, users_template

_COMPILERS = {
    "latexmk": ["-norc", "-pdf", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"],
    "tectonic": ["--untrusted"],
}
_TIME_TO_COMPILE = 300  # seconds


@dataclass(frozen=True)
class Request:
    destination: Path
    fragment: bool = False
    template: Path | None = None
    measure: float | None = None  # ems in a line; by default, the format's own

    @property
    def ending(self) -> str:
        return self.destination.suffix.lower()

    def format(self) -> formats.Format:
        if self.fragment and self.ending != ".tex":
            raise ReportError(f"cannot write {self.destination}: the name of a fragment must end in .tex")
        match self.ending:
            case ".tex" | ".pdf":
                return formats.latex(self.fragment, self.measure)
            case ".md":
                return formats.markdown(self.measure)
            case ".html":
                return formats.html(self.measure)
        raise ReportError(f"cannot write {self.destination}: the name of a report must end in .tex, .pdf, .html or .md")

    def check(self, inputs: Iterable[Path]) -> None:
        """Raise whatever can be known to be wrong before any checking is done."""
        format = self.format()
        if os.path.realpath(self.destination) in map(os.path.realpath, [*inputs, *filter(None, [self.template])]):
            raise ReportError(f"cannot write {self.destination}: it is one of the inputs")
        if self.template:
            users_template(self.template, format)
        if self.ending == ".pdf":
            _compiler()


def write_report(files: Sequence[FileResult], request: Request) -> None:
    """Replace the destination in one move, so that a failure leaves an earlier report whole."""
    request.check(script.path for file in files for script in with_imports(file.script))
    content = report_text(files, request.format(), request.template).encode()
    if request.ending == ".pdf":
        content = _compiled(content)
    destination = request.destination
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
