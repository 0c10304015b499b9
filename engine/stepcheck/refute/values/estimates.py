"""Limits and series, which cannot be enclosed. Each estimate is a ball far wider than its apparent error.

They never report divergence, only that they cannot tell.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from flint import arb, fmpq

from stepcheck.refute.values.signals import NoValue, Undecided, Value
from stepcheck.refute.values.spans import INFINITY, PLAIN, Span

Sampled = Callable[[Value], Value]

SAFETY = 1000  # how many times wider than its apparent error an estimate is made
NEGLIGIBLE = arb(2) ** -48
FAR_PRECISION = 1400  # bits that `limit` needs
_SHRINKS = fmpq(19, 20)
_BLOCKS = 11

# Ever further out, with unround digits, and of every remainder by 2, 3 and 4, so that no oscillation is missed.
_FAR = [
    digits * 10**zeros + last
    for digits, zeros, last in [(173, 8, 1), (271, 18, 4), (313, 38, 3), (419, 48, 2), (577, 58, 7), (691, 78, 6)]
]


def ball(x: Value) -> arb:
    if not isinstance(x, PLAIN) or not (found := arb(x)).is_finite():
        raise Undecided
    return found


def size_of(x: Value) -> arb:
    """An exact bound on the absolute value."""
    return abs(x).high if type(x) is Span else ball(x).abs_upper()


def widened(x: arb, error: arb) -> arb:
    return x + arb(0, error.abs_upper())


def limit(at: Sampled) -> arb:
    """The limit of `at(n)` as the whole number n grows, read off very far out."""
    values = [ball(at(n)) for n in _FAR]
    last = values[-1]
    gaps = [abs(value - last) for value in values[:-1]]
    error = max(gap.abs_upper() for gap in gaps[1:])
    steps = [abs(a - b) for a, b in pairwise(values)]
    if not error < (1 + abs(last)) * 1e-7 or steps[-1] > steps[0]:
        raise Undecided
    return widened(last, error * SAFETY + abs(last) * NEGLIGIBLE + NEGLIGIBLE**2)


def _wynn(values: list[arb]) -> arb:
    """Where a sequence is heading, if its error is a sum of geometric terms (Wynn's epsilon algorithm)."""
    before, column = [arb(0)] * len(values), [value.mid() for value in values]
    best = column[-1]
    for depth in range(1, len(values)):
        steps = [b - a for a, b in pairwise(column)]
        if any(step.contains(0) for step in steps):
            break
        before, column = column, [(before[i + 1] + 1 / step).mid() for i, step in enumerate(steps)]
        if depth % 2 == 0:
            best = column[-1]
    return best


def _richardson(values: list[arb]) -> arb:
    """The same, and sharper, if the terms' ratios are 1/2, 1/4, 1/8 and so on."""
    column = [value.mid() for value in values]
    for depth in range(1, len(values)):
        column = [b + (b - a) / (2**depth - 1) for a, b in pairwise(column)]
    return column[0].mid()


def settled(values: list[arb], tolerance: float) -> arb | None:
    """The limit of `values`, once it is found alike from three different stretches of them."""
    size = max(value.abs_upper() for value in values)
    for method in (_wynn, _richardson) if len(values) >= 6 else ():
        best, *others = [method(stretch[-9:]) for stretch in (values, values[:-1], values[-9:][2:])]
        error = max((best - other).abs_upper() for other in others) + values[-1].rad()
        if error <= size * tolerance:
            return widened(best, error * SAFETY + size * NEGLIGIBLE)
    return None


def shrinking(sizes: list[arb]) -> bool:
    """Whether the last few sizes fall at least geometrically."""
    return len(sizes) > 3 and all(b.mid() <= (a * _SHRINKS).mid() for a, b in pairwise(sizes[-4:]))


def extrapolated(values: Iterable[Value], tolerance: float = 1e-6) -> arb:
    """The limit of a sequence whose error falls geometrically."""
    seen: list[arb] = []
    for value in values:
        seen.append(ball(value))
        steps = [(b - a).abs_lower() for a, b in pairwise(seen)]
        if shrinking(steps) and (found := settled(seen, tolerance)) is not None:
            return found
    raise Undecided


def series(term: Sampled, first: int, scale: int | None = None) -> arb:
    """The sum of `term(k)` from `first` on, by blocks of doubling length. `term` must accept a Span.

    It is extrapolated only from well beyond the `scale` of the terms' constants, and not at all without one.
    """
    sums, masses, peaks = [arb(0)], [], []
    for block in range(_BLOCKS):
        end = first + 2 ** (block + 1)
        terms = [ball(term(k)) for k in range(first + (2**block if block else 0), end)]
        total = sum(terms, arb(0))
        sums.append(sums[-1] + total)
        masses.append(abs(total))
        peaks.append(max(each.abs_upper() for each in terms))
        size = max(each.abs_upper() for each in sums)
        found = None
        if block >= 4 and peaks[-1] * len(terms) <= size * NEGLIGIBLE:
            found = widened(sums[-1], size * NEGLIGIBLE * SAFETY + NEGLIGIBLE**2)
        elif block >= 7 and scale and end >= 16 * scale and shrinking(masses) and shrinking(peaks):
            found = settled(sums[2:], 1e-6 if block == _BLOCKS - 1 else 1e-9)
        if found is not None and end > 0 and _fades(term, end, peaks[-1]):
            return found
    raise Undecided


def _fades(term: Sampled, start: int, peak: arb) -> bool:
    """Whether the terms from `start` on are defined, keep to one formula, and nowhere grow again."""
    try:
        if not _evaluates(term, Span(start, INFINITY, whole=True)):
            for low in _doublings(start):
                term(Span(low // 2, low, whole=True))
        for low in _doublings(start):
            size = max(ball(term(k)).abs_lower() for k in (low, low + 1, _suspect(term, low, peak)))
            if size > peak:
                return False
            peak *= _SHRINKS
    except NoValue:
        return False
    return True


def _suspect(term: Sampled, high: int, peak: arb) -> int:
    """Where a term above `peak` would most likely be, from half of `high` up to it, going by interval arithmetic."""

    def bound(ends: tuple[int, int]) -> arb:
        try:
            return size_of(term(Span(*ends, whole=True)))
        except Undecided:
            return INFINITY

    low = high // 2
    most = bound((low, high))
    while high - low > 1 and peak < most < INFINITY:
        middle = (low + high) // 2
        most, (low, high) = max((bound(half), half) for half in ((low, middle), (middle, high)))
    return high


def _evaluates(term: Sampled, span: Span) -> bool:
    try:
        term(span)
    except Undecided:
        return False
    return True


def _doublings(start: int) -> Iterator[int]:
    return (start << k for k in range(1, 22))
