"""The library as users see it, and the axioms beneath its theorems."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from stepcheck.check.checker import Checker, library_fact
from stepcheck.check.results import Fact, StepResult
from stepcheck.library import Entry, entries
from stepcheck.library.reading import proof_of
from stepcheck.search import Rulebook


def library_facts() -> list[Fact]:
    return [library_fact(entry.name) for entry in entries()]


def prove_again(entry: Entry) -> list[StepResult]:
    """The steps of a library theorem, judged with only what stands before it. Its `show` is the last."""
    earlier = entries()[: entries().index(entry)]
    return [each for each in Checker(Rulebook(earlier)).run(proof_of(entry)) if isinstance(each, StepResult)]


def axioms_under(laws: Iterable[str]) -> list[Fact]:
    """The axioms that these library facts rest on, in the library's order."""
    names = frozenset().union(*map(_axioms_under, laws))
    return [library_fact(entry.name) for entry in entries() if entry.name in names]


@cache
def _axioms_under(name: str) -> frozenset[str]:
    entry = next(entry for entry in entries() if entry.name == name)
    return (
        frozenset().union(*map(_axioms_under, prove_again(entry)[-1].laws)) if not entry.is_axiom else frozenset([name])
    )
