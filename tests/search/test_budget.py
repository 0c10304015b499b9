"""Shares of a budget, and pauses."""

import pytest

from stepcheck.search.budget import Budget, Paused
from stepcheck.search.memory import Memory


def test_an_attempt_that_passes_its_share_fails_and_leaves_the_rest():
    budget = Budget(100)
    assert budget.within(0.5, lambda: [budget.spend(10) for _ in range(9)]) is None
    assert (budget.left, budget.was_short) == (50, True)


def test_a_pause_keeps_the_answers_reached_and_records_no_failure():
    budget, memory, table = Budget(1_000), Memory(), {}

    def part(name):
        return memory.recall(table, name, lambda: budget.spend(10) or name)

    def whole():
        return memory.recall(table, "whole", lambda: budget.within(0.5, lambda: [part(name) for name in "abc"]))

    with pytest.raises(Paused):
        budget.for_a_while(25, whole)
    assert (list(table), budget.was_short) == (["a", "b"], False)
    assert whole() == ["a", "b", "c"]
    assert budget.left == 960
