"""What the API returns. Results are plain data, and keep their terms sealed until those are asked for."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any, Self

from stepcheck.api.engine import Sealed, exclusive
from stepcheck.check.results import FileResult, StepResult
from stepcheck.render.data import Error, StepData
from stepcheck.render.findings import tally
from stepcheck.render.printer import has_sides
from stepcheck.render.terminal import results_text
from stepcheck.render.text import script_text
from stepcheck.script.model import Chain
from stepcheck.script.plurals import counted
from stepcheck.terms import Term

Symbols = Mapping[str, Any]  # the caller's own SymPy symbols, by their names in the script


class InputError(ValueError):
    """`check_step` was given something that it cannot read, or hypotheses that contradict each other."""


class Formula(str):
    """Script text that remembers its term."""

    _term: Sealed[Term]
    _symbols: Symbols

    @classmethod
    def of(cls, term: Term, symbols: Symbols) -> Self:
        formula = cls(script_text(term))
        formula._term, formula._symbols = Sealed(term), symbols
        return formula

    @exclusive
    def to_sympy(self) -> Any:
        """An expression with the same value wherever the formula is defined. Raises ValueError if SymPy has none."""
        from stepcheck.api.symbols import in_callers_symbols

        return in_callers_symbols(self._term.open(), self._symbols)

    def _sympy_(self) -> Any:
        """So that `sympify` never evaluates the text."""
        return self.to_sympy()


@dataclass(frozen=True, repr=False)
class Step(StepData[Formula]):
    """One step's verdict, with the fields of the JSON output."""

    path: str  # of the file that it stands in
    claim: Formula
    lhs: Formula | None  # None unless the claim is a relation
    rhs: Formula | None
    script: str = field(compare=False)  # the text of that file; for `check_step`, the script that it wrote
    _file: Sealed[FileResult] = field(compare=False)
    _place: int = field(compare=False)
    _remarks: Sequence[str] = field(compare=False, default=())  # on how `check_step` read its arguments

    def to_dict(self) -> dict[str, Any]:
        """As in the JSON output."""
        return _plain({each.name: getattr(self, each.name) for each in fields(StepData)})

    def __bool__(self) -> bool:
        """So that `assert check_step(...)` can fail."""
        return self.ok

    def __repr__(self) -> str:
        values = self.counterexample.values if self.counterexample else {}
        remarks = [
            *["if " + " and ".join(self.needs)] * bool(self.needs),
            *["at " + ", ".join(f"{name} = {value}" for name, value in values.items())] * bool(values),
            *[f"({each})" for each in (self.reason, *self._remarks) if each],
        ]
        return f"<Step {' '.join([self.verdict, *remarks])}: {self.claim}>"

    @exclusive
    def __str__(self) -> str:
        """As the command line shows it."""
        diagnostic, _, _tally = results_text([self._alone()], verbose=True).rpartition("\n\n")
        return "\n".join([diagnostic, *[f"({each})" for each in self._remarks]])

    @exclusive
    def _repr_html_(self) -> str:
        from stepcheck.api.display import html

        return html([self._alone()])

    def _alone(self) -> FileResult:
        file = self._file.open()
        if len(file.steps) == 1:  # then its declarations and hypotheses are shown too
            return file
        result = file.steps[self._place]
        return FileResult(replace(file.script, title="", items=(Chain((result.step,)),)), (), (result,))


@dataclass(frozen=True, repr=False)
class Result:
    """The verdicts on a script, or on a paper with all the files that it includes."""

    path: str
    ok: bool  # whether `stepcheck check` would exit 0
    steps: list[Step]
    errors: list[Error]
    _summary: str = field(compare=False)
    _files: Sequence[Sealed[FileResult]] = field(compare=False)
    _remarks: Sequence[str] = field(compare=False)  # shown above the verdicts

    @classmethod
    def of(cls, files: Sequence[FileResult], symbols: Symbols | None = None, remarks: Sequence[str] = ()) -> Self:
        sealed = [Sealed(file) for file in files]
        steps = [
            (result.step.index, _step(file, place, seal, symbols or {}))
            for file, seal in zip(files, sealed, strict=True)
            for place, result in enumerate(file.steps)
        ]
        errors = [Error.of(problem) for file in files for problem in file.problems]
        return cls(
            str(files[0].script.path),
            all(file.ok for file in files),
            [step for _, step in sorted(steps, key=lambda pair: pair[0])],
            errors,
            _summary(errors, [result for file in files for result in file.steps]),
            sealed,
            remarks,
        )

    def to_dict(self) -> dict[str, Any]:
        """As a file in the JSON output."""
        return _plain({"path": self.path, "errors": self.errors, "steps": [step.to_dict() for step in self.steps]})

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<Result {'ok' if self.ok else 'failed'}: {self.path}, {self._summary}>"

    @exclusive
    def __str__(self) -> str:
        """What `stepcheck check` prints."""
        return "\n".join([*self._remarks, results_text([file.open() for file in self._files])])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """What IPython shows where it cannot show HTML."""
        printer.text(repr(self) if printer.stack[1:] else str(self))

    @exclusive
    def _repr_html_(self) -> str:
        from stepcheck.api.display import html

        return html([file.open() for file in self._files], self._remarks)


def _step(file: FileResult, place: int, sealed: Sealed[FileResult], symbols: Symbols) -> Step:
    result, formula = file.steps[place], partial(Formula.of, symbols=symbols)
    claim = result.step.claim
    lhs, rhs = map(formula, claim.args[:2]) if has_sides(claim) else (None, None)
    own = {"path": str(file.script.path), "claim": formula(claim), "lhs": lhs, "rhs": rhs, "script": file.script.source}
    return Step.of(result, formula, **own, _file=sealed, _place=place)


def _summary(errors: Sequence[Error], results: Sequence[StepResult]) -> str:
    if not errors:
        return tally(results)
    return f"{counted(len(errors), 'error')}: line {errors[0].line}: {errors[0].message}"


def _plain(data: dict[str, Any]) -> dict[str, Any]:
    return dict(json.loads(json.dumps(data, default=vars)))
