"""The commands for worksheets."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stepcheck.cli.shared import Budget, Jobs, TimeLimit, checked, colour, refuse, settings_of, stop_at_errors

if TYPE_CHECKING:
    from stepcheck.check.settings import Settings
    from stepcheck.teaching.grading import Grade
    from stepcheck.teaching.worksheet import Worksheet

Solution = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The worksheet filled in. [default: NAME.solution.deriv beside it]")
]


def hint(
    worksheet: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="As far as you have filled it in.")],
    level: Annotated[
        int, typer.Option("--level", "-l", min=1, max=3, metavar="N", help="1: the rule; 2: the part; 3: the line.")
    ] = 1,
    line: Annotated[int, typer.Option(min=1, metavar="N", help="Take the first hole on or after this line.")] = 1,
    solution: Solution = None,
    budget: Budget = None,
    time_limit: TimeLimit = None,
) -> None:
    """Give a hint for a `?` or a bare `show`. Exits 1 when there is none to give."""
    from stepcheck.check.files import Source
    from stepcheck.check.results import FileResult
    from stepcheck.check.workers import Pool
    from stepcheck.render.screen import Screen, Style
    from stepcheck.script import read_script
    from stepcheck.teaching import hints
    from stepcheck.teaching.worksheet import solution_beside

    settings = settings_of(1, budget, time_limit)
    script = read_script(worksheet)
    stop_at_errors([FileResult(script, script.problems, ())])
    gap = next((each for each in hints.gaps(script) if each.step.span.end_line >= line), None)
    if gap is None:
        refuse(f"{worksheet} has no `?` and no bare `show` from line {line} on; write `?` where you are stuck")
    with closing(Pool(settings)) as pool:

        def check(sources: Sequence[Source]) -> list[FileResult]:
            return pool.check(sources, lambda files: None)

        found = None
        if solution := solution or solution_beside(worksheet):
            (solved,) = check([Source(solution, solution.parent)])
            stop_at_errors([solved])
            found = hints.from_solution(script, gap, solved)
        found = found or hints.from_checker(script, gap, check)
    screen = Screen(colour())
    if found is None:
        message = "neither a solution nor a proof by the checker goes on from here"
        screen.diagnostic("no hint", Style.YELLOW, message, script, gap.step.span)
        screen.note("help", "`stepcheck check` shows whether an earlier step is false")
    else:
        screen.diagnostic(f"hint {level} of 3", Style.CYAN, f"from {found.source}", script, gap.step.span)
        last = found.line or "none to give: the checker gets there with no line in between"
        for label, text in [("rule", found.rule), ("look at", found.part), ("next line", last)][:level]:
            screen.note(label, text)
    print(screen)
    raise typer.Exit(0 if found else 1)


def grade(
    worksheet: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The exercise as it was set.")],
    submissions: Annotated[Path, typer.Argument(exists=True, help="A folder of .deriv files, or one such file.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="For grades.csv and each one's feedback.")
    ] = Path("feedback"),
    solution: Solution = None,
    step_limit: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Most operations that one step may change.")
    ] = None,
    one_step: Annotated[bool, typer.Option("--one-step", help="Let one step go from question to answer.")] = False,
    jobs: Jobs = None,
    budget: Budget = None,
    time_limit: TimeLimit = None,
) -> None:
    """Check each submission against a worksheet, and write feedback and a table of outcomes.

    Exits 0 when all pass; 1 otherwise; 2 when the worksheet or its solution cannot be used.
    """
    from stepcheck.render.progress import progress_bar
    from stepcheck.render.screen import printable
    from stepcheck.teaching import feedback, grading
    from stepcheck.teaching.outcomes import Outcome
    from stepcheck.teaching.worksheet import solution_beside

    settings, solution = settings_of(jobs, budget, time_limit), solution or solution_beside(worksheet)
    named = _submitted(submissions, [worksheet, *filter(None, [solution])])
    sheet = _vetted(worksheet, solution, step_limit, one_step, settings)
    with progress_bar(len(named)) as progress:
        grades = grading.grade(sheet, named, settings, progress)
    print(feedback.summary(grades))
    _write(grades, output)
    print(f"the step limit was {sheet.step_limit}; wrote {printable(str(output / 'grades.csv'))} and the feedback")
    raise typer.Exit(0 if all(each.outcome is Outcome.PASSED for each in grades) else 1)


def _submitted(path: Path, teachers: list[Path]) -> dict[str, Path]:
    """By their names within the folder. A link is listed under its own name, to be refused."""
    from stepcheck.check.files import SCRIPT_SUFFIX

    if not path.is_dir():
        return {path.name: path}
    own = {os.path.abspath(each) for each in teachers}  # noqa: PTH100 (links must not be resolved)
    found = {each.relative_to(path): each for each in sorted(path.rglob("*")) if each.suffix.lower() == SCRIPT_SUFFIX}
    named = {
        name.as_posix(): each
        for name, each in found.items()
        if os.path.abspath(each) not in own and not any(part.startswith(".") for part in name.parts)  # noqa: PTH100
    }
    return named or refuse(f"{path} holds no {SCRIPT_SUFFIX} file to grade")


def _vetted(path: Path, solution: Path | None, step_limit: int | None, one_step: bool, settings: Settings) -> Worksheet:
    """The worksheet, once it is known to be sound and its solution to pass."""
    from stepcheck.check.results import Verdict
    from stepcheck.teaching import feedback, grading
    from stepcheck.teaching.outcomes import Outcome
    from stepcheck.teaching.worksheet import WorksheetError, set_worksheet

    files = checked([path, *filter(None, [solution])], settings, papers=False)
    stop_at_errors(files)
    for result in files[0].steps:
        if result.verdict is Verdict.REFUTED and not result.ok:
            refuse(f"{path}:{result.step.sign.line}: the worksheet's own claim is false; see `stepcheck check`")
    try:
        sheet = set_worksheet(files[0].script, files[-1].script if solution else None, step_limit, one_step)
    except WorksheetError as error:
        refuse(str(error))
    if solution:
        model = grading.Grade(str(solution), replace(files[-1], problems=tuple(sheet.objections(files[-1].script))))
        if model.outcome is not Outcome.PASSED:
            print(feedback.feedback(model))
            refuse("the solution itself does not pass; mend it, or loosen the rules with --step-limit or --one-step")
    return sheet


def _write(grades: list[Grade], folder: Path) -> None:
    """A name that cannot be written costs only its own feedback."""
    from stepcheck.render.screen import printable
    from stepcheck.teaching.feedback import feedback, grades_csv

    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "grades.csv").write_text(grades_csv(grades), encoding="utf-8-sig", newline="")
    except OSError as error:
        refuse(f"cannot write to {folder}: {error.strerror}")
    for each in grades:
        path = (folder / each.name).with_suffix(".txt")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(feedback(each), encoding="utf-8")
        except OSError as error:
            print(printable(f"warning: cannot write {path}: {error.strerror}"), file=sys.stderr)
