"""The options and the steps that several commands have in common."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from stepcheck.check.results import FileResult

DEFAULT_TIME_LIMIT = 30.0


def _positive(seconds: float) -> float:
    if not 0 < seconds <= 1e6:
        raise typer.BadParameter("it must be above 0 and at most 1000000")
    return seconds


Paths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH...", help="Files, and folders to search for them.", readable=False),
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, metavar="N", help="Worker processes. [default: the usable cores]")
]
Budget = Annotated[int | None, typer.Option(min=1, metavar="N", help="Units of work for each step.")]
TimeLimit = Annotated[
    float, typer.Option(metavar="SECONDS", callback=_positive, help="Stop a step that takes longer: it is unknown.")
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither use stored results nor store any.")]


def stop_at_errors(files: list[FileResult]) -> None:
    from stepcheck.render.terminal import results_text

    if any(file.problems for file in files):
        print(results_text(files, colour=colour()))
        raise typer.Exit(2)


def checked(
    paths: list[Path], jobs: int | None, budget: int | None, time_limit: float, papers: bool = False, cache: bool = True
) -> list[FileResult]:
    from stepcheck.check.files import find_scripts
    from stepcheck.check.workers import RECURSION_LIMIT, Settings, check_files
    from stepcheck.render.progress import progress_bar

    sys.setrecursionlimit(RECURSION_LIMIT)
    sources = find_scripts(paths, papers)
    with progress_bar(len(sources)) as progress:
        return check_files(sources, Settings(time_limit, jobs, budget, cache=cache), progress)


def status(files: list[FileResult]) -> int:
    return 2 if any(file.problems for file in files) else 0 if all(file.ok for file in files) else 1


def colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def refuse(message: str) -> NoReturn:
    from stepcheck.render.page import printable

    print("error:", printable(message), file=sys.stderr)
    raise typer.Exit(2)
