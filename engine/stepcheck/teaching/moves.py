"""Lines that may come next in a chain. They are only proposals, until the checker proves both links beside one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from stepcheck.check.results import Fact
from stepcheck.render.changes import changes
from stepcheck.render.written import unfolded
from stepcheck.teaching.arithmetic import tidy
from stepcheck.teaching.patterns import Values, match
from stepcheck.terms import CaptureError, Term, substitute


def next_lines(line: Term, target: Term, facts: Iterable[Fact]) -> Iterator[Term]:
    """`line` after one use of a fact, or with one part as it is in `target`, or with one definition written out."""
    parts = [part for part in line.subterms() if not part.loose]
    swaps = [swap for fact in facts for swap in _uses(fact, parts)]
    swaps += [(change.old, change.new) for change in changes(line, target, closed=True)]
    swaps += [(part, part.args[0]) for part in parts if part.op == "abbreviation"]
    for found in dict.fromkeys(_replaced(line, old, new) for old, new in swaps):
        if found is not line and tidy(unfolded(found)) is not tidy(unfolded(target)):
            yield found


def _uses(fact: Fact, parts: list[Term]) -> Iterator[tuple[Term, Term]]:
    is_general = fact.line is None or fact.source == "result"
    equation = unfolded(fact.statement) if fact.line is None else fact.statement
    while equation.op == "implies":
        equation = equation.args[1]
    if equation.op == "eq":
        for old, new in (equation.args, equation.args[::-1]):
            unknowns = equation.free if is_general else frozenset()
            for part in parts if old not in unknowns and new.free & unknowns <= old.free else ():
                yield from _instance(part, new, match(old, part, unknowns))


def _instance(part: Term, new: Term, values: Values | None) -> Iterator[tuple[Term, Term]]:
    if values is not None and not any(value.loose for value in values.values()):
        with suppress(CaptureError):
            yield part, substitute(new, values)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    if term is old or term.size <= old.size or term.op == "abbreviation":
        return new if term is old else term
    return term.with_args(tuple(_replaced(arg, old, new) for arg in term.args))
