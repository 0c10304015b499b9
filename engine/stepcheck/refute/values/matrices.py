"""Small matrices whose entries are any numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from flint import fmpq

from stepcheck.refute.values.arithmetic import compare, inverse
from stepcheck.refute.values.signals import Undecided, Value

LARGEST = 12


class Matrix:
    __slots__ = ("height", "rows", "width")

    def __init__(self, height: int, width: int, entry: Callable[[int, int], Value]) -> None:
        if not (1 <= height <= LARGEST and 1 <= width <= LARGEST):
            raise Undecided
        self.height, self.width = height, width
        self.rows = [[entry(i, j) for j in range(width)] for i in range(height)]

    def __iter__(self) -> Iterator[Value]:
        return (entry for row in self.rows for entry in row)

    def map(self, function: Callable[[Value], Value]) -> Matrix:
        return Matrix(self.height, self.width, lambda i, j: function(self.rows[i][j]))

    def __add__(self, other: Value) -> Matrix:
        if type(other) is int and other == 0:
            return self
        if type(other) is not Matrix or (other.height, other.width) != (self.height, self.width):
            raise Undecided
        return Matrix(self.height, self.width, lambda i, j: self.rows[i][j] + other.rows[i][j])

    def __mul__(self, other: Value) -> Matrix:
        if type(other) is not Matrix:
            return self.map(lambda entry: entry * other)
        if self.width != other.height:
            raise Undecided
        return Matrix(
            self.height,
            other.width,
            lambda i, j: sum([a * b[j] for a, b in zip(self.rows[i], other.rows, strict=True)]),
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Matrix:
        return self * -1

    def transpose(self) -> Matrix:
        return Matrix(self.width, self.height, lambda i, j: self.rows[j][i])

    def trace(self) -> Value:
        if self.height != self.width:
            raise Undecided
        return sum(row[i] for i, row in enumerate(self.rows))

    def _characteristic(self) -> tuple[list[Value], Matrix]:
        """The sums of the principal minors of each order, and the adjugate (Faddeev and LeVerrier: no pivots)."""
        minors, adjugate = [self.trace()], identity(self.height)
        product = self
        for order in range(2, self.height + 1):
            adjugate = identity(self.height) * minors[-1] + -product
            product = self * adjugate
            minors.append(product.trace() * fmpq(1, order))
        return minors, adjugate

    def determinant(self) -> Value:
        return self._characteristic()[0][-1]

    def inverse(self) -> Matrix:
        minors, adjugate = self._characteristic()
        factor = inverse(minors[-1])
        return adjugate.map(lambda entry: entry * factor)

    def is_symmetric(self) -> bool:
        return self.height == self.width and all(
            self.rows[i][j] is self.rows[j][i] or compare("eq", self.rows[i][j], self.rows[j][i])
            for i in range(self.height)
            for j in range(i)
        )

    def is_positive_definite(self) -> bool:
        return self.is_symmetric() and all(compare("gt", minor) for minor in self._characteristic()[0])


def identity(size: int) -> Matrix:
    return Matrix(size, size, lambda i, j: int(i == j))
