"""Comparing the terms of two scripts, and filling the holes of one from the other."""

from __future__ import annotations

from collections import Counter

from stepcheck.render.changes import FLAT
from stepcheck.script.context import FIRST_FRESH_SERIAL
from stepcheck.script.model import HOLE, Let, Script, has_hole, walk
from stepcheck.terms import BINDERS, Term, make


class Spelling:
    """Respells one script's terms so that they are the same objects as another's wherever they say the same.

    Definitions are unfolded, so that none can hide anything, and bound variables lose their names.
    """

    def __init__(self, script: Script) -> None:
        self._known: dict[Term, Term] = {}
        namesakes: Counter[str] = Counter()
        for variable in [each for item in walk(script.items) if isinstance(item, Let) for each in item.variables]:
            if variable.data.serial >= FIRST_FRESH_SERIAL:  # which depends on all that was read before it
                namesakes[variable.data.name] += 1
                self._known[variable] = _numbered(variable, -1 - namesakes[variable.data.name])

    def __call__(self, term: Term) -> Term:
        if term not in self._known:
            self._known[term] = self._respelt(term)
        return self._known[term]

    def _respelt(self, term: Term) -> Term:
        if term.op in ("abbreviation", "scalar", "decimal"):
            return self(term.args[0])
        if term.op == "variable":
            is_parameter = term.data.serial >= FIRST_FRESH_SERIAL and not is_hole(term)
            return _numbered(term, -1) if is_parameter else term
        data = term.data._replace(name="") if term.op in BINDERS else term.data
        return make(term.op, tuple(map(self, term.args)), data)


def _numbered(variable: Term, serial: int) -> Term:
    return make("variable", (), variable.data._replace(serial=serial))


def is_hole(term: Term) -> bool:
    return term.op == "variable" and term.data.name == HOLE


def fills(pattern: Term, term: Term) -> bool:
    """Whether `term` is `pattern` with something in each hole, which may be several terms of a sum or product."""
    if is_hole(pattern) or not has_hole(pattern):
        return is_hole(pattern) or pattern is term
    reached = {0}  # how many of the term's arguments those of the pattern so far can account for
    for part in pattern.args:
        if is_hole(part) and pattern.op in FLAT:
            reached = set(range(min(reached, default=len(term.args)) + 1, len(term.args) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(term.args) and fills(part, term.args[at])}
    return (pattern.op, pattern.data) == (term.op, term.data) and len(term.args) in reached
