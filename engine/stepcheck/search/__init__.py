"""Finds kernel proofs. Nothing here is trusted: a fault can lose a proof, but cannot make one."""

from collections.abc import Iterable
from functools import cache

from stepcheck.library import Entry
from stepcheck.search import tactics, theories
from stepcheck.search.budget import OutOfWork
from stepcheck.search.context import Context, Engine
from stepcheck.search.decide import decide
from stepcheck.search.explore import explore
from stepcheck.search.laws import Law, Rulebook, instances_at, laws_of
from stepcheck.search.normal import normalize
from stepcheck.search.premises import contradiction
from stepcheck.search.proportion import prove_proportional
from stepcheck.search.rewriting import cut

__all__ = [
    "Context", "Law", "OutOfWork", "Rulebook", "contradiction", "cut", "empty_context", "instances_at", "laws_of",
    "prove_proportional", "rulebook_of", "tactics", "theories",
]  # fmt: skip


def rulebook_of(entries: Iterable[Entry]) -> Rulebook:
    rulebook = Rulebook()
    for entry in entries:
        rulebook.add(entry.name, entry.tags, *_laws(entry))
    return rulebook


@cache
def _laws(entry: Entry) -> tuple[list[Law], list[Law]]:
    return list(laws_of(entry.claim, entry.variables)), list(laws_of(entry.implied, entry.variables))


def empty_context(rulebook: Rulebook) -> Context:
    return Context(Engine(rulebook, normalize, decide, explore))
