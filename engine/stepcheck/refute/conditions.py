"""The simple hypotheses that authors forget to state."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from stepcheck.terms import (
    BINDERS,
    ONE,
    SCALAR,
    TRUE,
    TWO,
    WHOLE,
    ZERO,
    Kind,
    Term,
    make,
    node,
    shape,
    sort_of,
)

Ranked = tuple[int, Term]  # how seldom it is what was forgotten, and the condition

_BOUNDS = {
    Kind.NAT: [(0, "ge", ONE), (3, "ge", TWO), (5, "le", ONE)],
    Kind.REAL: [
        (0, "ne", ZERO), (0, "ge", ZERO), (0, "gt", ZERO), (2, "ne", ONE), (2, "le", ONE), (2, "lt", ONE),
        (4, "ge", ONE), (4, "gt", ONE), (4, "le", ZERO), (4, "lt", ZERO), (4, "ge", TWO),
    ],
}  # fmt: skip


def simple_conditions(claim: Term, hypotheses: Sequence[Term]) -> list[Term]:
    """Conditions on what the claim and hypotheses mention, the most natural and weakest first."""
    closed = [term for term in node("and", claim, *hypotheses).subterms() if not term.loose]
    plain = [term for term in closed if term.op == "variable" and not sort_of(term).parameters]
    ranked = [each for name in [*plain, *(term for term in closed if term.op == "shaped")] for each in _of_one(name)]
    ranked += [each for term in closed if term.op in BINDERS for each in _of_entries(term)]
    ranked += _of_numbers([name for name in plain if name.kind in SCALAR and not name.random])
    ranked += _of_random_values([name for name in plain if name.random and name.kind is not Kind.MATRIX])
    return list(dict.fromkeys(condition for _, condition in sorted(ranked, key=lambda each: each[0])))


def _of_one(subject: Term) -> Iterator[Ranked]:
    if (size := shape(subject)) and size[0] is size[1]:
        yield from ((0, node(op, subject)) for op in ("symmetric", "invertible", "posdef"))
    if subject.kind is Kind.BOOL and subject.random:
        yield 2, node("gt", node("P", subject, TRUE), ZERO)
    for rank, op, bound in _BOUNDS.get(Kind.REAL if subject.kind is Kind.INTEGER else subject.kind, ()):
        yield rank + subject.random, node(op, subject, bound)
    if subject.kind is Kind.REAL:
        yield from ((3, node("and", node(op, ZERO, subject), node(op, subject, ONE))) for op in ("le", "lt"))
        yield from [(1, node("eq", node("E", subject, TRUE), ZERO))] if subject.random else []


def _of_entries(binder: Term) -> Iterator[Ranked]:
    """Conditions on the entries that a sum, product or quantifier runs over."""
    domain, body = binder.args
    for entry in body.subterms() if domain.kind is Kind.SET else ():
        if entry.op != "apply" or entry.loose != 1 or [arg.op for arg in entry.args] != ["variable", "bound"]:
            continue
        yield from ((rank, make("all", (domain, each), binder.data)) for rank, each in _of_one(entry))
        items, total = (make(op, (domain, entry), binder.data) for op in ("each", "sum"))
        if entry.random:
            yield 0, node("independent", TRUE, items)
            yield from (
                (1, node(op, items)) for op in (("disjoint", "partition") if entry.kind is Kind.BOOL else ("iid",))
            )
        elif entry.kind is Kind.REAL:
            yield from ((1, node("eq", total, value)) for value in (ONE, ZERO))


def _of_numbers(numbers: list[Term]) -> Iterator[Ranked]:
    yield from ((1, node("ne", a, b)) for a, b in combinations(numbers, 2))
    for op in ("le", "lt"):
        yield from ((1, node(op, a, b)) for a, b in permutations(numbers, 2) if (a.kind in WHOLE) == (b.kind in WHOLE))


def _of_random_values(values: list[Term]) -> Iterator[Ranked]:
    for a, b in combinations(values, 2):
        if Kind.BOOL not in (a.kind, b.kind):
            yield 0, node("eq", node("Cov", a, b, TRUE), ZERO)
        yield 0, node("independent", TRUE, a, b)
        yield from ((0, node("independent", c, a, b)) for c in values if c.kind is Kind.BOOL and c not in (a, b))
        if a.kind is b.kind is Kind.BOOL:
            yield from ((1, node(op, a, b)) for op in ("disjoint", "partition"))
    if len(values) > 2:
        yield 0, node("independent", TRUE, *values)
