"""What it means to belong to a domain, and what each part of a term may take for granted."""

from __future__ import annotations

from contextlib import suppress

from stepcheck.terms import (
    ANYTHING,
    FALSE,
    INFINITY,
    INTEGERS,
    REALS,
    TRUE,
    WHOLE,
    ZERO,
    CaptureError,
    Kind,
    Term,
    at_most,
    conjunction,
    disjunction,
    instance,
    less,
    negation,
    node,
)

# The value of these binders depends on their body only at the members of their domain.
_ONLY_ON_MEMBERS = frozenset(
    {"sum", "prod", "series", "summable", "integral", "integrable", "almost", "all", "any", "filter", "tuple", "mutual"}
)


def membership(value: Term, domain: Term) -> Term:
    """`value in domain`, spelled out as far as the domain's form allows."""
    match domain.op:
        case "anything" | "reals":
            return TRUE
        case "integers":
            return TRUE if value.kind in WHOLE else node("member", value, INTEGERS)
        case "naturals":
            return TRUE if value.kind is Kind.NAT else conjunction(membership(value, INTEGERS), at_most(ZERO, value))
        case "ray" | "range":
            upper = [at_most(value, bound) for bound in domain.args[1:]]
            return conjunction(membership(value, INTEGERS), at_most(domain.args[0], value), *upper)
        case "interval":
            start, end = domain.args
            return disjunction(_between(start, value, end), _between(end, value, start))
        case "filter":
            with suppress(CaptureError):  # as for `X in {i in S if P(Y = i) > 0}`, which stays as it is
                return conjunction(membership(value, domain.args[0]), instance(domain, value))
    return node("member", value, domain)


def _between(low: Term, value: Term, high: Term) -> Term:
    if low is INFINITY or (high.kind is Kind.INFINITE and high is not INFINITY):
        return FALSE
    return conjunction(*[less(a, b) for a, b in ((low, value), (value, high)) if Kind.INFINITE not in (a.kind, b.kind)])


def binder_guard(binder: Term, value: Term) -> Term:
    """What may be assumed of the bound variable when the body is rewritten."""
    domain = binder.args[0]
    if binder.op in _ONLY_ON_MEMBERS and domain not in (ANYTHING, REALS):
        return node("member", value, domain)
    return TRUE


def argument_guard(term: Term, place: int) -> Term:
    """The condition under which the argument at `place` matters to the value of `term`."""
    if place == 0:
        return TRUE
    match term.op:
        case "and" | "implies":
            return conjunction(*term.args[:place])
        case "or":
            return conjunction(*map(negation, term.args[:place]))
        case "if":
            return term.args[0] if place == 1 else negation(term.args[0])
    return TRUE
