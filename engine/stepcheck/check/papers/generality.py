"""At which values an earlier equation may be used, besides those at which it was written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from stepcheck.check.papers.premises import is_name
from stepcheck.terms import WHOLE, Term
from stepcheck.tex.replacing import is_square

DERIVATIVES = ("derivative", "gradient", "partial")
_A_POINT = re.compile(r"_(hat|star|bar|tilde|opt|max|min)")


def parameters_of(equation: Term, held: Iterable[str] = (), is_law: bool = True) -> frozenset[Term]:
    """Indices, and arguments that both sides use: `f(0) = 1` and `f(x) = 0` say nothing of f elsewhere.

    Letters that are `held` have one value. Unless the equation `is_law`, only indices may vary.
    """
    if equation.op != "eq":
        return frozenset()
    letters, (left, right) = set(map(stem, held)), equation.args
    found = set()
    for argument in arguments(equation):
        symbol = symbol_of(argument)
        name = symbol.data.name
        is_general = is_law and symbol in left.free & right.free and not _A_POINT.search(name)
        if (is_general or (symbol.kind in WHOLE and name in ("i", "j", "k"))) and stem(name) not in letters:
            found.add(argument)
    return frozenset(found)


def arguments(statement: Term) -> Iterator[Term]:
    """The lone symbols at which a function is taken or differentiated."""
    for part in statement.subterms():
        inside = part.args[1:] if part.op == "apply" else part.args[:1] if part.op in DERIVATIVES else ()
        plain = [each.args[0] if each.op == "code" else each for each in inside]
        yield from (each for each in plain if symbol_of(each).op == "variable")


def symbol_of(argument: Term) -> Term:
    return argument.args[0] if argument.op == "shaped" or is_square(argument) else argument


def stem(name: str) -> str:
    return name.partition("_")[0]


def gives_a_function(equation: Term) -> bool:
    return any(is_name(side) for side in equation.args)
