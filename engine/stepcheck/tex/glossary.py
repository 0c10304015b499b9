"""What each symbol of a text is: a whole number, a vector, a matrix, a random value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from stepcheck.terms import Term
from stepcheck.tex.shapes import Shapes
from stepcheck.tex.syntax import NOTHING, Node

Form = Literal["number", "column", "row", "matrix", ""]  # empty where nothing is known
CHANCE = ("moment", "chance")
_TRANSPOSED: dict[Form, Form] = {"column": "row", "row": "column"}
_ARRAYS: tuple[Form, ...] = ("column", "row", "matrix")
_CONSTANT = re.compile(r"([a-dk-t]|alpha|beta|gamma|lambda|mu|sigma)(_\d+|\[\])?")
_ROUNDS = 12


def key_of(phrase: Node) -> str:
    """A vector `x`, a family `x_i` and a function `x(t)` are three things."""
    if phrase.kind == "call":
        return f"{phrase.kids[0].text}({phrase.text})"
    return phrase.text + "[]" * len(phrase.kids)


def key_of_variable(variable: Term) -> str:
    name, sort, _ = variable.data
    return str(name + ("[]" * len(sort.parameters) if sort.indexed else "()" * bool(sort.parameters)))


def symbols(phrase: Node) -> Iterator[Node]:
    """Those in value position: not indices, and not the names of functions."""
    if phrase.kind == "symbol":
        yield phrase
    else:
        for kid in phrase.kids[phrase.kind == "call" :]:
            yield from symbols(kid)


def is_capital(name: str) -> bool:
    first = name.partition("_")[0]
    return first in ("Sigma", "Lambda", "Omega", "Phi", "Psi", "Theta", "Gamma") or (
        len(first) == 1 and first.isupper()
    )


@dataclass
class Glossary:
    forms: dict[str, Form] = field(default_factory=dict)
    inherited: dict[str, Form] = field(default_factory=dict)  # from earlier text, unless this says otherwise
    integers: set[str] = field(default_factory=set)
    sizes: set[str] = field(default_factory=set)  # of matrices, so at least 1
    random: set[str] = field(default_factory=set)  # said to be so
    fixed: set[str] = field(default_factory=set)  # seen outside the expectations of a formula that has some
    events: set[str] = field(default_factory=set)
    uses: dict[str, set[str]] = field(default_factory=dict)  # the symbols in each name's definitions
    densities: dict[str, Node] = field(default_factory=dict)  # each letter's first use as a density
    measures: set[Node] = field(default_factory=set)
    ranges: dict[str, Node] = field(default_factory=dict)  # over which a family is summed
    shapes: Shapes = field(default_factory=Shapes)

    def survey(self, formulas: Sequence[Node]) -> Glossary:
        nodes = [node for formula in formulas for node in formula.walk()]
        for node in nodes:
            self._note(node)
        for formula in formulas:
            if any(node.kind in CHANCE for node in formula.walk()):
                self.fixed.update(map(key_of, _outside(formula)))
        for node in nodes:
            self._note_numbers(node)
        self.forms = self.inherited | self.forms
        for _ in range(_ROUNDS):
            known = dict(self.forms)
            for node in nodes:
                self._spread(node)
            if known == self.forms:
                break
        for node in [node for node in nodes if node.kind == "moment"]:
            self._note_constants([key_of(each) for each in symbols(node.kids[0])])
        return self

    def _note_constants(self, keys: list[str]) -> None:
        """Beside a capital or something said to be random, a plain small letter is a constant."""
        if any(
            key in self.random or (is_capital(key.rstrip("[]")) and key not in self.forms and key not in self.fixed)
            for key in keys
        ):
            self.fixed.update(key for key in keys if _CONSTANT.fullmatch(key))

    def _note(self, node: Node) -> None:
        kids = node.kids
        for condition in kids[3:] if node.kind == "big" else kids[1::2] if node.kind == "cases" else ():
            self.events.update([key_of(condition)] * (condition.kind in ("symbol", "call")))
        if node.kind in ("chance", "and", "or", "not") or node.text in ("all", "any", "indicator"):
            self._note_events(node, bare=True, is_chance=node.kind == "chance")
        if node.kind == "big" and kids[0].text == "I":
            self.forms["I"] = "number"
        match node[:2]:
            case ("big", _) if kids[1].kind == "range":
                self.integers.update(key_of(each) for part in kids[:2] for each in symbols(part))
                for each in symbols(kids[2]):
                    if each.kids == kids[:1] and node.text == "sum":
                        self.ranges.setdefault(each.text, kids[1])
            case ("symbol" | "entry", _):
                self.integers.update(key_of(each) for index in kids[node.kind == "entry" :] for each in symbols(index))
            case ("factorial" | "binom", _) | ("function", "binom"):
                self.integers.update(key_of(each) for kid in kids for each in symbols(kid))
            case ("filled", _):
                self.sizes.update(key_of(each) for kid in kids for each in symbols(kid))
            case ("relation", "distributed"):
                self.random.update(map(key_of, kids[:1]))
                self.fixed.update(map(key_of, symbols(kids[1])))
            case ("relation", "eq" | "define") if kids[0].kind == "symbol":
                self.uses.setdefault(key_of(kids[0]), set()).update(map(key_of, _outside(kids[1])))
            case ("call", signature) if signature:
                self.densities.setdefault(kids[0].text, node)
            case ("moment", name):
                self.measures.update({kids[2]} - {NOTHING})
                self.random.update(key_of(each) for each in kids[0].kids if each.kind == "symbol" and name != "E")
                self._note_events(kids[1], bare=False)

    def _note_events(self, node: Node, bare: bool, is_chance: bool = True) -> None:
        if node.kind in ("symbol", "call") and bare:
            self.events.add(key_of(node))
        elif node.kind == "relation" and is_chance:
            left, right = ([key_of(each) for each in symbols(side)] for side in node.kids)
            capitals = [key for key in left + right if is_capital(key.rstrip("[]"))]
            self.random.update(capitals[:1] or left[:1])
            self.fixed.update(key for key in right if key not in capitals)
        elif node.kind in ("tuple", "chance", "and", "or", "not", "opaque", "big", "function") or (
            node.kind == "mul" and bare
        ):
            for kid in node.kids[2:3] if node.kind == "big" else node.kids:
                self._note_events(kid, bare or node.kind not in ("tuple", "big", "function"), is_chance)

    def _note_numbers(self, node: Node) -> None:
        kids = node.kids
        numbers: Iterable[Node] = ()
        if node.kind == "div":
            numbers = _factors(kids[1])
        elif node.kind == "pow":
            is_small = kids[0].kind == "symbol" and not is_capital(kids[0].text)
            numbers = [*_factors(kids[1]), *kids[:1] * is_small]
            numbers = [] if any(each.kind == "transpose" for each in kids[1].walk()) else numbers
        elif node.kind == "function" and node.text in ("log", "ln", "sqrt", "gamma"):
            numbers = _factors(kids[0])
        elif node.kind == "add" and any(kid.kind == "number" and kid.text != "0" for kid in kids):
            numbers = [each for kid in kids for each in _factors(kid)]
        elif node.kind == "symbol" and key_of(node) in self.integers | self.sizes:
            numbers = [node]
        for each in numbers:
            if each.kind == "symbol" and "_vec" not in each.text:
                self.forms.setdefault(key_of(each), "number")

    def form(self, phrase: Node) -> Form:
        kids = phrase.kids
        match phrase.kind:
            case "symbol" | "call":
                return self.forms.get(key_of(phrase), "")
            case "transpose":
                return _TRANSPOSED.get(inner := self.form(kids[0]), inner)
            case "neg" | "div" | "pow" | "slope":
                return self.form(kids[0])
            case "big" | "at":
                return self.form(kids[2])
            case "derivative":
                return self.form(kids[0]) if self.form(kids[0]) in _ARRAYS else self.form(kids[1])
            case "add":
                forms = {self.form(kid) for kid in kids}
                return next((form for form in _ARRAYS if form in forms), "number" if "number" in forms else "")
            case "mul":
                return self._product_form([self.form(kid) for kid in kids])
            case "moment":
                inner = self.form(kids[0].kids[0])
                return "matrix" if phrase.text != "E" and inner in _ARRAYS else inner
            case "filled":
                return "column" if phrase.text != "I" and len(kids) == 1 else "matrix"
            case "table":
                return "column" if len(kids[0].kids) == 1 else "row" if len(kids) == 1 else "matrix"
            case "number" if phrase.text == "0":
                return ""
        return "number"

    def _product_form(self, forms: list[Form]) -> Form:
        arrays = [form for form in forms if form in _ARRAYS]
        if not arrays:
            return "" if "" in forms else "number"
        while arrays[0] == "row" and "column" in arrays[:-1]:
            arrays = arrays[arrays.index("column") + 1 :]
        if arrays[0] == "row" and arrays[-1] == "column":
            return "number"
        return "column" if arrays[-1] == "column" else "row" if arrays[0] == "row" else "matrix"

    def _spread(self, node: Node) -> None:
        kids = node.kids
        if node.kind == "symbol" and ("_vec" in node.text or key_of(node) == "I") and node.text[0] not in "01":
            if node.text != "I" or "matrix" in self.forms.values():
                self._demand(node, "matrix")
        elif node.kind in ("transpose", "norm") or node[:2] in (("function", "trace"), ("function", "det")):
            self._demand(kids[0], "matrix")
        elif node.kind == "add" or node[:2] in (("relation", "eq"), ("relation", "define")):
            if (form := self.form(Node("add", "", kids))) in _ARRAYS:
                for kid in kids:
                    self._demand(kid, form)
        elif node.kind == "entry" and kids[0].kind in ("mul", "add", "transpose", "pow"):
            self._demand(kids[0], "matrix" if len(kids) > 2 else "column")
        elif node.kind == "mul":
            self._spread_in_product(kids)
        elif node[:2] == ("law", "Normal") and len(kids) == 2:
            if self.form(kids[0]) == "column" or self.form(kids[1]) == "matrix" or kids[1].text.startswith("Sigma"):
                self._demand(kids[0], "column")
                self._demand(kids[1], "matrix")
        elif node.kind == "density" or node[:2] == ("relation", "distributed"):
            law, value = kids[:2] if node.kind == "density" else kids[::-1]
            if law.kind == "law" and self.form(law.kids[0]) == "column":
                self._demand(value, "column")

    def _spread_in_product(self, factors: Sequence[Node]) -> None:
        """Beside a matrix, a capital is one too, and a small letter that ends the product is a vector."""
        forms = [self.form(each) for each in factors]
        arrays = [place for place, form in enumerate(forms) if form in _ARRAYS]
        for place, factor in enumerate(factors) if arrays else ():
            if forms[place] or factor.kind == "call":
                continue
            before = [forms[at] for at in arrays if at < place]
            after = [forms[at] for at in arrays if at > place]
            if any(is_capital(each.text) for each in symbols(factor)):
                self._demand(factor, "matrix")
            elif before and before[-1] != "column" and after[:1] in ([], ["row"]) and forms[place - 1] in _ARRAYS:
                self._demand(factor, "column")

    def _demand(self, phrase: Node, form: Form) -> None:
        """Make the phrase a vector or matrix, unless it is known to be a number."""
        kids = phrase.kids
        match phrase.kind:
            case "symbol" | "call":
                key, name = key_of(phrase), (kids[0] if phrase.kind == "call" else phrase).text
                is_column = form == "column" or not (is_capital(name) or phrase.kind == "call")
                if self.forms.get(key, "matrix") == "matrix":
                    self.forms[key] = "row" if name.endswith("_row") else "column" if is_column else "matrix"
            case "transpose":
                self._demand(kids[0], "column" if form == "row" else "matrix")
            case "neg" | "div" | "pow":
                self._demand(kids[0], form)
            case "add":
                for kid in kids:
                    self._demand(kid, form)
            case "big" | "at":
                self._demand(kids[2], form)
            case "moment":
                for kid in kids[0].kids:
                    self._demand(kid, form if phrase.text == "E" else "column")
            case "mul":
                free = [kid for kid in kids if self.form(kid) != "number"]
                capitals = [kid for kid in free if any(is_capital(each.text) for each in symbols(kid))]
                if not any(self.form(kid) for kid in free):
                    for kid in [kid for kid in capitals if kid.kind != "call"] or free[-1:]:
                        self._demand(kid, "matrix")
                if free and form == "column" and self.form(phrase) == "matrix" and free[-1].kind == "symbol":
                    self._demand(free[-1], form)


def _factors(phrase: Node) -> list[Node]:
    if phrase.kind == "neg":
        return _factors(phrase.kids[0])
    is_plain = phrase.kind == "mul" and not any(each.kind == "transpose" for each in phrase.walk())
    return list(phrase.kids) if is_plain else [phrase]


def _outside(phrase: Node) -> Iterator[Node]:
    """The symbols that are under no expectation, probability or binder of theirs."""
    if phrase.kind == "symbol":
        yield phrase
    elif phrase.kind == "big":
        yield from (each for kid in phrase.kids[1:] for each in _outside(kid) if each != phrase.kids[0])
    elif phrase.kind == "call":
        yield from (each for kid in phrase.kids[1:] for each in _outside(kid) if not is_capital(each.text))
    elif phrase.kind not in (*CHANCE, "divergence"):
        for kid in phrase.kids:
            yield from _outside(kid)
