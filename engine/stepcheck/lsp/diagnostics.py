"""What is underlined in one version of a text, while its verdicts arrive."""

from __future__ import annotations

from dataclasses import dataclass, replace

from lsprotocol.types import Diagnostic, DiagnosticSeverity

from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.lsp.text import Text, lines_of
from stepcheck.lsp.wording import Wording
from stepcheck.script.model import Problem, Script, Span, Step, steps_of

_AS_LAST_CHECKED = "\nnote: this is from before the text had errors"


@dataclass(frozen=True)
class Mark:
    subject: Span  # the step, or the place of an error
    span: Span
    severity: DiagnosticSeverity
    message: str
    verdict: Verdict | None = None  # None for an error

    def moved(self, kept: dict[int, int]) -> Mark | None:
        """In a later text, unless one of its lines was edited."""
        shifts = {kept[line] - line if line in kept else None for line in lines_of(self.subject)}
        if len(shifts) > 1 or (shift := shifts.pop()) is None:
            return None
        return replace(self, subject=_lowered(self.subject, shift), span=_lowered(self.span, shift))


class Marks:
    """An untouched step keeps its mark until its new verdict is in, so that nothing flickers."""

    _edited: set[int]  # the lines that await their first verdict
    _lasting: list[Mark]  # what the next version may carry on

    def __init__(self, text: Text, earlier: Marks | None = None) -> None:
        self._text = text
        kept = earlier._text.kept_in(text) if earlier else {}
        settled = {new for old, new in kept.items() if earlier and old not in earlier._edited}
        self._edited = set(range(1, len(text.lines) + 1)) - settled
        self._carried = [new for old in (earlier._lasting if earlier else []) if (new := old.moved(kept))]
        self._lasting = self._carried
        self._fresh: dict[int, tuple[StepResult, Mark | None]] = {}
        self._shown, self._is_answered = self._carried, False

    def update(self, result: FileResult, finished: bool) -> list[Diagnostic] | None:
        """All that is to be shown, if there is news: a mark has changed, the edit is judged, or the check is over."""
        script = result.script
        errors = [_error(problem) for problem in result.problems]
        if script.problems:
            self._lasting = [mark for mark in self._carried if mark.verdict]
            marks = [*errors, *[replace(mark, message=mark.message + _AS_LAST_CHECKED) for mark in self._lasting]]
        else:
            judged = {each.step.index for each in result.steps}
            waiting = [] if finished else [step for step in steps_of(script.items) if step.index not in judged]
            fresh = [*errors, *filter(None, [self._mark(script, each) for each in result.steps])]
            marks = self._lasting = [*fresh, *self._awaiting(waiting, fresh)]
            self._edited &= {line for step in waiting for line in lines_of(step.span)}
        is_news = finished or set(marks) != set(self._shown) or not (self._edited or self._is_answered)
        self._shown, self._is_answered = marks, not self._edited
        return [self.diagnostic(mark) for mark in sorted(marks, key=lambda mark: mark.span)] if is_news else None

    def diagnostic(self, mark: Mark) -> Diagnostic:
        code = mark.verdict.value if mark.verdict else "error"
        return Diagnostic(self._text.range(mark.span), mark.message, mark.severity, code, source="stepcheck")

    def diagnostics_of(self, step: Step) -> list[Diagnostic]:
        return [self.diagnostic(mark) for mark in self._shown if mark.subject == step.span]

    def _mark(self, script: Script, result: StepResult) -> Mark | None:
        index = result.step.index
        if index not in self._fresh or self._fresh[index][0] is not result:
            self._fresh[index] = result, _mark(script, result)
        return self._fresh[index][1]

    def _awaiting(self, waiting: list[Step], fresh: list[Mark]) -> list[Mark]:
        """An error that checking finds, such as a contradiction, comes with one of the steps after it."""
        spans = {step.span for step in waiting}
        last = max((span.end_line for span in spans), default=0)
        carried = [mark for mark in self._carried if mark not in fresh]
        return [mark for mark in carried if (mark.subject in spans if mark.verdict else mark.subject.line <= last)]


def _lowered(span: Span, lines: int) -> Span:
    return replace(span, line=span.line + lines, end_line=span.end_line + lines)


def _error(problem: Problem) -> Mark:
    message = problem.message + f"\nhelp: {problem.help}" * bool(problem.help)
    return Mark(problem.span, problem.span, DiagnosticSeverity.Error, message)


def _mark(script: Script, result: StepResult) -> Mark | None:
    severity = _severity(result)
    if severity is None:
        return None
    wording = Wording(script, result)
    return Mark(result.step.span, wording.span, severity, str(wording), result.verdict)


def _severity(result: StepResult) -> DiagnosticSeverity | None:
    """Only what would fail `stepcheck check` is loud."""
    if not result.ok:
        is_wrong = result.verdict is Verdict.REFUTED or result.step.expect
        return DiagnosticSeverity.Error if is_wrong else DiagnosticSeverity.Warning
    if result.step.in_paper:
        return DiagnosticSeverity.Hint if result.verdict in (Verdict.CONDITIONAL, Verdict.UNKNOWN) else None
    return DiagnosticSeverity.Hint if result.rests_on or result.verdict in (Verdict.ASSUMED, Verdict.OPEN) else None
