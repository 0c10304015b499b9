"""Hypotheses that contradict each other are an error, not a proof of everything."""

from __future__ import annotations

from functools import partial

from stepcheck import refute
from stepcheck.check.answers import Answers
from stepcheck.check.scope import Scope
from stepcheck.kernel import Theorem, TooLargeError, meaning
from stepcheck.script.model import Problem
from stepcheck.search import OutOfWork, contradiction
from stepcheck.terms import TRUE, Term

_WORK = 3_000


def contradicting(scope: Scope, proved: Term | None, answers: Answers) -> Problem | None:
    """Look for a contradiction, unless values are known that satisfy the hypotheses.

    What has just been `proved` from them often points to it, as when a probability comes out above 1.
    """
    written = tuple(each.fact.statement for each in scope.hypotheses)
    is_satisfiable = partial(refute.satisfiable, written, refute.Effort.GLANCE)
    if not written or answers.store.recall(("satisfiable", written), is_satisfiable):
        return None
    topics = [TRUE, meaning(proved)] if proved and _is_telling(proved) else [TRUE]
    looks = (answers.about(("contradiction", each), scope, partial(_look, about=each)) for each in topics)
    found = next(filter(None, looks), None)
    if found is None:
        return None
    spans = {each.span.line: each.span for each in scope.hypotheses if each.core in found.hypotheses}
    lines = sorted(spans)
    others = " and ".join(map(str, lines[:-1]))
    message = f"this contradicts line{'s' * (len(lines) > 2)} {others}" if others else "this can never hold"
    return Problem(spans[lines[-1]], message, "no values satisfy these hypotheses, so nothing is checked under them")


def _is_telling(claim: Term) -> bool:
    """That two unknown quantities are equal seldom contradicts a law; a bound or a value may."""
    return claim.op != "propto" and not (claim.op == "eq" and all(side.free for side in claim.args))


def _look(scope: Scope, about: Term) -> Theorem | None:
    scope.empty.engine.budget.refill(_WORK)
    try:
        return contradiction(scope.context, about)
    except (OutOfWork, TooLargeError):
        return None
