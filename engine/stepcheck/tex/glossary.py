"""What each symbol of a text is: a whole number, a vector, a matrix, a random value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from stepcheck.tex.forms import Form, Forms
from stepcheck.tex.keys import is_capital, key_of, symbols
from stepcheck.tex.shapes import Shapes
from stepcheck.tex.syntax import NOTHING, Node

CHANCE = ("moment", "chance")
_CONSTANT = re.compile(r"([a-dk-t]|alpha|beta|gamma|lambda|mu|sigma)(_\d+|\[\])?")


@dataclass
class Glossary:
    forms: dict[str, Form] = field(default_factory=dict)
    inherited: dict[str, Form] = field(default_factory=dict)  # from earlier text, unless this says otherwise
    integers: set[str] = field(default_factory=set)
    sizes: set[str] = field(default_factory=set)  # of matrices, so at least 1
    random: set[str] = field(default_factory=set)  # said to be so
    fixed: set[str] = field(default_factory=set)  # seen outside the expectations of a formula that has some
    events: set[str] = field(default_factory=set)
    contested: set[str] = field(default_factory=set)  # a vector in one place, and a matrix in another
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
        given = {key_of(each) for node in nodes if node.kind == "chance" for each in node.kids[1].kids}
        self.events -= {key for key in given if key in self.random or not key[:1].isupper()}  # as in P(A | Y, n)
        self.integers -= {key_of(node.kids[0]) for node in nodes if node.kind == "derivative"}
        self.forms = Forms(self.forms).infer(nodes, self.integers | self.sizes, self.inherited)
        for first, second in [pair for node in nodes if node.kind == "mul" for pair in pairwise(node.kids)]:
            is_capital_vector = first.kind == "symbol" and is_capital(first.text) and self.form(first) == "column"
            self.contested.update([key_of(first)] * (is_capital_vector and self.form(second) in ("column", "matrix")))
        for node in [node for node in nodes if node.kind == "moment"]:
            self._note_constants([key_of(each) for each in symbols(node.kids[0])])
        return self

    def form(self, phrase: Node) -> Form:
        return Forms(self.forms).form(phrase)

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
                self.integers.update(_whole(kids[:2]))
                for each in symbols(kids[2]):
                    if each.kids == kids[:1] and node.text == "sum":
                        self.ranges.setdefault(each.text, kids[1])
            case ("symbol" | "entry", _):
                self.integers.update(_whole(kids[node.kind == "entry" :]))
            case ("factorial" | "binom", _) | ("function", "binom"):
                self.integers.update(_whole(kids))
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
                alone = [key_of(each) for each in kids[0].kids if each.kind == "symbol"]
                constants = [key for key in alone if name == "E" and (key in self.fixed or _CONSTANT.fullmatch(key))]
                self.random.update(set(alone).difference(constants))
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


def _whole(numbers: Sequence[Node]) -> set[str]:
    """The keys of the symbols in these whole numbers, but for those that are rounded, as in `⌊x⌋`."""
    rounded = [each for number in numbers for each in number.walk() if each.text in ("floor", "ceil")]
    free = {each for phrase in rounded for each in symbols(phrase)}
    return {key_of(each) for number in numbers for each in symbols(number) if each not in free}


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
