"""The simple hypotheses that authors forget to state."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from stepcheck.refute.meaning.constructions import head
from stepcheck.terms import (
    BINDERS,
    ONE,
    SCALAR,
    TRUE,
    WHOLE,
    ZERO,
    Kind,
    Term,
    make,
    node,
    number,
    shape,
)


def _conditions(subject: Term) -> list[Term]:
    """What is commonly assumed of a value, weakest first."""
    if subject.kind is Kind.MATRIX:
        size = shape(subject)
        return (
            [node(op, subject) for op in ("symmetric", "invertible", "posdef")] if size and size[0] is size[1] else []
        )
    if subject.kind is Kind.BOOL:
        return [node("gt", node("P", subject, TRUE), ZERO)] if subject.random else []
    if subject.kind is Kind.NAT:
        return [node("ge", subject, number(k)) for k in (1, 2)] + [node("le", subject, ONE)]
    if subject.kind not in (Kind.INTEGER, Kind.REAL):
        return []
    bounds = [("ne", ZERO), ("ge", ZERO), ("gt", ZERO), ("ne", ONE), ("le", ONE), ("lt", ONE), ("ge", ONE), ("gt", ONE)]
    found = [node(op, subject, bound) for op, bound in [*bounds, ("le", ZERO), ("lt", ZERO), ("ge", number(2))]]
    found += [node("and", node(op, ZERO, subject), node(op, subject, ONE)) for op in ("le", "lt")]
    return found + ([node("eq", node("E", subject, TRUE), ZERO)] if subject.random else [])


def _family_conditions(binder: Term) -> Iterator[Term]:
    """Conditions on the entries that a sum, product or quantifier runs over."""
    domain, body = binder.args
    for entry in body.subterms():
        if (
            entry.op == "apply"
            and head(entry).op == "variable"
            and [arg.op for arg in entry.args[1:]] == ["bound"]
            and entry.loose == 1
        ):
            yield from (make("all", (domain, each), binder.data) for each in _conditions(entry))
            items = make("each", (domain, entry), binder.data)
            if entry.random:
                yield node("independent", TRUE, items)
                yield node("disjoint" if entry.kind is Kind.BOOL else "iid", items)
                yield from [node("partition", items)] if entry.kind is Kind.BOOL else []
            elif entry.kind is Kind.REAL:
                yield from (node("eq", make("sum", (domain, entry), binder.data), total) for total in (ONE, ZERO))


def simple_conditions(claim: Term, hypotheses: Sequence[Term]) -> Iterator[Term]:
    """Conditions on what the claim and hypotheses mention: on one variable first, and weaker before stronger."""
    subterms = node("and", claim, *hypotheses).subterms()
    closed = [term for term in subterms if not term.loose]
    names = [
        term for term in closed if term.op == "shaped" or (term.op == "variable" and not term.data.sort.parameters)
    ]
    for name in names:
        yield from _conditions(name)
    for term in closed:
        if term.op in BINDERS and term.args[0].kind is Kind.SET:
            yield from _family_conditions(term)
    numbers = [name for name in names if name.kind in SCALAR and not name.random]
    yield from (node("ne", a, b) for a, b in combinations(numbers, 2))
    for op in ("le", "lt"):
        yield from (node(op, a, b) for a, b in permutations(numbers, 2) if (a.kind in WHOLE) == (b.kind in WHOLE))
    random = [name for name in names if name.random and name.kind is not Kind.MATRIX]
    for a, b in combinations(random, 2):
        if Kind.BOOL not in (a.kind, b.kind):
            yield node("eq", node("Cov", a, b, TRUE), ZERO)
        yield node("independent", TRUE, a, b)
        yield from (node("independent", c, a, b) for c in random if c.kind is Kind.BOOL and c not in (a, b))
        yield from [node("disjoint", a, b), node("partition", a, b)] if a.kind is b.kind is Kind.BOOL else []
    if len(random) > 2:
        yield node("independent", TRUE, *random)
