"""Trying a claim at many points that satisfy its hypotheses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from stepcheck.refute.display import witness
from stepcheck.refute.effort import Effort
from stepcheck.refute.judgement import FINE_PRECISION, Finding, Judgement, judge
from stepcheck.refute.meaning import Evaluator
from stepcheck.refute.meaning.point import Point
from stepcheck.refute.search.drawing import drawn_point
from stepcheck.refute.search.mending import Goal, Mender
from stepcheck.refute.search.problem import Problem, groups, problem
from stepcheck.refute.search.shrinking import shrunk
from stepcheck.refute.search.trials import trial
from stepcheck.refute.values.signals import Budget
from stepcheck.refute.witness import Sampling
from stepcheck.terms import TRUE, Term


class Allowance(NamedTuple):
    attempts: int
    work: int  # no attempt starts once this is spent
    each: int  # the most that one attempt may spend
    thorough: bool = True  # whether to estimate, raise the precision, and aim at making the claim fail


ALLOWANCES = {Effort.GLANCE: Allowance(4, 700, 2_000, thorough=False), Effort.FULL: Allowance(240, 150_000, 400_000)}
_CHEAPLY = Allowance(0, 60_000, 6_000, thorough=False)
_SHRINKING = {Effort.GLANCE: 15_000, Effort.FULL: 120_000}
_NOTHING = Sampling(None, 0, 0)
_MOVES = 24
_PROPOSALS = 5
_ENOUGH_DISTINCT = 60  # so many attempts in a row that reach no new point end the search


def _aims(claim: Term, attempt: int) -> list[Goal]:
    """What to make true besides the hypotheses: chance alone seldom solves an equation or closes an inequality."""
    if claim.op in ("iff", "implies"):
        side = attempt % 2 if claim.op == "iff" else 0
        return [Goal(claim.args[side]), Goal(claim.args[1 - side], False)][: 1 + attempt // 2 % 2]
    return [Goal(claim, False)] if claim.op not in ("eq", "propto", "true") and attempt % 3 == 2 else []


def _attempt(task: Problem, point: Point, attempt: int, budget: Budget, thorough: bool) -> Judgement | None:
    """What is found once the point is moved to satisfy the hypotheses; None if it could not be."""
    goals = [Goal(each) for each in task.hypotheses]
    mender = Mender(Evaluator(point, budget, thorough), Random(attempt))
    if not mender.meet(goals, _MOVES):
        return None
    ev = mender.ev
    aims = _aims(task.claim, attempt) if thorough or task.claim.op in ("iff", "implies") else []
    if aims and mender.meet(goals + aims, 4):
        ev = mender.ev
    found = judge(ev, task.claim, task.hypotheses)
    if thorough and attempt < 3 and found.finding in (Finding.CLOSE, Finding.UNKNOWN) and not ev.numerical:
        return judge(ev.elsewhere(ev.point), task.claim, task.hypotheses, FINE_PRECISION)
    return found


def _proposals(task: Problem) -> Iterator[Judgement]:
    """What is found at points that Z3 proposes, each for the sizes of one drawn point."""
    if task.is_hopeless or task.claim.op == "propto" or any(term.random for term in task.subterms):
        return
    from stepcheck.refute.search.proposals import Proposer

    proposer = Proposer(task)
    for attempt in range(_PROPOSALS):
        budget = Budget(ALLOWANCES[Effort.FULL].work // 4)
        point = trial(proposer.propose, Evaluator(drawn_point(task, attempt), budget))
        if point and (found := trial(_attempt, task, point, 0, budget, True)):
            yield found


def thorough_judgements(task: Problem) -> Iterator[Judgement]:
    yield from judgements(task, ALLOWANCES[Effort.FULL])
    yield from _proposals(task)


def judgements(task: Problem, allowance: Allowance) -> Iterator[Judgement]:
    """What is found at each distinct point that satisfies the related hypotheses."""
    if task.is_hopeless:
        return
    left, stale = allowance.work, 0
    seen = set()
    for attempt in range(allowance.attempts if task.claim.free or task.hypotheses else 1):
        budget = Budget(allowance.each)
        found = trial(_attempt, task, drawn_point(task, attempt), attempt, budget, allowance.thorough)
        if found:
            key = frozenset((cell, str(found.ev.point.cells[cell])) for cell in found.ev.read)
            stale = stale + 1 if key in seen else 0
            if not stale:
                seen.add(key)
                yield found
        left -= allowance.each - budget.left
        if left < 0 and allowance.thorough:  # a few costly points must not stand in the way of many cheap ones
            allowance, left = _CHEAPLY, _CHEAPLY.work
        if left < 0 or stale > _ENOUGH_DISTINCT:
            return


@lru_cache(maxsize=1024)
def _is_satisfiable(group: tuple[Term, ...], effort: Effort) -> bool:
    return any(each.finding is Finding.HOLDS for each in _judgements(Problem(TRUE, group), effort))


def _judgements(task: Problem, effort: Effort) -> Iterator[Judgement]:
    return thorough_judgements(task) if effort is Effort.FULL else judgements(task, ALLOWANCES[effort])


def satisfiable(statements: Sequence[Term], effort: Effort) -> bool:
    return all(_is_satisfiable(group, effort) for _, group in groups(tuple(statements)))


def sample(claim: Term, hypotheses: Sequence[Term], effort: Effort) -> Sampling:
    task = problem(claim, hypotheses)
    if effort is Effort.FULL and not _can_meet_unrelated(task):  # a glance asks only once it has a failing point
        return _NOTHING
    held = undefined = 0
    for found in _judgements(task, effort):
        if found.finding is Finding.FAILS:
            if not _can_meet_unrelated(task):
                return _NOTHING
            return Sampling(witness(task, shrunk(task, found, Budget(_SHRINKING[effort]))), held, undefined)
        held += found.finding in (Finding.HOLDS, Finding.CLOSE, Finding.IDLE)
        undefined += found.finding is Finding.UNDEFINED
    return Sampling(None, held, undefined)


def _can_meet_unrelated(task: Problem) -> bool:
    return all(_is_satisfiable(group, Effort.FULL) for group in task.unrelated)
