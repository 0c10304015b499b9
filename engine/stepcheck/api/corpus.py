"""Checking many files, here or on an executor."""

from __future__ import annotations

import os
import traceback
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, as_completed
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from uuid import UUID, uuid4

from stepcheck.api.checking import AnyPath, Options, checked
from stepcheck.api.engine import exclusive
from stepcheck.api.results import Result
from stepcheck.check.files import Source, find_scripts


def check_many(
    paths: AnyPath | Iterable[AnyPath],
    executor: Executor | None = None,
    *,
    time_limit: float | None = None,
    budget: int | None = None,
    cache: bool = True,
) -> Iterator[Result]:
    """Yield a result for each file as it is finished. A folder stands for the scripts and papers under it.

    With no `executor` the files are checked here, in order, as they are asked for. With one, all are submitted at once,
    and closing the iterator cancels those that have not begun. A file that fails in any way gives a result with
    `errors`. The options are those of `check_file`.
    """
    options = Options(time_limit, budget, cache)
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    tasks = (_Task(source, options) for path in named for source in _sources(Path(path)))
    if executor is None:
        return (_run(task) for task in tasks)
    return _as_finished({executor.submit(_run, task): task for task in tasks})


@dataclass(frozen=True)
class _Task:
    source: Source
    options: Options
    folder: Path = field(default_factory=Path.cwd)  # an executor's own may be another
    ticket: UUID = field(default_factory=uuid4)  # Dask gives equal calls one result, though the file may have changed


def _run(task: _Task) -> Result:
    source = task.source
    try:
        if Path.cwd() != task.folder:
            source = replace(source, path=task.folder / source.path, root=task.folder / source.root)
        result = checked(source, task.options)
    except Exception as error:
        return _failed(task, error)
    names = {
        step.path: task.source.path.parent / os.path.relpath(step.path, source.path.parent) for step in result.steps
    }
    steps = [replace(step, path=str(names[step.path])) for step in result.steps]
    return replace(result, path=str(task.source.path), steps=steps)


def _as_finished(pending: dict[Future[Result], _Task]) -> Iterator[Result]:
    try:
        for future in as_completed(pending):
            task = pending.pop(future)
            try:
                result = future.result()
            except Exception as error:
                result = _failed(task, error)
            yield result
    finally:
        for future in pending:
            future.cancel()


def _failed(task: _Task, error: BaseException) -> Result:
    cause = traceback.format_exception_only(error)[0].splitlines()[0]
    return checked(replace(task.source, refusal=f"the check did not finish: {cause}"), Options(cache=False))


def _sources(path: Path) -> list[Source]:
    """In a folder, a file that a paper includes is checked as a part of it, and not again on its own."""
    sources = find_scripts([path], papers=True)
    papers = [source for source in sources if source.path.suffix == ".tex" and not source.refusal]
    included = {part for paper in papers for part in _included(paper)} if papers[1:] else set()
    return [source for source in sources if os.path.realpath(source.path) not in included]


@exclusive
def _included(paper: Source) -> list[str]:
    from stepcheck.paper.sources import PaperError, Sources

    sources = Sources(paper.root)
    with suppress(PaperError):  # which its check will report
        list(sources.tokens(paper.path))
        return [os.path.realpath(path) for path, _ in sources.files[1:]]
    return []
