"""Grading submissions in worker processes, so that a broken or endless one costs only itself."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from stepcheck.check.files import Source
from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.check.settings import Settings
from stepcheck.check.workers import check_files
from stepcheck.script.errors import MAX_FILE_SIZE, START
from stepcheck.script.model import Problem, Script, steps_of
from stepcheck.script.tokens import decoded
from stepcheck.teaching.outcomes import Objection, Outcome
from stepcheck.teaching.worksheet import Worksheet

MOST_STALLS = 2  # steps that hang or crash, after which the rest of a submission is not checked
TIME_LIMITS_IN_ALL = 4  # for one pass over a submission, in units of the limit for a step
_COMPARING = "comparing"
_OF_VERDICT = {
    Verdict.REFUTED: Outcome.WRONG,
    Verdict.OPEN: Outcome.UNFINISHED,
    Verdict.CONDITIONAL: Outcome.CONDITIONAL,
}


@dataclass(frozen=True)
class Grade:
    name: str
    file: FileResult

    @property
    def outcome(self) -> Outcome:
        found = {*map(outcome_of, self.file.problems), *map(outcome_of, self.file.steps)}
        return min(found, key=list(Outcome).index, default=Outcome.NOT_CHECKED)


def outcome_of(finding: Problem | StepResult) -> Outcome:
    if isinstance(finding, Problem):
        return finding.outcome if isinstance(finding, Objection) else Outcome.UNREADABLE
    if finding.ok and finding.verdict is not Verdict.OPEN:
        return Outcome.PASSED
    return _OF_VERDICT.get(finding.verdict, Outcome.NOT_CHECKED)


def grade(
    worksheet: Worksheet,
    submissions: Mapping[str, Path],
    settings: Settings,
    progress: Callable[[float], None] = lambda files: None,
) -> list[Grade]:
    sources = [in_place_of(worksheet.script.path, path) for path in submissions.values()]
    examiner = Examiner(worksheet, TIME_LIMITS_IN_ALL * settings.time_limit)
    files = check_files(sources, replace(settings, checker=examiner), progress)
    return [
        Grade(name, replace(file, script=replace(file.script, path=Path(name))))
        for name, file in zip(submissions, files, strict=True)
    ]


def in_place_of(worksheet: Path, path: Path) -> Source:
    """A submission is read as if it were saved over the worksheet, so that the teacher's imports are the ones used."""
    source = Source(worksheet, worksheet.parent)
    try:
        if path.is_symlink() or not path.is_file():
            return replace(source, refusal="this is not a plain file; a link is not followed")
        with path.open("rb") as file:
            data = file.read(MAX_FILE_SIZE + 1)
        if len(data) > MAX_FILE_SIZE:
            return replace(source, refusal=f"a script may have at most {MAX_FILE_SIZE:,} bytes")
        return replace(source, text=decoded(data))
    except OSError as error:
        return replace(source, refusal=f"the file cannot be read: {error.strerror}")


@dataclass(frozen=True)
class Examiner:
    """What a worker runs on a submission: the worksheet's rules, and then the checker."""

    worksheet: Worksheet
    seconds: float

    def __call__(
        self, script: Script, budget: int, abandoned: Mapping[str, str], starting: Callable[[str], None]
    ) -> Iterator[StepResult | Problem]:
        from stepcheck.check.checker import check_script

        if _COMPARING in abandoned:
            message = f"this could not be compared with the worksheet: {abandoned[_COMPARING]}"
            yield Objection(START, message, outcome=Outcome.NOT_CHECKED)
            return
        starting(_COMPARING)
        objections = self.worksheet.objections(script)
        yield from objections
        if any(each.outcome is Outcome.REJECTED for each in objections):
            return
        waiting = {step.index: step for step in steps_of(script.items)}
        deadline, stalls = time.monotonic() + self.seconds, 0
        for found in check_script(script, budget, abandoned, starting):
            yield found
            if isinstance(found, StepResult):
                del waiting[found.step.index]
                stalls += str(found.step.index) in abandoned
            if stalls >= MOST_STALLS or time.monotonic() > deadline:
                break
        for step in waiting.values():
            yield StepResult(step, Verdict.UNKNOWN, reason="the steps before it used up this submission's time")
