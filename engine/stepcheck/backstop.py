"""Notes when a solver was stopped by the clock. What follows from that depends on the machine, so is never stored."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

_overruns = 0


@contextmanager
def timed(milliseconds: int) -> Iterator[None]:
    """Goes around a call that gives up after so long."""
    global _overruns
    deadline = monotonic() + milliseconds / 1000
    yield
    _overruns += monotonic() >= deadline


def watch() -> Callable[[], bool]:
    """A test of whether no clock has stopped a solver since this call."""
    before = _overruns
    return lambda: _overruns == before
