"""From a paper to a script."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from stepcheck.cli.shared import Budget, TimeLimit, checked, refuse, settings_of, stop_at_errors


def import_paper(
    paper: Annotated[Path, typer.Argument(metavar="PAPER", help="A .tex or .md file.", readable=False)],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="The script. [default: PAPER's name, .deriv]")
    ] = None,
    budget: Budget = None,
    time_limit: TimeLimit = None,
) -> None:
    """Write a paper's equations as a script to edit, with the declarations and conditions that were inferred.

    An existing file is never overwritten.
    """
    from stepcheck.check.files import PAPER_SUFFIXES, SCRIPT_SUFFIX
    from stepcheck.render.draft import draft
    from stepcheck.render.findings import tally
    from stepcheck.render.screen import printable

    if paper.suffix.lower() not in PAPER_SUFFIXES:
        refuse(f"expected a .tex or .md file, not `{paper}`")
    output = output or paper.with_suffix(SCRIPT_SUFFIX)
    files = checked([paper], settings_of(1, budget, time_limit), papers=True)
    stop_at_errors(files)
    text = draft(files)
    try:
        with output.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        refuse(f"cannot write `{output}`: {str(error.strerror).lower()}; choose another name with -o")
    print(f"wrote {printable(str(output))} from {tally(result for file in files for result in file.steps)}")
