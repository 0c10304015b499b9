"""Where a formula, or what the prose says of its letters, means something that its term does not."""

from __future__ import annotations

from collections.abc import Container, Sequence

from stepcheck.tex.keys import symbols
from stepcheck.tex.syntax import Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.usage import Usage

_SOME_CONSTANT = ("const", "constant", "constants", "cst", "cte")
_VARYING = r"\bdepends? on|\bfunctions? of|\bvar(?:y|ies) with|-dependent|-varying"
_NUMBERED = r"\b(?i:layer|player|agent|client|worker|particle)\b"
_GENERIC = r"(?:generic|additive|integration) constant|line to line"


def note_hints(phrases: Sequence[Node], usage: Usage) -> None:
    """`dy/dx` shows that y varies, and `h^l` for a layer l that the superscripts of h number it."""
    for part in [part for phrase in phrases for part in phrase.walk()]:
        if [kid.kind for kid in part.kids] != ["symbol"] * 2:
            continue
        first, second = (kid.text for kid in part.kids)
        if part.kind == "derivative" and first != second:
            usage.describe(second, "depends on")
        elif part.kind == "pow" and usage.calls(second, _NUMBERED):
            usage.describe(f"{first}^", "-th")


def refuse_unmodelled(phrase: Node, usage: Usage, defined: Container[str]) -> None:
    """A name that is `defined` shows its variables there."""
    for part in phrase.walk():
        if part.kind == "symbol" and usage.calls(part.text, r"\bcomplex\b"):
            raise Unreadable(f"the complex value `{part.text}`")
        if part.kind == "symbol" and part.text.partition("_")[0] == "partial":
            raise Unreadable("a `∂` outside a fraction")
        if part.kind == "abs" and "i" not in usage.declared and any(map(_is_imaginary, part.walk())):
            raise Unreadable("the modulus of what may be a complex value")
        if part.kind == "pow" and part.kids[0].kind == "symbol" and usage.calls(f"{part.kids[0].text}^", "iterate|-th"):
            raise Unreadable(f"a superscript that numbers `{part.kids[0].text}`")
        if part.kind == "derivative" or (part.kind == "big" and part.text in ("integral", "limit")):
            for name in [each.text for each in symbols(part.kids[-1]) if each != part.kids[0] and not each.kids]:
                if name not in defined and usage.calls(name, _VARYING):
                    raise Unreadable(f"`{name}`, which depends on a variable that it does not show")


def _is_imaginary(phrase: Node) -> bool:
    return phrase.kind == "mul" and Node("symbol", "i") in phrase.kids


def has_loose_constant(phrase: Node, usage: Usage) -> bool:
    """`+ const` is another number wherever it stands. So may a `+ C` be that ends both sides, or is called constant."""
    sides = phrase.kids if phrase.kind == "relation" else ()
    counts = [sum(each.text.lower() in _SOME_CONSTANT for each in symbols(side)) for side in sides]
    if max(counts, default=0) > 1:
        raise Unreadable("two constants that have no names")
    ends = sum(side.kind == "add" and side.kids[-1] == Node("symbol", "C") for side in sides)
    names = {each.text for each in symbols(phrase)}
    is_generic = len(names) > 1 and any(usage.calls(name, _GENERIC) for name in names)
    return any(counts) or ends + usage.calls("C", "constant") > 1 or is_generic
