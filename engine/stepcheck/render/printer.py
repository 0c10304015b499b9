"""What the term printers share: which brackets are needed, and what bound variables are called."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from enum import IntEnum, auto
from functools import lru_cache
from itertools import chain, count, pairwise
from typing import ClassVar, NamedTuple

from stepcheck.terms import (
    BINDERS,
    INFINITY,
    ONE,
    REALS,
    RELATIONS,
    Kind,
    Symbol,
    Term,
    element_sort,
    instance,
    less,
    node,
    parts,
    shape,
    variable,
)

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
INVISIBLE = ("shaped", "scalar")
_POINT = variable("", serial=-1)


class Level(IntEnum):
    """How tightly a form holds together. Where a tighter one is wanted, it gets brackets."""

    ARROW = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    RELATION = auto()
    SUM = auto()
    SIGNED = auto()
    PRODUCT = auto()
    FACTOR = auto()
    POWER = auto()
    POSTFIX = auto()
    ATOM = auto()


class Printed(NamedTuple):
    text: str
    level: Level = Level.ATOM
    closed: str = ""  # how it must read before another factor, if `text` would take that factor in


# Each operator's own level, and the one that it wants of its operands.
_INFIX = {
    "iff": (Level.ARROW, Level.OR),
    "implies": (Level.ARROW, Level.OR),
    "or": (Level.OR, Level.AND),
    "and": (Level.AND, Level.NOT),
    **dict.fromkeys([*COMPARISONS, "propto", "member", "distributed"], (Level.RELATION, Level.SUM)),
}


class Printer(ABC):
    """Prints sums, relations and connectives. A subclass spells the signs, and prints every other form."""

    SIGNS: ClassVar[Mapping[str, str]]

    def __init__(self) -> None:
        self.bound: list[Symbol] = []  # the variables of the binders above, outermost first

    @abstractmethod
    def bracketed(self, text: str) -> str: ...

    @abstractmethod
    def form(self, term: Term) -> Printed: ...

    def sign(self, op: str, term: Term) -> str:
        """The sign `op` as it stands within `term`, with its spaces."""
        return self.SIGNS[op]

    def text(self, term: Term, wanted: Level = Level.ARROW) -> str:
        return self.fitted(self.printed(term), wanted)

    def fitted(self, printed: Printed, wanted: Level) -> str:
        return printed.text if printed.level >= wanted else self.bracketed(printed.text)

    def printed(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op in INVISIBLE:
            return self.printed(args[0])
        if op == "lambda" and (definition := _named_function(term)):
            return self.form(definition)
        if op == "add":
            return Printed(self.total(term), Level.SUM)
        if is_comparison_chain(term):
            rest = "".join([self.sign(link.op, link) + self.text(link.args[1], Level.SUM) for link in args])
            return Printed(self.text(args[0].args[0], Level.SUM) + rest, Level.RELATION)
        if op in _INFIX:
            level, wanted = _INFIX[op]
            operands = args[:2] if op == "propto" else args
            return Printed(self.sign(op, term).join([self.operand(arg, term, wanted) for arg in operands]), level)
        return self.form(term)

    def operand(self, term: Term, parent: Term, wanted: Level) -> str:
        return self.text(term, wanted)

    def total(self, term: Term) -> str:
        first, *rest = term.args
        encloses = [*map(self.would_capture, term.args, rest), False]
        addends = [self.addend(arg, term, enclosed) for arg, enclosed in zip(rest, encloses[1:], strict=True)]
        return self.summand(first, Level.SIGNED, encloses[0]) + "".join(addends)

    def would_capture(self, term: Term, following: Term) -> bool:
        """Whether a binder that ends one term of a sum would seem to reach the next."""
        return False

    def summand(self, term: Term, wanted: Level, enclosed: bool) -> str:
        printed = self.printed(term)
        return (
            printed.closed if enclosed and printed.closed and printed.level >= wanted else self.fitted(printed, wanted)
        )

    def addend(self, term: Term, total: Term, enclosed: bool) -> str:
        op, size = ("neg", term.args[0]) if term.op == "neg" else ("add", term)
        return self.sign(op, total) + self.summand(size, Level.PRODUCT, enclosed)

    def symbol(self, term: Term) -> Symbol:
        """The symbol of a free or bound variable, or of a definition."""
        symbol: Symbol = self.bound[-1 - term.data[0]] if term.op == "bound" else term.data
        return symbol

    @contextmanager
    def inside(self, symbol: Symbol) -> Iterator[Symbol]:
        """Print the body of a binder whose variable is called `symbol`."""
        self.bound.append(symbol)
        yield symbol
        self.bound.pop()

    def names_in(self, term: Term, binders: int = 0) -> set[str]:
        """The names that `term` shows, apart from those of the `binders` that are yet to be entered above it."""
        return {
            each if isinstance(each, str) else self.bound[binders - 1 - each].name
            for each in _mentions(term)
            if isinstance(each, str) or each >= binders
        }

    def fresh(self, binder: Term) -> Symbol:
        """The author's name for a binder's variable, unless it has none or would capture another variable."""
        taken = self.names_in(binder.args[1], 1)
        for condition in split_domain(binder)[1]:
            taken |= self.names_in(condition, 1)
        own, sort = binder.data.name, element_sort(binder)
        if not own:
            taken |= {symbol.name for symbol in self.bound} | self.names_in(binder.args[0])
        usual = [own] if own else "ijklm" if sort.kind in (Kind.NAT, Kind.INTEGER) else "tuvws"
        names = chain(usual, (f"{usual[0]}{serial}" for serial in count(1)))
        return Symbol(next(name for name in names if name not in taken), sort)

    def varied(self, binder: Term) -> Symbol | None:
        """The variable at which a derivative is taken, if the derivative's own can go by that name."""
        point = visible(binder.args[0])
        while point.op in ("apply", "entry") and binder.op == "partial":
            point = visible(point.args[0])
        if point.op not in ("variable", "bound"):
            return None
        symbol = self.symbol(point)
        return None if symbol.name in self.names_in(binder.args[1], 1) else symbol

    def differentiated(self, derivative: Term, symbol: Symbol, wanted: Level) -> tuple[str, int]:
        """What is differentiated with respect to `symbol`, and how many times."""
        with self.inside(symbol):
            if not _repeats(derivative):
                return self.text(derivative.args[1], wanted), 1
            body, order = self.differentiated(derivative.args[1], symbol, wanted)
            return body, order + 1


def digits_of(literal: Term) -> str:
    """By way of a Decimal, since Python refuses to print an int of over 4,300 digits."""
    whole = literal.op == "number" and literal.data.denominator == 1
    return str(Decimal(literal.data.numerator) if whole else literal.data)


def operand_level(op: str) -> Level:
    return _INFIX[op][1]


def has_sides(claim: Term) -> bool:
    """Whether it is a link of a chain, with its sides as its first two arguments."""
    return claim.op in (*RELATIONS, "propto")


def visible(term: Term) -> Term:
    while term.op in INVISIBLE:
        term = term.args[0]
    return term


def is_comparison_chain(term: Term) -> bool:
    """Whether it reads as `a < b < c`."""
    return (
        term.op == "and"
        and all(link.op in COMPARISONS for link in term.args)
        and all(first.args[1] is second.args[0] for first, second in pairwise(term.args))
    )


def listed(event: Term) -> Iterable[Term]:
    """What the commas separate, in `P(A, B | C, D)`."""
    return event.args if event.op in ("and", "given") and not is_comparison_chain(event) else [event]


def entry_indices(entry: Term) -> tuple[Term, ...]:
    """Those that are written: a vector's entry has no column."""
    size = shape(entry.args[0])
    return entry.args[1:2] if size and size[1] is ONE and entry.args[2] is ONE else entry.args[1:]


def split_domain(binder: Term) -> tuple[Term, list[Term]]:
    """What a binder's variable ranges over, and the conditions that were written after `if`."""
    domain, conditions = binder if binder.op == "filter" else binder.args[0], []
    while domain.op == "filter" and domain.data.name == binder.data.name:
        if domain is not binder and as_interval(domain):
            break
        domain, condition = domain.args
        conditions.append(condition)
    return domain, conditions[::-1]


def as_interval(domain: Term) -> tuple[str, Term, Term, str] | None:
    """The brackets and ends, if this is the filter of the reals that a script makes of `[a, b)` or the like."""
    if domain.op != "filter" or domain.args[0] is not REALS or domain.data.name != "x":
        return None
    bounds = parts(instance(domain, _POINT), "and")
    if len(bounds) == 1 and bounds[0].op == "le":  # an infinite end is left out
        is_lower = bounds[0].args[1] is _POINT
        bounds = [*bounds, less(_POINT, INFINITY)] if is_lower else [less(node("neg", INFINITY), _POINT), *bounds]
    if len(bounds) != 2 or any(each.op not in ("lt", "le") for each in bounds):
        return None
    (low, first), (second, high) = (each.args for each in bounds)
    opener, closer = "(" if bounds[0].op == "lt" else "[", ")" if bounds[1].op == "lt" else "]"
    is_plain = opener + closer == "()" and low.op == high.op == "number"  # of which a script makes no filter
    is_between = first is second is _POINT and _POINT not in low.free | high.free
    return (opener, low, high, closer) if is_between and not is_plain else None


def _named_function(function: Term) -> Term | None:
    """The bare name of the definition that a `lambda` stands for, as in `continuous(f)`."""
    body, depth = function, 0
    while body.op == "lambda":
        body, depth = body.args[1], depth + 1
    indices = [arg.data[0] if arg.op == "bound" else None for arg in body.args[1:]]
    return body.with_args(body.args[:1]) if body.op == "abbreviation" and indices[::-1] == list(range(depth)) else None


def _repeats(derivative: Term) -> bool:
    """Whether this is the derivative of a derivative with respect to the same variable."""
    inner = derivative.args[1]
    return (
        derivative.op == inner.op == "derivative"
        and inner.args[0].op == "bound"
        and inner.args[0].data[0] == 0
        and 1 not in _mentions(inner.args[1])
    )


@lru_cache(maxsize=1 << 14)
def _mentions(term: Term) -> frozenset[str | int]:
    """The names and the loose de Bruijn indices that show when `term` is printed."""
    if term.op == "variable":
        return frozenset([term.data.name])
    if term.op == "bound":
        return frozenset([term.data[0]])
    if term.op == "abbreviation":
        return frozenset([term.data.name]).union(*[_mentions(arg) for arg in term.args[1:]])
    if term.op in BINDERS:
        body = [each if isinstance(each, str) else each - 1 for each in _mentions(term.args[1]) if each != 0]
        return _mentions(term.args[0]).union(body)
    return frozenset().union(*[_mentions(arg) for arg in (term.args[:1] if term.op in INVISIBLE else term.args)])
