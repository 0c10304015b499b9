"""Which symbols are vectors and matrices: a transpose or a bold face shows one, and sums and products show more."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from stepcheck.tex.keys import is_capital, key_of, symbols
from stepcheck.tex.syntax import Node

Form = Literal["number", "column", "row", "matrix", ""]  # empty where nothing is known
_TRANSPOSED: dict[Form, Form] = {"column": "row", "row": "column"}
_ARRAYS: tuple[Form, ...] = ("column", "row", "matrix")
_LINEAR = ("sum", "integral", "limit", "")  # operators whose value has the form of their body
_ROUNDS = 6


@dataclass
class Forms:
    forms: dict[str, Form]

    def infer(self, nodes: Sequence[Node], whole: set[str], inherited: Mapping[str, Form]) -> dict[str, Form]:
        """Inner parts come first, and sums last: a product that is only partly known can seem to be a vector."""
        for node in nodes:
            self._note_numbers(node, whole)
        self.forms = {**inherited, **self.forms}
        for _ in range(_ROUNDS):
            while self._changes(self._spread, nodes):
                pass
            if not self._changes(self._spread_in_sum, nodes):
                break
        return self.forms

    def _changes(self, spread: Callable[[Node], None], nodes: Sequence[Node]) -> bool:
        known = dict(self.forms)
        for node in reversed(nodes):
            spread(node)
        return known != self.forms

    def _note_numbers(self, node: Node, whole: set[str]) -> None:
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
        elif node.kind == "symbol" and key_of(node) in whole:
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
            case "big" | "at" if phrase.text in _LINEAR:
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
            case "number" | "big" if phrase.text in ("0", "argmin", "argmax"):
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
        if node.kind == "symbol" and "_vec" in node.text and node.text[0] not in "01":
            self._demand(node, "matrix")
        elif node.kind == "call" and node.kids[0].text.endswith("_vec") and not node.text:
            self._demand(node, "matrix" if is_capital(node.kids[0].text) else "column")
        elif node.kind in ("transpose", "norm") or node[:2] in (("function", "trace"), ("function", "det")):
            self._demand(kids[0], "matrix")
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

    def _spread_in_sum(self, node: Node) -> None:
        is_sum = node.kind == "add" or node[:2] in (("relation", "eq"), ("relation", "define"))
        if is_sum and (form := self.form(Node("add", "", node.kids))) in _ARRAYS:
            for kid in node.kids:
                self._demand(kid, form)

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
            case "big" | "at" if phrase.text in _LINEAR:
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
