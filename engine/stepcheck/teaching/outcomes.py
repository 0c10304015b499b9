"""What a submission can come to."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from stepcheck.script.model import Problem


class Outcome(StrEnum):
    """Of those that apply to a submission, it gets the first."""

    UNREADABLE = "unreadable"  # the file has errors
    REJECTED = "rejected"  # it changes the question, or takes something on trust
    WRONG = "wrong"  # a step is refuted
    UNFINISHED = "unfinished"
    TOO_BIG = "step too big"
    CONDITIONAL = "conditional"  # a step was proved only under conditions that are not given
    NOT_CHECKED = "not checked"  # the checker could not decide, which is no fault of the student's
    PASSED = "passed"


@dataclass(frozen=True)
class Objection(Problem):
    """A way in which a submission falls short of the worksheet, however true its steps are."""

    outcome: Outcome = Outcome.REJECTED
