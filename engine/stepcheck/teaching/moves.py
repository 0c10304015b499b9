"""Lines that may come next in a chain. They are only proposals, until the checker proves both links beside one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from stepcheck.check.results import Fact
from stepcheck.kernel import meaning
from stepcheck.render.changes import FLAT, changes
from stepcheck.render.written import as_written
from stepcheck.search.matching import matches
from stepcheck.terms import TRUE, CaptureError, Kind, Term, node, substitute


class Move(NamedTuple):
    line: Term
    reason: Fact | str  # empty if only the checker can say


def moves(line: Term, target: Term, facts: Iterable[Fact]) -> list[Move]:
    """`line` after one use of a fact, or with one part as it is in `target`, or with one definition written out."""
    parts = [part for part in line.subterms() if not part.loose]
    uses = [Move(_replaced(line, *swap), fact) for fact in facts for swap in _uses(fact, parts)]
    found = sorted(uses, key=lambda move: move.line.size)
    found += [Move(_replaced(line, each.old, each.new), "") for each in changes(line, target, closed=True)]
    for part in parts:
        found += [Move(_replaced(line, part, body), f"the definition of {name}") for name, body in _definition(part)]
    return found


def _definition(term: Term) -> Iterator[tuple[str, Term]]:
    """What the checker writes out before it starts: its name, and the result."""
    if term.op == "abbreviation":
        yield term.data.name, term.args[0]
    elif term.op in ("Var", "Cov"):
        yield term.op, as_written(meaning(term))
    elif term.op == "P" and term.args[1] is not TRUE and term.args[1].kind is Kind.BOOL:
        both, given = node("P", node("and", *term.args), TRUE), node("P", term.args[1], TRUE)
        yield "conditional probability", node("div", both, given)


def _uses(fact: Fact, parts: list[Term]) -> Iterator[tuple[Term, Term]]:
    """A general law is used from left to right, and an equation of the script's own either way."""
    equation = fact.statement
    while equation.op == "implies":
        equation = equation.args[1]
    if equation.op != "eq":
        return
    left, right = equation.args
    if fact.source in ("hypothesis", "step"):
        yield from ((old, new) for old, new in ((left, right), (right, left)) if old in parts)
    elif right.free <= left.free:
        for part in [each for each in parts if each.op == left.op]:
            for values in matches(meaning(left), meaning(part), left.free)[:1]:
                with suppress(CaptureError):
                    yield part, as_written(substitute(meaning(right), values))


def _replaced(term: Term, old: Term, new: Term) -> Term:
    if term is old or term.size <= old.size or term.op == "abbreviation":
        return new if term is old else term
    if term.op == new.op and term.op in FLAT and old in term.args:
        return node(term.op, *[each for arg in term.args for each in (new.args if arg is old else [arg])])
    return term.with_args(tuple(_replaced(arg, old, new) for arg in term.args))
