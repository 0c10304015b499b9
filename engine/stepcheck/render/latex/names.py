"""How a name is typeset: by the author's notation, or else by what its spelling suggests."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from stepcheck.render.latex.escape import escaped
from stepcheck.render.latex.safe import Atom, joined, safe_math
from stepcheck.render.latex.symbols import FRACTIONS, GREEK, LARGE_OPERATORS, OPERATIONS, RELATIONS, math_for
from stepcheck.render.printer import Level
from stepcheck.script.model import HOLE

Name = tuple[Atom, ...]

_ACCENTS = ("bar", "hat", "tilde", "star", "prime")
_ACCENTED = re.compile(f"(.+?)({'|'.join(_ACCENTS)})")
_RAISED = {"star": "*", "prime": r"\prime"}
_PLACEHOLDER = re.compile(r"(?<!\\)#([1-9])")
_SET_APART_BEFORE = re.compile(r"([{(\[,;=|]|\\(mid|langle|l[vV]ert))$")
_SET_APART_AFTER = re.compile(r"[)\],;=|]|\}(?![_^'])|\\(mid|right|rangle|r[vV]ert|\})")


@lru_cache(maxsize=1 << 12)
def spelt(name: str, upright: bool = False) -> Name:
    """`theta_B`, `x1`, `xbar` and so on. A name of several letters is `upright` where it is a function's."""
    if name == HOLE:
        return (Atom(r"\boxed{\phantom{MM}}"),)
    stem, *subscripts = re.sub(r"(?<=[^\d_])(\d+)(?=_|$)", r"_\1", name, count=1).split("_")
    accent = ""
    if subscripts and subscripts[0] in _ACCENTS:
        accent = subscripts.pop(0)
    elif (found := _ACCENTED.fullmatch(stem)) and _letter(found[1]):
        stem, accent = found.groups()
    base = _letter(stem)
    if not stem or not all(subscripts) or not (base or all(len(part) < 3 for part in subscripts)):
        return (Atom(_word(name, upright)),)
    base = base or _word(stem, upright)
    if accent and accent not in _RAISED:
        base = f"\\{accent}{{{base}}}"
    lowered = [
        _letter(part) or (part if re.fullmatch("[0-9]+|[a-zA-Z0-9]{2}", part) else _word(part, True))
        for part in subscripts
    ]
    return (Atom(base, ",".join(lowered), _RAISED.get(accent, "")),)


def _letter(name: str) -> str | None:
    if f"\\{name}" in GREEK:
        return f"\\{name}"
    if len(name) == 1:
        return name if name.isascii() else math_for(name)
    return r"\varepsilon" if name == "eps" else None


def _word(name: str, upright: bool) -> str:
    if name.isascii():
        letters = name.replace("_", r"\_")
        return rf"\mathrm{{{letters}}}" if upright else rf"\mathit{{{letters}}}"
    return rf"\textnormal{{{escaped(name)}}}" if upright else rf"\textit{{{escaped(name)}}}"


@lru_cache(maxsize=1 << 12)
def noted(notation: str, parameters: int) -> Name:
    """Notation that is not plain mathematics is printed as text."""
    return tuple(safe_math(notation, parameters) or [Atom(rf"\textnormal{{{escaped(notation)}}}")])


def level_of(name: Name) -> Level:
    """Notation such as `a+b` or `\\sigma^2` needs brackets where a letter would not."""
    depth, outermost = 0, set()
    for atom in name:
        depth += (atom.base in ("(", "[", r"\{")) - (atom.base in (")", "]", r"\}"))
        if not depth:
            outermost.add(atom.base)
    if len(name) > 1 and outermost & (OPERATIONS | RELATIONS | LARGE_OPERATORS | {"/"}):
        return Level.SUM
    return Level.POWER if name[-1].sup or name[-1].base.split("{")[0] in FRACTIONS else Level.ATOM


def subscripted(name: Name, indices: str) -> str:
    """The indices join any subscript that the name has already."""
    last = name[-1]
    return joined([*name[:-1], last._replace(sub=f"{last.sub},{indices}" if last.sub else indices)])


def placeholders(name: Name) -> set[int]:
    return {int(digit) - 1 for digit in _PLACEHOLDER.findall(joined(name))}


def filled(name: Name, argument: Callable[[int, Level], str]) -> Name:
    """With each `#n` replaced by an argument, which gets brackets unless the notation sets it apart."""

    def fill(text: str, before: str = "{", after: str = "}") -> str:
        def value(found: re.Match[str]) -> str:
            left, right = before + text[: found.start()], text[found.end() :] + after
            apart = _SET_APART_BEFORE.search(left) and _SET_APART_AFTER.match(right)
            return f"{{{argument(int(found[1]) - 1, Level.ARROW if apart else Level.ATOM)}}}"

        return _PLACEHOLDER.sub(value, text)

    return tuple(
        Atom(
            fill(atom.base, joined(name[:place]), joined([atom._replace(base=""), *name[place + 1 :]])),
            fill(atom.sub),
            fill(atom.sup),
        )
        for place, atom in enumerate(name)
    )
