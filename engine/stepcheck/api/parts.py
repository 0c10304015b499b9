"""The arguments of `check_step`, each made into one side or one statement of a script."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Rational, Real
from typing import Any

from stepcheck.api.notations import Spelling
from stepcheck.api.results import InputError
from stepcheck.script.model import Problem
from stepcheck.script.syntax import parse
from stepcheck.script.tokens import LINE_BREAK

_STATEMENT = re.compile(r"(let|define|assume)\s+[^\s=<>!+*/^]")
_ARITHMETIC = ("sum", "product", "signed", "power", "name", "number", "call", "group", "index", "factorial", "latex")


@dataclass(frozen=True)
class Part:
    """A side or a hypothesis. It has `text` once it is script text."""

    place: str  # the argument that it came from
    text: str = ""
    expression: Any = None  # SymPy's

    @property
    def is_side(self) -> bool:
        return self.place in ("lhs", "rhs")


def parts_of(place: str, value: Any) -> Iterator[Part]:
    """A text of hypotheses may have several lines."""
    is_side, sympy = place in ("lhs", "rhs"), sys.modules.get("sympy")
    if isinstance(value, bool):
        raise InputError(f"{place}: Python has already made this {value}; with SymPy, write Eq(a, b) or Ne(a, b)")
    if sympy and isinstance(value, sympy.Basic | sympy.MatrixBase):
        yield Part(place, expression=value.as_immutable() if isinstance(value, sympy.MatrixBase) else value)
    elif isinstance(value, str):
        lines = [line.strip() for line in LINE_BREAK.split(value) if line.strip()]
        if is_side and not lines:
            raise InputError(f"{place}: this is empty")
        if "#" in value:
            raise InputError(f"{place}: a comment cannot stand here")
        yield from (Part(place, text) for text in ([" ".join(lines)] if is_side else lines))
    elif isinstance(value, Rational):
        yield Part(place, f"{value.numerator}" + f" / {value.denominator}" * (value.denominator != 1))
    elif isinstance(value, Decimal) and value.is_finite():
        yield Part(place, f"{value:f}")
    elif isinstance(value, Real):
        from sympy import Float

        yield Part(place, expression=Float(float(value)))
    else:
        raise InputError(f"{place}: expected text, a SymPy expression or a number, not {type(value).__name__}")


def declared_by(parts: Sequence[Part]) -> set[str]:
    """The names that have a `let` or a `define` among the hypotheses."""
    trees = [each.tree for part in parts if not part.is_side for each in parse(part.text, []) if each.tree is not None]
    heads = [head for tree in trees if tree.data == "let" for head in tree.children[0].children]
    return {head.children[0].value for head in heads + [tree.children[0] for tree in trees if tree.data == "define"]}


def as_script(part: Part, spelling: Spelling) -> Part:
    """Each part is to be one side or one statement, whatever brackets and keywords it holds."""
    if not part.text:
        return part
    is_statement = not part.is_side and _STATEMENT.match(part.text)
    text = part.text if is_statement else spelling.as_script(part.text)
    problems: list[Problem] = []
    statements = parse(text if part.is_side else as_statement(text), problems)
    if problems:
        heading = f"{part.place}: {problems[0].message}, in `{part.text}`"
        raise InputError("\n".join(filter(None, [heading, problems[0].help])))
    if not statements or statements[0].notes or (part.is_side and statements[0].keyword != "line"):
        raise InputError(f"{part.place}: `{part.text}` is more than a formula; `check_text` takes a whole script")
    if any(token.type == "?" for token in statements[0].tokens):
        raise InputError(f"{part.place}: a hole cannot stand here")
    return replace(part, text=text)


def as_statement(text: str) -> str:
    return text if _STATEMENT.match(text) else f"assume {text}"


def as_side(side: Part) -> str:
    """In brackets, unless it can stand beside a relation sign without them."""
    tree = parse(side.text, [])[0].tree
    is_plain = tree is not None and len(tree.children) == 1 and tree.children[0].data in _ARITHMETIC
    return side.text if is_plain and not re.match(r"[+-]|(by|as|expect|propto)\b", side.text) else f"({side.text})"
