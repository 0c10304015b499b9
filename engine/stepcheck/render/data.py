"""Verdicts as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from stepcheck.check.results import FileResult, StepResult
from stepcheck.refute.witness import Witness
from stepcheck.render.text import script_text
from stepcheck.script.model import Problem


def results_json(files: Iterable[FileResult]) -> str:
    return json.dumps({"files": [_file(file) for file in files]})


def _file(file: FileResult) -> dict[str, Any]:
    return {
        "path": str(file.script.path),
        "errors": [_error(problem) for problem in file.problems],
        "steps": [_step(result) for result in file.steps],
    }


def _error(problem: Problem) -> dict[str, Any]:
    span = problem.span
    return {"line": span.line, "column": span.column, "message": problem.message, "help": problem.help or None}


def _step(result: StepResult) -> dict[str, Any]:
    step = result.step
    return {
        "line": step.sign.line,
        "column": step.sign.column,
        "end_line": step.span.end_line,
        "label": step.label or None,
        "verdict": result.verdict,
        "expect": step.expect,
        "ok": result.ok,
        "needs": [script_text(need) for need in result.needs],
        "rests_on": result.rests_on,
        "counterexample": result.witness and _counterexample(result.witness),
        "rescue": result.rescue and script_text(result.rescue),
        "repair": result.repair and script_text(result.repair),
        "reason": result.reason or None,
        "unread": bool(step.unread),
        "held": result.held,
        "method": result.method or None,
        "facts": [{"source": fact.source, "name": fact.name or None, "line": fact.line} for fact in result.facts],
        "seconds": round(result.seconds, 6),
    }


def _counterexample(witness: Witness) -> dict[str, Any]:
    space = witness.space
    return {
        "values": {script_text(term): value for term, value in witness.values},
        "left": witness.left,
        "right": witness.right or None,
        "numerical": witness.numerical,
        "notes": witness.notes,
        "space": space
        and {
            "probabilities": space.probabilities,
            "values": {script_text(term): values for term, values in space.columns},
        },
    }
