"""A user's own LaTeX mathematics, parsed and written afresh, so that only well-formed known commands get through."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from stepcheck.render.latex.escape import escaped
from stepcheck.render.latex.symbols import ARITIES, DELIMITERS, PLAIN, SIZES, TEXT_FONTS, math_for

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|#[1-9]|.", re.DOTALL)
_DEEPEST = 12
_LONGEST = 2000  # characters


class Atom(NamedTuple):
    base: str
    sub: str = ""
    sup: str = ""

    def __str__(self) -> str:
        raised = "'" if self.sup == r"\prime" else f"^{{{self.sup}}}" * bool(self.sup)
        return self.base + f"_{{{self.sub}}}" * bool(self.sub) + raised


def joined(atoms: Iterable[Atom | str]) -> str:
    """Side by side, with a space only where a command's name would otherwise run on."""
    pieces: list[str] = []
    for piece in map(str, atoms):
        runs_on = pieces and piece[:1].isalpha() and re.search(r"\\[a-zA-Z]+$", pieces[-1])
        pieces.append(" " + piece if runs_on else piece)
    return "".join(pieces)


def safe_math(source: str, placeholders: int = 0) -> list[Atom] | None:
    """None unless it is all known and well formed. It may hold `#1` up to `#placeholders`."""
    if len(source) > _LONGEST:
        return None
    try:
        return _Parser(source, placeholders).sequence("", 0) or None
    except _UnsafeError:
        return None


class _UnsafeError(Exception):
    pass


class _Parser:
    def __init__(self, source: str, placeholders: int) -> None:
        self.tokens = deque(TOKEN.findall(source))
        self.placeholders = [f"#{place + 1}" for place in range(min(placeholders, 9))]

    def peek(self) -> str:
        while self.tokens and self.tokens[0].isspace():
            self.tokens.popleft()
        return self.tokens[0] if self.tokens else ""

    def take(self) -> str:
        return self.peek() and self.tokens.popleft()

    def sequence(self, end: str, depth: int) -> list[Atom]:
        atoms = []
        while self.peek() != end:
            atoms.append(self.scripted("{}" if self.peek() in ("_", "^", "'") else self.base(depth), depth))
        self.take()
        return atoms

    def scripted(self, base: str, depth: int) -> Atom:
        scripts: dict[str, str] = {}
        primes = []
        while self.peek() in ("_", "^", "'"):
            sign = self.take()
            if sign in scripts:
                raise _UnsafeError
            if sign == "'":
                primes.append(r"\prime")
            else:
                scripts[sign] = self.argument(depth)
        return Atom(base, scripts.get("_", ""), joined([*primes, scripts.get("^", "")]))

    def argument(self, depth: int) -> str:
        grouped = self.peek() == "{"
        base = self.base(depth + (not grouped))
        return base[1:-1] if grouped else base

    def base(self, depth: int) -> str:
        token = self.take()
        if depth > _DEEPEST:
            raise _UnsafeError
        if token == "{":
            return f"{{{joined(self.sequence('}', depth + 1))}}}"
        if token in PLAIN or token in self.placeholders or (token.isascii() and token.isalnum()):
            return token
        if token in ARITIES:
            return (
                token
                + self.root_index(token, depth)
                + "".join(f"{{{self.argument(depth)}}}" for _ in range(ARITIES[token]))
            )
        if token in SIZES:
            return token + self.delimiter()
        if token == r"\left":
            return joined([token, self.delimiter(), *self.sequence(r"\right", depth + 1), r"\right", self.delimiter()])
        if token in TEXT_FONTS:
            return f"{token}{{{self.words()}}}"
        if len(token) == 1 and (maths := "\\ " if token == "~" else math_for(token)):
            return maths if maths in PLAIN else f"{{{maths}}}"
        raise _UnsafeError

    def root_index(self, command: str, depth: int) -> str:
        if command != r"\sqrt" or self.peek() != "[":
            return ""
        self.take()
        return f"[{{{joined(self.sequence(']', depth + 1))}}}]"

    def delimiter(self) -> str:
        if self.peek() not in DELIMITERS:
            raise _UnsafeError
        return self.take()

    def words(self) -> str:
        if self.take() != "{" or "}" not in self.tokens:
            raise _UnsafeError
        tokens = iter(self.tokens.popleft, "}")
        return escaped("".join(re.sub(r"^\\([#%&_$ ])$", r"\1", token) for token in tokens))
