"""The keys under which symbols are looked up."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.terms import Term
from stepcheck.tex.syntax import Node


def key_of(phrase: Node) -> str:
    """A vector `x`, a family `x_i` and a function `x(t)` are three things."""
    if phrase.kind == "call":
        return f"{phrase.kids[0].text}({phrase.text})"
    return phrase.text + "[]" * len(phrase.kids)


def key_of_variable(variable: Term) -> str:
    name, sort, _ = variable.data
    return str(name + ("[]" * len(sort.parameters) if sort.indexed else "()" * bool(sort.parameters)))


def symbols(phrase: Node) -> Iterator[Node]:
    """Those in value position: not indices, and not the names of functions."""
    if phrase.kind == "symbol":
        yield phrase
    else:
        for kid in phrase.kids[phrase.kind == "call" :]:
            yield from symbols(kid)


def is_capital(name: str) -> bool:
    first = name.partition("_")[0]
    return first in ("Sigma", "Lambda", "Omega", "Phi", "Psi", "Theta", "Gamma") or (
        len(first) == 1 and first.isupper()
    )
