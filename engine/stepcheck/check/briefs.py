"""The earlier facts that the search for one claim may draw on. Its answer is stored under these, and no others."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from stepcheck.check.scope import Lemma, Scope, theorem_key
from stepcheck.kernel import Theorem, definedness, meaning
from stepcheck.script.model import Hint
from stepcheck.terms import Term

RECENT = 200  # how far back a step or result can be used without being cited
MOST_STEPS = 16
MOST_RESULTS = 24
NONE, NEAREST, ALL = REACHES = 0, 4, MOST_STEPS + MOST_RESULTS


@dataclass
class Brief:
    """Steps and results are read from here, never from `scope`."""

    scope: Scope
    claim: Term
    hints: Sequence[Hint] = ()
    reach: int = field(default=NONE, init=False)  # the furthest that `nearby` has been asked for

    def __post_init__(self) -> None:
        scope = self.scope
        self.citations = [(hint, list(_cited(scope, hint))) for hint in self.hints if not hint.is_prose]
        self.cited = [lemma for _, lemmas in self.citations for lemma in lemmas]
        self.general = [lemma.general for lemma in self.cited if lemma.general and not lemma.on_request]
        self._nearby = [lemma for lemma in _relevant(scope, self.claim) if lemma not in self.cited]
        conditions = [meaning(each) for each in definedness(self.claim)]
        met = (scope.settled.get(each) for each in conditions)
        self.settled: dict[Term, Theorem] = {each.statement: each for each in met if each and scope.is_firm(each)}
        wanted = {meaning(self.claim), *conditions} - self.settled.keys()
        saying = (lemma for lemma in self._nearby if not wanted.isdisjoint(lemma.parts))
        self.restating = [lemma for lemma in saying if scope.is_firm(lemma.theorem)]

    def nearby(self, reach: int) -> list[Lemma]:
        """Those that are not cited but may bear on the claim, nearest first. `reach` is one of REACHES."""
        self.reach = max(self.reach, reach)
        return self._nearby[:reach]

    def lemmas(self) -> list[Lemma]:
        """All that a proof can have assumed."""
        return list(dict.fromkeys([*self.cited, *self._nearby, *self.general]))

    def under(self, scope: Scope) -> Brief:
        return replace(self, scope=scope)

    def sights(self) -> Iterator[tuple[int, Hashable]]:
        """For each reach, all that a search can have seen if it went no further."""
        cited = tuple((hint.text, hint.values, self._key(lemmas)) for hint, lemmas in self.citations)
        visible = self.scope.variables if any(hint.values for hint in self.hints) else ()
        settled = tuple(map(theorem_key, self.settled.values()))
        common = self.claim, cited, visible, settled, self._key(self.general), self._key(self.restating)
        return ((reach, (common, reach, self._key(self._nearby[:reach]))) for reach in REACHES)

    def _key(self, lemmas: Iterable[Lemma]) -> Hashable:
        """A search assumes a lemma, so how it was proved matters only as far as this."""
        scope = self.scope
        return tuple(
            (
                lemma.theorem.statement,
                tuple((each, each in scope.visible) for each in lemma.variables),
                lemma.theorem.hypotheses <= scope.cores,
                scope.is_firm(lemma.theorem),
            )
            for lemma in lemmas
        )


def _cited(scope: Scope, hint: Hint) -> Iterator[Lemma]:
    for lemma in scope.named.get(hint.text, ()):
        local = {variable.data.name for variable in lemma.variables}
        yield lemma if {name.data.name for name, _ in hint.values} <= local else lemma.general or lemma


def _relevant(scope: Scope, claim: Term) -> list[Lemma]:
    def concerns(lemma: Lemma) -> bool:
        free = lemma.theorem.statement.free
        return not free or not free.isdisjoint(claim.free) or bool(lemma.variables)

    steps = islice(filter(concerns, islice(scope.recent(), RECENT)), MOST_STEPS)
    results = islice(filter(concerns, islice(reversed(scope.results), RECENT)), MOST_RESULTS)
    return sorted(dict.fromkeys([*steps, *results]), key=lambda lemma: -(lemma.fact.line or 0))
