"""A worker's life: it takes orders on its standard input and answers on its standard output, until either closes."""

from __future__ import annotations

import faulthandler
import gc
import os
import pickle
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import IO, Any

from stepcheck.check.files import Source
from stepcheck.check.pipeline import crash, run
from stepcheck.check.settings import RECURSION_LIMIT, Settings
from stepcheck.check.wire import Sender, frames
from stepcheck.interruption import Interrupted, heed, interrupt_when

MEMORY_LIMIT = 4 << 30
TIME_TO_READ = 120.0  # seconds for all that comes before a file's first task
GRACE = 10.0  # seconds past a limit, after which a worker that nobody killed ends itself
_MOST_UNCOLLECTED = 750_000  # objects; steps leave few cycles, and looking for them is slow
_LULL = 1.0  # seconds without an order, after which garbage is collected


def serve() -> None:
    """An order is a job, or None. Either one ends the job in hand."""
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.set_threshold(_MOST_UNCOLLECTED)
    _limit_memory()
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints stays out of the results
    orders: SimpleQueue[bytes] = SimpleQueue()
    interrupt_when(lambda: not orders.empty())
    sender = Sender(output)
    threading.Thread(target=_take_orders, args=[orders], daemon=True).start()
    with suppress(OSError), Path(os.devnull).open("w") as nowhere:
        while True:
            if order := pickle.loads(_next_order(orders)):
                source, abandoned, settings, is_afresh = order
                sender = Sender(output) if is_afresh else sender
                _carry_out(source, abandoned, settings, sender, nowhere)
    os._exit(1)


def _next_order(orders: SimpleQueue[bytes]) -> bytes:
    with suppress(Empty):
        return orders.get(timeout=_LULL)
    gc.collect()
    gc.freeze()  # so that no later collection goes through what is kept
    return orders.get()


def _take_orders(orders: SimpleQueue[bytes]) -> None:
    for frame in frames(os.fdopen(os.dup(0), "rb")):
        orders.put(frame)
    os._exit(1)  # the parent is gone


def _carry_out(
    source: Source, abandoned: Mapping[str, str], settings: Settings, sender: Sender, nowhere: IO[str]
) -> None:
    armed = -GRACE

    def allow(seconds: float) -> None:
        # This timer needs no GIL, so it also ends an orphan that is stuck in native code.
        faulthandler.dump_traceback_later(seconds + GRACE, exit=True, file=nowhere)

    def say(message: Any) -> None:
        nonlocal armed
        sender.add(message)
        if message[0] == "starting":
            heed()
            if monotonic() > armed + GRACE / 2:
                armed = monotonic()
                allow(settings.time_limit)
            sender.flush()

    allow(TIME_TO_READ)
    try:
        run(source, abandoned, settings, say)
    except Interrupted:
        sender.add(("done", ()))
    except Exception as error:
        sender.add(("failed", crash(error)))
    sender.flush()
    faulthandler.cancel_dump_traceback_later()


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))
