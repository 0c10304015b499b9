"""Verdicts, and all that comes with them. These cross from worker processes, so they hold only data."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from stepcheck.refute.witness import Witness
from stepcheck.script.model import Problem, Script, Step
from stepcheck.terms import Term


class Verdict(StrEnum):
    PROVED = "proved"
    CONDITIONAL = "conditional"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    ASSUMED = "assumed"
    OPEN = "open"  # only in a worksheet: it has a hole, or waits for one to be filled


@dataclass(frozen=True)
class Fact:
    """Something that a proof used directly."""

    source: Literal["hypothesis", "step", "result", "axiom", "library axiom", "library theorem"]
    name: str  # a name or label; may be empty for a hypothesis or step
    statement: Term
    line: int | None = None  # where it stands, if in this script
    words: str = ""  # what a textbook calls a library fact
    tags: tuple[str, ...] = ()  # the roles of a library fact


@dataclass(frozen=True)
class StepResult:
    step: Step
    verdict: Verdict
    needs: tuple[Term, ...] = ()  # conditional: what to assume
    rests_on: tuple[str, ...] = ()  # the user's axioms by name, and admits as "admit at FILE:LINE"
    witness: Witness | None = None
    rescue: Term | None = None  # refuted: one more hypothesis under which the kernel proves the step
    repair: Term | None = None  # refuted: the claim after one small edit, which the kernel proves
    reason: str = ""  # unknown: why
    held: int = 0  # unknown: at how many sample points the step held
    method: str = ""  # proved: the rule, in words
    conditions: tuple[Term, ...] = ()  # what had to hold for both sides to be defined
    facts: tuple[Fact, ...] = ()
    laws: tuple[str, ...] = ()  # every library fact that it rests on, through earlier steps too
    seconds: float = 0.0

    @property
    def ok(self) -> bool:
        if self.verdict is Verdict.OPEN:
            return True
        if self.step.in_paper:
            return self.verdict is not Verdict.REFUTED
        if self.step.expect:
            return self.verdict is Verdict(self.step.expect)
        return self.verdict in (Verdict.PROVED, Verdict.ASSUMED)


@dataclass(frozen=True)
class FileResult:
    script: Script
    problems: tuple[Problem, ...]  # the script's own, and hypotheses found to contradict each other
    steps: tuple[StepResult, ...]  # in source order

    @property
    def ok(self) -> bool:
        return not self.problems and all(step.ok for step in self.steps)
