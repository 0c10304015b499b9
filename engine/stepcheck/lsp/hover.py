"""What is known of the name and the step under the cursor."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lsprotocol.types import MarkupContent, MarkupKind

from stepcheck.check.results import Fact, FileResult, StepResult
from stepcheck.lsp.names import Names
from stepcheck.lsp.text import Point, holds, start
from stepcheck.lsp.wording import Wording
from stepcheck.render.findings import statement_text
from stepcheck.render.terminal import grounds_of
from stepcheck.render.text import script_text
from stepcheck.script.model import Script


def hover(names: Names, file: FileResult | None, point: Point, markdown: bool) -> MarkupContent | None:
    parts: list[tuple[str, str, str]] = []  # a heading of ours, a language, and text that may be the author's
    if found := names.declaration(point):
        if found.in_library:
            fact = _library_fact(found.name.text)
            parts.append((fact.source, "text", f"{fact.words or fact.name}\n{statement_text(fact)}"))
        else:
            parts.append((found.name.role, "deriv", found.statement))
    if file and (result := _step_at(file.steps, point)):
        parts.append((result.verdict, "text", _account(file.script, result)))
    if not parts:
        return None
    if markdown:
        return MarkupContent(MarkupKind.Markdown, "\n\n".join(_in_markdown(*part) for part in parts))
    return MarkupContent(MarkupKind.PlainText, "\n\n".join(f"{heading}: {text}" for heading, _, text in parts))


def _library_fact(name: str) -> Fact:
    from stepcheck.check.checker import library_fact

    return library_fact(name)


def _step_at(results: Sequence[StepResult], point: Point) -> StepResult | None:
    """A line of a chain belongs to the link that leads to it, and so do the notes after it."""
    near = [each for each in results if each.step.span.line <= point[0] <= each.step.span.end_line]
    begun = [each for each in near if start(each.step.sign) <= point]
    inside = [each for each in near if holds(each.step.span, point)]
    return next(iter([each for each in inside if each in begun][-1:] or inside or begun[-1:] or near), None)


def _account(script: Script, result: StepResult) -> str:
    wording = Wording(script, result)
    if result.step.in_paper and not result.step.unread and result.step.claim.args:
        wording.note("read as", script_text(result.step.claim))
    grounds_of(wording, result)
    return str(wording)


def _in_markdown(heading: str, language: str, text: str) -> str:
    fence = "`" * max([3, *[len(run) + 1 for run in re.findall("`+", text)]])
    return f"**{heading}**\n{fence}{language}\n{text}\n{fence}"
