"""A file that a paper includes is checked as a part of that paper, with its macros and earlier equations."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from stepcheck.check.files import Source
from stepcheck.check.results import FileResult
from stepcheck.folders import is_within
from stepcheck.paper.model import Manuscript
from stepcheck.script.errors import START
from stepcheck.script.model import Chain, Problem

_MOST_CANDIDATES = 50


def may_be_included(source: Source) -> bool:
    return source.path.suffix.lower() == ".tex" and r"\documentclass" not in (source.text or "")


def in_its_paper(source: Source) -> Source:
    """The paper is sought in the file's folder and those above it, as far as the root."""
    if not may_be_included(source):
        return source
    folders = [folder for folder in source.path.parents if is_within(folder, source.root)]
    candidates = (path for folder in folders for path in sorted(folder.glob("*.tex")) if path != source.path)
    for path in islice(candidates, _MOST_CANDIDATES):
        if os.path.isfile(path) and is_within(path, source.root) and _includes(path, source):  # noqa: PTH113
            return replace(source, path=path, edited=source.path)
    return source


def _includes(paper: Path, part: Source) -> bool:
    from stepcheck.paper.sources import PaperError, Sources

    sources = Sources(part.root)
    with suppress(PaperError):
        for _ in sources.tokens(paper):
            if r"\documentclass" not in sources.files[0][1]:
                return False
    return any(_is_same(path, part.path) for path, _ in sources.files[1:])


def own_part(result: FileResult, path: Path) -> FileResult:
    """What concerns one of a paper's files. An error in another is shown at the top of this one."""
    paper = result.script
    if not isinstance(paper, Manuscript):
        return result
    files = {None: paper.path} | {place: part.path for place, part in enumerate(paper.included)}
    home = next((place for place, each in files.items() if _is_same(each, path)), -1)
    chains = [each for each in paper.items if isinstance(each, Chain) and paper.homes.get(each.steps[0].index) == home]
    steps = [each for each in result.steps if paper.homes.get(each.step.index) == home]
    problems = result.problems if home is None else [_elsewhere(each, paper.path) for each in result.problems]
    return FileResult(replace(paper, items=tuple(chains)), tuple(problems), tuple(steps))


def _elsewhere(problem: Problem, path: Path) -> Problem:
    return Problem(START, f"{path.name}:{problem.span.line}:{problem.span.column}: {problem.message}", problem.help)


def _is_same(first: Path, second: Path) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)
