"""What a name can mean, and the context in which syntax becomes a term."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count

from lark import Token

from stepcheck.script.errors import MAX_NESTING, MAX_TERM_SIZE, Place, ScriptError, Syntax, nearest, span_of
from stepcheck.script.model import Problem, Span
from stepcheck.script.scope import Scope
from stepcheck.terms import ONE, SCALAR, Kind, Sort, Symbol, Term, make, shape, variable

FIRST_FRESH_SERIAL = 1_000_000  # above any that shadowing can reach
_FIRST_TEMPORARY_SERIAL = 2_000_000
_MAX_SUGGESTIONS = 100

NOUNS = {
    **dict.fromkeys([Kind.NAT, Kind.INTEGER, Kind.REAL], "a number"),
    Kind.BOOL: "a statement or event",
    Kind.ELEMENT: "an element of a set",
    Kind.MATRIX: "a vector or matrix",
    Kind.SET: "a finite set",
    Kind.INTERVAL: "an interval",
    Kind.APPROACH: "an approach",
    Kind.DOMAIN: "an infinite set",
    Kind.INFINITE: "infinity",
    Kind.LAW: "a distribution",
}
_HELP = {
    (Kind.REAL, Kind.BOOL): "`indicator(...)` is 1 where it holds and 0 elsewhere; `P(...)` is its probability",
    (Kind.REAL, Kind.INFINITE): "`oo` can only be a bound, or the point or value of a limit",
    (Kind.REAL, Kind.ELEMENT): "elements can only be compared with `=` and `!=`, or passed to a function",
    (Kind.REAL, Kind.MATRIX): "take an entry, as in `v[i]`, or use `norm`, `trace` or `det`",
    (Kind.BOOL, Kind.REAL): "compare it with something, as in `x > 0`",
    (Kind.LAW, Kind.REAL): "write one such as `Normal(0, 1)`",
}


@dataclass(frozen=True)
class Argument:
    """The value of a definition's parameter."""

    term: Term


@dataclass(frozen=True)
class Family:
    """A declared family or function. Matrices have `dimensions`, which may mention the `parameters`."""

    variable: Term
    parameters: tuple[Term, ...]
    dimensions: tuple[Term, ...]


@dataclass(frozen=True)
class Parameter:
    name: str
    placeholder: Meaning  # what it stands for where the definition is displayed
    kind: Kind | None  # None if it has no sort


@dataclass(frozen=True, eq=False)
class Definition:
    symbol: Symbol
    parameters: tuple[Parameter, ...]
    body: Syntax
    scope: Scope[Meaning]
    uses: dict[tuple[Meaning, ...], Term] = field(default_factory=dict)


Meaning = Term | Argument | Family | Definition
Rule = Callable[["Context", Syntax], Term]


class Serials:
    """For what must differ from its namesakes in a file and its imports."""

    def __init__(self) -> None:
        self.temporary = count(_FIRST_TEMPORARY_SERIAL)
        self._lasting: Counter[str] = Counter()

    def lasting(self, name: str) -> int:
        """Depends only on the earlier declarations of that name, so that other edits leave terms as they were."""
        self._lasting[name] += 1
        return FIRST_FRESH_SERIAL + self._lasting[name]


@dataclass
class Reading:
    """What all the contexts of one file share."""

    rules: Mapping[str, Rule]  # by the grammar's rule
    builtins: Mapping[str, Rule]  # by the function's name
    constants: Mapping[str, Term]
    serials: Serials
    is_imported: bool = False
    problems: list[Problem] = field(default_factory=list)
    notation: dict[Symbol, str] = field(default_factory=dict)
    temporary: set[Term] = field(default_factory=set)  # bound variables and parameters
    vague: set[Term] = field(default_factory=set)  # variables of no known sort, on which no check fails
    undeclared: dict[str, Term] = field(default_factory=dict)
    heights: dict[Term, int] = field(default_factory=dict)
    nesting: int = 0
    overflowed: bool = False  # a term was too large: that is slow to find out, so no later statement is read
    incomplete: bool = False  # an import failed, and any undeclared name may be one of its definitions


@dataclass(frozen=True)
class Context:
    reading: Reading
    scope: Scope[Meaning]
    spans: dict[Term, Span] | None = None  # if given, it is told where each closed term first stands

    def inner(self) -> Context:
        return Context(self.reading, Scope(self.scope), self.spans)

    def term(self, tree: Syntax) -> Term:
        reading, tree = self.reading, unbracketed(tree)
        if reading.nesting >= MAX_NESTING:
            raise too_deep(tree)
        reading.nesting += 1
        try:
            term = self.within_limits(reading.rules[tree.data](self, tree), tree)
        finally:
            reading.nesting -= 1
        if self.spans is not None and term not in self.spans and term.free.isdisjoint(reading.temporary):
            self.spans[term] = span_of(tree)
        return term

    def within_limits(self, term: Term, place: Place) -> Term:
        if term.size > MAX_TERM_SIZE:
            self.reading.overflowed = True
            message = f"this has more than {MAX_TERM_SIZE:,} symbols once its definitions are unfolded"
            raise ScriptError(place, message, "declare a part with `let`, and state its value with `assume`")
        if term.size > MAX_NESTING and self._height(term) > MAX_NESTING:
            raise too_deep(place)
        return term

    def _height(self, term: Term) -> int:
        heights = self.reading.heights
        if term not in heights:
            heights[term] = 1 + max(map(self._height, term.args), default=0)
        return heights[term]

    def of_kind(self, tree: Syntax, kind: Kind) -> Term:
        return self.checked(self.term(tree), kind, tree)

    def number(self, tree: Syntax) -> Term:
        return self.checked(self.term(tree), Kind.REAL, tree)

    def statement(self, tree: Syntax) -> Term:
        return self.checked(self.term(tree), Kind.BOOL, tree)

    def checked(self, term: Term, kind: Kind, place: Place) -> Term:
        """`term`, if it can serve as a `kind`. Any number serves as a number, and any scalar as an element."""
        if kind in SCALAR and shape(term) == (ONE, ONE):
            return make("scalar", (term,))
        if term.kind is kind or (kind in SCALAR and is_number(term)) or self.is_vague(term):
            return term
        wanted, found = (Kind.REAL if NOUNS[each] == NOUNS[Kind.REAL] else each for each in (kind, term.kind))
        wanted = Kind.REAL if wanted is Kind.ELEMENT else wanted
        raise ScriptError(place, f"expected {NOUNS[wanted]}, found {NOUNS[found]}", _HELP.get((wanted, found), ""))

    def is_vague(self, *terms: Term) -> bool:
        return any(not term.free.isdisjoint(self.reading.vague) for term in terms)

    def fresh(self, name: str, sort: Sort | Kind = Kind.REAL, vague: bool = False) -> Term:
        term = variable(str(name), sort, next(self.reading.serials.temporary))
        self.reading.temporary.add(term)
        if vague:
            self.reading.vague.add(term)
        return term

    def meaning(self, name: Token) -> Meaning:
        """An undeclared name is reported once, and then passes for anything."""
        found = self.scope.get(name.value) or self.reading.constants.get(name.value)
        if found:
            return found
        if name.value in self.reading.builtins:
            help = f"write `{name}(...)`, or declare a variable of this name with `let {name} : real`"
            raise ScriptError(name, f"`{name}` is a function, and needs its arguments", help)
        if name.value not in self.reading.undeclared:
            if not self.reading.incomplete:
                problem = Problem(span_of(name), f"`{name}` is not declared", self._advice(name.value))
                self.reading.problems.append(problem)
            self.reading.undeclared[name.value] = self.fresh(name, vague=True)
        return self.reading.undeclared[name.value]

    def _advice(self, name: str) -> str:
        declare = f"declare it with `let {name} : real`"
        if len(self.reading.undeclared) >= _MAX_SUGGESTIONS:
            return declare
        declared, builtin = self.scope.names(), {*self.reading.builtins, *self.reading.constants}
        if name in _OTHER_SPELLINGS:
            return f"write `{_OTHER_SPELLINGS[name]}`, or {declare}"
        for cut in range(1, min(len(name), 20)):
            if {name[:cut], name[cut:]} <= declared | {"pi"}:
                return f"to multiply, write `{name[:cut]} * {name[cut:]}`"
        if close := nearest(name, declared) or nearest(name, builtin if len(name) > 2 else ()):
            return f"did you mean `{close}`?"
        short = sorted((abs(ord(other[0]) - ord(name[0])), other) for other in declared if len(other) <= 2)
        return f"did you mean `{short[0][1]}`? If not, {declare}" if short and len(name) <= 2 else declare


_OTHER_SPELLINGS = {
    "e": "exp(x)", "inf": "oo", "infinity": "oo", "infty": "oo", "factorial": "n!", "choose": "binom", "Pr": "P",
    "tr": "trace", "transpose": "A'", "int": "integral", "limit": "lim", "product": "prod",
}  # fmt: skip


def unbracketed(tree: Syntax) -> Syntax:
    while tree.data == "group":
        tree = tree.children[0]
    return tree


def unabbreviated(term: Term) -> Term:
    while term.op == "abbreviation":
        term = term.args[0]
    return term


def is_number(term: Term) -> bool:
    """An item of a tuple may be used as a number; an element of a declared set may not."""
    if term.kind is not Kind.ELEMENT:
        return term.kind in SCALAR
    term = unabbreviated(term)
    return term.op == "item" or (term.op == "if" and all(map(is_number, term.args[1:])))


def too_deep(place: Place) -> ScriptError:
    message = f"this is nested more than {MAX_NESTING} deep, counting the definitions that it uses"
    return ScriptError(place, message, "split it into smaller steps")
