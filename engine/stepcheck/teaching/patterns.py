"""Comparing the terms of two scripts, and filling the holes of one from the other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from stepcheck.render.changes import FLAT
from stepcheck.script.context import FIRST_FRESH_SERIAL
from stepcheck.script.model import HOLE, Let, Script, walk
from stepcheck.terms import BINDERS, Term, make, node

Values = Mapping[Term, Term]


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
    """Whether `term` is `pattern` with something in each hole."""
    return match(pattern, term, frozenset(filter(is_hole, pattern.free))) is not None


def match(pattern: Term, term: Term, unknowns: frozenset[Term]) -> Values | None:
    """Values that make `pattern` read as `term`. An unknown may stand for several terms of a sum or product."""

    def one(part: Term, other: Term, values: Values) -> Iterator[Values]:
        if part in unknowns:
            if values.get(part, other) is other:
                yield {**values, part: other}
        elif part.free.isdisjoint(unknowns):
            if part is other:
                yield values
        elif part.op == other.op:
            yield from each(part.op, part.args, other.args, values)

    def each(op: str, parts: Sequence[Term], others: Sequence[Term], values: Values) -> Iterator[Values]:
        if not parts or not others:
            yield from () if parts or others else (values,)
            return
        longest = len(others) - len(parts) + 1 if op in FLAT and parts[0] in unknowns else 1
        for length in range(1, longest + 1):
            for found in one(parts[0], node(op, *others[:length]) if length > 1 else others[0], values):
                yield from each(op, parts[1:], others[length:], found)

    return next(one(pattern, term, {}), None)
