"""Putting the conditions that a step lacks as an author would assume them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from stepcheck import refute
from stepcheck.check.scope import Scope
from stepcheck.kernel import TooLargeError, assertion, assume, definedness, meaning
from stepcheck.search import OutOfWork
from stepcheck.terms import WHOLE, Term, bind, node, opened, sort_of

_WORK = 2_000  # for each question of whether some needs imply another


def readable_needs(conditions: Sequence[Term], claim: Term, scope: Scope) -> tuple[Term, ...]:
    """Statements that imply the conditions and are known to be satisfiable with the hypotheses; none if none are."""
    needs: list[Term] = []
    for condition in conditions:
        if not _follows(condition, needs, scope):
            forms = (
                form for form in _forms(condition, needs, scope) if refute.satisfiable([*scope.written, *needs, form])
            )
            if (chosen := next(forms, None)) is None:
                return ()
            needs.append(chosen)
    for place, need in enumerate(needs if len(needs) > 1 else ()):  # x > 0 and y > 0, not x > 0 and x * y > 0
        others = [other for other in needs if other is not need]
        plainer = (each for each in definedness(claim) if each.size < need.size and each.op == need.op)
        same = (each for each in plainer if _follows(need, [*others, each], scope) and _follows(each, needs, scope))
        needs[place] = next(same, need)
    needs = list(dict.fromkeys(needs))
    for need in list(needs):
        if len(needs) > 1 and _follows(need, [other for other in needs if other is not need], scope):
            needs.remove(need)
    return tuple(needs)


def _forms(condition: Term, earlier: Sequence[Term], scope: Scope) -> Iterator[Term]:
    """Stronger and more familiar conditions first, and then the condition itself."""
    functions = [
        each for each in sorted(condition.free) if sort_of(each).parameters and sort_of(each).parameters[0] not in WHOLE
    ]
    if any(part.op == "exists" for part in condition.subterms()):
        regular = (node(op, each) for each in functions for op in ("continuous", "smooth"))
        yield from (form for form in regular if _follows(condition, [*earlier, form], scope))
    yield from _disjuncts(condition)
    yield sayable(condition)


def _disjuncts(condition: Term) -> Iterator[Term]:
    if condition.op == "or":
        yield from condition.args
    elif condition.op in ("all", "almost", "eventually"):
        bound, body = opened(condition)
        yield from (
            bind(condition.op, condition.args[0], bound, each, condition.data.name) for each in _disjuncts(body)
        )


@lru_cache(maxsize=1 << 14)
def sayable(term: Term) -> Term:
    """Scripts say that an integral exists by saying that it is defined."""
    return node("defined", *term.args) if term.op == "exists" else term.with_args(tuple(map(sayable, term.args)))


def _follows(condition: Term, needs: Sequence[Term], scope: Scope) -> bool:
    if not needs:
        return False
    scope.empty.engine.budget.refill(_WORK)
    try:
        return scope.context.knowing(assume(assertion(need)) for need in needs).prove(meaning(condition)) is not None
    except (OutOfWork, TooLargeError):
        return False
