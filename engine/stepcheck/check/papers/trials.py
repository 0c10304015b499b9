"""Quick looks at a few points, which tell the prover where not to spend its work."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from stepcheck.check.papers.conditions import familiar_conditions, is_abstract, is_existence
from stepcheck.check.papers.premises import Premise
from stepcheck.refute.judgement import Finding
from stepcheck.refute.sampling import Allowance, judgements
from stepcheck.refute.search.problem import Problem, groups, problem
from stepcheck.terms import TRUE, Term

_GLANCE = Allowance(3, 1_500, 4_000, thorough=False)
_ESTIMATE = Allowance(3, 40_000, 200_000)
_SEARCH = Allowance(12, 10_000, 40_000)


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
    return all(_is_met(group) for _, group in groups(tuple(statements)))


@lru_cache(maxsize=1 << 12)
def _is_met(group: tuple[Term, ...]) -> bool:
    return any(each.finding is Finding.HOLDS for each in judgements(Problem(TRUE, group), _SEARCH))
