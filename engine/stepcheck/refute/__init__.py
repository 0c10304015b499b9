"""Evaluating written terms, and finding points at which a claim fails. Only this package can refute a step.

The evaluator is imported on first use, so that reading a stored witness does not load python-flint.
"""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.refute.edits import small_edits
from stepcheck.refute.effort import Effort
from stepcheck.refute.witness import Sampling, Space, Witness
from stepcheck.terms import Term

__all__ = [
    "Effort", "Sampling", "Space", "Witness", "likely_repairs", "rescuing_hypotheses", "sample", "satisfiable",
    "small_edits",
]  # fmt: skip


def sample(claim: Term, hypotheses: Sequence[Term], effort: Effort) -> Sampling:
    """Try the claim at points that satisfy the hypotheses, until it certainly fails at one."""
    from stepcheck.refute import sampling

    return sampling.sample(claim, hypotheses, effort)


def satisfiable(statements: Sequence[Term], effort: Effort = Effort.FULL) -> bool:
    """True only if a point was found at which all the statements hold."""
    from stepcheck.refute import sampling

    return sampling.satisfiable(statements, effort)


def rescuing_hypotheses(claim: Term, hypotheses: Sequence[Term]) -> list[Term]:
    """Simple hypotheses under each of which no counterexample is found, weakest first. They are guesses to prove."""
    from stepcheck.refute import diagnosis

    return diagnosis.rescuing_hypotheses(claim, hypotheses)


def likely_repairs(claim: Term, hypotheses: Sequence[Term]) -> list[Term]:
    """The claim after each small edit that leaves no counterexample, best first. They are guesses to prove."""
    from stepcheck.refute import diagnosis

    return diagnosis.likely_repairs(claim, hypotheses)
