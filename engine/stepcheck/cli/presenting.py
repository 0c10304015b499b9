"""The commands that typeset scripts for people."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from stepcheck.cli.shared import (
    DEFAULT_TIME_LIMIT,
    Budget,
    Jobs,
    NoCache,
    Paths,
    TimeLimit,
    checked,
    colour,
    refuse,
    status,
    stop_at_errors,
)


def report(
    paths: Paths,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="The .tex or .pdf file to write.")],
    jobs: Jobs = None,
    budget: Budget = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    no_cache: NoCache = False,
) -> None:
    """Check scripts and typeset them as an appendix.

    A step that does not pass is marked on the page, and the exit status is then 1.
    """
    from stepcheck.render.page import printable
    from stepcheck.render.report import ReportError, check_destination, write_report
    from stepcheck.render.terminal import results_text

    try:
        check_destination(output, paths)
        files = checked(paths, jobs, budget, time_limit)
        stop_at_errors(files)
        write_report(files, output)
    except ReportError as error:
        refuse(str(error))
    print(results_text(files, colour=colour()), f"wrote {printable(str(output))}", sep="\n")
    raise typer.Exit(status(files))
