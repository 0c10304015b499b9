"""Verdicts as plain data: the fields of the JSON output, which are also those of the Python API's results."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.refute.witness import Space, Witness
from stepcheck.render.text import script_text
from stepcheck.script.model import Problem
from stepcheck.terms import Term

Text = TypeVar("Text", bound=str)  # a formula as script text


@dataclass(frozen=True)
class Error:
    """A fault in the input. Lines and columns count from 1."""

    line: int
    column: int
    message: str
    help: str | None

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(problem.span.line, problem.span.column, problem.message, problem.help or None)


@dataclass(frozen=True)
class Outcomes:
    """A finite probability space: each list has an entry for each outcome."""

    probabilities: list[str]
    values: dict[str, list[str]]

    @classmethod
    def of(cls, space: Space) -> Self:
        return cls(list(space.probabilities), {script_text(term): list(values) for term, values in space.columns})


@dataclass(frozen=True)
class Counterexample:
    """Values that satisfy the hypotheses, and the two sides at those values."""

    values: dict[str, str]
    left: str
    right: str | None
    numerical: bool  # the sides are estimates
    notes: list[str]
    space: Outcomes | None

    @classmethod
    def of(cls, witness: Witness) -> Self:
        space = Outcomes.of(witness.space) if witness.space else None
        values = {script_text(term): value for term, value in witness.values}
        return cls(values, witness.left, witness.right or None, witness.numerical, list(witness.notes), space)


@dataclass(frozen=True)
class Citation:
    """A fact that a proof used."""

    source: str
    name: str | None
    line: int | None


@dataclass(frozen=True)
class StepData(Generic[Text]):
    line: int
    column: int
    end_line: int
    label: str | None
    verdict: Verdict
    expect: str | None
    ok: bool
    needs: list[Text]
    rests_on: list[str]
    counterexample: Counterexample | None
    rescue: Text | None
    repair: Text | None
    reason: str | None
    unread: bool
    held: int
    method: str | None
    facts: list[Citation]
    seconds: float

    @classmethod
    def of(cls, result: StepResult, text: Callable[[Term], Text], **more: Any) -> Self:
        """`more` is for the fields of a subclass."""
        step = result.step
        return cls(
            line=step.sign.line,
            column=step.sign.column,
            end_line=step.span.end_line,
            label=step.label or None,
            verdict=result.verdict,
            expect=step.expect,
            ok=result.ok,
            needs=[text(need) for need in result.needs],
            rests_on=list(result.rests_on),
            counterexample=Counterexample.of(result.witness) if result.witness else None,
            rescue=text(result.rescue) if result.rescue else None,
            repair=text(result.repair) if result.repair else None,
            reason=result.reason or None,
            unread=bool(step.unread),
            held=result.held,
            method=result.method or None,
            facts=[Citation(fact.source, fact.name or None, fact.line) for fact in result.facts],
            seconds=round(result.seconds, 6),
            **more,
        )


def results_json(files: Iterable[FileResult]) -> str:
    return json.dumps({"files": [_file(file) for file in files]}, default=vars)


def _file(file: FileResult) -> dict[str, Any]:
    return {
        "path": str(file.script.path),
        "errors": [Error.of(problem) for problem in file.problems],
        "steps": [StepData.of(result, script_text) for result in file.steps],
    }
