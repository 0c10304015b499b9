"""Phrases where every name is declared, so that the scope says what a paper's usage only suggests."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from stepcheck.script.context import Argument, Definition, Family, Meaning
from stepcheck.script.latex import sentences
from stepcheck.script.scope import Scope
from stepcheck.terms import ONE, Kind, Term, shape
from stepcheck.tex import calls
from stepcheck.tex.calculus import differentiates
from stepcheck.tex.ellipses import INDEX
from stepcheck.tex.idioms import INFINITE, probability
from stepcheck.tex.neutral import holds_arguments, items_of, joined, scripts_of
from stepcheck.tex.phrases import Phraser
from stepcheck.tex.rows import Row
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.usage import Usage, parts, spelling, stem, unwrapped
from stepcheck.tex.vocabulary import DENSITIES, LAWS, MOMENTS, PROBABILITIES

_FUNCTIONS = {"psi": "digamma", "B_up": "beta"} | {name: name for name in ("basis", "indices", "Geometric", "Uniform")}
_NOTATION = {"e_up", "B_up", "P_up", "N_up", *MOMENTS}  # a font makes these other than the plain letter


def declared_as(name: str, scope: Scope[Meaning]) -> str:
    """What the script calls a symbol: `x_1` may be `x1`, and a bold `x` may be `x`."""
    plain = name if name in _NOTATION else name.replace("_vec", "").replace("_up", "")
    spellings = [name, plain, plain.replace("_", ""), plain.replace("varepsilon", "eps")]
    return next((each for each in spellings if scope.get(each)), plain)


def _parameters(meaning: Meaning | None, indexed: bool) -> int:
    """How many indices it takes, or else how many arguments."""
    if isinstance(meaning, Family | Definition) and meaning.parameters:
        symbol = meaning.symbol if isinstance(meaning, Definition) else meaning.variable.data
        return len(meaning.parameters) * (symbol.sort.indexed == indexed)
    term = meaning.term if isinstance(meaning, Argument) else meaning
    if not indexed or not isinstance(term, Term):
        return 0
    size = shape(term)
    return 2 - (ONE in size) if size else int(term.kind is Kind.ELEMENT)


def indices_among(written: tuple[Node, ...], count: int) -> tuple[Node, ...]:
    """`2n` is two indices or one, whichever is wanted."""
    if written[0].kind != "run":
        return written
    run = written[0].kids
    singly = [part for each in run for part in (map(_digit, each.text) if each.text.isdigit() else [each])]
    return tuple(singly) if len(singly) == count > 1 else (joined("mul", run),)


def _digit(text: str) -> Node:
    return Node("number", text)


class _Applied(Usage):
    def applies(self, name: Node, bracket: Node) -> tuple[bool, bool]:
        """`DeclaredPhraser.call` has set aside the names that are factors."""
        return True, False


@dataclass
class DeclaredPhraser(Phraser):
    scope: Scope[Meaning] = field(default_factory=Scope)
    members: frozenset[str] = frozenset()  # letters that range over a set, and so may be tuples

    @classmethod
    def of(cls, formula: Node, scope: Scope[Meaning]) -> DeclaredPhraser:
        usage, nodes = _Applied(meanings=_FUNCTIONS).survey([formula]), list(formula.walk())
        usage.indices, usage.families, usage.varied = set(), set(), set()
        names = {stem(each) for each in nodes}
        usage.declared = {name: True for name in names if scope.get(declared_as(name, scope))}
        slopes = [items_of(each.kids[0]) for each in nodes if differentiates(each)]
        if "d" in usage.declared and any(top[1:] and top[0].text == "d" for top in slopes):
            raise Unreadable("a `d` that may be the variable or a differential")
        relations = [each.kids for each in nodes if each.kind == "relation" and each.kids]
        members = frozenset(kids[0].text for kids in relations if kids[0].kind == "letter" and kids[1].text == "member")
        return cls(usage, scope=scope, members=members)

    def flipping(self, doubt: str) -> DeclaredPhraser:
        return replace(self, flipped=frozenset([doubt]), doubts=set(), _done={})

    def _meaning(self, name: str) -> Meaning | None:
        return self.scope.get(declared_as(name, self.scope))

    def whole(self, formula: Node) -> Node:
        """The index that an ellipsis implies gets a letter that is not in use."""
        phrase, taken = super().whole(formula), formula.letters()
        letters = (letter * count for count in range(1, len(taken) + 2) for letter in "kij")
        return phrase.replaced(INDEX, Node("symbol", next(each for each in letters if each not in taken)))

    def sentence(self, node: Node) -> Node:
        return sentences.sentence(self, node.kids)

    def entries(self, node: Node) -> list[Node]:
        has_words = node.kind == "list" and any(kid.kind == "words" for kid in node.kids)
        return sentences.entries(node.kids) if has_words else super().entries(node)

    def fence(self, node: Node) -> Node:
        inside = node.kids[0]
        if node.text != "{" or inside.kind != "list":
            return super().fence(node)
        first, mark, *rest = inside.kids
        if first.kind == "relation" and first.kids[1].text == "member" and mark.text in (":", "|"):
            with self.binding(first.kids[0]):
                conditions = self.listed(Node("list", "", tuple(rest)))
            return self.bound_by("filter", first, NOTHING, NOTHING, *conditions)
        if any(kid.kind == "words" for kid in inside.kids):
            return self.phrase(inside)
        ends = parts(inside)
        if len(ends) in (2, 3) and ends[1].kind == "dots":
            return Node("range", "", (*map(self.phrase, ends[::2]), INFINITE)[:2])
        return super().fence(node)

    def table(self, node: Node) -> Node:
        items = [kid for line in node.kids for cell in line.kids for kid in cell.kids]
        if node.text == "{" and any(item.text == "if" for item in items):
            spread = [kid for item in items for kid in (item.kids if item.kind == "list" else [item])]
            if all(each.kind != "separator" for each in spread):
                return sentences.choice(self, spread)
        return super().table(node)

    def phrase(self, node: Node) -> Node:
        below, above = scripts_of(node)
        if node.kind == "scripted" and node.kids[0][:2] == ("fence", "(") and below is not NOTHING:
            extent, *conditions = self.entries(below) if below.kind == "list" else [below]
            if extent.kind == "relation" and (above is not NOTHING or extent.kids[1].text == "member"):
                with self.binding(extent.kids[0]):  # (x_i) for each i in a range
                    inner = [self.phrase(each) for each in (node.kids[0], *conditions)]
                return self.bound_by("each", extent, above, *inner)
        return super().phrase(node)

    def symbol(self, node: Node) -> tuple[Node, Node]:
        """The longest start of the subscript that makes a declared name is a label, and the rest are indices."""
        below, name = scripts_of(node)[0], stem(node)
        if below is NOTHING or node.kids[0].kind == "scripted":
            return super().symbol(node)
        symbol, rest = super().symbol(node._replace(kids=(node.kids[0], NOTHING, node.kids[2])))
        marks, entries = symbol.text.removeprefix(name), parts(below)
        for cut in reversed(range(len(entries) + 1)):
            label = "_".join([name, *map(spelling, entries[:cut])]) + marks
            count = _parameters(self._meaning(label), indexed=True)
            if cut == len(entries) and self._meaning(label) and not count and not _has_arithmetic(below):
                return symbol._replace(text=label), rest
            count = count or int(not cut and name in self.members)
            if count and cut < len(entries) and (not cut or below.kind == "list"):
                indices = indices_among(self._indices(Node("list", "", below.kids[2 * cut :]) if cut else below), count)
                return Node("symbol", label, indices + symbol.kids), rest
        if name.removesuffix("_vec") == "I" and below.kind == "row" and all(kid.kind != "times" for kid in below.kids):
            return Node("filled", "I", (self.phrase(below),)), rest
        return super().symbol(node)

    def _indices(self, script: Node) -> tuple[Node, ...]:
        """Those that commas separate, or else a run for `indices_among` to divide."""
        return (
            self.listed(script) if script.kind == "list" else (Node("run", "", tuple(map(self.phrase, parts(script)))),)
        )

    def entry(self, matrix: Node, script: Node) -> Node:
        return Node("entry", "", (matrix, *self._indices(script)))

    def call(self, row: Row, name: Node) -> Node | None:
        letter, below, bracket = stem(name), scripts_of(name)[0], unwrapped(row.ahead)
        is_bracket = holds_arguments(bracket)
        if is_bracket and letter in DENSITIES.values() and _is_law(below):
            density = next(op for op, each in DENSITIES.items() if each == letter)
            value = Node("function", density, (self.phrase(below), self.phrase(bracket.kids[0])))
            return row.rescripted(row.items.pop(0), value)
        symbol = self.symbol(name)[0]
        meaning = self._meaning(symbol.text)
        if letter in self.bound or (meaning and not _parameters(meaning, indexed=False)):
            return None
        if not meaning and symbol.text in ("pi", "e", "e_up", "oo"):
            return None
        if is_bracket and not meaning and symbol.text in PROBABILITIES:
            value = probability(*calls.groups(self, bracket.kids[0], "|"))
            return row.rescripted(row.items.pop(0), value)
        return super().call(row, name)


def _has_arithmetic(script: Node) -> bool:
    return any(each.kind not in ("letter", "number", "row", "list", "separator") for each in script.walk())


def _is_law(script: Node) -> bool:
    return script.kind == "row" and len(script.kids) == 2 and stem(script.kids[0]) in (*LAWS, "Geometric", "Uniform")
