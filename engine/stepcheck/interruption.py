"""Ending a check that nobody waits for any more, at a place where it can end without harm to any cache."""

from __future__ import annotations

from collections.abc import Callable

_signs: list[Callable[[], bool]] = []


class Interrupted(BaseException):
    """Like KeyboardInterrupt, it passes every handler of failures, so no answer comes of it."""


def interrupt_when(sign: Callable[[], bool]) -> None:
    """For the rest of this process's life."""
    _signs.append(sign)


def heed() -> None:
    """Long work calls this every few milliseconds."""
    for sign in _signs:
        if sign():
            raise Interrupted
