"""A progress bar that appears only on a terminal, and only once a run has proved to be long."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

_PATIENCE = 2.0  # seconds


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with how much of `total` is done."""
    due = time.monotonic() + _PATIENCE
    with ExitStack() as stack:

        @cache
        def shown() -> Callable[[float], None]:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            task = bar.add_task("checking", total=total)
            return lambda done: bar.update(task, completed=done)

        def update(done: float) -> None:
            if time.monotonic() > due and sys.stderr.isatty():
                shown()(done)

        yield update
