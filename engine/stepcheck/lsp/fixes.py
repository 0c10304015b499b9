"""Edits that may mend a step, likeliest first. None is offered until the edited text has been checked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.lsp.repairs import repairs
from stepcheck.lsp.text import Edit, Text
from stepcheck.render.findings import advised_repair, missing_hypotheses
from stepcheck.render.text import script_text
from stepcheck.script.model import Chain, Result, Script, Span, Step, steps_of, walk

_DISPLAY = re.compile(r"\\begin\{|(?<!\\)\\\[|\$\$|```math")
_MOST_STEPS = 8  # in a selection, whose fixes are tried
_MOST_OPENINGS = 3  # above a step, that are tried as the start of its display


class Fix(NamedTuple):
    title: str
    edit: Edit


def mendable(results: Sequence[StepResult], lines: range) -> list[StepResult]:
    """A line of a chain belongs to the link that leads to it; failing that, to the link that starts from it."""
    advised = [each for each in results if (each.needs or each.rescue or each.repair) and not each.step.expect]
    near = [each for each in advised if each.step.span.line < lines.stop and lines.start <= each.step.span.end_line]
    return ([each for each in near if each.step.sign.line < lines.stop] or near)[:_MOST_STEPS]


def proposals(text: Text, script: Script, result: StepResult) -> Iterator[list[Fix]]:
    """For each remedy, the ways to write it."""
    step = result.step
    if hypotheses := [f"assume {script_text(each)}" for each in missing_hypotheses(result)]:
        title = "Add " + " and ".join(f"`{each}`" for each in hypotheses)
        if step.in_paper:
            form = "<!-- stepcheck: {} -->" if script.path.suffix.lower() == ".md" else "% stepcheck: {}"
            hypotheses = list(map(form.format, hypotheses))
        lines = _above_display(text, step) if step.in_paper else _in_scope(script, step)
        yield [Fix(title, _inserted(text, line, hypotheses)) for line in lines]
    if repair := advised_repair(result):
        yield [
            Fix(f"Change `{_in_one_line(text.at(edit.span))}` to `{edit.new}`", edit)
            for edit in repairs(text, step, repair)
        ]


def is_mended(step: StepResult, before: FileResult, after: FileResult) -> bool:
    """Whether an edit has proved the step, and has spoilt none of those above it."""
    now = {each.step.index: each for each in after.steps}
    index = step.step.index
    if index not in now or len(after.problems) > len(before.problems):
        return False
    next_best = Verdict.CONDITIONAL if step.step.in_paper else Verdict.ASSUMED  # which counts only if it is news
    enough = {Verdict.PROVED} | ({next_best} - {step.verdict})
    above = [each.step.index for each in before.steps if each.ok and each.step.index < index]
    return now[index].verdict in enough and all(now[each].ok for each in above if each in now)


def _in_scope(script: Script, step: Step) -> list[int]:
    """A step of a proof needs it among the result's hypotheses, unless it speaks of what the proof declares."""
    lines = []
    for item in walk(script.items):
        if isinstance(item, Result) and step in (item.show, *steps_of(item.proof)):
            lines = [item.show.sign.line]
        elif isinstance(item, Chain) and step in item.steps:
            lines.append(item.steps[0].span.line)
    return lines


def _above_display(text: Text, step: Step) -> list[int]:
    return [line for line in range(step.span.line, 0, -1) if _DISPLAY.search(text.lines[line - 1])][:_MOST_OPENINGS]


def _inserted(text: Text, line: int, statements: list[str]) -> Edit:
    indent = text.lines[line - 1].removesuffix(text.lines[line - 1].lstrip())
    return Edit(Span(line, 1, line, 1), "".join(indent + each + text.line_break for each in statements))


def _in_one_line(text: str) -> str:
    return " ".join(text.split())
