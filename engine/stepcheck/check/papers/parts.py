"""The results of a paper that includes other files, file by file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from stepcheck.check.results import FileResult
from stepcheck.paper.model import Manuscript


def by_file(results: Sequence[FileResult]) -> list[FileResult]:
    """A file that a paper includes is reported as a part of it, and not again on its own."""
    papers = [each.script for each in results if isinstance(each.script, Manuscript)]
    included = {os.path.realpath(part.path) for paper in papers for part in paper.included}
    whole = [each for each in results if not included or os.path.realpath(each.script.path) not in included]
    return [part for each in whole for part in _parts(each)]


def _parts(result: FileResult) -> Iterator[FileResult]:
    paper = result.script
    if not isinstance(paper, Manuscript):
        yield result
        return
    for place, script in [(None, paper), *enumerate(paper.included)]:
        steps = tuple(each for each in result.steps if paper.homes.get(each.step.index) == place)
        if steps or place is None:
            yield FileResult(script, result.problems if place is None else (), steps)
