"""The conditions under which a written term is defined, read off before anything cancels.

They must be exact. A step proves them, but a hypothesis asserts them, so one that is too strict is unsound too.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from stepcheck.kernel.domains import argument_guard
from stepcheck.kernel.written import literal, unpartial
from stepcheck.terms import (
    BINDERS,
    INTEGERS,
    NATURALS,
    ONE,
    TRUE,
    WHOLE,
    ZERO,
    Kind,
    Term,
    at_most,
    bind,
    conjunction,
    disjunction,
    equal,
    implication,
    instance,
    less,
    make,
    mul,
    negation,
    node,
    number,
    opened,
    shape,
)

Conditions = tuple[Term, ...]

# Where each binder's body must be defined; on the whole domain if it is not listed.
_NEEDED = {
    "integral": "almost", "almost": "almost", "limit": "eventually", "eventually": "eventually",
    "derivative": "eventually", "gradient": "around", "around": "around",
}  # fmt: skip
_MAY_NOT_EXIST = ("series", "integral", "limit", "derivative", "gradient", "KL")
_ALMOST_SURELY = ("P", "E", "Var", "Cov", "moments", "independent", "iid", "identical", "distributed")
_PLACE_OF_GIVEN = {"P": -1, "E": -1, "Var": -1, "Cov": -1, "independent": 0}


@lru_cache(maxsize=1 << 14)
def definedness(term: Term) -> Conditions:
    """Written statements, innermost first: each is itself defined where those before it hold."""
    return tuple(dict.fromkeys(each for each in (*_of_parts(term), *_own(term)) if each is not TRUE))


def _of_parts(term: Term) -> Conditions:
    op, args = term.op, term.args
    if op == "defined":
        return ()
    if op == "abbreviation":
        return definedness(args[0])
    if op == "exists":
        return _of_parts(args[0])
    if op == "at":
        return definedness(args[0]) + definedness(instance(term, args[0]))
    if op == "partial":
        return definedness(unpartial(term))
    if op in BINDERS:
        return definedness(args[0]) + _of_body(term)
    if op == "eq" and Kind.INFINITE in (args[0].kind, args[1].kind):
        return tuple(each for side in args for each in _of_parts(_unfolded(side)))
    if op in _ALMOST_SURELY:
        return _of_random_parts(term)
    conditions = [
        implication(argument_guard(term, place), each) for place, arg in enumerate(args) for each in definedness(arg)
    ]
    if op in ("always", "partition", "disjoint"):
        return tuple(node("always", each) if each.random else each for each in conditions)
    return tuple(conditions)


def _unfolded(term: Term) -> Term:
    return _unfolded(term.args[0]) if term.op == "abbreviation" else term


def _of_body(binder: Term) -> Conditions:
    domain, at_point = binder.args[0], binder.op in ("derivative", "gradient")
    bound, body = opened(binder)
    near = make("approach", (domain,), "") if binder.op == "derivative" else domain
    nearby = [bind(_NEEDED.get(binder.op, "all"), near, bound, each, binder.data.name) for each in definedness(body)]
    return (*(definedness(instance(binder, domain)) if at_point else ()), *nearby)


def _of_random_parts(term: Term) -> Conditions:
    """Under P and E a term need only be defined almost surely, and only on the event that is given."""
    given = term.args[_PLACE_OF_GIVEN[term.op]] if term.op in _PLACE_OF_GIVEN else TRUE
    event = TRUE if given.op == "given" else given
    conditions = list(map(_surely, definedness(given)))
    if event is not TRUE:
        conditions.append(_positive(node("P", event, TRUE)))
    conditions += [_surely(each, event) for arg in term.args if arg is not given for each in definedness(arg)]
    values = list(term.args[:-1]) if term.op in ("E", "Var", "Cov") else []
    if term.op == "Cov":
        values.append(mul(values[0], node("transpose", values[1]) if shape(values[1]) else values[1]))
    for value in values:
        if value.random:
            restricted = value if event is TRUE else mul(node("indicator", event), value)
            conditions.append(node("moments", restricted, number(2 if term.op == "Var" else 1)))
    return tuple(conditions)


def _surely(condition: Term, on: Term = TRUE) -> Term:
    return equal(node("P", implication(on, condition), TRUE), ONE) if condition.random else condition


def _own(term: Term) -> Conditions:
    """What the operator at the head asks of its arguments, once they are defined."""
    op, args = term.op, term.args
    if op in _MAY_NOT_EXIST:
        return (node("exists", term),)
    match op:
        case "div":
            return (_nonzero(args[1]),)
        case "pow" if term.kind is Kind.MATRIX:
            return (_integer(args[1]), _unless_nonnegative(args[1], node("invertible", args[0])))
        case "pow":
            return (_power(*args),)
        case "log" | "ln" | "beta" | "Poisson" | "Exponential" | "Gamma" | "Beta":
            return tuple(map(_positive, args))
        case "sqrt":
            return (_nonnegative(args[0]),)
        case "factorial":
            return (_nat(args[0]),)
        case "gamma" | "digamma":
            return (_either(_positive(args[0]), negation(node("member", args[0], INTEGERS))),)
        case "binom":
            return (_integer(args[1]),)
        case "tan":
            return (_nonzero(node("cos", args[0])),)
        case "asin" | "acos":
            return (at_most(node("neg", ONE), args[0]), at_most(args[0], ONE))
        case "range" | "ray":
            return tuple(map(_integer, args))
        case "apply":
            kinds = args[0].data[1].parameters
            return tuple(_integer(arg) for arg, kind in zip(args[1:], kinds, strict=True) if kind in WHOLE)
        case "item":
            return (node("member", args[1], node("indices", args[0])),)
        case "entry":
            sizes = shape(args[0]) or (ZERO, ZERO)
            return tuple(
                node("member", index, node("range", ONE, size)) for index, size in zip(args[1:], sizes, strict=True)
            )
        case "inv":
            return (node("invertible", args[0]),)
        case "eye" | "zeros":
            return _of_sizes(args)
        case "basis":
            return _of_sizes(args[1:])
        case "shaped":  # a declaration assumes that its sizes are positive, but only at the indices that it covers
            return _of_sizes(size for size in args[1:] if size.op != "variable" or size in args[0].free)
        case "Bernoulli" | "Binomial":
            return (*map(_nat, args[:-1]), _nonnegative(args[-1]), at_most(args[-1], ONE))
        case "Geometric":
            return (_positive(args[0]), at_most(args[0], ONE))
        case "Uniform":
            return (less(*args),)
        case "Normal":
            return (_positive(args[1]),)
        case "moments":
            size = node("norm", args[0]) if args[0].kind is Kind.MATRIX else args[0]
            return (_surely(_unless_nonnegative(args[1], _nonzero(size))),)
    return ()


def _of_sizes(sizes: Iterable[Term]) -> Conditions:
    return tuple(each for size in sizes for each in (_integer(size), _positive(size)))


def _power(base: Term, exponent: Term) -> Term:
    value = literal(exponent)
    if value is not None and value.denominator > 1:
        return _nonnegative(base) if value > 0 else _positive(base)
    if value is not None or exponent.kind in WHOLE:
        return _unless_nonnegative(exponent, _nonzero(base))
    at_zero = conjunction(equal(base, ZERO), _nonnegative(exponent))
    return _either(_positive(base), at_zero, conjunction(less(base, ZERO), _integer(exponent)))


def _unless_nonnegative(exponent: Term, condition: Term) -> Term:
    value = literal(exponent)
    if value is None:
        return _either(_nonnegative(exponent), condition)
    return TRUE if value >= 0 else condition


def _either(*conditions: Term) -> Term:
    return TRUE if TRUE in conditions else disjunction(*conditions)


def _nonzero(term: Term) -> Term:
    return TRUE if literal(term) else node("ne", term, ZERO)


def _positive(term: Term) -> Term:
    return TRUE if (literal(term) or Fraction()) > 0 else node("gt", term, ZERO)


def _nonnegative(term: Term) -> Term:
    return TRUE if term.kind is Kind.NAT or _positive(term) is TRUE else node("ge", term, ZERO)


def _is_whole(term: Term) -> bool:
    return term.kind in WHOLE


def _integer(term: Term) -> Term:
    return TRUE if _is_whole(term) else node("member", term, INTEGERS)


def _nat(term: Term) -> Term:
    return _nonnegative(term) if _is_whole(term) else node("member", term, NATURALS)
