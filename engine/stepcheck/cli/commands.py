"""The commands. Each imports what it needs when it runs, so that the others stay quick."""

from __future__ import annotations

import os
import re
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stepcheck.cli import importing, presenting, starting, teaching
from stepcheck.cli.shared import (
    Budget,
    Jobs,
    NoCache,
    Paths,
    TimeLimit,
    Watch,
    checked,
    colour,
    conclude,
    refuse,
    settings_of,
    stop_at_errors,
)

if TYPE_CHECKING:
    from stepcheck.check.results import FileResult

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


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
    output_format: Annotated[Format, typer.Option("--format", help="For people, programs or CI.")] = Format.TEXT,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show the steps that pass, too.")] = False,
    jobs: Jobs = None,
    budget: Budget = None,
    time_limit: TimeLimit = None,
    no_cache: NoCache = False,
    watch: Watch = False,
) -> None:
    """Give a verdict to every step of .deriv scripts, and of .tex and .md papers.

    Exits 0 when each is proved, assumed or as its `expect` says; 1 otherwise; 2 when a file has errors.
    A paper fails only if a step is refuted.
    """

    def show(files: list[FileResult]) -> None:
        if output_format is Format.JSON:
            from stepcheck.render.data import results_json

            print(results_json(files))
        elif output_format is Format.GITHUB:
            from stepcheck.render.github import results_github

            print(results_github(files))
        else:
            from stepcheck.render.terminal import results_text

            print(results_text(files, verbose=verbose, colour=colour()))

    conclude(paths, settings_of(jobs, budget, time_limit, no_cache), show, papers=True, watch=watch)


@app.command()
def explain(
    place: Annotated[str, typer.Argument(metavar="FILE:LINE", help="A script, and a line that holds a step.")],
    budget: Budget = None,
    time_limit: TimeLimit = None,
) -> None:
    """Show how a step was proved, down to the axioms."""
    from stepcheck.render.terminal import explanation

    found = re.fullmatch(r"(.+?):([0-9]{1,9})(:[0-9]+)?", place)  # a column, as diagnostics print one, is ignored
    if not found or os.path.isdir(found[1]):  # noqa: PTH112
        refuse(f"expected a script and a line, as in proof.deriv:12, not `{place}`")
    line = int(found[2])
    file, *_ = checked([Path(found[1])], settings_of(1, budget, time_limit), papers=True)
    stop_at_errors([file])
    results = [each for each in file.steps if each.step.sign.line == line] or [
        each for each in file.steps if each.step.span.line <= line <= each.step.span.end_line
    ]
    if not results:
        nearest = min((each.step.sign.line for each in file.steps), key=lambda at: abs(at - line), default=None)
        refuse(f"{found[1]} has no step on line {line}" + (f"; the nearest is on line {nearest}" if nearest else ""))

    from stepcheck.check.foundations import axioms_under

    print(explanation(file.script, results, axioms_under, colour=colour()))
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
    print(library_text(facts, colour=colour()))
    raise typer.Exit(0 if facts else 1)


@app.command()
def lsp(
    stdio: Annotated[bool, typer.Option("--stdio", help="Accepted, since some editors pass it.")] = False,
    budget: Budget = None,
    time_limit: TimeLimit = None,
    no_cache: NoCache = False,
) -> None:
    """Serve an editor, by the Language Server Protocol on standard input and output."""
    from stepcheck.lsp.server import serve

    serve(settings_of(1, budget, time_limit, no_cache))


app.command()(starting.new)
app.command("import")(importing.import_paper)
app.command()(presenting.report)
app.command()(presenting.serve)
app.command()(teaching.hint)
app.command()(teaching.grade)
