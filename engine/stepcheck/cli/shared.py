"""The options and the steps that several commands have in common."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from stepcheck.check.results import FileResult
    from stepcheck.check.settings import Settings


def _positive(seconds: float | None) -> float | None:
    from stepcheck.check.settings import LONGEST_TIME_LIMIT

    if seconds is not None and not 0 < seconds <= LONGEST_TIME_LIMIT:
        raise typer.BadParameter(f"it must be above 0 and at most {LONGEST_TIME_LIMIT}")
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
    float | None,
    typer.Option(metavar="SECONDS", callback=_positive, help="Stop a step that takes longer: it is unknown."),
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither use stored results nor store any.")]
Watch = Annotated[bool, typer.Option("--watch", "-w", help="Run again at each change to the files, until Ctrl-C.")]


def stop_at_errors(files: list[FileResult]) -> None:
    from stepcheck.render.terminal import results_text

    if any(file.problems for file in files):
        print(results_text(files, colour=colour()))
        raise typer.Exit(2)


def settings_of(jobs: int | None, budget: int | None, time_limit: float | None, no_cache: bool = False) -> Settings:
    """This also gives the process the depth of recursion that printing terms needs."""
    from stepcheck.check.settings import RECURSION_LIMIT, Settings

    sys.setrecursionlimit(RECURSION_LIMIT)
    return Settings(time_limit or Settings.time_limit, jobs, budget, cache=not no_cache)


def checked(paths: list[Path], settings: Settings, papers: bool) -> list[FileResult]:
    with _checking(paths, settings, papers) as check:
        return check()


@contextmanager
def _checking(paths: list[Path], settings: Settings, papers: bool) -> Iterator[Callable[[], list[FileResult]]]:
    """Gives a function that checks the files as they are then. The workers stay up between calls."""
    from stepcheck.check.files import find_scripts
    from stepcheck.check.workers import Pool
    from stepcheck.render.progress import progress_bar

    def check() -> list[FileResult]:
        sources = find_scripts(paths, papers)
        with progress_bar(len(sources)) as progress:
            return pool.check(sources, progress)

    with closing(Pool(settings)) as pool:
        yield check


def conclude(
    paths: list[Path],
    settings: Settings,
    show: Callable[[list[FileResult]], None],
    *,
    papers: bool,
    watch: bool,
    also: Sequence[Path] = (),
) -> NoReturn:
    """Check, show the results and exit; or go on doing so as the files, or those in `also`, change."""
    from stepcheck.check.files import find_scripts

    with _checking(paths, settings, papers) as check:
        if not watch:
            show(files := check())
            raise typer.Exit(_status(files))

        from stepcheck.cli.watching import keep_running

        def run() -> list[Path]:
            files = check()
            with suppress(typer.Exit):  # an error ends only this run
                show(files)
            sys.stdout.flush()
            return [path for file in files for path in file.script.inputs]

        keep_running(run, lambda: [*paths, *also, *[source.path for source in find_scripts(paths, papers)]])
    raise typer.Exit(0)


def _status(files: list[FileResult]) -> int:
    return 2 if any(file.problems for file in files) else 0 if all(file.ok for file in files) else 1


def colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def refuse(message: str) -> NoReturn:
    from stepcheck.render.screen import printable

    print("error:", printable(message), file=sys.stderr)
    raise typer.Exit(2)
