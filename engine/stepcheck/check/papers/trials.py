"""Quick looks at a few points, which tell the prover where not to spend its work."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce

from stepcheck.check.papers.conditions import familiar_conditions, is_abstract, is_existence
from stepcheck.check.papers.premises import Premise
from stepcheck.refute.judgement import Finding, judge
from stepcheck.refute.sampling import Allowance, judgements
from stepcheck.refute.search.problem import Problem, groups, problem
from stepcheck.refute.search.trials import trial
from stepcheck.refute.values.signals import Budget
from stepcheck.terms import ONE, TRUE, Kind, Term, function, sort_of, substitute, variable

_GLANCE = Allowance(3, 1_500, 4_000, thorough=False)
_ESTIMATE = Allowance(3, 40_000, 200_000)
_SEARCH = Allowance(12, 10_000, 150_000)


def hypotheses_for(claim: Term, facts: Sequence[Premise]) -> tuple[Term, ...]:
    """What a sample point must satisfy."""
    usual = [each for each in familiar_conditions(claim) if _can_be_sampled(each) and not is_never_met(each)]
    return tuple(dict.fromkeys([*[each.statement for each in facts], *usual]))


def _can_be_sampled(condition: Term) -> bool:
    return not is_existence(condition) and all(part.op != "interval" for part in condition.subterms())


def glance(claim: Term, facts: Sequence[Premise]) -> bool | None:
    """Whether the claim seems to hold; None if it could not be evaluated."""
    return _glance(claim, hypotheses_for(claim, facts))


def fails(claim: Term, facts: Sequence[Premise]) -> bool:
    """At a glance, or else once its integrals and series are estimated."""
    seems = glance(claim, facts)
    is_concrete = not any(each.random or each.data.sort.parameters for each in claim.free)
    if seems is None and is_concrete and any(part.op in ("integral", "series") for part in claim.subterms()):
        seems = _glance(claim, hypotheses_for(claim, facts), _ESTIMATE)
    return seems is False


def screen(claim: Term, facts: Sequence[Premise]) -> Callable[[Term], bool]:
    """Whether an edit of the claim may hold where the claim fails. The parts that it leaves alone are known there."""
    found = judgements(problem(claim, hypotheses_for(claim, facts)), _GLANCE)
    failing = next((each.ev for each in found if each.finding is Finding.FAILS), None)

    def passes(edited: Term) -> bool:
        if failing is None:
            return True
        failing.budget = Budget(_GLANCE.each)
        there = trial(judge, failing, edited, ())
        return there is not None and there.finding is not Finding.FAILS

    return passes


@lru_cache(maxsize=1 << 12)
def _glance(claim: Term, hypotheses: tuple[Term, ...], allowance: Allowance = _GLANCE) -> bool | None:
    seems = None
    for found in judgements(problem(claim, hypotheses), allowance):
        if found.finding is Finding.FAILS:
            return False
        seems = True if found.finding in (Finding.HOLDS, Finding.CLOSE) else seems
    return seems


@lru_cache(maxsize=1 << 12)
def is_never_met(condition: Term) -> bool:
    """Whether it was seen to fail, and no values were found that meet it."""
    if is_abstract(condition) or (condition.args and condition.args[0].op == "variable" and condition.op == "gt"):
        return False
    return _glance(condition, ()) is False and not _is_met((condition,))


def are_met(statements: Sequence[Term]) -> bool:
    """True only if a point was found at which they all hold."""
    return all(any(map(_is_met, _examples(*group))) for group in groups(tuple(statements)))


def _examples(symbols: frozenset[Term], group: tuple[Term, ...]) -> Iterator[tuple[Term, ...]]:
    """First with the constant 1 for each arbitrary function, which the evaluator can take even of a vector."""
    sorts = {each: sort_of(each) for each in symbols}
    ones = {
        each: reduce(lambda body, _: function(variable("t"), body), sort.parameters, ONE)
        for each, sort in sorts.items()
        if sort.parameters and sort.kind is Kind.REAL and not sort.indexed
    }
    if ones:
        yield tuple(substitute(each, ones) for each in group if each.op != "smooth")
    yield group


@lru_cache(maxsize=1 << 12)
def _is_met(group: tuple[Term, ...]) -> bool:
    return any(each.finding is Finding.HOLDS for each in judgements(Problem(TRUE, group), _SEARCH))
