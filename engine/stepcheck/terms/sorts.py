"""What a term stands for: its kind, and for a variable its whole sort."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    BOOL = "bool"  # a statement; an event is a random statement
    NAT = "nat"
    INTEGER = "integer"
    REAL = "real"
    ELEMENT = "element"  # of a declared set, or a tuple; the kernel sees a real that codes it
    MATRIX = "matrix"  # a vector has one column
    SET = "set"  # always finite
    INTERVAL = "interval"  # what an integral runs over
    APPROACH = "approach"  # what a limit runs along
    DOMAIN = "domain"  # an infinite set
    INFINITE = "infinite"  # oo and -oo
    LAW = "law"  # a distribution


WHOLE = frozenset({Kind.NAT, Kind.INTEGER})
SCALAR = WHOLE | {Kind.REAL, Kind.ELEMENT}


class Sort(NamedTuple):
    """The sort of a variable. A family or function has `parameters`, and `kind` is that of its values."""

    kind: Kind
    random: bool = False
    parameters: tuple[Kind, ...] = ()
    indexed: bool = False  # written a[i], not f(x)


class Symbol(NamedTuple):
    """A variable. `serial` tells apart variables of one name, as when one shadows another."""

    name: str
    sort: Sort
    serial: int = 0


def within(kind: Kind, wider: Kind) -> bool:
    """Whether every value of `kind` is a value of `wider`."""
    if wider in (Kind.REAL, Kind.ELEMENT):
        return kind in SCALAR
    return kind == wider or (kind, wider) == (Kind.NAT, Kind.INTEGER)
