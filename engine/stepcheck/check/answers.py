"""Every question is answered afresh, so that no answer depends on those before it, and each can be stored."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TypeVar

from stepcheck.backstop import watch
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
        return self.store.recall((question, self.budget, scope.key), lambda: self._afresh(scope, find))

    def briefed(self, question: Hashable, brief: Brief, find: Callable[[Brief], _Answer]) -> _Answer:
        """An edit to a lemma that `find` did not ask for leaves its answer standing."""
        keys = {reach: (question, self.budget, brief.scope.key, seen) for reach, seen in brief.sights()}
        answer: _Answer = self.store.get(*keys.values())
        if answer is not MISSING:
            return answer

        def find_under(scope: Scope) -> tuple[_Answer, int]:
            fresh = brief.under(scope)
            return find(fresh), fresh.reach

        is_on_time = watch()
        answer, reach = self._afresh(brief.scope, find_under)
        if is_on_time():
            self.store.put(keys[reach], answer)
        return answer

    def by_logic(self, goal: Term, premises: Sequence[Theorem]) -> Theorem | None:
        question = "logic", goal, tuple(map(theorem_key, premises))
        return self.store.recall(question, lambda: by_solver(goal, premises, Solver.QUICK)[0])

    def _afresh(self, scope: Scope, find: Callable[[Scope], _Answer]) -> _Answer:
        def found() -> _Answer:
            empty = empty_context(scope.empty.engine.rulebook)
            empty.engine.budget.refill(self.budget)
            with closing(empty.engine):
                return find(replace(scope, empty=empty))

        return with_room(found)
