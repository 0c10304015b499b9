"""Checks in worker processes, so that a hang or a crash costs one step and never the run.

A worker reports each task before it starts. When one hangs or crashes, its file is run again with that task abandoned.
Workers are spawned afresh: they are not forked, and do not import the caller's main module.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from stepcheck.check.files import Source
from stepcheck.check.papers.parts import by_file
from stepcheck.check.pipeline import Job
from stepcheck.check.results import FileResult
from stepcheck.check.settings import Settings
from stepcheck.check.store import Store, opened_store
from stepcheck.check.wire import Receiver, frames, write_frame
from stepcheck.check.worker import GRACE, TIME_TO_READ

_PROGRAM = """
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which kills its workers
sys.path[:] = sys.argv[1:]
from stepcheck.check.worker import serve
serve()
"""
_HOME = Path(__file__).parents[2]
_PULSE = 0.05  # seconds between looks at the clock
_MOST_REPEATS = 50  # checks of one file for which the pipe remembers what has crossed it
Inbox = SimpleQueue[tuple["_Worker", bytes | None]]  # None when the worker's pipe has closed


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
        self._inbox: Inbox = SimpleQueue()

    def check(self, sources: Sequence[Source], progress: Callable[[float], None]) -> list[FileResult]:
        jobs = [Job(source) for source in sources]
        self.run(jobs, progress)
        return by_file([job.result() for job in jobs])

    def run(self, jobs: Sequence[Job], progress: Callable[[float], None]) -> None:
        """`progress` may raise to give up, which kills the workers."""
        try:
            with closing(opened_store(self._settings.cache)) as store:
                wanted = [job for job in jobs if not job.source.refusal and not job.recall(store, self._settings)]
                waiting = deque(sorted(wanted, key=lambda job: -_size(job.source)))  # so that none is left to run alone
                while busy := self._assign(waiting):
                    progress(len(jobs) - len(waiting) - sum(1 - job.share for job in busy))
                    waiting.extendleft(self._attend(store))
        except BaseException:
            self.close()
            raise

    def interrupt(self) -> None:
        """Ask the workers to stop. Their jobs are left unfinished."""
        for worker in self._workers:
            worker.order(None)

    def close(self) -> None:
        while self._workers:
            self._workers.pop().kill()

    def _assign(self, waiting: deque[Job]) -> list[Job]:
        """Put every worker to work, and give the jobs in hand."""
        for worker in [worker for worker in self._workers if not worker.job and worker.has_ended]:
            self._dismiss(worker)
        idle = [worker for worker in self._workers if not worker.job]
        while waiting and (idle or len(self._workers) < (self._settings.jobs or usable_cores())):
            if not idle:
                self._workers.append(_Worker(self._settings, self._inbox))
            (idle.pop() if idle else self._workers[-1]).begin(waiting.popleft())
        return [worker.job for worker in self._workers if worker.job]

    def _attend(self, store: Store) -> list[Job]:
        """Wait for news, and give the jobs that have to be run again."""
        failures: dict[_Worker, str] = {}
        with suppress(Empty):
            news = [self._inbox.get(timeout=_PULSE)]
            for worker, frame in news + [self._inbox.get() for _ in range(self._inbox.qsize())]:
                if worker in self._workers and not failures.get(worker):
                    job, failures[worker] = worker.job, worker.hear(frame)
                    if job and not worker.job:
                        job.remember(store, self._settings)
        again = []
        for worker in list(self._workers):
            if failure := failures.get(worker) or worker.lateness():
                self._dismiss(worker)
                again += [worker.job] if worker.job and worker.job.abandon(failure) else []
        return again

    def _dismiss(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        worker.kill()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _size(source: Source) -> int:
    with suppress(OSError, ValueError):
        return source.path.stat().st_size
    return 0


class _Worker:
    """The parent's handle on one process."""

    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        # The current folder may be someone else's, so no code is imported from it.
        paths = [each for each in sys.path if Path(each).resolve() != Path.cwd() or Path.cwd() == _HOME]
        command = [sys.executable, "-P", "-c", _PROGRAM, *paths]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._settings, self._receiver = settings, Receiver()
        self._last_heard = time.monotonic()
        self._path, self._repeats = Path(), 0
        self.job: Job | None = None
        threading.Thread(target=self._listen, args=[inbox], daemon=True).start()

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def _listen(self, inbox: Inbox) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for frame in frames(pipe):
                self._last_heard = time.monotonic()
                inbox.put((self, frame))
        inbox.put((self, None))

    def begin(self, job: Job) -> None:
        is_afresh = job.source.path != self._path or self._repeats >= _MOST_REPEATS
        self._receiver, self._repeats = (Receiver(), 0) if is_afresh else (self._receiver, self._repeats + 1)
        self.job, self._path, self._last_heard = job, job.source.path, time.monotonic()
        self.order((job.source, job.abandoned, self._settings, is_afresh))

    def order(self, order: object) -> None:
        assert self._process.stdin
        with suppress(OSError):  # `hear` finds out why
            write_frame(self._process.stdin, pickle.dumps(order))

    def hear(self, frame: bytes | None) -> str:
        """Why the worker failed, if it did."""
        if frame is None:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE)
            return f"the checker crashed ({_cause_of_death(self._process.returncode)})"
        assert self.job
        for message in self._receiver.messages(frame):
            if message[0] == "failed":
                return str(message[1])
            self.job.hear(message)
        if message[0] == "done":
            self.job = None
        return ""

    def lateness(self) -> str:
        limit = self._settings.time_limit if self.job and self.job.task is not None else TIME_TO_READ
        is_late = self.job and time.monotonic() - self._last_heard > limit
        return f"the time limit of {limit:g} s ran out" if is_late else ""

    def kill(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()


def _cause_of_death(status: int | None) -> str:
    return str(signal.strsignal(-status)).lower() if status and status < 0 else f"exit status {status}"
