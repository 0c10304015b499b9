"""Every question is answered afresh, so that no answer depends on those before it, and each can be stored."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from stepcheck.backstop import overruns
from stepcheck.check.briefs import Brief
from stepcheck.check.scope import Scope, theorem_key
from stepcheck.check.store import MISSING, Store
from stepcheck.kernel import Solver, Theorem, by_solver
from stepcheck.search import empty_context, with_room
from stepcheck.terms import Term

_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Answers:
    """A store serves one library: the whole of it, if the store is on disk."""

    store: Store
    budget: int

    def about(self, question: Hashable, scope: Scope, find: Callable[[Scope], _Answer]) -> _Answer:
        """`find` may read the scope's hypotheses, and what `question` holds."""
        return self.store.recall((question, self.budget, scope.key), lambda: with_room(find, self._afresh(scope)))

    def briefed(self, question: Hashable, brief: Brief, find: Callable[[Brief], _Answer]) -> _Answer:
        """An edit to a lemma that `find` did not ask for leaves its answer standing."""
        keys = {}
        for reach, seen in brief.sights():
            keys[reach] = question, self.budget, brief.scope.key, seen
            answer: _Answer = self.store.get(keys[reach])
            if answer is not MISSING:
                return answer
        fresh, before = brief.under(self._afresh(brief.scope)), overruns()
        answer = with_room(find, fresh)
        if overruns() == before:
            self.store.put(keys[fresh.reach], answer)
        return answer

    def by_logic(self, goal: Term, premises: Sequence[Theorem]) -> Theorem | None:
        question = "logic", goal, tuple(map(theorem_key, premises))
        return self.store.recall(question, lambda: by_solver(goal, premises, Solver.QUICK)[0])

    def _afresh(self, scope: Scope) -> Scope:
        empty = empty_context(scope.empty.engine.rulebook)
        empty.engine.budget.refill(self.budget)
        return replace(scope, empty=empty)
