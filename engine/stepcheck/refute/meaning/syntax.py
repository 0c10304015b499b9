"""What can be read off a term without evaluating it."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.terms import BINDERS, WHOLE, Kind, Term, head_of, parts


def unfolded(term: Term) -> Term:
    """The term without the wrappers that leave its value as it is."""
    return unfolded(term.args[0]) if term.op in ("abbreviation", "decimal", "always") else term


def is_infinite(domain: Term) -> bool:
    return domain.kind is not Kind.SET


def filters_of(domain: Term) -> list[Term]:
    """The conditions that narrow a domain, through definitions too, in the order in which they apply."""
    domain = unfolded(domain)
    return [*filters_of(domain.args[0]), domain.args[1]] if domain.op == "filter" else []


def shift(index: Term) -> tuple[int | None, int] | None:
    """An index such as `t + 1` as its bound variable and the number added; None if it has another form."""
    bound, offset = None, 0
    for part in parts(index, "add"):
        number = part.args[0] if part.op == "neg" else part
        if number.op == "number" and number.kind in WHOLE:
            offset += int(number.data) * (1 if number is part else -1)
        elif part.op == "bound" and bound is None:
            bound = part.data[0]
        else:
            return None
    return bound, offset


def follows(index: Term, bound: int) -> bool:
    """Whether the index is this bound variable plus a whole number."""
    return (found := shift(index)) is not None and found[0] == bound


def within_binders(term: Term, depth: int = 0) -> Iterator[tuple[Term, int]]:
    """Each part that has a bound variable, and the number of binders above it. What is closed is not entered."""
    if term.loose:
        yield term, depth
        for place, arg in enumerate(term.args[:1] if term.op == "abbreviation" else term.args):
            yield from within_binders(arg, depth + (place if term.op in BINDERS else 0))


def varying(term: Term, moving: frozenset[int] = frozenset({0})) -> list[Term]:
    """The families and functions whose arguments depend on the bound variables `moving`, or on ranges that do."""
    if not term.loose:
        return []
    if term.op in BINDERS:
        inner = {index + 1 for index in moving} | ({0} if _moves(term.args[0], moving) else set())
        return varying(term.args[0], moving) + varying(term.args[1], frozenset(inner))
    found = [head_of(term)] if term.op == "apply" and head_of(term).op == "variable" and _moves(term, moving) else []
    return found + [each for arg in term.args for each in varying(arg, moving)]


def _moves(term: Term, moving: frozenset[int]) -> bool:
    if term.op == "bound":
        return term.data[0] in moving
    inner = frozenset(index + 1 for index in moving) if term.op in BINDERS else moving
    return term.loose > 0 and any(_moves(arg, inner if place else moving) for place, arg in enumerate(term.args))
