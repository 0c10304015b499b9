"""`all` and `any`. Over infinitely many values, a few can give an instance but never show that there is none."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from flint import fmpq

from stepcheck.refute.meaning.algebra import members
from stepcheck.refute.meaning.chance import outcomes, support
from stepcheck.refute.meaning.domains import contains, first_of, hull
from stepcheck.refute.meaning.evaluator import Evaluator, means
from stepcheck.refute.meaning.logic import COMPARISONS
from stepcheck.refute.meaning.point import Cell, Env
from stepcheck.refute.meaning.syntax import filters_of, follows, is_infinite, unfolded, varying, within_binders
from stepcheck.refute.meaning.variables import Layout, period_of
from stepcheck.refute.values.arithmetic import EXACT
from stepcheck.refute.values.polynomials import Poly
from stepcheck.refute.values.signals import NoValue, Undecided, Value
from stepcheck.refute.values.spans import Span
from stepcheck.terms import BINDERS, WHOLE, Kind, Term, element_sort, head_of, parts

_FEW_WHOLE = (0, 1, 2, 3, -1, 5, -2, 10)
_FEW_REAL = (*_FEW_WHOLE, fmpq(1, 2), fmpq(-1, 3), fmpq(7, 5))
_MOST_SPLITS = 5
_SURE_OF_FIRST_ONLY = frozenset({*BINDERS, "and", "or", "implies", "if", "member", "abbreviation"})  # of their operands


def window(ev: Evaluator, binder: Term, env: Env) -> Sequence[int] | None:
    """A stretch of an infinite range of integers, beyond which the body only repeats itself; None if none is known."""
    domain, body = binder.args
    if filters_of(domain) or element_sort(binder).kind not in WHOLE:
        return None
    uses, periods = 0, [1]
    for term, depth in within_binders(body):
        if term.op == "partial":
            return None  # it tells entries apart even where their values repeat
        uses += term.op == "bound" and term.data[0] == depth
        if term.op == "apply" and head_of(term).op == "variable":
            moving = [index for index in term.args[1:] if follows(index, depth)]
            uses -= len(moving)
            periods += [period_of(ev, head_of(term))] if moving else []
    if uses or 0 in periods or not _shifts_as_one(ev, body):
        return None
    first = first_of(ev, domain, env) or 0
    return range(first, first + math.lcm(*periods))


def _shifts_as_one(ev: Evaluator, body: Term) -> bool:
    """Whether the random values in the body depend on one another alike at every index."""
    found = list(dict.fromkeys(_random_parts(body, 0)))
    if len(found) == 1 and not found[0][1]:
        return True
    layouts = [ev.cell(Cell("layout", head_of(term))) for term, _ in found]
    in_step = all(not term.args or (len(term.args) == 2 and follows(term.args[1], at)) for term, at in found)
    return in_step and Layout.CHILD not in layouts and Layout.PAIRED not in layouts


def _random_parts(term: Term, depth: int) -> Iterator[tuple[Term, int]]:
    """Each occurrence of a random variable or entry, and the number of binders above it."""
    if term.op in ("variable", "apply") and head_of(term).random:
        yield term, depth
    for place, arg in enumerate(term.args[term.op == "apply" : 1 if term.op == "abbreviation" else None]):
        yield from _random_parts(arg, depth + (place if term.op in BINDERS else 0))


def instances(ev: Evaluator, binder: Term, env: Env) -> tuple[Sequence[Value], bool]:
    """Values to try for a quantifier's variable, and whether they settle it."""
    domain = binder.args[0]
    if not is_infinite(domain):
        return members(ev, domain, env), True
    sort = element_sort(binder)
    if sort.random or sort.parameters or sort.kind not in (*WHOLE, Kind.REAL, Kind.ELEMENT):
        raise Undecided
    if (stretch := window(ev, binder, env)) is not None:
        return stretch, True
    first = first_of(ev, domain, env) or 0
    few = [first + k for k in (_FEW_WHOLE if sort.kind in WHOLE else _FEW_REAL) if k >= 0 or sort.kind is not Kind.NAT]
    return [each for each in few if contains(ev, domain, each, env)], False


def is_constructed(ev: Evaluator, statement: Term) -> bool:
    """Whether the statement holds at every index because of the way in which its variable is built."""
    built = ev.point.constructions
    for rule in built.recurrences.values():
        if rule.statement is statement:
            env: Env = ()
            for domain in rule.domains:
                if not is_infinite(domain):
                    return False
                env = (hull(ev, domain, env), *env)
            try:
                list(outcomes(ev, partial(ev.value, rule.source, env), True, support))  # it is defined throughout
            except NoValue:
                return False
            return not any(map(filters_of, rule.domains))
    homes = [rule for rule in built.homes.values() if rule.statement is statement and not rule.source.loose]
    return any(ev.value(rule.source) and not any(domain.args for domain in rule.domains) for rule in homes)


@means("all", "any")
def _quantifier(ev: Evaluator, term: Term, env: Env) -> Value:
    decisive = term.op == "any"
    if is_infinite(term.args[0]) and is_constructed(ev, term):
        return True
    if not decisive and _is_nested(term) and window(ev, term, env) is None:
        return _confirmed_by_z3(ev, term, env)  # a few values of each variable would be many, and settle nothing
    values, complete = instances(ev, term, env)
    if decisive in [ev.body(term, value, env) for value in values]:
        if not complete:
            _require_defined(ev, term, env)  # the body must be defined at the other values too
        return decisive
    if term.random and is_infinite(term.args[0]):
        raise Undecided  # the tables repeat, but a single outcome does not
    if complete or _throughout(ev, term, env, lambda inner: ev.value(term.args[1], inner) != decisive):
        return not decisive
    return _confirmed_by_z3(ev, term, env)


def _is_nested(statement: Term) -> bool:
    return all(each.op == "all" and is_infinite(each.args[0]) for each in (statement, statement.args[1]))


def _confirmed_by_z3(ev: Evaluator, statement: Term, env: Env) -> bool:
    if statement.op == "all" and ev.estimates and all(isinstance(each, EXACT) for each in env[: statement.loose]):
        from stepcheck.refute.meaning.formulas import is_valid

        if is_valid(ev, statement, env):
            return True
    raise Undecided


def _require_defined(ev: Evaluator, statement: Term, env: Env) -> bool:
    """True if the statement is defined, whether or not its truth can be told. Otherwise it raises."""
    if statement.op in ("and", "or", "not", "implies", "iff", *COMPARISONS):
        return all(_require_defined(ev, operand, env) for operand in statement.args)
    if statement.op not in ("all", "any") or not is_infinite(statement.args[0]):
        ev.value(statement, env)
    elif not _throughout(ev, statement, env, partial(_require_defined, ev, statement.args[1])):
        raise Undecided
    return True


def _throughout(ev: Evaluator, binder: Term, env: Env, passes: Callable[[Env], bool]) -> bool:
    """Whether the test is passed with intervals for the bound variable that together cover its domain."""
    domain, body = binder.args
    filters = filters_of(domain)
    if any(isinstance(each, Poly) for each in env[: binder.loose]):
        return False
    if any(family.random for each in (body, *filters) for family in varying(each)):
        return False  # an interval holds the values of many entries, but not their laws or what they depend on

    def over(span: Span, splits: int) -> bool:
        ev.budget.spend(5 * binder.size)
        inner = (span, *env)
        with suppress(NoValue):
            if all(_require_defined(ev, each, inner) for each in filters) and passes(inner):
                return True
        with suppress(NoValue):
            if not all(ev.value(part, inner) for each in filters for part in parts(each, "and")):
                return True
        return splits > 0 and all(over(half, splits - 1) for half in span.halves())

    return over(hull(ev, domain, env), _MOST_SPLITS)


def is_out_of_reach(statement: Term) -> bool:
    """Whether it is confirmed at no point, since it speaks of ranges of every length, as `1..n` for all `n`.

    Such a statement never repeats, and neither an interval nor a variable of Z3 can be the end of a range.
    """
    while statement.op == "all" and statement.args[0].op in ("ray", "naturals", "integers", "reals"):
        statement = unfolded(statement.args[1])
    return _reads_a_moving_range(statement)


def _reads_a_moving_range(term: Term) -> bool:
    if term.op == "range":
        return any(follows(end, bound) for end in term.args for bound in range(term.loose))
    operands = term.args[:1] if term.op in _SURE_OF_FIRST_ONLY else term.args
    return any(_reads_a_moving_range(each) for each in operands if each.loose)
