"""Integrals by Gauss panels, each trusted only once interval arithmetic shows that nothing hides between its nodes.

Towards a singular or infinite end the panels halve or double, and their sum is extrapolated.
"""

from __future__ import annotations

from functools import cache

from flint import arb, ctx, fmpq

from stepcheck.refute.values.estimates import NEGLIGIBLE, SAFETY, Sampled, ball, settled, shrinking, size_of, widened
from stepcheck.refute.values.polynomials import jet_at
from stepcheck.refute.values.signals import NoValue, Undecided, Value
from stepcheck.refute.values.spans import Span

_TOLERANCE = arb(2) ** -34
_WIDEST = 2**20  # in a wider range, the margin of a panel could hide a whole peak
_MARGIN = arb(2) ** -44  # the share of a panel, at each end, in which a jump or kink may lie
_STEEPEST = 40  # how many times its greatest sampled value the integrand may change across a panel
_FAR = arb(3) ** 30
_MOST_BREAKS = 12
_MOST_HALVINGS = 30
_MOST_PANELS = 36


@cache
def _gauss(order: int) -> list[tuple[arb, arb]]:
    with ctx.workprec(128):
        return [arb.legendre_p_root(order, k, weight=True) for k in range(order)]


def integral(integrand: Sampled, low: Value, high: Value) -> arb:
    """The integral from `low` up to `high`, where None is infinite. `integrand` must accept jets of Spans."""
    if any(end is not None and not ball(end).rad() < NEGLIGIBLE**1.5 * (1 + abs(end)) for end in (low, high)):
        raise Undecided
    try:
        return _Quadrature(integrand).whole(*[None if end is None else ball(end).mid() for end in (low, high)])
    except NoValue:
        raise Undecided from None  # an integrand may be undefined at a few points


class _Quadrature:
    def __init__(self, integrand: Sampled) -> None:
        self.integrand = integrand
        self.scale = arb(2) ** -20  # the largest contribution so far
        self.breaks = 0

    def whole(self, low: arb | None, high: arb | None) -> arb:
        if low is not None and high is not None:
            if not high - low < _WIDEST:
                raise Undecided
            total = self.between(low, high)
        else:
            centre = low if low is not None else high if high is not None else arb(0)
            total = arb(0)
            for end, direction in ((high, 1), (low, -1)):
                if end is None:
                    if not abs(ball(self.integrand(centre + direction * _FAR))) * _FAR < _FAR**0.25:
                        raise Undecided  # it all but certainly diverges
                    total += self.between(*sorted([centre, (centre + direction).mid()]))
                    total += self.towards(centre, arb(direction), fmpq(2))
        return widened(total, self.scale * _TOLERANCE * SAFETY)

    def between(self, low: arb, high: arb) -> arb:
        """The integral over a finite range, whose ends may be singular."""
        if (found := self.panel(low, high)) is not None:
            return found
        half = (high - low) / 2
        return self.towards(low, half, fmpq(1, 2)) + self.towards(high, -half, fmpq(1, 2))

    def towards(self, origin: arb, reach: arb, ratio: fmpq) -> arb:
        """The integral from `origin + reach`, in to `origin` if `ratio` is below 1 and out to infinity otherwise."""
        sums, sizes = [arb(0)], []
        for _ in range(_MOST_PANELS):
            if ratio < 1 and (rest := self.panel(*_ends(origin, reach, 0))) is not None:
                return sums[-1] + rest
            part = self.inside(*_ends(origin, reach, ratio))
            sums.append(sums[-1] + part)
            sizes.append(part.abs_upper())
            reach *= ratio
            found: arb | None = None
            if sizes[-1] <= self.scale * _TOLERANCE:
                found, allowed = sums[-1], self.scale * _TOLERANCE
            elif shrinking(sizes):
                found, allowed = settled(sums, 1e-9), sizes[-1] * 100
            if found is not None and self.fades(origin, reach, ratio, allowed):
                return found
        raise Undecided

    def fades(self, origin: arb, reach: arb, ratio: fmpq, allowed: arb) -> bool:
        """Whether the panels still to come hold no peak, pole or change of formula."""
        stride = ratio**2
        for _ in range(12):
            if not self.bounded(*_ends(origin, reach, stride), allowed, 4):
                return False
            reach *= stride
            allowed *= fmpq(19, 20)
        return True

    def bounded(self, low: arb, high: arb, allowed: arb, halvings: int) -> bool:
        try:
            if size_of(self.integrand(Span(low, high))) * (high - low) <= allowed:
                return True
        except Undecided:
            pass
        middle = ((low + high) / 2).mid()
        halves = (low, middle), (middle, high)
        return halvings > 0 and all(self.bounded(a, b, allowed, halvings - 1) for a, b in halves)

    def inside(self, low: arb, high: arb, halvings: int = _MOST_HALVINGS) -> arb:
        """The integral over a range away from the ends, split at whatever is not smooth in it."""
        if (found := self.panel(low, high)) is not None:
            return found
        if (point := self.break_in(low, high, 52)) is not None:
            self.breaks += 1
            if self.breaks > _MOST_BREAKS:
                raise Undecided
            if min(point - low, high - point) < (high - low) * _MARGIN:
                return self.between(low, high)
            return self.between(low, point) + self.between(point, high)
        if not halvings:
            raise Undecided
        middle = ((low + high) / 2).mid()
        return self.inside(low, middle, halvings - 1) + self.inside(middle, high, halvings - 1)

    def break_in(self, low: arb, high: arb, halvings: int) -> arb | None:
        """A point near which the integrand cannot be shown smooth."""
        pending = [(low, high, halvings)]
        while pending:
            a, b, left = pending.pop()
            if self.bounds(Span(a, b)) is None:
                middle = ((a + b) / 2).mid()
                if not left:
                    return middle
                pending += [(middle, b, left - 1), (a, middle, left - 1)]
        return None

    def bounds(self, span: Span) -> tuple[arb, arb] | None:
        """Bounds on the integrand's size and slope, if it is smooth over the span."""
        x = jet_at(span)
        try:
            value = self.integrand(x)
        except Undecided:
            return None
        return size_of(x.coefficients_of(value)[0]), size_of(x.slope_of(value))

    def panel(self, low: arb, high: arb) -> arb | None:
        """The integral by two Gauss rules, if they agree and the integrand is tame."""
        width = high - low
        bounds = self.bounds(Span(low, high)) or self.bounds(Span(low + width * _MARGIN, high - width * _MARGIN))
        if bounds is None:
            return None
        size, slope = bounds
        if size * width <= self.scale * NEGLIGIBLE:
            return widened(arb(0), size * width)
        centre, half = (low + high) / 2, width / 2
        results = []
        for order in (7, 12):
            values = [(ball(self.integrand((centre + half * x).mid())), weight) for x, weight in _gauss(order)]
            greatest = max(value.abs_upper() for value, _ in values)
            if not slope * width <= greatest * _STEEPEST + self.scale * _TOLERANCE / width:
                return None
            results.append(half * sum((value * weight for value, weight in values), arb(0)))
        self.scale = max(self.scale, results[1].abs_lower(), (greatest * width / _STEEPEST).abs_lower())
        # The finer rule's error is about the square of the coarser one's, so this overstates it many times.
        error = results[1] - results[0]
        return widened(results[1], error / 1000) if abs(error) <= self.scale * 1e-7 else None


def _ends(origin: arb, reach: arb, ratio: Value) -> tuple[arb, arb]:
    a, b = (origin + reach).mid(), (origin + reach * ratio).mid()
    return (a, b) if a < b else (b, a)
