"""Budgets count work, so that no verdict depends on the machine or its load."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import TypeVar

from stepcheck.interruption import heed

_Result = TypeVar("_Result")


class OutOfWork(Exception):
    """The budget, or the share of it in force, is spent."""


class Paused(Exception):
    """Unlike OutOfWork, it ends every attempt under way, so none is remembered to have failed."""


class Budget:
    """One unit is about one application of a kernel rule to a small term."""

    def __init__(self, units: int = 0) -> None:
        self.left = units
        self.was_short = False  # whether some attempt was cut off
        self._reserved = 0
        self._pause_at = -inf

    def refill(self, units: int) -> None:
        self.left, self.was_short, self._reserved = units, False, 0

    def spend(self, units: int) -> None:
        """What passes the share in force is not done, so it takes nothing from the other shares."""
        self.left -= units
        if self.left < self._reserved:
            self.left = self._reserved
            raise OutOfWork
        if self.left < self._pause_at:
            raise Paused

    def for_a_while(self, units: int, work: Callable[..., _Result], *args: object) -> _Result:
        """Begin `work`, and raise Paused after so many units. Begun again, it finds the answers that it had reached."""
        pause_at, self._pause_at = self._pause_at, max(self._pause_at, self.left - units)
        try:
            return work(*args)
        finally:
            self._pause_at = pause_at

    def within(self, share: float, work: Callable[..., _Result], *args: object) -> _Result | None:
        """Do `work` on that share of what is left; None if it needs more."""
        heed()
        reserved = self._reserved
        self._reserved = self.left - int(max(self.left - reserved, 0) * share)
        try:
            return work(*args)
        except OutOfWork:
            self.was_short = True
            return None
        finally:
            self._reserved = reserved
