"""Running a deep search that makes many objects, without three costs that CPython and glibc would add to it."""

from __future__ import annotations

import gc
from collections.abc import Callable
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def with_room(work: Callable[_Arguments, _Result], *args: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
    """The result of `work`, with cycles collected once at its end, and with one block of memory for all its frames."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return work(*args, **named)
    finally:
        if was_collecting:
            gc.enable()


# CPython maps a block of 16 KB whenever a call crosses the end of the last, and unmaps it on return. For a frame this
# large it maps 2 MB, whose second half is left for the calls beneath.
with_room.__code__ = with_room.__code__.replace(co_stacksize=1 << 17)

# Each Z3 context takes 16 MB, which glibc would give back at once and then fault in again. Freeing a larger block
# raises its thresholds for that: see "dynamic mmap threshold" in mallopt(3).
bytes(30 << 20)
