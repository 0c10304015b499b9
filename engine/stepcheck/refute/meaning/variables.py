"""The values of variables: tables, bodies, recurrences, matrices, sets, and functions of sources of chance."""

from __future__ import annotations

from collections.abc import Hashable
from enum import IntEnum

from flint import fmpq

from stepcheck.refute.meaning.bodies import BODIES, Body
from stepcheck.refute.meaning.chance import drawn_from, toss
from stepcheck.refute.meaning.constructions import Construction
from stepcheck.refute.meaning.domains import contains
from stepcheck.refute.meaning.evaluator import Evaluator, means
from stepcheck.refute.meaning.point import Cell, Env, Role
from stepcheck.refute.values.arithmetic import EXACT, exact, is_whole, require, whole
from stepcheck.refute.values.laws import Law
from stepcheck.refute.values.matrices import Matrix, identity
from stepcheck.refute.values.signals import Undecided, Value
from stepcheck.refute.values.spans import INFINITY, Span
from stepcheck.terms import WHOLE, Kind, Term, sort_of

Size = tuple[int, int] | None
Place = tuple[Hashable, ...]

_ROLES: dict[Kind, Role] = {
    Kind.REAL: "real",
    Kind.NAT: "nat",
    Kind.INTEGER: "integer",
    Kind.BOOL: "bool",
    Kind.ELEMENT: "nat",
}


class Layout(IntEnum):
    """Which sources of chance a random variable depends on."""

    SHARED = 0  # the one that all share
    OWN = 1  # one for each entry, so that it is independent of everything else
    MIXED = 2  # both, so that it is independent given the shared one
    ROW = 3  # one for each index, shared with other families
    PARITY = 4  # one of two fair coins or their sum: any two of these are independent, but the three are not
    CHILD = 5  # those of the variables that are assumed independent
    PAIRED = 6  # as ROW at odd indices, and its own at even ones


class Form(IntEnum):
    GENERAL = 0
    SYMMETRIC = 1
    POSITIVE = 2
    DIAGONAL = 3
    ORTHOGONAL = 4


def body_of(ev: Evaluator, variable: Term) -> Body | None:
    """The formula for a real function or family; None if it is a table."""
    sort = sort_of(variable)
    if not sort.parameters or sort.random or sort.kind is not Kind.REAL or Kind.ELEMENT in sort.parameters:
        return None
    choice = ev.cell(Cell("body", variable))
    return BODIES[choice - 1] if choice else None


def coefficients(ev: Evaluator, variable: Term) -> list[Value]:
    return [ev.cell(Cell("real", variable, (name,))) for name in "ab"]


def period_of(ev: Evaluator, variable: Term) -> int:
    """How often a family's table repeats along each index; 0 if it does not."""
    sort = sort_of(variable)
    if not sort.indexed or variable in ev.point.constructions.recurrences or body_of(ev, variable):
        return 0
    period: int = ev.cell(Cell("period", variable))
    return period


def matched(rule: Construction, index: Env) -> Env | None:
    """The values of the rule's bound variables at which it speaks of this index."""
    env: list[Value] = [None] * len(rule.domains)
    for (bound, offset), value in zip(rule.places, index, strict=True):
        if bound is not None:
            env[bound] = value + -offset if offset else value
        elif exact(value) != offset:
            return None
    return tuple(env)


def covers(ev: Evaluator, rule: Construction, env: Env) -> bool:
    """Whether these values of the rule's bound variables lie in its domains."""
    places = reversed(range(len(env)))  # the outermost variable is the last
    return all(contains(ev, domain, env[k], env[k + 1 :]) for domain, k in zip(rule.domains, places, strict=True))


@means("variable", "apply", "shaped")
def _variable(ev: Evaluator, term: Term, env: Env) -> Value:
    size = None
    if term.op == "shaped":
        term, height, width = term.args
        size = whole(ev.value(height, env)), whole(ev.value(width, env))
    variable = term.args[0] if term.op == "apply" else term
    index = tuple([ev.value(arg, env) for arg in term.args[1:]]) if term.op == "apply" else ()
    if variable.op != "variable":
        found = ev.value(variable, env)  # the family or matrix that a derivative varies
        return found(index) if index else found
    return entry(ev, variable, index, size)


def entry(ev: Evaluator, variable: Term, index: Env, size: Size = None) -> Value:
    """The variable at an index, which is empty unless it is a family or function."""
    sort = sort_of(variable)
    if len(index) != len(sort.parameters):
        raise Undecided
    if sort.indexed and not body_of(ev, variable) and any(type(each) is Span for each in index):
        require(all(map(is_whole, index)))
        return _anything(sort.kind, size)
    if index:
        pairs = zip(index, sort.parameters, strict=True)
        index = tuple([_as_index(each) if kind in WHOLE else each for each, kind in pairs])
        if (env := _recurrence_at(ev, variable, index)) is not None:
            return _recurred(ev, ev.point.constructions.recurrences[variable], index, env)
        if body := body_of(ev, variable):
            argument = sum(k * each for k, each in enumerate(index, 1))
            return ev.value(body.term, (argument, *coefficients(ev, variable)))
        index = tuple(map(exact, index))
    if (variable, index) not in ev.entries:
        ev.entries[variable, index] = lambda: entry(ev, variable, index, size)
    period = period_of(ev, variable) if index else 0
    reduced = tuple([each % period if type(each) is int else each for each in index]) if period else index
    place: Place = reduced
    if sort.random:
        if (law := law_of(ev, variable, reduced)) is not None:
            shared = ev.cell(Cell("layout", variable)) == Layout.SHARED
            comparable = isinstance(law.a, EXACT) and isinstance(law.b, EXACT)  # equal balls may hold unequal numbers
            return drawn_from(ev, (repr(law),) if shared and comparable else (variable, index), law)
        place = (*reduced, _chance(ev, variable, index, reduced))
    return _from_table(ev, variable, reduced, place, size)


def _recurrence_at(ev: Evaluator, variable: Term, index: Env) -> Env | None:
    rule = ev.point.constructions.recurrences.get(variable)
    env = matched(rule, index) if rule else None
    return env if rule and env is not None and covers(ev, rule, env) else None


def _as_index(value: Value) -> Value:
    return value if type(value) is Span and value.whole else whole(value)


def _anything(kind: Kind, size: Size) -> Value:
    """All that an entry of a table may be."""
    if size:
        return Matrix(*size, lambda i, j: Span(-INFINITY, INFINITY))
    if kind not in (Kind.REAL, *WHOLE):
        raise Undecided
    return Span(0 if kind is Kind.NAT else -INFINITY, INFINITY, kind in WHOLE)


def recurrence_slack(ev: Evaluator, rule: Construction) -> Value:
    if rule.relation == "eq":
        return 0
    slack = ev.cell(Cell("weight" if rule.variable.kind is Kind.REAL else "nat", rule.variable, ("slack",)))
    return slack or int(rule.relation in ("lt", "gt"))


def _recurred(ev: Evaluator, rule: Construction, index: Env, env: Env) -> Value:
    """The value that the rule gives, with some constant slack if it is an inequality."""
    key = (rule.variable, index) if all(type(each) is int for each in index) else None
    if key is not None:
        ev.entries.setdefault(key, lambda: _recurred(ev, rule, index, env))
        if key in ev.memo:
            return ev.memo[key]
    value = ev.value(rule.source, env)
    if rule.relation != "eq":
        slack = recurrence_slack(ev, rule)
        value = value + (slack if rule.relation in ("gt", "ge") else -slack)
    if key is not None and not rule.variable.random:
        ev.memo[key] = value
    return value


def law_of(ev: Evaluator, variable: Term, index: Env) -> Law | None:
    """The law that the hypotheses give this entry, or failing that some other entry."""
    rules = ev.point.constructions.laws.get(variable)
    if not rules:
        return None
    matches = [(rule, env) for rule in rules if (env := matched(rule, index)) is not None]
    matches.sort(key=lambda match: not covers(ev, *match))
    rule, env = matches[0] if matches else (rules[0], ())
    if rule.source.loose > len(env):
        return None
    law: Law = ev.value(rule.source, env)
    return law if variable.kind is Kind.REAL or (law.discrete and variable.kind in WHOLE) else None


def _total(index: Env) -> int:
    return sum(each for each in index if type(each) is int)


def _chance(ev: Evaluator, variable: Term, index: Env, reduced: Env) -> Place:
    """How the sources that this entry depends on have turned out."""
    layout = ev.cell(Cell("layout", variable))
    if layout == Layout.SHARED:
        return (toss(ev, (), None, ()),)
    if layout == Layout.CHILD:
        parents = [each for each in ev.point.constructions.parents if ev.cell(Cell("layout", each)) != Layout.CHILD]
        firsts = [(each, (k,) * len(sort_of(each).parameters)) for each in parents for k in (1, 2)]
        return tuple(_chance(ev, each, at, at) for each, at in list(dict.fromkeys(firsts))[:3])
    if layout in (Layout.ROW, Layout.PAIRED):
        shared = layout == Layout.ROW or _total(index) % 2
        return (toss(ev, ("row" if shared else variable, index), None, ("row",)),)
    if layout == Layout.PARITY:
        coins = 1 + (ev.cell(Cell("choice", variable, ("coins",))) + _total(reduced)) % 3
        fair = Law("Binomial", 1, fmpq(1, 2))
        return (sum(drawn_from(ev, ("coin", coin), fair) for coin in (1, 2) if coins & coin) % 2,)
    context = (toss(ev, (), None, ()),) if layout == Layout.MIXED else ()
    return (*context, toss(ev, (variable, index), variable, (*reduced, context)))


def _from_table(ev: Evaluator, variable: Term, index: Env, place: Place, size: Size) -> Value:
    if size:
        return _matrix(ev, variable, place, *size)
    if variable.kind is Kind.SET:
        first = 1 + ev.cell(Cell("choice", variable, place)) % 3 // 2
        return tuple(range(first, first + ev.cell(Cell("size", variable, place))))
    home = ev.point.constructions.homes.get(variable)
    if home and (env := matched(home, index)) is not None and (options := ev.value(home.source, env)):
        return options[ev.cell(Cell("choice", variable, place)) % len(options)]
    if variable.kind not in _ROLES:
        raise Undecided
    value = ev.cell(Cell(_ROLES[variable.kind], variable, place))
    return bool(value) if variable.kind is Kind.BOOL else value


def _matrix(ev: Evaluator, variable: Term, place: Place, height: int, width: int) -> Matrix:
    def cell(i: int, j: int) -> Value:
        return ev.cell(Cell("real", variable, (*place, i, j)))

    ev.budget.spend(abs(height * width))
    match ev.cell(Cell("form", variable)):
        case Form.SYMMETRIC:
            return Matrix(height, width, lambda i, j: cell(min(i, j), max(i, j)))
        case Form.POSITIVE if height == width:
            factor = Matrix(height, width, lambda i, j: 0 if i < j else cell(i, j))
            return factor * factor.transpose()
        case Form.DIAGONAL:
            return Matrix(height, width, lambda i, j: cell(i, j) if i == j else 0)
        case Form.ORTHOGONAL:  # Cayley's transform of a skew matrix
            side = max(height, width)
            skew = Matrix(side, side, lambda i, j: cell(i, j) if i < j else -cell(j, i) if j < i else 0)
            rotation = (identity(side) + -skew) * (identity(side) + skew).inverse()
            return Matrix(height, width, lambda i, j: rotation.rows[i][j])
    return Matrix(height, width, cell)
