"""Knuth-Bendix completion of rules on words, lightest overlap first, within limits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import count

from stepcheck.kernel import Theorem, Word, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.registry import attempt
from stepcheck.search.theories.matrices.rules import (
    Rules,
    applied_at,
    as_difference,
    find_in,
    oriented_rule,
    reduced,
    transposed_equation,
    weight,
)

MOST_PAIRS = 150
MOST_RULES = 30


class System:
    """Rules, and the equations that are still to be made into rules."""

    def __init__(self, ctx: Context, rules: Iterable[Rules], equations: Iterable[Theorem]) -> None:
        self.ctx = ctx
        self.rules: dict[Word, Theorem] = {}
        self._pending: list[tuple[int, int, Callable[[], Theorem]]] = []
        self._serials = count()
        for each in rules:
            self._adopt(each)
        for equation in equations:
            self._queue(0, partial(symmetry, equation))

    def growing(self) -> Iterator[None]:
        """Yields after each new rule."""
        for _ in range(MOST_PAIRS):
            if not self._pending or len(self.rules) > MOST_RULES:
                return
            if equation := attempt(heappop(self._pending)[2]):
                zero = as_difference(self.ctx, equation)
                if found := oriented_rule(self.ctx, transitivity(zero, reduced(self.ctx, zero.right, self.rules))):
                    self._adopt(found)
                    self._queue(0, partial(transposed_equation, *found.values()))
                    yield

    def _queue(self, rank: int, equation: Callable[[], Theorem]) -> None:
        heappush(self._pending, (rank, next(self._serials), equation))

    def _adopt(self, rules: Rules) -> None:
        for word, rule in rules.items():
            for other in [other for other in self.rules if find_in(other, word) is not None]:
                self._queue(0, partial(symmetry, self.rules.pop(other)))
            self.rules[word] = rule
            for other in self.rules:
                for first, second in dict.fromkeys([(word, other), (other, word)]):
                    for start in range(max(1, len(first) - len(second) + 1), len(first)):
                        if first[start:] == second[: len(first) - start]:
                            whole = first[:start] + second
                            both = partial(self._overlap, whole, start, self.rules[first], self.rules[second])
                            self._queue(weight(whole), both)

    def _overlap(self, word: Word, start: int, first: Theorem, second: Theorem) -> Theorem:
        return transitivity(symmetry(applied_at(self.ctx, word, 0, first)), applied_at(self.ctx, word, start, second))
