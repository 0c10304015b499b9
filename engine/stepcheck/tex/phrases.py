"""Neutral syntax to phrases, in which every operator has its operands.

A phrase is a Node of one of these kinds, with these kids:

    number, constant, symbol (*indices), call (symbol, *arguments), slope (call), entry (matrix, *indices)
    add, neg, mul, div, pow, transpose, factorial, binom, function (*arguments), abs, norm
    big (variable, domain, body, *conditions), derivative (variable, body), at (variable, value, body)
    range, interval, approach, set, whole: the domains; `whole` is one that is left unsaid
    relation, and, or, not, cases (*values and conditions), table (*lines), tuple
    moment (arguments, given, measure), chance (arguments, given), divergence (law, law), law, density (law, value)
    opaque (*phrases): a number that depends on its symbols in a way that is not modelled
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from stepcheck.tex import calls, rows
from stepcheck.tex.calculus import differentiates
from stepcheck.tex.ellipses import elided
from stepcheck.tex.extents import variable_of
from stepcheck.tex.idioms import MINUS_ONE
from stepcheck.tex.lexemes import MAX_NESTING
from stepcheck.tex.neutral import joined
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.usage import Usage, is_label, is_raised_twice, is_simple, layers, parts, spelling, stem

_QUANTIFIERS = {"for all": "all", "for some": "any"}
_TOO_DEEP = f"more than {2 * MAX_NESTING} operations within each other"
_LISTING = ("and", "with", "where", "such that", "s.t.")  # words that a comma could stand for
_CASE = re.compile(r"(?:\W|\b(?:if|for|all|when|whenever|where|with|provided|and|or)\b)*", re.I)
_OTHERWISE = re.compile(r"\W*(?:otherwise|else(?:where)?|(?:in|for) all other \w+|o\W?w)?\W*", re.I)
_FENCES = {"|": "abs", "‖": "norm"}
_CONSTRUCTS = {
    "dots": "an ellipsis whose pattern is not clear", "evaluated": "a bar with nothing before it",
    "words": "words inside a formula", "function": "a function with no argument",
}  # fmt: skip


@dataclass
class Phraser:
    """Where notation is ambiguous it notes a kind of doubt, and takes the likelier reading unless that is `flipped`."""

    usage: Usage
    flipped: frozenset[str] = frozenset()
    doubts: set[str] = field(default_factory=set)
    bound: list[str] = field(default_factory=list)
    orders: dict[Node, tuple[Node, ...]] = field(default_factory=dict)  # each density's values, as they were written
    _done: dict[tuple[Node, tuple[str, ...]], Node] = field(default_factory=dict)

    def choose(self, doubt: str, likelier: bool) -> bool:
        self.doubts.add(doubt)
        return likelier != (doubt in self.flipped)

    @contextmanager
    def binding(self, variable: Node) -> Iterator[None]:
        self.bound.append(stem(variable))
        yield
        self.bound.pop()

    def whole(self, formula: Node) -> Node:
        """A run such as `a / b / c / ...` nests its phrase, though it has no brackets."""
        try:
            level = [phrase := self.phrase(formula)]
        except RecursionError:
            raise Unreadable(_TOO_DEEP) from None
        for _ in range(2 * MAX_NESTING):
            level = [kid for each in level for kid in each.kids]
        if level:
            raise Unreadable(_TOO_DEEP)
        return phrase

    def phrase(self, node: Node) -> Node:
        key = (node, tuple(self.bound))
        if key not in self._done:
            self._done[key] = self._phrase(node)
        return self._done[key]

    def _phrase(self, node: Node) -> Node:
        match node.kind:
            case "number":
                return node
            case "row" | "operator":
                return rows.Row(self, node.kids or (node,)).whole()
            case "letter" | "accent" | "scripted" if stem(node) and not is_raised_twice(node):
                return self.named(node)
            case "accent":
                inner = self.phrase(node.kids[0])
                return Node("opaque", node.text, (inner,))
            case "scripted":
                return self.scripted(node, self._bracket(node))
            case "frac" if differentiates(node):
                return rows.Row(self, (node,)).whole()
            case "frac" | "binom" | "factorial":
                return self._operation(node)
            case "root":
                degree, body = map(self.phrase, node.kids)
                root = Node("pow", "", (body, Node("div", "", (Node("number", "1"), degree))))
                return Node("function", "sqrt", (body,)) if degree.text == "2" else root
            case "fence":
                return self.fence(node)
            case "relation":
                sides = [self.phrase(side) for side in node.kids[::2]]
                links = zip(sides, node.kids[1::2], sides[1:], strict=False)
                return joined("and", [Node("relation", sign.text, (left, right)) for left, sign, right in links])
            case "property":
                return node._replace(kids=tuple(map(self.phrase, node.kids)))
            case "list":
                return self.sentence(node)
            case "table":
                return self.table(node)
        raise Unreadable(_CONSTRUCTS.get(node.kind, f"`{node.text}` in this position"))

    def _operation(self, node: Node) -> Node:
        inner = node.kids[0]
        if node.kind == inner.kind == "factorial":
            return Node("call", "", (Node("symbol", "double_factorial"), self.phrase(inner.kids[0])))
        return Node("div" if node.kind == "frac" else node.kind, "", tuple(map(self.phrase, node.kids)))

    def sentence(self, node: Node) -> Node:
        words = {kid.text for kid in node.kids if kid.kind in ("words", "arrow")}
        if len(node.kids) == 3 and node.kids[1].text in _QUANTIFIERS:
            body, quantifier, extent = node.kids
            operator = Node("scripted", "", (Node("operator", _QUANTIFIERS[quantifier.text]), extent, NOTHING))
            return rows.Row(self, [operator, Node("fence", "(", (body,))]).whole()
        if words - {"and"} and words != {"or"}:
            raise Unreadable(f"the words `{min(words - {'and'})}` inside a formula")
        return Node(words.pop() if words else "tuple", "", self.listed(_without_words(node)))

    def listed(self, node: Node) -> tuple[Node, ...]:
        """The entries of a list; one with an ellipsis has an `each` over the part that it stands for."""
        return tuple(
            elided("each", [each if each.kind == "dots" else self.phrase(each) for each in self.entries(node)])
        )

    def entries(self, node: Node) -> list[Node]:
        for kid in node.kids if node.kind == "list" else ():
            if kid.kind == "words" and kid.text not in _LISTING:
                raise Unreadable(f"the words `{kid.text}` inside a formula")
        return parts(node) if node.kind == "list" else [node]

    def call(self, row: rows.Row, name: Node) -> Node | None:
        return calls.call(row, name)

    def bound_by(self, operator: str, extent: Node, above: Node, body: Node, *conditions: Node) -> Node:
        """`extent` is as under a sum. The body and conditions are phrases already."""
        domain, implied = rows.domain_of(self, extent, above)
        return Node("big", operator, (self.phrase(variable_of(extent)), domain, body, *implied, *conditions))

    def fence(self, node: Node) -> Node:
        inside = node.kids[0]
        if inside.kind == "table" and not inside.text:
            return self.table(inside._replace(text=node.text))
        if node.text == "{" and inside.kind == "list" and inside.kids[1].kind == "separator":
            return Node("set", "".join(kid.text for kid in inside.kids[1::2]), self.listed(inside))
        if node.text == "<":
            return rows.bracketed_mean(self, inside, NOTHING)
        phrase = self.phrase(inside)
        if phrase.kind == "tuple":
            return phrase._replace(text=node.text)
        if len(node.text) > 1:
            raise Unreadable("brackets that do not match")
        if node.text in "⌊⌈":
            return Node("function", "floor" if node.text == "⌊" else "ceil", (phrase,))
        return Node(_FENCES[node.text], "", (phrase,)) if node.text in _FENCES else phrase

    def table(self, node: Node) -> Node:
        if node.text == "{":
            return Node("cases", "", tuple(part for line in node.kids for part in self._case(line)))
        if any(each.kind == "dots" for each in node.walk()):
            raise Unreadable("a matrix with an ellipsis")
        if any(len(cell.kids) != 1 for line in node.kids for cell in line.kids) or not node.kids:
            raise Unreadable("a matrix with an empty entry")
        lines = [Node("tuple", "", tuple(self.phrase(cell.kids[0]) for cell in line.kids)) for line in node.kids]
        table = Node("table", "", tuple(lines))
        return Node("function", "det", (table,)) if node.text == "|" else table

    def _case(self, line: Node) -> tuple[Node, Node]:
        contents = [kid for cell in line.kids for kid in cell.kids if kid.kind != "words"]
        words = " ".join(each.text for each in line.walk() if each.kind == "words")
        if is_one_cell := len(contents) == 1 and contents[0].kind == "list":
            contents = parts(contents[0])
        is_said = (_CASE if contents[1:] else _OTHERWISE).fullmatch(words) and not (
            is_one_cell and "or" in words.split()
        )
        if not contents or not is_said:
            raise Unreadable("a case given in words")
        conditions = [self.phrase(each) for each in contents[1:]]
        return self.phrase(contents[0]), joined("and", conditions) if conditions else NOTHING

    def _bracket(self, node: Node) -> Node:
        """The base of a `scripted` that is no name, with its subscript."""
        base, below, above = node.kids
        if base.kind in ("operator", "function", "evaluated"):
            raise Unreadable(f"`{base.text}` with nothing to work on")
        if below is NOTHING:
            return self.phrase(base)
        if base[:2] == ("fence", "<"):
            return rows.bracketed_mean(self, base.kids[0], below)
        if base.kind == "number" and base.text in "01":
            sizes = [self.phrase(each) for each in _sizes(below)]
            return Node("filled", base.text, tuple(sizes))
        inner = self.phrase(base)
        if below.kind == "relation" and above is not NOTHING and base[:2] in (("fence", "("), ("fence", "{")):
            return Node("tuple", "between", (inner, self.phrase(below), self.phrase(above)))  # (x_i) for i in a range
        if inner.kind == "norm" and below.text == "2":
            return inner._replace(text="spectral")  # which is the usual one only for a vector
        if inner.kind == "norm":
            return inner if below.text in ("F", "F_up") else Node("opaque", f"norm_{spelling(below)}", inner.kids)
        if (above is not NOTHING and above.text not in ("2", "T", "T_up")) or below.kind == "relation":
            return rows.evaluated(self, inner, below, above)
        return self.entry(inner, below)

    def entry(self, matrix: Node, script: Node) -> Node:
        return Node("entry", "", (matrix, *map(self.phrase, parts(script))))

    def scripted(self, node: Node, base: Node) -> Node:
        """`base` with the node's superscript and primes."""
        above = node.kids[2]
        if base.text == "between":
            return base._replace(text="")
        if node.text:
            base = Node("transpose", "", (base,))
        if above is NOTHING:
            return base
        if above.text == "T_up" or (above.text == "T" and "T" not in self.usage.limits):
            return Node("transpose", "", (base,))
        if above.kind == "row" and [kid.text.removesuffix("_up") for kid in above.kids] == ["-", "T"]:
            return Node("transpose", "", (Node("pow", "", (base, MINUS_ONE)),))
        if above.text in ("c_up", "C_up"):
            return Node("not", "", (base,))
        if is_label(above):
            return Node("opaque", above.text, (base,))
        if base == Node("constant", "e"):
            return Node("function", "exp", (self.phrase(above),))
        return Node("pow", "", (base, self.phrase(above)))

    def _is_event(self, script: Node) -> bool:
        is_capital = stem(script)[:1].isupper() and stem(script) not in self.usage.limits and stem(script) != "N"
        return is_capital or any(each.kind in ("relation", "fence") for each in script.walk())

    def named(self, node: Node) -> Node:
        symbol, rest = self.symbol(node)
        if rest.text and stem(node) not in self.usage.transposed:
            symbol, rest = symbol._replace(text=symbol.text + "_prime" * len(rest.text)), rest._replace(text="")
        if symbol.text in ("pi", "oo", "e", "e_up") and not symbol.kids and symbol.text not in self.usage.declared:
            symbol = Node("constant", symbol.text.removesuffix("_up"))
        return self.scripted(rest, symbol)

    def symbol(self, node: Node) -> tuple[Node, Node]:
        """The symbol that a name is, and a `scripted` with the primes and exponent that are no part of it."""
        name, labels, indices = stem(node), list[str](), list[Node]()
        scripts = [each for each in layers(node) if each.kind == "scripted"]
        primes, exponent = "".join(each.text for each in scripts), NOTHING
        for _, below, above in [each.kids for each in scripts]:
            if name in ("I", "I_vec", "I_up", "0_vec", "1_vec") and below is not NOTHING and not _is_numbered(below):
                if name == "1_vec" and self._is_event(below):
                    return Node("function", "indicator", (self.phrase(below),)), Node("scripted", "", (NOTHING,) * 3)
                if not set(below.letters()) <= self.usage.indices:
                    rest = Node("scripted", primes, (NOTHING, NOTHING, above))
                    return Node("filled", name[0], tuple(map(self.phrase, _sizes(below)))), rest
            entries = parts(below)
            labels += ["order"] * (below[:2] == ("fence", "(") and is_simple(below.kids[0]))  # X_(1) is not X_1
            if len(entries) == 1 and below.kind == "number" and (name, len(below.text)) in self.usage.families:
                entries = [Node("number", digit) for digit in below.text]
            if len(entries) == 2 and [each.text for each in entries].count("dot") == 1:
                entries = [
                    each._replace(text=slot) if each.text == "dot" else each
                    for each, slot in zip(entries, ("column", "row"), strict=True)
                ]
            chosen = [self.usage.is_index(name, entries, entry, self.bound) for entry in entries]
            indices += [self.phrase(entry) for entry, index in zip(entries, chosen, strict=True) if index]
            labels += ["".join(spelling(entry) for entry, index in zip(entries, chosen, strict=True) if not index)]
            if above[:2] == ("fence", "(") and (above.kids[0].kind != "row" or len(above.letters()) == 1):
                is_word = is_label(above.kids[0])
                labels += [spelling(above) if is_word else "at"]
                indices += [] if is_word else map(self.phrase, parts(above.kids[0]))
            elif above.kind == "list":
                labels.append("at")
                indices += map(self.phrase, parts(above))
            elif is_label(above) and above.text != "T_up":
                labels.append(above.text)
            elif above is not NOTHING:
                if exponent is not NOTHING:
                    raise Unreadable("a name with two exponents")
                exponent = above
        symbol = Node("symbol", "_".join(filter(None, [name, *labels])), tuple(indices))
        return symbol, Node("scripted", primes, (NOTHING, NOTHING, exponent))


def _without_words(listed: Node) -> Node:
    return listed._replace(kids=tuple(kid for kid in listed.kids if kid.kind != "words"))


def _is_numbered(script: Node) -> bool:
    return script.kind == "number" and script.text in "01"


def _sizes(script: Node) -> list[Node]:
    """Of `0_{n \\times p}` and `0_{np}`."""
    if script.kind == "row" and all(kid.kind != "sign" for kid in script.kids):
        return [kid for kid in script.kids if kid.kind != "times"]
    return parts(script)
