"""Declarations, hypotheses, prose and counterexamples as sentences."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from stepcheck.refute.witness import Witness
from stepcheck.render.latex.arithmetic import Style
from stepcheck.render.latex.breaks import AT_CLAUSE, AT_RELATION, inline
from stepcheck.render.latex.escape import escaped
from stepcheck.render.latex.safe import joined, safe_math
from stepcheck.render.latex.symbols import OPERATIONS, RELATIONS
from stepcheck.render.latex.terms import LatexPrinter
from stepcheck.render.printer import Level, visible
from stepcheck.render.written import as_written
from stepcheck.script.model import Assume, Let
from stepcheck.terms import ONE, Kind, Symbol, Term, at_most, shape, sort_of

_NOUNS = {
    (Kind.NAT, False): "natural number{s}",
    (Kind.INTEGER, False): "integer{s}",
    (Kind.REAL, False): "real number{s}",
    (Kind.BOOL, False): "statement{s}",
    (Kind.SET, False): "finite set{s}",
    (Kind.ELEMENT, False): "element{s}",
    (Kind.INTERVAL, False): "interval{s}",
    (Kind.APPROACH, False): "limit point{s}",
    (Kind.NAT, True): r"random variable{s} with values in $\mathbb{N}$",
    (Kind.INTEGER, True): "integer random variable{s}",
    (Kind.REAL, True): "real random variable{s}",
    (Kind.BOOL, True): "event{s}",
    (Kind.ELEMENT, True): "random element{s}",
}
_VALUED = {Kind.NAT: r"$\mathbb{N}$", Kind.INTEGER: "integer", Kind.REAL: "real"}


def listing(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def prose(text: str) -> str:
    """Text, in which `$...$` is mathematics if it is known and well formed."""
    pieces = re.split(r"((?<!\\)\$(?:[^$\\]|\\.)+\$)", text)
    return "".join(_prose_math(piece) if place % 2 else _quoted(piece) for place, piece in enumerate(pieces))


def _quoted(text: str) -> str:
    return escaped(text.replace("\\$", "$"))


def _prose_math(piece: str) -> str:
    atoms = safe_math(piece[1:-1])
    if not atoms:
        return escaped(piece)
    runs = [joined(run) for _, run in groupby(atoms, lambda atom: atom.base in RELATIONS | OPERATIONS)]
    return inline(f" {AT_RELATION}".join(runs))


def value(text: str) -> str:
    """A value of a counterexample, which is script text."""
    if maths := _value_math(text):
        return inline(maths)
    return text if text in ("true", "false") else rf"\texttt{{{escaped(text)}}}"


def _value_math(text: str) -> str | None:
    """Numbers, small matrices and sets of numbers, and formulas that are simple enough to respell sign by sign."""
    if matrix := re.fullmatch(r"\[([-\d./, ]+(?:;[-\d./, ]+){1,7})\]", text):
        rows = matrix[1].replace(",", " &").replace(";", r" \\")
        return rf"\left(\begin{{smallmatrix}} {rows} \end{{smallmatrix}}\right)"
    if re.search("[a-zA-Z]{2}", text) or not re.fullmatch(r"[-+*/^.,;()\[\]{} a-z0-9]+", text):
        return None
    text = re.sub(r"[{}]", r"\\\g<0>", text)
    text = re.sub(r"\^(\d+)|\^\((-?\d+)\)", r"^{\1\2}", text)
    text = re.sub(r"(\d+/\d+)(?=\*)", r"(\1)", text)
    text = re.sub(r"\*(?=[a-z(])", " ", text).replace("*", r" \cdot ")
    return text.replace(", ", f", {AT_CLAUSE}") if safe_math(text) and "^(" not in text else None


class Wording:
    def __init__(self, notation: Mapping[Symbol, str]) -> None:
        self.notation = notation

    def marked(self, term: Term, style: Style) -> str:
        return LatexPrinter(self.notation, style).text(term)

    def inline(self, term: Term) -> str:
        return inline(self.marked(term, Style.INLINE))

    def found(self, terms: Iterable[Term]) -> str:
        """Statements that the checker made, and so perhaps core terms."""
        return listing([self.inline(as_written(term)) for term in terms])

    def declarations(self, lets: Sequence[Let]) -> str:
        """`Let $x$ and $y$ be real numbers, and $n$ a natural number, with ...`."""
        declared = [term for let in lets for term in let.written]
        facts = [fact for let in lets for fact in let.facts]
        sets = {term: fact for term in declared for fact in facts if _home(term, fact)}
        clauses = []
        for (one, several), group in groupby(declared, lambda term: self._nouns(term, sets.get(term))):
            names = [self.inline(term) for term in group]
            clauses.append((listing(names), several if len(names) > 1 else one))
        phrases = [f"{names} {'be ' * (not place)}{noun}" for place, (names, noun) in enumerate(clauses)]
        implied = {at_most(ONE, size) for term in declared for size in shape(term) or () if size.op == "number"}
        rest = [self.inline(fact) for fact in dict.fromkeys(facts) if fact not in implied and fact not in sets.values()]
        opening = f"{', '.join(phrases[:-1])}, and {phrases[-1]}" if phrases[1:] else phrases[0]
        return f"Let {opening}" + (f", with {listing(rest)}." if rest else ".")

    def _nouns(self, term: Term, membership: Term | None) -> tuple[str, str]:
        """What one such variable is, and what several are."""
        head = visible(term).args[0] if visible(term).op == "apply" else visible(term)
        sort = sort_of(head)
        if size := shape(term):
            rows, columns = [
                LatexPrinter(self.notation, Style.INLINE).small(each, wanted=Level.PRODUCT) for each in size
            ]
            space = rows if size[1] is ONE else rf"{rows} \times {columns}"
            nouns = ("vector", "vectors") if size[1] is ONE else ("matrix", "matrices")
            where = inline(rf"\mathbb{{R}}^{{{space}}}")
            one, several = [f"{'random ' * sort.random}{noun} in {where}" for noun in nouns]
        else:
            noun = _NOUNS.get((sort.kind, sort.random), "value{s}")
            home = _home(term, membership) if membership else None
            noun += f" of {self.inline(home)}" if home else ""
            if sort.parameters and not sort.indexed and sort.kind in _VALUED and not sort.random:
                noun = _VALUED[sort.kind] + "-valued function{s}"
            one, several = noun.replace("{s}", ""), noun.replace("{s}", "s")
        return (several if sort.indexed else f"a{'n' * (one[0] in 'aeiou')} {one}"), several

    def hypotheses(self, assumptions: Sequence[Assume]) -> str:
        phrases = [self.inline(each.statement) + (f"~({name(each.name)})" if each.name else "") for each in assumptions]
        if len(phrases) > 1 and any(r"\text{" in phrase for phrase in phrases):  # clauses, which commas would muddle
            return ", that ".join(phrases[:-1]) + ", and that " + phrases[-1]
        return listing(phrases)

    def _equation(self, term: Term, text: str) -> str:
        shown = self.inline(as_written(term))
        if text in ("true", "false"):
            return f"{shown} {text}"
        maths = _value_math(text)
        return (
            inline(f"{self.marked(as_written(term), Style.INLINE)} = {maths}")
            if maths
            else f"{shown} equal to {value(text)}"
        )

    def counterexample(self, witness: Witness) -> str:
        values = [self._equation(term, text) for term, text in witness.values]
        settings = [f"For {listing(values)}"] if values else []
        if space := witness.space:
            columns = [f"{self.inline(as_written(term))} is {_in_turn(texts)}" for term, texts in space.columns]
            settings.append(f"on outcomes of probability {_in_turn(space.probabilities)}, at which {listing(columns)}")
        about = "about " * witness.numerical
        sides = f"the left side is {about}{value(witness.left)} but the right side is {about}{value(witness.right)}"
        sentence = ", ".join([*settings, sides if witness.right else "it fails"])
        return (
            sentence[0].upper() + sentence[1:] + (f" ({escaped('; '.join(witness.notes))})." if witness.notes else ".")
        )


def name(identifier: str) -> str:
    """The name of a result, hypothesis or label, as words."""
    return escaped(identifier.replace("_", " ").strip() or identifier)


def _in_turn(texts: Iterable[str]) -> str:
    return f"({', '.join(map(value, texts))})"


def _home(declared: Term, fact: Term) -> Term | None:
    """The set that `fact` gives a declared element its values from, if that is what it says."""
    while fact.op in ("all", "always"):
        fact = fact.args[-1]
    about_it = fact.op == "member" and declared.kind is Kind.ELEMENT and fact.args[0].op == declared.op
    same = about_it and (
        fact.args[0] is declared or (declared.op == "apply" and fact.args[0].args[0] is declared.args[0])
    )
    return fact.args[1] if same and not fact.args[1].loose else None
