"""Every question is answered afresh, so that no answer depends on those before it, and each can be stored."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from stepcheck.backstop import overruns
from stepcheck.check.briefs import Brief
from stepcheck.check.scope import Scope, theorem_key
from stepcheck.check.store import MISSING, Store
from stepcheck.kernel import Solver, Theorem, by_solver, restart_solver
from stepcheck.search import empty_context
from stepcheck.terms import Term

_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Answers:
    """A store serves one library: the whole of it, if the store is on disk."""

    store: Store
    budget: int

    def about(self, question: Hashable, scope: Scope, find: Callable[[Scope], _Answer]) -> _Answer:
        """`find` may read the scope's hypotheses, and what `question` holds."""
        return self.store.recall((question, self.budget, scope.key), lambda: find(self._afresh(scope)))

    def briefed(self, question: Hashable, brief: Brief, find: Callable[[Brief], _Answer]) -> _Answer:
        """An edit to a lemma that `find` did not ask for leaves its answer standing."""
        keys = {}
        for reach, seen in brief.sights():
            keys[reach] = question, self.budget, brief.scope.key, seen
            answer: _Answer = self.store.get(keys[reach])
            if answer is not MISSING:
                return answer
        fresh, before = brief.under(self._afresh(brief.scope)), overruns()
        answer = find(fresh)
        if overruns() == before:
            self.store.put(keys[fresh.reach], answer)
        return answer

    def by_logic(self, goal: Term, premises: Sequence[Theorem]) -> Theorem | None:
        def find() -> Theorem | None:
            restart_solver()
            return by_solver(goal, premises, Solver.QUICK)[0]

        return self.store.recall(("logic", goal, tuple(map(theorem_key, premises))), find)

    def _afresh(self, scope: Scope) -> Scope:
        restart_solver()
        empty = empty_context(scope.empty.engine.rulebook)
        empty.engine.budget.refill(self.budget)
        return replace(scope, empty=empty)
