"""Remembering answers to questions that may come round to ask themselves."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from stepcheck.search.budget import OutOfWork

_Result = TypeVar("_Result")
Table = dict[Hashable, tuple[Any, int]]  # an answer, and the depth of the open question that it leans on
SETTLED = sys.maxsize
DEEPEST = 250  # open questions at once


class Memory:
    """A question that is still open has a stand-in answer. What leans on that is forgotten once it is answered."""

    def __init__(self) -> None:
        self._depth = 0
        self._leaning = SETTLED
        self._provisional: list[tuple[Table, Hashable]] = []

    def recall(self, table: Table, key: Hashable, compute: Callable[[], _Result], meanwhile: Any = None) -> _Result:
        if key in table:
            answer: _Result
            answer, leaning = table[key]
            self._leaning = min(self._leaning, leaning)
            return answer
        if self._depth > DEEPEST:
            raise OutOfWork
        depth, outer, mark = self._depth, self._leaning, len(self._provisional)
        table[key] = meanwhile, depth
        self._depth, self._leaning = depth + 1, SETTLED
        try:
            answer = compute()
        finally:
            del table[key]
            leaning = self._leaning if self._leaning < depth else SETTLED
            self._depth, self._leaning = depth, min(outer, leaning)
            if len(self._provisional) > mark:
                self._forget(mark, depth)
        table[key] = answer, leaning
        if leaning != SETTLED:
            self._provisional.append((table, key))
        return answer

    def _forget(self, mark: int, depth: int) -> None:
        """Drop the answers given since `mark` that lean on no question still open."""
        recent, self._provisional[mark:] = self._provisional[mark:], []
        for table, key in recent:
            if table[key][1] < depth:
                self._provisional.append((table, key))
            else:
                del table[key]

    def settle(self, table: Table, key: Hashable, answer: object) -> None:
        """Record an answer that came free with the last one."""
        if key not in table:
            table[key] = answer, self._leaning
            if self._leaning != SETTLED:
                self._provisional.append((table, key))
