"""Checks in worker processes, so that a hang or a crash costs one step and never the run.

A worker reads a script and reports each task before it starts. When one hangs or crashes, the script is run again
with that task abandoned.
"""

from __future__ import annotations

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from stepcheck.check.files import Source
from stepcheck.check.papers.parts import by_file
from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.script.model import Problem, Script, Span, Step, steps_of

Checker = Callable[[Script, int, Mapping[str, str], Callable[[str], None]], Iterator[StepResult | Problem]]

RECURSION_LIMIT = 10_000
MEMORY_LIMIT = 4 << 30
WHOLE_FILE = Span(1, 1, 1, 1)
_TIME_TO_READ = 120.0  # seconds for all that comes before a script's first task
_GRACE = 10.0  # seconds past a limit, after which a worker that nobody killed ends itself


@dataclass(frozen=True)
class Settings:
    time_limit: float  # seconds for each task
    jobs: int | None = None  # by default, the usable cores
    budget: int | None = None  # by default, the checker's own
    checker: Checker | None = None  # by default `check_script`, which only the workers import


def check_files(
    sources: Sequence[Source], settings: Settings, progress: Callable[[float], None] = lambda files: None
) -> list[FileResult]:
    """A result for each source, in order. `progress` is told now and then how many files' worth is done."""
    with closing(Pool(settings)) as pool:
        return pool.check(sources, progress)


class Pool:
    """Workers that stay up from one check to the next, with the library loaded."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._workers: list[_Worker] = []

    def check(self, sources: Sequence[Source], progress: Callable[[float], None]) -> list[FileResult]:
        """`progress` may raise to give up, which kills the workers."""
        jobs = [_Job(source) for source in sources]
        waiting = deque(job for job in jobs if not job.source.refusal)
        size = self._settings.jobs or usable_cores()
        workers = self._workers
        try:
            while True:
                for worker in workers:
                    if waiting and not worker.job:
                        worker.begin(waiting.popleft())
                while waiting and len(workers) < size:
                    workers.append(_Worker(self._settings))
                    workers[-1].begin(waiting.popleft())
                busy = [worker for worker in workers if worker.job]
                if not busy:
                    return by_file([job.result() for job in jobs])
                progress(len(jobs) - len(waiting) - sum(1 - worker.job.share for worker in busy if worker.job))
                wait([worker.pipe for worker in busy], timeout=0.2)
                waiting.extendleft([job for worker in busy if (job := worker.attend())])
                workers[:] = [worker for worker in workers if not worker.pipe.closed]
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        while self._workers:
            self._workers.pop().kill()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@dataclass
class _Job:
    """One script, and what has been heard of it."""

    source: Source
    script: Script | None = None
    steps: dict[int, Step] = field(default_factory=dict)
    results: dict[int, StepResult] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    task: str | None = None
    abandoned: dict[str, str] = field(default_factory=dict)
    failure: str = "the checker gave no verdict"

    @property
    def share(self) -> float:
        return len(self.results) / max(len(self.steps), 1)

    def abandon(self, reason: str) -> bool:
        """Give up the current task, and say whether another run could get further."""
        task, self.task, self.failure = self.task, None, reason
        if task is None or task in self.abandoned:
            return False
        self.abandoned[task] = reason
        self.results.clear()
        self.problems.clear()
        return True

    def result(self) -> FileResult:
        if self.script is None:
            problem = Problem(WHOLE_FILE, self.source.refusal or f"cannot read this file: {self.failure}")
            return FileResult(Script(self.source.path, "", "", (), {}, (problem,)), (problem,), ())
        problems = tuple(dict.fromkeys([*self.script.problems, *self.problems]))
        steps = [
            self.results.get(index) or StepResult(step, Verdict.UNKNOWN, reason=self.failure)
            for index, step in self.steps.items()
            if index in self.results or not problems
        ]
        return FileResult(self.script, problems, tuple(steps))


class _Worker:
    """The parent's handle on one process."""

    def __init__(self, settings: Settings) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, settings), daemon=True)
        self.process.start()
        far_end.close()
        self.time_limit = settings.time_limit
        self.job: _Job | None = None
        self.since = time.monotonic()

    def begin(self, job: _Job) -> None:
        self.job, self.since = job, time.monotonic()
        with suppress(OSError):  # `attend` finds out why
            self.pipe.send((job.source, job.abandoned))

    def attend(self) -> _Job | None:
        """Take in what the worker has said. Return its job if that has to be run again."""
        job = self.job
        assert job is not None
        failure = self._listen(job)
        if not failure:
            return None
        self.kill()
        return job if job.abandon(failure) else None

    def _listen(self, job: _Job) -> str:
        """Why the worker failed, if it did."""
        try:
            while self.pipe.poll():
                match self.pipe.recv():
                    case "read", script:
                        job.script, job.steps = script, {step.index: step for step in steps_of(script.items)}
                    case "starting", task:
                        job.task, self.since = task, time.monotonic()
                    case "step", index, fields:
                        job.results[index] = StepResult(job.steps[index], **fields)
                    case "problem", problem:
                        job.problems.append(problem)
                    case "failed", reason:
                        return str(reason)
                    case "done":
                        self.job = None
                        return ""
        except (EOFError, OSError):
            self.process.join(_GRACE)
            return f"the checker crashed ({_cause_of_death(self.process.exitcode)})"
        limit = _TIME_TO_READ if job.task is None else self.time_limit
        return f"the time limit of {limit:g} s ran out" if time.monotonic() - self.since > limit else ""

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _cause_of_death(status: int | None) -> str:
    return str(signal.strsignal(-status)).lower() if status and status < 0 else f"exit status {status}"


def _serve(pipe: Connection, settings: Settings) -> None:
    """A worker's life: check one script after another, until it is killed."""
    _prepare_process()
    with suppress(EOFError, OSError), Path(os.devnull).open("w") as nowhere:

        def allow(seconds: float) -> None:
            # This timer needs no GIL, so it also ends an orphan that is stuck in native code.
            faulthandler.dump_traceback_later(seconds + _GRACE, exit=True, file=nowhere)

        def starting(task: str) -> None:
            allow(settings.time_limit)
            pipe.send(("starting", task))

        while True:
            source, abandoned = pipe.recv()
            allow(_TIME_TO_READ)
            try:
                for message in _messages(source, abandoned, settings, starting):
                    pipe.send(message)
            except Exception as error:
                pipe.send(("failed", f"the checker crashed ({_described(error)})"))
            faulthandler.cancel_dump_traceback_later()


def _messages(
    source: Source, abandoned: Mapping[str, str], settings: Settings, starting: Callable[[str], None]
) -> Iterator[Any]:
    script, check = (_paper if source.is_paper else _script)(source, settings)
    yield "read", script
    if not script.problems:
        for found in check(abandoned, starting):
            if isinstance(found, Problem):
                yield "problem", found
            else:  # the parent has the step already
                yield "step", found.step.index, {name: value for name, value in vars(found).items() if name != "step"}
    yield "done"


def _script(source: Source, settings: Settings) -> tuple[Script, Callable[..., Iterator[StepResult | Problem]]]:
    from stepcheck.check.checker import DEFAULT_BUDGET, check_script
    from stepcheck.script import parse_script, read_script

    place = source.path, source.root
    script = read_script(*place) if source.text is None else parse_script(source.text, *place)
    return script, partial(settings.checker or check_script, script, settings.budget or DEFAULT_BUDGET)


def _paper(source: Source, settings: Settings) -> tuple[Script, Callable[..., Iterator[StepResult | Problem]]]:
    from stepcheck.check.papers.checker import DEFAULT_BUDGET, check_paper
    from stepcheck.paper.reader import read_paper

    paper = read_paper(source.path, source.root)
    return paper.script, partial(check_paper, paper, settings.budget or DEFAULT_BUDGET)


def _described(error: Exception) -> str:
    """The error, and the innermost place of its traceback, as a bug report would need them."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    summary = traceback.format_exception_only(error)[0].splitlines()[0]
    return f"{summary[:200]}, at {Path(place.filename).name}:{place.lineno}"


def _prepare_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which kills its workers
    os.dup2(2, 1)  # whatever a library prints stays out of the results
    sys.setrecursionlimit(RECURSION_LIMIT)
    threading.Thread(target=_follow_parent, daemon=True).start()
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
