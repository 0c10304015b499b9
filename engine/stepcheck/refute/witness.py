"""What sampling a claim can find."""

from __future__ import annotations

from dataclasses import dataclass

from stepcheck.terms import Term


@dataclass(frozen=True)
class Space:
    """A finite probability space, as a table with one row an outcome. Values are script text."""

    probabilities: tuple[str, ...]
    columns: tuple[tuple[Term, tuple[str, ...]], ...]  # each event or random value, at each outcome


@dataclass(frozen=True)
class Plot:
    """Both sides as one real number moves and the other values of a witness stay."""

    variable: Term
    at: float  # its value in the witness, which is one of the `points`
    points: tuple[float, ...]
    left: tuple[float | None, ...]  # None where the side is undefined or a hypothesis fails
    right: tuple[float | None, ...]


@dataclass(frozen=True)
class Witness:
    """Values that satisfy every hypothesis, at which both sides are defined and the claim fails."""

    values: tuple[tuple[Term, str], ...]  # a variable or an entry such as a[1], and its value as script text
    left: str
    right: str  # empty where the claim has no two sides
    space: Space | None = None
    numerical: bool = False  # the sides were estimated, not enclosed
    notes: tuple[str, ...] = ()  # what the values leave unsaid, such as how a table goes on
    plot: Plot | None = None


@dataclass(frozen=True)
class Sampling:
    witness: Witness | None
    held: int  # points that satisfy the hypotheses, at which the claim held
    undefined: int  # such points at which a side is undefined
