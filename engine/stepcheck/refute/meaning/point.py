"""A point gives every variable a value. It is a table of small numbers, each drawn when it is first read."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from stepcheck.refute.meaning.constructions import Constructions
from stepcheck.refute.values.signals import Value
from stepcheck.terms import Term

Env = tuple[Value, ...]  # the values of the bound variables, innermost first

# Numbers: `real`, `integer`, `nat`, `bool` (0 or 1) and `weight` (not negative). The others are naturals too: a
# `choice` among some options, the `size` of a set or a source of chance, and the way in which a variable is built.
Role = Literal["real", "integer", "nat", "bool", "weight", "choice", "size", "body", "period", "form", "layout"]


class Cell(NamedTuple):
    role: Role
    variable: Term | None  # None for the source of chance that all random variables share
    place: tuple[Hashable, ...] = ()


@dataclass
class Point:
    constructions: Constructions
    draw: Callable[[Cell], Value]
    cells: dict[Cell, Value] = field(default_factory=dict)
    roots: dict[tuple[Term, Env], Cell] = field(default_factory=dict)  # equations, each solved by a ball in a cell

    def changed(self, cell: Cell, value: Value) -> Point:
        roots = {equation: owner for equation, owner in self.roots.items() if owner != cell}
        return Point(self.constructions, self.draw, {**self.cells, cell: value}, roots)
