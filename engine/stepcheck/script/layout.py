"""Group lines into statements, and tell keywords from variables of the same name."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from lark import Token

from stepcheck.script.tokens import retyped

OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
RELATION_TYPES = ("=", "ORDER", "ARROW", "propto")
OPERAND_ENDS = frozenset({"NAME", "NUMBER", "LATEX", "STRING", "LABEL", "SUPERSCRIPT", "!", "'", "?", *CLOSERS})
OPERAND_STARTS = frozenset({"NAME", "NUMBER", "LATEX", "not", "-", "?", *OPENERS})

_END = "end of line"
# A first word is a keyword only before one of these, so `base = 2` is about a variable.
KEYWORDS = {
    **dict.fromkeys(["base", "qed", "step"], frozenset({_END, "NAME", ":"})),
    **dict.fromkeys(["title", "import"], frozenset({_END, "NAME", "STRING", '"'})),
    **dict.fromkeys(
        ["let", "define", "theorem", "lemma", "axiom", "induct"],
        frozenset({_END, "NAME", "NUMBER", "STRING", ":", "for", "if", "else", "not"}),
    ),
    **dict.fromkeys(["assume", "show", "case"], OPERAND_STARTS | {_END, ":"}),
}
_AFTER_AN_OPERAND = frozenset({"by", "as", "expect", "propto", "from", "down"})
_INFIX = frozenset({*RELATION_TYPES, "+", "TIMES", "^", "~", "and", "or", "for", "in", "if", "else", "=="})
_UNFINISHED = _INFIX | {"-", ",", "..", "not", ":"}


def statements(lines: Iterable[list[Token]]) -> list[list[Token]]:
    return [classified(tokens) for tokens in grouped(lines)]


def grouped(lines: Iterable[list[Token]]) -> list[list[Token]]:
    """The tokens of each statement. Prose in the middle of a chain comes after the chain."""
    rows = list(lines)
    found: list[list[Token]] = []
    current: list[Token] = []
    for row, bracketed in zip(rows, _bracketed(rows), strict=True):
        if not bracketed and [token.type for token in row] == ["STRING"] and not _awaits_string(current):
            found.append(row)
        elif current and (bracketed or _continues(current, row)):
            current += row
        else:
            current = list(row)
            found.append(current)
    return found


def _keyword(tokens: list[Token]) -> bool:
    following = tokens[1].type if len(tokens) > 1 else _END
    return tokens[0].type == "NAME" and following in KEYWORDS.get(tokens[0].value, ())


def _surely_new(row: list[Token]) -> bool:
    """Whether the line cannot be the rest of an expression."""
    if not _keyword(row):
        return False
    return row[1].type in ("NAME", "NUMBER", "STRING") if len(row) > 1 else row[0].value == "qed"


def _bracketed(rows: list[list[Token]]) -> list[bool]:
    """Whether each line starts inside brackets. One that is never closed does not swallow the lines after it."""
    opened: list[int] = []
    closed_on = list(range(len(rows)))
    for place, row in enumerate(rows):
        if _surely_new(row):
            opened.clear()
        for token in row:
            if token.type in OPENERS:
                opened.append(place)
            elif token.type in CLOSERS and opened:
                closed_on[opened.pop()] = place
    inside, reach = [], -1
    for place, end in enumerate(closed_on):
        inside.append(place <= reach)
        reach = max(reach, end)
    return inside


def _awaits_string(tokens: list[Token]) -> bool:
    return len(tokens) > 1 and (
        tokens[-1].type == "," or (tokens[-1].value in ("by", "as") and tokens[-2].type in OPERAND_ENDS)
    )


def _continues(tokens: list[Token], row: list[Token]) -> bool:
    first, second = row[0], row[1] if len(row) > 1 else None
    if _surely_new(row):
        return False
    if tokens[-1].type in _UNFINISHED or _awaits_string(tokens) or first.type in _INFIX or first.type == "LABEL":
        return not (tokens[-1].type == ":" and tokens[0].value in ("base", "step", "case", "theorem", "lemma"))
    if first.type == "-":
        return second is None or second.column != first.end_column
    if first.type != "NAME" or second is None:
        return False
    if first.value == "propto":
        return second.type == "["
    return first.value in ("by", "expect", "as") and second.type in ("NAME", "STRING", "LABEL", "NUMBER")


def classified(tokens: list[Token]) -> list[Token]:
    """Give a word or sign the type that its neighbours call for."""
    if _keyword(tokens):
        tokens[0] = retyped(tokens[0], tokens[0].value)
    has_limit = any(token.type in ("->", ":=") for token in tokens)
    for place, (token, after) in enumerate(pairwise([*tokens, None])):
        if token is None or not place:
            continue
        before, following = tokens[place - 1].type, after.type if after is not None else _END
        if token.type == "NAME":
            infix = token.value in _AFTER_AN_OPERAND and (before in OPERAND_ENDS or before == "down")
            if infix or (token.value == "random" and before == ":" and following in ("NAME", "NUMBER", "(", "{")):
                tokens[place] = retyped(token, token.value)
        elif token.type in ("+", "-") and has_limit and following in (")", ",", "for"):
            tokens[place] = retyped(token, "SIDE")
    return tokens
