"""The verdicts on the later lines of a script, numbered as if those stood alone."""

from __future__ import annotations

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any

from stepcheck.check.results import Fact, FileResult, StepResult
from stepcheck.script.model import Cases, Chain, Import, Item, Problem, Span
from stepcheck.script.tokens import LINE_BREAK

_LINE_NUMBERS = re.compile(r"\blines? (\d+(?: and \d+)*)")


def excerpt(file: FileResult, lines: int, elsewhere: str) -> FileResult:
    """Without its first `lines`, which messages then call `elsewhere`."""
    script = file.script

    def renumbered(value: Any) -> Any:
        match value:
            case Span():
                return replace(value, line=value.line - lines, end_line=value.end_line - lines)
            case Fact(line=int(line)):
                return replace(value, line=line - lines if line > lines else None)
            case Import():
                return replace(value, span=renumbered(value.span))
            case dict():
                return {key: renumbered(each) for key, each in value.items()}
            case _ if type(value) is tuple:
                return tuple(map(renumbered, value))
            case _ if is_dataclass(value) and not isinstance(value, type):
                return replace(value, **{each.name: renumbered(getattr(value, each.name)) for each in fields(value)})
        return value

    def place(line: str, prefix: str) -> str:
        return f"{prefix}{int(line) - lines}" if int(line) > lines else elsewhere

    def problem(found: Problem) -> Problem:
        def places(numbers: re.Match[str]) -> str:
            return " and ".join(dict.fromkeys(place(line, "line ") for line in numbers[1].split(" and ")))

        message, help = (_LINE_NUMBERS.sub(places, text) for text in (found.message, found.help))
        if found.span.line > lines:
            return Problem(renumbered(found.span), message, help)
        quoted = LINE_BREAK.split(script.source)[found.span.line - 1].strip()
        return Problem(Span(1, 1, 1, 1), f"in {elsewhere}, at `{quoted}`: {message}", help)

    def step(result: StepResult) -> StepResult:
        own = f"{script.path.name}:"
        admit = re.compile(rf"{re.escape(own)}(\d+)$")
        rests_on = tuple(admit.sub(lambda found: place(found[1], own), each) for each in result.rests_on)
        moved: StepResult = renumbered(result)
        return replace(moved, rests_on=rests_on)

    items = renumbered(tuple(item for item in script.items if _line_of(item) > lines))
    problems = tuple(map(problem, file.problems))
    source = "\n".join(LINE_BREAK.split(script.source)[lines:])
    steps = tuple(step(each) for each in file.steps if each.step.sign.line > lines)
    return FileResult(replace(script, source=source, items=items, problems=problems), problems, steps)


def _line_of(item: Item) -> int:
    if isinstance(item, Cases):
        return item.cases[0].span.line
    return (item.steps[0] if isinstance(item, Chain) else item).span.line
