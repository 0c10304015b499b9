"""Curves in the coordinates of an SVG picture."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stepcheck.render.document.model import Curves

Tick = tuple[float, str]  # a place in the picture, and the number that stands there

_TICKS = 7  # at most as many on each axis
_OUTLYING = 0.1  # the share of heights at each end that a pole or a steep rise may push out of the picture
_LARGEST = 1e300


class Curve(NamedTuple):
    path: str
    dots: list[tuple[float, float]]  # where it passes through the counterexample


@dataclass(frozen=True)
class Drawing:
    across: list[Tick]
    up: list[Tick]
    curves: list[Curve]
    width, height = 340, 210
    start, end, top, bottom = 52, 326, 8, 186


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    first: int  # the places of `low` and `high`
    last: int

    def place(self, value: float) -> float:
        return round(self.first + (value - self.low) / (self.high - self.low) * (self.last - self.first), 1)

    def ticks(self) -> list[Tick]:
        rough = (self.high - self.low) / _TICKS
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
        values = [step * k for k in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        return [(self.place(value), f"{value:.4g}".replace("-", "−")) for value in values]


def drawing(curves: Curves) -> Drawing:
    sides = curves.left, curves.right
    shown = [point for point, *heights in zip(curves.points, *sides, strict=True) if heights != [None, None]]
    across = _Axis(*_widened(shown[0], shown[-1], 0.0), Drawing.start, Drawing.end)
    marked = [side[curves.points.index(curves.at)] for side in sides]
    up = _Axis(*_extent([*curves.left, *curves.right], marked), Drawing.bottom, Drawing.top)
    drawn = [
        Curve(
            "".join(_moves(curves.points, side, across, up)),
            [(across.place(curves.at), up.place(height))] if _fits(height, up) and height is not None else [],
        )
        for side, height in zip(sides, marked, strict=True)
    ]
    return Drawing(across.ticks(), up.ticks(), drawn)


def _extent(heights: Sequence[float | None], marked: Sequence[float | None]) -> tuple[float, float]:
    """All the heights, but for those so far out that they would flatten the rest."""
    ordered = sorted(height for height in heights if height is not None)
    cut = int(len(ordered) * _OUTLYING)
    kept = [ordered[cut], ordered[-1 - cut], *[height for height in marked if height is not None]]
    low, high = min(kept), max(kept)
    return _widened(max(ordered[0], 2 * low - high), min(ordered[-1], 2 * high - low), 0.06)


def _widened(low: float, high: float, share: float) -> tuple[float, float]:
    low, high = [max(-_LARGEST, min(end, _LARGEST)) for end in (low, high)]
    distinct = high - low > 1e-12 * max(abs(low), abs(high), 1 / _LARGEST)
    margin = (high - low) * share if distinct else max(abs(low) / 2, 1.0)
    return low - margin, high + margin


def _fits(height: float | None, axis: _Axis) -> bool:
    return height is not None and axis.low <= height <= axis.high


def _moves(points: Sequence[float], heights: Sequence[float | None], across: _Axis, up: _Axis) -> Iterator[str]:
    """The pen lifts wherever the curve has no height or leaves the picture."""
    down = False
    for point, height in zip(points, heights, strict=True):
        if height is not None and _fits(height, up):
            yield f"{'L' if down else 'M'}{across.place(point)} {up.place(height)}"
        down = _fits(height, up)
