"""Finds kernel proofs. Nothing here is trusted: a fault can lose a proof, but cannot make one."""

from stepcheck.search import tactics, theories
from stepcheck.search.budget import OutOfWork, Paused
from stepcheck.search.context import Context, Engine
from stepcheck.search.decide import decide
from stepcheck.search.explore import explore
from stepcheck.search.laws import Law, instances_at, laws_of
from stepcheck.search.normal import normalize
from stepcheck.search.premises import contradiction
from stepcheck.search.proportion import prove_proportional
from stepcheck.search.rewriting import cut
from stepcheck.search.room import with_room
from stepcheck.search.rulebook import Rulebook
from stepcheck.search.tactics.citing import by_citation

__all__ = [
    "Context", "Law", "OutOfWork", "Paused", "Rulebook", "by_citation",
    "contradiction", "cut", "empty_context", "instances_at", "laws_of",
    "prove_proportional", "tactics", "theories", "with_room",
]  # fmt: skip


def empty_context(rulebook: Rulebook) -> Context:
    return Context(Engine(rulebook, normalize, decide, explore))
