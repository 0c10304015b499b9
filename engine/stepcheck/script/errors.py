"""How a mistake in a script is raised, and the limits past which a script is refused."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, Protocol

from lark import Token, Tree

from stepcheck.script.model import Problem, Span

MAX_FILE_SIZE = 2_000_000
MAX_DIGITS = 1_000
MAX_NESTING = 100  # operators within operators, definitions unfolded
MAX_TERM_SIZE = 200_000  # symbols, definitions unfolded
MAX_ORDER = 20  # of a derivative
MAX_BLOCK_DEPTH = 20
MAX_IMPORT_DEPTH = 16


class Syntax(Protocol):
    """A node of a syntax tree. The grammar's rule `data` says what its children are."""

    data: str
    children: list[Any]

    @property
    def meta(self) -> Any: ...


Place = Syntax | Token | Span

START = Span(1, 1, 1, 1)


def span_of(first: Place, last: Place | None = None) -> Span:
    start, end = (_located(place) for place in (first, first if last is None else last))
    return Span(start.line, start.column, end.end_line, end.end_column)


def rewritten(tree: Syntax, rule: str, children: list[Any]) -> Syntax:
    """Another node in the same place."""
    return Tree(rule, children, tree.meta)


def _located(place: Place) -> Any:
    return place.meta if isinstance(place, Tree) else place


class ScriptError(Exception):
    def __init__(self, place: Place, message: str, help: str = "") -> None:
        super().__init__(message)
        self.problem = Problem(span_of(place), message, help)


@contextmanager
def collected(problems: list[Problem]) -> Iterator[None]:
    """Note an error, and carry on after the `with` block."""
    try:
        yield
    except ScriptError as error:
        problems.append(error.problem)


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    by_lower_case = {choice.lower(): choice for choice in sorted(choices)}
    matches = get_close_matches(word.lower()[:100], by_lower_case, n=1, cutoff=0.6)
    return by_lower_case[matches[0]] if matches else None
