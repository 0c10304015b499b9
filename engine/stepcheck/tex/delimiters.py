"""Pairing brackets, and telling apart the uses of a bar: a fence, a condition, a divergence, an evaluation."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.tex.lexemes import MAX_NESTING, Lexeme
from stepcheck.tex.tokens import Unreadable

OPENING, CLOSING = ("OPEN", "LBRACE", "BEGIN"), ("CLOSE", "RBRACE", "END")
ENDS_OPERAND = ("NUMBER", "LETTER", "PRIME", "BANG", "DOTS", *CLOSING)
_LAYOUT = ("CELL", "BREAK", "GAP", "LABEL", "TAG", "CITE", "STOP")
Nested = list["Lexeme | Nested"]  # a bracket's list begins and ends with its delimiters


def depths(lexemes: Sequence[Lexeme]) -> list[int]:
    """How many brackets surround each lexeme. A delimiter is inside its own bracket."""
    found, stack = [], list[Lexeme]()
    for place, each in enumerate(lexemes):
        if _opens_cases(lexemes, place):
            found.append(len(stack) + 1)
            continue
        if each.kind in OPENING:
            stack.append(each)
        found.append(len(stack))
        if stack and _closes(each, stack[-1]):
            stack.pop()
    return found


def _opens_cases(lexemes: Sequence[Lexeme], place: int) -> bool:
    """A brace before an array, as in `\\left\\{ \\begin{array}`, has no partner."""
    return [each[:2] for each in lexemes[place : place + 2]] == [("OPEN", "{"), ("BEGIN", "array")]


def _closes(closer: Lexeme, opener: Lexeme) -> bool:
    return closer.kind in CLOSING and (closer.text not in "|‖" or opener.text == closer.text)


def paired(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """With every bar given its role, and layout kept only where a table needs it."""
    stack: list[Nested] = [[]]
    openers: list[Lexeme] = []
    for place, each in enumerate(lexemes):
        if _opens_cases(lexemes, place):
            continue
        if each.kind in ("CELL", "BREAK", "END") and stack[-1] and _is(stack[-1][-1], "SEPARATOR", ","):
            stack[-1].pop()
        if each.kind in OPENING:
            openers.append(each._replace(text="cases") if place and _opens_cases(lexemes, place - 1) else each)
            stack.append([openers[-1]])
            if len(stack) > MAX_NESTING:
                raise Unreadable(f"a formula nested more than {MAX_NESTING} deep")
        elif openers and _closes(each, openers[-1]):
            openers.pop()
            inner = stack.pop()
            stack[-1].append([*inner, each])
        elif each.kind in CLOSING and each.text != "|":
            raise Unreadable("a closing bracket that was never opened")
        elif each.kind not in _LAYOUT or (each.kind in ("CELL", "BREAK") and openers and openers[-1].kind == "BEGIN"):
            stack[-1].append(each._replace(kind="BAR") if each.kind == "CLOSE" else each)
    if openers:
        raise Unreadable("a bracket that is never closed")
    return _flattened(stack[0])


def _flattened(items: Nested) -> list[Lexeme]:
    merged: Nested = []
    for item in items:
        if _is(item, "BAR", "|") and merged and _is(merged[-1], "BAR", "|") and _doubles(items):
            assert isinstance(item, Lexeme)
            merged[-1] = item._replace(text="‖")
        else:
            merged.append(item)
    left = {shape: sum(_is(item, "BAR", shape) for item in merged) for shape in "|‖"}
    flat: list[Lexeme] = []
    open_bars: list[str] = []
    for item, following in zip(merged, [*merged[1:], None], strict=False):
        if not isinstance(item, Lexeme):
            flat += _flattened(item)
            continue
        if item.kind != "BAR":
            flat.append(item)
            continue
        after_operand = bool(flat) and flat[-1].kind in ENDS_OPERAND
        if after_operand and open_bars[-1:] == [item.text]:
            kind = "CLOSE"
            open_bars.pop()
        elif isinstance(following, Lexeme) and following.kind == "SUB":
            kind = "EVALUATED"
        elif not after_operand or left[item.text] % 2 == 0:
            kind = "OPEN"
            open_bars.append(item.text)
        else:
            kind = "SEPARATOR"
        left[item.text] -= 1
        flat.append(item._replace(kind=kind))
    return flat


def _doubles(items: Nested) -> bool:
    """Whether bars come only in twos here, unlike in `|a||b|`."""
    first = next(place for place, item in enumerate(items) if _is(item, "BAR", "|"))
    return _is(items[first + 1], "BAR", "|")


def _is(item: Lexeme | Nested, kind: str, text: str) -> bool:
    return isinstance(item, Lexeme) and item[:2] == (kind, text)
