"""How hard to look for a counterexample."""

from enum import Enum, auto


class Effort(Enum):
    GLANCE = auto()  # a handful of generic points, evaluated exactly or enclosed
    FULL = auto()  # boundaries, constants, values proposed by Z3, and numerical estimates too
