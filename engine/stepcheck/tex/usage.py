"""Names, and what the way they are used all over a text says of them: index or label, function or factor."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from stepcheck.tex.keys import is_capital
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.vocabulary import LETTERS

_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "phi", "varphi", "Phi", "psi")
_MAPPING = r"\b(?:function|map|mapping|activation|nonlinearity|sigmoid|entropy|cdf)\b(?! of)"
_LABELS = ("star", "dagger", "plus", "minus", "circ", "perp")


def parts(script: Node) -> list[Node]:
    """The entries of a script: `i` and `j` of `x_{ij}` and of `x_{i,j}`."""
    if script.kind == "list":
        return [kid for kid in script.kids if kid.kind not in ("separator", "words", "arrow")]
    if script.kind == "row" and not any(kid.kind in ("sign", "times") for kid in script.kids):
        return list(script.kids)
    return [] if script is NOTHING else [script]


def stem(node: Node) -> str:
    """The name of a letter with its accents, without its scripts; empty for anything else."""
    if node.kind == "accent":
        return f"{inner}_{node.text}" if (inner := stem(node.kids[0])) and not _covers_a_power(node) else ""
    return stem(node.kids[0]) if node.kind == "scripted" else node.text * (node.kind == "letter")


def _covers_a_power(accent: Node) -> bool:
    """A bar over all of `x^2` is not the square of a barred x. An estimate of a variance is written either way."""
    inner = accent.kids[0]
    if inner.kind != "scripted" or accent.text == "vec" or (accent.text != "bar" and stem(inner) == "sigma"):
        return False
    above = inner.kids[2]
    return above.kind not in ("nothing", "fence") and not is_label(above)


def spelling(node: Node) -> str:
    """A script as a part of a name."""
    texts = [each.text for each in node.walk() if each.kind in ("letter", "number", "accent", "sign")]
    return "".join({"+": "p", "-": "m"}.get(text, text.removesuffix("_up")) for text in texts).replace(".", "")


def is_label(superscript: Node) -> bool:
    """Whether it is a mark or a word, which cannot be an exponent."""
    text = superscript.text
    return superscript.kind == "letter" and (text in _LABELS or is_word(text))


def is_word(name: str) -> bool:
    first = name.partition("_")[0]
    return len(first) > 1 and f"\\{first}" not in LETTERS and first not in ("oo", "count")


def layers(node: Node) -> Iterator[Node]:
    if node.kind != "letter":
        yield from layers(node.kids[0])
        yield node


def is_raised_twice(name: Node) -> bool:
    """As in `{A^{-1}}^T`."""
    raised = [each.kids[2] for each in layers(name) if each.kind == "scripted" and each.kids[2] is not NOTHING]
    return (
        name.kind == "scripted"
        and sum(each.kind != "fence" and (not is_label(each) or each.text == "T_up") for each in raised) > 1
    )


def unwrapped(node: Node) -> Node:
    while node.kind in ("scripted", "factorial"):
        node = node.kids[0]
    return node


def is_simple(node: Node) -> bool:
    """A name or a number, which nobody would bracket in order to multiply by it."""
    return bool(stem(node)) or node.kind == "number"


@dataclass
class Usage:
    indices: set[str] = field(default_factory=lambda: {"i", "j"})
    families: set[tuple[str, int]] = field(default_factory=set)  # a stem, and how many indices it takes
    applied: set[str] = field(default_factory=set)  # seen as in f(x)
    bare: set[str] = field(default_factory=set)  # seen with no bracket after it
    varied: set[str] = field(default_factory=set)  # Greek letters that something is differentiated by
    limits: set[str] = field(default_factory=set)  # above a sum
    transposed: set[str] = field(default_factory=set)  # whose prime is a transpose, as `X'X` shows
    integrated: list[str] = field(default_factory=list)  # seen after a d
    ranges: dict[str, tuple[Node, Node]] = field(default_factory=dict)  # an index's first limits
    declared: dict[str, bool] = field(default_factory=dict)  # in a script: whether each name is a function
    meanings: dict[str, str] = field(default_factory=dict)  # functions that the prose names
    descriptions: dict[str, str] = field(default_factory=dict)  # the prose's words for each name; `x^` for `x^k`
    has_scales: bool = False  # the prose gives gamma laws by their scale, not their rate
    base: str = ""  # of a plain `log`, if the prose gives a number
    guesses: set[str] = field(default_factory=set)  # why no counterexample in this text is certain

    def describe(self, name: str, words: str) -> None:
        self.descriptions[name] = f"{self.descriptions.get(name, '')};{words}"

    def calls(self, name: str, words: str) -> bool:
        """Whether the prose describes the name by this pattern."""
        return name in self.descriptions and bool(re.search(words, self.descriptions[name]))

    def survey(self, formulas: Iterable[Node]) -> Usage:
        formulas = list(formulas)
        nodes = [node for formula in formulas for node in formula.walk()]
        for node in nodes:
            self._note_indices(node)
        for node in nodes:
            self._note_families(node)
        self._note_transposes([node.kids for node in nodes if node.kind == "row"])
        for formula in formulas:
            self._note_uses(formula)
        return self

    def _note_indices(self, node: Node) -> None:
        marked = [after for mark, after in pairwise(node.kids) if mark.text in ("partial", "nabla")]
        self.varied.update(name for name in map(stem, marked) if f"\\{name.removesuffix('_vec')}" in LETTERS)
        if node.kind != "scripted":
            return
        base, below, above = node.kids
        if base.kind == "operator" and base.text in ("sum", "prod", "all", "any"):
            start = parts(below)[0] if below.kind == "list" else below
            name = next(iter(start.letters()), "")
            if above is not NOTHING and start.kind == "relation":
                self.indices.add(name)
                self.ranges.setdefault(name, (below, above))
                self.limits.update(above.letters())
        elif stem(base):
            shifted = [part for part in parts(below) if any(kid.kind == "sign" for kid in part.kids[1:])]
            self.indices.update(part.letters()[0] for part in shifted if len(part.letters()) == 1)
            self.indices.update({"k"} & set(below.letters()))

    def _note_families(self, node: Node) -> None:
        is_elided = any(kid.kind == "dots" for kid in node.kids)
        for each in node.walk() if is_elided else [node]:
            below = each.kids[1] if each.kind == "scripted" and stem(each) else NOTHING
            if below is not NOTHING and (is_elided or not self.indices.isdisjoint(below.letters())):
                self.families.add((stem(each), len(parts(below))))

    def _note_transposes(self, rows: list[tuple[Node, ...]]) -> None:
        """After `X'X` or `x'Ax`, a prime between two factors is a transpose."""
        runs = [row[at : at + 3] for row in rows for at in range(len(row) - 1) if row[at].text == "'"]
        runs = [run for run in runs if stem(run[0]) not in ("", *_FUNCTION_LETTERS) and stem(run[1])]
        names = [[stem(each) for each in run] for run in runs if run[1].text != "'"]
        if any(is_capital(middle) and first in (middle, *last) for first, middle, *last in names):
            self.transposed.update(stem(run[0]) for run in runs)

    def _note_uses(self, node: Node) -> None:
        kids = node.kids if node.kind == "row" else (node,)
        for kid, following in pairwise([*kids, NOTHING]):
            bracket = unwrapped(following)
            if stem(kid) in ("d", "d_up") and stem(following):
                self.integrated.append(stem(following))
            if not stem(kid):
                for inner in kid.kids[::2] if kid.kind == "scripted" else kid.kids:
                    self._note_uses(inner)
            elif bracket.kind != "fence" or bracket.text not in "([":
                self.bare.add(self.key(kid))
            elif is_simple(bracket.kids[0]) or bracket.kids[0].kind in ("list", "relation"):
                self.applied.add(self.key(kid))
            if stem(kid) and kid.kind == "scripted":
                self._note_uses(kid.kids[2])

    def key(self, name: Node) -> str:
        return stem(name) + "_" * (name.kind == "scripted" and name.kids[1] is not NOTHING)

    def is_index(self, base: str, entries: list[Node], entry: Node, bound: Collection[str]) -> bool:
        letters = entry.letters()
        if any(letter in self.indices or letter in bound or letter in self.varied for letter in letters):
            return entry.kind != "relation"
        counts = all(len(letter) == 1 and (letter.islower() or letter in self.limits) for letter in letters)
        return counts and (base, len(entries)) in self.families and entry.kind != "relation"

    def applies(self, name: Node, bracket: Node) -> tuple[bool, bool]:
        """Whether the name is a function of what is in the bracket after it, and whether that is in doubt."""
        key, inside = self.key(name), bracket.kids[0]
        if key in self.declared:
            return self.declared[key], False
        applied, bare = key in self.applied, key in self.bare
        is_upright = stem(name).endswith("_up") or is_word(stem(name))
        is_raised = name.kind == "scripted" and name.kids[2].kind in ("number", "letter") and not is_label(name.kids[2])
        if inside.kind in ("list", "relation"):
            return True, False
        if is_raised:
            return is_simple(inside) and not bare, not bare
        if is_simple(inside) or (applied and not bare):
            return True, bare and not is_upright
        if self.calls(stem(name), _MAPPING):
            return True, True
        if bare and not applied:
            return False, False
        return is_upright or (stem(name) in _FUNCTION_LETTERS and bracket.text == "("), True
