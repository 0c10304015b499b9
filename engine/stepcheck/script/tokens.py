"""Text to tokens. A token's value is its ASCII spelling, and its position is in the text as saved."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from lark import Token

LINE_BREAK = re.compile(r"\r\n|\r|\n")
RESERVED = frozenset({"for", "in", "if", "else", "and", "or", "not"})

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(
    rf"""
      (?P<SKIP>[\s\u200b\u2060\ufeff]+|\#.*)
    | (?P<STRING>"(?:\\"(?=[A-Za-z{{])|[^"])*"|“[^”“]*”)
    | (?P<LATEX>\$[^$]+\$)
    | (?P<NUMBER>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<SUPERSCRIPT>⁻?[{_RAISED}]+)
    | (?P<NAME>[^\W\d{_RAISED}ᵀ¼-¾⅐-⅞](?:[^\W{_RAISED}ᵀ]|[\u0300-\u036f])*)
    | (?P<LABEL>@\w+(?:[.:-]\w+)*)
    | (?P<SYMBOL><=>|<=|>=|=>|!=|->|:=|\*\*|==|&&|\|\||<>|=<|\.\.\.?|.)
    """,
    re.VERBOSE,
)
_SPELLINGS = {
    "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "⇔": "<=>", "⟺": "<=>", "⇒": "=>", "⟹": "=>", "→": "->",
    "·": "*", "⋅": "*", "∙": "*", "×": "*", "∗": "*", "÷": "/", "∕": "/", "−": "-", "–": "-", "′": "'", "’": "'",
    "ᵀ": "'", "∼": "~", "∣": "|", "≔": ":=", "∈": "in", "∧": "and", "∨": "or", "¬": "not", "∝": "propto", "∞": "oo",
    "√": "sqrt", "∑": "sum", "∏": "prod", "∫": "integral", "∅": "empty", "ℕ": "nat", "ℤ": "integer", "ℝ": "real",
}  # fmt: skip
_GREEK_NAMES = (
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
)  # fmt: skip
_GREEK = {ord("α") + place: name for place, name in enumerate(_GREEK_NAMES)}
_GREEK |= {ord("Α") + place: name.title() for place, name in enumerate(_GREEK_NAMES)}
_CLASSES = {
    **dict.fromkeys(["!=", "<", "<=", ">", ">="], "ORDER"),
    **dict.fromkeys(["<=>", "=>"], "ARROW"),
    **dict.fromkeys(["*", "/"], "TIMES"),
}


def decoded(data: bytes) -> str:
    """UTF-8, in which each byte that is not valid stands for its Latin-1 character."""
    return data.decode("utf-8-sig", "surrogateescape").translate({0xDC00 + byte: byte for byte in range(128, 256)})


def lines_of_tokens(source: str) -> Iterator[list[Token]]:
    """The tokens of each line that has any. A symbol or reserved word that is in no class is its own type."""
    for number, text in enumerate(LINE_BREAK.split(source), 1):
        if tokens := _tokens(text, number):
            yield list(tokens)


@lru_cache(maxsize=1 << 12)
def _tokens(text: str, line: int) -> tuple[Token, ...]:
    return tuple(_token(match, line) for match in _TOKEN.finditer(text) if match.lastgroup != "SKIP")


def _token(match: re.Match[str], line: int) -> Token:
    kind, text = str(match.lastgroup), match.group()
    if kind == "STRING":
        text = text[1:-1]
    elif text in _SPELLINGS:
        text = _SPELLINGS[text]
        kind = "NAME" if text.isalpha() else "SYMBOL"
    elif kind not in ("SYMBOL", "LATEX") and not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_GREEK).replace("−", "-")
    if kind == "LABEL":
        text = text[1:]
    elif kind == "SYMBOL" or (kind == "NAME" and text in RESERVED):
        kind = _CLASSES.get(text, text)
    return Token(kind, text, match.start(), line, match.start() + 1, line, match.end() + 1, match.end())


def retyped(token: Token, kind: str, text: str | None = None) -> Token:
    return Token.new_borrow_pos(kind, token.value if text is None else text, token)
