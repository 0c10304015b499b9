"""What a student is told, and the table that a teacher keeps."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from stepcheck.check.results import Verdict
from stepcheck.render.screen import Screen, Style, printable, table
from stepcheck.render.terminal import verdict_on
from stepcheck.render.text import script_text
from stepcheck.script.errors import START
from stepcheck.script.plurals import counted
from stepcheck.teaching.grading import Grade, outcome_of
from stepcheck.teaching.outcomes import Outcome

MOST_REMARKS = 20
_COLUMNS = ("submission", "outcome", "steps", "proved", "wrong", "open", "not_checked", "line", "remark")
_HEADLINES = {
    Outcome.UNREADABLE: "The file has errors, so its steps were not checked.",
    Outcome.REJECTED: "This does not answer the worksheet as it was set, so its steps were not checked.",
    Outcome.WRONG: "A step is false.",
    Outcome.UNFINISHED: "There is still work to do.",
    Outcome.TOO_BIG: "More of the working has to be shown.",
    Outcome.CONDITIONAL: "A step was proved only under a condition that the worksheet does not give.",
    Outcome.NOT_CHECKED: "No mistake was found, but the checker could not decide everything. A person should read it.",
    Outcome.PASSED: "The steps hold, and they add up to what was asked.",
}
_STEP_REMARKS = {
    Outcome.WRONG: "this step is false",
    Outcome.UNFINISHED: "this step is still open",
    Outcome.CONDITIONAL: "this step needs more than is assumed",
    Outcome.NOT_CHECKED: "this step was not checked",
}


def feedback(grade: Grade) -> str:
    """It quotes only the student's own text, and suggests no line: that would give the answer away."""
    screen, script = Screen(colour=False), grade.file.script
    screen.line(f"{grade.name}: {grade.outcome}")
    screen.line(_HEADLINES[grade.outcome])
    failed = [result for result in grade.file.steps if outcome_of(result) is not Outcome.PASSED]
    for problem in grade.file.problems[:MOST_REMARKS]:
        screen.line()
        shown = replace(script, source="") if problem.span == START else script
        screen.diagnostic(outcome_of(problem), Style.RED, problem.message, shown, problem.span)
        screen.note("help", *problem.help.splitlines())
    for result in failed[:MOST_REMARKS]:
        screen.line()
        if outcome_of(result) is Outcome.NOT_CHECKED:
            screen.diagnostic(
                Outcome.NOT_CHECKED, Style.YELLOW, "this step may well be right", script, result.step.span
            )
            screen.note("reason", result.reason)
        else:
            verdict_on(screen, script, replace(result, rescue=None, repair=None, needs=()))
            screen.note("needs", *map(script_text, result.needs))  # not as `assume` lines, which may not be added
    if more := sum(max(len(each) - MOST_REMARKS, 0) for each in (grade.file.problems, failed)):
        screen.line()
        screen.line(f"and {more} more")
    return f"{screen}\n"


def _remark(grade: Grade) -> tuple[int | str, str]:
    """The line and the words of the first finding that decides the outcome."""
    outcome = grade.outcome
    found = [(each.span.line, each.message) for each in grade.file.problems if outcome_of(each) is outcome]
    steps = [each for each in grade.file.steps if outcome_of(each) is outcome and outcome in _STEP_REMARKS]
    return min([*found, *[(each.step.sign.line, _STEP_REMARKS[outcome]) for each in steps]], default=("", ""))


def grades_csv(grades: Sequence[Grade]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    for grade in grades:
        counts = Counter(result.verdict for result in grade.file.steps)
        tallies = [counts[each] for each in (Verdict.PROVED, Verdict.REFUTED, Verdict.OPEN, Verdict.UNKNOWN)]
        line, remark = _remark(grade)
        writer.writerow([inert(grade.name), grade.outcome.value, counts.total(), *tallies, line, inert(remark)])
    return text.getvalue()


def inert(cell: str) -> str:
    """No spreadsheet takes it for a formula, even one that splits cells at `;` or trims them."""
    return re.sub(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""", r"\1'", printable(cell))


def summary(grades: Sequence[Grade]) -> str:
    screen = Screen(colour=False)
    rows = [(grade.name, grade.outcome.value, *_remark(grade)) for grade in grades]
    for row in table(
        [(name, outcome, f"line {line}: {remark}" if line else "") for name, outcome, line, remark in rows]
    ):
        screen.line(row)
    counts = Counter(grade.outcome for grade in grades)
    kinds = ", ".join(f"{counts[outcome]} {outcome}" for outcome in reversed(Outcome) if counts[outcome])
    screen.line(f"{counted(len(grades), 'submission')}: {kinds}")
    return str(screen)
