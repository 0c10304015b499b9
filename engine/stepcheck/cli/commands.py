"""The commands. Each imports what it needs when it runs, so that the others stay quick."""

from __future__ import annotations

import os
import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from stepcheck.check.results import FileResult

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

DEFAULT_TIME_LIMIT = 30.0


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def _positive(seconds: float) -> float:
    if not 0 < seconds <= 1e6:
        raise typer.BadParameter("it must be above 0 and at most 1000000")
    return seconds


Paths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH...", help="Scripts, and folders to search for .deriv files.", readable=False),
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, metavar="N", help="Worker processes. [default: the usable cores]")
]
Budget = Annotated[int | None, typer.Option(min=1, metavar="N", help="Units of work for each step.")]
TimeLimit = Annotated[
    float, typer.Option(metavar="SECONDS", callback=_positive, help="Stop a step that takes longer: it is unknown.")
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Ignore stored results. None are stored yet: no effect.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"stepcheck {version('stepcheck')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Check the equation chains of a derivation, step by step."""


@app.command()
def check(
    paths: Paths,
    output_format: Annotated[Format, typer.Option("--format", help="For people, or for programs.")] = Format.TEXT,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show the steps that pass, too.")] = False,
    jobs: Jobs = None,
    budget: Budget = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    no_cache: NoCache = False,
) -> None:
    """Give every step a verdict.

    Exits 0 when each is proved, assumed or as its `expect` says; 1 otherwise; 2 when a file has errors.
    """
    from stepcheck.render.data import results_json
    from stepcheck.render.terminal import results_text

    files = _checked(paths, jobs, budget, time_limit)
    as_json = output_format is Format.JSON
    print(results_json(files) if as_json else results_text(files, verbose=verbose, colour=_colour()))
    raise typer.Exit(_status(files))


@app.command()
def explain(
    place: Annotated[str, typer.Argument(metavar="FILE:LINE", help="A script, and a line that holds a step.")],
    budget: Budget = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
) -> None:
    """Show how a step was proved, down to the axioms."""
    from stepcheck.render.terminal import explanation

    found = re.fullmatch(r"(.+?):([0-9]{1,9})(:[0-9]+)?", place)  # a column, as diagnostics print one, is ignored
    if not found or os.path.isdir(found[1]):  # noqa: PTH112
        _refuse(f"expected a script and a line, as in proof.deriv:12, not `{place}`")
    line = int(found[2])
    (file,) = _checked([Path(found[1])], 1, budget, time_limit)
    _stop_at_errors([file])
    results = [each for each in file.steps if each.step.sign.line == line] or [
        each for each in file.steps if each.step.span.line <= line <= each.step.span.end_line
    ]
    if not results:
        nearest = min((each.step.sign.line for each in file.steps), key=lambda at: abs(at - line), default=None)
        _refuse(f"{found[1]} has no step on line {line}" + (f"; the nearest is on line {nearest}" if nearest else ""))

    from stepcheck.check.foundations import axioms_under

    print(explanation(file.script, results, axioms_under, colour=_colour()))
    raise typer.Exit(0 if all(each.ok for each in results) else 1)


@app.command()
def library(
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORDS]...", help="Each must occur in a fact.")] = None,
    axioms: Annotated[bool, typer.Option("--axioms", help="Only the axioms, on which all else rests.")] = False,
) -> None:
    """List the library's facts, or search them."""
    from stepcheck.check.foundations import library_facts
    from stepcheck.render.findings import mentions
    from stepcheck.render.terminal import library_text

    facts = [fact for fact in library_facts() if not axioms or fact.source == "library axiom"]
    facts = [fact for fact in facts if mentions(fact, words or [])]
    print(library_text(facts, colour=_colour()))
    raise typer.Exit(0 if facts else 1)


@app.command()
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
        files = _checked(paths, jobs, budget, time_limit)
        _stop_at_errors(files)
        write_report(files, output)
    except ReportError as error:
        _refuse(str(error))
    print(results_text(files, colour=_colour()), f"wrote {printable(str(output))}", sep="\n")
    raise typer.Exit(_status(files))


def _stop_at_errors(files: list[FileResult]) -> None:
    from stepcheck.render.terminal import results_text

    if any(file.problems for file in files):
        print(results_text(files, colour=_colour()))
        raise typer.Exit(2)


def _checked(paths: list[Path], jobs: int | None, budget: int | None, time_limit: float) -> list[FileResult]:
    from stepcheck.check.files import find_scripts
    from stepcheck.check.workers import RECURSION_LIMIT, Settings, check_files
    from stepcheck.render.progress import progress_bar

    sys.setrecursionlimit(RECURSION_LIMIT)
    sources = find_scripts(paths)
    with progress_bar(len(sources)) as progress:
        return check_files(sources, Settings(time_limit, jobs, budget), progress)


def _status(files: list[FileResult]) -> int:
    return 2 if any(file.problems for file in files) else 0 if all(file.ok for file in files) else 1


def _colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _refuse(message: str) -> NoReturn:
    from stepcheck.render.page import printable

    print("error:", printable(message), file=sys.stderr)
    raise typer.Exit(2)
