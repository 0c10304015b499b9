"""The cells of a notebook as one script. Each is checked under what the cells before it declare."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from stepcheck.api.checking import Options
from stepcheck.api.engine import exclusive
from stepcheck.api.excerpts import excerpt
from stepcheck.api.results import Result
from stepcheck.check.files import Source
from stepcheck.render.text import script_text
from stepcheck.script import parse_script
from stepcheck.script.model import Assume, Chain, Let, Prose, Script
from stepcheck.script.syntax import parse
from stepcheck.script.tokens import LINE_BREAK

_PATH = Path("<cell>")
_CONTINUES = "a cell cannot start with an operator, which would continue the last line of the cell before"
_HEADING = "# %%derive"  # so that lines have the numbers that they have in the cell


@dataclass(eq=False)
class _Cell:
    text: str
    identity: str | None  # from the front end
    name: str | None  # from the user
    lasting: list[str] = field(default_factory=list)  # the lines that later cells are checked under

    def is_named_as(self, other: _Cell) -> bool:
        return bool((self.identity and self.identity == other.identity) or (self.name and self.name == other.name))

    def repeats(self, other: _Cell) -> bool:
        """For cells that nothing names: the same text, or a theorem of the same name."""
        is_named = self.identity or self.name or other.identity or other.name
        return not is_named and (
            self.text == other.text or not _results_in(self.text).isdisjoint(_results_in(other.text))
        )


class Cells:
    """They stand in the order in which each was first run."""

    def __init__(self) -> None:
        self._cells: list[_Cell] = []

    def forget(self, identity: str) -> None:
        self._cells = [cell for cell in self._cells if cell.identity != identity]

    @exclusive
    def in_force(self) -> str:
        return "\n".join(_readable(self._cells)[0])

    @exclusive
    def run(self, text: str, options: Options, identity: str | None = None, name: str | None = None) -> Result:
        """A cell that has errors leaves nothing in force, not even what it said before."""
        cell = _Cell(text, identity, name)
        earlier, remarks = _readable(self._place(cell))
        source = "\n".join([*earlier, _HEADING, text])
        if any(each.span.line <= len(earlier) < each.span.end_line for each in parse(source, [])):
            return Result.of(options.verdicts(Source(_PATH, _PATH.parent, _CONTINUES)))
        (whole,) = options.verdicts(Source(_PATH, _PATH.parent, text=source))
        own = excerpt(whole, len(earlier), "an earlier cell")
        if not own.problems:
            cell.lasting = _lasting(own.script)
        if recalled := list(_hypotheses(whole.script, len(earlier))):
            remarks.append(f"From earlier cells: {'; '.join(recalled)}")
        return Result.of([own], remarks=remarks)

    def _place(self, cell: _Cell) -> list[_Cell]:
        """Put it in the place of its earlier version, or else last, and give the cells before it."""
        place = next((place for place, each in enumerate(self._cells) if each.is_named_as(cell)), len(self._cells))
        before = [each for each in self._cells[:place] if not each.repeats(cell)]
        self._cells = [*before, cell, *[each for each in self._cells[place:] if not each.is_named_as(cell)]]
        return before


def _results_in(text: str) -> set[str]:
    return set(re.findall(r"^(?:theorem|lemma|axiom)\s+(\w+)", text, re.MULTILINE))


def _lasting(script: Script) -> list[str]:
    """All but the title, the prose, and chains that nothing can cite: to check those again would only cost time."""
    passing = {item.span.line for item in script.items if isinstance(item, Prose)} | {
        item.steps[0].span.line
        for item in script.items
        if isinstance(item, Chain) and not any(step.label for step in item.steps)
    }
    dropped = {
        line
        for each in parse(script.source, [])
        if each.keyword == "title" or each.span.line in passing
        for line in range(each.span.line, each.span.end_line + 1)
    }
    lines = enumerate(LINE_BREAK.split(script.source), 1)
    return [text for line, text in lines if text.strip() and line not in dropped and line > 1]


def _readable(cells: Sequence[_Cell]) -> tuple[list[str], list[str]]:
    """The lines in force, and a remark on each cell that is left out, since an edit to another has broken it."""
    cells, remarks = list(cells), list[str]()
    while True:
        lines = [line for cell in cells for line in cell.lasting]
        problems = parse_script("\n".join(lines), _PATH).problems
        if not problems:
            return lines, remarks
        line = min(problems[0].span.line, len(lines))
        del cells[bisect_left(list(accumulate(len(cell.lasting) for cell in cells)), line)]
        remarks.append(f"The earlier cell with `{lines[line - 1].strip()}` is left out: {problems[0].message}")


def _hypotheses(script: Script, lines: int) -> Iterator[str]:
    """Those of the first `lines` that are about a variable which the later lines can still name."""
    lets = [item for item in script.items if isinstance(item, Let)]
    named = set({each.data.name: each for item in lets for each in item.variables}.values())
    for item in script.items:
        if isinstance(item, Let | Assume) and item.span.line <= lines:
            statements = item.facts if isinstance(item, Let) else [item.statement]
            yield from (script_text(each) for each in statements if each.free & named)
