"""Verdicts as workflow commands, which GitHub Actions shows beside the lines that they name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from stepcheck.check.results import FileResult, StepResult
from stepcheck.render.findings import advised_repair, from_sign, missing_hypotheses, tally
from stepcheck.render.screen import printable
from stepcheck.render.text import script_text
from stepcheck.script.model import Span

_ESCAPES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTIES = _ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def results_github(files: Sequence[FileResult]) -> str:
    """An error for whatever fails the run and a notice for maths that was not read, then the counts."""
    lines = [line for file in files for line in _annotations(file)]
    return "\n".join([*lines, tally(result for file in files for result in file.steps)])


def _annotations(file: FileResult) -> Iterator[str]:
    path = file.script.path
    for problem in file.problems:
        yield _command("error", path, problem.span, "error", [problem.message, *problem.help.splitlines()])
    for result in file.steps:
        step = result.step
        if not result.ok or step.unread:
            title = f"{result.verdict} step" + f" ({step.label})" * bool(step.label)
            level = "notice" if result.ok else "error"
            yield _command(level, path, from_sign(step), title, list(_details(result)) or [title])


def _details(result: StepResult) -> Iterator[str]:
    if witness := result.witness:
        values = ", ".join(f"{script_text(term)} = {value}" for term, value in witness.values)
        sides = f"the left side is {witness.left} and the right side {witness.right}"
        yield f"At {values}: " * bool(values) + (sides if witness.right else "the claim is false")
    if repair := advised_repair(result):
        yield f"Proved after one small change: {script_text(repair)}"
    yield from (f"Needs: {script_text(need)}" for need in missing_hypotheses(result))
    yield from filter(None, [result.reason])


def _command(level: str, path: Path, span: Span, title: str, message: Sequence[str]) -> str:
    columns = {"col": span.column, "endColumn": span.end_column} if span.line == span.end_line else {}
    properties = {"file": path.as_posix(), "line": span.line, "endLine": span.end_line, **columns, "title": title}
    listed = ",".join(f"{name}={printable(str(value)).translate(_IN_PROPERTIES)}" for name, value in properties.items())
    return f"::{level} {listed}::" + "\n".join(map(printable, message)).translate(_ESCAPES)
