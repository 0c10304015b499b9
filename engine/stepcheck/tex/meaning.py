"""Phrases to written terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from zlib import crc32

from stepcheck.terms import (
    FUNCTIONS,
    INFINITY,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Kind,
    Sort,
    Term,
    add,
    make,
    node,
    number,
    substitute,
    variable,
)
from stepcheck.tex import binders, chance, conventions, matrices
from stepcheck.tex.chance import Setting
from stepcheck.tex.glossary import Glossary
from stepcheck.tex.idioms import INFINITE, spelt_out
from stepcheck.tex.keys import key_of, key_of_variable, symbols
from stepcheck.tex.lexemes import BLANK
from stepcheck.tex.shapes import as_number, unknown_size
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable

MAX_DIGITS = 1_000
_CONSTANTS = {"pi": make("pi"), "oo": INFINITY, "e": node("exp", ONE)}
_COUNTS = {"beta": 2, "binom": 2, "floor": 1, "ceil": 1, "sign": 1, **dict.fromkeys(FUNCTIONS, 1)}
_CONSTRUCTS = {"tuple": "a list of values", "set": "a set", "law": "a distribution used as a value"}


@dataclass
class Interpreter:
    """Besides terms, it collects what a reader of them should know."""

    glossary: Glossary
    setting: Setting = field(default_factory=Setting)
    guesses: set[str] = field(default_factory=set)  # where a term says less than the text may mean
    conventions: dict[Term, str] = field(default_factory=dict)  # equations that the notation implies, in words
    bound: dict[str, Term] = field(default_factory=dict)
    hidden: dict[str, set[str]] = field(default_factory=dict)  # by name, the keys that a stand-in depends on unseen
    _done: dict[tuple[Node, tuple[Term, ...]], Term] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.shapes = self.glossary.shapes

    def read(self, phrase: Node) -> Term:
        """If the phrase cannot be read, it teaches nothing about sizes."""
        with self.shapes.tentatively():
            return self.shapes.fitted(self.term(phrase))

    @contextmanager
    def binding(self, name: str, bound: Term) -> Iterator[None]:
        outer = self.bound
        self.bound = {**outer, name: bound}
        yield
        self.bound = outer

    def number(self, phrase: Node) -> Term:
        return self.shapes.number(self.term(phrase))

    def value(self, phrase: Node) -> Term:
        term = self.term(phrase)
        return as_number(term) if term.kind is Kind.MATRIX else self.shapes.number(term)

    def statement(self, phrase: Node) -> Term:
        term = self.term(phrase)
        if term.kind is not Kind.BOOL:
            raise Unreadable("a union or condition of things that are not events")
        return term

    def term(self, phrase: Node) -> Term:
        if phrase.kind not in ("call", "big"):  # only these are read twice, by the conventions
            return self._term(phrase)
        key = (phrase, tuple(self.bound.values()))
        if key not in self._done:
            self._done[key] = self._term(phrase)
        return self.shapes.fitted(self._done[key])

    def _term(self, phrase: Node) -> Term:
        kind, kids, shapes = phrase.kind, phrase.kids, self.shapes
        match kind:
            case "number":
                return _literal(phrase.text)
            case "constant":
                return _CONSTANTS[phrase.text]
            case "symbol":
                return self._symbol(phrase)
            case "call":
                return self.call(phrase)
            case "add":
                return add(*shapes.alike([self.term(kid) for kid in kids]))
            case "neg":
                return node("neg", INFINITY if kids[0] == INFINITE else self.value(kids[0]))
            case "mul" if all(key_of(kid) in self.glossary.events for kid in kids):
                return node("and", *map(self.statement, kids))
            case "mul":
                return conventions.noting_inner_products(self, shapes.product([self.value(kid) for kid in kids]))
            case "div":
                return node("div", self.value(kids[0]), self.number(kids[1]))
            case "pow":
                return self._power(self.value(kids[0]), self.number(kids[1]))
            case "factorial" | "binom" if not any(kid.kind == "tuple" for kid in kids):
                return node(kind, *map(self.number, kids))
            case "function":
                return self._function(phrase)
            case "transpose" | "abs" | "norm" | "entry" | "filled" | "table":
                return matrices.term(self, phrase)
            case "relation":
                return self._relation(phrase)
            case "and" | "or" | "not":
                return node(kind, *map(self.statement, kids))
            case "property":
                return self._property(phrase.text, [self.term(kid) for kid in kids])
            case "cases":
                return self._cases(phrase)
            case "big" if phrase.text in ("sum", "integral"):
                conventions.note_total(self, phrase, total := binders.term(self, phrase))
                return total
            case "big" | "derivative" | "slope" | "at":
                return binders.term(self, phrase)
            case "moment" | "chance" | "divergence" | "density":
                return chance.term(self, phrase)
            case "opaque" | "binom":
                return self.opaque(phrase)
        raise Unreadable(_CONSTRUCTS.get(kind, "an ellipsis whose pattern is not clear"))

    def _symbol(self, phrase: Node) -> Term:
        key, name = key_of(phrase), phrase.text
        if key in self.bound:
            return self.bound[key]
        if name in ("Omega", "empty") and (name == "empty" or key in self.glossary.events):
            return make("sure" if name == "Omega" else "empty")
        if name in ("I", "I_vec", "I_up") and self.glossary.form(phrase) == "matrix" and not phrase.kids:
            size = self.shapes.fresh()
            self.shapes.arrays[size, size] = None
            return node("eye", size)
        if name == "I" and not phrase.kids:
            self.guesses.add("`I` may be an identity matrix")
        if name.startswith(BLANK):
            self.guesses.add("it has a blank to be filled in")
        if name == "0_vec":
            return ZERO
        conventions.note_statistic(self, phrase)
        indices = list(map(self.number, phrase.kids))
        return self.named(key, name, indices, indexed=True, random=self.setting.is_random(key, self.glossary))

    def named(self, key: str, name: str, arguments: Sequence[Term], indexed: bool, random: bool = False) -> Term:
        """The symbol with this key, in the sort and shape that the glossary gives it, at its indices or arguments."""
        glossary = self.glossary
        form = glossary.forms.get(key, "number")
        kind = Kind.NAT if key in glossary.sizes else Kind.INTEGER if key in glossary.integers else Kind.REAL
        kind = Kind.BOOL if key in glossary.events else kind if form == "number" else Kind.MATRIX
        parameters = (Kind.INTEGER if indexed else Kind.REAL,) * len(arguments)
        term = variable(name, Sort(kind, random or kind is Kind.BOOL, parameters, indexed and bool(arguments)))
        term = node("apply", term, *arguments) if arguments else term
        if kind is not Kind.MATRIX:
            return term
        rows, columns = unknown_size(f"rows_{name}"), ONE if form == "column" else unknown_size(f"columns_{name}")
        sizes = (ONE if form == "row" else rows, columns)
        if key not in glossary.uses and indexed and not self.bound:  # a name for x'y may be 1 × 1
            self.shapes.arrays[sizes] = None
        return self.shapes.fitted(node("shaped", term, *sizes))

    def adopted(self, term: Term) -> Term:
        """A script's term, with the text's symbols for its variables."""
        values = {}
        for each in term.free:
            key, sort = key_of_variable(each), each.data.sort
            is_function = bool(sort.parameters) and not sort.indexed
            random = sort.random or (self.setting.is_random(key, self.glossary) and not is_function)
            own = self.named(key, each.data.name, [ONE] * len(sort.parameters), sort.indexed, random)
            values[each] = next(part for part in own.subterms() if part.op == "variable")
        return substitute(term, {old: new for old, new in values.items() if old.kind is not Kind.SET})

    def call(self, phrase: Node) -> Term:
        head, *rest = phrase.kids
        try:
            arguments = [_coded(self.value(each)) for each in (*head.kids, *rest)]
        except Unreadable:
            return self.opaque(phrase)
        names = [group.replace(",", "_") for group in phrase.text.split("|") if group]
        name = "_".join([head.text, "_given_".join(names)]) if names else head.text
        # Unless it is a density, a function of a random variable may be one of its law, as a mode is.
        term = self.named(key_of(phrase), name, arguments, False)
        if term.random and not phrase.text and (head.text.endswith("_up") or len(head.text.partition("_")[0]) > 2):
            self.guesses.add(f"`{head.text}` may be a property of a distribution")
        conventions.note_density(self, phrase, term)
        conventions.note_distribution_function(self, phrase, term)
        return term

    def opaque(self, phrase: Node) -> Term:
        """An arbitrary function, the same wherever the phrase is the same, of the plain symbols in it."""
        if phrase.text == "bar" and len(phrase.kids) == 1 and (inner := self.term(phrase.kids[0])).kind is Kind.BOOL:
            return node("not", inner)
        inside = {each.kids[0] for each in phrase.walk() if each.kind == "big"}
        plain = [each for each in dict.fromkeys(phrase.walk()) if each.kind == "symbol" and not each.kids]
        heads = {each.kids[0] for each in phrase.walk() if each.kind == "call"}
        terms = [self.term(each) for each in plain if each not in inside | heads]
        arguments = [_coded(term) for term in terms if term.kind is not Kind.BOOL and not term.random]
        random = phrase.kind not in ("moment", "chance", "divergence") and any(
            self.setting.is_random(key_of(each), self.glossary) for each in symbols(phrase)
        )
        stem = phrase.kids[0].text if phrase.kind == "call" else phrase.text or phrase.kind
        name = f"{stem}_{crc32(repr(phrase).encode()):08x}"
        self.hidden[name] = {key_of(each) for each in symbols(phrase) if each.kids}
        self.guesses.add(f"`{stem}` is not modelled here")
        return self.named(name, name, arguments, False, random)

    def _power(self, base: Term, exponent: Term) -> Term:
        if base.kind is not Kind.MATRIX:
            return node("pow", base, exponent)
        base = self.shapes.square(base)
        if exponent is node("neg", ONE):
            self.shapes.arrays.update(dict.fromkeys([self.shapes.of(base)] * (base.op == "shaped")))
            return node("inv", base)
        if exponent.kind is not Kind.NAT and exponent.kind is not Kind.INTEGER:
            raise Unreadable("a fractional power of a matrix")
        return node("pow", base, exponent)

    def _function(self, phrase: Node) -> Term:
        name, kids = phrase.text, phrase.kids
        if name == "indicator" and len(kids) == 1 and kids[0].kind != "set":
            return node(name, self.statement(kids[0]))
        if name in ("det", "trace"):
            inner = self.value(kids[0]) if kids[0].kind != "symbol" else self.term(kids[0])
            if inner.op == "shaped":
                self.shapes.arrays[self.shapes.of(inner)] = None
            if inner.kind is not Kind.MATRIX and not any(part.op == "scalar" for part in inner.subterms()):
                raise Unreadable(f"the {name} of what seems to be a number")
            return node(name, self.shapes.square(inner)) if inner.kind is Kind.MATRIX else inner
        if (other := spelt_out(phrase)) is not phrase:
            return self.term(other)
        if _COUNTS.get(name) == len(kids) or (name in ("min", "max") and len(kids) > 1):
            return node(name, *map(self.number, kids))
        return self.opaque(phrase)

    def _relation(self, phrase: Node) -> Term:
        op, (left, right) = "eq" if phrase.text == "define" else phrase.text, phrase.kids
        if op == "distributed":
            return chance.distributed(self, self.value(left), right)
        if op in ("member", "outside"):
            inside = binders.membership(self, self.number(left), right)
            return inside if op == "member" else node("not", inside)
        sides = self._sides(phrase)
        if op == "propto":
            return binders.proportion(self, phrase, [self.shapes.number(side) for side in sides])
        if op not in RELATIONS:
            raise Unreadable(f"a relation of the kind `{op}`")
        if op in ("eq", "ne") and all(side.kind is Kind.BOOL for side in sides):
            self.guesses.add("it is about events or sets")
            return node(op, *sides)
        if op == "eq" and sides[0].op == "limit" and sides[1].kind is Kind.INFINITE:
            return node(op, *sides)
        if op in ("lt", "le") and sides[1] is INFINITY:
            return node("defined", sides[0])
        return node(op, *(self.shapes.alike(sides) if op in ("eq", "ne") else map(self.shapes.number, sides)))

    def _sides(self, relation: Node) -> list[Term]:
        """A set or a tuple is taken as a whole, and so is whatever is said to equal one, or to equal an event."""
        if not any(side.kind in ("set", "tuple") or side.text.startswith("arg") for side in relation.kids):
            sides = [self.term(side) for side in relation.kids]
            if (sides[0].kind is Kind.BOOL) == (sides[1].kind is Kind.BOOL) or relation.text not in ("eq", "define"):
                return sides
        return [self.opaque(Node("opaque", "value", (side,))) for side in relation.kids]

    def _property(self, name: str, terms: list[Term]) -> Term:
        if name != "independent":
            return node(name, self.shapes.square(terms[0]))
        if not all(term.random for term in terms):
            raise Unreadable("independence of things that are not random")
        return node(name, TRUE, *terms)

    def _cases(self, phrase: Node) -> Term:
        values = [self.term(each) for each in phrase.kids[::2]]
        values = values if any(each.kind is Kind.BOOL for each in values) else self.shapes.alike(values)
        conditions = phrase.kids[1::2]
        if NOTHING in conditions[:-1] or not values:
            raise Unreadable("a case given in words")
        term = values[-1]
        if conditions[-1] is not NOTHING:  # nothing is said of what no case covers
            term = node("if", self.statement(conditions[-1]), term, self.opaque(phrase))
        for value, condition in reversed(list(zip(values, conditions[:-1], strict=False))):
            term = node("if", self.statement(condition), value, term)
        return term


def _literal(text: str) -> Term:
    if len(text) > MAX_DIGITS:
        raise Unreadable(f"a number of more than {MAX_DIGITS:,} digits")
    if text.count(".") > 1:
        raise Unreadable(f"the number `{text[:20]}`")
    return number(int(text)) if text.isdigit() else make("decimal", (number(Fraction(text)),), text)


def _coded(term: Term) -> Term:
    return node("code", term) if term.kind is Kind.MATRIX else term
