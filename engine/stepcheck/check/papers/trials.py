"""Quick looks at a few points, which tell the prover where not to spend its work."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from stepcheck.refute.judgement import Finding
from stepcheck.refute.sampling import Allowance, judgements
from stepcheck.refute.search.problem import Problem, groups, problem
from stepcheck.terms import TRUE, Term

_GLANCE = Allowance(3, 1_500, 4_000, thorough=False)
_SEARCH = Allowance(12, 10_000, 40_000)


@lru_cache(maxsize=1 << 12)
def glance(claim: Term, hypotheses: tuple[Term, ...]) -> bool | None:
    """Whether the claim seems to hold; None if it could not be evaluated."""
    seems = None
    for found in judgements(problem(claim, hypotheses), _GLANCE):
        if found.finding is Finding.FAILS:
            return False
        seems = True if found.finding in (Finding.HOLDS, Finding.CLOSE) else seems
    return seems


def are_met(statements: Sequence[Term]) -> bool:
    """True only if a point was found at which they all hold."""
    return all(_is_met(group) for _, group in groups(tuple(statements)))


@lru_cache(maxsize=1 << 12)
def _is_met(group: tuple[Term, ...]) -> bool:
    return any(each.finding is Finding.HOLDS for each in judgements(Problem(TRUE, group), _SEARCH))
