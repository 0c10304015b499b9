"""A worksheet as the teacher sets it, with the solution that may lie beside it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from stepcheck.check.files import SCRIPT_SUFFIX
from stepcheck.folders import is_within
from stepcheck.script.model import Script, steps_of
from stepcheck.teaching.outcomes import Objection
from stepcheck.teaching.places import places
from stepcheck.teaching.statement import Comparison, open_ends
from stepcheck.teaching.working import Answers, Working

SOLUTION_SUFFIX = ".solution" + SCRIPT_SUFFIX
DEFAULT_STEP_LIMIT = 3
_STEP_LIMIT = re.compile(r"^[ \t]*#[ \t]*step limit:(.*)$", re.MULTILINE)


class WorksheetError(Exception):
    """The worksheet or its solution cannot be used."""


@dataclass(frozen=True)
class Worksheet:
    script: Script
    step_limit: int
    one_step: bool = False  # whether one step may go from a question to its answer
    answers: Answers = field(default_factory=dict)

    def objections(self, submission: Script) -> list[Objection]:
        comparison = Comparison(self.script, submission)
        return comparison.objections or [*Working(comparison).objections(self.step_limit, self.answers, self.one_step)]


def solution_beside(worksheet: Path) -> Path | None:
    path = worksheet.parent / (worksheet.stem + SOLUTION_SUFFIX)
    return path if path.is_file() and is_within(path, worksheet.parent) else None


def set_worksheet(script: Script, solution: Script | None, step_limit: int | None, one_step: bool) -> Worksheet:
    """The limit is the one given, or the script's own, or else the default, raised to admit the solution."""
    has_holes = any(step.is_open for step in steps_of(script.items))
    if not has_holes and not any(place.is_blank for place in places(script.items)):
        raise WorksheetError(f"{script.path} sets no task: it has no `?` and no bare `show`")
    top = next(places(script.items))
    if top.is_blank:
        raise WorksheetError(f"{script.path} has a lone `?` outside any theorem, so nothing says what it stands for")
    if step_limit is None:
        step_limit = _stated_limit(script)
    if solution is None:
        for step, _ in open_ends(script):
            raise WorksheetError(
                f"{script.path}:{step.sign.line}: this chain starts or ends in a hole, so any true line would do;"
                f" write that line out, or give the answer in {script.path.stem}{SOLUTION_SUFFIX}"
            )
        return Worksheet(script, DEFAULT_STEP_LIMIT if step_limit is None else step_limit, one_step)
    working = Working(Comparison(script, solution))
    if step_limit is None:
        step_limit = max([DEFAULT_STEP_LIMIT, *[size for _, size in working.sizes]])
    return Worksheet(script, step_limit, one_step, working.answers)


def _stated_limit(script: Script) -> int | None:
    found = _STEP_LIMIT.search(script.source)
    if found and not re.fullmatch("[0-9]{1,6}", found[1].strip()):
        line = script.source.count("\n", 0, found.start()) + 1
        raise WorksheetError(f"{script.path}:{line}: the step limit must be a whole number, as in `# step limit: 2`")
    return int(found[1]) if found else None
