"""Why a claim fails: the hypothesis that it lacks, or the slip that it holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from stepcheck.refute.conditions import simple_conditions
from stepcheck.refute.edits import small_edits
from stepcheck.refute.judgement import Finding, Judgement, all_hold, judge
from stepcheck.refute.meaning import Evaluator
from stepcheck.refute.sampling import Allowance, judgements, thorough_judgements
from stepcheck.refute.search.mending import Goal, Mender
from stepcheck.refute.search.problem import Problem, conjuncts, problem
from stepcheck.refute.search.trials import trial
from stepcheck.refute.values.signals import Budget
from stepcheck.terms import RELATIONS, SCALAR, Term, node

_POOL = Allowance(40, 40_000, 400_000)
_CONFIRMATION = Allowance(40, 15_000, 400_000)
_SCREENING = 250_000  # the work for trying all candidates at known points
_MOST = 3
_MOST_CONFIRMATIONS = 12
_TRUE = (Finding.HOLDS, Finding.CLOSE)


def _known_points(task: Problem) -> tuple[list[Judgement], list[Judgement]]:
    """Points at which the claim fails, and the others."""
    found = list(judgements(task, _POOL))
    failing = [each for each in found if each.finding is Finding.FAILS]
    if not failing:
        later = thorough_judgements(task)
        failing = list(islice((each for each in later if each.finding is Finding.FAILS), 1))
    return failing, [each for each in found if each.finding is not Finding.FAILS]


def _survivors(claim: Term, hypotheses: Sequence[Term], failing: list[Judgement]) -> list[Judgement] | None:
    """The points at which the claim holds, or None if it fails at one, which joins `failing`."""
    holding = []
    for found in judgements(problem(claim, hypotheses), _CONFIRMATION):
        if found.finding is Finding.FAILS:
            failing.insert(1, found)
            return None
        holding += [found] if found.finding in _TRUE else []
    return holding


def _still_fails(task: Problem, candidate: Term, known: Judgement, budget: Budget, seed: int) -> bool:
    """Whether the claim fails again once a failing point is moved just enough to satisfy the candidate."""
    hypotheses = [*task.hypotheses, *conjuncts(candidate)]
    mender = Mender(Evaluator(known.ev.point, budget), Random(seed))
    met = mender.meet([Goal(each) for each in hypotheses], 6)
    return met and judge(mender.ev, task.claim, hypotheses).finding is Finding.FAILS


def _resumed(known: Judgement, budget: Budget) -> Evaluator:
    """The evaluator of a known point, which remembers the values of the parts that an edit leaves alone."""
    known.ev.budget = budget
    return known.ev


def likely_repairs(claim: Term, hypotheses: Sequence[Term]) -> list[Term]:
    task = problem(claim, hypotheses)
    failing, others = _known_points(task)
    budget = Budget(_SCREENING)

    def passes(edited: Term) -> bool:
        for known in [*failing[:6], *others[:4]]:
            found = trial(judge, _resumed(known, budget), edited, task.hypotheses if edited.op == "propto" else ())
            if not found or found.finding is Finding.FAILS:
                return False
            if found.finding is Finding.UNDEFINED and known.finding is not Finding.UNDEFINED:
                return False
            if found.finding is Finding.UNKNOWN and known is failing[0]:
                return False
        return True

    repairs: list[Term] = []
    confirmations = 0
    for edited in _edits_inside(claim) if failing else ():
        inner = problem(edited, hypotheses).claim if edited.op == "all" else edited
        if (len(inner.args) > 1 and inner.args[0] is inner.args[1]) or not passes(inner):
            continue
        holding = _survivors(edited, hypotheses, failing)
        if holding or (holding is not None and inner.op not in ("iff", "implies")):  # those may hold vacuously
            repairs.append(edited)
        confirmations += 1
        if len(repairs) == _MOST or confirmations == _MOST_CONFIRMATIONS:
            break
    return repairs


def _edits_inside(claim: Term) -> Iterator[Term]:
    if claim.op in ("all", "always"):
        return (claim.with_args((*claim.args[:-1], body)) for body in _edits_inside(claim.args[-1]))
    if claim.op == "propto":
        sides = small_edits(node("eq", *claim.args[:2]))
        return (node("propto", *each.args, claim.args[2]) for each in sides if each.op == "eq")
    return small_edits(claim)


def _pins(candidate: Term, holding: list[Judgement]) -> bool:
    """Whether a number that the candidate mentions is left with only one value."""
    budget = Budget(_SCREENING)
    numbers = [
        each
        for each in sorted(candidate.free)
        if each.kind in SCALAR and not each.random and not each.data.sort.parameters
    ]
    return any(len({str(trial(_resumed(known, budget).value, each)) for known in holding}) == 1 for each in numbers)


def rescuing_hypotheses(claim: Term, hypotheses: Sequence[Term]) -> list[Term]:
    task = problem(claim, hypotheses)
    failing, _ = _known_points(task)
    budget = Budget(_SCREENING)
    rescues: list[Term] = []
    confirmations = 0
    related = [each for each in task.hypotheses if each in hypotheses]
    for candidate in simple_conditions(claim, related) if failing else ():
        if _restates(candidate, claim) or any(
            trial(all_hold, _resumed(known, budget), [candidate]) is not False for known in failing
        ):
            continue
        if any(trial(_still_fails, task, candidate, known, budget, k) for k, known in enumerate((failing * 4)[:4])):
            continue
        holding = _survivors(claim, [*hypotheses, candidate], failing)
        rescues += [candidate] if holding and not _pins(candidate, holding) else []
        confirmations += 1
        if len(rescues) == _MOST or confirmations == _MOST_CONFIRMATIONS:
            break
    return rescues


def _restates(candidate: Term, claim: Term) -> bool:
    return candidate is claim or (claim.op in RELATIONS and set(candidate.args) == set(claim.args))
