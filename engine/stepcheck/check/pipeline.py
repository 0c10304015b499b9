"""From a source to its result: the one path that every interface takes.

`run` reads and checks a file, here or in a worker, and a `Job` puts what it says together.
"""

from __future__ import annotations

import os
import time
import traceback
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from stepcheck.backstop import watch
from stepcheck.check.files import Source
from stepcheck.check.fingerprints import Stamp, stamp
from stepcheck.check.papers.parts import by_file
from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.check.settings import Settings
from stepcheck.check.store import MISSING, Store, opened_store
from stepcheck.script.model import Problem, Script, Span, Step, steps_of

WHOLE_FILE = Span(1, 1, 1, 1)
_CLOCK_TICK = 20_000_000  # nanoseconds by which a file's time can lag
Checking = Callable[..., Iterator[StepResult | Problem]]


def check_here(source: Source, settings: Settings) -> list[FileResult]:
    """In this process, so with no time limit. A paper gives a result for each of its files."""
    job = Job(source)
    with closing(opened_store(settings.cache)) as store:
        is_wanted = not source.refusal and not job.recall(store, settings)
        while is_wanted:
            try:
                run(source, job.abandoned, settings, job.hear)
                is_wanted = False
            except Exception as error:
                is_wanted = job.abandon(crash(error))
        job.remember(store, settings)
    return by_file([job.result()])


@dataclass
class Job:
    """One file, and what has been heard of it."""

    source: Source
    script: Script | None = None
    steps: dict[int, Step] = field(default_factory=dict)
    results: dict[int, StepResult] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    task: str | None = None
    abandoned: dict[str, str] = field(default_factory=dict)
    failure: str = "the checker gave no verdict"
    stamps: tuple[Stamp, ...] = ()  # of the files that it was read from, if its result may be stored

    @property
    def share(self) -> float:
        return len(self.results) / max(len(self.steps), 1)

    def hear(self, message: Any) -> None:
        match message:
            case "read", script:
                self.script, self.steps = script, {step.index: step for step in steps_of(script.items)}
            case "starting", task:
                self.task = task
            case "step", index, fields:
                self.results[index] = StepResult(**{"step": self.steps[index], **fields})
            case "problem", problem:
                self.problems.append(problem)
            case "done", stamps:
                self.stamps = stamps

    def abandon(self, reason: str) -> bool:
        """Give up the current task, and say whether another run could get further."""
        task, self.task, self.failure = self.task, None, reason
        if task is None or task in self.abandoned:
            return False
        self.abandoned[task] = reason
        self.results.clear()
        self.problems.clear()
        return True

    def result(self, finished: bool = True) -> FileResult:
        """Until it is finished, it has only the steps that are judged."""
        if self.script is None:
            problem = Problem(WHOLE_FILE, self.source.refusal or f"cannot read this file: {self.failure}")
            return FileResult(Script(self.source.path, "", "", (), {}, (problem,)), (problem,), ())
        problems = tuple(dict.fromkeys([*self.script.problems, *self.problems]))
        steps = [
            self.results.get(index) or StepResult(step, Verdict.UNKNOWN, reason=self.failure)
            for index, step in self.steps.items()
            if index in self.results or (finished and not problems)
        ]
        return FileResult(self.script, problems, tuple(steps))

    def recall(self, store: Store, settings: Settings) -> bool:
        """Take the stored result, if none of the files has changed."""
        if not _is_storable(self.source, settings) or (stored := store.get(self._key(settings))) is MISSING:
            return False
        stamps, *heard = stored
        if any(stamp(each.path, self.source.root) != each for each in stamps):
            return False
        self.script, self.steps, self.results, self.problems = heard
        return True

    def remember(self, store: Store, settings: Settings) -> None:
        if self.stamps:
            store.put(self._key(settings), (self.stamps, self.script, self.steps, self.results, self.problems))

    def _key(self, settings: Settings) -> Hashable:
        path, root = self.source.path, self.source.root
        return "file", path, os.path.realpath(path), os.path.realpath(root), settings.budget


def run(source: Source, abandoned: Mapping[str, str], settings: Settings, say: Callable[[Any], None]) -> None:
    """Each task is announced before it runs. Those in `abandoned` are not run."""

    def starting(task: str) -> None:
        say(("starting", task))

    def tell(found: StepResult | Problem) -> None:
        if isinstance(found, Problem):
            say(("problem", found))
        else:  # the job has a script's step already, but a paper's may have been judged on another reading
            fields = {name: value for name, value in vars(found).items() if name != "step" or found.step.in_paper}
            say(("step", found.step.index, fields))

    begun, is_on_time = time.time_ns(), watch()
    with closing(opened_store(settings.cache)) as store:
        script, check = _paper(source, settings, store) if source.is_paper else _script(source, settings, store, tell)
        is_storable = _is_storable(source, settings) and not script.problems and not abandoned
        stamps = _stamps(script, source.root, begun) if is_storable else ()
        say(("read", script))
        for found in () if script.problems else check(abandoned, starting):
            tell(found)
    say(("done", stamps if is_on_time() else ()))


def crash(error: Exception) -> str:
    """The error, and the innermost place of its traceback, as a bug report would need them."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    summary = traceback.format_exception_only(error)[0].splitlines()[0]
    return f"the checker crashed ({summary[:200]}, at {Path(place.filename).name}:{place.lineno})"


def _script(
    source: Source, settings: Settings, store: Store, meanwhile: Callable[[StepResult], None]
) -> tuple[Script, Checking]:
    from stepcheck.check.checker import DEFAULT_BUDGET, check_script
    from stepcheck.script import parse_script, read_script

    place = source.path, source.root
    script = read_script(*place) if source.text is None else parse_script(source.text, *place)
    check = settings.checker or partial(check_script, store=store, meanwhile=meanwhile)
    return script, partial(check, script, settings.budget or DEFAULT_BUDGET)


def _paper(source: Source, settings: Settings, store: Store) -> tuple[Script, Checking]:
    from stepcheck.check.papers.checker import DEFAULT_BUDGET, check_paper
    from stepcheck.paper.reader import read_paper

    paper = read_paper(source.path, source.root, source.text, source.edited)
    return paper.script, partial(check_paper, paper, settings.budget or DEFAULT_BUDGET, store=store)


def _is_storable(source: Source, settings: Settings) -> bool:
    return settings.cache and settings.checker is None and source.text is None


def _stamps(script: Script, root: Path, begun: int) -> tuple[Stamp, ...]:
    """None if a file may have changed since the reading began, or the script's own is not a plain one within `root`."""
    stamps = tuple(stamp(path, root) for path in script.inputs)
    with suppress(OSError):
        changes = [Path(each.target).stat() for each in stamps if each.content]
        is_settled = all(max(each.st_mtime_ns, each.st_ctime_ns) < begun - _CLOCK_TICK for each in changes)
        if is_settled and any(each.path == script.path and each.content for each in stamps):
            return stamps
    return ()
