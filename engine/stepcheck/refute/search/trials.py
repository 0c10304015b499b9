"""One try at a point, which may come to nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from flint import ctx

from stepcheck.interruption import heed
from stepcheck.refute.judgement import PRECISION
from stepcheck.refute.values.signals import Exhausted

P = ParamSpec("P")
T = TypeVar("T")


def trial(attempt: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
    """None if it takes too much work, recurs too deeply, or does arithmetic on a tuple (which has no meaning)."""
    heed()
    try:
        with ctx.workprec(PRECISION):
            return attempt(*args, **kwargs)
    except (Exhausted, RecursionError, TypeError):
        return None
