"""The LaTeX that the printers and `safe_math` write, as MathML Core. Spaces follow TeX's rules, not the browser's."""

from __future__ import annotations

from collections import deque
from enum import Enum, auto
from html import escape
from itertools import groupby
from typing import NamedTuple

from stepcheck.render.html.characters import ACCENTS, ALPHABETS, CHARACTERS, in_alphabet, unescaped
from stepcheck.render.latex import symbols
from stepcheck.render.latex.breaks import CHANGED, UNCHANGED
from stepcheck.render.latex.safe import TOKEN

_SPACES = {r"\,": 0.17, r"\:": 0.22, r"\;": 0.28, "\\ ": 0.33, r"\!": 0.0, r"\quad": 1.0, r"\qquad": 2.0}
_HEIGHTS = {r"\Big": 1.8, r"\bigg": 2.4, r"\Bigg": 3.0}
_RULED = {  # drawn by the style sheet, since a macron can all but vanish
    r"\bar": "overline", r"\overline": "overline", r"\underline": "underline",
    r"\boxed": "boxed", r"\phantom": "phantom",
}  # fmt: skip
_INTEGRALS = (r"\int", r"\iint", r"\oint")
_WITH_LIMITS = symbols.LARGE_OPERATORS | {r"\lim", r"\limsup", r"\liminf", r"\min", r"\max", r"\sup", r"\inf"}
_OPENING, _CLOSING = "([{⟨⌊⌈", ")]}⟩⌋⌉!"
_ENDS = ("", "}", "&", "\\\\", r"\end", r"\right")


class Class(Enum):
    """What TeX spaces by."""

    ORDINARY = auto()
    OPERATOR = auto()
    BINARY = auto()
    RELATION = auto()
    OPENING = auto()
    CLOSING = auto()
    PUNCTUATION = auto()


class _Atom(NamedTuple):
    xml: str
    kind: Class = Class.ORDINARY
    changed: bool = False


class Converter:
    """Converts the pieces of one formula in turn, since spacing and highlights run on from one to the next."""

    def __init__(self) -> None:
        self._tokens: deque[str] = deque()
        self._font = ""
        self._small = False
        self._changed = False
        self._last: Class | None = None

    def piece(self, latex: str) -> str:
        self._tokens = deque(TOKEN.findall(latex))
        xml, self._last = self._spaced(self._atoms(), self._last)
        return xml

    def _peek(self) -> str:
        while self._tokens and (self._tokens[0].isspace() or self._tokens[0] in (CHANGED, UNCHANGED)):
            token = self._tokens.popleft()
            self._changed = self._changed if token.isspace() else token == CHANGED
        return self._tokens[0] if self._tokens else ""

    def _take(self) -> str:
        return self._peek() and self._tokens.popleft()

    def _atoms(self) -> list[_Atom]:
        atoms = []
        while (token := self._peek()) not in _ENDS:
            changed = self._changed
            atoms.append(self._scripted(self._base(), token)._replace(changed=changed))
        return atoms

    def _spaced(self, atoms: list[_Atom], last: Class | None = None) -> tuple[str, Class | None]:
        runs = []
        for changed, run in groupby(atoms, lambda atom: atom.changed):
            row = []
            for xml, kind, _ in run:
                if kind is Class.BINARY and last not in (Class.ORDINARY, Class.CLOSING):
                    kind = Class.ORDINARY
                row += [_space(_between(last, kind, self._small)), xml]
                last = kind
            runs.append(f'{row[0]}<mrow class="changed">{"".join(row[1:])}</mrow>' if changed else "".join(row))
        return "".join(runs), last

    def _row(self) -> str:
        return f"<mrow>{self._spaced(self._atoms())[0]}</mrow>"

    def _argument(self, font: str | None = None, small: bool = False) -> str:
        outer = self._font, self._small
        self._font, self._small = self._font if font is None else font, self._small or small
        xml = self._base().xml
        self._font, self._small = outer
        return xml

    def _scripted(self, base: _Atom, token: str) -> _Atom:
        scripts = {}
        while (sign := self._peek()) in ("_", "^", "'"):
            self._take()
            scripts["^" if sign == "'" else sign] = _operator("′") if sign == "'" else self._argument(small=True)
        if not scripts:
            return base
        names = {"_": "under", "^": "over"} if token in _WITH_LIMITS else {"_": "sub", "^": "sup"}
        tag = "m" + "".join(name for sign, name in names.items() if sign in scripts)
        return base._replace(xml=f"<{tag}>{base.xml}{scripts.get('_', '')}{scripts.get('^', '')}</{tag}>")

    def _base(self) -> _Atom:
        if self._peek() in ("_", "^"):
            return _Atom("<mrow></mrow>")
        token = self._take()
        if token == "{":
            row = self._row()
            self._take()
            return _Atom(row)
        return self._structure(token) or self._lettering(token) or self._symbol(token)

    def _structure(self, token: str) -> _Atom | None:
        if token in symbols.FRACTIONS:
            parts = self._argument() + self._argument()
            if "binom" in token:
                return _Atom(_fenced("(", f'<mfrac linethickness="0">{parts}</mfrac>', ")"))
            return _Atom(f"<mfrac>{parts}</mfrac>")
        if token in _RULED:
            return _Atom(f'<mrow class="{_RULED[token]}">{self._argument()}</mrow>')
        if token in ACCENTS:
            mark, full_size = _operator(ACCENTS[token], stretchy="wide" in token), token != r"\vec"
            return _Atom(f'<mover accent="{str(full_size).lower()}">{self._argument()}{mark}</mover>')
        match token:
            case r"\sqrt" if self._peek() == "[":
                _, index, _ = self._take(), self._argument(small=True), self._take()
                return _Atom(f"<mroot>{self._argument()}{index}</mroot>")
            case r"\sqrt":
                return _Atom(f"<msqrt>{self._argument()}</msqrt>")
            case r"\overset" | r"\underset":
                tag, script, base = "m" + token[1:-3], self._argument(small=True), self._argument()
                return _Atom(f"<{tag}>{base}{script}</{tag}>")
            case r"\left":
                left, row, _, right = self._take(), self._row(), self._take(), self._take()
                return _Atom(_fenced(left, row, right))
            case r"\substack":
                self._take()
                return _Atom(self._table("stack"))
            case r"\begin":
                environment = self._words()
                table = self._table(environment)
                self._words()
                return _Atom(_fenced("{", table, ".") if environment == "cases" else table)
        return None

    def _table(self, style: str) -> str:
        xml = f'<mtable class="{style}"><mtr><mtd>'
        while True:
            xml += self._row()
            end = self._take()
            if end not in ("&", "\\\\"):
                return xml + "</mtd></mtr></mtable>"
            xml += "</mtd><mtd>" if end == "&" else "</mtd></mtr><mtr><mtd>"

    def _lettering(self, token: str) -> _Atom | None:
        if token in symbols.TEXT_FONTS or token == r"\textnormal":
            style = f' class="{token[1:]}"' * (token in (r"\textit", r"\textbf", r"\textsf", r"\texttt"))
            return _Atom(f"<mtext{style}>{escape(unescaped(self._words())).replace(' ', '&#160;')}</mtext>")
        if token in symbols.FONTS:
            return _Atom(self._argument(token), Class.OPERATOR if token == r"\operatorname" else Class.ORDINARY)
        if token in symbols.FUNCTION_NAMES:
            name = token[1:]
            xml = _operator(name, ' movablelimits="true"') if token in _WITH_LIMITS else f"<mi>{name}</mi>"
            return _Atom(xml, Class.OPERATOR)
        if not (token.isalnum() or token in symbols.GREEK):
            return None
        text = CHARACTERS.get(token, token)
        if self._font in ALPHABETS:
            return _Atom(f'<mi mathvariant="normal">{in_alphabet(text, self._font)}</mi>')
        if token.isdigit():
            return _Atom(f"<mn>{token}{self._run('0123456789.')}</mn>")
        if self._font and token.isalpha():
            text += self._run("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
        if self._font == r"\mathit":
            return _Atom(f'<mi class="textit">{text}</mi>' if text[1:] else f"<mi>{text}</mi>")
        upright = self._font or (token in symbols.GREEK and text.isupper())
        return _Atom(f'<mi mathvariant="normal">{text}</mi>' if upright else f"<mi>{text}</mi>")

    def _run(self, characters: str) -> str:
        run = ""
        while self._tokens and len(self._tokens[0]) == 1 and self._tokens[0] in characters:
            run += self._tokens.popleft()
        return run

    def _words(self) -> str:
        """The next group, as it is written."""
        words, depth = [self._take()], 1
        while depth and self._tokens:
            words.append(self._tokens.popleft())
            depth += (words[-1] == "{") - (words[-1] == "}")
        return "".join(words[1:-1])

    def _symbol(self, token: str) -> _Atom:
        if token in _SPACES:
            return _Atom(_space(_SPACES[token]) or "<mrow></mrow>")
        if token in symbols.SIZES:
            fence, height = self._take(), _HEIGHTS.get(token.rstrip("lrm"))
            if height is None:  # a browser leaves too much room around a bracket that is stretched only a little
                return self._symbol(fence) if fence != "." else _Atom("<mrow></mrow>")
            xml = _operator(_fence(fence), f' symmetric="true" minsize="{height}em" maxsize="{height}em"', True)
            return _Atom(f"<mrow>{xml}</mrow>", _class_of(fence))
        kind, char = _class_of(token), CHARACTERS.get(token, token)
        return _Atom(_operator(char), kind)


def _class_of(token: str) -> Class:
    char = CHARACTERS.get(token, token)
    classes = {
        Class.RELATION: token in symbols.RELATIONS,
        Class.BINARY: token in symbols.OPERATIONS,
        Class.OPERATOR: token in symbols.LARGE_OPERATORS or token in _INTEGRALS,
        Class.OPENING: char in _OPENING or token in (r"\lvert", r"\lVert"),
        Class.CLOSING: char in _CLOSING or token in (r"\rvert", r"\rVert"),
        Class.PUNCTUATION: char in ",;",
    }
    return next((kind for kind, holds in classes.items() if holds), Class.ORDINARY)


def _between(left: Class | None, right: Class, small: bool) -> float:
    """In ems."""
    pair = (left, right)
    if left in (None, Class.OPENING) or right in (Class.CLOSING, Class.PUNCTUATION) or pair == (Class.RELATION,) * 2:
        return 0.0
    if Class.RELATION in pair or Class.BINARY in pair or left is Class.PUNCTUATION:
        return 0.0 if small else 0.28 if Class.RELATION in pair else 0.22 if Class.BINARY in pair else 0.17
    return 0.17 if Class.OPERATOR in pair and right is not Class.OPENING else 0.0


def _space(ems: float) -> str:
    return f'<mspace width="{ems}em"></mspace>' if ems else ""


def _operator(char: str, attributes: str = "", stretchy: bool = False) -> str:
    return f'<mo lspace="0" rspace="0" stretchy="{str(stretchy).lower()}"{attributes}>{escape(char)}</mo>'


def _fence(token: str) -> str:
    return "" if token == "." else CHARACTERS.get(token, token)


def _fenced(left: str, xml: str, right: str) -> str:
    opening, closing = [_operator(_fence(token), stretchy=True) for token in (left, right)]
    return f"<mrow>{opening}{xml}{closing}</mrow>"
