"""Running the engine inside someone else's program.

Its tables, the table of terms above all, are for one thread at a time, and it recurses deeply.
"""

from __future__ import annotations

import os
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial, wraps
from typing import Generic, ParamSpec, TypeVar

from stepcheck.check.settings import RECURSION_LIMIT

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_STACK_SIZE = 128 << 20
_turns: dict[int, threading.Lock] = {}  # by process, since a fork copies a lock even while it is held


def exclusive(work: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """For whatever touches terms. One such function never calls another."""

    @wraps(work)
    def in_turn(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        with _turns.setdefault(os.getpid(), threading.Lock()):
            limit = sys.getrecursionlimit()
            sys.setrecursionlimit(max(limit, RECURSION_LIMIT))
            try:
                return _with_room(partial(work, *args, **kwargs))
            finally:
                sys.setrecursionlimit(limit)

    return in_turn


def _with_room(work: Callable[[], Value]) -> Value:
    """The main thread has the stack that a worker has, and only there can Ctrl-C stop a check. Others may have less."""
    if threading.current_thread() is threading.main_thread():
        return work()
    outcome: Future[Value] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run)  # an executor would refuse work once the main thread has ended
    size = threading.stack_size(_STACK_SIZE)
    try:
        thread.start()
    finally:
        threading.stack_size(size)
    thread.join()
    return outcome.result()


class Sealed(Generic[Value]):
    """Terms in a form that any thread may copy, pickle or unpickle. Seal and open it in an `exclusive` function."""

    def __init__(self, value: Value) -> None:
        self._bytes = pickle.dumps(value)

    def open(self) -> Value:
        value: Value = pickle.loads(self._bytes)
        return value
