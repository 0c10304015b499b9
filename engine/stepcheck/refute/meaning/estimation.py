"""When a value may be estimated rather than enclosed."""

from __future__ import annotations

from stepcheck.refute.meaning.evaluator import Evaluator
from stepcheck.refute.meaning.point import Env
from stepcheck.refute.values.estimates import Sampled
from stepcheck.refute.values.matrices import Matrix
from stepcheck.refute.values.polynomials import Poly
from stepcheck.refute.values.signals import Undecided, Value
from stepcheck.refute.values.spans import Span
from stepcheck.terms import Term

_SPAN_COST = 6


def is_plain(value: Value) -> bool:
    """Whether it is one value, and does not stand for many."""
    if type(value) is Matrix:
        return all(map(is_plain, value))
    return not isinstance(value, Span | Poly) and not callable(value)


def has_plain_inputs(ev: Evaluator, term: Term, env: Env) -> bool:
    """Whether all that the term takes from its surroundings is plain. Estimates see only values at single points."""
    return all(map(is_plain, [*env[: term.loose], *(ev.outcome.values() if term.random else ())]))


def estimating(ev: Evaluator, function: Sampled) -> Sampled:
    """`function`, for an estimate to sample: the result will be marked, and intervals cost more than numbers."""
    if not ev.estimates:
        raise Undecided
    ev.numerical = True

    def sampled(x: Value) -> Value:
        before, ev.cost = ev.cost, ev.cost if is_plain(x) else _SPAN_COST
        try:
            return function(x)
        finally:
            ev.cost = before

    return sampled
