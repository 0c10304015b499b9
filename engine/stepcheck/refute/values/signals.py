"""The ways in which evaluation ends without a value, and the budget that bounds it."""

from __future__ import annotations

from typing import Any, TypeAlias

# An int, fmpq or arb; a Span or Poly standing for many of them; a bool, Matrix, Law, Row, or a tuple for a set.
Value: TypeAlias = Any


class NoValue(Exception):
    """The term has no value here, or none that could be found."""


class Undefined(NoValue):
    """The term is certainly undefined."""


class Undecided(NoValue):
    """It cannot be told what the value is, or whether there is one."""


class Tie(Undecided):
    """A number is too close to zero for its sign to be told at this precision."""


class Exhausted(Exception):
    """The budget is spent. Unlike `Undecided`, it is not worth trying another method."""


class Budget:
    """Counts work, in units of about one evaluated node."""

    __slots__ = ("left",)

    def __init__(self, left: int) -> None:
        self.left = left

    def spend(self, work: int) -> None:
        if work > self.left:
            self.left -= min(work, 100)  # work that is refused is not done
            raise Exhausted
        self.left -= work
