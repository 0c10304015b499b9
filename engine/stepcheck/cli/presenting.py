"""The commands that typeset scripts for people."""

from __future__ import annotations

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from stepcheck.cli.shared import (
    Budget,
    Jobs,
    NoCache,
    Paths,
    TimeLimit,
    Watch,
    colour,
    conclude,
    refuse,
    settings_of,
    stop_at_errors,
)

if TYPE_CHECKING:
    from stepcheck.check.results import FileResult


def report(
    paths: Paths,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="A .tex, .pdf, .html or .md file.")],
    fragment: Annotated[bool, typer.Option("--fragment", help="LaTeX for \\input, with no preamble.")] = False,
    template: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A Jinja template to use in place of ours.")
    ] = None,
    width: Annotated[
        int | None,
        typer.Option(min=15, max=200, metavar="EMS", help="Length of a line. [default: 41; 20 in a fragment]"),
    ] = None,
    jobs: Jobs = None,
    budget: Budget = None,
    time_limit: TimeLimit = None,
    no_cache: NoCache = False,
    watch: Watch = False,
) -> None:
    """Check scripts and typeset them as an appendix or a web page.

    A step that does not pass is marked on the page, and the exit status is then 1.
    """
    from stepcheck.render.report import ReportError, Request, write_report
    from stepcheck.render.screen import printable
    from stepcheck.render.terminal import results_text

    def show(files: list[FileResult]) -> None:
        stop_at_errors(files)
        try:
            write_report(files, request)
        except ReportError as error:
            refuse(str(error))
        print(results_text(files, colour=colour()), f"wrote {printable(str(output))}", sep="\n")

    request = Request(output, fragment, template, width)
    try:
        (replace(request, template=None) if watch else request).check(paths)  # a template may yet be mended
    except ReportError as error:
        refuse(str(error))
    settings = settings_of(jobs, budget, time_limit, no_cache)
    conclude(paths, settings, show, papers=False, watch=watch, also=[template] if template else [])


def serve(
    folder: Annotated[
        Path,
        typer.Argument(exists=True, file_okay=False, help="Its scripts fill the menu, and imports stay within it."),
    ] = Path(),
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, when run from a terminal.")] = True,
    budget: Budget = None,
    time_limit: TimeLimit = None,
) -> None:
    """Open a playground that checks a script as you type. It listens on this machine only."""
    import webbrowser

    from stepcheck.playground import Playground

    try:
        playground = Playground(folder, port, settings_of(1, budget, time_limit))
    except OSError as error:
        refuse(f"cannot listen on port {port}: {error.strerror}")
    with playground, suppress(KeyboardInterrupt):
        print(f"The playground is at {playground.url}", "Press Ctrl-C to stop it.", sep="\n", flush=True)
        if browser and sys.stdout.isatty():
            Thread(target=webbrowser.open, args=[playground.url], daemon=True).start()
        playground.serve_forever()
