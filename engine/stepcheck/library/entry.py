"""One fact of the library."""

from __future__ import annotations

import pickle
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stepcheck.kernel import Ground, Theorem, postulate
from stepcheck.terms import Term

FOLDER = Path(__file__).parent


class Statements(NamedTuple):
    hypotheses: tuple[Term, ...]  # written
    conclusion: Term  # written
    variables: tuple[Term, ...]
    claim: Term  # core: for all the variables, the hypotheses give the conclusion
    implied: Term  # core: and they give its definedness


@dataclass(frozen=True, eq=False)
class Entry:
    """A step uses few of the facts, so their terms stay packed until then."""

    name: str
    file: str
    is_axiom: bool
    words: str  # the prose just before it
    tags: tuple[str, ...]
    operators: frozenset[str]  # of its core statements
    packed: bytes

    @cached_property
    def statements(self) -> Statements:
        unpacked: Statements = pickle.loads(self.packed)
        return unpacked

    def theorems(self) -> tuple[Theorem, Theorem]:
        """The claim, and that it is defined."""
        ground = Ground("library", self.name)
        return postulate(self.statements.claim, ground), postulate(self.statements.implied, ground)
