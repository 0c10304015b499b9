"""Membership of sets and of infinite domains."""

from __future__ import annotations

from stepcheck.refute.meaning.algebra import Row, members
from stepcheck.refute.meaning.evaluator import Evaluator, means
from stepcheck.refute.meaning.point import Env
from stepcheck.refute.meaning.syntax import unfolded
from stepcheck.refute.values.arithmetic import compare, exact, is_whole, whole
from stepcheck.refute.values.signals import Undecided, Value
from stepcheck.refute.values.spans import INFINITY, Span
from stepcheck.terms import WHOLE, Kind, Term, element_kind


def infinite_sign(end: Term) -> int:
    """1 for `oo`, -1 for `-oo`, and 0 for anything finite."""
    if end.kind is not Kind.INFINITE:
        return 0
    end = unfolded(end)
    if end.op not in ("oo", "neg"):
        raise Undecided
    return 1 if end.op == "oo" else -infinite_sign(end.args[0])


def ends_of(domain: Term) -> tuple[Term, ...]:
    """The ends of an interval, or the point of an approach."""
    if unfolded(domain).op not in ("interval", "approach"):
        raise Undecided
    return unfolded(domain).args


def contains(ev: Evaluator, domain: Term, value: Value, env: Env) -> bool:
    domain = unfolded(domain)
    match domain.op:
        case "reals" | "anything":
            return True
        case "integers" | "naturals" | "ray" | "range":
            ends = [0] if domain.op == "naturals" else [whole(end) for end in ev.arguments(domain, env)]
            return is_whole(value) and all(compare(op, value, end) for op, end in zip(("ge", "le"), ends, strict=False))
        case "interval":
            sides = [infinite_sign(end) or _side(ev.value(end, env), value) for end in domain.args]
            return sides[0] * sides[1] < 0
        case "filter":
            return contains(ev, domain.args[0], value, env) and bool(ev.body(domain, value, env))
    elements = members(ev, domain, env)
    if any((type(each) is Row) != (type(value) is Row) for each in elements):
        raise Undecided  # whether a tuple equals a number is left open
    return exact(value) in elements


def _side(end: Value, value: Value) -> int:
    return compare("gt", end, value) - compare("lt", end, value)


@means("member")
def _member(ev: Evaluator, term: Term, env: Env) -> Value:
    return contains(ev, term.args[1], ev.value(term.args[0], env), env)


def first_of(ev: Evaluator, domain: Term, env: Env) -> int | None:
    """The least whole number of a domain, ignoring filters; None if it has none."""
    if domain.op == "filter":
        return first_of(ev, domain.args[0], env)
    return 0 if domain.op == "naturals" else whole(ev.value(domain.args[0], env)) if domain.op == "ray" else None


def hull(ev: Evaluator, domain: Term, env: Env) -> Span:
    """An interval that holds all of a domain."""
    first = first_of(ev, domain, env)
    return Span(-INFINITY if first is None else first, INFINITY, element_kind(domain) in WHOLE)
