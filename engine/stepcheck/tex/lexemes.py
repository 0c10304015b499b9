"""TeX's tokens to the grammar's: layout is dropped, names are joined, and every argument gets its braces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from stepcheck.tex import vocabulary as words
from stepcheck.tex.tokens import Place, Stream, Token, Unreadable, text_of

MAX_NESTING = 60
BLANK = "blank"  # begins the name of an empty box
_NAME = re.compile(r"[^\W\d_][\w.-]*")
_REFERENCE = re.compile(r"\\(?:eq|c|C|auto)?ref\{([^}]*)\}|\((\w+(?:\.\w+)?)\)")
_THOUSANDS = re.compile(r"(?:\\[, ]|[ ~]|\{,\})[0-9]{3}(?![0-9])")
_WEAKER = re.compile(r"[dDL]|(?:in)?(?:law|dist\w*)\.?|\+?(?:[cC]|const\.?)|\+|\\cdot|[.?]")  # over `=`, as "in law"
_BARE = ("RELATION", "SIGN", "TIMES", "SEPARATOR", "BAR", "WORDS")  # braces round one of these only change its spacing
_SIMPLE = {
    **{text: ("SIGN", value) for text, value in words.SIGNS.items()},
    **{text: ("TIMES", value) for text, value in words.TIMES.items()},
    **{text: ("RELATION", value) for text, value in words.RELATIONS.items()},
    **{text: ("SEPARATOR", value) for text, value in words.SEPARATORS.items()},
    **{text: ("OPEN", value) for text, value in words.OPENERS.items()},
    **{text: ("CLOSE", value) for text, value in words.CLOSERS.items()},
    **{text: ("BAR", value) for text, value in words.BARS.items()},
    **{text: ("INFIX", value) for text, value in words.INFIXES.items()},
    **{text: ("LETTER", value) for text, value in words.MARKS.items()},
    **{text: ("WORDS", value) for text, value in words.QUANTIFIERS.items()},
    **{text: ("LETTER", text[1:]) for text in words.LETTERS},
    **{"\\" + text: ("FUNCTION", value) for text, value in words.FUNCTIONS.items()},
    **{"\\" + text: ("OPERATOR", value) for text, value in words.OPERATORS.items()},
    **dict.fromkeys(words.ARROWS, ("ARROW", "so")),
    **dict.fromkeys(words.DOTS, ("DOTS", "...")),
    **dict.fromkeys(words.GAPS, ("GAP", "")),
    "'": ("PRIME", "'"), r"\'": ("PRIME", "'"), r"\prime": ("LETTER", "prime"), "!": ("BANG", "!"), "&": ("CELL", "&"),
    r"\arg": ("OPERATOR", "arg"),
}  # fmt: skip


class Lexeme(NamedTuple):
    kind: str  # a terminal of the grammar, or layout: CELL, BREAK, GAP, STOP, WORDS, PROSE, ARROW, LABEL, TAG, CITE
    text: str
    place: Place


def lexemes(tokens: list[Token], depth: int = 0) -> list[Lexeme]:
    if depth > MAX_NESTING:
        raise Unreadable(f"a formula nested more than {MAX_NESTING} deep")
    return _Lexer(Stream(tokens), depth).all()


class _Lexer:
    def __init__(self, stream: Stream, depth: int) -> None:
        self.stream, self.depth = stream, depth

    def all(self) -> list[Lexeme]:
        found: list[Lexeme] = []
        for token in self.stream:
            own = list(self._read(token))
            if own and not token.text.isdigit():  # the first and last take in the command and its closing brace
                own[0] = own[0]._replace(place=own[0].place.joined(token.place))
                own[-1] = own[-1]._replace(place=self.stream.widened(own[-1].place))
            found += own
        return found

    def _inner(self, tokens: list[Token]) -> list[Lexeme]:
        return lexemes(tokens, self.depth + 1)

    def _braced(self, inner: list[Lexeme], place: Place) -> list[Lexeme]:
        if inner and all(each.kind == "WORDS" for each in inner):  # a label in words
            inner = [Lexeme("LETTER", "_".join(re.findall(r"\w+", inner[0].text)) or "label", place)]
        return [Lexeme("LBRACE", "{", place), *inner, Lexeme("RBRACE", "}", inner[-1].place if inner else place)]

    def _argument(self, place: Place) -> list[Lexeme]:
        """An argument without braces may be a command with its own, as in `x^\\mathrm{T}`."""
        ahead = self.stream.peek()
        if ahead in words.SCRIPT_MARKS or not ahead.startswith("\\"):
            tokens = self.stream.argument()
            mark = words.SCRIPT_MARKS.get(text_of(tokens).strip())
            return self._braced([Lexeme("LETTER", mark, place)] if mark else self._inner(tokens), place)
        if self.depth > MAX_NESTING:
            raise Unreadable(f"a formula nested more than {MAX_NESTING} deep")
        return self._braced(list(_Lexer(self.stream, self.depth + 1)._read(self.stream.take())), place)

    def _read(self, token: Token) -> Iterator[Lexeme]:
        text, place, stream = token.text, token.place, self.stream
        if text in words.IGNORED or text.startswith("%"):
            return
        if text == ":" and stream.accept("="):
            yield Lexeme("RELATION", "define", place)
        elif text == "=" and stream.peek(False) == ":":
            yield Lexeme("RELATION", "define", stream.take().place)
        elif text in (r"\cup", r"\cap") and stream.peek() == "_":
            yield Lexeme("OPERATOR", "any" if text == r"\cup" else "all", place)
        elif text in _SIMPLE:
            yield Lexeme(*_SIMPLE[text], place)
        elif text in "0123456789.":
            yield self._number(token)
        elif text == "c" and stream.ahead(4) == "onst":
            yield Lexeme("LETTER", "const", place.joined([stream.take() for _ in "onst"][-1].place))
        elif text.isalpha():
            yield Lexeme("LETTER", text, place)
        elif text == "{":
            inner = self._inner(stream.until("}"))
            is_bare_sign = len(inner) == 1 and inner[0].kind in _BARE
            is_spacer = not inner and stream.peek() not in ("^", "_")
            yield from inner if is_bare_sign or is_spacer else self._braced(inner, place)
        elif text in ("^", "_"):
            yield Lexeme("SUP" if text == "^" else "SUB", text, place)
            for each in self._argument(place):  # the point of x_{i.} stands for an index
                yield each._replace(kind="LETTER", text="dot") if (text, each.text) == ("_", ".") else each
        elif text in words.LEFT or text in words.RIGHT:
            yield from self._delimiter(text in words.LEFT, place)
        elif text in words.PAIRS:
            yield from [Lexeme("PAIR", words.PAIRS[text], place), *self._argument(place), *self._argument(place)]
        elif text in words.ACCENTS:
            yield from [Lexeme("ACCENT", words.ACCENTS[text], place), *self._argument(place)]
        elif text == r"\sqrt":
            degree = self._inner(stream.option() or []) or [Lexeme("NUMBER", "2", place)]
            yield from [Lexeme("PAIR", "root", place), *self._braced(degree, place), *self._argument(place)]
        elif text in words.FONTS:
            stream.accept("*")
            styled = stream.until("}") if text in words.FONT_SWITCHES else stream.argument()
            yield from self._styled(words.FONTS[text], styled, place)
        elif text in words.TEXT:
            yield from self._text(stream.argument(), place)
        else:
            yield from self._layout(token)

    def _number(self, token: Token) -> Lexeme:
        digits, last = token.text, token
        while (more := self._more_of(digits)) is not None:
            digits, last = digits + more, self.stream.take()
        place = token.place.joined(last.place)
        if digits == ".":  # that of `2x.y` or `0.\bar{3}` ends no sentence
            ahead = self.stream.peek(False)
            is_inside = ahead.isalpha() or ahead == "(" or ahead in words.ACCENTS or ahead in words.LETTERS
            return Lexeme("UNKNOWN" if is_inside else "STOP", digits, place)
        if not digits.strip("."):
            return Lexeme("DOTS", digits, place)
        if digits.endswith("."):
            self.stream.push([last])
        return Lexeme("NUMBER", digits.removesuffix("."), place)

    def _more_of(self, digits: str) -> str | None:
        """What the next token adds to a number, as in `5\\,000`, `5{,}000` and `0{,}5`; None at its end."""
        ahead = self.stream.ahead(7)
        if ahead.startswith(tuple("0123456789.")):
            return ahead[0]
        is_thousands = digits[-1] != "." and digits != "0" and bool(_THOUSANDS.match(ahead))
        if re.match(r"\{,\}[0-9]", ahead):
            self.stream.take(), self.stream.take()
            return "" if is_thousands else "."
        return "" if is_thousands else None

    def _delimiter(self, opens: bool, place: Place) -> Iterator[Lexeme]:
        text = self.stream.word()
        shape = words.OPENERS.get(text) or words.CLOSERS.get(text) or words.BARS.get(text) or {">": "<"}.get(text, text)
        if shape != ".":
            yield Lexeme("OPEN" if opens else "CLOSE", shape, place)

    def _styled(self, font: str, tokens: list[Token], place: Place) -> Iterator[Lexeme]:
        name = "".join(token.text for token in tokens if token.text not in words.IGNORED)
        if len(name) > 1 and _NAME.fullmatch(name) and "_" not in name:
            yield _named(name, place)
        elif name.isdigit() and font != "up":
            yield Lexeme("LETTER", f"{name}_vec", place)
        else:
            inner = self._inner(tokens)
            for each, is_script in zip(inner, _in_scripts(inner), strict=True):
                is_index = is_script and font == "vec"  # the i of a bold x_i is the plain one
                is_plain = each.kind == "LETTER" and not each.text.endswith(f"_{font}") and not is_index
                yield each._replace(text=f"{each.text}_{font}") if is_plain else each

    def _text(self, tokens: list[Token], place: Place) -> Iterator[Lexeme]:
        text = text_of(tokens).strip()
        if re.fullmatch(r"\([a-z]{3,}\)", text) and self.depth:  # a label such as (new)
            yield Lexeme("LETTER", text[1:-1], place)
        elif text.lower().rstrip(".") not in words.CONNECTIVES and _NAME.fullmatch(text) and not self._joins(tokens):
            yield _named(text, place) if len(text) > 1 else Lexeme("LETTER", f"{text}_up", place)
        elif text:
            yield from _citations(text, place)
            yield Lexeme("WORDS", text, place)

    def _joins(self, tokens: list[Token]) -> bool:
        """Whether it is spaced as a word before a value, as in `f \\text{ at } 0`, and so no name."""
        word, ahead = text_of(tokens), self.stream.peek()
        is_value = ahead.isalnum() or ahead in words.LETTERS or ahead in words.PAIRS or ahead in words.OPENERS
        return is_value and bool(re.fullmatch(" [a-z]{2,} ", word)) and word.strip() not in words.FUNCTIONS

    def _layout(self, token: Token) -> Iterator[Lexeme]:
        text, place, stream = token.text, token.place, self.stream
        if text in ("\\\\", r"\cr", r"\newline"):
            if stream.peek(False) == "*":
                stream.take()
            if stream.peek(False) == "[":
                stream.option()
            yield Lexeme("BREAK", "", place)
        elif text in (r"\begin", r"\end"):
            yield from self._environment(text == r"\begin", stream.word().rstrip("*"), place)
        elif text in (r"\label", r"\tag"):
            stream.accept("*")
            yield Lexeme(text[1:].upper(), stream.word(), place)
        elif text in words.REFERENCES:
            yield from (Lexeme("CITE", stream.word(), place), Lexeme("WORDS", "by", place))
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            yield from self._annotated(stream.argument(), self._inner(stream.argument()), place)
        elif text in (r"\underbrace", r"\overbrace"):
            yield from [Lexeme("OPEN", "⏟", place), *self._inner(stream.argument()), Lexeme("CLOSE", "⏟", place)]
            if stream.accept("_") or stream.accept("^"):
                self._argument(place)
        elif text == r"\substack":
            rows = self._inner(stream.argument())
            yield from (Lexeme("SEPARATOR", ",", place) if each.kind == "BREAK" else each for each in rows)
        elif text in (r"\intertext", r"\shortintertext", r"\parbox"):
            for _ in range(text == r"\parbox"):
                stream.option(), stream.argument()
            yield from (Lexeme("WORDS", stream.word(), place), Lexeme("BREAK", "", place))
        elif text == r"\resizebox":
            stream.argument(), stream.argument()
            yield from self._inner(stream.argument())
        elif text == r"\not" and stream.peek() in ("=", r"\in"):
            yield Lexeme("RELATION", "ne" if stream.take().text == "=" else "outside", place)
        elif text in words.IGNORED_WITH_ARGUMENT:
            stream.accept("*")
            stream.argument()
        elif text in words.TRANSPARENT:
            blank = [Lexeme("LETTER", f"{BLANK}_{place.line}_{place.column}", place)] * (text == r"\boxed")
            yield from self._inner(stream.argument()) or blank
        else:
            yield Lexeme("UNKNOWN", text, place)

    def _environment(self, begins: bool, name: str, place: Place) -> Iterator[Lexeme]:
        if begins and name in ("array", "alignedat", "alignat", "subarray"):
            self.stream.option(), self.stream.argument()
        elif begins and name in ("aligned", "gathered") and self.stream.peek(False) == "[":
            self.stream.option()
        if name in words.TABLES:
            yield Lexeme("BEGIN" if begins else "END", name, place)

    def _annotated(self, note: list[Token], base: list[Lexeme], place: Place) -> Iterator[Lexeme]:
        kind = base[0].kind if len(base) == 1 else ""
        if kind == "OPERATOR" or (base and base[0].text == "arg"):
            yield from [*base, Lexeme("SUB", "_", place), *self._braced(self._inner(note), place)]
        elif kind in ("RELATION", "ARROW"):
            remark = text_of(note)
            imposed = base[0].text == "eq" and re.search(r"\bdef\b|!|\\Delta|\\triangle|\bset\b", remark)
            is_weaker = base[0].text == "eq" and _WEAKER.fullmatch(re.sub(r"\\(?:math|text|rm)\w*|[{}\s]", "", remark))
            yield base[0]._replace(text="define" if imposed else "alike" if is_weaker else base[0].text, place=place)
            yield from _citations(remark, place) or [Lexeme("CITE", "", place)]
        else:
            yield Lexeme("UNKNOWN", r"\overset", place)


def _in_scripts(found: list[Lexeme]) -> Iterator[bool]:
    """Whether each is within the braces of a subscript or superscript."""
    depth, before = 0, ""
    for each in found:
        if depth or before in ("SUB", "SUP"):
            depth += (each.kind == "LBRACE") - (each.kind == "RBRACE")
        before = each.kind
        yield depth > 0


def _citations(text: str, place: Place) -> list[Lexeme]:
    return [Lexeme("CITE", label or number, place) for label, number in _REFERENCE.findall(text)]


def _named(name: str, place: Place) -> Lexeme:
    if name in words.FUNCTIONS:
        return Lexeme("FUNCTION", words.FUNCTIONS[name], place)
    if name in words.OPERATORS and name not in ("int", "sum", "prod"):
        return Lexeme("OPERATOR", words.OPERATORS[name], place)
    return Lexeme("LETTER", re.sub(r"\W", "", name) + "_up" * (f"\\{name}" in words.LETTERS), place)
