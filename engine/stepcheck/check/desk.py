"""Checking one text after another in a worker that stays up. A newer text cancels the check of an older one."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from stepcheck.check.files import Source
from stepcheck.check.pipeline import Job
from stepcheck.check.results import FileResult
from stepcheck.check.settings import Settings
from stepcheck.check.workers import Pool

_PATIENCE = 1.0  # seconds that a worker has to notice that its text is outdated: about what a new worker costs


class OutdatedError(Exception):
    """A newer text has arrived, or the desk is closing."""


class Desk:
    def __init__(self, settings: Settings, patience: float = _PATIENCE) -> None:
        self._pool, self._patience = Pool(settings), patience
        self._turn = threading.Lock()
        self._latest: object = None

    def check(self, source: Source, heard: Callable[[FileResult], None] = lambda result: None) -> FileResult:
        """`heard` is given the steps judged so far: none once the text is read, and then more as they come.

        A paper's result has the steps of all its files.
        """
        ticket = self._latest = object()
        with self._turn:
            job, told, deadline = Job(source), None, None

            def watch(_: float) -> None:
                nonlocal told, deadline
                if self._latest is ticket:
                    if job.script and job.results != told:
                        told = dict(job.results)
                        heard(job.result(finished=False))
                elif deadline is None and self._latest is not None:
                    self._pool.interrupt()
                    deadline = time.monotonic() + self._patience
                elif self._latest is None or (job.task and time.monotonic() > (deadline or 0)):
                    raise OutdatedError

            if self._latest is ticket:
                self._pool.run([job], watch)
            if self._latest is not ticket:
                raise OutdatedError
            return job.result()

    def cancel(self) -> None:
        """Give up the check in hand, if there is one."""
        self._latest = object()

    def close(self) -> None:
        self._latest = None
        with self._turn:
            self._pool.close()
