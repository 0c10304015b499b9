"""Intervals by their ends. Unlike balls they stay sharp when wide, and may be unbounded."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, fmpq

from stepcheck.refute.values.signals import Tie, Value

INFINITY = arb.pos_inf()
PLAIN = (int, fmpq, arb)


class Span:
    """Every real number from `low` to `high`, which are exact and may be infinite; or every `whole` one."""

    __slots__ = ("high", "low", "whole")

    def __init__(self, low: Value, high: Value, whole: bool = False) -> None:
        self.whole = whole
        low, high = arb(low), arb(high)
        self.low: arb = low.lower() if low.is_finite() else -INFINITY
        self.high: arb = high.upper() if high.is_finite() else INFINITY

    def __add__(self, other: Value) -> Value:
        if type(other) is Span:
            return Span(self.low + other.low, self.high + other.high, self.whole and other.whole)
        if not isinstance(other, PLAIN):
            return NotImplemented
        return Span(self.low + other, self.high + other, self.whole and type(other) is int)

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, PLAIN):
            if other == 0:
                return 0
            other = Span(other, other, type(other) is int)
        elif type(other) is not Span:
            return NotImplemented
        whole = self.whole and other.whole
        if self.low >= 0 and other.low >= 0:
            return Span(_times(self.low, other.low), _times(self.high, other.high), whole)
        products = [_times(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        return Span(min(map(_lower, products)), max(map(_upper, products)), whole)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Span:
        return Span(-self.high, -self.low, self.whole)

    def __abs__(self) -> Span:
        return self if self.low >= 0 else -self if self.high <= 0 else Span(0, max(-self.low, self.high))

    def inverse(self) -> Span:
        if not (self.low > 0 or self.high < 0):
            raise Tie
        low, high = (1 / end if end.is_finite() else 0 for end in (self.high, self.low))
        return Span(low, high)

    def rising(self, function: Callable[[arb], Value], least: Value = -INFINITY, most: Value = INFINITY) -> Span:
        """The image under an increasing function whose values lie between `least` and `most`."""
        image = Span(
            function(self.low) if self.low.is_finite() else least,
            function(self.high) if self.high.is_finite() else most,
        )
        return Span(max(image.low, _lower(arb(least))), min(image.high, _upper(arb(most))))

    def halves(self) -> tuple[Span, Span]:
        """An unbounded span is cut about twice as far out as its finite end."""
        low, high = self.low, self.high
        if self.ball().is_finite():
            cut = (low + high) / 2
        else:
            cut = 2 * low + 1 if low >= 0 else 2 * high - 1 if high <= 0 else arb(0)
        return Span(low, cut, self.whole), Span(cut, high, self.whole)

    def ball(self) -> arb:
        return self.low.union(self.high)


def _times(a: arb, b: arb) -> arb:
    return arb(0) if a.is_zero() or b.is_zero() else a * b


def _lower(x: arb) -> arb:
    return x.lower() if x.is_finite() else x


def _upper(x: arb) -> arb:
    return x.upper() if x.is_finite() else x


LINE = Span(-INFINITY, INFINITY)
