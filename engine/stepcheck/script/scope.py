"""Nested tables of names."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")


class Scope(Generic[Meaning]):
    """An inner scope sees the outer one as it was when the inner was made, so `Scope(outer)` is also a snapshot."""

    def __init__(self, outer: Scope[Meaning] | None = None) -> None:
        self._outer = outer
        self._made_at: int = outer._clock if outer else 0
        self._clock: int = 0
        self._history: dict[str, list[tuple[int, Meaning]]] = {}

    def add(self, name: str, meaning: Meaning) -> None:
        self._history.setdefault(name, []).append((self._clock, meaning))
        self._clock += 1

    def get(self, name: str) -> Meaning | None:
        for scope, clock in self._outwards():
            history = scope._history.get(name)
            if history and (count := bisect_left(history, clock, key=lambda entry: entry[0])):
                return history[count - 1][1]
        return None

    def own(self) -> dict[str, Meaning]:
        """What this scope itself has added."""
        return {name: history[-1][1] for name, history in self._history.items()}

    def names(self) -> set[str]:
        return {
            name
            for scope, clock in self._outwards()
            for name, history in scope._history.items()
            if history[0][0] < clock
        }

    def _outwards(self) -> Iterator[tuple[Scope[Meaning], int]]:
        scope = self
        yield scope, scope._clock
        while scope._outer:
            yield scope._outer, scope._made_at
            scope = scope._outer
