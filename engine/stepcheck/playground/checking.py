"""Checking one text after another in a worker that stays up, and that a newer text can kill."""

from __future__ import annotations

import threading
import time

from stepcheck.check.files import Source
from stepcheck.check.results import FileResult
from stepcheck.check.workers import Pool, Settings

_PATIENCE = 5.0  # seconds that an outdated check may run: a new worker would have to load the library first


class OutdatedError(Exception):
    """A newer text has arrived, or the playground is closing."""


class Desk:
    def __init__(self, settings: Settings, patience: float = _PATIENCE) -> None:
        self._pool, self._patience = Pool(settings), patience
        self._turn = threading.Lock()
        self._latest: object = None

    def check(self, source: Source) -> FileResult:
        ticket = self._latest = object()
        with self._turn:
            if self._latest is not ticket:
                raise OutdatedError
            deadline = time.monotonic() + self._patience

            def watch(_: float) -> None:
                if self._latest is None or (self._latest is not ticket and time.monotonic() > deadline):
                    raise OutdatedError

            return self._pool.check([source], watch)[0]

    def close(self) -> None:
        self._latest = None
        with self._turn:
            self._pool.close()
