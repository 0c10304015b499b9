"""What the terminal says of a verdict, without the excerpt of the source that an editor has no need of."""

from __future__ import annotations

from stepcheck.check.results import StepResult
from stepcheck.render.screen import Screen, Style
from stepcheck.render.terminal import verdict_on
from stepcheck.script.model import Script, Span


class Wording(Screen):
    span: Span  # what to underline

    def __init__(self, script: Script, result: StepResult) -> None:
        super().__init__(colour=False)
        verdict_on(self, script, result)

    def diagnostic(self, kind: str, style: Style, message: str, script: Script, span: Span, remark: str = "") -> None:
        self.span = span
        self.line(message, f": {remark}" * bool(remark))

    def note(self, label: str, *lines: str) -> None:
        for place, text in enumerate(lines):
            self.line(" " * (len(label) + 2) if place else f"{label}: ", text)
