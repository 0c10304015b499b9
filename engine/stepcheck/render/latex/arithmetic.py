"""Names, brackets, products, fractions and powers in LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum, auto
from itertools import pairwise

from stepcheck.render.latex import names
from stepcheck.render.latex.breaks import (
    AT_CLAUSE,
    AT_PRODUCT,
    CLOSE,
    OPEN,
    PAGE,
    WIDEST_PIECE,
    unbreakable,
    unhighlighted,
    unmarked,
)
from stepcheck.render.latex.measure import width
from stepcheck.render.latex.safe import joined
from stepcheck.render.printer import Level, Printed, Printer, visible
from stepcheck.terms import Symbol, Term, mul, node
from stepcheck.tex.vocabulary import FUNCTIONS

_TALL = re.compile(r"\\(frac|binom|sum|prod|int|bigg|bigc[au]p|begin)")
_LARGE = re.compile(r"\\(sum|prod|int)")
_WORD = re.compile(r"\\(mathit|mathrm|text\w*)\{[^{}]{2,}\}")
_WANTS_ROOM = re.compile(rf"(!|{_WORD.pattern})$|^-?\\(sqrt|int)")
_STARTS_WITH_DIGIT = re.compile(r"(\\frac\{)?\d")
_NUMERAL = re.compile(r"-?[\d.]+")
_SHORT, _LONG = 8.0, 200  # no line breaks within brackets that hold so few ems; so many characters are never so few
_REACHING = frozenset(FUNCTIONS.values())  # functions that can be written with no brackets
_SIMPLE = ("variable", "bound", "number", "abbreviation", "apply", "pi")


class Style(IntEnum):
    """How much height there is. Only a display stacks its fractions."""

    SCRIPT = auto()
    INLINE = auto()
    DISPLAY = auto()


class ArithmeticPrinter(Printer):
    """Its output holds the marks of `breaks`."""

    def __init__(self, notation: Mapping[Symbol, str], style: Style, measure: float = PAGE) -> None:
        super().__init__()
        self.widest = WIDEST_PIECE * measure
        self.notation, self.style = notation, style

    @contextmanager
    def styled(self, style: Style) -> Iterator[None]:
        outer, self.style = self.style, min(style, self.style)
        yield
        self.style = outer

    def small(self, term: Term, style: Style = Style.SCRIPT, wanted: Level = Level.ARROW) -> str:
        """For use between braces, where no line can break."""
        with self.styled(style):
            return unmarked(self.text(term, wanted))

    def bracketed(self, text: str, left: str = "(", right: str = ")") -> str:
        if self.style is Style.DISPLAY and _TALL.search(text):
            size = r"\Bigg" if r"\begin" in text else r"\bigg"
        elif self.style > Style.SCRIPT and (_LARGE.search(text) or (OPEN in text and left in text)):
            size = r"\big"
        else:
            size = ""
        if len(text) < _LONG and width(unmarked(text)) < _SHORT:
            text = unbreakable(text)
        return joined(
            [
                f"{size}l" * bool(size) + left,
                OPEN,
                " " * left[-1].isalpha() + text,
                CLOSE,
                f"{size}r" * bool(size) + right,
            ]
        )

    def commas(self, terms: Iterable[Term]) -> str:
        first, *rest = terms
        return f", {AT_CLAUSE}".join([self.text(term, Level.OR if rest else Level.ARROW) for term in (first, *rest)])

    def open_ended(self, text: str) -> Printed:
        """A form such as a sum, which would take in a factor that came after it."""
        return Printed(text, Level.FACTOR, self.bracketed(text))

    def followed(self, printed: Printed, wanted: Level) -> str:
        """As it must be printed when something stands directly after it."""
        return (
            printed.closed
            if printed.closed and printed.level >= min(wanted, Level.FACTOR)
            else self.fitted(printed, wanted)
        )

    def name(self, symbol: Symbol, parameters: int = 0) -> names.Name:
        notation = self.notation.get(symbol)
        if notation is None and symbol in self.bound:  # it borrows the notation of a variable that it shadows
            notation = next(
                (
                    text
                    for other, text in self.notation.items()
                    if other.name == symbol.name and not other.sort.parameters
                ),
                None,
            )
        if notation:
            return names.noted(notation, parameters)
        return names.spelt(symbol.name, upright=parameters > 0 and not symbol.sort.indexed)

    def named(self, symbol: Symbol, arguments: tuple[Term, ...] = (), indices: tuple[Term, ...] = ()) -> Printed:
        """A variable or definition at its `arguments`; for a matrix, its entry at `indices`."""
        name = self.name(symbol, len(arguments))
        placed = names.placeholders(name)
        if placed:
            name = names.filled(name, lambda place, wanted: self.small(arguments[place], Style.INLINE, wanted))
        rest = tuple(argument for place, argument in enumerate(arguments) if place not in placed)
        if symbol.sort.indexed:
            rest, indices = (), rest + indices
        level = names.level_of(name)
        text = names.subscripted(name, self.indices(indices)) if indices else joined(name)
        if not rest:
            return Printed(text, level)
        return Printed(self.fitted(Printed(text, level), Level.POWER) + self.bracketed(self.commas(rest)))

    def indices(self, terms: Iterable[Term]) -> str:
        """`ij` where each is one letter, else `i+1,j`."""
        texts = [self.small(term) for term in terms]
        return ("" if all(len(unhighlighted(text)) == 1 for text in texts) else ",").join(texts)

    def negative(self, printed: Printed) -> Printed:
        closed = printed.closed if printed.level >= Level.PRODUCT else ""
        return Printed("-" + self.fitted(printed, Level.PRODUCT), Level.SIGNED, closed and "-" + closed)

    def product(self, factors: tuple[Term, ...]) -> Printed:
        first, *middle, last = [self.printed(factor) for factor in factors]
        signed = first.level is Level.SIGNED and unhighlighted(first.text).startswith("-")
        texts = [self.followed(first, Level.SIGNED if signed else Level.FACTOR)]
        texts += [self.followed(factor, Level.FACTOR) for factor in middle]
        before = texts[0] + "".join(_times(left, right) + right for left, right in pairwise(texts))
        final, closed = self.fitted(last, Level.FACTOR), self.followed(last, Level.FACTOR)
        before += _times(texts[-1], final)
        return Printed(
            before + final, Level.SIGNED if signed else Level.PRODUCT, before + closed if last.closed else ""
        )

    def quotient(self, top: Term, bottom: Term) -> Printed:
        if top.op == "neg" and bottom.op != "neg":
            return self.negative(self.quotient(top.args[0], bottom))
        if self.style is Style.DISPLAY and top.op == "mul" and top.args[0].op == "div":  # written a / b * c / d
            return self.product((top.args[0], node("div", mul(*top.args[1:]), bottom)))
        with self.styled(Style.INLINE):
            above, below = self.printed(top), self.printed(bottom)
        if self.style is Style.DISPLAY:
            stacked = rf"\frac{{{unmarked(above.text)}}}{{{unmarked(below.text)}}}"
            if width(stacked) < self.widest:
                return Printed(stacked, Level.FACTOR)
        level = Level.SIGNED if above.level is Level.SIGNED else Level.PRODUCT
        slash = f"{AT_CLAUSE}\\big/" if self.style is Style.DISPLAY else "/"
        text = self.followed(above, level) + slash + self.followed(below, Level.POWER)
        return Printed(text, level, self.bracketed(text))

    def base(self, term: Term, wanted: Level) -> str:
        """Before an exponent or a `!`, which `\\log(x + 1)` would seem to take in."""
        printed = self.printed(term)
        return self.bracketed(printed.text) if visible(term).op in _REACHING else self.followed(printed, wanted)

    def raised(self, base: Term, exponent: str) -> Printed:
        return Printed(f"{self.base(base, Level.POSTFIX)}^{{{exponent}}}", Level.POWER)

    def root(self, radicand: Term) -> Printed:
        inner = self.printed(radicand)
        text = rf"\sqrt{{{unmarked(inner.text)}}}"
        return Printed(text if width(text) < self.widest else self.bracketed(inner.text) + "^{1/2}", Level.POWER)

    def function(self, command: str, argument: Term) -> Printed:
        """`\\log x`, but `\\log(x + 1)`, and `\\log(x)` before another factor."""
        inner = self.printed(argument)
        called = command + self.bracketed(inner.text)
        simple = inner.level is Level.ATOM and visible(argument).op in _SIMPLE and OPEN not in inner.text
        return Printed(f"{command} {inner.text}", Level.FACTOR, called) if simple else Printed(called)


def _times(left: str, right: str) -> str:
    """What stands between two factors: a dot where digits could run together, a thin space where names could."""
    left, right = unhighlighted(left), unhighlighted(right)
    if _STARTS_WITH_DIGIT.match(right) or (right.startswith(r"\frac") and _NUMERAL.fullmatch(left)):
        return rf" {AT_PRODUCT}\cdot "
    return (
        r"\, " if _WORD.match(right) or right.startswith(r"\frac") or _WANTS_ROOM.search(left) else " "
    ) + AT_PRODUCT
